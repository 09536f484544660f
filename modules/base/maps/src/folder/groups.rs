//! Groups of solids and sites, such as a house, which are written once and placed many times.
//!
//! A group cannot hold another, so what a file comes to is known by counting, before anything is made.

use std::collections::BTreeMap;

use lambeer_configs::advice::suggest;
use lambeer_motion::{Geometry, Solid, Vec3};
use serde::Deserialize;

use super::MAX_PROBLEMS;
use super::entries::{HEIGHTS_M, Position, SiteEntry, SolidEntry, YAWS_DEGREES, each, label, number};
use crate::Site;
use crate::frame::Frame;

/// The most sites that placements may bring a map to.
const MAX_SITES: usize = 200_000;

/// Bounds the search for the name that a misspelt one was meant to be.
const MAX_GROUPS: usize = 1000;

/// Its positions are measured from where it is placed.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as [groups.house], with solids or sites")]
pub(super) struct Group {
    #[serde(default)]
    solids: Vec<SolidEntry>,
    #[serde(default)]
    sites: Vec<SiteEntry>,
}

impl Group {
    /// Finds the mistakes that the group has wherever it is placed, so that each is reported once.
    fn check(&self, name: &str, land: &Geometry, problems: &mut Vec<String>) {
        let key = format!("groups.{name}");
        let check_local = |at: Position| {
            number("x", at.x, -land.size_m()..=land.size_m())?;
            number("z", at.z, -land.size_m()..=land.size_m())?;
            number("y", at.y.unwrap_or(0.0), HEIGHTS_M).map(|_| Vec3::ZERO)
        };
        if self.solids.is_empty() && self.sites.is_empty() {
            problems.push(format!("{key}: it has no solids and no sites"));
        }
        each(&format!("{key}.solids"), &self.solids, problems, |solid| {
            SolidEntry { center: check_local(solid.center)?.into(), ..solid.clone() }.build(land)
        });
        each(&format!("{key}.sites"), &self.sites, problems, |site| {
            site.build_at(check_local(site.position))
        });
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PlacementEntry {
    group: String,
    position: Position,
    #[serde(default)]
    yaw_degrees: f32,
}

struct Placed<'a> {
    name: &'a str,
    group: &'a Group,
    frame: Frame,
}

/// Every placement in the file's order, or none if any group or placement has a mistake.
#[derive(Default)]
pub(super) struct Placements<'a>(Vec<Placed<'a>>);

impl<'a> Placements<'a> {
    /// `written` counts the solids and the sites that the map has outside its groups.
    pub(super) fn new(
        groups: &'a BTreeMap<String, Group>,
        entries: &'a [PlacementEntry],
        written: [usize; 2],
        land: &Geometry,
        problems: &mut Vec<String>,
    ) -> Self {
        if groups.len() > MAX_GROUPS {
            problems.push(format!("groups: a map may have {MAX_GROUPS}"));
            return Self::default();
        }
        let mut found = Vec::new();
        for (name, group) in groups {
            match label("groups: a group's name", name.clone()) {
                _ if found.len() >= MAX_PROBLEMS => break,
                Ok(name) => group.check(&name, land, &mut found),
                Err(problem) => found.push(problem),
            }
        }
        let placed = Self(each("placements", entries, &mut found, |entry| {
            let name = label("group", entry.group.clone())?;
            let (name, group) = groups.get_key_value(&name).ok_or_else(|| {
                format!("there is no group `{name}`{}", suggest(&name, groups.keys().map(String::as_str)))
            })?;
            let yaw_degrees = number("yaw_degrees", entry.yaw_degrees, YAWS_DEGREES)?;
            Ok(Placed { name, group, frame: Frame { origin: entry.position.on(land)?, yaw_degrees } })
        }));
        found.extend(placed.check_count("solids", written[0], Geometry::MAX_SOLIDS, |it| it.solids.len()));
        found.extend(placed.check_count("sites", written[1], MAX_SITES, |it| it.sites.len()));
        let sound = if found.is_empty() { placed } else { Self::default() };
        problems.append(&mut found);
        sound
    }

    fn check_count(
        &self,
        what: &str,
        written: usize,
        most: usize,
        of: fn(&Group) -> usize,
    ) -> Option<String> {
        let added: u64 = self.0.iter().map(|placed| of(placed.group) as u64).sum();
        let total = added + written as u64;
        (added > 0 && total > most as u64)
            .then(|| format!("placements: they bring the map to {total} {what}, and it may have {most}"))
    }

    /// Returns the entry behind each of the [solids](Self::solids).
    pub(super) fn solid_entries(&self) -> impl Iterator<Item = &SolidEntry> {
        self.0.iter().flat_map(|placed| &placed.group.solids)
    }

    /// Returns the keys that one of the [solids](Self::solids) came from.
    pub(super) fn name_solid(&self, index: usize) -> String {
        let all = self.0.iter().enumerate().flat_map(|(number, placed)| {
            (0..placed.group.solids.len()).map(move |entry| (number, placed.name, entry))
        });
        let (number, name, entry) = { all }.nth(index).unwrap_or_default();
        format!("placements[{number}]: groups.{name}.solids[{entry}]")
    }

    /// Returns the solids of every placement. One without a `y` rests on its group's base.
    pub(super) fn solids(&self, land: &Geometry, problems: &mut Vec<String>) -> Vec<Solid> {
        self.expand(
            "solids",
            |group| &group.solids,
            problems,
            |frame, solid| {
                let Position { x, y, z } = solid.center;
                let local = Vec3::new(x, y.unwrap_or(solid.size_m.y / 2.0), z);
                let Frame { origin, yaw_degrees } = frame.child(local, solid.yaw_degrees);
                SolidEntry { center: origin.into(), yaw_degrees, ..solid.clone() }.build(land)
            },
        )
    }

    /// Returns the sites of every placement. One without a `y` lies on whatever floor there is at its group's base.
    pub(super) fn sites(&self, map: &Geometry, problems: &mut Vec<String>) -> Vec<Site> {
        self.expand(
            "sites",
            |group| &group.sites,
            problems,
            |frame, site| {
                let Position { x, y, z } = site.position;
                let Frame { origin, yaw_degrees } =
                    frame.child(Vec3::new(x, y.unwrap_or(0.0), z), site.yaw_degrees);
                let position =
                    Position::from(if y.is_some() { origin } else { origin.with_y(map.floor_at(origin)) });
                let position = if y.is_some() { position.above_floor(map) } else { position.on(map) };
                Ok(Site { yaw_degrees, ..site.build_at(position)? })
            },
        )
    }

    fn expand<E, T>(
        &self,
        list: &str,
        entries: fn(&Group) -> &Vec<E>,
        problems: &mut Vec<String>,
        build: impl Fn(Frame, &E) -> Result<T, String>,
    ) -> Vec<T> {
        let placed = self.0.iter().enumerate().flat_map(|(number, Placed { name, group, frame })| {
            let key = format!("placements[{number}]: groups.{name}.{list}");
            each(&key, entries(group), problems, |entry| build(*frame, entry))
        });
        placed.collect()
    }
}

impl From<Vec3> for Position {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { x, y: Some(y), z }
    }
}
