//! Writes a map as the files of a folder, which load back to the very same ground.

use std::fmt::Write;

use lambeer_motion::{Geometry, HeightField, Solid, Vec2, Vec3};

use super::entries::Position;
use super::manifest::step_between;
use crate::land::Source;
use crate::{Land, Map, SampleLand, Site, Zone};

/// Turns a map into a folder's files. Only a host can, because it holds the world's secret.
#[easy_ext::ext(ExportMap)]
pub impl Map {
    /// Returns the name and the contents of each file. Generated layers are drawn as a world with `secret` has them.
    fn export(&self, secret: u64) -> Vec<(String, Vec<u8>)> {
        let HeightField { side, ref samples, .. } = *self.geometry.terrain();
        let layers = self.layers.iter().map(|(name, land)| (format!("{name}.png"), draw(self, land, secret)));
        let heights = ("height.png".to_owned(), picture(side as u32, side as u32, samples));
        layers.chain([heights, ("map.toml".to_owned(), manifest(self).into_bytes())]).collect()
    }
}

fn manifest(map: &Map) -> String {
    let geometry = &map.geometry;
    let land = Geometry::new(geometry.terrain().clone(), Vec::new()).expect("the map has this terrain");
    let HeightField { size_m, lowest_m, step_m, .. } = *geometry.terrain();
    let mut text = format!(
        "# An exported map. A position with no y lies on the ground, and follows it if you edit height.png.\n\
         name = {}\nsize_m = {size_m:?}\nmin_height_m = {lowest_m:?}\nmax_height_m = {:?}\n",
        quoted(&map.name),
        highest_m(lowest_m, step_m),
    );
    text.extend(map.sea_level_m.map(|level_m| format!("sea_level_m = {level_m:?}\n")));
    let extra_layers = map.layers.keys().filter(|name| !["wetness", "plants"].contains(&name.as_str()));
    writeln!(text, "layers = {}", toml::Value::from(Vec::from_iter(extra_layers.cloned()))).ok();

    list(&mut text, "spawns", map.spawns.iter().map(|spawn| position(*spawn, geometry, 0.0)));
    let zones = map.zones.iter().map(|Zone { kind, center, radius_m }| {
        let (kind, Vec2 { x, y: z }) = (quoted(kind), center);
        format!("{{ kind = {kind}, center = {{ x = {x:?}, z = {z:?} }}, radius_m = {radius_m:?} }}")
    });
    list(&mut text, "zones", zones);
    let sites = map.sites.iter().map(|Site { kind, position: at, yaw_degrees, tag }| {
        let rest = turned_and_labelled(*yaw_degrees, "tag", tag);
        format!("{{ kind = {}, position = {}{rest} }}", quoted(kind), position(*at, geometry, 0.0))
    });
    list(&mut text, "sites", sites);
    let runs = map.materials.iter().flat_map(|(name, count)| std::iter::repeat_n(&**name, *count as usize));
    let solids = geometry.solids().iter().zip(runs.chain(std::iter::repeat(""))).map(|(solid, material)| {
        let Solid { center, half, yaw_degrees, .. } = *solid;
        let (center, Vec3 { x, y, z }) = (position(center, &land, half.y), half * 2.0);
        let rest = turned_and_labelled(yaw_degrees, "material", material);
        format!("{{ center = {center}, size_m = {{ x = {x:?}, y = {y:?}, z = {z:?} }}{rest} }}")
    });
    list(&mut text, "solids", solids);

    if let Some(mut document) = map.rules.as_ref().and_then(|(_, text)| text.parse::<toml::Table>().ok()) {
        document.retain(|key, _| key == "rules");
        write!(text, "\n{document}").ok();
    }
    text
}

fn list(text: &mut String, key: &str, entries: impl Iterator<Item = String>) {
    writeln!(text, "\n{key} = [").ok();
    text.extend(entries.map(|entry| format!("  {entry},\n")));
    text.push_str("]\n");
}

/// Leaves `y` out if the loader would work out the same one, `lift_m` above the floor.
fn position(Vec3 { x, y, z }: Vec3, floors: &Geometry, lift_m: f32) -> String {
    match (Position { x, y: None, z }).on(floors) {
        Ok(floor) if (floor.y + lift_m).to_bits() == y.to_bits() => format!("{{ x = {x:?}, z = {z:?} }}"),
        _ => format!("{{ x = {x:?}, y = {y:?}, z = {z:?} }}"),
    }
}

/// Writes an entry's yaw and its one optional word, unless they are at their defaults.
fn turned_and_labelled(yaw_degrees: f32, key: &str, word: &str) -> String {
    // A yaw of -0 is written, since it is other bytes in the ground's hash.
    let yaw = (yaw_degrees.to_bits() != 0).then(|| format!(", yaw_degrees = {yaw_degrees:?}"));
    yaw.into_iter().chain((!word.is_empty()).then(|| format!(", {key} = {}", quoted(word)))).collect()
}

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

/// Returns the height of white from which the loader works out exactly this step. Rounding may put it beside the
/// obvious one.
fn highest_m(lowest_m: f32, step_m: f32) -> f32 {
    let near = |value: f32| {
        let [up, down] = [value.next_up(), value.next_down()];
        [value, up, down, up.next_up(), down.next_down()]
    };
    let range_m = step_m * f32::from(u16::MAX);
    let mut candidates = near(range_m).into_iter().flat_map(|range_m| near(lowest_m + range_m));
    candidates
        .find(|highest_m| {
            *highest_m <= Geometry::MAX_HEIGHT_M && step_between(lowest_m, *highest_m) == step_m
        })
        .unwrap_or(lowest_m + range_m)
}

fn draw(map: &Map, land: &Land, secret: u64) -> Vec<u8> {
    match &land.0 {
        Source::Image { width, height, samples } => picture(*width, *height, samples),
        Source::Grown(_) => {
            let place = |x, z| (Vec2::new(x, z) - 0.5) * map.geometry.size_m();
            draw(map, &Land::from_fn(land.pixels(), |x, z| land.at(map, secret, place(x, z)) as f32), secret)
        }
    }
}

/// Returns a PNG in 16-bit greyscale.
fn picture(width: u32, height: u32, samples: &[u16]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_depth(png::BitDepth::Sixteen);
    let pixels: Vec<u8> = samples.iter().flat_map(|sample| sample.to_be_bytes()).collect();
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels));
    written.expect("there is a sample for each pixel");
    bytes
}
