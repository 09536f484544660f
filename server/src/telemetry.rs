//! What `/metrics` shows.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use lambeer_transport::Traffic;
use metrics::{
    Counter, Gauge, Histogram, counter, describe_counter, describe_gauge, describe_histogram, gauge,
    histogram,
};
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle, PrometheusRecorder};

const PART: &str = "lambeer_tick_part_seconds";

/// Buckets from 50 µs to 1 s. A percentile read from them is within 6% up to 10 ms, and 26% beyond.
fn tick_buckets_s() -> Vec<f64> {
    (-172..-80)
        .chain((-80..=0).step_by(4))
        .map(|step| format!("{:.2e}", 10_f64.powf(f64::from(step) / 40.0)).parse().expect("a number"))
        .collect()
}

/// The handles that the world's thread records to, once a frame.
pub(crate) struct Telemetry {
    tick: Histogram,
    late_ticks: Counter,
    players: Gauge,
    sent_bytes: Counter,
    received_bytes: Counter,
    recorder: PrometheusRecorder,
    parts: BTreeMap<&'static str, Gauge>,
    in_ticks: Duration,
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
        let guard = metrics::set_default_local_recorder(&recorder);
        describe_histogram!("lambeer_tick_seconds", "Time from decoding input to sending the last snapshot.");
        describe_gauge!(
            PART,
            "Total time that ticks have spent in each module, the kernel, replication and the network."
        );
        let tick = histogram!("lambeer_tick_seconds");
        let late_ticks =
            described_counter("lambeer_late_ticks_total", "Ticks that ended after the next was due.");
        let players = described_gauge("lambeer_players", "Players online.");
        let sent_bytes = described_counter("lambeer_sent_bytes_total", "UDP payload sent to clients.");
        let received_bytes =
            described_counter("lambeer_received_bytes_total", "UDP payload received from clients.");
        let cpu =
            described_gauge("lambeer_process_cpu_seconds", "CPU time of the process, kernel time included.");
        let memory = described_gauge("process_resident_memory_bytes", "Resident memory.");
        drop(guard);
        let exporter = Exporter(Arc::new((recorder.handle(), cpu, memory)));
        let (parts, in_ticks) = Default::default();
        (Self { tick, late_ticks, players, sent_bytes, received_bytes, recorder, parts, in_ticks }, exporter)
    }

    /// Whatever of a tick the game does not account for was spent on the network.
    pub(crate) fn record_parts(&mut self, in_game: &[(&'static str, Duration)]) {
        let network = self.in_ticks.saturating_sub(in_game.iter().map(|(_, spent)| spent).sum());
        for &(part, spent) in in_game.iter().chain([&("network", network)]) {
            let register = || metrics::with_local_recorder(&self.recorder, || gauge!(PART, "part" => part));
            self.parts.entry(part).or_insert_with(register).set(spent);
        }
    }

    pub(crate) fn record_frame(&mut self, took: Duration, late: bool, players: usize, traffic: Traffic) {
        self.tick.record(took);
        self.in_ticks += took;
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
