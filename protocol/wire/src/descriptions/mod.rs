//! What a server says about its own game, so that a client can show a mechanic that it has never heard of.
//!
//! Each [`Topic`] travels as JSON in a [`Described`] message, and only to a client that asked for
//! [`Features::DESCRIPTIONS`](crate::messages::Features::DESCRIPTIONS). [`QueuePlace`] has a feature of its own.

mod colour;
mod panel;
mod rules;
mod species;
mod state;
mod vehicles;
mod verbs;

pub use colour::Colour;
pub use panel::{Button, Panel};
pub use rules::{Descriptions, FieldDescription, MapDescription, ThingDescription, ZoneDescription};
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use species::{HitboxDescription, SpeciesDescription};
pub use state::{Death, Explanation, FieldValues, PlayerState, Progress, QueuePlace, WorldState};
pub use vehicles::VehicleDescription;
pub use verbs::{Offer, Offered, Target, Watch};

use crate::messages::Described;
use crate::{Core, Malformed};

/// Something that travels in a [`Described`] message.
pub trait Topic: Serialize + DeserializeOwned {
    /// The name that tells it from the other topics.
    const TOPIC: &'static str;

    /// Appends the message, framed.
    fn write(&self, out: &mut Vec<u8>) {
        let json = serde_json::to_string(self).expect("a description has only text for keys");
        Described { topic: Self::TOPIC.to_owned(), json }.write(out);
    }

    /// Reads the JSON of a message that has this topic.
    fn read(json: &str) -> Result<Self, Malformed> {
        serde_json::from_str(json).map_err(|_| Malformed("a description is not what its topic calls for"))
    }
}

/// Turns an id such as `out_of_reach` into "Out of reach". It stands in where a module gave no words of its own.
pub fn spelt_out(id: &str) -> String {
    let mut letters = id.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
