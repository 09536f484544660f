//! Telling each client of the structures around it.
//!
//! A structure is the chunk that is sent: whole when it comes into range, and from then on as changes. It has a bounded
//! size, and a preview needs all of one to tell what would stand. The stream is reliable and ordered, so no change needs
//! a version, and one encoding of it serves every client.

use std::cell::RefCell;
use std::collections::BTreeSet;

use lambeer_actors::Table;
use lambeer_wire::Core;
use lambeer_wire::descriptions::Topic;
use lambeer_wire::messages::StructureChanges;

use crate::motion::Vec3Swizzles;
use crate::structures::{self, Structure, StructureId};
use crate::{Actor, Vec2, World};

/// Structures get this much of a client's link, which leaves snapshots the rest. A thousand pieces take 10 kB.
const BYTES_PER_S: i64 = 24_000;
/// How much of that can be saved up, for a join or a teleport.
const MAX_CREDIT_BYTES: i64 = 12_000;
/// A client whose changes have put it this far over gets no more of them. It is sent the whole structure later instead.
const MAX_DEBT_BYTES: i64 = 48_000;

/// A viewer who has moved this far looks afresh, and keeps a structure until it is twice this far out of range.
const SLACK_M: f32 = 8.0;

/// A client is driven from this near a structure that it does not know. It is let go only further out, so that it does
/// not change back and forth at the edge.
const DRIVEN_FROM_M: f32 = 3.0;
const DRIVEN_UNTIL_M: f32 = 9.0;
/// Effects may make a body a little faster than a plain sprint.
const SPRINT_MARGIN: f32 = 1.2;

/// The messages about structures that all clients share.
pub(crate) struct StructureNews {
    range_m: f32,
    /// How often the kinds of piece have changed.
    kinds_revision: u32,
    /// Each structure that has changed in this frame, and the framed message that says how.
    changes: Vec<(StructureId, Vec<u8>)>,
    /// The message for each standing structure that has been sent whole, and has not changed since.
    wholes: RefCell<Table<StructureId, Vec<u8>>>,
}

impl StructureNews {
    pub(super) fn new(range_m: f32) -> Self {
        Self { range_m, kinds_revision: 0, changes: Vec::new(), wholes: RefCell::default() }
    }

    pub(crate) fn note_new_kinds(&mut self) {
        self.kinds_revision += 1;
        self.wholes.get_mut().clear();
    }

    fn write_whole(&self, world: &World, id: StructureId, out: &mut Vec<u8>) {
        let write = |out: &mut Vec<u8>| structures::whole(&world.structures, id).write(out);
        if !is_standing(world, id) {
            return write(out);
        }
        let mut wholes = self.wholes.borrow_mut();
        let bytes = wholes.entry(id).or_default();
        if bytes.is_empty() {
            write(bytes);
        }
        out.extend_from_slice(bytes);
    }

    pub(super) fn publish(&mut self, world: &mut World) {
        world.forget_old_geometry();
        self.changes.clear();
        for (id, slots) in std::mem::take(&mut world.registry.unpublished) {
            self.wholes.get_mut().swap_remove(&id);
            let mut bytes = Vec::new();
            match is_standing(world, id) {
                true => structures::changes(&world.structures, id, slots.into_iter()).write(&mut bytes),
                false => write_gone(id, &mut bytes),
            }
            self.changes.push((id, bytes));
        }
    }
}

/// One client's part in this.
pub(super) enum StructureView {
    /// The client would predict its way through a wall, so near one the server moves it.
    Unaware {
        is_driven: bool,
    },
    Aware(Known),
}

/// What one client has been told.
#[derive(Default)]
pub(super) struct Known {
    kinds_revision: Option<u32>,
    sent: BTreeSet<StructureId>,
    /// Those that it is to be sent whole, the most urgent last. Each is at least so far from where it last looked, which is
    /// 0 if that is not known.
    wanted: Vec<(StructureId, f32)>,
    looked_from: Option<Vec2>,
    credit_bytes: i64,
}

impl StructureView {
    pub(super) fn new(is_aware: bool) -> Self {
        match is_aware {
            true => Self::Aware(Known { credit_bytes: MAX_CREDIT_BYTES, ..Known::default() }),
            false => Self::Unaware { is_driven: false },
        }
    }

