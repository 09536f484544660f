//! Webhooks: chosen kinds of history entry, posted to a host's URLs.
//!
//! The world's thread only adds to a queue. Each webhook has a thread of its own that posts it, so one that hangs holds
//! up neither the game nor another webhook. A URL is a secret, so errors and the log give only the webhook's name.
//!
//! This crate is internal to Lambeer: its API may change in any release.

mod message;
mod outbox;
mod post;

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use lambeer_settings::{Settings, Webhook};
use lambeer_sim::history::archive::Record;
use outbox::Outbox;
pub use outbox::Totals;

/// How long a server that is stopping waits for its last entries to be posted.
const TIME_TO_FINISH: Duration = Duration::from_secs(3);

/// Every webhook, by its name. Dropping it posts what is left, if that is quick.
#[derive(Default)]
pub struct Webhooks(Mutex<BTreeMap<String, Arc<Hook>>>);

/// What a webhook's thread shares with the world's.
struct Hook {
    state: Mutex<State>,
    changed: Condvar,
}

struct State {
    settings: Webhook,
    server_name: String,
    outbox: Outbox,
    is_posting: bool,
    is_removed: bool,
}

impl Webhooks {
    /// Starts, changes and ends webhooks to match the settings. One that keeps its name keeps what it has yet to post,
    /// so mending a wrong URL loses nothing.
    pub fn apply(&self, settings: &Settings) {
        let mut hooks = locked(&self.0);
        for (_, hook) in hooks.extract_if(.., |name, _| !settings.webhooks.contains_key(name)) {
            hook.change(|state| state.is_removed = true);
        }
        for (name, wanted) in &settings.webhooks {
            let hook = hooks.entry(name.clone()).or_insert_with(|| Hook::start(name, wanted));
            hook.change(|state| {
                if state.settings.url != wanted.url {
                    state.outbox.forget_failures();
                }
                state.settings = wanted.clone();
                state.server_name.clone_from(&settings.game.name);
            });
        }
    }

    /// Queues an entry for each webhook that wants its kind. It never waits for the network.
    pub fn offer(&self, record: &Record) {
        for hook in locked(&self.0).values() {
            let mut state = locked(&hook.state);
            if state.settings.kinds.iter().any(|kind| *kind == record.kind) {
                let was_empty = state.outbox.due_at().is_none();
                state.outbox.push(record.clone(), Instant::now());
                if was_empty {
                    hook.changed.notify_all();
                }
            }
        }
    }

    /// Returns what is wrong with each webhook that is not getting its entries, if any is not.
    pub fn error(&self) -> Option<String> {
        let hooks = locked(&self.0);
        let error = |(name, hook): (&String, &Arc<Hook>)| {
            Some(format!("{name}: {}", locked(&hook.state).outbox.error()?))
        };
        hooks.iter().filter_map(error).reduce(|all, next| format!("{all}; {next}"))
    }

    /// Returns each webhook's name and counts.
    pub fn totals(&self) -> Vec<(String, Totals)> {
        locked(&self.0).iter().map(|(name, hook)| (name.clone(), locked(&hook.state).outbox.totals)).collect()
    }
}

impl Drop for Webhooks {
    fn drop(&mut self) {
        let deadline = Instant::now() + TIME_TO_FINISH;
        let hooks = locked(&self.0);
        hooks.values().for_each(|hook| hook.change(|state| state.outbox.stop_gathering(Instant::now())));
        for hook in hooks.values() {
            let is_busy =
                |state: &mut State| state.is_posting || state.outbox.due_at().is_some_and(|at| at < deadline);
            let patience = deadline.saturating_duration_since(Instant::now());
            drop(hook.changed.wait_timeout_while(locked(&hook.state), patience, is_busy));
            hook.change(|state| state.is_removed = true);
        }
    }
}

impl Hook {
    fn start(name: &str, settings: &Webhook) -> Arc<Self> {
        let state = State {
            settings: settings.clone(),
            server_name: String::new(),
            outbox: Outbox::default(),
            is_posting: false,
            is_removed: false,
        };
        let hook = Arc::new(Self { state: state.into(), changed: Condvar::new() });
        let served = hook.clone();
        let name = name.to_owned();
        std::thread::spawn(move || served.serve(&name));
        hook
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut locked(&self.state));
        self.changed.notify_all();
    }

    fn serve(&self, name: &str) {
        let agent = post::agent();
        let mut logged = None;
        while let Some(mut state) = self.wait_until_due() {
            let batch = state.outbox.take_batch();
            let Webhook { url, format, .. } = state.settings.clone();
            let server_name = state.server_name.clone();
            state.is_posting = true;
            drop(state);

            let (body, count) = message::write(format, &server_name, &batch);
            let answer = post::send(&agent, &url, &body);
            self.change(|state| {
                state.is_posting = false;
                state.outbox.settle(batch, count, answer, Instant::now());
            });
            let error = locked(&self.state).outbox.error();
            match &error {
                _ if error == logged => {}
                Some(error) => tracing::warn!("the webhook `{name}` is failing: {error}"),
                None => tracing::info!("the webhook `{name}` works again"),
            }
            logged = error;
        }
    }

    /// Returns `None` once the webhook has been removed.
    fn wait_until_due(&self) -> Option<MutexGuard<'_, State>> {
        let mut state = locked(&self.state);
        while !state.is_removed {
            let wait = state
                .outbox
                .due_at()
                .map_or(Duration::MAX, |at| at.saturating_duration_since(Instant::now()));
            if wait.is_zero() {
                return Some(state);
            }
            state = self.changed.wait_timeout(state, wait).unwrap_or_else(PoisonError::into_inner).0;
        }
        None
    }
}

/// A panic on one webhook's thread must not take the world's down with it.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
