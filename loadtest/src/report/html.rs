//! The report as one page, with no script and nothing fetched.

use anyhow::Result;
use lambeer_charts::{Chart, Series, escape};
use serde_json::Value;

use super::map;
use super::record::flattened;
use super::summary::{Report, Timeline};
use crate::figures::entries;
use crate::measure::{Sample, ServerSample};

pub(super) fn page(report: &Report) -> Result<String> {
    let verdict = report.verdict.word();
    let timeline = &report.timeline;
    let end_s = timeline
        .bots
        .iter()
        .map(|sample| sample.at_s)
        .chain(timeline.server.iter().map(|sample| sample.at_s))
        .fold(1.0, f64::max);
    let charts: String =
        charts(timeline).map(|chart| chart.render("s", timeline.ramp_s.min(end_s), end_s)).concat();
    let missed =
        report.failures.iter().map(|failure| format!("<p class=missed>Missed: {}</p>", escape(failure)));
    let remarks: String =
        missed.chain(report.notes.iter().map(|note| format!("<p>Note: {}</p>", escape(note)))).collect();
    let figures: String = report.figures.groups().map(|(group, figures)| table(group, figures)).collect();
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let settings = Value::Object(flattened(&report.settings));
    let [run, refusals, settings] =
        [("This run", &report.run), ("Refusals, by reason", &report.refusals), ("Settings", &settings)]
            .map(|(heading, object)| table(heading, entries(object).map(|(key, value)| (key, plain(value)))));
    let title = format!(
        "Lambeer load test: {}, {} players",
        plain(&report.run["scenario"]),
        report.figures.0["players"]["requested"]
    );
    let body = format!(
        "<header><span class='verdict {verdict}'>{verdict}</span><h1>{title}</h1></header>{remarks}\
         <p class=none>Held to: {thresholds}</p>\
         <h2>Figures</h2><div class=figures>{figures}</div>\
         <h2>Over time</h2><p class=none>The shaded ramp is left out of the timings above.</p><div class=cards>{charts}</div>\
         <h2>The world and the run</h2><div class=cards><figure><figcaption>Where bots went and died</figcaption>{map}\
         <p class=legend><span><i style='background:#2f6fde'></i>visited</span><span><i style='background:#d1203f'></i>died</span>\
         <span>-Z is up</span></p></figure><div>{run}{refusals}</div></div>\
         <details><summary>Every setting</summary>{settings}</details>",
        title = escape(&title),
        thresholds =
            escape(&report.thresholds.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")),
        map = map::render(&report.played)?,
    );
    Ok(lambeer_charts::page(&title, include_str!("style.css"), &body))
}

fn charts(timeline: &Timeline) -> [Chart<'static>; 6] {
    let bots = |name: &str, read: fn(&Sample) -> Option<f64>| -> Series {
        (name.into(), timeline.bots.iter().filter_map(|sample| Some((sample.at_s, read(sample)?))).collect())
    };
    let server = |name: &str, read: &dyn Fn(&ServerSample) -> Option<f64>| -> Series {
        (
            name.into(),
            timeline.server.iter().filter_map(|sample| Some((sample.at_s, read(sample)?))).collect(),
        )
    };
    let parts = timeline.server.last().into_iter().flat_map(|sample| sample.parts_ms.keys());
    let by_part = parts
        .map(|part| server(part, &|sample| Some(sample.parts_ms.get(part).copied().unwrap_or(0.0))))
        .collect();
    let lines = |title, series| Chart { title, series, ..Chart::default() };
    [
        lines("Players online", vec![bots("bots", |sample| sample.players)]),
        lines(
            "Tick time, ms",
            vec![
                server("median", &|sample| sample.tick_p50_ms),
                server("worst", &|sample| sample.tick_max_ms),
            ],
        ),
        Chart {
            title: "Mean tick time by module, ms",
            series: by_part,
            is_stacked: true,
            ..Chart::default()
        },
        lines(
            "Bandwidth for each player, kB/s",
            vec![
                bots("down", |sample| Some(sample.down_bytes_per_player_s? / 1e3)),
                bots("up", |sample| Some(sample.up_bytes_per_player_s? / 1e3)),
            ],
        ),
        lines(
            "Latency: snapshots' age on arrival, ms",
            vec![
                bots("median", |sample| sample.snapshot_age_p50_ms),
                bots("p99", |sample| sample.snapshot_age_p99_ms),
            ],
        ),
        lines("Server memory, MB", vec![server("resident", &|sample| sample.rss_mb)]),
    ]
}

fn table<'a>(heading: &str, rows: impl Iterator<Item = (&'a String, String)>) -> String {
    let rows: String =
        rows.map(|(name, value)| format!("<tr><th>{}<td>{}", escape(name), escape(&value))).collect();
    format!("<table><tr class=group><th colspan=2>{}{rows}</table>", escape(heading))
}
