//! Built-in messages as JSON, for a front end that is not written in Rust.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::messages::{
    Appearance, Blast, Deed, EnterCode, Impact, Inspect, InspectGrid, Overlay, Pick, PlanTravel, Readout,
    Respawn, RespawnAtBed, Say, SetCode, Sound, TravelPlan,
};
use crate::{Message, Received};

/// Returns a message's fields, if it is one that a front end may want to draw.
pub fn read(message: &Received) -> Option<Value> {
    fn of<M: Message + Serialize>(message: &Received) -> Option<Value> {
        serde_json::to_value(message.read::<M>()?).ok()
    }
    [of::<Blast>, of::<Deed>, of::<Impact>, of::<Sound>, of::<TravelPlan>, of::<Readout>, of::<Overlay>]
        .iter()
        .find_map(|read| read(message))
}

/// Makes the archive of an action from its fields. Only actions that take a player's own text or place are
/// here, because the server offers the others ready-made, as verbs.
pub fn archive(name: &str, fields: &Value) -> Option<Vec<u8>> {
    fn of<M: Message + DeserializeOwned>(name: &str, fields: &Value) -> Option<Vec<u8>> {
        let action = (name == M::NAME).then(|| M::deserialize(fields).ok())??;
        let mut archive = Vec::new();
        action.encode(&mut archive);
        Some(archive)
    }
    let writers = [
        of::<Say>,
        of::<Respawn>,
        of::<Pick>,
        of::<PlanTravel>,
        of::<Inspect>,
        of::<InspectGrid>,
        of::<EnterCode>,
        of::<SetCode>,
        of::<RespawnAtBed>,
        of::<Appearance>,
    ];
    writers.iter().find_map(|write| write(name, fields))
}
