//! The simulator's figures, against what the rules say that they must be.

mod duels;
mod economy;
mod plans;
mod raids;
mod scripts;
mod showing;
mod survival;
mod yields;

use lambeer_balance::{Plan, Report, Reports, Section};
use lambeer_sim::Blueprint;
use lambeer_testkit::{Arrange, standard};
use serde_json::Value;

/// Returns the standard plan with some changes, for one section.
fn plan(section: Section, changes: &str) -> Plan {
    Plan::read(Some(("plan.toml".into(), changes.into()))).unwrap().only(&[section], &[]).unwrap()
}

fn report(rules: impl Fn() -> Blueprint + Sync, plan: &Plan) -> Report {
    lambeer_balance::simulate(&rules, plan, 2).unwrap()
}

/// Returns what the JSON report says of one set of rules.
fn figures(rules: impl Fn() -> Blueprint + Sync, plan: Plan) -> Value {
    let report = report(rules, &plan);
    let json = Reports::new(plan, vec![("rules".into(), report)]).json();
    serde_json::from_str::<Value>(&json).unwrap()["sets"][0].take()
}

/// Returns the built-in rules with some changes.
fn with(changes: &str) -> impl Fn() -> Blueprint + Sync {
    move || standard().rule(changes)
}

/// Returns the one row of a list that has all these fields.
#[track_caller]
fn row(list: &Value, fields: Value) -> &Value {
    let has_them = |row: &&Value| fields.as_object().unwrap().iter().all(|(key, value)| row[key] == *value);
    let rows: Vec<_> = list.as_array().unwrap().iter().filter(has_them).collect();
    assert_eq!(rows.len(), 1, "{fields} in {list}");
    rows[0]
}

#[track_caller]
fn assert_within(figure: &Value, expected: f64, tolerance: f64) {
    let is_near = figure.as_f64().is_some_and(|figure| (figure - expected).abs() <= tolerance);
    assert!(is_near, "{figure} is not within {tolerance} of {expected}");
}
