//! Fast-forwarding the world, and telling the admin who died on the way.

use std::time::Duration;

use serde_json::{Value, json};

use crate::commands::{Outcome, Reply, rounded};
use crate::host::prelude::*;
use crate::{ActorId, Name, World};

/// More deaths than this are only counted, so that the reply fits its one page.
const MAX_LISTED: usize = 20;

/// What is remembered of one advance.
pub(crate) struct Advance {
    span: Duration,
    from: Duration,
    to: Duration,
    /// The world time that it has reached. A pause leaves this short of `to`.
    reached: Duration,
    is_ticking: bool,
    /// A line and an object for each of the first deaths.
    listed: Vec<(String, Value)>,
    deaths: usize,
}

impl World {
    /// Begins an advance, which the host then runs between frames.
    pub(crate) fn begin_advance(&mut self, span: Duration) -> Outcome {
        let clock = &mut self.clock;
        if clock.is_advancing() {
            return Err(
                "an advance is still running; `status` shows when it is over, and Lambeer.Pause ends it"
                    .into(),
            );
        }
        clock.ticks_to_advance = clock.ticks_in(span);
        let from = clock.now();
        let to = clock.advancing_to();
        self.last_advance =
            Some(Advance { span, from, to, reached: from, is_ticking: false, listed: Vec::new(), deaths: 0 });
        // The host asks again for what to reply, so only the audit log shows this.
        let begun = Reply::new(format!("advancing {}", humantime::format_duration(span)), json!({}));
        Ok(begun.or_meanwhile(self.describe_advance()?))
    }

    /// Runs up to `ticks` of a pending advance.
    pub(crate) fn advance(&mut self, ticks: u64) {
        for _ in 0..ticks.min(self.clock.ticks_to_advance) {
            self.clock.ticks_to_advance -= 1;
            self.last_advance.iter_mut().for_each(|advance| advance.is_ticking = true);
            self.on_record(Self::tick);
            if let Some(advance) = &mut self.last_advance {
                advance.is_ticking = false;
                advance.reached = self.clock.now();
            }
        }
    }

    /// Notes a death, which `text` tells of, if it comes in a tick of an advance.
    pub(super) fn note_death_in_advance(&mut self, player: ActorId, cause: Name, text: &str) {
        let Some(advance) = self.last_advance.as_mut().filter(|advance| advance.is_ticking) else { return };
        advance.deaths += 1;
        if advance.listed.len() < MAX_LISTED {
            let after_s = (self.clock.now() - advance.from).as_secs_f64();
            let after = humantime::format_duration(Duration::from_secs(after_s.round() as u64));
            let name = self.actors[player].name();
            let json = json!({ "id": player, "name": name, "cause": cause, "after_s": rounded(after_s) });
            advance.listed.push((format!("after {after}: {text}"), json));
        }
    }

    /// Says how the last advance went, or how far it has got.
    #[doc(hidden)]
    pub fn describe_advance(&self) -> Outcome {
        let advance =
            self.last_advance.as_ref().ok_or("DURATION is missing; there has been no advance to tell of")?;
        let is_running = self.clock.is_advancing();
        let span = humantime::format_duration(advance.span);
        let [before, after] = [advance.from, if is_running { advance.to } else { advance.reached }]
            .map(|time| rounded(time.as_secs_f64()));
        let mut lines = vec![if is_running {
            let done =
                humantime::format_duration(Duration::from_secs((advance.reached - advance.from).as_secs()));
            format!(
                "still advancing {span}, with {done} done; `status` shows when it is over, and `Advance` alone who has died"
            )
        } else if advance.reached < advance.to {
            format!("the advance of {span} was ended early: world time {before} s -> {after} s")
        } else {
            format!("advanced {span}: world time {before} s -> {after} s")
        }];
        lines.extend(advance.listed.iter().map(|(line, _)| line.clone()));
        if advance.deaths > MAX_LISTED {
            lines.push(format!("and {} more; `history kind death` lists them", advance.deaths - MAX_LISTED));
        }
        let deaths: Vec<_> = advance.listed.iter().map(|(_, json)| json).collect();
        let json = json!({
            "before": before, "after": after, "advancing": is_running, "died": advance.deaths, "deaths": deaths,
        });
        Ok(Reply::new(lines.join("\n"), json))
    }
}
