//! The figures of a run, and its verdict. What could not be measured is `null`, never 0.

use std::fmt;

use serde::Serialize;
use serde_json::{Value, json};

use crate::options::Options;
use crate::probe::Observed;
use crate::scrape::Scrape;
use crate::swarm::{Played, Window};
use crate::threshold::Threshold;

/// Every figure, by group.
#[derive(Serialize)]
pub(crate) struct Figures(Value);

impl Figures {
    fn new(requested: u32, played: &Played, observed: &Observed) -> Self {
        let (tally, window) = (&played.tally, played.window.as_ref());
        let bots = |figure: fn(&Window) -> f64| window.map(figure).and_then(tidy);
        let scrapes = observed.last.as_ref().zip(observed.first.as_ref());
        let server = |figure: &dyn Fn(&Scrape, &Scrape) -> Option<f64>| {
            scrapes.and_then(|(l, f)| figure(l, f)).and_then(tidy)
        };
        let cpu_s = |last: &Scrape, first: &Scrape| last.rise(first, "lambeer_process_cpu_seconds");
        let players = window.map(|window| window.player_seconds / window.length.as_secs_f64());
        let findings = tally.findings;
        Self(json!({
            "players": { "requested": requested, "joined": tally.joined, "dropped": played.dropped },
            "tick": {
                "p50_ms": server(&|last, first| last.tick_ms(first, 0.5)),
                "p99_ms": server(&|last, first| last.tick_ms(first, 0.99)),
                "max_ms": server(&|last, first| last.tick_ms(first, 1.0)),
                "late": server(&|last, first| last.rise(first, "lambeer_late_ticks_total")).map(|late| late as u64),
            },
            "server": {
                "cpu_percent": server(&|last, first| Some(cpu_s(last, first)? / (last.at - first.at).as_secs_f64() * 100.0)),
                "rss_mb": observed.peak_rss_bytes.and_then(|bytes| tidy(bytes / 1e6)),
                "us_per_player_tick": server(&|last, first| {
                    Some(cpu_s(last, first)? * 1e6 / last.rise(first, "lambeer_tick_seconds_count")? / players?)
                }),
            },
            "net": {
                "down_bytes_per_player_s": bots(|w| (w.traffic.received_bytes as f64 / w.player_seconds).round()),
                "up_bytes_per_player_s": bots(|w| (w.traffic.sent_bytes as f64 / w.player_seconds).round()),
                "snapshot_age_p99_ms": window
                    .filter(|w| !w.age_us.is_empty())
                    .map(|w| w.age_us.value_at_quantile(0.99) as f64 / 1000.0),
                "delivered": bots(|w| w.snapshots_received as f64 / w.snapshots_sent as f64),
                "corrections": played.corrections,
            },
            "actions": {
                "pickups": tally.pickups,
                "uses": tally.uses,
                "overloads": tally.overloads,
                "sleeps": tally.sleeps,
                "refused": tally.refused,
            },
            "checks": {
                "foreign_stats": findings.foreign_stats,
                "stat_mismatches": (findings.comparisons > 0).then_some(findings.stat_mismatches),
                "stat_comparisons": findings.comparisons,
                "item_imbalance": observed.item_imbalance,
            },
            "generator": {
                "cpu_percent": bots(|w| w.cpu.div_duration_f64(w.length) * 100.0),
                "late_percent": bots(|w| w.late.div_duration_f64(w.length) * 100.0),
            },
        }))
    }

    /// The name of every figure, as thresholds give it.
    pub(crate) fn paths() -> Vec<String> {
        let empty = Self::new(0, &Played::default(), &Observed::default());
        entries(&empty.0)
            .flat_map(|(group, figures)| entries(figures).map(move |(name, _)| format!("{group}.{name}")))
            .collect()
    }
}

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn tidy(number: f64) -> Option<f64> {
    number.is_finite().then(|| (number * 1000.0).round() / 1000.0)
}

#[derive(Serialize)]
pub(crate) struct Report {
    pub(crate) passed: bool,
    #[serde(flatten)]
    figures: Figures,
    failures: Vec<String>,
    notes: Vec<String>,
}

impl Report {
    pub(crate) fn new(options: &Options, played: &Played, observed: &Observed) -> Self {
        let figures = Figures::new(options.players, played, observed);
        let mut always = vec![
            format!("players.joined=={}", options.players),
            "players.dropped==0".into(),
            "checks.foreign_stats==0".into(),
            "net.delivered>0".into(),
        ];
        let mut notes = observed.troubles.clone();
        if options.server.is_none() || options.rcon.is_some() {
            always.extend(["checks.stat_mismatches==0".into(), "checks.item_imbalance==0".into()]);
        } else {
            notes.push(
                "without --rcon, stats and items were not checked, and snapshots' age was not measured"
                    .into(),
            );
        }
        if options.server.is_some() && options.metrics.is_none() {
            notes.push("without --metrics, the server's tick, CPU and memory were not measured".into());
        }
        notes.extend(
            played.endings.iter().map(|(cause, count)| format!("{count} connections ended: {cause}")),
        );
        let always = always.iter().map(|text| text.parse::<Threshold>().expect("these name real figures"));
        let thresholds = always.chain(options.thresholds.iter().cloned());
        let failures: Vec<_> = thresholds.filter_map(|threshold| threshold.failure(&figures.0)).collect();
        Self { passed: failures.is_empty(), figures, failures, notes }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (group, figures) in entries(&self.figures.0) {
            let show = |(name, value): (&String, &Value)| match value.as_f64() {
                Some(value) => format!("{name} {value}"),
                None => format!("{name} -"),
            };
            writeln!(f, "{group:<10} {}", entries(figures).map(show).collect::<Vec<_>>().join("  "))?;
        }
        self.notes.iter().try_for_each(|note| writeln!(f, "note: {note}"))?;
        self.failures.iter().try_for_each(|failure| writeln!(f, "failed: {failure}"))?;
        f.write_str(if self.passed { "PASSED" } else { "FAILED" })
    }
}
