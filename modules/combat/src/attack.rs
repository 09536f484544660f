//! A press: whether it is possible, and what it becomes.

use lambeer_sim::events::Attacking;
use lambeer_sim::messages::{Attack, Strike};
use lambeer_sim::{ActorId, Refusal, World};

use crate::hands::Held;
use crate::{Combat, gun};

/// Why an attack or a piece of work is impossible, as an id that the client gets.
pub(crate) type Reason = &'static str;

/// The reason given when a module refuses to let a player leave anything more on the ground.
pub(crate) const TOO_MUCH_LITTER: Reason = "too_much_litter";

impl Combat {
    pub(crate) fn attack(&self, world: &mut World, actor: ActorId, attack: Attack) -> Result<(), Refusal> {
        world.attempt(&mut Attacking::new(actor))?;
        let Err(reason) = self.try_attack(world, actor, &attack) else { return Ok(()) };
        let refusal = self.refused(world, actor, reason);
        // The reason is the same whether or not rounds wait behind the empty chamber, but the remedy is not.
        let has_rounds = |hand| match self.held(world, actor, hand) {
            Held::Firearm(gun, _) => world.items.count_at(gun::feed(&world.items, gun)) > 0,
            _ => false,
        };
        let is_unchambered =
            reason == "empty" && self.acting(world, actor, attack.hand).is_ok_and(has_rounds);
        Err(match self.tuning.refusals.get("unchambered").filter(|_| is_unchambered) {
            Some(sentence) => refusal.saying(sentence),
            None => refusal,
        })
    }

    fn try_attack(&self, world: &mut World, actor: ActorId, attack: &Attack) -> Result<(), Reason> {
        self.check_able(world, actor)?;
        self.check_free(world, actor)?;
        let view = self.view_of(world, actor, attack);
        if let Strike::Shove | Strike::Kick = attack.strike {
            self.begin_swing(world, actor, attack.hand, attack.strike)?;
        } else {
            let hand = self.acting(world, actor, attack.hand)?;
            match (self.held(world, actor, hand), attack.strike) {
                (_, Strike::Throw) => self.throw(world, actor, hand, &view)?,
                (Held::Firearm(gun, firearm), Strike::Primary) => {
                    self.shoot(world, actor, hand, gun, firearm, &view)?
                }
                (Held::Firearm(..), _) => return Err("not_melee"),
                (Held::Other, _) => return Err("not_a_weapon"),
                (Held::Melee(..) | Held::Nothing, strike) => self.begin_swing(world, actor, hand, strike)?,
            }
        }
        self.fighter_mut(world, actor).task = None;
        Ok(())
    }

    /// Returns whether a body can use its hands at all.
    pub(crate) fn check_able(&self, world: &World, id: ActorId) -> Result<(), Reason> {
        let actor = &world.actors[id];
        match actor.activity() {
            _ if !actor.is_alive() => Err("dead"),
            Some(_) if actor.effects.has_named("sleeping") => Err("asleep"),
            Some(_) => Err("busy"),
            None if self.fighter(world, id).swing.is_some() => Err("too_fast"),
            None => Ok(()),
        }
    }

    /// Returns whether it can attack. Loading loose rounds gives way to an attack; other work does not.
    pub(crate) fn check_free(&self, world: &World, id: ActorId) -> Result<(), Reason> {
        let actor = &world.actors[id];
        if actor.motion().breath.exhausted {
            Err("exhausted")
        } else if actor.effects.has(self.staggered) {
            Err("staggered")
        } else if actor.motion().vault.is_some()
            || self.fighter(world, id).task.as_ref().is_some_and(|task| !task.gives_way())
        {
            Err("busy")
        } else {
            Ok(())
        }
    }
}
