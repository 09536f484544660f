//! A woodcutter: it walks to the nearest tree or rock, and works at it until it is gone.

use std::time::Instant;

use lambeer_client::messages::{Destination, Hand, Interact, MoveItem};
use lambeer_client::{Gait, Stance};

use super::context::Context;
use super::path_follower::{PathFollower, Progress};

#[derive(Default)]
pub(super) struct Woodcutter {
    walk: Option<PathFollower>,
    next_at: Option<Instant>,
    /// The last that it could not get to.
    given_up: Option<u64>,
    going_to: Option<u64>,
}

impl Woodcutter {
    /// Returns whether it is at work. With no axe, or nothing to use it on, it should roam.
    pub(super) fn run(&mut self, cx: &mut Context) -> bool {
        match self.walk.as_mut().map(|walk| walk.steer(cx.session, cx.here, cx.now)) {
            Some(Progress::Going) => return true,
            Some(Progress::Stuck) => self.given_up = self.going_to,
            _ => {}
        }
        self.walk = None;
        if self.next_at.is_none_or(|at| cx.now >= at) {
            self.next_at = Some(cx.in_ms(1500..2000));
            self.going_to = self.work(cx);
        }
        self.going_to.is_some()
    }

    fn work(&mut self, cx: &mut Context) -> Option<u64> {
        let inventory = cx.session.mirror().inventory();
        let axe = inventory.all_of("FireAxe").next()?.id;
        let given_up = self.given_up.map(lambeer_client::EntityId::Thing);
        let (thing, place) = cx
            .session
            .nearest_thing(|kind, it| matches!(kind, "tree" | "rock") && Some(it.id()) != given_up)?;
        if inventory.slot(Hand::Right.slot()).is_none_or(|held| held.id != axe) {
            cx.session
                .act(&MoveItem { item: axe, count: 1, to: Destination::Slot(Hand::Right.slot()) })
                .ok()?;
        } else if cx.here.distance(place) > 1.6 {
            self.walk =
                Some(PathFollower::new(vec![place.move_towards(cx.here, 1.0)], Gait::Jog, Stance::Standing));
        } else {
            cx.session.act(&Interact { thing }).ok()?;
        }
        Some(thing)
    }
}
