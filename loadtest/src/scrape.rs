//! Reading the server's `/metrics`.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};

const TIMEOUT: Duration = Duration::from_secs(2);

/// The metrics at one moment.
pub(crate) struct Scrape {
    pub(crate) at: Instant,
    text: String,
}

impl Scrape {
    pub(crate) fn fetch(url: &str) -> Result<Self> {
        let request = ureq::get(url).config().proxy(None).timeout_global(Some(TIMEOUT)).build();
        let text = request.call().and_then(|mut reply| reply.body_mut().read_to_string());
        Ok(Self { at: Instant::now(), text: text.with_context(|| format!("cannot read {url}"))? })
    }

    pub(crate) fn value(&self, name: &str) -> Option<f64> {
        self.text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')?.parse().ok())
    }

    /// How much a counter has risen since `earlier`.
    pub(crate) fn rise(&self, earlier: &Scrape, name: &str) -> Option<f64> {
        Some(self.value(name)? - earlier.value(name)?)
    }

    /// The top of the bucket that holds this quantile of the ticks since `earlier`: never less than the truth.
    pub(crate) fn tick_ms(&self, earlier: &Scrape, quantile: f64) -> Option<f64> {
        let ticks = self.rise(earlier, "lambeer_tick_seconds_count").filter(|ticks| *ticks > 0.0)?;
        let mut buckets = self.tick_buckets().zip(earlier.tick_buckets());
        let ((top_s, _), _) = buckets.find(|((_, now), (_, before))| now - before >= ticks * quantile)?;
        Some(top_s * 1000.0).filter(|ms| ms.is_finite())
    }

    /// Each bucket's top, and the count up to it.
    fn tick_buckets(&self) -> impl Iterator<Item = (f64, f64)> {
        self.text.lines().filter_map(|line| {
            let (top, count) = line.strip_prefix("lambeer_tick_seconds_bucket{le=\"")?.split_once("\"} ")?;
            Some((top.parse().ok()?, count.parse().ok()?))
        })
    }
}
