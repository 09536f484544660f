//! Teams: who is in one, how they join it, and what they see of each other.
//!
//! Other modules ask the world who are teammates, and decide for themselves what that means. This crate is internal to
//! Lambeer: its API may change in any release.

mod chat;
mod commands;
mod invitations;
mod roster;
mod showing;

use std::collections::BTreeMap;

use lambeer_sim::events::Hit;
use lambeer_sim::rules::{Bounded, RuleError};
use lambeer_sim::{Colour, Key, Module, Refusal, Setup, World};
use serde::Deserialize;

/// The type of `teams.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tuning {
    most_members: Bounded<2, 32>,
    friendly_fire: bool,
    members_invite: bool,
    invitation_s: Bounded<1, 86_400>,
    colours: Colours,
    refusals: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Colours {
    teammate: Colour,
    in_trouble: Colour,
    mark: Colour,
}

/// The module that runs teams.
pub struct Teams {
    tuning: Tuning,
    member: Key<roster::Member>,
    roster: Key<roster::Roster>,
    last_team: Key<roster::LastTeam>,
}

impl Module for Teams {
    const NAME: &'static str = "teams";

    fn build(setup: &mut Setup<Self>) -> Result<Self, RuleError> {
        let tuning: Tuning = setup.rules(lambeer_configs::rules::TEAMS)?;
        setup.refusals(&tuning.refusals);
        if !tuning.friendly_fire {
            setup.review(spare_teammates);
        }
        roster::declare(setup);
        chat::declare(setup);
        showing::declare(setup);
        commands::declare(setup);
        Ok(Self { tuning, member: setup.data(), roster: setup.data(), last_team: setup.data() })
    }
}

fn spare_teammates(_: &Teams, world: &World, hit: &mut Hit) -> Result<(), Refusal> {
    match hit.attacker.is_some_and(|attacker| world.are_teammates(attacker, hit.victim)) {
        true => Err("teammate".into()),
        false => Ok(()),
    }
}
