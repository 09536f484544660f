//! Warnings about the economy: items that nothing gives, and recipes that make something out of nothing.

use std::collections::{BTreeMap, BTreeSet};

use lambeer_sim::{Holder, Name, Supply, World};
use microlp::{ComparisonOp, LinearExpr, OptimizationDirection, Problem};
use pathfinding::directed::strongly_connected_components::strongly_connected_components;

use crate::Study;
use crate::lab::Lab;
use crate::report::Report;

/// Less than this of a recipe or an item, in the solver's answer, is rounding error.
const TRACE: f64 = 1e-6;

pub(crate) fn review(study: &Study) -> Result<Report, String> {
    let mut lab = Lab::on_its_map(study, |_| ())?;
    // A player joins only to show the starter kit.
    let player = lab.join("Player").ok();
    let world = lab.world();
    let kit = player.iter().flat_map(|player| world.items.held_by(Holder::Actor(player.id)));
    let obtainable = obtainable(world, kit.map(|item| world.items[item].kind()).collect());
    let mut warnings = gaining_loops(world);
    for (item, _) in world.items.kinds().iter().filter(|(item, _)| !obtainable.contains(item)) {
        warnings.push(why_not(world.supplies(), &obtainable, *item));
    }
    for (_, species) in world.creatures.all_species() {
        if !world.supplies().iter().any(|supply| supply.kind == Supply::SPECIES && supply.id == species.id) {
            warnings.push(format!("no {} lives on this map", species.id));
        }
    }
    Ok(Report::of_warnings(warnings))
}

fn requirements(supply: &Supply) -> impl Iterator<Item = Name> {
    supply.takes.iter().map(|(item, _)| *item).chain(supply.needs.iter().copied())
}

/// Returns every item that a new player, who has these, can come by in the end.
fn obtainable(world: &World, mut items: BTreeSet<Name>) -> BTreeSet<Name> {
    loop {
        let usable =
            world.supplies().iter().filter(|supply| requirements(supply).all(|item| items.contains(&item)));
        let inside = items
            .iter()
            .filter_map(|item| world.items.kinds().get(*item))
            .flat_map(|it| it.comes_with.values());
        let more: Vec<_> =
            usable.flat_map(|supply| &supply.gives).chain(inside).map(|(item, _)| *item).collect();
        let before = items.len();
        items.extend(more);
        if items.len() == before {
            return items;
        }
    }
}

fn why_not(supplies: &[Supply], obtainable: &BTreeSet<Name>, item: Name) -> String {
    let giver = supplies.iter().find(|supply| supply.gives.iter().any(|(given, _)| *given == item));
    match giver.and_then(|giver| Some((giver, requirements(giver).find(|it| !obtainable.contains(it))?))) {
        Some((Supply { kind, id, .. }, lacking)) => {
            format!(
                "nobody can get {item}: the {kind} `{id}` gives it, but needs {lacking}, which nobody can get"
            )
        }
        None => format!("nothing gives {item} on this map"),
    }
}

/// Describes the sets of exchanges that can be done over and over, and leave more each time.
fn gaining_loops(world: &World) -> Vec<String> {
    let exchanges = world.supplies().iter().filter(|it| !it.takes.is_empty() || it.kind == Supply::RECIPE);
    let mut exchanges: Vec<_> = exchanges.cloned().collect();
    // What a new item comes with can be taken out of it, as a gun's rounds can.
    for exchange in &mut exchanges {
        let mut made = exchange.gives.clone();
        while let Some((item, count)) = made.pop() {
            let inside = world.items.kinds().get(item).into_iter().flat_map(|kind| kind.comes_with.values());
            let inside: Vec<_> = inside.map(|(inner, each)| (*inner, each.saturating_mul(count))).collect();
            exchange.gives.extend(&inside);
            made.extend(inside);
        }
    }
    let mut takers = BTreeMap::<Name, Vec<usize>>::new();
    for (index, exchange) in exchanges.iter().enumerate() {
        exchange.takes.iter().for_each(|(item, _)| takers.entry(*item).or_default().push(index));
    }
    let fed_by = |index: &usize| -> Vec<usize> {
        exchanges[*index].gives.iter().filter_map(|(item, _)| takers.get(item)).flatten().copied().collect()
    };
    // Exchanges that do not feed each other are no loop, so each ring is a small problem of its own.
    let mut rings = strongly_connected_components(&Vec::from_iter(0..exchanges.len()), fed_by);
    rings.iter_mut().for_each(|ring| ring.sort_unstable());
    rings.sort_unstable();
    rings
        .iter()
        .filter_map(|ring| gain_of(&ring.iter().map(|index| &exchanges[*index]).collect::<Vec<_>>()))
        .collect()
}

/// Looks for the fewest turns of these exchanges that use nothing up and leave something over.
fn gain_of(ring: &[&Supply]) -> Option<String> {
    let mut changes = BTreeMap::<Name, Vec<f64>>::new();
    for (index, exchange) in ring.iter().enumerate() {
        for (items, sign) in [(&exchange.takes, -1.0), (&exchange.gives, 1.0)] {
            for (item, count) in items {
                changes.entry(*item).or_insert_with(|| vec![0.0; ring.len()])[index] +=
                    sign * f64::from(*count);
            }
        }
    }
    let mut problem = Problem::new(OptimizationDirection::Minimize);
    let turns: Vec<_> = ring.iter().map(|_| problem.add_var(1.0, (0.0, f64::INFINITY))).collect();
    let sum = |each_turn: &[f64]| LinearExpr::from_iter(turns.iter().copied().zip(each_turn.iter().copied()));
    for of_item in changes.values() {
        problem.add_constraint(sum(of_item), ComparisonOp::Ge, 0.0);
    }
    let of_all: Vec<f64> =
        (0..ring.len()).map(|index| changes.values().map(|of_item| of_item[index]).sum()).collect();
    problem.add_constraint(sum(&of_all), ComparisonOp::Ge, 1.0);
    let solution = problem.solve().ok()?.into_solution().ok()?;

    let turns: Vec<f64> = turns.iter().map(|turn| solution.var_value(*turn)).collect();
    let used = ring.iter().zip(&turns).filter(|(_, turns)| **turns > TRACE);
    let used: Vec<_> = used.map(|(exchange, _)| format!("`{}`", exchange.id)).collect();
    let gain =
        |of_item: &Vec<f64>| of_item.iter().zip(&turns).map(|(change, turns)| change * turns).sum::<f64>();
    let gained: Vec<_> = changes
        .iter()
        .filter(|(_, of_item)| gain(of_item) > TRACE)
        .map(|(item, _)| item.to_string())
        .collect();
    Some(format!(
        "a loop gains: doing {} over and over makes {} out of nothing",
        used.join(" and "),
        gained.join(" and ")
    ))
}
