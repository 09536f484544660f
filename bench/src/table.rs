//! The medians of one case's rounds.

use std::fmt;

use crate::load_test::Report;

/// The name of this build's row, which the others are compared with.
pub(crate) const OURS: &str = "lambeer";

/// The figures of a load test that say what Lambeer gave for its cost.
const BESIDE: [&[&str]; 5] = [
    &["tick.p50_ms", "tick.p99_ms", "tick.late", "server.rss_mb"],
    &["age.near_ms", "age.middle_ms", "age.far_ms", "age.bodies_in_view"],
    &["hits.agreement", "hits.compared", "hits.overtaken", "actions.kills", "actions.pickups"],
    &["players.joined", "players.join_s", "players.dropped"],
    &["net.delivered", "generator.cpu_percent", "generator.late_percent"],
];

/// A median would hide a bad round, so these are summed.
const SUMMED: [&str; 4] = ["tick.late", "players.dropped", "hits.compared", "hits.overtaken"];

/// A program that uses this much of a core may be doing less than it was asked to, so no ratio is given.
const FULL_PERCENT: f64 = 95.0;

#[derive(Clone, Copy)]
pub(crate) struct Cost {
    pub(crate) cpu_percent: f64,
    pub(crate) us_per_player_tick: f64,
    pub(crate) down_kb_per_s: f64,
}

/// One program's rounds. Only a build of Lambeer has reports.
pub(crate) struct Row {
    pub(crate) name: &'static str,
    costs: Vec<Cost>,
    reports: Vec<Report>,
}

#[derive(Default)]
pub(crate) struct Rounds(pub(crate) Vec<Row>);

impl Rounds {
    pub(crate) fn add(&mut self, name: &'static str, cost: Cost) -> &mut Row {
        let index = self.0.iter().position(|row| row.name == name).unwrap_or_else(|| {
            self.0.push(Row { name, costs: Vec::new(), reports: Vec::new() });
            self.0.len() - 1
        });
        self.0[index].costs.push(cost);
        &mut self.0[index]
    }

    pub(crate) fn add_report(&mut self, name: &'static str, report: Report) {
        let [cpu_percent, us_per_player_tick, down] =
            ["server.cpu_percent", "server.us_per_player_tick", "net.down_bytes_per_player_s"]
                .map(|path| report.figure(path));
        self.add(name, Cost { cpu_percent, us_per_player_tick, down_kb_per_s: down / 1000.0 })
            .reports
            .push(report);
    }
}

impl Row {
    /// Returns one figure for all the rounds, or NaN if it was not measured.
    pub(crate) fn figure(&self, path: &str) -> f64 {
        let each = self.reports.iter().map(|report| report.figure(path));
        let total = |of: fn(&Report) -> f64| self.reports.iter().map(of).sum::<f64>();
        match path {
            "hits.agreement" => total(agreed) / total(|report| report.figure("hits.compared")),
            _ if SUMMED.contains(&path) => each.sum(),
            _ => median(each),
        }
    }
}

fn agreed(report: &Report) -> f64 {
    (report.figure("hits.agreement") * report.figure("hits.compared")).round().max(0.0)
}

pub(crate) fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.filter(|value| !value.is_nan()).collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).map_or(f64::NAN, |upper| upper.midpoint(values[(values.len() - 1) / 2]))
}

impl fmt::Display for Rounds {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(ours) = self.0.iter().find(|row| row.name == OURS).map(|row| &row.costs) else {
            return Ok(());
        };
        writeln!(f, "           CPU %   us a player-tick   kB/s down each   Lambeer's CPU   its bytes")?;
        let is_full = |costs: &[Cost]| median(costs.iter().map(|cost| cost.cpu_percent)) >= FULL_PERCENT;
        for Row { name, costs, .. } in &self.0 {
            let of = |field: fn(&Cost) -> f64| median(costs.iter().map(field));
            // Each ratio is of one round, so that a slow spell of the machine is on both sides of it.
            let ratio = |field: fn(&Cost) -> f64| {
                median(ours.iter().zip(costs).map(|(ours, theirs)| field(ours) / field(theirs)))
            };
            let cpu = of(|cost| cost.cpu_percent);
            let each = of(|cost| cost.us_per_player_tick);
            let down = of(|cost| cost.down_kb_per_s);
            let cpu_ratio = match is_full(ours) || is_full(costs) {
                true => "a core is full".to_owned(),
                false => format!("{:.2}x", ratio(|cost| cost.cpu_percent)),
            };
            let down_ratio = ratio(|cost| cost.down_kb_per_s);
            writeln!(
                f,
                "  {name:<8}{cpu:>6.1} {each:>18.1} {down:>16.1} {cpu_ratio:>15} {down_ratio:>10.2}x"
            )?;
        }
        for row in self.0.iter().filter(|row| !row.reports.is_empty()) {
            writeln!(f, "  {}:", row.name)?;
            for paths in BESIDE {
                let shown = |path: &&str| match (row.figure(path) * 1000.0).round() / 1000.0 {
                    figure if figure.is_nan() => format!("  {path} -"),
                    figure => format!("  {path} {figure}"),
                };
                writeln!(f, "  {}", paths.iter().map(shown).collect::<String>())?;
            }
        }
        Ok(())
    }
}
