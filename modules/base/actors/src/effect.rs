//! A status effect, as a rule file describes it.

use std::collections::BTreeMap;

use lambeer_motion::Gait;
use lambeer_wire::Stat;
use lambeer_wire::descriptions::Colour;
use serde::de::{Error, IntoDeserializer};
use serde::{Deserialize, Deserializer};

use crate::{Bounded, Factor, Layer, Modifiers};

/// A status effect: when it holds, what it does, and what the player is told.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Effect {
    /// A category shows one effect, its most severe. Only that one acts.
    pub category: String,
    /// A higher severity is worse. Of a category's effects, only the worst shows and acts.
    pub severity: u8,
    /// The name that players see on its badge.
    pub label: String,
    /// A few letters for its badge.
    pub icon: String,
    /// The colour of its badge, and of any zone of the map that has its id. Without one, its severity decides.
    #[serde(default)]
    pub colour: Option<Colour>,
    /// A sentence that tells the player what has happened to them.
    pub description: String,
    /// What it does, in words.
    pub consequence: String,
    /// A sentence that tells the player how to end it.
    pub remedy: String,
    /// The screen dim while it lasts, 0–1.
    #[serde(default, deserialize_with = "within::<_, _, 0, 1>")]
    pub screen_dim: f32,
    /// When it starts and ends.
    pub lasts: Lasts,
    /// How it changes the body's rates and limits.
    #[serde(default)]
    pub does: Does,
}

/// When an effect starts and ends.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Lasts {
    /// From one condition until another; the gap between them keeps it from flickering.
    Between {
        /// The effect starts when this becomes true, as in `energy <= 30`.
        start: Condition,
        /// The effect ends when this becomes true, as in `energy > 35`.
        end: Condition,
    },
    /// While its module says that it holds.
    WhileTrue,
    /// From being applied until it is removed, through death too.
    UntilRemoved,
    /// From being applied, for this many online seconds or until death.
    Seconds(#[serde(deserialize_with = "within::<_, _, 0, 1_000_000_000>")] f64),
    /// From being applied, for good.
    Permanent,
}

impl Lasts {
    /// Returns whether such an effect is started by being applied. Any other follows a stat or some other state.
    #[doc(hidden)]
    pub fn is_applied(&self) -> bool {
        !matches!(self, Self::Between { .. } | Self::WhileTrue)
    }
}

/// A comparison of a stat with a number, written as `energy <= 30`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Condition {
    stat: Stat,
    value: f64,
    below: bool,
    or_equal: bool,
}

impl Condition {
    /// Returns whether it holds for these stats.
    pub fn holds(&self, stats: &[f64; 8]) -> bool {
        let stat = stats[self.stat as usize];
        if stat == self.value { self.or_equal } else { (stat < self.value) == self.below }
    }

    /// Returns the stat that it is about.
    pub(crate) fn stat(&self) -> Stat {
        self.stat
    }

    /// Returns whether some stats would satisfy both, as conditions on two different stats allow.
    pub(crate) fn overlaps(&self, other: &Condition) -> bool {
        let values = [self.value, other.value, (self.value + other.value) / 2.0, -1.0, Stat::MAX + 1.0];
        self.stat != other.stat || values.iter().any(|v| self.holds(&[*v; 8]) && other.holds(&[*v; 8]))
    }
}

impl TryFrom<String> for Condition {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let parse = || {
            let (name, rest) = text.split_at(text.find(['<', '>'])?);
            let number = rest[1..].strip_prefix('=');
            let value: f64 = number.unwrap_or(&rest[1..]).trim().parse().ok()?;
            let stat = Stat::ALL.into_iter().find(|stat| stat.name().eq_ignore_ascii_case(name.trim()))?;
            let condition = Self { stat, value, below: rest.starts_with('<'), or_equal: number.is_some() };
            (0.0..=Stat::MAX).contains(&value).then_some(condition)
        };
        parse().ok_or_else(|| format!("{text:?} is not a stat, one of < <= > >=, and a number from 0 to 100"))
    }
}

/// The ways in which an effect changes a body's rates and limits.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Does {
    per_minute: Entries<Stat, Bounded<-10_000, 10_000>>,
    scale_rate: Entries<Layer, Entries<Stat, Bounded<0, 100>>>,
    scale: Entries<Factor, Bounded<0, 100>>,
    cap: Entries<Stat, Bounded<0, 100>>,
    shift_target: Entries<Stat, Bounded<-100, 100>>,
    carry_kg: Bounded<0, 1000>,
    gait: Option<Gait>,
}

/// Checks a number as it is read, so that the error points at the line which set it.
fn within<'de, D, N, const MIN: i32, const MAX: i32>(from: D) -> Result<N, D::Error>
where
    D: Deserializer<'de>,
    N: Deserialize<'de> + Copy + Into<f64>,
{
    let number = N::deserialize(from)?;
    let value: f64 = number.into();
    let fits = (f64::from(MIN)..=f64::from(MAX)).contains(&value);
    fits.then_some(number)
        .ok_or_else(|| D::Error::custom(format!("must be from {MIN} to {MAX}, not {value}")))
}

/// A small map, laid out flat because it is walked on every tick.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "BTreeMap<Named<K>, V>", bound = "K: Deserialize<'de> + Ord, V: Deserialize<'de>")]
struct Entries<K, V>(Vec<(K, V)>);

impl<K, V> Default for Entries<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K, V> From<BTreeMap<Named<K>, V>> for Entries<K, V> {
    fn from(map: BTreeMap<Named<K>, V>) -> Self {
        Self(map.into_iter().map(|(Named(key), value)| (key, value)).collect())
    }
}

/// A key that is read as text first. Read directly, an enum is left out of an error's path.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Named<K>(K);

impl<'de, K: Deserialize<'de>> Deserialize<'de> for Named<K> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        K::deserialize(String::deserialize(from)?.into_deserializer()).map(Self)
    }
}

impl Does {
    pub(crate) fn apply(&self, cause: &str, out: &mut Modifiers) {
        self.per_minute.0.iter().for_each(|(stat, rate)| out.rate(*stat, Layer::Effects, **rate, cause));
        for (layer, stats) in &self.scale_rate.0 {
            stats.0.iter().for_each(|(stat, by)| out.scale_rate(*stat, *layer, **by, cause));
        }
        self.scale.0.iter().for_each(|(factor, by)| out.scale(*factor, **by, cause));
        self.cap.0.iter().for_each(|(stat, max)| out.cap(*stat, **max, cause));
        self.shift_target.0.iter().for_each(|(stat, by)| out.shift_target(*stat, **by, cause));
        out.carry_more(*self.carry_kg, cause);
        if let Some(gait) = self.gait {
            out.cap_gait(gait, cause);
        }
    }
}
