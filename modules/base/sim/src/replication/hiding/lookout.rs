//! What one viewer could see.

use super::{ALWAYS_SHOWN_M, Eye, Hiding, PIECE_M};
use crate::motion::{Geometry, Occluder};
use crate::replication::board::Scene;
use crate::replication::entity_table::{EntityTable, Holds};
use crate::replication::observer::Observer;
use crate::world::Drawn;

/// What the work costs: a search for an occluder, and a look beside the last one.
const SEARCH_COST: u32 = 8;
const SHIFT_COST: u32 = 2;

/// How much work all viewers together earn in a frame, and how much one does. Each level of overload halves both.
const WORK_FOR_ALL: u32 = 12_000;
const WORK_FOR_ONE: u32 = 256;

/// A viewer can save up enough to look at a whole new view after a teleport.
pub(super) const MAX_CREDIT: u32 = 384 * SEARCH_COST;

/// Bodies that are shown are looked at only while this much is left, so that those that are hidden stay so.
const RESERVE: u32 = 32 * SEARCH_COST;

/// Why a body cannot be seen.
pub(in crate::replication) enum Cover {
    /// It or the viewer is in a closed room, and the other is not in that room.
    Room,
    Behind(Occluder),
}

/// What is left of the work that a batch of viewers may do in one frame. Without it, they could all spend their savings at
/// once.
pub(in crate::replication) struct Allowance(u32);

impl Allowance {
    pub(in crate::replication) fn for_viewers(count: usize, scene: &Scene) -> Self {
        let players = scene.tables[Holds::Players as usize].len().max(count).max(1);
        let share = (2 * WORK_FOR_ALL as usize * count / players) as u32;
        // However small its share, one of its viewers can look at a whole new view and leave the rest enough.
        Self(MAX_CREDIT + (share >> scene.overload))
    }
}

/// One viewer's verdicts in one frame.
pub(in crate::replication) struct Lookout<'a> {
    geometry: &'a Geometry,
    hiding: &'a Hiding,
    observer: &'a Observer,
    team: Option<u64>,
    eye: &'a mut Eye,
    allowance: &'a mut Allowance,
}

impl<'a> Lookout<'a> {
    /// There is no lookout when nothing is hidden, or for a viewer whose own body is not on the board.
    pub(in crate::replication) fn new(
        scene: &Scene<'a>,
        observer: &'a Observer,
        eye: &'a mut Eye,
        allowance: &'a mut Allowance,
    ) -> Option<Self> {
        let hiding = scene.hiding?;
        let team = hiding.team(observer.slot?);
        let players = scene.tables[Holds::Players as usize].len().max(1);
        let income = (WORK_FOR_ALL / players as u32).min(WORK_FOR_ONE) >> scene.overload;
        eye.credit = (eye.credit + income).min(MAX_CREDIT);
        Some(Self { geometry: scene.geometry, hiding, observer, team, eye, allowance })
    }

    /// Looks for what hides a body that the client does not have.
    pub(in crate::replication) fn find_cover(&mut self, table: &EntityTable, slot: u32) -> Option<Cover> {
        if self.is_exposed(table, slot) {
            return None;
        }
        let cover = match self.is_shut_off(table, slot) {
            true => Cover::Room,
            false => {
                self.spend(SEARCH_COST)?;
                let space = &self.hiding.envelope(table, slot).space;
                Cover::Behind(self.geometry.find_occluder(&self.eye.space, space)?)
            }
        };
        (!self.is_teammate(table, slot)).then_some(cover)
    }

    /// Works as [`Lookout::find_cover`] does, for a body that the client has, and that had none at the frame `since`.
    pub(in crate::replication) fn find_new_cover(
        &mut self,
        table: &EntityTable,
        slot: u32,
        since: u32,
    ) -> Option<Cover> {
        let envelope = self.hiding.envelope(table, slot);
        let changed_at = envelope.made_at.max(self.eye.made_at).max(self.hiding.unsettled_at);
        // A client still draws a body as it was a few frames ago, which may have been standing or in the air.
        let is_drawn_otherwise = table.summary(slot).swerved_at + Drawn::FRAMES_BEHIND > self.observer.frame;
        if changed_at < since || is_drawn_otherwise || self.eye.credit < RESERVE {
            return None;
        }
        let cover = self.find_cover(table, slot)?;
        // A door that has just shut is still open for a client whose news of it was lost.
        let is_new = self.hiding.reshapes.iter().any(|reshape| match &cover {
            Cover::Room => {
                [envelope.room, self.eye.room].iter().flatten().any(|it| it.structure == reshape.structure)
            }
            Cover::Behind(occluder) => occluder.depends_on(reshape.at, PIECE_M),
        });
        (!is_new).then_some(cover)
    }

