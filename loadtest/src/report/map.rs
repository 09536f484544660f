//! The map, with where the bots went and died.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use lambeer_client::Geometry;

use crate::measure::BotMeasurements;

const PIXELS: u32 = 384;

pub(super) fn render(played: &BotMeasurements) -> Result<String> {
    let Some(size) = played.map_size_m else {
        return Ok("<p class=none>No bot received the map.</p>".into());
    };
    let edge = -size / 2.0;
    // A merged report is made without the map itself.
    let ground = match &played.geometry {
        Some(geometry) => {
            format!("image href='data:image/png;base64,{}'", BASE64_STANDARD.encode(relief(geometry)?))
        }
        None => "rect fill='#cdd6bc'".into(),
    };
    let solids: String = (played
        .geometry
        .iter()
        .flat_map(|geometry| geometry.solids())
        .filter(|solid| solid.half.x.min(solid.half.z) > 1.5))
    .map(|solid| {
        let center = solid.center;
        let half = solid.half;
        let turn = format!("translate({:.0} {:.0}) rotate({:.0})", center.x, center.z, -solid.yaw_degrees);
        format!(
            "<rect transform='{turn}' x={:.1} y={:.1} width={:.1} height={:.1} />",
            -half.x,
            -half.z,
            half.x * 2.0,
            half.z * 2.0
        )
    })
    .collect();
    let visited: String = played
        .visited
        .iter()
        .map(|[x, z]| format!("M{} {}h0", x.saturating_mul(2), z.saturating_mul(2)))
        .collect();
    let death_places: String = played
        .counts
        .death_places
        .iter()
        .map(|at| format!("M{:.0} {:.0}l7 7m0 -7l-7 7", at.x - 3.5, at.z - 3.5))
        .collect();
    Ok(format!(
        "<svg class=map viewBox='{edge} {edge} {size} {size}' role=img aria-label='Map'>\
         <{ground} x={edge} y={edge} width={size} height={size} />\
         <g class=solids>{solids}</g><path class=visited d='{visited}'/><path class=graves d='{death_places}'/></svg>"
    ))
}

/// Returns the ground from above, lit from the north-west, as a PNG.
fn relief(geometry: &Geometry) -> Result<Vec<u8>> {
    let step_m = geometry.size_m() / PIXELS as f32;
    let at = |pixel: u32| (pixel as f32 + 0.5) * step_m - geometry.size_m() / 2.0;
    let pixels = (0..PIXELS * PIXELS).flat_map(|pixel| {
        let x = at(pixel % PIXELS);
        let z = at(pixel / PIXELS);
        let height = geometry.height_at(x, z);
        let light =
            1.0 + ((height - geometry.height_at(x - step_m, z - step_m)) / step_m * 0.25).clamp(-0.3, 0.12);
        if height < 0.0 {
            [188, 211, 228]
        } else {
            [205.0, 214.0, 188.0].map(|channel: f32| (channel * light) as u8)
        }
    });
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, PIXELS, PIXELS);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&pixels.collect::<Vec<_>>())?;
    Ok(file)
}
