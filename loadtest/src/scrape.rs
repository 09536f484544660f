//! Reading the server's `/metrics`.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use ureq::http::Uri;

use crate::units::rounded;

const TIMEOUT: Duration = Duration::from_secs(2);

const TICKS: &str = "lambeer_tick_seconds_count";

/// The text of `/metrics` as it was at one moment. Rates come from the difference between two.
pub(crate) struct Scrape {
    pub(crate) at: Instant,
    text: String,
}

impl Scrape {
    pub(crate) fn fetch(url: &str) -> Result<Self> {
        // Errors go into reports, and a URL may hold a password or a token. The library's word on a bad one repeats it.
        let parsed = url.parse::<Uri>().ok().filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
        let Some(uri) = parsed else {
            bail!("--metrics must be a URL, such as http://127.0.0.1:7780/metrics")
        };
        let port = uri.port().map(|port| format!(":{port}")).unwrap_or_default();
        let shown = format!("{}{port}{}", uri.host().unwrap_or_default(), uri.path());
        let request = ureq::get(uri).config().proxy(None).timeout_global(Some(TIMEOUT)).build();
        let text = request.call().and_then(|mut reply| reply.body_mut().read_to_string());
        let text = text.with_context(|| format!("cannot read {shown}"))?;
        ensure!(text.contains("lambeer_"), "{shown} is not the /metrics of a Lambeer server");
        Ok(Self { at: Instant::now(), text })
    }

    pub(crate) fn value(&self, name: &str) -> Option<f64> {
        self.series().find(|(series, _)| *series == name).map(|(_, value)| value)
    }

    /// Returns what happened between `earlier` and this.
    pub(crate) fn since(&self, earlier: &Scrape) -> Period {
        let before: BTreeMap<_, _> = earlier.series().collect();
        let mut period = Period { seconds: (self.at - earlier.at).as_secs_f64(), ..Period::default() };
        for (series, value) in self.series() {
            let rise = value - before.get(series).unwrap_or(&0.0);
            let label = |start: &str| series.strip_prefix(start)?.strip_suffix("\"}");
            if let Some(top_s) = label("lambeer_tick_seconds_bucket{le=\"") {
                let top_s = top_s.parse().ok().filter(|top_s: &f64| top_s.is_finite());
                period.tick_buckets.extend(top_s.map(|top_s| (top_s, rise)));
            } else if let Some(part) = label("lambeer_tick_part_seconds_total{part=\"") {
                period.parts_s.insert(part.to_owned(), rise);
            } else if series.ends_with("_total") || series == TICKS {
                period.rises.insert(series.to_owned(), rise);
            }
        }
        period
    }

    fn series(&self) -> impl Iterator<Item = (&str, f64)> {
        self.text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| {
            let (series, value) = line.rsplit_once(' ')?;
            Some((series, value.parse().ok().filter(|value: &f64| value.is_finite())?))
        })
    }
}

/// How the metrics changed between two scrapes.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Period {
    pub(crate) seconds: f64,
    /// The histogram of tick times: each bucket's top in seconds, and the count up to it.
    tick_buckets: Vec<(f64, f64)>,
    parts_s: BTreeMap<String, f64>,
    rises: BTreeMap<String, f64>,
}

impl Period {
    /// Returns how much a counter rose.
    pub(crate) fn rise(&self, name: &str) -> Option<f64> {
        self.rises.get(name).copied()
    }

    /// Returns how many ticks ran, if any did.
    pub(crate) fn ticks(&self) -> Option<f64> {
        self.rise(TICKS).filter(|ticks| *ticks > 0.0)
    }

    /// Returns the mean time of each part of a tick.
    pub(crate) fn parts_ms(&self) -> BTreeMap<String, f64> {
        let mean_ms = |seconds: &f64| rounded(seconds * 1000.0 / self.ticks()?);
        self.parts_s.iter().filter_map(|(part, seconds)| Some((part.clone(), mean_ms(seconds)?))).collect()
    }

    /// Returns the top of the bucket that holds this quantile of the ticks: never less than the truth.
    pub(crate) fn tick_ms(&self, quantile: f64) -> Option<f64> {
        let ticks = self.ticks()?;
        let (top_s, _) = self.tick_buckets.iter().find(|(_, count)| *count >= ticks * quantile)?;
        rounded(top_s * 1000.0)
    }
}
