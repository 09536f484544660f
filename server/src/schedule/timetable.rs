//! When each job is due, and when players are warned of it. It is told the time, and does no I/O.
//!
//! The cron library sees to summer time. This sees to a clock that is set, and to a server that was not running.

use std::collections::BTreeMap;
use std::time::Duration;

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use lambeer_settings::{Job, Settings};
use lambeer_sim::commands::Reply;
use serde::{Deserialize, Serialize};
use serde_json::json;

/// A job that came due while the server was not running still runs, if the server starts within this long.
const CATCH_UP: SignedDuration = SignedDuration::from_mins(10);

/// A clock that jumps by more than this was wrong before. Jobs then start afresh from the new time, as in cron: a
/// machine that starts up in 1970 must not wipe its world when it learns the date.
const CORRECTION: SignedDuration = SignedDuration::from_hours(3);

/// A warning that is later than this would tell the wrong time.
const WARNING_KEEPS: SignedDuration = SignedDuration::from_secs(5);

/// Only the start of a command's reply is logged, and of its error kept.
const MAX_REPLY_BYTES: usize = 500;

/// What is remembered of a job from one process to the next.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// Its time, zone and command. A job whose definition is new has nothing to catch up on.
    definition: String,
    /// It does not run again for any time up to this.
    done_until: Timestamp,
    last_run: Option<Timestamp>,
    /// Why its last run failed, if it did.
    error: Option<String>,
    /// When the wipe that it is counting down to is due.
    wipe_due: Option<Timestamp>,
}

struct Entry {
    /// Whether a countdown that it began is running.
    is_counting_down: bool,
    job: Job,
    progress: Progress,
    due: Option<Timestamp>,
}

pub(crate) struct Timetable {
    zone: TimeZone,
    entries: BTreeMap<String, Entry>,
    /// What an earlier process left, until the first settings are applied.
    remembered: BTreeMap<String, Progress>,
    /// The latest time that has been seen. No warning for a moment before it is given, so none is given twice.
    seen_until: Option<Timestamp>,
    /// What players have yet to be told of jobs that they were warned of, and that then failed.
    apologies: Vec<String>,
    is_changed: bool,
    pub(crate) succeeded: u64,
    pub(crate) failed: u64,
}

impl Entry {
    fn plan_after(&mut self, time: Timestamp, zone: &TimeZone) {
        self.progress.done_until = time;
        let next = self.job.at.find_next_occurrence(&time.to_zoned_datetime(zone.clone()), false);
        self.due = next.ok().map(|next| next.timestamp());
    }
}

