//! What `/metrics` shows.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use lambeer_sim::Game;
use lambeer_sim::host::prelude::*;
use lambeer_transport::Traffic;
use metrics::{
    Counter, Gauge, Histogram, counter, describe_counter, describe_gauge, describe_histogram, gauge,
    histogram,
};
use metrics_exporter_prometheus::{Matcher, PrometheusBuilder, PrometheusHandle, PrometheusRecorder};

use crate::services::Services;
use crate::store::Outcomes;

const PART: &str = "lambeer_tick_part_seconds_total";
const DEATHS: &str = "lambeer_deaths_total";
const JOBS: &str = "lambeer_jobs_total";
const BACKUP_COMMANDS: &str = "lambeer_backup_commands_total";
const WEBHOOK_ENTRIES: &str = "lambeer_webhook_entries_total";
const WEBHOOK_FAILURES: &str = "lambeer_webhook_failures_total";
const CPU: &str = "process_cpu_seconds_total";

const SAVE_BUCKETS_S: [f64; 10] = [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0];

/// Buckets from 50 µs to 1 s. A percentile read from them is within 6% up to 50 ms, and 26% beyond.
fn tick_buckets_s() -> Vec<f64> {
    (-172..-52)
        .chain((-52..=0).step_by(4))
        .map(|step| format!("{:.2e}", 10_f64.powf(f64::from(step) / 40.0)).parse().expect("a number"))
        .collect()
}

