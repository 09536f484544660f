//! Changing what has been built, and what follows from that for the geometry and for all that stands on it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use lambeer_actors::Table;
use serde::{Deserialize, Serialize};

use crate::events::{PieceHit, Reshaped};
use crate::motion::{Built, BuiltId, Geometry, Motion, Solid, Vec3Swizzles};
use crate::replication::Reshape;
use crate::structures::{Fit, Frame, Kinds, Piece, PieceId, Slot, StructureId, Structures};
use crate::{ActorId, Attachments, Factor, Footing, Refusal, ThingId, Vec3, World};

/// A thing this near the top of a solid rests on it.
const RESTING_M: f32 = 0.05;

/// Whose a structure is, and what modules keep on it. No client is told either.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Title {
    /// The player who laid its first foundation.
    pub owner: ActorId,
    /// Whatever modules keep on it, which is saved with it.
    #[serde(default, skip_serializing_if = "Attachments::is_empty")]
    pub data: Attachments,
}

/// What the server keeps about structures, beyond their pieces.
#[derive(Default)]
pub(crate) struct Registry {
    pub(crate) titles: BTreeMap<StructureId, Title>,
    pub(crate) last_id: u32,
    /// The sum of a hash of each piece, by which a replay notices at once that one differs.
    pub(crate) checksum: u64,
    /// How many pieces each player owns, by id.
    owned: Table<u32, usize>,
    pub(crate) unsaved: BTreeSet<StructureId>,
    pub(crate) unpublished: BTreeMap<StructureId, BTreeSet<Slot>>,
    /// The geometry as it was before each recent frame that changed it, oldest first.
    past: VecDeque<(u32, Geometry)>,
}

/// A structure as it is saved.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedStructure {
    pub(crate) frame: Frame,
    pub(crate) title: Title,
    pieces: Vec<(Slot, Piece)>,
}

#[doc(hidden)]
impl World {
    /// Returns the structures.
    pub fn structures(&self) -> &Structures {
        &self.structures
    }

    /// Returns a structure's title.
    pub fn title(&self, id: StructureId) -> Option<&Title> {
        self.registry.titles.get(&id)
    }

    /// Returns a structure's title to change, and marks it to be saved.
    pub fn edit_title(&mut self, id: StructureId) -> Option<&mut Title> {
        let title = self.registry.titles.get_mut(&id)?;
        self.registry.unsaved.insert(id);
        Some(title)
    }

    /// Returns how many pieces a player owns.
    pub fn pieces_owned_by(&self, player: ActorId) -> usize {
        self.registry.owned.get(&player.0).copied().unwrap_or(0)
    }

    /// Makes a structure that has no pieces yet.
    pub fn found_structure(&mut self, frame: Frame, owner: ActorId) -> StructureId {
        self.registry.last_id += 1;
        let id = StructureId(self.registry.last_id);
        self.load_structure(
            id,
            SavedStructure {
                frame,
                title: Title { owner, data: Attachments::default() },
                pieces: Vec::new(),
            },
        );
        self.registry.unsaved.insert(id);
        id
    }

    /// Deletes a structure, unless it still has pieces.
    pub fn forget_structure(&mut self, id: StructureId) {
        if self.structures.get(id).is_some_and(|structure| structure.pieces().is_empty()) {
            self.structures.remove(id, &mut Built::default());
            self.registry.titles.remove(&id);
            self.registry.unsaved.insert(id);
        }
    }

