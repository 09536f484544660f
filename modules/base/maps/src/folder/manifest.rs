//! Reads and checks `map.toml`. Each problem names its line, or its key with entries counted from 0.

use std::ops::RangeInclusive;

use lambeer_motion::{Geometry, GeometryError, HeightField, Solid, Stance, Vec2, Vec3};
use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use super::heights::Heights;
use crate::{Map, Site, Zone};

const MAX_NAME_BYTES: usize = 64;
const MAX_LAYERS: usize = 14;
/// The parser alone lets tables nest over 6,000 deep, and reading them recurses.
const MAX_DEPTH: usize = 32;
const HEIGHTS_M: RangeInclusive<f32> = -Geometry::MAX_HEIGHT_M..=Geometry::MAX_HEIGHT_M;
const YAWS_DEGREES: RangeInclusive<f32> = -360.0..=360.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Manifest {
    name: String,
    size_m: f32,
    min_height_m: f32,
    max_height_m: f32,
    spawns: Vec<Position>,
    #[serde(default)]
    solids: Vec<SolidEntry>,
    #[serde(default)]
    sites: Vec<SiteEntry>,
    #[serde(default)]
    zones: Vec<ZoneEntry>,
    #[serde(default)]
    layers: Vec<String>,
    /// The modules check these.
    pub(super) rules: Option<serde::de::IgnoredAny>,
}

