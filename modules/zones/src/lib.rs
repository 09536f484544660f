//! Zones that a host declares in the rules: circles in which players have an effect, such as being safe.
//!
//! This crate is internal to Lambeer: its API may change in any release.

use std::collections::BTreeMap;

use lambeer_sim::rules::{Bounded, RuleError, suggest};
use lambeer_sim::{Effect, Module, Setup, Vec2, Vec3, Zone};
use serde::Deserialize;

/// Every player is tested against each zone on every tick.
const MAX_PLACES: usize = 100;

/// The type of `zones.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tuning {
    places: BTreeMap<String, Place>,
    effects: BTreeMap<String, Effect>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Place {
    effect: String,
    center: Vec<Bounded<-100_000, 100_000>>,
    /// A place with none is switched off, which is how a host removes a preset's.
    radius_m: Bounded<0, 100_000>,
}

/// The module that gives players the effects of the zones that they stand in.
pub struct Zones;

impl Module for Zones {
    const NAME: &'static str = "zones";

    fn build(setup: &mut Setup<Self>) -> Result<Self, RuleError> {
        let Tuning { places, mut effects } = setup.rules(lambeer_configs::rules::ZONES)?;
        if places.len() > MAX_PLACES {
            return Err(setup.bad_rule("places", format!("there may be {MAX_PLACES} at most")));
        }
        let mut zones_by_effect = BTreeMap::<&String, Vec<Zone>>::new();
        for (name, place) in places.iter().filter(|(_, place)| *place.radius_m > 0.0) {
            let zone = check(setup, name, place, &effects)?;
            setup.zone(name, zone.clone());
            zones_by_effect.entry(&place.effect).or_default().push(zone);
        }
        // A world has room for only so many effects, so one that no zone uses is left out.
        effects.retain(|id, _| zones_by_effect.contains_key(id));
        setup.effects(&effects)?;
        for (effect, zones) in zones_by_effect {
            setup.effect_while(effect, move |_, _, body| {
                zones.iter().any(|zone| zone.contains(body.position()))
            })?;
        }
        Ok(Self)
    }
}

fn check(
    setup: &mut Setup<Zones>,
    name: &str,
    place: &Place,
    effects: &BTreeMap<String, Effect>,
) -> Result<Zone, RuleError> {
    if !effects.contains_key(&place.effect) {
        let advice = suggest(&place.effect, effects.keys().map(String::as_str));
        let problem = format!("there is no effect `{}` under rules.zones.effects{advice}", place.effect);
        return Err(setup.bad_rule(&format!("places.{name}.effect"), problem));
    }
    let Ok([x, z]) = <[_; 2]>::try_from(&place.center[..]).map(|center| center.map(Bounded::f32)) else {
        return Err(setup.bad_rule(&format!("places.{name}.center"), "must be [x, z], with no height"));
    };
    if !setup.map().geometry.contains(Vec3::new(x, 0.0, z)) {
        let half_m = setup.map().geometry.size_m() / 2.0;
        let problem = format!("is off the map, which reaches from -{half_m} to {half_m}");
        setup.doubt(setup.bad_rule(&format!("places.{name}.center"), problem));
    }
    Ok(Zone::new(&place.effect, Vec2::new(x, z), place.radius_m.f32()))
}
