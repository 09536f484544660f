//! The type of `building.toml`, which explains each value, and the part of it that clients are told.

use std::collections::BTreeMap;
use std::num::NonZeroU16;

use lambeer_sim::rules::{Amount, Bounded, RuleError, Seconds, Share};
use lambeer_sim::structures::{self, Fit, Id, Kinds, PieceKind, Side};
use lambeer_sim::{Colour, Name, Setup, ThingStyle, Vec3};
use serde::Deserialize;

use crate::{BOX, Building, DOOR, POST};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tuning {
    pub(crate) raids: bool,
    pub(crate) tools: Vec<Name>,
    pub(crate) reach_m: Bounded<1, 20>,
    pub(crate) use_reach_m: Bounded<0, 20>,
    pub(crate) noise_m: Bounded<0, 1000>,
    pub(crate) lift_m: Bounded<0, 3>,
    pub(crate) repair_after_s: Seconds,
    pub(crate) take_back_s: Seconds,
    pub(crate) restorable_s: Seconds,
    pub(crate) limits: Limits,
    pub(crate) clear_m: BTreeMap<String, Bounded<0, 200>>,
    pub(crate) grades: BTreeMap<Id, Grade>,
    pub(crate) storage: Storage,
    pub(crate) locks: Locks,
    pub(crate) claims: Claims,
    pub(crate) charge: Charge,
    pub(crate) pieces: BTreeMap<Id, PieceRules>,
    pub(crate) layouts: BTreeMap<String, Vec<LayoutEntry>>,
    pub(crate) things: BTreeMap<String, ThingStyle>,
    pub(crate) refusals: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Limits {
    overhang: Bounded<0, 8>,
    storeys: Bounded<1, 20>,
    pub(crate) per_structure: Bounded<1, 4000>,
    pub(crate) per_player: Amount,
    pub(crate) per_world: Amount,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Grade {
    pub(crate) label: String,
    colour: Colour,
    pub(crate) cost: (Name, NonZeroU16),
    pub(crate) health: Bounded<1, 65_000>,
    pub(crate) takes: Share,
    pub(crate) falls_in_s: Bounded<1, 1_000_000_000>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Storage {
    pub(crate) box_stacks: u8,
    pub(crate) post_stacks: u8,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Locks {
    pub(crate) also_fit: Vec<String>,
    pub(crate) shared: bool,
    pub(crate) tries: Bounded<1, 100>,
    pub(crate) within_s: Seconds,
    pub(crate) wait_s: Seconds,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Claims {
    pub(crate) shared: bool,
    pub(crate) radius_m: Bounded<0, 100>,
    pub(crate) upkeep_per_day: Bounded<0, 100>,
    pub(crate) every_s: Bounded<10, 86_400>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Charge {
    pub(crate) fuse_s: Bounded<0, 3600>,
    pub(crate) radius_m: Bounded<0, 10>,
    pub(crate) to_pieces: Amount,
    pub(crate) to_bodies: Amount,
    pub(crate) noise_m: Bounded<0, 1000>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PieceRules {
    pub(crate) label: String,
    fits: Fit,
    boxes: Vec<[Vec3; 2]>,
    #[serde(default)]
    takes_door: bool,
    #[serde(default)]
    pub(crate) serves_as: Option<Service>,
}

/// What a piece is for, besides being in the way.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Service {
    Door,
    Box,
    ClaimPost,
}

impl Service {
    /// Returns the kind of thing that stands for such a piece.
    pub(crate) fn thing_kind(self) -> &'static str {
        [DOOR, BOX, POST][self as usize]
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LayoutEntry {
    pub(crate) piece: Id,
    #[serde(default)]
    pub(crate) at: (i8, u8, i8),
    #[serde(default)]
    pub(crate) side: Side,
}

impl Grade {
    /// Returns the kind and the count of what a whole piece costs.
    pub(crate) fn price(&self) -> (Name, u32) {
        (self.cost.0, self.cost.1.get().into())
    }
}

impl Tuning {
    /// Checks the pieces, the grades and the tools, and returns them as the kernel and clients know them.
    pub(crate) fn kinds(&self, setup: &Setup<Building>) -> Result<Kinds, RuleError> {
        for (table, count) in [("pieces", self.pieces.len()), ("grades", self.grades.len())] {
            if !(1..=Kinds::MAX).contains(&count) {
                return Err(setup.bad_rule(table, format!("there must be 1 to {}, not {count}", Kinds::MAX)));
            }
        }
        let number_of = |key: &str, item: Name| {
            setup.item(key, item).map(|_| setup.catalogue().number(item).unwrap_or(u16::MAX))
        };
        let mut grades = Vec::new();
        for (id, grade) in &self.grades {
            let (item, count) = grade.price();
            grades.push(structures::Grade {
                id: *id,
                label: grade.label.clone(),
                colour: grade.colour.into(),
                health: grade.health.f32(),
                cost: (number_of(&format!("grades.{id}.cost"), item)?, count),
            });
        }
        grades.sort_by(|a, b| a.health.total_cmp(&b.health));
        Ok(Kinds {
            pieces: self
                .pieces
                .iter()
                .map(|(id, rules)| Ok((*id, rules.kind(setup, id)?)))
                .collect::<Result<_, _>>()?,
            grades,
            tools: self.tools.iter().map(|tool| number_of("tools", *tool)).collect::<Result<_, _>>()?,
            reach_m: self.reach_m.f32(),
            lift_m: self.lift_m.f32(),
            overhang: *self.limits.overhang as u8,
            storeys: *self.limits.storeys as u8,
            most_pieces: *self.limits.per_structure as u32,
            sea_level_m: setup.map().sea_level_m,
        })
    }

    /// Returns the rules of a grade. One that the rules have lost counts as the weakest.
    pub(crate) fn grade(&self, id: Id) -> &Grade {
        let weakest = || self.grades.values().min_by(|a, b| a.health.total_cmp(&b.health));
        self.grades.get(&id).or_else(weakest).expect("there is a grade")
    }
}

impl PieceRules {
    fn kind(&self, setup: &Setup<Building>, id: &str) -> Result<PieceKind, RuleError> {
        let kind = PieceKind {
            label: self.label.clone(),
            fits: self.fits,
            boxes: self.boxes.clone(),
            takes_door: self.takes_door,
            is_single: self.serves_as == Some(Service::ClaimPost),
        };
        let is_word =
            !id.is_empty() && id.chars().all(|letter| matches!(letter, 'a'..='z' | '0'..='9' | '_'));
        let boxes = format!(
            "there must be 1 to {} boxes, each at least 5 cm thick, and with no corner over {} m out",
            Kinds::MAX_BOXES,
            Kinds::MAX_EXTENT_M
        );
        let faults = [
            (!is_word, "", "a piece's name is made of small letters, digits and underscores"),
            (!kind.is_sound(), ".boxes", &boxes),
            (
                self.takes_door && self.fits != Fit::Edge,
                ".takes_door",
                "only a piece that fits an edge can take a door",
            ),
            (
                self.serves_as == Some(Service::Door) && self.fits != Fit::Doorway,
                ".serves_as",
                "only a piece that fits a doorway can be a door",
            ),
        ];
        match faults.into_iter().find(|(is_faulty, ..)| *is_faulty) {
            Some((_, key, problem)) => Err(setup.bad_rule(&format!("pieces.{id}{key}"), problem)),
            None => Ok(kind),
        }
    }
}
