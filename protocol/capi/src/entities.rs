//! Other bodies, and things.

use lambeer_client::EntityId;
use lambeer_client::messages::{Asleep, Looks, Lying, Outfit, Profile, ThingKind};

use crate::client::{LambeerClient, View, fill, flags};
use crate::error::{END, LambeerResult};
use crate::items::LAMBEER_NONE;
use crate::lent::LambeerBytes;
use crate::player::{
    LAMBEER_BODY_AIRBORNE, LAMBEER_BODY_ASLEEP, LAMBEER_BODY_DEAD, LAMBEER_BODY_MOVING, LAMBEER_BODY_VAULTING,
};
use crate::pointers::LambeerText;

pub const LAMBEER_ENTITY_ACTOR: u32 = 0;
pub const LAMBEER_ENTITY_THING: u32 = 1;

#[repr(C)]
pub struct LambeerEntity {
    pub size: u32,
    /// A `LAMBEER_ENTITY_`. Actors and things are numbered separately.
    pub category: u32,
    pub id: u64,
    /// A player's name, or what a thing is, such as `bed`.
    pub name: LambeerText,
    /// The feet or the base, interpolated to the time of the last poll, as the angles are.
    pub position: [f32; 3],
    pub yaw: f32,
    pub pitch: f32,
    /// `LAMBEER_BODY_` bits.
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
}

/// Lists everything in range, except the player.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lambeer_entity(
    client: Option<&mut LambeerClient>,
    index: u32,
    out: *mut LambeerEntity,
) -> LambeerResult {
    let query = |View { session, now, lent }: View| {
        let mirror = session.mirror();
        let entity = mirror.entities().nth(index as usize).ok_or(END)?;
        let (category, id, name) = match entity.id() {
            EntityId::Actor(id) => {
                (LAMBEER_ENTITY_ACTOR, id.into(), mirror.public(entity).map(|Profile { name }| name))
            }
            EntityId::Thing(id) => {
                (LAMBEER_ENTITY_THING, id, mirror.public(entity).map(|ThingKind { kind }| kind))
            }
        };
        let mut outfit = [LAMBEER_NONE; 16];
        for (slot, kind, _) in mirror.public::<Outfit>(entity).unwrap_or_default().items {
            outfit[slot as usize] = kind.into();
        }
        let (drawn, lying) = (entity.placement_at(session.view_frame(now)), mirror.public::<Lying>(entity));
        let (pose, looks) = (drawn.pose, mirror.public::<Looks>(entity).unwrap_or_default());
        Ok(LambeerEntity {
            size: 0,
            category,
            id,
            name: lent.text(&name.unwrap_or_default()),
            position: drawn.position.into(),
            yaw: drawn.yaw_degrees,
            pitch: drawn.pitch_degrees,
            flags: flags([
                (LAMBEER_BODY_DEAD, !pose.is_alive()),
                (LAMBEER_BODY_AIRBORNE, pose.is_airborne()),
                (LAMBEER_BODY_VAULTING, pose.is_vaulting()),
                (LAMBEER_BODY_MOVING, pose.gait().is_some()),
                (LAMBEER_BODY_ASLEEP, mirror.public::<Asleep>(entity).is_some()),
            ]),
            gait: pose.gait().unwrap_or_default() as u32,
            stance: pose.stance() as u32,
            aim: pose.aim() as u32,
            warps: pose.warps().into(),
            blood: looks.blood.into(),
            wetness: looks.wetness.into(),
            outfit,
            item: lying.map_or(0, |lying| lying.item),
            item_kind: lying.map_or(LAMBEER_NONE, |lying| lying.kind.into()),
            item_count: lying.map_or(0, |lying| lying.count),
        })
    };
    // SAFETY: the header requires `out` to be null or a struct of its stated size.
    unsafe { fill(client, out, query) }
}

/// Any public state of the entity at `index`, such as `inventory.appearance/1` or `crafting.lit/1`, as an
/// archive; `LAMBEER_END` if it has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lambeer_entity_state(
    client: Option<&mut LambeerClient>,
    index: u32,
    name: LambeerText,
    out: *mut LambeerBytes,
) -> LambeerResult {
    let query = |View { session, lent, .. }: View| {
        let (name, mirror) = (name.required("name")?, session.mirror());
        lent.archive(mirror, mirror.entities().nth(index as usize).ok_or(END)?.extension(), &name)
    };
    // SAFETY: the header requires `out` to be null or a struct of its stated size.
    unsafe { fill(client, out, query) }
}
