//! Whole structures from the rules, which a cheat builds.

use std::collections::BTreeMap;

use lambeer_sim::motion::Vec3Swizzles;
use lambeer_sim::rules::{RuleError, suggest};
use lambeer_sim::structures::{
    Fit, Frame, Id, Kinds, Piece, PieceId, Reason, Slot, Socket, Spot, Structure, StructureId,
};
use lambeer_sim::{ActorId, Setup, Vec2, Vec3, World};

use crate::Building;
use crate::tuning::{LayoutEntry, Tuning};

/// The kind and the turn of each piece of a layout.
pub(crate) struct Layout(BTreeMap<Slot, (Id, u8)>);

/// Checks that each layout is one that players could build.
pub(crate) fn check(
    setup: &Setup<Building>,
    tuning: &Tuning,
    kinds: &Kinds,
) -> Result<BTreeMap<String, Layout>, RuleError> {
    let checked = tuning.layouts.iter().map(|(name, entries)| match Layout::new(entries, tuning, kinds) {
        Ok(layout) => Ok((name.clone(), layout)),
        Err(problem) => Err(setup.bad_rule(&format!("layouts.{name}"), problem)),
    });
    checked.collect()
}

impl Layout {
    fn new(entries: &[LayoutEntry], tuning: &Tuning, kinds: &Kinds) -> Result<Self, String> {
        // A host who lowers a limit must not be told that a layout, which they may never use, breaks it.
        let kinds =
            &Kinds { overhang: kinds.overhang.max(2), storeys: 20, most_pieces: 4000, ..kinds.clone() };
        let mut numbered = Vec::new();
        for (number, entry) in (1..).zip(entries) {
            let kind = kinds.pieces.get(&entry.piece).ok_or_else(|| {
                let advice = suggest(&entry.piece, kinds.pieces.keys().map(Id::as_str));
                format!("entry {number}: there is no piece `{}`{advice}", entry.piece)
            })?;
            numbered.push((slot_of(entry, kind.fits), number, entry));
        }
        numbered.sort_by_key(|(slot, number, _)| (*slot, *number));
        let fault = |number, entry: &LayoutEntry, reason: Reason| {
            format!(
                "entry {number}, a {}: {}",
                entry.piece,
                tuning.refusals.get(reason).map_or(reason, String::as_str)
            )
        };
        let mut structure = Structure::default();
        for (slot, number, entry) in &numbered {
            structure
                .check_slot(kinds, entry.piece, *slot)
                .map_err(|reason| fault(*number, entry, reason))?;
            let turn = if Fit::of(*slot) == Fit::Cell { entry.side as u8 } else { 0 };
            structure.set(*slot, Some(Piece { kind: entry.piece, turn, ..Piece::default() }));
        }
        let unsupported = structure.unsupported(kinds);
        match numbered.iter().find(|(slot, ..)| unsupported.contains(slot)) {
            Some((_, number, entry)) => Err(fault(*number, entry, "unsupported")),
            None if numbered.is_empty() => Err("it has no pieces".into()),
            None => Ok(Self(
                structure.pieces().iter().map(|(slot, piece)| (*slot, (piece.kind, piece.turn))).collect(),
            )),
        }
    }
}

fn slot_of(entry: &LayoutEntry, fits: Fit) -> Slot {
    let (x, storey, z) = entry.at;
    let floor = Slot::floor(x, storey, z);
    match fits {
        Fit::Ground | Fit::Ceiling => floor,
        Fit::Edge => floor.edge(entry.side),
        Fit::Doorway => floor.edge(entry.side).partner(),
        Fit::Cell => floor.with(Socket::Middle),
        Fit::Corner => floor.with(Socket::CORNERS[entry.side as usize]),
    }
}

impl Building {
    /// Builds a layout for nothing, with its first cell at a place. It needs room and fair ground, but no permit.
    pub(crate) fn build_layout(
        &self,
        world: &mut World,
        layout: &Layout,
        at: Vec2,
        owner: ActorId,
    ) -> Result<StructureId, Reason> {
        let geometry = &world.map().geometry;
        let structures = world.structures();
        let foundations = layout.0.iter().filter(|(slot, _)| Fit::of(**slot) == Fit::Ground);
        let heights = foundations.map(|(slot, (kind, _))| {
            Spot::first(geometry, structures.kinds(), *kind, at + slot.place().xz(), 0.0).grid.origin.y
        });
        let grid =
            Frame { origin: Vec3::new(at.x, heights.fold(f32::MIN, f32::max), at.y), yaw_degrees: 0.0 };
        for (slot, (kind, turn)) in &layout.0 {
            structures.check_room(
                geometry,
                *kind,
                &Spot { structure: None, grid, slot: *slot, turn: *turn },
            )?;
        }
        if (structures.count_pieces() + layout.0.len()) as f64 > *self.tuning.limits.per_world {
            return Err("world_full");
        }
        let structure = self.found(world, grid, owner);
        for (slot, (kind, turn)) in &layout.0 {
            let mut piece = self.new_piece(world, *kind, *turn, owner);
            piece.provenance.is_free = true;
            self.put_up(world, PieceId { structure, slot: *slot }, piece);
        }
        self.make_room_for_all(world);
        Ok(structure)
    }
}
