//! Day and night: the hour, which follows from world time, and how light it is.
//!
//! This crate is internal to Lambeer: its API may change in any release.

mod hour;

use std::time::Duration;

use hour::{Hour, MINUTES_A_DAY};
use lambeer_sim::commands::{Command, Outcome, Reply, Word};
use lambeer_sim::host::prelude::GivingWay;
use lambeer_sim::rules::{RuleError, Seconds};
use lambeer_sim::{Data, Field, Key, Module, Setup, World};
use serde::{Deserialize, Serialize};
use serde_json::json;

/// The type of `daylight.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tuning {
    day_s: Seconds,
    starts_at: Hour,
    dawn: [Hour; 2],
    dusk: [Hour; 2],
}

/// The world time at which an admin last set the clock, and the minute of the day that they set it to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Setting(Option<(Duration, f64)>);

impl Data for Setting {
    const NAME: &'static str = "daylight.setting";
}

/// The module that keeps the hour of the day.
pub struct Daylight {
    tuning: Tuning,
    setting: Key<Setting>,
}

impl Module for Daylight {
    const NAME: &'static str = "daylight";

    fn build(setup: &mut Setup<Self>) -> Result<Self, RuleError> {
        let tuning: Tuning = setup.rules(lambeer_configs::rules::DAYLIGHT)?;
        if *tuning.day_s > 0.0 && *tuning.day_s < 60.0 {
            return Err(setup.bad_rule("day_s", "must be at least 60, or 0 to stop the clock"));
        }
        if ![tuning.dawn, tuning.dusk].as_flattened().is_sorted() {
            let key = if tuning.dawn.is_sorted() { "dusk" } else { "dawn" };
            return Err(setup.bad_rule(key, "the four hours of `dawn` and `dusk` must come in that order"));
        }
        setup.world_field(Field::new("hour", "{}"), |this, world| Some(this.hour(world).to_string()));
        setup.world_field(Field::hidden("daylight"), |this, world| Some(this.light(world)));
        setup.command(
            Command::query("hour", "Shows the hour of the day.").giving_way(),
            (),
            |this, world, ()| {
                Ok(Reply::fields(
                    json!({ "hour": this.hour(world).to_string(), "daylight": this.light(world) }),
                ))
            },
        );
        setup.command(
            Command::cheat("Time", "Sets the hour of the day.").giving_way(),
            Word("HH:MM"),
            Self::set,
        );
        Ok(Self { tuning, setting: setup.data() })
    }
}

impl Daylight {
    fn hour(&self, world: &World) -> Hour {
        let Setting(setting) = *world.data.get(self.setting);
        let (since, minute) = setting.unwrap_or((Duration::ZERO, self.tuning.starts_at.0));
        let elapsed_s = world.clock().now().saturating_sub(since).as_secs_f64();
        let days = if *self.tuning.day_s > 0.0 { elapsed_s / *self.tuning.day_s } else { 0.0 };
        Hour((minute + days * MINUTES_A_DAY).rem_euclid(MINUTES_A_DAY))
    }

    /// Returns how light it is, from 0 to 1. It changes only with the minute, so that clients are seldom told.
    fn light(&self, world: &World) -> f64 {
        let now = (self.hour(world).0 + 1e-6).floor();
        let through = |[from, to]: [Hour; 2]| {
            if now >= to.0 { 1.0 } else { (now - from.0).max(0.0) / (to.0 - from.0).max(1.0) }
        };
        ((through(self.tuning.dawn) - through(self.tuning.dusk)) * 100.0).round() / 100.0
    }

    fn set(&self, world: &mut World, typed: String) -> Outcome {
        let hour = Hour::try_from(typed).map_err(|problem| format!("HH:MM {problem}"))?;
        let before = self.hour(world);
        *world.data.get_mut(self.setting) = Setting(Some((world.clock().now(), hour.0)));
        Ok(Reply::changed("hour", before.to_string(), hour.to_string()))
    }
}
