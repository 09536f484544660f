//! A chart of tick time against players.

use std::collections::BTreeMap;

use lambeer_charts::{Chart, Series};

use crate::Players;
use crate::table::{OURS, Rounds};

/// The p99 tick that a search for the capacity allows.
const LIMIT_MS: f64 = 20.0;

/// Each point is a number of players, and the median and p99 tick in milliseconds.
type Line = Vec<(f64, [f64; 2])>;

/// Each line, by its layout and by whether it is this build's.
#[derive(Default)]
pub(crate) struct TickChart(BTreeMap<(&'static str, bool), Line>);

impl TickChart {
    pub(crate) fn add(&mut self, players: Players, rounds: &Rounds) {
        for row in &rounds.0 {
            let ticks_ms = ["tick.p50_ms", "tick.p99_ms"].map(|path| row.figure(path));
            if players.tick_rate == 30 && !ticks_ms[0].is_nan() {
                let line = self.0.entry((players.layout, row.name == OURS)).or_default();
                line.push((players.count.into(), ticks_ms));
                line.sort_by(|a, b| a.0.total_cmp(&b.0));
            }
        }
    }

    pub(crate) fn page(&self) -> String {
        let most = self.0.values().flatten().map(|(players, _)| *players).fold(1.0, f64::max);
        let draw = |(index, title): (usize, &str)| {
            let lines = |of_ours: bool| -> Vec<Series> {
                let chosen = self.0.iter().filter(|((_, is_ours), _)| *is_ours == of_ours);
                let line = |points: &Line| points.iter().map(|(x, ms)| (*x, ms[index])).collect();
                chosen.map(|((layout, _), points)| ((*layout).to_owned(), line(points))).collect()
            };
            let mut series = lines(true);
            series
                .push((format!("{LIMIT_MS} ms, the limit for p99"), vec![(0.0, LIMIT_MS), (most, LIMIT_MS)]));
            Chart { title, series, dashed: lines(false), ..Chart::default() }.render("", 0.0, most)
        };
        let titles = ["Median tick in ms, against players", "p99 tick in ms, against players"];
        let charts: String = titles.into_iter().enumerate().map(draw).collect();
        let mut body = format!("<div class=cards>{charts}</div>");
        if self.0.keys().any(|(_, is_ours)| !is_ours) {
            body += "<p>The dashed lines are the first release, which has no hiding, sounds, history or checks for cheats.</p>";
        }
        lambeer_charts::page("Tick time against players", "", &body)
    }
}
