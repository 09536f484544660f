//! The traffic, latency and CPU time that the load generator measures for itself.

use std::time::Duration;

use hdrhistogram::Histogram;
use serde::{Deserialize, Serialize};

use crate::units::rounded;

/// A wake this long after the last has made some bot's command late.
const LATE_WAKE: Duration = Duration::from_millis(30);

/// What happened in one wake of the bots' thread.
#[derive(Default)]
pub(crate) struct WakeStats {
    pub(crate) gap: Duration,
    pub(crate) cpu: Duration,
    pub(crate) online: usize,
    pub(crate) sent_bytes: u64,
    pub(crate) received_bytes: u64,
    pub(crate) snapshots_sent: u64,
    pub(crate) snapshots_received: u64,
    pub(crate) ages: Vec<Duration>,
}

/// The totals of many wakes, from which a [`Sample`] is worked out.
#[derive(Serialize, Deserialize)]
pub(crate) struct Meter {
    pub(crate) length: Duration,
    player_seconds: f64,
    cpu: Duration,
    late: Duration,
    sent_bytes: u64,
    received_bytes: u64,
    snapshots_sent: u64,
    snapshots_received: u64,
    #[serde(with = "buckets")]
    age_us: Histogram<u64>,
}

impl Default for Meter {
    fn default() -> Self {
        Self {
            length: Duration::ZERO,
            player_seconds: 0.0,
            cpu: Duration::ZERO,
            late: Duration::ZERO,
            sent_bytes: 0,
            received_bytes: 0,
            snapshots_sent: 0,
            snapshots_received: 0,
            age_us: Histogram::new_with_max(60_000_000, 3).expect("the bounds are sound"),
        }
    }
}

/// The rates and percentiles of one [`Meter`]. A figure that had no samples is `None`.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Sample {
    pub(crate) at_s: f64,
    pub(crate) players: Option<f64>,
    pub(crate) down_bytes_per_player_s: Option<f64>,
    pub(crate) up_bytes_per_player_s: Option<f64>,
    pub(crate) snapshot_age_p50_ms: Option<f64>,
    pub(crate) snapshot_age_p99_ms: Option<f64>,
    pub(crate) delivered: Option<f64>,
    pub(crate) cpu_percent: Option<f64>,
    pub(crate) late_percent: Option<f64>,
}

impl Sample {
    /// Adds another generator's sample of the same moment, for a chart. A sample keeps no histogram, so each
    /// percentile is the worse of the two.
    pub(super) fn absorb(&mut self, other: &Self) {
        let [ours, theirs] = [self.players, other.players].map(|players| players.unwrap_or(0.0));
        let mean = |a: Option<f64>, b: Option<f64>| {
            a.zip(b).and_then(|(a, b)| rounded((a * ours + b * theirs) / (ours + theirs))).or(a).or(b)
        };
        let worst = |a: Option<f64>, b: Option<f64>| a.into_iter().chain(b).reduce(f64::max);
        *self = Self {
            at_s: self.at_s,
            players: rounded(ours + theirs),
            down_bytes_per_player_s: mean(self.down_bytes_per_player_s, other.down_bytes_per_player_s),
            up_bytes_per_player_s: mean(self.up_bytes_per_player_s, other.up_bytes_per_player_s),
            snapshot_age_p50_ms: worst(self.snapshot_age_p50_ms, other.snapshot_age_p50_ms),
            snapshot_age_p99_ms: worst(self.snapshot_age_p99_ms, other.snapshot_age_p99_ms),
            delivered: mean(self.delivered, other.delivered),
            cpu_percent: worst(self.cpu_percent, other.cpu_percent),
            late_percent: worst(self.late_percent, other.late_percent),
        };
    }
}

impl Meter {
    /// Adds another generator's meter of the same period. One overloaded generator spoils a run however idle the
    /// others are, so CPU time and lateness are those of the worse.
    pub(super) fn absorb(&mut self, other: Self) {
        add_counts!(self, other; sent_bytes, received_bytes, snapshots_sent, snapshots_received);
        self.player_seconds += other.player_seconds;
        self.length = self.length.max(other.length);
        self.cpu = self.cpu.max(other.cpu);
        self.late = self.late.max(other.late);
        self.age_us.add(other.age_us).expect("every meter has the same bounds");
    }

    pub(crate) fn add(&mut self, wake: &WakeStats) {
        self.length += wake.gap;
        self.player_seconds += wake.gap.as_secs_f64() * wake.online as f64;
        self.cpu += wake.cpu;
        self.late += if wake.gap > LATE_WAKE { wake.gap } else { Duration::ZERO };
        self.sent_bytes += wake.sent_bytes;
        self.received_bytes += wake.received_bytes;
        self.snapshots_sent += wake.snapshots_sent;
        self.snapshots_received += wake.snapshots_received;
        wake.ages.iter().for_each(|age| self.age_us.saturating_record(age.as_micros() as u64));
    }

    pub(crate) fn sample(&self, at: Duration) -> Sample {
        let age_ms = |quantile| {
            (!self.age_us.is_empty()).then(|| self.age_us.value_at_quantile(quantile) as f64 / 1000.0)
        };
        Sample {
            at_s: rounded(at.as_secs_f64()).unwrap_or_default(),
            players: rounded(self.player_seconds / self.length.as_secs_f64()),
            down_bytes_per_player_s: rounded((self.received_bytes as f64 / self.player_seconds).round()),
            up_bytes_per_player_s: rounded((self.sent_bytes as f64 / self.player_seconds).round()),
            snapshot_age_p50_ms: age_ms(0.5),
            snapshot_age_p99_ms: age_ms(0.99),
            delivered: rounded(self.snapshots_received as f64 / self.snapshots_sent as f64),
            cpu_percent: rounded(self.cpu.div_duration_f64(self.length) * 100.0),
            late_percent: rounded(self.late.div_duration_f64(self.length) * 100.0),
        }
    }
}

/// A histogram in JSON: each bucket that is not empty, as its top and its count.
mod buckets {
    use hdrhistogram::Histogram;
    use serde::{Deserialize, Deserializer, Serializer};

    pub(super) fn serialize<S: Serializer>(histogram: &Histogram<u64>, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(histogram.iter_recorded().map(|it| (it.value_iterated_to(), it.count_at_value())))
    }

    pub(super) fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Histogram<u64>, D::Error> {
        let mut histogram = super::Meter::default().age_us;
        for (top, count) in Vec::<(u64, u32)>::deserialize(from)? {
            histogram.saturating_record_n(top, count.into());
        }
        Ok(histogram)
    }
}