    /// Returns whether a hidden body still is, and finds it other cover if it has left the last. It runs in every frame,
    /// so a body is sent in the very snapshot in which a door opens on it.
    #[inline]
    pub(in crate::replication) fn stays_hidden(
        &mut self,
        table: &EntityTable,
        slot: u32,
        cover: &mut Cover,
    ) -> bool {
        let frame = self.observer.frame;
        let envelope = self.hiding.envelope(table, slot);
        let is_sound = match cover {
            Cover::Room => self.is_shut_off(table, slot),
            Cover::Behind(occluder) => {
                let has_moved = envelope.made_at.max(self.eye.made_at) == frame;
                (!has_moved || occluder.parts(&self.eye.space, &envelope.space))
                    && self.hiding.pieces_changed_at != frame
                    && !self.hiding.reshapes_since(frame).any(|it| occluder.depends_on(it.at, PIECE_M))
            }
        };
        !self.is_exposed(table, slot) && (is_sound || self.move_cover(table, slot, cover).is_some())
    }

    fn move_cover(&mut self, table: &EntityTable, slot: u32, cover: &mut Cover) -> Option<()> {
        let space = &self.hiding.envelope(table, slot).space;
        let shifted = match cover {
            Cover::Behind(occluder) if self.spend(SHIFT_COST).is_some() => {
                self.geometry.shift_occluder(occluder, &self.eye.space, space)
            }
            _ => None,
        };
        *cover = shifted.map(Cover::Behind).or_else(|| self.find_cover(table, slot))?;
        Some(())
    }

    pub(in crate::replication) fn is_teammate(&self, table: &EntityTable, slot: u32) -> bool {
        table.policy.holds == Holds::Players && self.team.is_some() && self.hiding.team(slot) == self.team
    }

    /// Returns whether a thing is in a closed room that the viewer is not in.
    pub(in crate::replication) fn is_shut_away(&self, thing_slot: u32) -> bool {
        self.hiding.thing_rooms[thing_slot as usize].is_some_and(|room| Some(room) != self.eye.room)
    }

    /// Returns whether that may have just changed for any thing within `range_m`.
    pub(in crate::replication) fn have_rooms_changed(&self, range_m: f32) -> bool {
        let is_near = |at: &_| self.observer.distance_m2(*at) <= (range_m + PIECE_M).powi(2);
        self.eye.has_changed_room || self.hiding.things_changed_at.iter().any(is_near)
    }

    /// Returns whether a body is shown whatever stands between it and the viewer's own.
    #[inline]
    fn is_exposed(&self, table: &EntityTable, slot: u32) -> bool {
        let position = table.summary(slot).position;
        // From the air only a closed room is sure to hide anybody.
        let is_seen_from = |viewpoint: crate::Vec3| {
            let envelope = self.hiding.envelope(table, slot);
            viewpoint.distance(position) <= table.policy.range_m
                && (envelope.room.is_none() || envelope.may_stick_out)
        };
        position.distance_squared(self.observer.position) <= ALWAYS_SHOWN_M.powi(2)
            || self.observer.viewpoint.is_some_and(is_seen_from)
    }

    #[inline]
    fn is_shut_off(&self, table: &EntityTable, slot: u32) -> bool {
        let envelope = self.hiding.envelope(table, slot);
        envelope.room != self.eye.room && !envelope.may_stick_out
    }

    fn spend(&mut self, cost: u32) -> Option<()> {
        (self.eye.credit, self.allowance.0) =
            self.eye.credit.checked_sub(cost).zip(self.allowance.0.checked_sub(cost))?;
        Some(())
    }
}
