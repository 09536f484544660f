//! The time that it takes to draw a weapon, and to take aim.

use std::time::Duration;

use lambeer_sim::messages::{Attack, Hand, Strike};
use lambeer_sim::motion::Aim;
use lambeer_sim::{ActorId, ItemId, World};

use crate::{Combat, rewind};

/// What a body holds and how it aims, and since when.
#[derive(Clone, Debug, Default)]
pub(crate) struct Readiness {
    /// By hand. What a player holds on joining is already drawn.
    held: Option<[Option<ItemId>; 2]>,
    drawn_at: [Duration; 2],
    /// Since when it has aimed over the shoulder or better, and since when down the sights.
    aimed_since: [Option<Duration>; 2],
    /// A press that waits for its weapon to be drawn.
    pub(crate) waiting: Option<(Hand, Strike)>,
}

impl Combat {
    /// Notes any change in what a body holds, or in how it aims.
    pub(crate) fn follow_hands(&self, world: &mut World, actor: ActorId) {
        let now = world.clock().now();
        let gear = world.items.gear(actor);
        let held = Hand::BOTH.map(|hand| gear.slot(hand.slot()));
        let aim = world.actors[actor].motion().aim;
        let readiness = &mut self.fighter_mut(world, actor).readiness;
        let before = readiness.held.replace(held).unwrap_or(held);
        for hand in (0..2).filter(|hand| held[*hand].is_some() && held[*hand] != before[*hand]) {
            readiness.drawn_at[hand] = now + self.tuning.handling.draw_s.duration();
        }
        if held != before {
            readiness.waiting = None;
        }
        for (since, is_held) in readiness.aimed_since.iter_mut().zip([aim != Aim::Hip, aim == Aim::Ads]) {
            *since = is_held.then(|| since.unwrap_or(now));
        }
    }

    /// Returns whether a hand is still drawing what it holds.
    pub(crate) fn is_drawing(&self, world: &World, actor: ActorId, hand: Hand) -> bool {
        world.items.gear(actor).slot(hand.slot()).is_some()
            && world.clock().now() < self.fighter(world, actor).readiness.drawn_at[hand as usize]
    }

    /// Returns the best aim mode that a body has held for long enough to help.
    pub(crate) fn settled_aim(&self, world: &World, actor: ActorId) -> Aim {
        let has_settled =
            |since: Duration| world.clock().now() >= since + self.tuning.handling.aim_s.duration();
        match self.fighter(world, actor).readiness.aimed_since.map(|since| since.is_some_and(has_settled)) {
            [_, true] => Aim::Ads,
            [true, false] => Aim::Shoulder,
            [false, false] => Aim::Hip,
        }
    }

    /// Carries out a press that has waited for its weapon, along the player's present view.
    pub(crate) fn press_when_drawn(&self, world: &mut World, actor: ActorId) {
        let Some((pressed, strike)) = self.fighter(world, actor).readiness.waiting else { return };
        let is_drawing =
            self.acting(world, actor, pressed).is_ok_and(|hand| self.is_drawing(world, actor, hand));
        if !is_drawing && !rewind::is_turned_away(world, actor) {
            self.fighter_mut(world, actor).readiness.waiting = None;
            if let Err(refusal) = self.press(world, actor, pressed, strike, &self.present_view(world, actor))
            {
                world.refuse(actor, refusal.answering::<Attack>());
            }
        }
    }
}
