//! A rule's value for each of the eight stats.

use std::ops::Index;

use serde::Deserialize;

use crate::Stat;

/// A table whose keys are the names of stats. One that is left out has the default value.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, bound = "T: Default + Deserialize<'de>")]
pub struct PerStat<T> {
    health: T,
    stamina: T,
    hunger: T,
    thirst: T,
    temperature: T,
    energy: T,
    sleep: T,
    immunity: T,
}

impl<T> PerStat<T> {
    /// Returns each stat with its value.
    pub fn iter(&self) -> impl Iterator<Item = (Stat, &T)> {
        Stat::ALL.into_iter().map(|stat| (stat, &self[stat]))
    }
}

impl<T> Index<Stat> for PerStat<T> {
    type Output = T;

    fn index(&self, stat: Stat) -> &T {
        match stat {
            Stat::Health => &self.health,
            Stat::Stamina => &self.stamina,
            Stat::Hunger => &self.hunger,
            Stat::Thirst => &self.thirst,
            Stat::Temperature => &self.temperature,
            Stat::Energy => &self.energy,
            Stat::Sleep => &self.sleep,
            Stat::Immunity => &self.immunity,
        }
    }
}
