//! A restart or a wipe, with a countdown that players see.

use std::time::{Duration, Instant};

use lambeer_sim::World;
use lambeer_sim::commands::{Params, Span, Words};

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

/// The arguments of `wipe`: a delay and perhaps a seed, or none to cancel. The delay cannot be left out, so that the
/// bare word destroys nothing.
pub(super) struct WipeWhen;

impl Params for WipeWhen {
    type Value = Option<(Duration, Option<u64>)>;

    fn usage(&self) -> String {
        "now|10m|cancel [seed N|random]".into()
    }

    fn take(&self, words: &mut Words, world: &World) -> Result<Self::Value, String> {
        let delay = match words.peek() {
            None => return Err("say when: `wipe now`, or with a countdown, as in `wipe 10m`".into()),
            Some(word) if word.eq_ignore_ascii_case("now") => {
                words.take("now").map(|_| Some(Duration::ZERO))?
            }
            Some(_) => When.take(words, world)?,
        };
        let Some(delay) = delay else { return Ok(None) };
        if !words.peek().is_some_and(|word| word.eq_ignore_ascii_case("seed")) {
            return Ok(Some((delay, None)));
        }
        words.take("seed")?;
        let seed = match words.take("the seed")? {
            // A short one is easier to pass on.
            word if word.eq_ignore_ascii_case("random") => rand::random::<u32>().into(),
            word => {
                word.parse().map_err(|_| format!("the seed is a whole number or `random`, not `{word}`"))?
            }
        };
        if world.map().name != "island" {
            return Err(format!("only the island depends on a seed, and the map is `{}`", world.map().name));
        }
        Ok(Some((delay, Some(seed))))
    }
}

/// What is to happen between this run and the next.
#[derive(Clone, Default)]
pub(crate) struct Restart {
    pub(crate) wipes: bool,
    /// The seed of the new world, unless it keeps the present one.
    pub(crate) seed: Option<u64>,
    /// The scheduled job that asked for it, which is to blame if it fails later.
    pub(crate) job: Option<String>,
}

impl Restart {
    pub(crate) fn noun(&self) -> &'static str {
        if self.wipes { "wipe" } else { "restart" }
    }

    /// Returns what players are told when it is called off.
    pub(crate) fn cancellation(&self) -> String {
        format!("The {} is cancelled.", self.noun())
    }

    fn warning(&self, left: Duration) -> String {
        let time = humantime::format_duration(left);
        match (self.wipes, left.is_zero()) {
            (false, true) => "The server is restarting.".into(),
            (false, false) => format!("The server restarts in {time}."),
            (true, true) => "The world is being wiped.".into(),
            (true, false) => format!("The world is wiped in {time}."),
        }
    }
}

/// The restart that is planned, if one is.
#[derive(Default)]
pub(crate) struct Countdown(Option<Planned>);

struct Planned {
    restart: Restart,
    due: Instant,
    /// How much was left at the last warning.
    warned: Duration,
}

impl Countdown {
    /// Starts the countdown, in place of any earlier one, and returns what to tell players.
    pub(crate) fn start(&mut self, restart: Restart, now: Instant, delay: Duration) -> String {
        let replaced = self.0.take().filter(|earlier| earlier.restart.wipes != restart.wipes);
        let mut text = replaced.map(|earlier| earlier.restart.cancellation() + " ").unwrap_or_default();
        text += &restart.warning(delay);
        self.0 = Some(Planned { restart, due: now + delay, warned: delay });
        text
    }

    /// Returns why `restart` must not take the place of what is planned, if it must not.
    pub(crate) fn obstacle_to(&self, restart: &Restart) -> Option<&'static str> {
        let planned = &self.0.as_ref()?.restart;
        if planned.wipes && !restart.wipes {
            Some("a wipe is planned, and a restart would call it off; `wipe cancel` first")
        } else if planned.job.is_some() && planned.job == restart.job {
            Some("its last countdown is still running, and would never end if each run began it again")
        } else {
            None
        }
    }

    /// Returns what is planned, and how long is left.
    pub(crate) fn planned(&self, now: Instant) -> Option<(&Restart, Duration)> {
        self.0.as_ref().map(|planned| (&planned.restart, planned.due.saturating_duration_since(now)))
    }

    /// Stops the countdown, if it is to a wipe or if it is not, as `wipes` says.
    pub(crate) fn cancel(&mut self, wipes: bool) -> Option<Restart> {
        self.0.take_if(|planned| planned.restart.wipes == wipes).map(|planned| planned.restart)
    }

    /// Returns what was planned, once, when the time is up.
    pub(crate) fn take_end(&mut self, now: Instant) -> Option<Restart> {
        self.0.take_if(|planned| now >= planned.due).map(|planned| planned.restart)
    }

    /// Returns what to tell players now, if anything.
    pub(crate) fn take_warning(&mut self, now: Instant) -> Option<String> {
        let planned = self.0.as_mut()?;
        planned.warned = WARNINGS_S
            .map(Duration::from_secs)
            .into_iter()
            .find(|mark| now + *mark >= planned.due)
            .filter(|mark| *mark < planned.warned)?;
        Some(planned.restart.warning(planned.warned))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn players_are_warned_once_at_each_mark() {
        let start = Instant::now();
        let delay = Duration::from_secs(60);
        let mut countdown = Countdown::default();
        countdown.start(Restart::default(), start, delay);
        let warnings: Vec<_> = (0..60)
            .filter_map(|s| Some((s, countdown.take_warning(start + Duration::from_secs(s))?)))
            .collect();
        let expected = [(30, "30s"), (50, "10s"), (55, "5s")]
            .map(|(s, left)| (s, format!("The server restarts in {left}.")));
        assert_eq!(warnings, expected);
        assert!(
            countdown.take_end(start + delay / 2).is_none() && countdown.take_end(start + delay).is_some()
        );
    }
}
