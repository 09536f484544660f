//! Work that takes time, and goes slower for a body that is tired or cold.

use serde::{Deserialize, Serialize};

use crate::{ActorId, Factor, World};

/// The seconds of work that are left before something is done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Countdown(f64);

impl Countdown {
    /// Starts work that takes `seconds` at the usual speed.
    pub fn new(seconds: f64) -> Self {
        Self(seconds)
    }

    /// Counts off one tick's [work](World::work_s), and returns whether that finishes it.
    pub fn run(&mut self, work_s: f64) -> bool {
        self.0 -= work_s;
        // Half a tick's margin keeps rounding from costing a whole one.
        self.0 < work_s / 2.0
    }

    /// Adds the next piece of work. Whatever was left of the last tick counts toward it, so repeated work does not
    /// drift.
    pub fn extend(&mut self, seconds: f64) {
        self.0 += seconds;
    }

    /// Returns how much is done, from 0 to 1, of work that takes `seconds` in all.
    pub fn share_of(&self, seconds: f64) -> f64 {
        if seconds > 0.0 { (1.0 - self.0 / seconds).clamp(0.0, 1.0) } else { 1.0 }
    }
}

impl World {
    /// Spends Stamina, as dearly as the body's modifiers make it. An exhausted body spends nothing and returns false.
    pub fn exert(&mut self, actor: ActorId, stamina: f64) -> bool {
        let cost = stamina * self.modifiers(&self.actors[actor]).factor(Factor::StaminaCost);
        self.actors[actor].spend_stamina(cost)
    }

    /// Returns how many seconds of work a body does in this tick.
    pub fn work_s(&self, actor: ActorId) -> f64 {
        self.clock.dt_s() * self.modifiers(&self.actors[actor]).factor(Factor::ActionSpeed)
    }
}