    /// This is the one way to add, change or remove a piece. Returns what was in its slot.
    pub fn set_piece(&mut self, id: PieceId, piece: Option<Piece>) -> Option<Piece> {
        let center = self.structures.get(id.structure)?.frame().to_world(id.slot.place());
        let reshapes = self.structures.reshapes(id, piece.as_ref());
        let lost = if reshapes { self.structures.boxes_of(id) } else { Vec::new() };
        if reshapes {
            self.remember_geometry();
            let frame = self.next_published();
            if let Some(hiding) = self.board.as_mut().and_then(|board| board.hiding.as_mut()) {
                hiding.note_reshape(Reshape { structure: id.structure, at: center.xz(), frame });
            }
        }
        let before = self.store_piece(id, piece);
        self.registry.unsaved.insert(id.structure);
        self.registry.unpublished.entry(id.structure).or_default().insert(id.slot);
        if reshapes {
            let reach_m = |solid: &Solid| solid.center.xz().distance(center.xz()) + solid.half.xz().length();
            let radius_m = lost.iter().chain(&self.structures.boxes_of(id)).map(reach_m).fold(0.0, f32::max);
            self.unsettle_bodies(center, radius_m + Kinds::MAX_EXTENT_M);
            lost.iter().for_each(|solid| self.drop_things_from(solid));
            if Fit::of(id.slot) == Fit::Ground {
                self.structures.boxes_of(id).iter().for_each(|solid| self.lift_things_from(solid));
            }
            self.emit(Reshaped { center, radius_m });
        }
        before
    }

    /// Has a hit on a piece reviewed, and then announces it. The module that runs pieces takes their Health.
    pub fn hit_piece(&mut self, mut hit: PieceHit) -> Result<(), Refusal> {
        let piece = self.structures.piece(hit.piece).ok_or("out_of_reach")?;
        hit.owner = ActorId(piece.provenance.builder);
        hit.position = self.structures.frame_of(hit.piece).unwrap_or_default().origin;
        hit.damage *= match hit.creature.and_then(|id| self.creatures.get(id)) {
            Some(creature) => self.creature_modifiers(creature).factor(Factor::DamageGiven),
            None => self.damage_given(hit.attacker, false),
        };
        self.attempt(&mut hit)?;
        super::bodies::check_harm(hit.damage)?;
        self.emit(hit);
        Ok(())
    }

    /// Returns the geometry that a client had once it had the snapshot of `frame`, up to a second ago.
    pub fn geometry_at(&self, frame: u32) -> &Geometry {
        let earlier = self.registry.past.iter().find(|(changed_in, _)| *changed_in > frame);
        earlier.filter(|_| self.clock.is_running()).map_or(&self.map.geometry, |(_, geometry)| geometry)
    }
}

impl World {
    pub(crate) fn saved_structure(&self, id: StructureId) -> Option<SavedStructure> {
        let structure = self.structures.get(id)?;
        let pieces = structure.pieces().iter().map(|(slot, piece)| (*slot, *piece)).collect();
        Some(SavedStructure { frame: structure.frame(), title: self.title(id)?.clone(), pieces })
    }

    pub(crate) fn load_structure(&mut self, structure: StructureId, saved: SavedStructure) {
        self.structures.insert(structure, saved.frame, &mut Arc::make_mut(&mut self.map).geometry.built);
        self.registry.titles.insert(structure, saved.title);
        for (slot, piece) in saved.pieces {
            self.store_piece(PieceId { structure, slot }, Some(piece));
        }
    }

    /// Moves a structure with its fixtures, in a world that nobody is playing in. Whatever stood on it is left behind.
    pub(crate) fn move_structure(&mut self, structure: StructureId, frame: Frame) {
        let Some(saved) = self.saved_structure(structure) else { return };
        for (slot, piece) in &saved.pieces {
            self.store_piece(PieceId { structure, slot: *slot }, None);
            if let Some(fixture) = piece.provenance.thing {
                self.things.move_to(ThingId(fixture), frame.to_world(slot.place()));
            }
        }
        self.load_structure(structure, SavedStructure { frame, ..saved });
        self.registry.unsaved.insert(structure);
    }

    /// Takes the kinds of piece of reloaded rules.
    pub(crate) fn bind_piece_kinds(&mut self) {
        let has_new_pieces = *self.structures.kinds() != self.hooks.piece_kinds;
        let frame = self.next_published();
        if let Some(hiding) = self.board.as_mut().and_then(|board| board.hiding.as_mut()) {
            hiding.note_new_rules(frame, has_new_pieces);
        }
        if has_new_pieces {
            let built = &mut Arc::make_mut(&mut self.map).geometry.built;
            self.structures.set_kinds(self.hooks.piece_kinds.clone(), built);
            self.board.iter_mut().for_each(|board| board.structures.note_new_kinds());
            self.unsettle_bodies(Vec3::ZERO, self.map.geometry.size_m());
        }
    }

