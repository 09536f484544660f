//! Other bodies, and things.

use std::mem::offset_of;

use lambeer_client::messages::Asleep;
use lambeer_client::{Entity, EntityId, Session, view};

use crate::arena::LambeerBytes;
use crate::client::{LambeerClient, Query, fill, fill_grown, flags, packed};
use crate::error::{END, Error, LambeerResult, Result};
use crate::items::LAMBEER_NONE;
use crate::player::{
    LAMBEER_BODY_AIRBORNE, LAMBEER_BODY_ASLEEP, LAMBEER_BODY_DEAD, LAMBEER_BODY_MOVING, LAMBEER_BODY_VAULTING,
};
use crate::pointers::LambeerText;

pub const LAMBEER_ENTITY_ACTOR: u32 = 0;
pub const LAMBEER_ENTITY_THING: u32 = 1;

/// One of an entity's `flags`: this body is a creature's, and not a player's.
pub const LAMBEER_BODY_CREATURE: u32 = 512;

/// One of an entity's `flags`: the player is near enough to use this thing, with nothing in the way.
pub const LAMBEER_THING_IN_REACH: u32 = 256;

#[repr(C)]
#[derive(Default)]
pub struct LambeerEntity {
    pub size: u32,
    /// A `LAMBEER_ENTITY_`. Actors and things are numbered separately.
    pub category: u32,
    pub id: u64,
    /// A player's name, a creature's label, or what a thing is, such as `bed`.
    pub name: LambeerText,
    /// The feet or the base, interpolated to the time of the last poll, as the angles are.
    pub position: [f32; 3],
    pub yaw: f32,
    pub pitch: f32,
    /// A body may have any of the `LAMBEER_BODY_` bits, and a thing may have `LAMBEER_THING_IN_REACH`.
    pub flags: u32,
    pub gait: u32,
    pub stance: u32,
    pub aim: u32,
    /// It changes with each teleport or respawn: do not smooth across that.
    pub warps: u32,
    /// Each from 0 to 3.
    pub blood: u32,
    pub wetness: u32,
    /// By `LAMBEER_SLOT_`, the kind of item that is seen there, or `LAMBEER_NONE`.
    pub outfit: [u32; 16],
    /// For an item lying in the open; otherwise 0, `LAMBEER_NONE` and 0.
    pub item: u64,
    pub item_kind: u32,
    pub item_count: u32,
    /// Its name for players, and for a thing what it is for.
    pub label: LambeerText,
    pub description: LambeerText,
    /// How to draw a thing that you have no model for: `box`, `round`, or `item` for the item that lies in it.
    pub shape: LambeerText,
    /// That shape's width, height and length, and its colour as 0xRRGGBB.
    pub size_m: [f32; 3],
    pub colour: u32,
    /// How fast `position` is moving.
    pub velocity: [f32; 3],
    /// How far it is from the player.
    pub distance_m: f32,
    /// For a creature, the id of its species, and what it is doing: `idle`, `investigating`, `chasing`, `attacking`,
    /// `fleeing`, `charging`, `screaming` or `stunned`. It has a `description` and a `colour` too.
    pub species: LambeerText,
    pub doing: LambeerText,
    /// The name of a creature's weak point, while that is open.
    pub weak_point: LambeerText,
    /// For a body, the best place to hit it: an open weak point, or else its head.
    pub weak_spot: [f32; 3],
    /// 1 for a creature that attacks players who have done nothing to it.
    pub is_hostile: u32,
}

/// Lists everything in range, except the player.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lambeer_entity(
    client: Option<&mut LambeerClient>,
    index: u32,
    out: *mut LambeerEntity,
) -> LambeerResult {
    let query =
        |query: Query| describe(query.session.mirror().entities().nth(index as usize).ok_or(END)?, query);
    // SAFETY: the header requires `out` to be null or a struct of its stated size.
    unsafe { fill_grown(client, out, offset_of!(LambeerEntity, label), query) }
}

/// Reads one entity by its `LAMBEER_ENTITY_` and its id; `LAMBEER_END` if it is not in range.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lambeer_find_entity(
    client: Option<&mut LambeerClient>,
    category: u32,
    id: u64,
    out: *mut LambeerEntity,
) -> LambeerResult {
    // SAFETY: the header requires `out` to be null or a struct of its stated size.
    unsafe { fill(client, out, |query| describe(find(query.session, category, id)?, query)) }
}

