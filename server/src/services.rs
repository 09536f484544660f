//! The parts of a server that outlast a restart or a wipe, so that neither cuts their work short.

use std::cell::RefCell;
use std::sync::Arc;

use jiff::Timestamp;
use lambeer_webhooks::Webhooks;

use crate::admin::restart::Restart;
use crate::configure::Configuration;
use crate::data_dir::DataDir;
use crate::schedule::Scheduler;
use crate::store::OffSite;

pub(crate) struct Services {
    pub(crate) scheduler: RefCell<Scheduler>,
    pub(crate) webhooks: Arc<Webhooks>,
    pub(crate) off_site: OffSite,
    /// Why the last wipe did not happen, if it did not.
    pub(crate) wipe_error: RefCell<Option<String>>,
}

impl Services {
    pub(crate) fn start(data: &DataDir) -> Self {
        Self {
            scheduler: Scheduler::open(data).into(),
            webhooks: Arc::default(),
            off_site: OffSite::start(),
            wipe_error: RefCell::default(),
        }
    }

    /// Puts settings in force.
    pub(crate) fn apply(&self, configuration: &Configuration) {
        self.scheduler.borrow_mut().timetable.apply(&configuration.settings, Timestamp::now());
        self.webhooks.apply(&configuration.settings);
        self.off_site.uploads().set_program(configuration.backup_program());
    }

    /// Reports a restart or a wipe that has failed after its command had replied.
    pub(crate) fn note_failed(&self, restart: &Restart, cause: &str) {
        tracing::error!("the planned {} is cancelled: {cause}", restart.noun());
        if restart.wipes {
            self.wipe_error.replace(Some(cause.to_owned()));
        }
        if let Some(job) = &restart.job {
            self.scheduler.borrow_mut().fail_later(job, cause);
        }
    }
}