    /// Forgets the geometry that no shot can be rewound to any more.
    pub(crate) fn forget_old_geometry(&mut self) {
        let oldest = self.clock.frame().saturating_sub(self.clock.tick_rate());
        while self.registry.past.pop_front_if(|(changed_in, _)| *changed_in < oldest).is_some() {}
    }

    fn store_piece(&mut self, id: PieceId, piece: Option<Piece>) -> Option<Piece> {
        let before = self.structures.set(id, piece, &mut Arc::make_mut(&mut self.map).geometry.built);
        if let Some(piece) = piece {
            *self.registry.owned.entry(piece.provenance.builder).or_default() += 1;
            self.registry.checksum = self.registry.checksum.wrapping_add(hash(id, &piece));
        }
        if let Some(before) = before {
            self.registry.owned[&before.provenance.builder] -= 1;
            self.registry.checksum = self.registry.checksum.wrapping_sub(hash(id, &before));
        }
        before
    }

    /// Returns the first frame whose snapshots will know of a change that is made now.
    fn next_published(&self) -> u32 {
        self.board.as_ref().map_or(0, |board| board.frame() + 1)
    }

    fn remember_geometry(&mut self) {
        let next = self.next_published();
        if self.registry.past.back().is_none_or(|(changed_in, _)| *changed_in != next) {
            self.registry.past.push_back((next, self.map.geometry.clone()));
        }
    }

    /// The movement step trusts a still body to be where it can stand, so one that no longer is must be told.
    fn unsettle_bodies(&mut self, center: Vec3, radius_m: f32) {
        let geometry = &self.map.geometry;
        let unsettled = |motion: &Motion| {
            let footing =
                motion.vault.map(|vault| vault.target).or(motion.grounded.then_some(motion.position))?;
            if footing.xz().distance(center.xz()) > radius_m || geometry.carries(footing, motion.stance) {
                return None;
            }
            let mut loose = *motion;
            loose.grounded = false;
            loose.vault = None;
            Some(loose)
        };
        for id in self.actors.present() {
            if let Some(motion) = unsettled(self.actors[id].motion()) {
                self.actors[id].set_motion(motion);
            }
        }
        let creatures = self.creatures.awake_or_near(center, radius_m);
        let loosened: Vec<_> = creatures.filter_map(|it| Some((it.id(), unsettled(it.motion())?))).collect();
        loosened.into_iter().for_each(|(id, motion)| self.creatures[id].stepped(motion, None));
    }

    /// Puts whatever rested on a solid that has gone onto the floor below.
    fn drop_things_from(&mut self, solid: &Solid) {
        let top_y = solid.center.y + solid.half.y;
        for (id, position) in self.loose_things_touching(solid) {
            if (position.y - top_y).abs() <= RESTING_M {
                self.things.move_to(id, position.with_y(self.map.geometry.floor_at(position)));
            }
        }
    }

    /// Puts whatever a new foundation would bury on top of it.
    fn lift_things_from(&mut self, solid: &Solid) {
        for (id, position) in self.loose_things_touching(solid) {
            self.things.move_to(id, position.with_y(solid.center.y + solid.half.y));
        }
    }

    fn loose_things_touching(&self, solid: &Solid) -> Vec<(ThingId, Vec3)> {
        let is_loose =
            |kind: &&String| matches!(self.hooks.footing_of(kind), Footing::Loose | Footing::Clinging);
        let kinds = self.hooks.thing_kinds.keys().filter(is_loose);
        let near =
            kinds.flat_map(|kind| self.things.near(kind, solid.center, solid.half.length() + RESTING_M));
        let placed = near.map(|thing| (thing.id(), thing.position()));
        placed.filter(|(_, at)| solid.nearest_point(*at, 0.0).distance(*at) <= RESTING_M).collect()
    }
}

fn hash(id: PieceId, piece: &Piece) -> u64 {
    let state = u64::from(piece.health.to_bits()) << 2 | u64::from(piece.is_open) << 1 | 1;
    (BuiltId::from(id).0 << 1 | 1).wrapping_mul(state)
}
