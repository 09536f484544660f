//! The pieces that a structure has lost, which are kept for a while so that an admin can restore them.
//!
//! A lost piece's fixture is hidden and not removed, so it comes back with its lock and its list.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use lambeer_sim::structures::{Kinds, Piece, PieceId, Slot, Spot, StructureId};
use lambeer_sim::{ActorId, Data, ThingId, World};
use serde::{Deserialize, Serialize};

use crate::Building;

/// Twice the pieces that any rules let a structure have. Past it, the oldest loss is let go.
const MAX_LOSSES: usize = 8000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Losses {
    /// The piece that each slot lost last, and when.
    pub(crate) pieces: BTreeMap<Slot, (Piece, Duration)>,
    /// Whether more may be about to fall, and who would have brought that about.
    pub(crate) is_unsettled: bool,
    pub(crate) unsettled_by: Option<ActorId>,
}

impl Data for Losses {
    const NAME: &'static str = "building.losses";
}

/// What becomes of the items in a box that is lost.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Contents {
    Spilt,
    /// They stay in the hidden box.
    Kept,
}

/// What restoring a structure came to.
pub(crate) struct Restoration {
    pub(crate) returned: usize,
    pub(crate) repaired: usize,
    /// How many lost pieces have something else in their place, or nothing to hold them up.
    pub(crate) blocked: usize,
}

impl Building {
    /// Removes a piece and keeps it among the losses. Returns how many stacks it spilt.
    pub(crate) fn lose(&self, world: &mut World, id: PieceId, contents: Contents) -> usize {
        let Some(piece) = world.set_piece(id, None) else { return 0 };
        world.count(self.lost, 1);
        let thing = piece.provenance.thing.map(ThingId);
        thing.into_iter().for_each(|thing| world.things.hide(thing, true));
        let spilt = thing.filter(|_| contents == Contents::Spilt).map_or(0, |thing| world.spill(thing));

        let now = world.clock().now();
        let Some(title) = world.edit_title(id.structure) else { return spilt };
        let lost = &mut title.data.get_mut(self.losses).pieces;
        let displaced = lost.insert(id.slot, (piece, now)).or_else(|| {
            let is_overfull = lost.len() > MAX_LOSSES;
            let oldest =
                is_overfull.then(|| lost.iter().min_by_key(|(_, (_, at))| *at).map(|(slot, _)| *slot))??;
            lost.remove(&oldest)
        });
        displaced.into_iter().for_each(|(piece, _)| discard(world, &piece));
        spilt
    }

    /// Lets go of the losses that are too old to restore. Returns when the next will be.
    pub(crate) fn expire_losses(&self, world: &mut World, id: StructureId) -> Option<Duration> {
        let now = world.clock().now();
        let lasts = self.tuning.restorable_s.duration();
        let earliest = |world: &World| {
            world.title(id)?.data.get(self.losses).pieces.values().map(|(_, at)| *at + lasts).min()
        };
        if earliest(world)? <= now {
            let lost = &mut world.edit_title(id)?.data.get_mut(self.losses).pieces;
            let expired: Vec<_> = lost.extract_if(.., |_, (_, at)| *at + lasts <= now).collect();
            expired.iter().for_each(|(_, (piece, _))| discard(world, piece));
            self.forget_if_bare(world, id);
        }
        earliest(world)
    }

    /// Deletes a structure that has no pieces, and none to restore.
    pub(crate) fn forget_if_bare(&self, world: &mut World, id: StructureId) {
        if world.title(id).is_some_and(|title| title.data.get(self.losses).pieces.is_empty()) {
            world.forget_structure(id);
        }
    }

    /// Takes a whole structure out of the world, with all that is in its boxes. Returns how many pieces that was.
    pub(crate) fn remove_structure(&self, world: &mut World, id: StructureId) -> usize {
        let slots: Vec<_> =
            world.structures().get(id).into_iter().flat_map(|it| it.pieces().keys().copied()).collect();
        slots
            .iter()
            .for_each(|slot| _ = self.lose(world, PieceId { structure: id, slot: *slot }, Contents::Kept));
        slots.len()
    }

    /// Puts back each lost piece that there is room for, and gives every piece its whole Health.
    pub(crate) fn restore(&self, world: &mut World, id: StructureId) -> Option<Restoration> {
        let structure = world.structures().get(id)?;
        let whole = |piece: &Piece| Piece { health: self.tuning.grade(piece.grade).health.f32(), ..*piece };
        let damaged = structure.pieces().iter().filter(|(_, piece)| piece.health < whole(piece).health);
        let repaired: Vec<_> = damaged.map(|(slot, piece)| (*slot, whole(piece))).collect();
        for (slot, piece) in &repaired {
            world.set_piece(PieceId { structure: id, slot: *slot }, Some(*piece));
        }

        let mut lost = std::mem::take(&mut world.edit_title(id)?.data.get_mut(self.losses).pieces);
        let before = lost.len();
        let slots = restorable(world, id, &lost);
        for (slot, (piece, _)) in lost.extract_if(.., |slot, _| slots.contains(slot)) {
            let mut piece = Piece { is_open: false, ..whole(&piece) };
            piece.provenance.is_free = true;
            world.set_piece(PieceId { structure: id, slot }, Some(piece));
            piece.provenance.thing.into_iter().for_each(|thing| world.things.hide(ThingId(thing), false));
        }
        let restoration =
            Restoration { returned: before - lost.len(), repaired: repaired.len(), blocked: lost.len() };
        world.edit_title(id)?.data.get_mut(self.losses).pieces = lost;
        self.unsettle(world, id, None);
        self.begin_upkeep(world, id);
        self.return_claim(world, id);
        self.make_room_for_all(world);
        Some(restoration)
    }
}

/// Returns the slots of the lost pieces that have room, and would then stand. One that fell again would spill its box.
fn restorable(world: &World, id: StructureId, lost: &BTreeMap<Slot, (Piece, Duration)>) -> BTreeSet<Slot> {
    let structures = world.structures();
    // It stood once, so a limit that has been lowered since does not keep it down.
    let kinds = &Kinds { most_pieces: u32::MAX, storeys: u8::MAX, ..structures.kinds().clone() };
    let mut trial = structures.get(id).cloned().unwrap_or_default();
    let mut slots = BTreeSet::new();
    for (slot, (piece, _)) in lost {
        let spot = Spot { structure: Some(id), grid: trial.frame(), slot: *slot, turn: piece.turn };
        if trial.check_slot(kinds, piece.kind, *slot).is_ok()
            && structures.check_room(&world.map().geometry, piece.kind, &spot).is_ok()
        {
            trial.set(*slot, Some(*piece));
            slots.insert(*slot);
        }
    }
    &slots - &BTreeSet::from_iter(trial.unsupported(kinds))
}

fn discard(world: &mut World, piece: &Piece) {
    piece.provenance.thing.into_iter().for_each(|thing| world.remove_thing(ThingId(thing), "ruin"));
}