pub(crate) fn find(session: &Session, category: u32, id: u64) -> Result<&Entity> {
    let id = match category {
        LAMBEER_ENTITY_ACTOR => EntityId::Actor(id.try_into().map_err(|_| END)?),
        LAMBEER_ENTITY_THING => EntityId::Thing(id),
        _ => return Err(Error::argument("category", format!("cannot be {category}"))),
    };
    session.mirror().entity(id).ok_or(END)
}

pub(crate) fn category_and_id(entity: EntityId) -> (u32, u64) {
    match entity {
        EntityId::Actor(id) => (LAMBEER_ENTITY_ACTOR, id.into()),
        EntityId::Thing(id) => (LAMBEER_ENTITY_THING, id),
    }
}

fn describe(entity: &Entity, Query { session, now, arena }: Query) -> Result<LambeerEntity> {
    let (category, id) = category_and_id(entity.id());
    let mut blank = LambeerEntity {
        category,
        id,
        outfit: [LAMBEER_NONE; 16],
        item_kind: LAMBEER_NONE,
        ..Default::default()
    };
    if let Some(thing) = view::thing(session, entity, now) {
        return Ok(LambeerEntity {
            name: arena.text(&thing.kind),
            position: thing.position.into(),
            yaw: thing.yaw_degrees,
            flags: flags([(LAMBEER_THING_IN_REACH, thing.is_in_reach)]),
            item: thing.item.map_or(0, |item| item.id),
            item_kind: thing.item.map_or(LAMBEER_NONE, |item| item.kind.into()),
            item_count: thing.item.map_or(0, |item| item.count),
            label: arena.text(&thing.label),
            description: arena.text(&thing.description),
            shape: arena.text(&thing.shape),
            size_m: thing.size_m,
            colour: packed(thing.colour),
            velocity: thing.velocity.into(),
            distance_m: thing.distance_m,
            ..blank
        });
    }
    let body = view::body(session, entity, now).ok_or(END)?;
    body.outfit.iter().for_each(|(slot, kind)| blank.outfit[*slot as usize] = (*kind).into());
    if let Some((creature, (_, species))) = body.creature.as_ref().zip(session.mirror().species(entity)) {
        blank.species = arena.text(&creature.species);
        blank.doing = arena.text(creature.doing.name());
        blank.weak_point = arena.text(creature.weak_point.as_deref().unwrap_or_default());
        blank.description = arena.text(&species.description);
        blank.is_hostile = creature.is_hostile.into();
        blank.colour = packed(species.colour);
    }
    let name = arena.text(&body.name);
    Ok(LambeerEntity {
        name,
        position: body.position.into(),
        yaw: body.yaw_degrees,
        pitch: body.pitch_degrees,
        flags: flags([
            (LAMBEER_BODY_DEAD, !body.is_alive),
            (LAMBEER_BODY_AIRBORNE, body.is_airborne),
            (LAMBEER_BODY_VAULTING, body.is_vaulting),
            (LAMBEER_BODY_MOVING, body.gait.is_some()),
            (LAMBEER_BODY_CREATURE, entity.id().is_creature()),
            (LAMBEER_BODY_ASLEEP, session.mirror().public::<Asleep>(entity).is_some()),
        ]),
        gait: body.gait.unwrap_or_default() as u32,
        stance: body.stance as u32,
        aim: body.aim as u32,
        warps: body.warps.into(),
        blood: body.blood.into(),
        wetness: body.wetness.into(),
        label: name,
        velocity: body.velocity.into(),
        distance_m: body.distance_m,
        weak_spot: session.weak_spot(now, body.id).unwrap_or_default().into(),
        ..blank
    })
}

/// Returns any public state of the entity at `index`, such as `inventory.appearance/1` or `crafting.lit/1`, as an
/// archive; `LAMBEER_END` if it has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lambeer_entity_state(
    client: Option<&mut LambeerClient>,
    index: u32,
    name: LambeerText,
    out: *mut LambeerBytes,
) -> LambeerResult {
    let query = |Query { session, arena, .. }: Query| {
        let name = name.required("name")?;
        let mirror = session.mirror();
        arena.archive(mirror, mirror.entities().nth(index as usize).ok_or(END)?.extension(), &name)
    };
    // SAFETY: the header requires `out` to be null or a struct of its stated size.
    unsafe { fill(client, out, query) }
}