    /// Appends what the client must be told, and returns whether it must be driven instead.
    pub(super) fn write(
        &mut self,
        world: &World,
        news: &StructureNews,
        actor: &Actor,
        out: &mut Vec<u8>,
    ) -> bool {
        let here = actor.position().xz();
        // A client runs ahead of the server by its delay, and goes on doing so until it hears that it is driven.
        let delay_s = actor.controls().delay_frames / world.clock.tick_rate() as f32;
        let sprint_m_per_s =
            world.hooks.shared::<crate::motion::Tuning>().map_or(0.0, |it| it.sprint_m_per_s);
        let ahead_m = SPRINT_MARGIN * sprint_m_per_s * delay_s.clamp(0.0, 1.0);
        match self {
            Self::Unaware { is_driven } => {
                let radius_m = ahead_m + if *is_driven { DRIVEN_UNTIL_M } else { DRIVEN_FROM_M };
                *is_driven = world.map().geometry.built.is_near(here, radius_m);
                *is_driven
            }
            Self::Aware(known) => {
                known.write(world, news, here, out);
                let is_near = |it: &Structure| it.distance_m(here) <= ahead_m + DRIVEN_FROM_M;
                // It may have come the slack nearer since it last looked.
                let close =
                    known.wanted.iter().filter(|(_, away_m)| *away_m <= ahead_m + DRIVEN_FROM_M + SLACK_M);
                let mut missing = close.filter(|(id, _)| !known.sent.contains(id));
                missing.any(|(id, _)| world.structures.get(*id).is_some_and(is_near))
            }
        }
    }
}

impl Known {
    fn write(&mut self, world: &World, news: &StructureNews, here: Vec2, out: &mut Vec<u8>) {
        if self.kinds_revision.replace(news.kinds_revision) != Some(news.kinds_revision) {
            world.structures.kinds().write(out);
            self.sent.clear();
            self.looked_from = None;
        }
        let income_bytes = BYTES_PER_S / i64::from(world.clock.tick_rate());
        self.credit_bytes = (self.credit_bytes + income_bytes).min(MAX_CREDIT_BYTES);
        for (id, bytes) in &news.changes {
            self.pass_on(world, news.range_m, here, *id, bytes, out);
        }
        if self.looked_from.is_none_or(|from| from.distance(here) > SLACK_M) {
            self.look(world, news.range_m, here, out);
        }
        while let Some((id, _)) = self.wanted.pop_if(|_| self.credit_bytes > 0) {
            let before = out.len();
            news.write_whole(world, id, out);
            self.credit_bytes -= (out.len() - before) as i64;
            if is_standing(world, id) {
                self.sent.insert(id);
            } else {
                self.sent.remove(&id);
            }
        }
    }

    fn pass_on(
        &mut self,
        world: &World,
        range_m: f32,
        here: Vec2,
        id: StructureId,
        bytes: &[u8],
        out: &mut Vec<u8>,
    ) {
        let is_sent = self.sent.contains(&id);
        if is_sent && self.credit_bytes > -MAX_DEBT_BYTES {
            out.extend_from_slice(bytes);
            self.credit_bytes -= bytes.len() as i64;
            if !is_standing(world, id) {
                self.sent.remove(&id);
            }
            return;
        }
        let is_in_range =
            || world.structures.get(id).is_some_and(|it| it.distance_m(here) <= range_m + SLACK_M);
        match self.wanted.iter_mut().find(|(other, _)| *other == id) {
            // It may have grown toward the viewer.
            Some((_, away_m)) => *away_m = 0.0,
            None if is_sent || is_in_range() => self.wanted.push((id, 0.0)),
            None => {}
        }
    }

    /// Has the client forget what is out of range, and lists what it lacks.
    fn look(&mut self, world: &World, range_m: f32, here: Vec2, out: &mut Vec<u8>) {
        self.looked_from = Some(here);
        let mut near: Vec<_> = world.structures.near(here, range_m + 2.0 * SLACK_M).collect();
        let kept: BTreeSet<_> = near.iter().map(|(id, _)| *id).collect();
        self.sent.extract_if(.., |id| !kept.contains(id)).for_each(|id| write_gone(id, out));
        // One that was sent and is wanted again has missed a change.
        let stale: BTreeSet<_> =
            self.wanted.drain(..).map(|(id, _)| id).filter(|id| self.sent.contains(id)).collect();
        near.retain(|(id, away_m)| {
            stale.contains(id) || (*away_m <= range_m + SLACK_M && !self.sent.contains(id))
        });
        near.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.wanted.extend(near);
    }
}

fn is_standing(world: &World, id: StructureId) -> bool {
    world.structures.get(id).is_some_and(|structure| !structure.pieces().is_empty())
}

fn write_gone(id: StructureId, out: &mut Vec<u8>) {
    StructureChanges { id: id.0, is_whole: true, ..StructureChanges::default() }.write(out);
}
