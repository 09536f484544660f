//! What one viewer could see.

use super::envelope::space_of_player;
use super::rooms::Room;
use super::{ALWAYS_SHOWN_M, Hiding, LEAD_S, PIECE_M};
use crate::motion::{Occluder, Sight, Space};
use crate::replication::entity_table::EntityTable;
use crate::replication::view::Observer;
use crate::world::Drawn;
use crate::{Actor, ActorId, EntityId, Stance, World};

/// A longer delay than this earns no wider view.
const MAX_DELAY_S: f32 = 0.6;

/// What the work costs: a search for an occluder, and a look beside the last one.
const SEARCH_COST: u32 = 8;
const SHIFT_COST: u32 = 2;

/// How much work all viewers together earn in a frame, and how much one does. Each level of overload halves both.
const WORK_FOR_ALL: u32 = 12_000;
const WORK_FOR_ONE: u32 = 256;

/// A viewer can save up enough to look at a whole new view after a teleport.
const MAX_CREDIT: u32 = 384 * SEARCH_COST;

/// Bodies that are shown are looked at only while this much is left, so that those that are hidden stay so.
const RESERVE: u32 = 32 * SEARCH_COST;

/// Why a body cannot be seen.
pub(in crate::replication) enum Cover {
    /// It or the viewer is in a closed room, and the other is not in that room.
    Room,
    Behind(Occluder),
}

/// What is left of the work that all viewers may do in one frame. Without it, they could all spend their savings at once.
#[derive(Default)]
pub(in crate::replication) struct Allowance {
    /// How far the server is overloaded; 0 for not at all.
    pub(in crate::replication) overload: u8,
    frame: u32,
    left: u32,
}

/// What a viewer remembers between frames.
pub(in crate::replication) struct Eye {
    /// Everywhere that its cameras can be until a snapshot sent now is drawn.
    space: Space,
    /// How far and for how long the feet were taken to run.
    run: (f32, f32),
    made_at: u32,
    room: Option<Room>,
    credit: u32,
}

impl Default for Eye {
    fn default() -> Self {
        Self { space: Space::default(), run: (0.0, 0.0), made_at: 0, room: None, credit: MAX_CREDIT }
    }
}

/// One viewer's verdicts in one frame.
pub(in crate::replication) struct Lookout<'a> {
    world: &'a World,
    hiding: &'a Hiding,
    observer: &'a Observer<'a>,
    eye: &'a mut Eye,
    allowance: &'a mut Allowance,
    has_changed_room: bool,
}

impl<'a> Lookout<'a> {
    /// Brings a viewer's eye up to date. There is no lookout for one whose own body is not on the board.
    pub(in crate::replication) fn new(
        world: &'a World,
        (hiding, players): (&'a Hiding, &EntityTable),
        observer: &'a Observer<'a>,
        eye: &'a mut Eye,
        allowance: &'a mut Allowance,
    ) -> Option<Self> {
        let own = hiding.envelope(players, observer.slot?);
        let actor = &world.actors[observer.actor];
        let income = (WORK_FOR_ALL / players.len().max(1) as u32).min(WORK_FOR_ONE) >> allowance.overload;
        if std::mem::replace(&mut allowance.frame, observer.frame) != observer.frame {
            allowance.left = (2 * WORK_FOR_ALL) >> allowance.overload;
        }
        eye.credit = (eye.credit + income).min(MAX_CREDIT);

        let (run_m, seconds) = run_of(world, hiding, actor);
        let run_m = run_m + own.slack_m;
        let is_apt = |kept: f32, needed: f32| (needed..=needed * 1.15).contains(&kept);
        if own.made_at > eye.made_at || !is_apt(eye.run.0, run_m) || !is_apt(eye.run.1, seconds) {
            // A little is added, or a delay that creeps would have this done in every frame.
            eye.run = (run_m * 1.03, seconds * 1.03);
            let feet = space_of_player(world, hiding.tuning.as_ref(), actor, eye.run.0, eye.run.1);
            let (side_m, up_m) = Sight::SHOULDER_M;
            eye.space = feet.holding(side_m, Stance::Prone.eye_m(), Stance::Standing.eye_m() + up_m);
            eye.made_at = observer.frame;
        }
        let has_changed_room = std::mem::replace(&mut eye.room, own.room) != own.room;
        Some(Self { world, hiding, observer, eye, allowance, has_changed_room })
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
                Cover::Behind(self.world.map().geometry.find_occluder(&self.eye.space, space)?)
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
                self.world.map().geometry.shift_occluder(occluder, &self.eye.space, space)
            }
            _ => None,
        };
        *cover = shifted.map(Cover::Behind).or_else(|| self.find_cover(table, slot))?;
        Some(())
    }

    pub(in crate::replication) fn is_teammate(&self, table: &EntityTable, slot: u32) -> bool {
        let id = table.entity(slot).id;
        let EntityId::Actor(other) = id else { return false };
        !id.is_creature() && self.world.are_teammates(self.observer.actor, ActorId(other))
    }

    /// Returns whether a thing is in a closed room that the viewer is not in.
    pub(in crate::replication) fn is_shut_away(&self, thing_slot: u32) -> bool {
        self.hiding.thing_rooms[thing_slot as usize].is_some_and(|room| Some(room) != self.eye.room)
    }

    /// Returns whether that may have just changed for any thing within `range_m`.
    pub(in crate::replication) fn have_rooms_changed(&self, range_m: f32) -> bool {
        let is_near = |at: &_| self.observer.distance_m2(*at) <= (range_m + PIECE_M).powi(2);
        self.has_changed_room || self.hiding.things_changed_at.iter().any(is_near)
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
        (self.eye.credit, self.allowance.left) =
            self.eye.credit.checked_sub(cost).zip(self.allowance.left.checked_sub(cost))?;
        Some(())
    }
}

/// Returns how far a viewer can run ahead of where the server has them, and in what time.
fn run_of(world: &World, hiding: &Hiding, actor: &Actor) -> (f32, f32) {
    let delay_s = (actor.controls().delay_frames * world.clock.dt_s() as f32).min(MAX_DELAY_S);
    let limits = actor.limits();
    let m_per_s = hiding.tuning.map_or(0.0, |tuning| {
        tuning.gait_m_per_s(limits.gait_cap).max(tuning.crouch_m_per_s).max(tuning.prone_m_per_s)
            * limits.speed
    });
    let seconds = delay_s + LEAD_S;
    // Only what the vehicle could do in that time counts, or sitting in a parked one would show what is round corners.
    let driven_m_per_s = actor.riding().and_then(|riding| {
        let chassis = &world.vehicle_kind(world.things.get(riding.thing)?)?.1.chassis;
        let gain = chassis.accelerates_m_per_s2.max(chassis.grip_m_per_s2) * seconds / 2.0;
        Some((riding.motion.m_per_s.abs() + gain).min(chassis.top_m_per_s.max(chassis.reverse_m_per_s)))
    });
    (m_per_s.max(driven_m_per_s.unwrap_or(0.0)) * seconds, seconds)
}
