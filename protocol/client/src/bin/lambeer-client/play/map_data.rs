//! The map, and what the player knows of it, in the forms that the page draws.

use lambeer_client::Session;
use serde_json::{Value, json};

use crate::print::rounded;

pub(super) fn outline(session: &Session) -> Value {
    let Some(geometry) = session.geometry() else { return Value::Null };
    let described = &session.mirror().descriptions().map;
    let solids = geometry.solids().iter().zip(described.material_of_each()).map(|(solid, material)| {
        json!({
            "at": solid.center.to_array().map(rounded),
            "half": solid.half.to_array().map(rounded),
            "yaw": rounded(solid.yaw_degrees.to_radians()),
            "material": material,
        })
    });
    let terrain = geometry.terrain();
    json!({
        "sizeM": terrain.size_m,
        "side": terrain.side,
        "lowestM": terrain.lowest_m,
        "stepM": terrain.step_m,
        "seaLevelM": described.sea_level_m,
        "zones": Vec::from_iter(described.zones.iter().filter(|zone| !zone.is_of_rules)),
        "solids": Value::from_iter(solids),
    })
}

/// Returns the terrain's samples. The page is on this machine, so it shares its byte order.
pub(super) fn heights(session: &Session) -> Vec<u8> {
    let samples = session.geometry().into_iter().flat_map(|geometry| &geometry.terrain().samples);
    samples.flat_map(|sample| sample.to_ne_bytes()).collect()
}

/// Returns a byte for each cell of the square knowledge grid, row by row.
pub(super) fn known(session: &Session) -> Vec<u8> {
    let knowledge = session.mirror().knowledge();
    let side = knowledge.shape().side;
    (0..side).flat_map(|z| (0..side).map(move |x| knowledge.at([x, z]))).collect()
}
