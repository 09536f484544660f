//! The type of `vehicles.toml`, which explains each field.

use std::collections::BTreeMap;
use std::num::NonZeroU8;

use lambeer_sim::motion::Chassis;
use lambeer_sim::rules::{Amount, Bounded, RuleError};
use lambeer_sim::{Colour, Name, Setup, ThingStyle, Vec3, VehicleDescription};
use serde::Deserialize;

use crate::Vehicles;

/// Every client is sent every kind.
const MAX_KINDS: usize = 64;

/// A kind's id is in its public state, which is small.
const MAX_ID_BYTES: usize = 32;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tuning {
    pub(crate) reach_m: Bounded<1, 10>,
    pub(crate) cargo_stacks: NonZeroU8,
    pub(crate) abandoned_s: Bounded<1, 31_536_000>,
    pub(crate) wreck_returns_s: Bounded<1, 31_536_000>,
    pub(crate) not_while_riding: Vec<String>,
    pub(crate) fuel: Fuel,
    pub(crate) parts: Parts,
    pub(crate) impacts: Impacts,
    pub(crate) kinds: BTreeMap<String, Kind>,
    pub(crate) things: BTreeMap<String, ThingStyle>,
    pub(crate) refusals: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Fuel {
    pub(crate) item: Name,
    pub(crate) litres: Bounded<1, 10_000>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Parts {
    pub(crate) item: Name,
    pub(crate) health: Bounded<1, 1_000_000>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Impacts {
    pub(crate) harmless_m_per_s: Bounded<0, 100>,
    pub(crate) to_bodies: Amount,
    pub(crate) from_bodies: Amount,
    pub(crate) crash: Amount,
    pub(crate) fall_m: Bounded<0, 10>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Kind {
    pub(crate) label: String,
    #[serde(default)]
    description: String,
    pub(crate) colour: Colour,
    pub(crate) health: Bounded<1, 1_000_000>,
    pub(crate) cargo_kg: Amount,
    pub(crate) tank_litres: Bounded<1, 10_000>,
    pub(crate) litres_per_km: Bounded<0, 10_000>,
    pub(crate) noise_m: Bounded<0, 1000>,
    pub(crate) chassis: Chassis,
}

impl Kind {
    pub(crate) fn described(&self) -> VehicleDescription {
        let mut described = VehicleDescription::default();
        described.label.clone_from(&self.label);
        described.description.clone_from(&self.description);
        described.colour = self.colour;
        described.cargo_kg = *self.cargo_kg;
        described.chassis.clone_from(&self.chassis);
        described
    }
}

impl Impacts {
    /// Returns by how much a speed is above the harmless one.
    pub(crate) fn excess(&self, m_per_s: f32) -> Option<f64> {
        Some(f64::from(m_per_s.abs()) - *self.harmless_m_per_s).filter(|excess| *excess > 0.0)
    }
}

impl Tuning {
    pub(crate) fn check(&self, setup: &mut Setup<Vehicles>) -> Result<(), RuleError> {
        setup.expect_item("fuel.item", self.fuel.item);
        setup.expect_item("parts.item", self.parts.item);
        self.not_while_riding.iter().for_each(|action| setup.expect_action("not_while_riding", action));
        if !(1..=MAX_KINDS).contains(&self.kinds.len()) {
            return Err(setup.bad_rule("kinds", format!("there must be from 1 to {MAX_KINDS}")));
        }
        for (id, kind) in &self.kinds {
            let checked = self.check_kind(id, kind);
            checked.map_err(|(key, problem)| setup.bad_rule(&format!("kinds.{id}{key}"), problem))?;
        }
        Ok(())
    }

    fn check_kind(&self, id: &str, kind: &Kind) -> Result<(), (String, String)> {
        let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_';
        if !(1..=MAX_ID_BYTES).contains(&id.len()) || !id.bytes().all(is_plain) {
            let problem = format!("an id is up to {MAX_ID_BYTES} small letters, digits and underscores");
            return Err((String::new(), problem));
        }
        kind.chassis.validate().map_err(|(key, problem)| (format!(".chassis.{key}"), problem))?;
        if *kind.tank_litres < *self.fuel.litres {
            let problem = format!("must hold one can, which is `fuel.litres` ({})", *self.fuel.litres);
            return Err((".tank_litres".into(), problem));
        }
        match kind.chassis.seats.iter().find(|seat| Vec3::from(**seat).length() >= self.reach_m.f32()) {
            Some(seat) => {
                let problem = format!("{seat:?} must be within `reach_m` ({}) of its middle", *self.reach_m);
                Err((".chassis.seats".into(), problem))
            }
            None => Ok(()),
        }
    }
}
