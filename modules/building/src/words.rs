//! How pieces and structures are named in the history and to admins.

use lambeer_sim::history::Entry;
use lambeer_sim::structures::{PieceId, StructureId};
use lambeer_sim::{ActorId, World};

pub(crate) fn now_ms(world: &World) -> u64 {
    world.clock().now().as_millis() as u64
}

/// Returns words such as `structure 3 of Alice (#1)`.
pub(crate) fn name_of_structure(world: &World, id: StructureId) -> String {
    let owner = world.title(id).map(|title| format!(" of {}", world.name_of(title.owner)));
    format!("structure {id}{}", owner.unwrap_or_default())
}

/// Makes an entry about a structure, which a search for its owner finds.
pub(crate) fn about(
    world: &World,
    kind: &'static str,
    id: StructureId,
    text: String,
    doer: Option<ActorId>,
) -> Entry {
    let owner = world.title(id).map(|title| title.owner);
    let origin = world.structures().get(id).map(|structure| structure.frame().origin);
    Entry::new(kind, text)
        .player(doer.or(owner))
        .other(owner)
        .at(origin.unwrap_or_default())
        .with("structure", id.0)
}

/// Makes an entry such as `Bob (#2) repaired a wood wall in structure 3 of Alice (#1)`, which `ending` follows.
pub(crate) fn entry(
    world: &World,
    kind: &'static str,
    doer: ActorId,
    did: &str,
    id: PieceId,
    ending: &str,
) -> Entry {
    entry_by(world, kind, (&world.name_of(doer), Some(doer)), did, id, ending)
}

/// Works as [`entry`] does, for a doer who is given by name and may not be a player.
pub(crate) fn entry_by(
    world: &World,
    kind: &'static str,
    (name, player): (&str, Option<ActorId>),
    did: &str,
    id: PieceId,
    ending: &str,
) -> Entry {
    let piece = world.structures().piece(id).copied().unwrap_or_default();
    let what = format!("{} {}", piece.grade, piece.kind).replace('_', " ");
    let text = format!("{name} {did} a {what} in {}{ending}", name_of_structure(world, id.structure));
    let entry = about(world, kind, id.structure, text, player).with("what", did);
    let position = world.structures().frame_of(id).unwrap_or_default().origin;
    entry.at(position).with("piece", piece.kind.as_str()).with("grade", piece.grade.as_str())
}
