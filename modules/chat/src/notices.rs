//! What the host has the server say: the message of the day, and timed announcements.

use std::time::Duration;

use lambeer_sim::commands::is_printable;
use lambeer_sim::events::Joined;
use lambeer_sim::rules::{Bounded, RuleError};
use lambeer_sim::{Phase, Setup, World};
use serde::Deserialize;

use crate::{Chat, Tuning};

/// More than these would scroll off a player's screen.
const MAX_MOTD_LINES: usize = 20;
const MAX_LINE_CHARACTERS: usize = 500;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Announcements {
    every_s: Bounded<1, 31_536_000>,
    lines: Vec<String>,
}

pub(crate) fn declare(setup: &mut Setup<Chat>, tuning: &Tuning) -> Result<(), RuleError> {
    if motd_lines(tuning).count() > MAX_MOTD_LINES {
        return Err(setup.bad_rule("motd", format!("may have {MAX_MOTD_LINES} lines at most")));
    }
    motd_lines(tuning).try_for_each(check_line).map_err(|problem| setup.bad_rule("motd", problem))?;
    if tuning.motd.replace("{name}", "").contains('{') {
        setup.doubt(setup.bad_rule("motd", "only {name} is filled in"));
    }
    for (index, line) in tuning.announcements.lines.iter().enumerate() {
        check_line(line)
            .map_err(|problem| setup.bad_rule(&format!("announcements.lines[{index}]"), problem))?;
    }
    setup.on(greet);
    setup.each_tick(Phase::Act, announce);
    Ok(())
}

fn motd_lines(tuning: &Tuning) -> impl Iterator<Item = &str> {
    tuning.motd.lines().map(str::trim).filter(|line| !line.is_empty())
}

fn check_line(line: &str) -> Result<(), String> {
    if !(1..=MAX_LINE_CHARACTERS).contains(&line.trim().chars().count()) {
        Err(format!("a line must have from 1 to {MAX_LINE_CHARACTERS} characters"))
    } else if !is_printable(line) {
        Err("a line has a character that cannot be shown, such as a tab or a line end".into())
    } else {
        Ok(())
    }
}

fn greet(chat: &Chat, world: &mut World, joined: &Joined) {
    for line in motd_lines(&chat.tuning) {
        world.tell(joined.actor, &line.replace("{name}", world.actors[joined.actor].name()));
    }
}

/// The line follows from the world's time, so a restart goes on with the next one and nothing needs saving.
fn announce(chat: &Chat, world: &mut World) {
    let Announcements { every_s, lines } = &chat.tuning.announcements;
    let clock = world.clock();
    // Hours that an admin skips would otherwise flood everybody's chat.
    if lines.is_empty() || clock.is_advancing() {
        return;
    }
    let periods = |time: Duration| (time.as_nanos() / every_s.duration().as_nanos()) as usize;
    let before = periods(clock.now() - clock.elapsed());
    if periods(clock.now()) != before {
        world.say(&lines[before % lines.len()]);
    }
}
