//! Running the scheduled jobs, each as an owner's command.

use std::net::Ipv4Addr;
use std::time::Instant;

use jiff::Timestamp;
use lambeer_rcon::Request;

use super::Engine;
use crate::admin::Accounts;

impl Engine {
    /// Calls off the countdown of a job that has been changed or removed, or a job that was only tried would still wipe.
    fn follow_countdown(&mut self) {
        let planned =
            self.state.countdown.borrow().planned(Instant::now()).map(|(planned, _)| planned.clone());
        let job = planned.as_ref().and_then(|planned| planned.job.as_ref());
        let is_wanted = self.state.services.scheduler.borrow_mut().timetable.follow_countdown(job);
        if let Some(planned) = planned.filter(|_| !is_wanted) {
            tracing::info!("the planned {} is cancelled, because its job has changed", planned.noun());
            self.state.countdown.borrow_mut().cancel(planned.wipes);
            self.say(&planned.cancellation());
        }
    }

    /// Gives the warnings that are due, and starts a job if one is.
    pub(super) fn step_jobs(&mut self) {
        let services = self.state.services.clone();
        services.scheduler.borrow_mut().save();
        // A job that is due waits through a restart, and runs after it.
        let is_ending = self.restart.is_some() || self.state.stopping.get();
        if is_ending {
            return;
        }
        self.follow_countdown();
        if services.scheduler.borrow().timetable.is_empty() {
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
