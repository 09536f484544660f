//! Reviving a teammate. It is an activity of the helper's, so moving or being hit breaks it off.

use lambeer_sim::rules::Bounded;
use lambeer_sim::{
    Activity, Actor, ActorId, Countdown, DryRun, Phase, Progress, Refusal, Setup, Verb, World,
};
use serde::Deserialize;

use crate::Downing;

const REVIVE: &str = "revive";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rules {
    reach_m: Bounded<0, 5>,
    seconds: Bounded<0, 3600>,
    health: Bounded<1, 100>,
}

/// Whom a player is reviving. It means something only while that is their activity.
#[derive(Clone, Copy, Default)]
struct Rescue {
    patient: Option<ActorId>,
    work: Countdown,
}

pub(crate) fn declare(setup: &mut Setup<Downing>, rules: &Rules) {
    setup.body_verb(
        Verb::new(REVIVE, "Revive"),
        rules.reach_m.f32(),
        Downing::check_revive,
        Downing::begin_revive,
    );
    setup.each_tick(Phase::Act, |this, world| {
        world.actors.active().for_each(|helper| this.revive(world, helper))
    });
    setup.progress(Downing::progress);
}

fn rescue_by(helper: &Actor) -> Option<(ActorId, Countdown)> {
    helper.activity().filter(|activity| activity.id() == REVIVE)?;
    let Rescue { patient, work } = *helper.scratch.get()?;
    Some((patient?, work))
}

impl Downing {
    fn check_revive(&self, world: &mut DryRun, helper: ActorId, patient: ActorId) -> Result<(), Refusal> {
        if !world.actors[patient].is_downed() || !world.are_teammates(helper, patient) {
            Err("no_such_verb".into())
        } else if rescue_by(&world.actors[helper]).is_some_and(|(whom, _)| whom == patient) {
            Err("busy".into())
        } else {
            Ok(())
        }
    }

    fn begin_revive(&self, world: &mut World, helper: ActorId, patient: ActorId) -> Result<(), Refusal> {
        world.begin_activity(helper, Activity::new(REVIVE));
        let work = Countdown::new(*self.tuning.revive.seconds);
        *world.actors[helper].scratch.get_mut() = Rescue { patient: Some(patient), work };
        Ok(())
    }

    fn revive(&self, world: &mut World, helper: ActorId) {
        let Some((patient, mut work)) = rescue_by(&world.actors[helper]) else { return };
        let rules = &self.tuning.revive;
        if !world.actors[patient].is_downed() {
            return world.end_activity(helper, "not_down");
        }
        if world.reach_body(helper, patient, rules.reach_m.f32()).is_err() {
            return world.end_activity(helper, "out_of_reach");
        }
        if work.run(world.work_s(helper)) {
            world.end_activity(helper, "done");
            world.revive(patient, *rules.health, Some(helper)).expect("they were down a moment ago");
        }
        world.actors[helper].scratch.get_mut::<Rescue>().work = work;
    }

    /// Both the helper and the patient are shown how far it has come.
    fn progress(&self, world: &World, body: &Actor) -> Option<Progress> {
        let (label, work) = if body.is_downed() {
            let mut helpers = world.teammates(body.id()).map(|teammate| &world.actors[teammate]);
            helpers.find_map(|helper| {
                let (_, work) = rescue_by(helper).filter(|(patient, _)| *patient == body.id())?;
                Some((format!("{} is reviving you", helper.name()), work))
            })?
        } else {
            let (patient, work) = rescue_by(body)?;
            (format!("Reviving {}", world.actors[patient].name()), work)
        };
        Some(Progress::new(label, work.share_of(*self.tuning.revive.seconds)))
    }
}
