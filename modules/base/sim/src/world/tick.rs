//! The order of a tick.

use std::time::Duration;

use lambeer_actors::Presence;

use crate::host::prelude::*;
use crate::{Actor, ActorId, Modifiers, Phase, Stat, World};

impl World {
    /// Runs one tick of world time.
    pub(super) fn tick(&mut self) {
        self.clock.next_tick();
        self.run(Phase::Think);
        self.run(Phase::Attack);
        self.run(Phase::Steer);
        self.run(Phase::Move);
        self.announce_due_things();
        self.run(Phase::Act);
        for actor in self.actors.active() {
            self.apply_rates(actor, self.clock.dt_s());
        }
        self.update_creature_effects();
        self.handle_deaths();
        for actor in self.actors.active() {
            self.update_effects(actor, self.clock.elapsed());
        }
        self.remove_lingerers();
    }

    /// Begins a frame.
    pub(crate) fn next_frame(&mut self) {
        self.clock.next_frame();
        self.actors.present().for_each(|id| self.actors[id].age_facing());
    }

    /// A frame has a tick, unless world time is not following frames.
    pub(crate) fn tick_or_stand_still(&mut self) {
        if self.clock.is_running() {
            self.on_record(Self::tick);
        } else {
            self.on_record(|world| world.run(Phase::Think));
            self.settle();
        }
    }

    /// Draws the consequences of a change made between ticks, without any time passing.
    pub(crate) fn settle(&mut self) {
        self.settle_each(self.actors.active());
    }

    /// Works as `settle` does, for a change that touched one body.
    pub(crate) fn settle_one(&mut self, actor: ActorId) {
        self.settle_each([actor]);
    }

    fn settle_each(&mut self, actors: impl IntoIterator<Item = ActorId>) {
        self.deliver_events();
        self.handle_deaths();
        self.remove_lingerers();
        for actor in actors {
            // An admin can take the last Health of a player who is away, whom no tick would find.
            if self.actors[actor].is_dying() {
                self.settle_dying(actor);
                self.deliver_events();
            }
            self.actors[actor].mark_changed();
            // New effects may bring a cap, and a capped stat may bring another effect.
            self.update_effects(actor, Duration::ZERO);
            self.apply_rates(actor, 0.0);
            self.update_effects(actor, Duration::ZERO);
        }
    }

    fn run(&mut self, phase: Phase) {
        let hooks = self.hooks.clone();
        for (_, module, step) in hooks.steps.iter().filter(|(when, ..)| *when == phase) {
            self.running = module;
            step(self);
            self.deliver_events();
            self.profile.lap(module);
        }
    }

    /// Runs part of a step, and has `perf` show its time apart from the rest of the module's, under a name of its own.
    #[doc(hidden)]
    pub fn timed<T>(&mut self, part: &'static str, work: impl FnOnce(&mut Self) -> T) -> T {
        self.profile.lap(self.running);
        let result = work(self);
        self.profile.lap(part);
        result
    }

    fn apply_rates(&mut self, id: ActorId, dt_s: f64) {
        if !self.actors[id].is_alive() {
            return;
        }
        let modifiers = self.modifiers(&self.actors[id]);
        apply_rates(&modifiers, &mut self.actors[id], dt_s);
    }

    /// Deaths come last, so that all the attacks of a tick land and each body dies once.
    fn handle_deaths(&mut self) {
        for actor in self.actors.present() {
            if self.actors[actor].is_dying() {
                self.settle_dying(actor);
            }
        }
        self.remove_dead_creatures();
        self.deliver_events();
    }

    fn remove_lingerers(&mut self) {
        let actors = &mut self.actors;
        let now = self.clock.now();
        self.lingering.retain(|(actor, until)| {
            let stays = now < *until && actors[*actor].is_alive();
            if !stays {
                actors.set_presence(*actor, Presence::Away);
            }
            stays
        });
    }

    fn update_effects(&mut self, id: ActorId, elapsed: Duration) {
        let hooks = &self.hooks;
        let now = self.clock.now();
        let actor = &mut self.actors[id];
        let stats = *actor.stats();
        let revision = actor.effects.revision();
        actor.effects.update(&hooks.effects, &stats, elapsed, now);
        for (effect, holds) in &hooks.conditions {
            let actor = &self.actors[id];
            let holds = holds(self, actor);
            if holds != actor.effects.has(*effect) {
                self.actors[id].effects.set(&hooks.effects, *effect, holds, now);
            }
        }
        if self.actors[id].effects.revision() != revision {
            let limits = self.modifiers(&self.actors[id]).limits();
            self.actors[id].set_limits(limits);
        }
    }
}

pub(super) fn apply_rates(modifiers: &Modifiers, actor: &mut Actor, dt_s: f64) {
    for stat in Stat::ALL {
        actor.set_stat(stat, modifiers.after(stat, actor.stat(stat), dt_s / 60.0));
    }
    // Stamina's return is shared with the client, which must predict running out of it.
    let mut motion = *actor.motion();
    actor.set_limits(modifiers.limits());
    motion.breath.recover(&actor.limits().stamina, dt_s);
    actor.set_motion(motion);
}
