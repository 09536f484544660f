//! Running the scheduled jobs, each as an owner's command.

use std::net::Ipv4Addr;

use jiff::Timestamp;
use lambeer_rcon::Request;

use super::Engine;
use crate::admin::Accounts;

impl Engine {
    /// Gives the warnings that are due, and starts a job if one is.
    pub(super) fn step_jobs(&mut self) {
        let services = self.state.services.clone();
        services.scheduler.borrow_mut().save();
        // A job that is due waits through a restart, and runs after it.
        let is_ending = self.restart.is_some() || self.state.stopping.get();
        if is_ending || services.scheduler.borrow().timetable.is_empty() {
            return;
        }
        let now = Timestamp::now();
        let warnings = services.scheduler.borrow_mut().timetable.advance(now);
        warnings.iter().for_each(|warning| self.say(warning));
        if !self.reloads.is_idle() {
            return;
        }
        let next = services.scheduler.borrow_mut().next_command(now);
        if let Some((line, reply)) = next {
            self.command(Request {
                line,
                from: (Ipv4Addr::UNSPECIFIED, 0).into(),
                account: Accounts::SCHEDULE,
                reply,
            });
        }
    }
}
