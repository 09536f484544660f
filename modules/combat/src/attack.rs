//! A press: whether it is possible, and what it becomes.

use lambeer_sim::events::Attacking;
use lambeer_sim::messages::{Attack, Hand, Strike};
use lambeer_sim::{ActorId, Refusal, Riding, World};

use crate::hands::Held;
use crate::rewind::View;
use crate::{Combat, gun};

/// Why an attack or a piece of work is impossible, as an id that the client gets.
pub(crate) type Reason = &'static str;

/// The reason given when a module refuses to let a player leave anything more on the ground.
pub(crate) const TOO_MUCH_LITTER: Reason = "too_much_litter";

impl Combat {
    pub(crate) fn attack(&self, world: &mut World, actor: ActorId, attack: Attack) -> Result<(), Refusal> {
        self.follow_hands(world, actor);
        let mut view = self.view_of(world, actor, &attack);
        view.camera = self.fighter_mut(world, actor).camera.take();
        self.press(world, actor, attack.hand, attack.strike, &view)
    }

    pub(crate) fn press(
        &self,
        world: &mut World,
        actor: ActorId,
        pressed: Hand,
        strike: Strike,
        view: &View,
    ) -> Result<(), Refusal> {
        world.attempt(&mut Attacking::new(actor))?;
        let Err(reason) = self.try_attack(world, actor, pressed, strike, view) else { return Ok(()) };
        let refusal = self.refused(world, actor, reason);
        // The reason is the same whether or not rounds wait behind the empty chamber, but the remedy is not.
        let has_rounds = |hand| match self.held(world, actor, hand) {
            Held::Firearm(gun, _) => world.items.count_at(gun::feed(&world.items, gun)) > 0,
            _ => false,
        };
        let is_unchambered = reason == "empty" && self.acting(world, actor, pressed).is_ok_and(has_rounds);
        Err(match self.tuning.refusals.get("unchambered").filter(|_| is_unchambered) {
            Some(sentence) => refusal.saying(sentence),
            None => refusal,
        })
    }

    fn try_attack(
        &self,
        world: &mut World,
        actor: ActorId,
        pressed: Hand,
        strike: Strike,
        view: &View,
    ) -> Result<(), Reason> {
        self.check_able(world, actor)?;
        self.check_seated(world, actor, self.acting(world, actor, pressed).unwrap_or(pressed), strike)?;
        self.check_free(world, actor)?;
        self.check_view(world, actor, view)?;
        if let Strike::Shove | Strike::Kick = strike {
            self.begin_swing(world, actor, pressed, strike)?;
        } else {
            let hand = self.acting(world, actor, pressed)?;
            match (self.held(world, actor, hand), strike) {
                // It waits and is not refused, since a client cannot know just when the weapon will be ready.
                (Held::Firearm(..), Strike::Primary) | (Held::Melee(..), _)
                    if self.is_drawing(world, actor, hand) =>
                {
                    self.fighter_mut(world, actor).readiness.waiting = Some((pressed, strike));
                    return Ok(());
                }
                (_, Strike::Throw) => self.throw(world, actor, hand, view)?,
                (Held::Firearm(gun, firearm), Strike::Primary) => {
                    self.shoot(world, actor, hand, gun, firearm, view)?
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
            Some(_) if actor.riding().is_some_and(Riding::is_driving) => Err("driving"),
            Some(_) if actor.riding().is_some() => Ok(()),
            Some(_) => Err("busy"),
            None if self.fighter(world, id).swing.is_some() => Err("too_fast"),
            None => Ok(()),
        }
    }

    /// A passenger holds on with one hand, and has no room to swing or throw.
    pub(crate) fn check_seated(
        &self,
        world: &World,
        id: ActorId,
        hand: Hand,
        strike: Strike,
    ) -> Result<(), Reason> {
        match (self.held(world, id, hand), strike) {
            _ if world.actors[id].riding().is_none() => Ok(()),
            (Held::Firearm(gun, _), Strike::Primary) if self.grip(world, gun, hand).count() == 1 => Ok(()),
            _ => Err("one_handed_guns_only"),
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
