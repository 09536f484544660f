//! Who is looking at the board, and when.

use lambeer_wire::Acks;

use super::entity_table::{EntityTable, Holds};
use crate::{ActorId, Vec3};

/// All that choosing a client's records needs to know of its player.
pub(crate) struct Observer {
    pub(super) actor: ActorId,
    /// The slot of the viewer's own body.
    pub(super) slot: Option<u32>,
    pub(super) position: Vec3,
    pub(super) eye: Vec3,
    /// Where the viewer is also looking from, such as a scouting bird.
    pub(super) viewpoint: Option<Vec3>,
    pub(super) heading: Vec3,
    pub(super) frame: u32,
    pub(super) acks: Acks,
}

impl Observer {
    /// Returns whether a slot holds the viewer's own body. Each table numbers its slots from 0.
    pub(super) fn is_own(&self, table: &EntityTable, slot: u32) -> bool {
        table.policy.holds == Holds::Players && self.slot == Some(slot)
    }

    /// Returns the square of the distance to a point from the viewer's body or their viewpoint, whichever is nearer.
    #[inline]
    pub(super) fn distance_m2(&self, to: Vec3) -> f32 {
        let from_body = to.distance_squared(self.position);
        self.viewpoint.map_or(from_body, |viewpoint| to.distance_squared(viewpoint).min(from_body))
    }

    pub(super) fn places(&self) -> [Vec3; 2] {
        [self.position, self.viewpoint.unwrap_or(self.position)]
    }

    /// Returns whether this viewer does now what each does once in so many frames.
    pub(super) fn is_turn(&self, every: u32) -> bool {
        self.frame.wrapping_add(self.actor.0).is_multiple_of(every)
    }

    /// Returns how old the newest snapshot that the client has is, which is the age of most baselines.
    pub(super) fn usual_age(&self) -> u8 {
        (self.frame - self.acks.newest()).min(u8::MAX.into()) as u8
    }
}
