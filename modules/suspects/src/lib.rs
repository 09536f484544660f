//! Evidence of cheating, for admins to read. It never bans or kicks anybody.
//!
//! This crate is internal to Lambeer: its API may change in any release.

mod commands;
mod evidence;
mod tuning;
mod watching;
mod weighing;

use std::time::Duration;

use evidence::{Departed, Habits, Marks};
use lambeer_sim::events::{Forgetting, Left};
use lambeer_sim::evidence::ImpossibleInput;
use lambeer_sim::history::{Entry, EntryKind};
use lambeer_sim::rules::RuleError;
use lambeer_sim::{ActorId, Counter, Key, Module, Phase, Setup, World};
use tuning::Tuning;
use weighing::{Finding, IMPOSSIBILITIES};

/// How many flagged players stay on the list after they have left.
const MAX_DEPARTED: usize = 100;

/// The history has one entry for each sort of a player's impossible input in this time.
const RECORD_EVERY: Duration = Duration::from_secs(600);

/// When each sort of a player's impossible input was last recorded.
#[derive(Default)]
struct Recorded([Option<Duration>; IMPOSSIBILITIES.len()]);

/// The module that gathers evidence of cheating.
pub struct Suspects {
    tuning: Tuning,
    habits: Key<Habits>,
    marks: Key<Marks>,
    departed: Key<Departed>,
    impossible: Counter,
}

impl Module for Suspects {
    const NAME: &'static str = "suspects";

    fn build(setup: &mut Setup<Self>) -> Result<Self, RuleError> {
        let tuning: Tuning = setup.rules(lambeer_configs::rules::SUSPECTS)?;
        if !tuning.aim.ranges_m.is_sorted_by(|a, b| a < b) {
            return Err(setup.bad_rule("aim.ranges_m", "must rise from each to the next"));
        }
        setup.on(Self::note_shot);
        setup.on(Self::mark);
        setup.on(Self::remember);
        setup.on(|this, world, gone: &Forgetting| this.erase(world, gone.actor));
        setup.each_tick(Phase::Attack, Self::watch);
        setup.each_tick(Phase::Act, Self::count_time);
        setup.history_kind(
            EntryKind::new("impossible", "A player's client sent what no honest one does.").detail(),
        );
        commands::declare(setup);
        Ok(Self {
            tuning,
            habits: setup.data(),
            marks: setup.data(),
            departed: setup.data(),
            impossible: setup
                .counter("impossible_input", "Datagrams, seconds and attacks that no honest client sends."),
        })
    }
}

impl Suspects {
    fn mark(&self, world: &mut World, &ImpossibleInput { player, kind, count }: &ImpossibleInput) {
        world.count(self.impossible, count.into());
        let now = world.clock().now();
        let actor = &mut world.actors[player];
        actor.data.get_mut(self.marks).counts[kind as usize] += u64::from(count);
        let recorded_at = &mut actor.scratch.get_mut::<Recorded>().0[kind as usize];
        if recorded_at.is_none_or(|at| now >= at + RECORD_EVERY) {
            *recorded_at = Some(now);
            let (_, measure, words) = IMPOSSIBILITIES[kind as usize];
            let text = format!("{}: {words}", world.name_of(player));
            world.record(Entry::new("impossible", text).player(player).with("measure", measure));
        }
    }

    /// Time that an admin skips does not count, or it would water down the evidence.
    fn count_time(&self, world: &mut World) {
        if world.clock().is_running() && world.clock().every(Duration::from_secs(1)) {
            world.actors.active().for_each(|id| world.actors[id].data.get_mut(self.marks).played_s += 1);
        }
    }

    /// Takes a player off the list, and their counts out of everybody's.
    fn erase(&self, world: &mut World, player: ActorId) {
        world.data.get_mut(self.departed).0.retain(|id| *id != player);
        let Some(actor) = world.actors.edit(player) else { return };
        *actor.data.get_mut(self.marks) = Marks::default();
        let own: Habits = std::mem::take(actor.data.get_mut(self.habits));
        let all = world.data.get_mut(self.habits);
        *all = all.without(&own);
    }

    fn remember(&self, world: &mut World, left: &Left) {
        if self.findings(world, &world.actors[left.actor]).iter().any(Finding::is_evidence) {
            let Departed(departed) = world.data.get_mut(self.departed);
            departed.retain(|id| *id != left.actor);
            departed.drain(..(departed.len() + 1).saturating_sub(MAX_DEPARTED));
            departed.push(left.actor);
        }
    }
}
