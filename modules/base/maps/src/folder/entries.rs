//! The entries of `map.toml`'s lists, and the checks on each.

use std::ops::RangeInclusive;

use lambeer_motion::{Geometry, Solid, Stance, Vec2, Vec3};
use serde::Deserialize;

use super::MAX_PROBLEMS;
use crate::{Site, Zone};

const MAX_NAME_BYTES: usize = 64;
pub(super) const HEIGHTS_M: RangeInclusive<f32> = -Geometry::MAX_HEIGHT_M..=Geometry::MAX_HEIGHT_M;
pub(super) const YAWS_DEGREES: RangeInclusive<f32> = -360.0..=360.0;

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a position such as { x = 1, z = 2 } or { x = 1, y = 0, z = 2 }")]
pub(super) struct Position {
    pub(super) x: f32,
    pub(super) y: Option<f32>,
    pub(super) z: f32,
}

impl Position {
    /// Places a point. Without a `y`, it is on the terrain or on a low solid there, such as a floor slab.
    pub(super) fn on(self, map: &Geometry) -> Result<Vec3, String> {
        let edge_m = map.size_m() / 2.0;
        let x = number("x", self.x, -edge_m..=edge_m)?;
        let z = number("z", self.z, -edge_m..=edge_m)?;
        let y = match self.y {
            Some(y) => number("y", y, HEIGHTS_M)?,
            None => map.floor_at(Vec3::new(x, map.height_at(x, z), z)),
        };
        Ok(Vec3::new(x, y, z))
    }

    /// Forgives a `y` just under the floor: an engine's terrain never quite matches its export.
    pub(super) fn above_floor(self, map: &Geometry) -> Result<Vec3, String> {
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

    pub(super) fn for_standing(self, map: &Geometry) -> Result<Vec3, String> {
        let feet = self.above_floor(map)?;
        map.fits(feet, Stance::Standing)
            .then_some(feet)
            .ok_or_else(|| format!("a body at {feet} is inside a solid"))
    }
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SolidEntry {
    pub(super) center: Position,
    pub(super) size_m: Size,
    #[serde(default)]
    pub(super) material: String,
    #[serde(default)]
    pub(super) yaw_degrees: f32,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a size such as { x = 4, y = 1, z = 0.5 }")]
pub(super) struct Size {
    x: f32,
    pub(super) y: f32,
    z: f32,
}

impl SolidEntry {
    pub(super) fn build(&self, land: &Geometry) -> Result<Solid, String> {
        if !self.material.is_empty() {
            label("material", self.material.clone())?;
        }
        let half_of =
            |key, length_m| Ok::<_, String>(number(key, length_m, 0.01..=2.0 * land.size_m())? / 2.0);
        let Size { x, y, z } = self.size_m;
        let half = Vec3::new(half_of("size_m.x", x)?, half_of("size_m.y", y)?, half_of("size_m.z", z)?);
        let lift_m = if self.center.y.is_none() { half.y } else { 0.0 };
        let center = self.center.on(land)? + Vec3::Y * lift_m;
        Ok(Solid::new(center, half, number("yaw_degrees", self.yaw_degrees, YAWS_DEGREES)?))
    }
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SiteEntry {
    kind: String,
    pub(super) position: Position,
    #[serde(default)]
    pub(super) yaw_degrees: f32,
    #[serde(default)]
    tag: String,
}

impl SiteEntry {
    pub(super) fn build(&self, map: &Geometry) -> Result<Site, String> {
        self.build_at(self.position.above_floor(map))
    }

    /// Makes the site at a position that has been worked out for it.
    pub(super) fn build_at(&self, position: Result<Vec3, String>) -> Result<Site, String> {
        Ok(Site {
            kind: label("kind", self.kind.clone())?,
            position: position?,
            yaw_degrees: number("yaw_degrees", self.yaw_degrees, YAWS_DEGREES)?,
            tag: if self.tag.is_empty() { String::new() } else { label("tag", self.tag.clone())? },
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ZoneEntry {
    kind: String,
    center: Position,
    radius_m: f32,
}

impl ZoneEntry {
    pub(super) fn build(&self, map: &Geometry) -> Result<Zone, String> {
        let center = self.center.on(map)?;
        Ok(Zone {
            kind: label("kind", self.kind.clone())?,
            center: Vec2::new(center.x, center.z),
            radius_m: number("radius_m", self.radius_m, 0.1..=2.0 * map.size_m())?,
        })
    }
}

/// Builds the entries that are sound, and adds what is wrong with the others to `problems`.
pub(super) fn each<'a, E, T>(
    key: &str,
    entries: &'a [E],
    problems: &mut Vec<String>,
    build: impl Fn(&'a E) -> Result<T, String>,
) -> Vec<T> {
    let mut built = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        match build(entry) {
            Ok(entry) => built.push(entry),
            Err(problem) if problems.len() < MAX_PROBLEMS => {
                problems.push(format!("{key}[{index}]: {problem}"))
            }
            Err(_) => break,
        }
    }
    built
}

pub(super) fn number(key: &str, value: f32, range: RangeInclusive<f32>) -> Result<f32, String> {
    if !range.contains(&value) {
        return Err(format!("{key} must be from {} to {}, not {value}", range.start(), range.end()));
    }
    Ok(value)
}

pub(super) fn label(key: &str, text: String) -> Result<String, String> {
    if text.trim().is_empty() || text.len() > MAX_NAME_BYTES || text.contains(char::is_control) {
        return Err(format!("{key} must be 1 to {MAX_NAME_BYTES} bytes of printable text"));
    }
    Ok(text)
}
