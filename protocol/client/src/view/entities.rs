//! Other bodies, and things.

use std::time::Instant;

use serde::Serialize;

use super::{Field, Verb, fields, verbs};
use crate::descriptions::{Colour, Target, ThingDescription};
use crate::messages::{self, Appearance, Looks, Outfit, Profile, Slot, ThingKind};
use crate::{Aim, Doing, Entity, EntityId, Gait, Placement, Session, Stance, Vec3};

/// Another player's body or a creature's, as it should be drawn at this moment.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Body {
    /// Its id, which a player keeps for good.
    pub id: u32,
    /// The name that the player joined with, or the label of the creature's species.
    pub name: String,
    /// Where to draw its feet.
    pub position: Vec3,
    /// How fast that point is moving, in metres a second.
    pub velocity: Vec3,
    /// Which way it faces, in degrees.
    #[serde(rename = "yaw")]
    pub yaw_degrees: f32,
    /// How far up it looks, in degrees.
    #[serde(rename = "pitch")]
    pub pitch_degrees: f32,
    /// How far it is from the player.
    pub distance_m: f32,
    /// Whether it stands, crouches or lies prone.
    pub stance: Stance,
    /// Whether it aims from the hip, over the shoulder or down the sights.
    pub aim: Aim,
    /// Its gait, unless it is still.
    pub gait: Option<Gait>,
    /// Whether it is alive.
    pub is_alive: bool,
    /// Whether it is off the ground.
    pub is_airborne: bool,
    /// Whether it is climbing over something.
    pub is_vaulting: bool,
    /// A number that changes with each teleport or respawn, across which nothing should be smoothed.
    pub warps: u16,
    /// How bloody it is, from 0 to 3.
    pub blood: u8,
    /// How wet it is, from 0 to 3.
    pub wetness: u8,
    /// The kind of item that is seen in each filled slot.
    pub outfit: Vec<(Slot, u16)>,
    /// How its player has chosen to look.
    pub appearance: Appearance,
    /// Modules' public state of it.
    pub fields: Vec<Field>,
    /// What the player can do to it from where they are. There is nothing unless it is being watched.
    pub verbs: Vec<Verb>,
    /// What sort of creature it is, unless it is a player's.
    pub creature: Option<Creature>,
}

/// What there is to know of a body that is a creature's.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Creature {
    /// The id of its [species](crate::descriptions::Descriptions::species), whose description has its shape and colour.
    pub species: String,
    /// Whether it attacks players who have done nothing to it.
    pub is_hostile: bool,
    /// What it is doing.
    pub doing: Doing,
    /// The name of its weak point, while that is open.
    pub weak_point: Option<String>,
}

/// Something that stands or lies in the world.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Thing {
    /// Its id. Things are numbered apart from bodies.
    pub id: u64,
    /// Its kind, such as `bed`.
    pub kind: String,
    /// Its name for players. For a lying item, it is the item's.
    pub label: String,
    /// What it is for. It may be empty.
    pub description: String,
    /// `box` or `round`, or `item` if only the item that lies in it should be drawn. Draw any other as a box.
    pub shape: String,
    /// Its width, height and length.
    pub size_m: [f32; 3],
    /// The colour to draw it in, when there is no finer picture.
    pub colour: Colour,
    /// Where to draw its base.
    pub position: Vec3,
    /// How fast that point is moving, in metres a second.
    pub velocity: Vec3,
    /// Which way it faces, in degrees.
    #[serde(rename = "yaw")]
    pub yaw_degrees: f32,
    /// How far it is from the player.
    pub distance_m: f32,
    /// Whether the player is near enough to use it, with nothing in the way.
    pub is_in_reach: bool,
    /// The item that lies in it, if it shows one.
    pub item: Option<Lying>,
    /// What sort of vehicle it is, if it is one.
    pub vehicle: Option<Vehicle>,
    /// Modules' public state of it.
    pub fields: Vec<Field>,
    /// What the player can do to it. There is nothing unless it is in reach and being watched.
    pub verbs: Vec<Verb>,
}

