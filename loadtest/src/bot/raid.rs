//! A raider: it goes to a builder's hut, guesses the code, blows the door in and empties the box.

use std::time::Instant;

use lambeer_client::messages::{EnterCode, Interact, Invoke};
use lambeer_client::{Gait, Stance, Vec3, view};
use rand::RngExt;
use rand::seq::IteratorRandom;

use super::build::CODE;
use super::context::Context;
use super::inventory::ItemManager;
use super::path_follower::{PathFollower, Progress};

/// A hut's door is on its north side. These are how far north of its middle a raider sets a charge, and waits.
const AT_THE_DOOR_M: f32 = 2.4;
const CLEAR_M: f32 = 7.0;

/// What it does once it has finished walking and waiting.
#[derive(Clone, Copy, Default)]
enum Step {
    #[default]
    Choose,
    Approach,
    Guess,
    SetCharge,
    TakeCover,
    Enter,
    Open,
    Loot,
}

#[derive(Default)]
pub(super) struct Raider {
    /// The middle of the hut.
    hut: Option<Vec3>,
    step: Step,
    walk: Option<PathFollower>,
    next_at: Option<Instant>,
}

impl Raider {
    /// Returns whether it is on a raid. Until there is a hut, it should roam.
    pub(super) fn run(&mut self, cx: &mut Context, items: &mut ItemManager) -> bool {
        let is_walking =
            self.walk.as_mut().is_some_and(|walk| walk.steer(cx.session, cx.here, cx.now) == Progress::Going);
        if !is_walking && self.next_at.is_none_or(|at| cx.now >= at) {
            self.walk = None;
            let (step, wait_ms) = self.take_step(cx, items).unwrap_or((Step::Choose, 1000));
            self.step = step;
            self.next_at = Some(cx.in_ms(wait_ms..wait_ms + 200));
        }
        self.hut.is_some()
    }

    /// Returns the next step, and how many milliseconds to leave before it. There is none if the raid has gone wrong.
    fn take_step(&mut self, cx: &mut Context, items: &mut ItemManager) -> Option<(Step, u64)> {
        if let Step::Choose = self.step {
            self.hut = cx.shared.huts.values().copied().choose(cx.rng);
        }
        let hut = self.hut?;
        let north = |metres: f32| hut + Vec3::NEG_Z * metres;
        let things = view::things(cx.session, cx.now);
        let in_reach = |kind| things.iter().find(|it| it.kind == kind && it.is_in_reach).map(|it| it.id);
        let mut walk =
            |waypoints| self.walk = Some(PathFollower::new(waypoints, Gait::Jog, Stance::Standing));
        Some(match self.step {
            Step::Choose => {
                let start = north(CLEAR_M);
                let y = cx.session.geometry()?.height_at(start.x, start.z);
                cx.shared.probe.prepare(cx.id, vec![format!("Teleport {} {y} {}", start.x, start.z)], false);
                (Step::Approach, 1000)
            }
            Step::Approach if cx.here.distance(hut) < 2.0 * CLEAR_M => {
                walk(vec![north(AT_THE_DOOR_M)]);
                (Step::Guess, 0)
            }
            Step::Approach => return None,
            Step::Guess => {
                let Some(thing) = in_reach("door") else { return Some((Step::Enter, 0)) };
                let code = format!("{:04}", cx.rng.random_range(0..CODE));
                cx.session.act(&EnterCode { thing, code }).ok()?;
                cx.session.look_at(hut + Vec3::Y * 1.5);
                (Step::SetCharge, 500)
            }
            Step::SetCharge => {
                let target = cx.session.mirror().inventory().all_of("TimedCharge").next()?.id;
                cx.session.act(&Invoke { verb: "set_charge".into(), target }).ok()?;
                (Step::TakeCover, 300)
            }
            Step::TakeCover => {
                walk(vec![north(CLEAR_M)]);
                (Step::Approach, 10_500)
            }
            Step::Enter => {
                walk(vec![hut]);
                (Step::Open, 0)
            }
            Step::Open => {
                cx.session.act(&Interact { thing: in_reach("box")? }).ok()?;
                (Step::Loot, 500)
            }
            Step::Loot => {
                cx.shared.counts.break_ins +=
                    u64::from(cx.session.mirror().inventory().loot().next().is_some());
                items.expect_loot(cx.now);
                (Step::Choose, 3000)
            }
        })
    }
}
