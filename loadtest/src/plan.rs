//! The plan of a run, which the command line and a scenario come to together.

use std::time::Duration;

use anyhow::{Result, ensure};
use lambeer_transport::Conditions;
use serde_json::{Value, json};

use crate::build::digest;
use crate::options::{MAX_PLAYERS, Options};
use crate::output::check_writable;
use crate::scenario::{Group, Layout, Scenario};
use crate::share::{self, Role, Share};
use crate::threshold::Threshold;
use crate::units::Span;

/// A server keeps 64 RCON logins, and closes the quietest to make room. This leaves a few for its admins.
const MAX_SHARES_WITH_RCON: u32 = 60;

/// One run, with every default filled in.
#[derive(Clone)]
pub(crate) struct Plan {
    pub(crate) options: Options,
    pub(crate) scenario: Scenario,
    pub(crate) players: u32,
    pub(crate) duration: Duration,
    pub(crate) ramp: Duration,
    pub(crate) layout: Layout,
    pub(crate) tag: String,
}

impl Plan {
    pub(crate) fn new(options: Options) -> Result<Self> {
        let scenario = Scenario::load(&options.scenario)?;
        let span = |flag: Option<Span>, file, default_s| {
            flag.or(file).map_or(Duration::from_secs(default_s), |span| span.0)
        };
        let mut plan = Self {
            players: options.players.or(scenario.players.map(u32::from)).unwrap_or(60),
            duration: span(options.duration, scenario.duration, 60),
            ramp: span(options.ramp, scenario.ramp, 5),
            layout: options.layout.or(scenario.layout).unwrap_or(Layout::Spread),
            tag: String::new(),
            options,
            scenario,
        };
        plan.tag = match (&plan.options.tag, &plan.options.run_id) {
            (Some(tag), _) => tag.clone(),
            // Shares know each other by their bots' names, so those with different loads never start together.
            (None, Some(id)) => digest(format!("{id}{}", plan.load()).as_bytes())[..6].to_owned(),
            (None, None) => format!("{:06x}", rand::random::<u32>() >> 8),
        };
        ensure!((1..=MAX_PLAYERS).contains(&plan.players), "a test needs 1 to {MAX_PLAYERS} players");
        ensure!(!plan.duration.is_zero(), "a test needs a duration above 0");
        ensure!(
            plan.options.layout != Some(Layout::Crowd) || plan.has_rcon(),
            "--layout crowd needs --rcon, to gather the bots"
        );
        ensure!(
            plan.has_rcon() || plan.scenario.groups.iter().all(|group| group.kit.is_empty()),
            "a scenario with a kit needs --rcon, to give it"
        );
        if let Some(share) = plan.options.share {
            ensure!(
                plan.options.rcon.is_some() || plan.options.start_at.is_some(),
                "--share needs --rcon or --start-at, so that the generators start together"
            );
            ensure!(
                plan.options.rcon.is_none() || share.count <= MAX_SHARES_WITH_RCON,
                "with --rcon there can be at most {MAX_SHARES_WITH_RCON} shares, since a server keeps only 64 RCON logins"
            );
            let cast = plan.cast();
            ensure!(
                (1..=share.count).all(|number| cast.iter().any(|role| role.share == number)),
                "{} players are too few for {} shares",
                plan.players,
                share.count
            );
        }
        check_writable(plan.options.outputs.files())?;
        Ok(plan)
    }

    /// Returns the options and the scenario that decide the load, which all the shares of a run must agree on.
    pub(crate) fn load(&self) -> Value {
        let options = &self.options;
        let mut scenario = json!(self.scenario);
        // The options have these as they came out.
        let resolved = ["players", "duration", "ramp", "layout", "thresholds"];
        scenario.as_object_mut().expect("it is a struct").retain(|key, _| !resolved.contains(&key.as_str()));
        json!({
                "options": {
                    "players": self.players,
                    "duration_s": self.duration.as_secs_f64(),
                    "ramp_s": self.ramp.as_secs_f64(),
                    "layout": self.layout,
                    "seed": options.seed,
                    "latency": options.latency,
                    "jitter": options.jitter,
                    "loss": options.loss,
                    "sightings": options.sightings,
                    "rcon": self.has_rcon(),
                    "thresholds": self.asked().collect::<Vec<_>>(),
                },
                "scenario": scenario,
        })
    }

    /// Returns the thresholds of the scenario and of the user.
    pub(crate) fn asked(&self) -> impl Iterator<Item = &Threshold> {
        self.scenario.thresholds.iter().chain(&self.options.thresholds)
    }

    pub(crate) fn share(&self) -> Share {
        self.options.share.unwrap_or(Share::WHOLE)
    }

    /// Returns the role of every bot of the run, whichever generator plays it.
    pub(crate) fn cast(&self) -> Vec<Role<'_>> {
        share::deal(&self.scenario, self.players, self.share().count)
    }

    pub(crate) fn name_of(&self, number: usize) -> String {
        format!("bot-{}-{}", self.tag, number + 1)
    }

    /// Refuses the options that make sense only for a single run.
    pub(crate) fn for_many_runs(self, task: &str) -> Result<Self> {
        let is_single = self.options.share.is_some() || self.options.start_at.is_some();
        ensure!(!is_single, "`{task}` makes several runs, so it takes neither --share nor --start-at");
        Ok(self)
    }

    pub(crate) fn has_rcon(&self) -> bool {
        self.options.server.is_none() || self.options.rcon.is_some()
    }

    pub(crate) fn link_of(&self, group: &Group) -> Conditions {
        Conditions {
            round_trip: group.latency.unwrap_or(self.options.latency).0,
            jitter: group.jitter.unwrap_or(self.options.jitter).0,
            loss: group.loss.unwrap_or(self.options.loss).0,
            ..Conditions::default()
        }
    }

    /// Returns the time between the points of the report's charts, of which there are a few hundred at most.
    pub(crate) fn sample_every(&self) -> Duration {
        ((self.ramp + self.duration) / 400).max(Duration::from_secs(1))
    }
}
