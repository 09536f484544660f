//! The results, and the forms that they are shown in.

mod html;
mod tables;
mod text;

use serde::Serialize;
use serde_json::json;

use self::tables::{Cell, Table};
use crate::Plan;
use crate::crops::CropYield;
use crate::duels::Duel;
use crate::loot::LootRate;
use crate::raids::Raid;
use crate::survival::Life;

/// All that was found out about one set of rules.
#[derive(Default, Serialize)]
pub struct Report {
    pub(crate) survival: Vec<Life>,
    pub(crate) duels: Vec<Duel>,
    pub(crate) raids: Vec<Raid>,
    pub(crate) loot: Vec<LootRate>,
    pub(crate) crops: Vec<CropYield>,
    pub(crate) warnings: Vec<String>,
}

/// A figure that two sets of rules disagree on, by more than chance explains.
#[derive(Serialize)]
pub struct Difference {
    /// Its table, row and column.
    pub name: String,
    /// What it is under the first set.
    pub before: String,
    /// What it is under the second.
    pub after: String,
}

impl Report {
    pub(crate) fn of_warnings(warnings: impl IntoIterator<Item = String>) -> Self {
        Self { warnings: warnings.into_iter().collect(), ..Self::default() }
    }

    /// Adds another experiment's results.
    pub(crate) fn and(mut self, other: Self) -> Self {
        self.survival.extend(other.survival);
        self.duels.extend(other.duels);
        self.raids.extend(other.raids);
        self.loot.extend(other.loot);
        self.crops.extend(other.crops);
        for warning in other.warnings {
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
        self
    }

    /// Lists the figures that are different in another report.
    pub fn differences(&self, other: &Self) -> Vec<Difference> {
        let difference = |table: &Table, row: &str, column: &str| {
            let cells = table.cells(row, column);
            Cell::differ(&cells).then(|| Difference {
                name: table.name_of(row, column),
                before: Cell::show(cells[0]).to_owned(),
                after: Cell::show(cells[1]).to_owned(),
            })
        };
        let tables = tables::of(&[self, other]);
        let places =
            tables.iter().flat_map(|table| table.places().map(move |(row, column)| (table, row, column)));
        places.filter_map(|(table, row, column)| difference(table, row, column)).collect()
    }

    /// Lists the warnings that another report lacks.
    pub fn warnings_beyond(&self, other: &Self) -> Vec<String> {
        self.warnings.iter().filter(|warning| !other.warnings.contains(warning)).cloned().collect()
    }
}

/// The report of one set of rules, or those of two to show side by side. Each has the name of its set.
pub struct Reports {
    plan: Plan,
    sets: Vec<(String, Report)>,
}

impl Reports {
    /// Gathers the reports that a plan gave.
    pub fn new(plan: Plan, sets: Vec<(String, Report)>) -> Self {
        Self { plan, sets }
    }

    /// Writes every figure.
    pub fn json(&self) -> String {
        #[derive(Serialize)]
        struct Set<'a> {
            rules: &'a str,
            #[serde(flatten)]
            report: &'a Report,
        }
        let sets: Vec<_> = self.sets.iter().map(|(rules, report)| Set { rules, report }).collect();
        json!({ "version": env!("CARGO_PKG_VERSION"), "sets": sets, "differences": self.differences() })
            .to_string()
    }

    fn differences(&self) -> Option<Vec<Difference>> {
        let [(_, first), (_, second)] = &self.sets[..] else { return None };
        Some(first.differences(second))
    }

    fn tables(&self) -> Vec<Table> {
        tables::of(&self.sets.iter().map(|(_, report)| report).collect::<Vec<_>>())
    }

    /// Lists the warnings. One that only one of two sets has says which.
    fn warnings(&self) -> Vec<String> {
        match &self.sets[..] {
            [(_, a), (_, b)] => {
                let shared = a.warnings.iter().filter(|warning| b.warnings.contains(warning)).cloned();
                let of_a = a.warnings_beyond(b).into_iter().map(|warning| format!("A only: {warning}"));
                let of_b = b.warnings_beyond(a).into_iter().map(|warning| format!("B only: {warning}"));
                of_b.chain(of_a).chain(shared).collect()
            }
            sets => sets.iter().flat_map(|(_, report)| report.warnings.clone()).collect(),
        }
    }
}
