//! The type of `creatures.toml`. The README explains each value.

use std::collections::BTreeMap;
use std::num::NonZeroU16;

use lambeer_sim::motion::BodyPart;
use lambeer_sim::rules::{Amount, Bounded, LootTable, Seconds, Share};
use lambeer_sim::{Colour, Doing, Effect, Name, ThingStyle};
use serde::Deserialize;

type Time = Bounded<0, 600>;
type Distance = Bounded<0, 1000>;
type Speed = Bounded<0, 30>;
type Factor = Bounded<0, 100>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tuning {
    pub(crate) awake_m: Bounded<1, 1000>,
    pub(crate) stunned_by: Vec<String>,
    pub(crate) population: Population,
    pub(crate) habitats: BTreeMap<String, Habitat>,
    pub(crate) remains: Remains,
    pub(crate) stealth: Stealth,
    pub(crate) paths: Paths,
    pub(crate) shapes: BTreeMap<String, Vec<Capsule>>,
    pub(crate) species: BTreeMap<String, SpeciesRules>,
    pub(crate) effects: BTreeMap<String, Effect>,
    pub(crate) things: BTreeMap<String, ThingStyle>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Population {
    pub(crate) scale: Bounded<0, 100>,
    pub(crate) returns_s: Bounded<1, 31_536_000>,
    pub(crate) clear_of_players_m: Distance,
    pub(crate) safe_spawn_m: Bounded<0, 200>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Habitat {
    pub(crate) site: String,
    /// With none, any tag will do.
    #[serde(default)]
    pub(crate) tags: Vec<String>,
    pub(crate) per_site: Bounded<0, 1000>,
    pub(crate) radius_m: Distance,
    pub(crate) species: BTreeMap<String, u16>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Remains {
    pub(crate) lasts_s: Seconds,
    pub(crate) most: u16,
    pub(crate) reach_m: Bounded<0, 10>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stealth {
    pub(crate) crouched: Share,
    pub(crate) prone: Share,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Paths {
    pub(crate) lattice_m: Bounded<1, 32>,
    pub(crate) work_per_s: Bounded<10_000, 100_000_000>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Capsule {
    pub(crate) zone: String,
    pub(crate) part: BodyPart,
    pub(crate) from: [Bounded<-10, 10>; 3],
    pub(crate) to: [Bounded<-10, 10>; 3],
    pub(crate) radius_m: Bounded<0, 5>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SpeciesRules {
    pub(crate) label: String,
    #[serde(default)]
    pub(crate) description: String,
    pub(crate) colour: Colour,
    pub(crate) temper: Temper,
    pub(crate) health: Bounded<1, 1_000_000>,
    pub(crate) shape: String,
    pub(crate) radius_m: Bounded<0, 2>,
    #[serde(default)]
    pub(crate) zones: BTreeMap<String, Zone>,
    #[serde(default)]
    pub(crate) suffers: Vec<String>,
    pub(crate) m_per_s: Speeds,
    pub(crate) senses: Senses,
    pub(crate) blow: Option<Blow>,
    pub(crate) charge: Option<Charge>,
    pub(crate) scream: Option<Scream>,
    pub(crate) boss: Option<Boss>,
    pub(crate) loot: Option<Loot>,
    pub(crate) meat: Option<Meat>,
    /// How high it sees and strikes from, which follows from its shape.
    #[serde(skip)]
    pub(crate) eye_m: f32,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Temper {
    /// It hunts whomever it sees, and goes to whatever it hears.
    Hostile,
    /// It minds its own business until it is hurt, and then fights.
    Defensive,
    /// It runs from all of those.
    Timid,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Zone {
    pub(crate) factor: Option<Factor>,
    pub(crate) armour: Share,
    pub(crate) open: Option<Opening>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Opening {
    #[serde(rename = "while")]
    pub(crate) during: Doing,
    pub(crate) factor: Factor,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Speeds {
    pub(crate) wander: Speed,
    pub(crate) chase: Speed,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Senses {
    pub(crate) sight_m: Bounded<0, 200>,
    pub(crate) cone_degrees: Bounded<0, 360>,
    pub(crate) hearing: Bounded<0, 10>,
    pub(crate) memory_s: Time,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Blow {
    pub(crate) damage: Amount,
    pub(crate) reach_m: Bounded<0, 10>,
    pub(crate) windup_s: Time,
    pub(crate) recovery_s: Time,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Charge {
    pub(crate) from_m: Distance,
    pub(crate) to_m: Bounded<0, 100>,
    pub(crate) windup_s: Time,
    pub(crate) m_per_s: Bounded<1, 30>,
    pub(crate) beyond_m: Bounded<0, 100>,
    pub(crate) reach_m: Bounded<0, 10>,
    pub(crate) damage: Amount,
    pub(crate) stunned_s: Time,
    pub(crate) every_s: Time,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Scream {
    pub(crate) lasts_s: Time,
    pub(crate) radius_m: Distance,
    pub(crate) answered_s: Time,
    pub(crate) stunned_s: Time,
    pub(crate) every_s: Bounded<1, 600>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Boss {
    pub(crate) returns_s: Seconds,
    pub(crate) buff: Option<String>,
    #[serde(default)]
    pub(crate) share: Share,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Loot {
    pub(crate) rolls: Bounded<0, 20>,
    pub(crate) table: LootTable,
    #[serde(default)]
    pub(crate) weights: BTreeMap<Name, u16>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Meat {
    pub(crate) item: Name,
    pub(crate) count: NonZeroU16,
    pub(crate) tool: Name,
}