impl Timetable {
    pub(crate) fn new(remembered: BTreeMap<String, Progress>) -> Self {
        Self {
            zone: TimeZone::UTC,
            entries: BTreeMap::new(),
            remembered,
            seen_until: None,
            apologies: Vec::new(),
            is_changed: false,
            succeeded: 0,
            failed: 0,
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Takes the jobs of the settings. One that has not changed stays due when it was.
    pub(crate) fn apply(&mut self, settings: &Settings, now: Timestamp) {
        self.zone = settings.schedule.time_zone.clone();
        let mut running = std::mem::take(&mut self.entries);
        let mut remembered = std::mem::take(&mut self.remembered);
        self.is_changed |= !(running.is_empty() && remembered.is_empty() && settings.jobs.is_empty());
        for (name, job) in &settings.jobs {
            let definition = format!("{} in {}: {}", job.at.as_str(), self.zone_name(), job.run);
            let earlier = match running.remove(name) {
                Some(mut entry) if entry.progress.definition == definition => {
                    entry.job = job.clone();
                    self.entries.insert(name.clone(), entry);
                    continue;
                }
                Some(entry) => Some(entry.progress),
                None => remembered.remove(name),
            };
            let earlier = earlier.filter(|earlier| earlier.done_until < now + CORRECTION);
            let done_until = earlier.as_ref().map_or(now, |earlier| earlier.done_until);
            let (progress, from) = match earlier {
                Some(earlier) if earlier.definition == definition => (earlier, now - CATCH_UP),
                _ => (Progress { definition, done_until, last_run: None, error: None, wipe_due: None }, now),
            };
            let mut entry = Entry { job: job.clone(), progress, due: None, is_counting_down: false };
            entry.plan_after(from.max(done_until), &self.zone);
            // Players were promised a wipe, and the last process ended before it came.
            match entry.progress.wipe_due.take() {
                Some(due) if now <= due + CATCH_UP => entry.due = Some(now),
                Some(_) => {
                    entry.progress.error = Some("the server was not running when its countdown ended".into())
                }
                None => {}
            }
            self.entries.insert(name.clone(), entry);
        }
    }

    /// Notes that a job has begun a countdown, and when it ends if it is to a wipe.
    pub(crate) fn begin_countdown(&mut self, job: &str, wipe_due: Option<Timestamp>) {
        if let Some(entry) = self.entries.get_mut(job) {
            entry.is_counting_down = true;
            entry.progress.wipe_due = wipe_due;
            self.is_changed = true;
        }
    }

    /// Is told which job the running countdown is of, if any, and forgets every other. Returns false if that job has
    /// been changed or removed since it began the countdown.
    pub(crate) fn follow_countdown(&mut self, job: Option<&String>) -> bool {
        for (_, entry) in
            self.entries.iter_mut().filter(|(name, entry)| entry.is_counting_down && Some(*name) != job)
        {
            entry.is_counting_down = false;
            entry.progress.wipe_due = None;
            self.is_changed = true;
        }
        job.is_none_or(|job| self.entries.get(job).is_some_and(|entry| entry.is_counting_down))
    }

    /// Moves on to `now`, and returns what players are to be told.
    pub(crate) fn advance(&mut self, now: Timestamp) -> Vec<String> {
        let mut seen_until = self.seen_until.unwrap_or(now);
        if now < seen_until - CORRECTION {
            tracing::warn!("the clock was set back by hours, so the jobs start afresh");
            self.entries.values_mut().for_each(|entry| entry.plan_after(now, &self.zone));
            self.is_changed = true;
            seen_until = now;
        }
        self.seen_until = Some(seen_until.max(now));
        let since = seen_until.max(now - WARNING_KEEPS);
        let warning = |entry: &Entry| {
            let (text, due) = entry.job.warning.as_ref().zip(entry.due)?;
            let has_come = |left: &&Duration| since < due - **left && due - **left <= now;
            let left = entry.job.warn_before.iter().filter(has_come).min()?;
            Some(text.replace("{time}", &humantime::format_duration(*left).to_string()))
        };
        self.apologies.drain(..).chain(self.entries.values().filter_map(warning)).collect()
    }

    /// Returns the name and the command of the job that has been due for longest. It runs once, however many of its
    /// times have passed.
    pub(crate) fn take_due(&mut self, now: Timestamp) -> Option<(String, String)> {
        loop {
            let (name, due) = self.next().filter(|(_, due)| *due <= now)?;
            let name = name.clone();
            let entry = self.entries.get_mut(&name)?;
            entry.plan_after(now, &self.zone);
            self.is_changed = true;
            if now - CORRECTION <= due {
                entry.progress.last_run = Some(now);
                return Some((name, entry.job.run.clone()));
            }
            self.finish(&name, Err("it was skipped, because the clock jumped hours past its time"));
        }
    }

    /// Notes how a job's command ended: with this reply, or with this error.
    pub(crate) fn finish(&mut self, name: &str, outcome: Result<&str, &str>) {
        let cut = |text: &str| text[..text.floor_char_boundary(MAX_REPLY_BYTES)].replace('\n', "; ");
        match outcome {
            Ok(reply) => tracing::info!("the job `{name}` ran: {}", cut(reply)),
            Err(cause) => tracing::error!("the job `{name}` failed: {}", cut(cause)),
        }
        *(if outcome.is_ok() { &mut self.succeeded } else { &mut self.failed }) += 1;
        if let Some(entry) = self.entries.get_mut(name) {
            entry.progress.error = outcome.err().map(cut);
            if outcome.is_err() && entry.job.warning.is_some() {
                self.apologies.push(format!("What was announced ({name}) is cancelled."));
            }
            self.is_changed = true;
        }
    }

    /// Returns what there is to remember, if that has changed since the last call.
    pub(crate) fn take_changed_progress(&mut self) -> Option<BTreeMap<String, Progress>> {
        let all = self.entries.iter().map(|(name, entry)| (name.clone(), entry.progress.clone()));
        std::mem::take(&mut self.is_changed).then(|| all.collect())
    }

    /// Returns the job that is due first, and when.
    pub(crate) fn next(&self) -> Option<(&String, Timestamp)> {
        self.entries.iter().filter_map(|(name, entry)| Some((name, entry.due?))).min_by_key(|(_, due)| *due)
    }

    /// Returns why each job whose last run failed did so, if any did.
    pub(crate) fn error(&self) -> Option<String> {
        let errors = self
            .entries
            .iter()
            .filter_map(|(name, entry)| Some(format!("{name}: {}", entry.progress.error.as_ref()?)));
        errors.reduce(|all, next| format!("{all}; {next}"))
    }

    /// Writes a time as the clocks of the jobs' zone show it.
    pub(crate) fn local(&self, time: Timestamp) -> String {
        time.to_zoned_datetime(self.zone.clone()).strftime("%FT%T%:z").to_string()
    }

    /// Lists the jobs, the next first.
    pub(crate) fn show(&self, now: Timestamp) -> Reply {
        let mut entries: Vec<_> = self.entries.iter().collect();
        entries.sort_by_key(|(_, entry)| entry.due);
        let rows = entries.into_iter().map(|(name, Entry { job, progress, due, .. })| {
            let in_s = due.map(|due| due.duration_since(now).as_secs().max(0) as u64);
            let next = due.map(|due| self.local(due));
            let wait = humantime::format_duration(Duration::from_secs(in_s.unwrap_or(0)));
            let mut text = format!("{}  {name}: {} (in {wait})", next.as_deref().unwrap_or("never"), job.run);
            text.extend(progress.error.as_ref().map(|cause| format!("; its last run failed: {cause}")));
            let last_run = progress.last_run.map(|time| self.local(time));
            let json = json!({
                "name": name, "at": job.at.as_str(), "run": job.run, "next": next, "in_s": in_s,
                "last_run": last_run, "error": progress.error,
            });
            Reply::new(text, json)
        });
        let heading = format!("it is {} in {}", self.local(now), self.zone_name());
        Reply::list("jobs", rows)
            .about(&heading, json!({ "time_zone": self.zone_name(), "now": self.local(now) }))
    }

    fn zone_name(&self) -> &str {
        self.zone.iana_name().unwrap_or("UTC")
    }
}

#[cfg(test)]
mod tests;
