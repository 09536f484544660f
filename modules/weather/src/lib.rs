//! Weather: rain, what it wets and washes, and the map's hot and cold zones.
//!
//! This crate is internal to Lambeer: its API may change in any release.

mod commands;
mod exposure;
mod sky;
mod tuning;

use std::collections::BTreeSet;

use lambeer_sim::messages::Rain;
use lambeer_sim::rules::{RuleError, slip_for};
use lambeer_sim::{Actor, Field, Key, Module, Phase, Setup, World};
use sky::AdminRain;
use tuning::Tuning;

/// The module that runs rain, wetness, and hot and cold zones.
pub struct Weather {
    tuning: Tuning,
    admin_rain: Key<AdminRain>,
}

impl Module for Weather {
    const NAME: &'static str = "weather";

    fn build(setup: &mut Setup<Self>) -> Result<Self, RuleError> {
        let mut tuning: Tuning = setup.rules(lambeer_configs::rules::WEATHER)?;
        if tuning.schedule.is_empty() {
            tuning.schedule = tuning.maps.remove(&setup.map().name).unwrap_or_default();
        }
        setup.rain(Self::rain);
        setup.effects(&tuning.effects)?;
        setup.effect_while("in_rain", |weather, world, actor| weather.rain_on(world, actor) > 0.0)?;
        setup.effect_while("wet", |weather, _, actor| weather.is_wet(actor))?;
        setup.effect_while("sheltered", |weather, world, actor| {
            weather.tuning.zones.iter().any(|kind| is_in_zone(world, actor, kind))
                && !world.is_exposed(actor.position())
        })?;
        for id in &tuning.zones {
            let kind = id.clone();
            setup.effect_while(id, move |_, world, actor| is_in_zone(world, actor, &kind))?;
        }
        doubt_misspelt_zones(setup, &tuning.zones);
        setup.each_tick(Phase::Act, Self::soak_and_dry);
        setup.foresee(|weather, world, body, dt_s| {
            let (blood_per_s, wetness_per_s) = weather.staining(world, body).unwrap_or_default();
            body.stains.add(blood_per_s * dt_s, wetness_per_s * dt_s);
        });
        setup.modifiers(Self::chill);
        setup.owner_state(|weather, world, _| Rain { percent: (weather.rain(world) * 100.0).round() as u8 });
        setup.world_field(Field::new("rain", "Rain {}%"), |weather, world| {
            Some((weather.rain(world) * 100.0).round() as u8).filter(|percent| *percent > 0)
        });
        commands::declare(setup);
        Ok(Self { tuning, admin_rain: setup.data() })
    }
}

/// A zone's kind is free text, so only one that is nearly a kind of `known` is doubted.
fn doubt_misspelt_zones(setup: &mut Setup<Weather>, known: &[String]) {
    /// Each costs a search of the rule files, and more would not be read.
    const MAX_LISTED: usize = 50;
    let kinds: BTreeSet<_> = setup.map().zones.iter().map(|zone| zone.kind.clone()).collect();
    let slips =
        kinds.iter().filter_map(|kind| Some((kind, slip_for(kind, known.iter().map(String::as_str))?)));
    for (kind, meant) in slips.take(MAX_LISTED) {
        let problem = format!("the map has a zone of the kind `{kind}`; did you mean `{meant}`?");
        setup.doubt(setup.bad_rule("zones", problem));
    }
}

fn is_in_zone(world: &World, actor: &Actor, kind: &str) -> bool {
    world.map().zones.iter().any(|zone| zone.contains(actor.position()) && zone.kind == kind)
}
