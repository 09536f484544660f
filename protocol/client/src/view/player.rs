//! The player's own body and effects, and the world as a whole.

use std::time::Instant;

use serde::Serialize;

use super::{Field, Verb, fields, verbs};
use crate::descriptions::{Colour, Death, Progress, Target};
use crate::messages::{Appearance, Location, RecipeText, Scouting, Slot};
use crate::{Aim, EntityId, Gait, Session, Stance, Vec3};

/// The player, as only they see themselves.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Player {
    /// The id that the player keeps for good.
    pub id: u32,
    /// Where to draw their feet. It is [smoothed](Session::smoothed_position).
    pub position: Vec3,
    /// Which way the body faces, in degrees. That is where they look, unless the server is walking them somewhere.
    #[serde(rename = "yaw")]
    pub yaw_degrees: f32,
    /// The stance that they were granted.
    pub stance: Stance,
    /// The aim that they were granted.
    pub aim: Aim,
    /// Whether they are alive.
    pub is_alive: bool,
    /// How they died, until they respawn.
    pub death: Option<Death>,
    /// The kind of item in each filled slot.
    pub outfit: Vec<(Slot, u16)>,
    /// How they have chosen to look.
    pub appearance: Appearance,
    /// The ids of their primary activity and of any toggles beside it.
    pub activities: Vec<String>,
    /// The timed work that they are doing.
    pub progress: Option<Progress>,
    /// Why they are slower than the gait that their input asks for, and what would help.
    pub hindrance: Option<String>,
    /// The thing that they are seeing through, such as a bird, and where it is. It may be out of their body's range.
    pub viewpoint: Option<(u64, Vec3)>,
    /// Modules' state of them, less what belongs beside the inventory.
    pub fields: Vec<Field>,
    /// What they can do that needs no thing and no item, less recipes. There is nothing unless it is being watched.
    pub verbs: Vec<Verb>,
}

/// One of the player's status effects.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Effect {
    /// Its id, such as `bleeding`.
    pub id: String,
    /// A category shows one effect at a time.
    pub category: String,
    /// A higher severity is worse. Of a category's effects, only the worst shows and acts.
    pub severity: u8,
    /// The name that players see on its badge.
    pub label: String,
    /// A few letters for its badge.
    pub icon: String,
    /// The colour of its badge.
    pub colour: Colour,
    /// A sentence that tells the player what has happened to them.
    pub description: String,
    /// A sentence that tells the player what it does to them.
    pub consequence: String,
    /// A sentence that tells the player how to end it.
    pub remedy: String,
    /// How far to dim the screen, from 0 to 1.
    pub screen_dim: f32,
    /// The world time at which it started.
    pub since_ms: u64,
}

/// What is the same for every player.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct World {
    /// Whether an admin has stopped world time.
    pub is_paused: bool,
    /// Modules' state of the world, such as the weather.
    pub fields: Vec<Field>,
}

/// Describes the player, once the first snapshot has come.
pub fn player(session: &Session, now: Instant) -> Option<Player> {
    let mirror = session.mirror();
    let motion = session.motion()?;
    let is_led = mirror.is_driven() && mirror.ride().is_none() && motion.velocity.with_y(0.0).length() > 0.1;
    let facing = if is_led { motion.velocity } else { session.input().heading() };
    let mut outfit: Vec<_> = (mirror.inventory().carried())
        .filter_map(
            |item| if let Location::Slot(slot) = item.location { Some((slot, item.kind)) } else { None },
        )
        .collect();
    outfit.sort_by_key(|(slot, _)| *slot as u8);
    let mut own_verbs = verbs(session, Target::Player);
    own_verbs.retain(|verb| !verb.id.starts_with(&RecipeText::verb("")));
    Some(Player {
        id: mirror.welcome()?.actor,
        position: session.smoothed_position(now)?,
        yaw_degrees: (-facing.x).atan2(-facing.z).to_degrees(),
        stance: motion.stance,
        aim: motion.aim,
        is_alive: mirror.is_alive(),
        death: mirror.player_state().death.clone(),
        outfit,
        appearance: mirror.state().unwrap_or_default(),
        activities: mirror.activities().to_vec(),
        progress: mirror.player_state().progress.clone(),
        hindrance: hindrance(session),
        viewpoint: viewpoint(session, now),
        fields: own_fields(session, false),
        verbs: own_verbs,
    })
}

/// Returns the player's fields that belong beside the inventory, or else the rest of them.
pub(super) fn own_fields(session: &Session, with_inventory: bool) -> Vec<Field> {
    let described = &session.mirror().descriptions().fields;
    let mut values = session.mirror().player_state().fields.clone();
    values.retain(|key, _| described.get(key).is_some_and(|field| field.with_inventory) == with_inventory);
    fields(session, values)
}

/// Finds the thing that the player's `viewpoint` field names. A scout is told where it is even when it is out of range.
fn viewpoint(session: &Session, now: Instant) -> Option<(u64, Vec3)> {
    let mirror = session.mirror();
    let id = mirror.player_state().fields.get("viewpoint")?.as_u64()?;
    let told = mirror.state::<Scouting>().filter(|scouting| scouting.bird == id);
    let seen = || Some(super::thing(session, mirror.entity(EntityId::Thing(id))?, now)?.position);
    Some((id, told.map(|scouting| scouting.position.into()).or_else(seen)?))
}

fn hindrance(session: &Session) -> Option<String> {
    let mirror = session.mirror();
    let input = session.input();
    let motion = session.motion()?;
    if mirror.ride().is_some_and(|ride| ride.seat == 0 && !ride.is_powered) {
        return Some("The tank is empty. Pour in some fuel.".to_owned());
    }
    if (input.forward == 0 && input.right == 0) || mirror.is_driven() {
        return None;
    }
    // Crouching and aiming are meant to be slow, so they are mentioned only to a player who tries to sprint.
    let sentence = match input.gait {
        gait if gait > mirror.limits().gait_cap => return mirror.player_state().gait_limit.clone(),
        Gait::Sprint if motion.breath.exhausted => {
            "You are out of breath. Slow down until your Stamina returns."
        }
        Gait::Sprint if motion.stance != Stance::Standing => "Stand up to sprint.",
        Gait::Sprint if motion.aim != Aim::Hip => "Stop aiming to sprint.",
        _ => return None,
    };
    Some(sentence.to_owned())
}

/// Describes the player's effects, oldest first.
pub fn effects(session: &Session) -> Vec<Effect> {
    let mirror = session.mirror();
    let described = mirror.effects().iter().filter_map(|effect| {
        let text = mirror.effect_text(&effect.id)?.clone();
        Some(Effect {
            colour: mirror.effect_colour(&text),
            id: text.id,
            category: text.category,
            severity: text.severity,
            label: text.label,
            icon: text.icon,
            description: text.description,
            consequence: text.consequence,
            remedy: text.remedy,
            screen_dim: text.screen_dim,
            since_ms: effect.since_ms,
        })
    });
    described.collect()
}

/// Describes the world.
pub fn world(session: &Session) -> World {
    let state = session.mirror().world_state().cloned().unwrap_or_default();
    World { is_paused: state.is_paused, fields: fields(session, state.fields) }
}
