//! A restart, with a countdown that players see.

use std::cell::Cell;
use std::time::{Duration, Instant};

use lambeer_sim::World;
use lambeer_sim::commands::{Outcome, Params, Reply, Span, Words};
use serde_json::json;

const LONGEST: Duration = Duration::from_secs(24 * 60 * 60);

/// Players are warned when so many seconds are left.
const WARNINGS_S: [u64; 9] = [5, 10, 30, 60, 120, 300, 600, 1800, 3600];

/// The argument of `restart`: a delay, or none to cancel.
pub(super) struct When;

impl Params for When {
    type Value = Option<Duration>;

    fn usage(&self) -> String {
        "[10m|cancel]".into()
    }

    fn take(&self, words: &mut Words, world: &World) -> Result<Self::Value, String> {
        match words.peek() {
            None => Ok(Some(Duration::ZERO)),
            Some(word) if word.eq_ignore_ascii_case("cancel") => words.take("cancel").map(|_| None),
            Some(_) => Span(LONGEST).take(words, world).map(Some),
        }
    }
}

/// When the restart is due, and how much was left at the last warning.
#[derive(Default)]
pub(crate) struct Countdown(Cell<Option<(Instant, Duration)>>);

impl Countdown {
    pub(super) fn set(&self, world: &mut World, delay: Option<Duration>) -> Outcome {
        let was_set = self.0.replace(delay.map(|delay| (Instant::now() + delay, delay))).is_some();
        let text = match delay {
            Some(delay) => warning(delay),
            None if was_set => "The restart is cancelled.".to_owned(),
            None => return Err("no restart is planned".into()),
        };
        world.say(&text);
        Ok(Reply::new(text, json!({ "restart_in_s": delay.map(|delay| delay.as_secs_f64()) })))
    }

    pub(crate) fn is_over(&self, now: Instant) -> bool {
        self.0.get().is_some_and(|(due, _)| now >= due)
    }

    /// What to tell players now, if anything.
    pub(crate) fn take_warning(&self, now: Instant) -> Option<String> {
        let (due, warned) = self.0.get()?;
        let mark = WARNINGS_S
            .map(Duration::from_secs)
            .into_iter()
            .find(|mark| now + *mark >= due)
            .filter(|mark| *mark < warned)?;
        self.0.set(Some((due, mark)));
        Some(warning(mark))
    }
}

fn warning(left: Duration) -> String {
    if left.is_zero() {
        "The server is restarting.".into()
    } else {
        format!("The server restarts in {}.", humantime::format_duration(left))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn players_are_warned_once_at_each_mark() {
        let (start, delay) = (Instant::now(), Duration::from_secs(60));
        let countdown = Countdown(Cell::new(Some((start + delay, delay))));
        let warnings: Vec<_> = (0..60)
            .filter_map(|s| Some((s, countdown.take_warning(start + Duration::from_secs(s))?)))
            .collect();
        let expected = [(30, "30s"), (50, "10s"), (55, "5s")]
            .map(|(s, left)| (s, format!("The server restarts in {left}.")));
        assert_eq!(warnings, expected);
        assert!(!countdown.is_over(start + delay / 2) && countdown.is_over(start + delay));
    }
}