/// What there is to know of a thing that is a vehicle. The thing has the label, the size and the colour of its kind.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Vehicle {
    /// The id of its kind, such as `pickup`.
    pub kind: String,
    /// Where each rider's feet are while it stands at the origin and faces −Z. The first seat is the driver's.
    pub seats: Vec<[f32; 3]>,
}

/// An item that lies in the open.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Lying {
    /// The item's id, which actions name it by.
    pub id: u64,
    /// Its number in the catalogue.
    pub kind: u16,
    /// How many are in the stack.
    pub count: u32,
}

/// Returns the other bodies in range as they are drawn at `now`, nearest first.
pub fn bodies(session: &Session, now: Instant) -> Vec<Body> {
    let mut all: Vec<_> =
        session.mirror().entities().filter_map(|entity| body(session, entity, now)).collect();
    all.sort_by(|a, b| a.distance_m.total_cmp(&b.distance_m));
    all
}

/// Returns the things in range as they are drawn at `now`, nearest first.
pub fn things(session: &Session, now: Instant) -> Vec<Thing> {
    let mut all: Vec<_> =
        session.mirror().entities().filter_map(|entity| thing(session, entity, now)).collect();
    all.sort_by(|a, b| a.distance_m.total_cmp(&b.distance_m));
    all
}

/// Describes an entity, if it is a body.
pub fn body(session: &Session, entity: &Entity, now: Instant) -> Option<Body> {
    let EntityId::Actor(id) = entity.id() else { return None };
    let mirror = session.mirror();
    let (drawn, velocity) = drawn_at(session, entity, now);
    let looks: Looks = mirror.public(entity).unwrap_or_default();
    let outfit: Outfit = mirror.public(entity).unwrap_or_default();
    Some(Body {
        id,
        name: mirror.public::<Profile>(entity).unwrap_or_default().name,
        position: drawn.position,
        velocity,
        yaw_degrees: drawn.yaw_degrees,
        pitch_degrees: drawn.pitch_degrees,
        distance_m: distance_m(session, drawn.position),
        stance: drawn.pose.stance(),
        aim: drawn.pose.aim(),
        gait: drawn.pose.gait(),
        is_alive: drawn.pose.is_alive(),
        is_airborne: drawn.pose.is_airborne(),
        is_vaulting: drawn.pose.is_vaulting(),
        warps: drawn.pose.warps(),
        blood: looks.blood,
        wetness: looks.wetness,
        outfit: outfit.items.into_iter().map(|(slot, kind, _)| (slot, kind)).collect(),
        fields: fields(session, mirror.entity_fields(entity)),
        appearance: mirror.public(entity).unwrap_or_default(),
        verbs: verbs(session, Target::Body(id)),
        creature: mirror.species(entity).map(|(id, species)| {
            let doing = drawn.pose.doing();
            let weak_point =
                species.hitboxes.iter().find(|it| it.open_while == Some(doing)).map(|it| it.zone.clone());
            Creature { species: id.to_owned(), is_hostile: species.is_hostile, doing, weak_point }
        }),
    })
}

