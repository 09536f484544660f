//! Descriptions that change only when the rules do.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Colour, SpeciesDescription, Topic, VehicleDescription, spelt_out};

/// What the rules' ids look like and mean. It is sent on joining, and again after a reload.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Descriptions {
    /// Every kind of thing, by its id.
    pub things: BTreeMap<String, ThingDescription>,
    /// Every species of creature, by its id.
    pub species: BTreeMap<String, SpeciesDescription>,
    /// Every kind of vehicle, by its id.
    #[doc(hidden)]
    pub vehicles: BTreeMap<String, VehicleDescription>,
    /// How to show each field that is meant for players to read, by its key.
    pub fields: BTreeMap<String, FieldDescription>,
    /// What the kinds of item that need explaining are for, by their number in the catalogue.
    pub items: BTreeMap<u16, String>,
    /// The colours of the effects that do not take theirs from their severity.
    pub effect_colours: BTreeMap<String, Colour>,
    /// A sentence for each reason for a refusal, for use where the server has not sent a more exact one.
    pub reasons: BTreeMap<String, String>,
    /// What there is to know about the map beyond its shape.
    pub map: MapDescription,
}

impl Topic for Descriptions {
    const TOPIC: &'static str = "rules";
}

impl Descriptions {
    /// Returns the sentence for a reason such as `not_carried`.
    pub fn sentence(&self, reason: &str) -> String {
        self.reasons.get(reason).cloned().unwrap_or_else(|| spelt_out(reason) + ".")
    }

    /// Returns what a player reads for a field, or nothing for one that is only there for programs.
    pub fn field_text(&self, key: &str, value: &Value) -> Option<String> {
        self.fields.get(key)?.text_for(value)
    }
}

/// How to draw and name one kind of thing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ThingDescription {
    /// Its name for players.
    pub label: String,
    /// What it is for. It may be empty.
    pub description: String,
    /// Either `box` or `round`, or `item` for one that is drawn as the item lying in it. Draw any other as a box.
    pub shape: String,
    /// Its width, height and length.
    pub size_m: [f32; 3],
    /// The colour to draw it in, when there is no finer picture.
    pub colour: Colour,
    /// How near a player's feet must be to use it.
    pub reach_m: f32,
}

impl ThingDescription {
    /// A thing is seen at this height above its base, so that the floor under it does not hide it.
    #[doc(hidden)]
    pub const SIGHT_HEIGHT_M: f32 = 0.3;

    /// Describes a kind that has only an id, as a grey box.
    #[doc(hidden)]
    pub fn plain(kind: &str, reach_m: f32) -> Self {
        Self { label: spelt_out(kind), shape: "box".into(), size_m: [0.6; 3], reach_m, ..Self::default() }
    }
}

/// How to show one field to a player.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct FieldDescription {
    /// The words to show, in which `{}` stands for the value.
    pub text: String,
    /// Whether a field of the player belongs beside their inventory, and not always on the screen.
    pub with_inventory: bool,
}

impl FieldDescription {
    /// Puts a value into the words. A value of `false` has none.
    fn text_for(&self, value: &Value) -> Option<String> {
        let value = match value {
            Value::Null | Value::Bool(false) => return None,
            Value::String(text) => text.clone(),
            // JSON would write twenty as 20.0.
            other => other.as_f64().map_or_else(|| other.to_string(), |number| number.to_string()),
        };
        Some(self.text.replacen("{}", &value, 1))
    }
}

/// The parts of a map that affect only how it looks. They are not in its hash, so a host can change them freely.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct MapDescription {
    /// The height of the sea's surface, if the map has a sea.
    pub sea_level_m: Option<f32>,
    /// The map's regions, such as snow.
    pub zones: Vec<ZoneDescription>,
    /// What the solids are made of, in their order: each entry is a material and how many in a row have it.
    pub materials: Vec<(String, u32)>,
}

impl MapDescription {
    /// Returns the material of each solid in turn, which is empty where the map names none. It never ends.
    pub fn material_of_each(&self) -> impl Iterator<Item = &str> {
        let runs =
            self.materials.iter().map(|(name, count)| std::iter::repeat_n(name.as_str(), *count as usize));
        runs.flatten().chain(std::iter::repeat(""))
    }
}

/// A round region of the map.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ZoneDescription {
    /// Its id, such as `snow`.
    pub kind: String,
    /// Its name for players.
    pub label: String,
    /// The colour to tint the ground with, if it should show.
    pub colour: Option<Colour>,
    /// The x and z of its middle.
    pub center: [f32; 2],
    /// How far it reaches.
    pub radius_m: f32,
    /// Whether the rules declare it, and not the map, so that a reload can move or remove it.
    pub is_of_rules: bool,
}