/// The handles that the world's thread records to, once a frame.
pub(crate) struct Telemetry {
    tick: Histogram,
    late_ticks: Counter,
    players: Gauge,
    queued: Gauge,
    sent_bytes: Counter,
    received_bytes: Counter,
    snapshots: Counter,
    snapshots_lost: Counter,
    refused_actions: Counter,
    refused_joins: Counter,
    save: Histogram,
    /// The first counts saves that failed, and the second those that worked.
    saves: [Counter; 2],
    backups_written: Counter,
    backups_failed: Counter,
    history_written: Counter,
    history_dropped: Counter,
    history_bytes: Gauge,
    recorder: Arc<PrometheusRecorder>,
    parts: BTreeMap<&'static str, Gauge>,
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
            .and_then(|builder| {
                builder.set_buckets_for_metric(Matcher::Full("lambeer_save_seconds".into()), &SAVE_BUCKETS_S)
            })
            .expect("there are buckets")
            .build_recorder();
        let recorder = Arc::new(recorder);
        let _guard = metrics::set_default_local_recorder(&*recorder);
        describe_histogram!("lambeer_tick_seconds", "Time from decoding input to sending the last snapshot.");
        describe_gauge!(
            PART,
            "Total time that ticks have spent in each module, the kernel, replication and the network."
        );
        describe_histogram!("lambeer_save_seconds", "Time taken to write a checkpoint.");
        describe_counter!("lambeer_saves_total", "Checkpoints written, or not.");
        describe_counter!("lambeer_backups_total", "Backups written by the running server, or not.");
        describe_counter!("lambeer_refusals_total", "Players' actions and joins that were refused.");
        describe_counter!(DEATHS, "Deaths, by the kind of hit or the effect that took the last Health.");
        describe_counter!(
            "lambeer_history_entries_total",
            "Entries written to the history, or dropped because it fell behind."
        );
        describe_counter!(JOBS, "Runs of scheduled jobs that worked, or failed.");
        describe_counter!(BACKUP_COMMANDS, "Runs of backup.command that worked, or failed.");
        describe_counter!(WEBHOOK_ENTRIES, "Entries that a webhook took, or that were dropped.");
        describe_counter!(WEBHOOK_FAILURES, "Requests that a webhook did not take.");
        // A cause appears with its first death, so without this a new server would lack the metric.
        counter!(DEATHS, "cause" => "unknown").absolute(0);
        let cpu = described_gauge(CPU, "CPU time of the process, kernel time included.");
        let memory = described_gauge("process_resident_memory_bytes", "Resident memory.");
        let telemetry = Self {
            tick: histogram!("lambeer_tick_seconds"),
            late_ticks: described_counter(
                "lambeer_late_ticks_total",
                "Ticks that ended after the next was due.",
            ),
            players: described_gauge("lambeer_players", "Players online."),
            queued: described_gauge("lambeer_queued_players", "Clients in the join queue."),
            sent_bytes: described_counter("lambeer_sent_bytes_total", "UDP payload sent to clients."),
            received_bytes: described_counter(
                "lambeer_received_bytes_total",
                "UDP payload received from clients.",
            ),
            snapshots: described_counter("lambeer_snapshots_total", "Snapshots sent."),
            snapshots_lost: described_counter(
                "lambeer_snapshots_lost_total",
                "Snapshots that never reached their client, or came too late.",
            ),
            refused_actions: counter!("lambeer_refusals_total", "kind" => "action"),
            refused_joins: counter!("lambeer_refusals_total", "kind" => "join"),
            save: histogram!("lambeer_save_seconds"),
            saves: ["failed", "ok"].map(|outcome| counter!("lambeer_saves_total", "outcome" => outcome)),
            backups_written: counter!("lambeer_backups_total", "outcome" => "ok"),
            backups_failed: counter!("lambeer_backups_total", "outcome" => "failed"),
            history_written: counter!("lambeer_history_entries_total", "outcome" => "ok"),
            history_dropped: counter!("lambeer_history_entries_total", "outcome" => "dropped"),
            history_bytes: described_gauge("lambeer_history_bytes", "The size of the history."),
            parts: BTreeMap::new(),
            recorder: recorder.clone(),
        };
        (telemetry, Exporter(Arc::new((recorder.handle(), cpu, memory))))
    }

    pub(crate) fn record_parts(&mut self, totals: &[(&'static str, Duration)]) {
        for &(part, spent) in totals {
            let register = || metrics::with_local_recorder(&*self.recorder, || gauge!(PART, "part" => part));
            self.parts.entry(part).or_insert_with(register).set(spent);
        }
    }

    /// Reads the deaths, and the metrics that modules declared.
    fn record_modules(&self, game: &Game) {
        metrics::with_local_recorder(&*self.recorder, || {
            for (cause, count) in game.deaths() {
                counter!(DEATHS, "cause" => cause.to_owned()).absolute(count);
            }
            for metric in game.module_metrics() {
                let name = metric.name.to_owned();
                let labels =
                    Vec::from_iter(metric.label.map(|(key, value)| (key.to_owned(), value.to_owned())));
                if metric.is_counter {
                    describe_counter!(name.clone(), metric.help);
                    counter!(name, &labels).absolute(metric.value as u64);
                } else {
                    describe_gauge!(name.clone(), metric.help);
                    gauge!(name, &labels).set(metric.value);
                }
            }
        });
    }

    pub(crate) fn record_frame(&self, took: Duration, late: bool, game: &Game, traffic: Traffic) {
        let clock = game.world().clock();
        if clock.frame() % clock.tick_rate() == 1 {
            self.record_modules(game);
        }
        let counters = game.counters();
        self.tick.record(took);
        self.late_ticks.increment(late.into());
        self.players.set(game.players() as f64);
        self.queued.set(game.world().waiting() as f64);
        self.sent_bytes.absolute(traffic.sent_bytes);
        self.received_bytes.absolute(traffic.received_bytes);
        self.snapshots.absolute(counters.snapshots);
        self.snapshots_lost.absolute(counters.snapshots_lost);
        self.refused_actions.absolute(counters.refused_actions);
        self.refused_joins.absolute(counters.refused_joins);
    }

    pub(crate) fn record_backups(&self, outcomes: &Outcomes) {
        self.backups_written.absolute(outcomes.written);
        self.backups_failed.absolute(outcomes.failed);
    }

    pub(crate) fn record_services(&self, services: &Services) {
        let timetable = &services.scheduler.borrow().timetable;
        let uploads = services.off_site.uploads().outcomes();
        metrics::with_local_recorder(&*self.recorder, || {
            counter!(JOBS, "outcome" => "ok").absolute(timetable.succeeded);
            counter!(JOBS, "outcome" => "failed").absolute(timetable.failed);
            counter!(BACKUP_COMMANDS, "outcome" => "ok").absolute(uploads.written);
            counter!(BACKUP_COMMANDS, "outcome" => "failed").absolute(uploads.failed);
            for (name, totals) in services.webhooks.totals() {
                counter!(WEBHOOK_ENTRIES, "webhook" => name.clone(), "outcome" => "ok").absolute(totals.sent);
                counter!(WEBHOOK_ENTRIES, "webhook" => name.clone(), "outcome" => "dropped")
                    .absolute(totals.dropped);
                counter!(WEBHOOK_FAILURES, "webhook" => name).absolute(totals.failures);
            }
        });
    }

    pub(crate) fn record_history(&self, health: &lambeer_history::Health) {
        self.history_written.absolute(health.written);
        self.history_dropped.absolute(health.dropped);
        self.history_bytes.set(health.bytes as f64);
    }

    pub(crate) fn record_save(&self, took: Duration, worked: bool) {
        self.save.record(took);
        self.saves[usize::from(worked)].increment(1);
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
        // The library's counters are whole numbers, so totals of seconds are kept as gauges.
        handle.render().replace("_seconds_total gauge\n", "_seconds_total counter\n")
    }

    /// Folds recorded ticks into their buckets. Without it they pile up until somebody scrapes.
    pub(crate) fn upkeep(&self) {
        self.0.0.run_upkeep();
    }
}
