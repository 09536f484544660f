//! What can happen to a body.

use std::time::Duration;

use rand::seq::IndexedRandom;

use crate::events::{
    ActivityBegan, ActivityEnded, Appearing, ChoosingSpawn, Hit, Respawned, Respawning, WasHit,
};
use crate::history::Entry;
use crate::hooks::Hooks;
use crate::host::prelude::*;
use crate::{Activity, Actor, ActorId, Effect, EffectId, Factor, Modifiers, Refusal, Stat, Vec3, World};

impl World {
    /// Returns a body's rates and limits, gathered from the state of this moment.
    pub fn modifiers(&self, actor: &Actor) -> Modifiers {
        let mut modifiers = Modifiers::default();
        self.gather(actor, &mut modifiers);
        modifiers
    }

    pub(crate) fn gather(&self, actor: &Actor, out: &mut Modifiers) {
        actor.effects.modify(&self.hooks.effects, out);
        let Hooks { modifiers, last_modifiers, .. } = &*self.hooks;
        modifiers.iter().chain(last_modifiers).for_each(|modify| modify(self, actor, out));
    }

    /// This is the one way to deal damage: has it reviewed, lowers Health, and announces it. Returns what landed.
    pub fn hit(&mut self, mut hit: Hit) -> Result<f64, Refusal> {
        if !self.actors.is_present(hit.victim) || !self.actors[hit.victim].is_alive() {
            return Err("dead".into());
        }
        if let Err(refusal) = self.review_hit(&mut hit) {
            // A player who complains that their shots did nothing is answered by this.
            if hit.attacker.is_some() {
                self.record_hit(&hit, Err(refusal.reason()));
            }
            return Err(refusal);
        }
        let victim = hit.victim;
        let damage = hit.damage;
        let was_dying = self.actors[victim].is_dying();
        if self.actors[victim].is_downed() {
            self.actors[victim].set_down(false);
        }
        self.actors[victim].change_stat(Stat::Health, -damage);
        self.blame_if_dying(victim, self.blow_of(&hit));
        self.record_hit(&hit, Ok(self.actors[victim].is_dying() && !was_dying));
        self.interrupt_activity(victim, "hit");
        self.emit(WasHit(hit));
        Ok(damage)
    }

    /// Returns whether a hit from `attacker` would do `victim` any harm. Ask before doing anything else to a victim,
    /// such as staggering them, so that whatever shields them from the hit shields them from that too.
    pub fn could_hurt(&self, attacker: ActorId, victim: ActorId) -> bool {
        self.review_hit(&mut Hit { attacker: Some(attacker), ..Hit::new(victim, 1.0, "attack") }).is_ok()
    }

    /// Returns whether nothing can hurt a player, as in a safe zone.
    #[doc(hidden)]
    pub fn is_sheltered(&self, body: &crate::Actor) -> bool {
        self.modifiers(body).factor(Factor::DamageTaken) == 0.0
    }

    /// Scales a hit by both bodies' effects, and then lets the modules change or refuse it.
    fn review_hit(&self, hit: &mut Hit) -> Result<(), Refusal> {
        let victim = self.actors.get(hit.victim).map(|body| self.modifiers(body)).unwrap_or_default();
        let melee = if hit.is_melee { victim.factor(Factor::MeleeTaken) } else { 1.0 };
        let taken = victim.factor(Factor::DamageTaken) * melee;
        let given = self.damage_given(hit.attacker, hit.is_melee);
        if taken == 0.0 {
            return Err("protected".into());
        }
        hit.damage *= given * taken;
        self.attempt(hit)?;
        check_harm(hit.damage)
    }

    /// Returns the factor on the damage that a player deals.
    pub(super) fn damage_given(&self, attacker: Option<ActorId>, is_melee: bool) -> f64 {
        let Some(body) = attacker.and_then(|id| self.actors.get(id)) else { return 1.0 };
        let modifiers = self.modifiers(body);
        let melee = if is_melee { modifiers.factor(Factor::MeleeGiven) } else { 1.0 };
        modifiers.factor(Factor::DamageGiven) * melee
    }

    /// Starts an effect, or renews a timed one.
    pub fn apply_effect(&mut self, actor: ActorId, effect: EffectId) {
        self.actors[actor].effects.set(&self.hooks.effects, effect, true, self.clock.now());
    }

