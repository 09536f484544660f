//! Bases: building, doors, locks, storage, claims, decay and raids.
//!
//! The kernel keeps structures, makes them solid and tells clients of them. The grid and the check of a new piece are in
//! `lambeer-structures`, because clients preview with them. This module has the rest of the rules. A door, a box or a
//! claim post is a piece together with a thing, its *fixture*, by which players use it.
//!
//! This crate is internal to Lambeer: its API may change in any release.

mod altering;
mod charges;
mod claims;
mod commands;
mod damage;
mod fixtures;
mod layouts;
mod locks;
mod mode;
mod placing;
mod ruins;
mod trespass;
mod tuning;
mod upkeep;
mod words;

use std::collections::BTreeMap;
use std::sync::Arc;

use lambeer_sim::history::EntryKind;
use lambeer_sim::rules::RuleError;
use lambeer_sim::{Counter, Footing, Key, Module, Setup};
use tuning::Tuning;

/// The kinds of thing that this module gives meaning to.
const DOOR: &str = "door";
const BOX: &str = "box";
const POST: &str = "claim_post";
const CHARGE: &str = "charge";
const FIXTURES: [&str; 3] = [DOOR, BOX, POST];

/// The module that runs bases and raids.
pub struct Building {
    tuning: Tuning,
    layouts: BTreeMap<String, layouts::Layout>,
    clearings: Arc<mode::Clearings>,
    fixture: Key<fixtures::Fixture>,
    lock: Key<locks::Lock>,
    list: Key<claims::List>,
    planter: Key<charges::Planter>,
    upkeep: Key<upkeep::Upkeep>,
    losses: Key<ruins::Losses>,
    raiders: Key<damage::Raiders>,
    placed: Counter,
    lost: Counter,
}

impl Module for Building {
    const NAME: &'static str = "building";

    fn build(setup: &mut Setup<Self>) -> Result<Self, RuleError> {
        let tuning: Tuning = setup.rules(lambeer_configs::rules::BUILDING)?;
        let kinds = tuning.kinds(setup)?;
        mode::doubt_slips(setup, &tuning);
        let layouts = layouts::check(setup, &tuning, &kinds)?;
        setup.piece_kinds(kinds);
        for kind in FIXTURES {
            setup.thing_kind(kind, tuning.use_reach_m.f32());
            setup.footing(kind, Footing::Fixture);
        }
        setup.thing_kind(CHARGE, 0.0);
        setup.footing(CHARGE, Footing::Clinging);
        setup.container(BOX, tuning.storage.box_stacks.into());
        setup.container(POST, tuning.storage.post_stacks.into());
        setup.thing_styles(&tuning.things)?;
        setup.refusals(&tuning.refusals);
        for (kind, help) in [
            ("build", "A piece was placed, changed or restored, or a claim's list changed."),
            ("damage", "A piece was hit, broken or lost, or a charge was set."),
            ("code", "A code was tried, or a lock was fitted, changed or taken off."),
        ] {
            setup.history_kind(EntryKind::new(kind, help));
        }

        mode::declare(setup);
        setup.action(Self::place);
        setup.action(Self::alter);
        fixtures::declare(setup);
        locks::declare(setup, &tuning.locks.also_fit);
        claims::declare(setup);
        trespass::declare(setup);
        damage::declare(setup);
        upkeep::declare(setup);
        charges::declare(setup);
        commands::declare(setup);
        setup.gauge("pieces", "Pieces that stand.", |_, world| world.structures().count_pieces() as f64);
        Ok(Self {
            clearings: setup.precompute(|map| mode::Clearings::new(map, &tuning)),
            tuning,
            layouts,
            fixture: setup.data(),
            lock: setup.data(),
            list: setup.data(),
            planter: setup.data(),
            upkeep: setup.data(),
            losses: setup.data(),
            raiders: setup.data(),
            placed: setup.counter("placed", "Pieces that players have placed."),
            lost: setup.counter("lost", "Pieces that were broken, fell, decayed or were removed."),
        })
    }
}
