//! What to play: the type of `simulate.toml`, which explains each value.

use std::cell::RefCell;
use std::num::NonZeroU8;
use std::rc::Rc;
use std::str::FromStr;

use indexmap::IndexMap;
use lambeer_configs::advice::suggest_or_list;
use lambeer_sim::rules::{Bounded, RuleLayer};
use lambeer_sim::{Blueprint, Gait, Map, Plugin, Setup};
use serde::Deserialize;

use crate::attacker::Weapon;
use crate::lab::Lab;
use crate::{raids, targets};

/// The plan is read as this module's rule file, which gives it the same merging and the same errors.
const MODULE: &str = "plan";

/// The few figures that can be had while an admin waits for a reply.
const HEADLINES: &str = r#"
    survival = { tick_rate = 2, sample_s = 60 }
    profiles = { loaded = false, bloody = false }
    duels = { zones = ["head", "torso"], ranges_m = [10], runs = 8, longest_s = 20, enough_s = 8 }
    raids.weapons = ["TimedCharge"]
    loot.runs = 5
"#;

/// A part of the report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    /// Stats over time, for each profile.
    Survival,
    /// Hits and time to kill.
    Duels,
    /// The cost of breaking a wall.
    Raids,
    /// Loot and crops an hour.
    Yields,
    /// Gaps and loops in the economy.
    Warnings,
}

impl Section {
    /// What a designer calls each.
    pub const NAMES: [&str; 5] = ["survival", "duels", "raids", "yields", "warnings"];
    const ALL: [Self; 5] = [Self::Survival, Self::Duels, Self::Raids, Self::Yields, Self::Warnings];
}

impl FromStr for Section {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let index = Self::NAMES.iter().position(|known| *known == name);
        index.map(|index| Self::ALL[index]).ok_or_else(|| format!("there is no part `{name}`"))
    }
}

/// The experiments to run, and their limits.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    pub(crate) survival: Survival,
    pub(crate) profiles: IndexMap<String, Profile>,
    pub(crate) duels: Duels,
    pub(crate) raids: Raids,
    pub(crate) loot: Loot,
    pub(crate) crops: Crops,
    /// With none, all are wanted.
    #[serde(skip)]
    sections: Vec<Section>,
    /// Whether the designer chose the names in its lists, so that one which the rules lack is a mistake.
    #[serde(skip)]
    is_theirs: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Survival {
    pub(crate) longest_s: Bounded<1, 604_800>,
    pub(crate) sample_s: Bounded<5, 120>,
    pub(crate) tick_rate: Bounded<2, 128>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Profile {
    #[serde(default)]
    pub(crate) description: String,
    pub(crate) gait: Option<Gait>,
    pub(crate) zone: Option<String>,
    #[serde(default)]
    pub(crate) start: Vec<String>,
    #[serde(default)]
    pub(crate) repeat: Vec<String>,
    pub(crate) runs: Option<NonZeroU8>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Duels {
    pub(crate) weapons: Vec<String>,
    pub(crate) targets: Vec<String>,
    pub(crate) zones: Vec<String>,
    pub(crate) ranges_m: Vec<Bounded<2, 1000>>,
    pub(crate) runs: NonZeroU8,
    pub(crate) longest_s: Bounded<1, 3600>,
    pub(crate) enough_s: Bounded<0, 1_000_000>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Raids {
    pub(crate) weapons: Vec<String>,
    pub(crate) layout: String,
    pub(crate) longest_s: Bounded<1, 86_400>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Loot {
    pub(crate) runs: NonZeroU8,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Crops {
    pub(crate) water: String,
    pub(crate) longest_s: Bounded<1, 2_592_000>,
}

/// Returns whether a list of the plan lets a name in. An empty one lets all in.
pub(crate) fn admits(names: &[String], name: &str) -> bool {
    names.is_empty() || names.iter().any(|listed| listed.eq_ignore_ascii_case(name))
}

impl Plan {
    /// Reads the standard plan, as changed by a designer's file, which is given by its name and its text.
    pub fn read(file: Option<(String, String)>) -> Result<Self, String> {
        let read = Rc::new(RefCell::new(None));
        let slot = read.clone();
        let reader = Plugin::new(MODULE, move |setup: &mut Setup<()>| {
            slot.replace(Some(setup.rules::<Self>(lambeer_configs::SIMULATE)?));
            Ok(())
        });
        let mut blueprint = Blueprint::new(Map::flat(), [reader]);
        blueprint.rules.extend(file.map(|(name, text)| RuleLayer::file(MODULE, name, text)));
        blueprint
            .rule_values()
            .map_err(|error| error.to_string().replace(&format!("rules.{MODULE}."), ""))?;
        Ok(Self { is_theirs: true, ..read.take().expect("the build has read it") })
    }

    /// Returns the plan for a few figures, quickly.
    pub fn headlines() -> Self {
        let plan = Self::read(Some(("headlines".into(), HEADLINES.into())));
        Self { is_theirs: false, ..plan.expect("the headlines are a valid plan") }
    }

    /// Narrows it to some sections and some profiles. With profiles alone, survival is the only section.
    pub fn only(mut self, sections: &[Section], profiles: &[String]) -> Result<Self, String> {
        check("profile", profiles, self.profiles.keys().map(String::as_str))?;
        self.profiles.retain(|name, _| admits(profiles, name));
        self.sections = sections.to_vec();
        self.sections.extend((!profiles.is_empty()).then_some(Section::Survival));
        Ok(self)
    }

    /// Names the sections that are wanted, unless all are.
    pub(crate) fn narrowing(&self) -> Option<String> {
        let wanted = Section::ALL.into_iter().zip(Section::NAMES).filter(|(section, _)| self.has(*section));
        (!self.sections.is_empty()).then(|| Vec::from_iter(wanted.map(|(_, name)| name)).join(" and "))
    }

    pub(crate) fn has(&self, section: Section) -> bool {
        self.sections.is_empty() || self.sections.contains(&section)
    }

    /// Returns a warning for each name in the plan's lists that these rules lack. It is no error, since one of two sets
    /// of rules may well lack a weapon.
    pub(crate) fn doubts(&self, lab: &Lab, weapons: &[Weapon]) -> Vec<String> {
        let weapons = || weapons.iter().map(|weapon| weapon.name.as_str());
        let species = || lab.world().creatures.all_species().map(|(_, species)| species);
        let zones =
            species().flat_map(|species| &species.described.hitboxes).map(|hitbox| hitbox.zone.as_str());
        let checks = [
            check("weapon", &self.duels.weapons, weapons()),
            check("weapon", &self.raids.weapons, weapons().chain([raids::CHARGE])),
            check("target", &self.duels.targets, species().map(|it| it.id.as_str()).chain([targets::PLAYER])),
            check("zone", &self.duels.zones, zones.chain(targets::PLAYER_ZONES.map(|(name, _)| name))),
        ];
        let mistakes = checks.into_iter().filter_map(Result::err).filter(|_| self.is_theirs);
        mistakes.map(|mistake| format!("the plan names something that these rules lack: {mistake}")).collect()
    }
}

fn check<'a>(what: &str, named: &[String], known: impl Iterator<Item = &'a str>) -> Result<(), String> {
    let mut known: Vec<_> = known.collect();
    known.sort_unstable();
    known.dedup();
    match named.iter().find(|name| !known.iter().any(|it| it.eq_ignore_ascii_case(name))) {
        Some(name) => Err(format!("there is no {what} `{name}`{}", suggest_or_list(name, &known))),
        None => Ok(()),
    }
}
