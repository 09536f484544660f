//! The report as one page, with charts.

use indexmap::{IndexMap, IndexSet};
use lambeer_charts::{Chart, Series, escape};

use super::tables::{Cell, Table, column_of};
use super::{Report, Reports};
use crate::Section;
use crate::spread::Spread;
use crate::targets::PLAYER;

const HEADINGS: [(Section, &str); 4] = [
    (Section::Survival, "Survival"),
    (Section::Duels, "Duels"),
    (Section::Raids, "Raids"),
    (Section::Yields, "Yields"),
];

/// A longer list of differences starts folded away.
const MAX_UNFOLDED: usize = 40;

impl Reports {
    /// Writes the page. Two sets of rules share each table and chart.
    pub fn html(&self) -> String {
        let tables = self.tables();
        let mut links = String::new();
        let mut sections = String::new();
        for (section, heading) in HEADINGS {
            let grids: String = tables.iter().filter(|table| table.section == section).map(grid).collect();
            if !grids.is_empty() {
                links += &format!("<a href=#{heading}>{heading}</a>");
                let method = escape(&self.method(section));
                let charts = self.charts(section);
                sections += &format!(
                    "<h2 id={heading}>{heading}</h2><p class=none>{method}</p><div class=cards>{charts}</div>{grids}"
                );
            }
        }
        let warnings: String =
            self.warnings().iter().map(|it| format!("<p class=warning>{}</p>", escape(it))).collect();
        let body = format!(
            "<h1>Lambeer balance</h1>{}<nav>{links}</nav>{warnings}{}{sections}",
            self.sources(),
            self.what_differs()
        );
        lambeer_charts::page("Lambeer balance", include_str!("style.css"), &body)
    }

    fn sources(&self) -> String {
        match &self.sets[..] {
            [(a, _), (b, _)] => format!(
                "<p><b>A:</b> {}<br><b>B:</b> {}</p><p class=none>A figure that differs is shown as A → B, and is marked if \
                 chance does not explain that. In the charts, B is dashed.</p>",
                escape(a),
                escape(b)
            ),
            sets => sets.iter().map(|(name, _)| format!("<p>Rules: {}</p>", escape(name))).collect(),
        }
    }

    fn what_differs(&self) -> String {
        let Some(differences) = self.differences() else { return String::new() };
        let row = |[name, a, b]: [&String; 3]| {
            format!("<tr><th>{}<td>{}<td>{}", escape(name), escape(a), escape(b))
        };
        let rows: String = differences.iter().map(|it| row([&it.name, &it.before, &it.after])).collect();
        format!(
            "<details {}><summary>Figures that differ: {}</summary><div class=scroll><table><thead><tr><th><th>A<th>B<tbody>{rows}</table></div></details>",
            if (1..=MAX_UNFOLDED).contains(&differences.len()) { "open" } else { "" },
            differences.len()
        )
    }

    fn charts(&self, section: Section) -> String {
        let (unit, of): (_, fn(&Report) -> Charts) = match section {
            Section::Survival => ("min", stat_curves),
            Section::Duels => ("m", times_to_kill),
            _ => return String::new(),
        };
        let mut sets: Vec<_> = self.sets.iter().map(|(_, report)| of(report)).collect();
        let titles: IndexSet<_> = sets.iter().flat_map(|charts| charts.keys().cloned()).collect();
        let draw = |title: &String| {
            let mut lines = sets.iter_mut().map(|charts| charts.swap_remove(title).unwrap_or_default());
            let series = lines.next().unwrap_or_default();
            let dashed = lines.next().unwrap_or_default();
            let ends = series.iter().chain(&dashed).flat_map(|(_, points)| points).map(|(at, _)| *at);
            let end = ends.fold(1.0, f64::max);
            // One weapon that is hopeless at a range must not flatten all the others.
            let ceiling = (section == Section::Duels).then(|| 4.0 * median(&series).max(0.5));
            Chart { title, series, dashed, ceiling, is_stacked: false }.render(unit, 0.0, end)
        };
        titles.iter().map(draw).collect()
    }
}

fn median(lines: &[Series]) -> f64 {
    let values = lines.iter().flat_map(|(_, points)| points).map(|(_, value)| *value);
    Spread::of(values).map_or(0.0, |spread| spread.median)
}

/// The lines of some charts, by their titles.
type Charts = IndexMap<String, Vec<Series>>;

fn stat_curves(report: &Report) -> Charts {
    let charts = report.survival.iter().map(|life| {
        let minutes = || life.curves["at_s"].iter().map(|seconds| seconds / 60.0);
        let stats = life.curves.iter().filter(|(name, _)| **name != "at_s");
        let lines =
            stats.map(|(name, values)| (name.to_string(), minutes().zip(values.iter().copied()).collect()));
        (format!("{}: {}", life.profile, life.description), lines.collect())
    });
    charts.collect()
}

/// Draws each firearm's time to kill a player against the range, for each zone and armour.
fn times_to_kill(report: &Report) -> Charts {
    let mut charts = IndexMap::<String, IndexMap<String, Vec<(f64, f64)>>>::new();
    for duel in report.duels.iter().filter(|duel| duel.target == PLAYER) {
        let Some((range_m, seconds)) = duel.range_m.zip(duel.seconds) else { continue };
        let chart = charts.entry(format!("Seconds to kill a player: {}", column_of(duel))).or_default();
        let line = chart.entry(duel.weapon.clone()).or_default();
        line.push((range_m.into(), seconds.mean));
        line.sort_by(|a, b| a.0.total_cmp(&b.0));
    }
    charts.into_iter().map(|(title, lines)| (title, lines.into_iter().collect())).collect()
}

fn grid(table: &Table) -> String {
    let cell = |row: &str, column: &str| {
        let cells = table.cells(row, column);
        let mut texts: Vec<_> = cells.iter().map(|cell| escape(Cell::show(*cell))).collect();
        texts.dedup();
        format!("<td{}>{}", if Cell::differ(&cells) { " class=differs" } else { "" }, texts.join("<br>→ "))
    };
    let row = |row: &String| {
        format!("<tr><th>{}{}", escape(row), String::from_iter(table.columns.iter().map(|it| cell(row, it))))
    };
    let headings: String =
        [&table.title].into_iter().chain(&table.columns).map(|it| format!("<th>{}", escape(it))).collect();
    let rows: String = table.rows.iter().map(row).collect();
    format!("<div class=scroll><table><thead><tr>{headings}<tbody>{rows}</table></div>")
}
