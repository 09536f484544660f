//! What `/metrics` shows.

use std::sync::Arc;
use std::time::Duration;

use lambeer_transport::Traffic;
use metrics::{
    Counter, Gauge, Histogram, counter, describe_counter, describe_gauge, describe_histogram, gauge,
    histogram,
};
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};

/// Twenty buckets a decade from 50 µs to 1 s, so that a percentile read from them is within 12%.
fn tick_buckets_s() -> Vec<f64> {
    (-86..=0)
        .map(|step| format!("{:.2e}", 10_f64.powf(f64::from(step) / 20.0)).parse().expect("a number"))
        .collect()
}

/// The handles that the world's thread records to, once a frame.
pub(crate) struct Telemetry {
    tick: Histogram,
    late_ticks: Counter,
    players: Gauge,
    sent_bytes: Counter,
    received_bytes: Counter,
}

/// Renders the metrics, on the HTTP thread.
#[derive(Clone)]
pub(crate) struct Exporter(Arc<(PrometheusHandle, Gauge, Gauge)>);

fn described_counter(name: &'static str, help: &'static str) -> Counter {
    describe_counter!(name, help);
    counter!(name)
}

fn described_gauge(name: &'static str, help: &'static str) -> Gauge {
    describe_gauge!(name, help);
    gauge!(name)
}

impl Telemetry {
    pub(crate) fn new() -> (Self, Exporter) {
        let recorder = PrometheusBuilder::new()
            .set_buckets(&tick_buckets_s())
            .expect("there are buckets")
            .build_recorder();
        metrics::with_local_recorder(&recorder, || {
            describe_histogram!(
                "lambeer_tick_seconds",
                "Time from reading input to sending the last snapshot."
            );
            let telemetry = Self {
                tick: histogram!("lambeer_tick_seconds"),
                late_ticks: described_counter(
                    "lambeer_late_ticks_total",
                    "Ticks that ended after the next was due.",
                ),
                players: described_gauge("lambeer_players", "Players online."),
                sent_bytes: described_counter("lambeer_sent_bytes_total", "UDP payload sent to clients."),
                received_bytes: described_counter(
                    "lambeer_received_bytes_total",
                    "UDP payload received from clients.",
                ),
            };
            let cpu = described_gauge(
                "lambeer_process_cpu_seconds",
                "CPU time of the process, kernel time included.",
            );
            let memory = described_gauge("process_resident_memory_bytes", "Resident memory.");
            (telemetry, Exporter(Arc::new((recorder.handle(), cpu, memory))))
        })
    }

    pub(crate) fn record_frame(&self, took: Duration, late: bool, players: usize, traffic: Traffic) {
        self.tick.record(took);
        self.late_ticks.increment(late.into());
        self.players.set(players as f64);
        self.sent_bytes.absolute(traffic.sent_bytes);
        self.received_bytes.absolute(traffic.received_bytes);
    }
}

impl Exporter {
    pub(crate) fn render(&self) -> String {
        let (handle, cpu, memory) = &*self.0;
        if let Ok(time) = cpu_time::ProcessTime::try_now() {
            cpu.set(time.as_duration());
        }
        if let Some(usage) = memory_stats::memory_stats() {
            memory.set(usage.physical_mem as f64);
        }
        handle.render()
    }

    /// Folds recorded ticks into their buckets. Without it they pile up until somebody scrapes.
    pub(crate) fn upkeep(&self) {
        self.0.0.run_upkeep();
    }
}