/// Describes an entity, if it is a thing.
pub fn thing(session: &Session, entity: &Entity, now: Instant) -> Option<Thing> {
    let EntityId::Thing(id) = entity.id() else { return None };
    let mirror = session.mirror();
    let ThingKind { kind } = mirror.public(entity).unwrap_or_default();
    let item =
        mirror.public(entity).map(|messages::Lying { item, kind, count }| Lying { id: item, kind, count });
    let mut described = mirror
        .descriptions()
        .things
        .get(&kind)
        .cloned()
        .unwrap_or_else(|| ThingDescription::plain(&kind, 0.0));
    if let Some(Lying { kind, count, .. }) = item {
        described.label = super::items::label(mirror, kind, count);
        described.description = mirror.descriptions().items.get(&kind).cloned().unwrap_or_default();
    }
    let vehicle = mirror.vehicle(entity).map(|(id, kind)| {
        described.label.clone_from(&kind.label);
        described.description.clone_from(&kind.description);
        described.size_m = kind.chassis.size_m;
        described.colour = kind.colour;
        Vehicle { kind: id.to_owned(), seats: kind.chassis.seats.clone() }
    });
    let (drawn, velocity) = drawn_at(session, entity, now);
    let distance_m = distance_m(session, drawn.position);
    let is_ridden = mirror.ride().is_some_and(|ride| ride.thing == id);
    let is_in_reach = is_ridden || (distance_m <= described.reach_m && is_in_sight(session, drawn.position));
    Some(Thing {
        id,
        kind,
        label: described.label,
        description: described.description,
        shape: described.shape,
        size_m: described.size_m,
        colour: described.colour,
        position: drawn.position,
        velocity,
        yaw_degrees: drawn.yaw_degrees,
        distance_m,
        is_in_reach,
        item,
        vehicle,
        fields: fields(session, mirror.entity_fields(entity)),
        verbs: if is_in_reach { verbs(session, Target::Thing(id)) } else { Vec::new() },
    })
}

/// Returns where an entity is drawn, and how fast it has moved there over the last frame.
fn drawn_at(session: &Session, entity: &Entity, now: Instant) -> (Placement, Vec3) {
    let frame = session.view_frame(now);
    let drawn = entity.placement_at(frame);
    if let Some(ahead) = with_the_driver(session, entity, drawn, now) {
        return ahead;
    }
    let before = entity.placement_at(frame - 1.0);
    let tick_rate = session.mirror().welcome().map_or(0.0, |welcome| f32::from(welcome.tick_rate));
    let has_warped = before.pose.warps() != drawn.pose.warps();
    (drawn, if has_warped { Vec3::ZERO } else { (drawn.position - before.position) * tick_rate })
}

/// A driver is drawn where they are predicted to be, so their vehicle and their passengers must be drawn there too.
fn with_the_driver(
    session: &Session,
    entity: &Entity,
    mut drawn: Placement,
    now: Instant,
) -> Option<(Placement, Vec3)> {
    let (id, vehicle) = session.steered_vehicle(now)?;
    let mirror = session.mirror();
    match entity.id() {
        EntityId::Thing(other) if other == id => {
            drawn.position = vehicle.position;
            drawn.yaw_degrees = vehicle.yaw_degrees;
        }
        EntityId::Thing(_) => return None,
        EntityId::Actor(_) => {
            let seat = mirror.entity_fields(entity).remove("seat").filter(|seat| seat["vehicle"] == id)?;
            let (_, kind) = mirror.vehicle(mirror.entity(EntityId::Thing(id))?)?;
            drawn.position =
                kind.chassis.seat(session.geometry()?, &vehicle, seat["number"].as_u64()? as usize)?;
        }
    }
    Some((drawn, vehicle.heading() * vehicle.m_per_s))
}

fn distance_m(session: &Session, to: Vec3) -> f32 {
    session.motion().map_or(0.0, |motion| motion.position.distance(to))
}

fn is_in_sight(session: &Session, base: Vec3) -> bool {
    let seen = base + Vec3::Y * ThingDescription::SIGHT_HEIGHT_M;
    let Some((map, body)) = session.geometry().zip(session.motion()) else { return false };
    // A thing that stands just where a piece does is that piece's own, as a door is.
    let around =
        map.built.at(seen).and_then(|built| session.mirror().structures().frame_of(built.try_into().ok()?));
    match around.is_some_and(|piece| piece.origin.distance(base) < 0.02) {
        true => map.shows(body.eye(), seen),
        false => map.in_sight(body.eye(), seen),
    }
}
