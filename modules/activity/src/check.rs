//! Finding the mistakes in `activity.toml` that one value cannot show by itself.

use std::collections::BTreeMap;

use lambeer_sim::rules::{RuleError, suggest};
use lambeer_sim::{Activity, Setup, Supply};

use crate::Activities;
use crate::tuning::{Costs, Does, Entry, Tuning};

impl Tuning {
    pub(crate) fn check(&self, setup: &mut Setup<Activities>) -> Result<(), RuleError> {
        self.ended_by.iter().for_each(|action| setup.expect_action("ended_by", action));
        if let Some(id) =
            [Activity::IDLE, crate::inspect::ID].into_iter().find(|id| !self.activities.contains_key(*id))
        {
            let problem = "it cannot be removed; `in_panel = false` takes it off the menu";
            return Err(setup.bad_rule(&format!("activities.{id}"), problem));
        }
        for (id, entry) in &self.activities {
            if let Some((key, problem)) = self.fault_in(id, entry) {
                return Err(setup.bad_rule(&format!("activities.{id}.{key}"), problem));
            }
        }
        for (table, does, word, ids) in self.behaviours() {
            let is_stray = |id: &&&String| self.activities.get(**id).is_none_or(|entry| entry.does != does);
            if let Some(id) = ids.iter().find(is_stray) {
                return Err(setup.bad_rule(
                    &format!("{table}.{id}"),
                    format!("no activity of this name does \"{word}\"; to remove one, set both to false"),
                ));
            }
            let lacking = self.activities.iter().find(|(id, entry)| entry.does == does && !ids.contains(id));
            if let Some((id, _)) = lacking {
                let problem = format!("it needs a table of its name under `{table}`");
                return Err(setup.bad_rule(&format!("activities.{id}.does"), problem));
            }
        }
        for (id, work) in &self.works {
            let key = |field: &str| format!("works.{id}.{field}");
            work.takes
                .iter()
                .flat_map(|set| set.keys())
                .for_each(|item| setup.expect_item(&key("takes"), *item));
            work.gives.keys().for_each(|item| setup.expect_item(&key(&format!("gives.{item}")), *item));
            work.applies.expect(setup, &key("applies"));
            work.needs
                .keys()
                .try_for_each(|effect| setup.check_effect(&key(&format!("needs.{effect}")), effect))?;
        }
        for (id, search) in &self.searches {
            search.needs.iter().for_each(|tool| setup.expect_item(&format!("searches.{id}.needs"), *tool));
            if search.finds.is_empty() {
                return Err(setup.bad_rule(&format!("searches.{id}.finds"), "it needs at least one"));
            }
            for tool in search.tools.keys() {
                setup.item(&format!("searches.{id}.tools.{tool}"), *tool)?;
            }
            for (index, (item, ..)) in search.finds.iter().enumerate() {
                setup.item(&format!("searches.{id}.finds[{index}]"), *item)?;
            }
        }
        let has_total = |costs: &Costs| costs.search.as_ref().is_some_and(|cost| cost.energy_total.is_some());
        if let Some((id, _)) = self.costs.iter().find(|(_, costs)| has_total(costs)) {
            return Err(setup.bad_rule(
                &format!("costs.{id}.search.energy_total"),
                "only a rate has a total; use `energy`",
            ));
        }
        match crate::inspect::TERRAIN.into_iter().find(|name| self.resources.contains_key(*name)) {
            Some(name) => Err(setup.bad_rule(&format!("resources.{name}"), "that name is the terrain's")),
            None => Ok(()),
        }
    }

    /// Declares what the searches find on this map, and what work gives.
    pub(crate) fn declare_supplies(&self, setup: &mut Setup<Activities>) {
        for (id, search) in &self.searches {
            if setup.map().layers.contains_key(&search.layer) {
                let finds = search.finds.iter().map(|(item, ..)| *item);
                setup.supply(Supply::of("search", id, finds).needing(search.needs));
            }
        }
        for (id, work) in &self.works {
            let for_nothing = work.takes.is_empty().then(BTreeMap::new);
            for takes in work.takes.iter().chain(&for_nothing) {
                setup.supply(Supply::exchange("work", id, takes, &work.gives));
            }
        }
    }

    /// Returns each table that has a row for every activity of one behaviour: its name, that behaviour and its word, and
    /// the names of the rows.
    fn behaviours(&self) -> [(&'static str, Does, &'static str, Vec<&String>); 3] {
        [
            ("searches", Does::Search, "search", self.searches.keys().collect()),
            ("trails", Does::Track, "track", self.trails.keys().collect()),
            ("works", Does::Work, "work", self.works.keys().collect()),
        ]
    }

    fn fault_in(&self, id: &str, entry: &Entry) -> Option<(&'static str, String)> {
        if let Some(key) = entry.costs.iter().find(|key| self.cost(key).is_none()) {
            let all = self
                .costs
                .keys()
                .flat_map(|owner| ["tick", "step", "search"].map(|when| format!("{owner}.{when}")));
            let all: Vec<_> = all.filter(|key| self.cost(key).is_some()).collect();
            return Some((
                "costs",
                format!("there is no cost `{key}`{}", suggest(key, all.iter().map(String::as_str))),
            ));
        }
        if let Some(other) =
            entry.unavailable_during.iter().find(|other| !self.activities.contains_key(*other))
        {
            let advice = suggest(other, self.activities.keys().map(String::as_str));
            return Some(("unavailable_during", format!("there is no activity `{other}`{advice}")));
        }
        let has_rates = self.costs_of(entry, "tick").any(|cost| !cost.is_free());
        let faults = [
            (
                id.is_empty()
                    || id.len() > 32
                    || !id.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_')),
                "does",
                "an id is 1 to 32 lower-case letters, digits and _",
            ),
            (
                (entry.does == Does::Idle) != (id == Activity::IDLE),
                "does",
                "`idle` does \"idle\", and no other does",
            ),
            (
                (entry.does == Does::Inspect) != (id == crate::inspect::ID),
                "does",
                "`inspect` does \"inspect\", and no other does",
            ),
            (
                entry.exclusive == (entry.does == Does::Inspect),
                "exclusive",
                "only inspecting can go on beside another activity, and it must",
            ),
            (!entry.exclusive && !entry.costs.is_empty(), "costs", "only a primary activity has costs"),
            (
                has_rates && entry.effect.is_none() && entry.does != Does::Idle,
                "costs",
                "an activity with a rate needs an `effect` that explains it",
            ),
        ];
        faults
            .into_iter()
            .find(|(is_faulty, ..)| *is_faulty)
            .map(|(_, key, problem)| (key, problem.to_owned()))
    }
}