impl Manifest {
    pub(super) fn parse(bytes: &[u8]) -> Result<Self, String> {
        if matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, ..] | [_, 0, ..]) {
            return Err("is UTF-16: save it as UTF-8".into());
        }
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let line_of = |offset: usize| 1 + bytes.iter().take(offset).filter(|&&byte| byte == b'\n').count();
        let text = str::from_utf8(bytes)
            .map_err(|error| format!("line {}: this is not UTF-8 text", line_of(error.valid_up_to())))?;
        let explain = |error: toml::de::Error| match error.span() {
            Some(span) => format!("line {}: {}", line_of(span.start), error.message()),
            None => error.message().into(),
        };
        let root = DeTable::parse(text).map_err(explain)?;
        if let Some(offset) = root.get_ref().values().find_map(|value| too_deep(value, 1)) {
            return Err(format!("line {}: this is nested more than {MAX_DEPTH} deep", line_of(offset)));
        }
        Self::deserialize(Deserializer::from(root)).map_err(explain)
    }

    /// The names of the layers to look for.
    pub(super) fn layers(&self) -> Result<Vec<String>, String> {
        let is_plain = |name: &String| {
            (1..=32).contains(&name.len())
                && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
        };
        if self.layers.len() > MAX_LAYERS || !self.layers.iter().all(is_plain) {
            return Err(format!(
                "layers: give up to {MAX_LAYERS} names of lower-case letters, digits and _, without .png"
            ));
        }
        Ok(["wetness", "plants"].map(String::from).into_iter().chain(self.layers.clone()).collect())
    }

    pub(super) fn build(self, Heights { side, samples }: Heights) -> Result<Map, String> {
        let name = label("name", self.name)?;
        let size_m = number("size_m", self.size_m, HeightField::MIN_SIZE_M..=HeightField::MAX_SIZE_M)?;
        let lowest_m = number("min_height_m", self.min_height_m, HEIGHTS_M)?;
        let highest_m = number("max_height_m", self.max_height_m, lowest_m..=Geometry::MAX_HEIGHT_M)?;
        if self.spawns.is_empty() {
            return Err("spawns: a map needs at least one".into());
        }

        let step_m = (highest_m - lowest_m) / f32::from(u16::MAX);
        let land = assemble(HeightField { size_m, side, lowest_m, step_m, samples }, Vec::new())?;
        let solids = each("solids", self.solids, |solid| solid.build(&land))?;
        let geometry = assemble(land.terrain().clone(), solids)?;
        Ok(Map {
            name,
            spawns: each("spawns", self.spawns, |spawn| spawn.for_standing(&geometry))?,
            sites: each("sites", self.sites, |site| site.build(&geometry))?,
            zones: each("zones", self.zones, |zone| zone.build(&geometry))?,
            geometry,
            layers: Default::default(),
            rules: None,
        })
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a position such as { x = 1, z = 2 } or { x = 1, y = 0, z = 2 }")]
struct Position {
    x: f32,
    y: Option<f32>,
    z: f32,
}

impl Position {
    /// Without a `y`, it is on the terrain or on a low solid there, such as a floor slab.
    fn on(self, map: &Geometry) -> Result<Vec3, String> {
        let edge_m = map.size_m() / 2.0;
        let (x, z) = (number("x", self.x, -edge_m..=edge_m)?, number("z", self.z, -edge_m..=edge_m)?);
        let y = match self.y {
            Some(y) => number("y", y, HEIGHTS_M)?,
            None => map.floor_at(Vec3::new(x, map.height_at(x, z), z)),
        };
        Ok(Vec3::new(x, y, z))
    }

    /// Forgives a `y` just under the floor: an engine's terrain never quite matches its export.
    fn above_floor(self, map: &Geometry) -> Result<Vec3, String> {
        const FORGIVEN_M: f32 = 0.5;
        let point = self.on(map)?;
        let floor_y = map.floor_at(point);
        if floor_y - point.y > FORGIVEN_M {
            return Err(format!(
                "y = {} is under the terrain at {floor_y}: leave y out to lie on it",
                point.y
            ));
        }
        Ok(if self.y.is_some() { point.with_y(point.y.max(floor_y)) } else { point })
    }

    fn for_standing(self, map: &Geometry) -> Result<Vec3, String> {
        let feet = self.above_floor(map)?;
        map.fits(feet, Stance::Standing)
            .then_some(feet)
            .ok_or_else(|| format!("a body at {feet} is inside a solid"))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SolidEntry {
    center: Position,
    size_m: Size,
    #[serde(default)]
    yaw_degrees: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a size such as { x = 4, y = 1, z = 0.5 }")]
struct Size {
    x: f32,
    y: f32,
    z: f32,
}

impl SolidEntry {
    fn build(self, land: &Geometry) -> Result<Solid, String> {
        let half_of =
            |key, length_m| Ok::<_, String>(number(key, length_m, 0.01..=2.0 * land.size_m())? / 2.0);
        let Size { x, y, z } = self.size_m;
        let half = Vec3::new(half_of("size_m.x", x)?, half_of("size_m.y", y)?, half_of("size_m.z", z)?);
        let lift_m = if self.center.y.is_none() { half.y } else { 0.0 };
        let center = self.center.on(land)? + Vec3::Y * lift_m;
        Ok(Solid::new(center, half, number("yaw_degrees", self.yaw_degrees, YAWS_DEGREES)?))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SiteEntry {
    kind: String,
    position: Position,
    #[serde(default)]
    yaw_degrees: f32,
    #[serde(default)]
    tag: String,
}

impl SiteEntry {
    fn build(self, map: &Geometry) -> Result<Site, String> {
        Ok(Site {
            kind: label("kind", self.kind)?,
            position: self.position.above_floor(map)?,
            yaw_degrees: number("yaw_degrees", self.yaw_degrees, YAWS_DEGREES)?,
            tag: if self.tag.is_empty() { self.tag } else { label("tag", self.tag)? },
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ZoneEntry {
    kind: String,
    center: Position,
    radius_m: f32,
}

impl ZoneEntry {
    fn build(self, map: &Geometry) -> Result<Zone, String> {
        let center = self.center.on(map)?;
        Ok(Zone {
            kind: label("kind", self.kind)?,
            center: Vec2::new(center.x, center.z),
            radius_m: number("radius_m", self.radius_m, 0.1..=2.0 * map.size_m())?,
        })
    }
}

/// The offset of the first value that lies too deep.
fn too_deep(value: &Spanned<DeValue>, depth: usize) -> Option<usize> {
    match value.get_ref() {
        _ if depth > MAX_DEPTH => Some(value.span().start),
        DeValue::Table(table) => table.values().find_map(|inner| too_deep(inner, depth + 1)),
        DeValue::Array(list) => list.iter().find_map(|inner| too_deep(inner, depth + 1)),
        _ => None,
    }
}

fn assemble(terrain: HeightField, solids: Vec<Solid>) -> Result<Geometry, String> {
    Geometry::new(terrain, solids).map_err(|error| match error {
        GeometryError::Solid { index, problem } => format!("solids[{index}]: {problem}"),
        other => other.to_string(),
    })
}

fn each<E, T>(key: &str, entries: Vec<E>, build: impl Fn(E) -> Result<T, String>) -> Result<Vec<T>, String> {
    let build = |(index, entry)| build(entry).map_err(|problem| format!("{key}[{index}]: {problem}"));
    entries.into_iter().enumerate().map(build).collect()
}

fn number(key: &str, value: f32, range: RangeInclusive<f32>) -> Result<f32, String> {
    if !range.contains(&value) {
        return Err(format!("{key} must be from {} to {}, not {value}", range.start(), range.end()));
    }
    Ok(value)
}

fn label(key: &str, text: String) -> Result<String, String> {
    if text.trim().is_empty() || text.len() > MAX_NAME_BYTES || text.contains(char::is_control) {
        return Err(format!("{key} must be 1 to {MAX_NAME_BYTES} bytes of printable text"));
    }
    Ok(text)
}
