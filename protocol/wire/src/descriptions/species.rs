//! What a species looks like, and where it can be hit.

use lambeer_motion::{BodyPart, Shape};
use serde::{Deserialize, Serialize};

use super::Colour;
use crate::entities::Doing;

/// How to draw, name and aim at the creatures of one species.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct SpeciesDescription {
    /// Its name for players.
    pub label: String,
    /// What a player should know about it. It may be empty.
    pub description: String,
    /// The colour to draw it in, when there is no finer picture.
    pub colour: Colour,
    /// Whether it attacks players who have done nothing to it.
    pub is_hostile: bool,
    /// The capsules that it is made of.
    pub hitboxes: Vec<HitboxDescription>,
}

impl SpeciesDescription {
    /// Returns its hitboxes, as something to hit. They keep their numbers.
    pub fn shape(&self) -> Shape {
        Shape::new(self.hitboxes.iter().map(|it| (it.part, it.from, it.to, it.radius_m)))
    }
}

/// One capsule of a creature that stands at the origin and faces −Z.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HitboxDescription {
    /// The name of its zone, such as `throat`.
    pub zone: String,
    /// The part of a player that is most like it.
    pub part: BodyPart,
    /// One end of the capsule's axis.
    pub from: [f32; 3],
    /// The other end.
    pub to: [f32; 3],
    /// How far it reaches from that axis.
    pub radius_m: f32,
    /// What the creature must be doing for this to be an open weak point. Most zones are never one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub open_while: Option<Doing>,
}

impl HitboxDescription {
    /// Describes a capsule that never opens.
    pub fn new(zone: &str, part: BodyPart, [from, to]: [[f32; 3]; 2], radius_m: f32) -> Self {
        Self { zone: zone.to_owned(), part, from, to, radius_m, open_while: None }
    }
}