    /// Ends an effect, unless it is permanent.
    pub fn remove_effect(&mut self, actor: ActorId, effect: EffectId) {
        self.actors[actor].effects.set(&self.hooks.effects, effect, false, self.clock.now());
        self.forget_wound(actor, effect);
    }

    /// Returns an effect of any running module, by id.
    pub fn find_effect(&self, id: &str) -> Option<EffectId> {
        self.hooks.effects.find(id)
    }

    /// Returns what the rules say of an effect.
    pub fn effect(&self, effect: EffectId) -> &Effect {
        self.hooks.effects.get(effect).1
    }

    /// Makes `activity` the body's primary one, in place of any other.
    pub fn begin_activity(&mut self, actor: ActorId, activity: Activity) {
        self.end_activity(actor, "switched");
        self.actors[actor].replace_activity(Some(activity.clone()));
        self.emit(ActivityBegan { actor, activity });
    }

    /// Makes the body idle.
    pub fn end_activity(&mut self, actor: ActorId, reason: &'static str) {
        if let Some(activity) = self.actors[actor].replace_activity(None) {
            self.emit(ActivityEnded { actor, activity, reason });
        }
    }

    /// Ends a body's activity, unless that is firm.
    pub(super) fn interrupt_activity(&mut self, actor: ActorId, reason: &'static str) {
        if !self.actors[actor].activity().is_some_and(Activity::is_firm) {
            self.end_activity(actor, reason);
        }
    }

    /// Has a player's body face a place that it is doing something at, for a moment. Others see that, and the player can
    /// attack only that way meanwhile. The kernel does this for every verb, so call it in an action of your own.
    pub fn turn_to(&mut self, actor: ActorId, place: Vec3) {
        const TURNED_FOR: Duration = Duration::from_millis(300);
        self.actors[actor].turn_to(place, self.clock.ticks_in(TURNED_FOR) as u16);
    }

    /// Moves a body to a point on the map at once, or to the ground if the point is below it.
    pub fn teleport(&mut self, actor: ActorId, position: Vec3) -> Result<(), Refusal> {
        let geometry = &self.map.geometry;
        if !geometry.contains(position) {
            return Err("off_the_map".into());
        }
        self.actors[actor].warp(position.with_y(position.y.max(geometry.height_at(position.x, position.z))));
        match self.actors[actor].riding() {
            Some(_) => self.end_activity(actor, "teleported"),
            None => self.interrupt_activity(actor, "teleported"),
        }
        Ok(())
    }

    /// Gives a dead body a new life at a spawn point.
    pub fn respawn(&mut self, actor: ActorId) -> Result<(), Refusal> {
        if self.actors[actor].is_alive() {
            return Err("alive".into());
        }
        let position = self.pick_spawn();
        self.begin_life(actor, position);
        Ok(())
    }

    /// Does what a dead player asks for when they pick a place of their own to respawn at. Modules may refuse both the
    /// [`Respawning`] and the [`Appearing`].
    pub fn respawn_at(&mut self, actor: ActorId, position: Vec3) -> Result<(), Refusal> {
        if self.actors[actor].is_alive() {
            return Err("alive".into());
        }
        if !self.map.geometry.contains(position) {
            return Err("off_the_map".into());
        }
        self.attempt(&mut Respawning { actor })?;
        self.attempt(&mut Appearing::new(position, Some(actor)))?;
        self.begin_life(actor, position);
        Ok(())
    }

    fn begin_life(&mut self, actor: ActorId, position: Vec3) {
        self.actors[actor].begin_life(position);
        self.forget_death(actor);
        self.record(Entry::new("respawn", format!("{} respawned", self.name_of(actor))).player(actor));
        self.emit(Respawned { actor });
    }

    pub(crate) fn pick_spawn(&mut self) -> Vec3 {
        let map = self.map.clone();
        let mut choice = ChoosingSpawn { spawns: map.spawns.clone() };
        self.attempt(&mut choice).ok();
        let spawns = if choice.spawns.is_empty() { &map.spawns } else { &choice.spawns };
        *spawns.choose(self.kernel_rng()).expect("a map has a spawn point")
    }
}

/// Refuses a hit that its reviewers have left with no damage to do.
pub(super) fn check_harm(damage: f64) -> Result<(), Refusal> {
    if damage.is_finite() && damage > 0.0 { Ok(()) } else { Err("harmless".into()) }
}
