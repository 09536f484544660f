//! Running admins' lines.

use super::{ClientSink, Game};
use crate::commands::{self, Role};
use crate::host::journal::Step;
use crate::host::{Answer, Caller, Draft};

/// How a host gives a game the lines that admins send.
#[easy_ext::ext(Administration)]
pub impl Game {
    /// Runs an owner's command line.
    fn command(&mut self, line: &str, out: &mut dyn ClientSink) -> Answer {
        self.command_as(Role::Owner.into(), line, out)
    }

    /// Runs a command line, if the caller's role has it.
    fn command_as(&mut self, caller: Caller, line: &str, out: &mut dyn ClientSink) -> Answer {
        self.world.caller = caller;
        let answer = commands::run(&mut self.world, line, self.blueprint.page_bytes);
        if let Some(module) = answer.ran_in.filter(|_| answer.is_change) {
            let is_the_hosts = self.blueprint.host.as_ref().is_some_and(|host| host.name() == module);
            self.journal
                .note(|| if is_the_hosts { Step::Settle } else { Step::Command(answer.line.clone()) });
        }
        self.flush_outbox(out);
        answer
    }

    /// Runs a line, or one step of it, if it is a query. Any other line is for [`Administration::command_as`].
    fn query(&mut self, caller: Caller, line: &str) -> Option<Draft> {
        self.world.caller = caller;
        commands::query(&mut self.world, line, self.blueprint.page_bytes)
    }

    /// Turns cheats on or off.
    fn allow_cheats(&mut self, cheats: bool) {
        self.world.allows_cheats = cheats;
    }

    /// Sets how many players may be online, and how many may wait. Any beyond that who are there already stay, except
    /// that a queue which is turned off is emptied.
    fn set_capacity(&mut self, players: usize, waiting: usize) {
        self.blueprint.max_players = players;
        self.blueprint.max_waiting = waiting;
    }
}
