//! What the server's own commands share with the engine.

use std::cell::{Cell, OnceCell, RefCell};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use lambeer_rcon::Logins;
use lambeer_sim::World;
use lambeer_sim::commands::{Outcome, Reply};
use serde_json::json;

use super::admission::Admission;
use super::audit::Audit;
use super::restart::{Countdown, Restart};
use super::world_status::Terms;
use super::{Access, Accounts, WorldStatus};
use crate::configure::Configuration;
use crate::data_dir::DataDir;
use crate::history::Historian;
use crate::perf::Perf;
use crate::services::Services;

/// Slow work that a command has just asked the engine to carry out.
pub(crate) enum Deferred {
    Save,
    Reload(ReloadKind),
    Backup(PathBuf),
    /// A file that is being written.
    Write(JoinHandle<anyhow::Result<()>>),
}

/// A command that the engine carries out, because it reads the host's files again or must wait for one that does.
pub(crate) enum ReloadKind {
    /// With the name of the only script whose file is to be read, if one was given.
    Reload(Option<String>),
    Restart(Restart, Duration),
    CancelRestart {
        wipes: bool,
    },
}

/// The state that the server's own commands share with the engine.
pub(crate) struct ServerState {
    /// The settings that are in force.
    pub(crate) configuration: RefCell<Configuration>,
    pub(crate) perf: RefCell<Perf>,
    pub(super) started: Instant,
    /// What `game.threads` came to on this machine.
    pub(super) threads: usize,
    pub(crate) data: DataDir,
    /// When the newest frame was due.
    pub(crate) frame_due: Cell<Instant>,
    pub(crate) stopping: Cell<bool>,
    pub(crate) world_status: WorldStatus,
    pub(crate) accounts: RefCell<Accounts>,
    /// What the admin ports know of the accounts.
    pub(crate) logins: Arc<Logins>,
    /// It is started once the world is open, which is before any command can run.
    pub(crate) historian: OnceCell<Historian>,
    pub(crate) audit: Audit,
    pub(crate) access: RefCell<Access>,
    pub(super) admission: RefCell<Admission>,
    pub(crate) deferred: Cell<Option<Deferred>>,
    /// Set when the query that has just been run is `reload --dry-run`, which the engine carries out.
    pub(crate) wants_dry_run: Cell<bool>,
    pub(crate) is_backing_up: Cell<bool>,
    pub(crate) backup_error: RefCell<Option<String>>,
    pub(crate) countdown: RefCell<Countdown>,
    pub(crate) services: Rc<Services>,
}

impl ServerState {
    pub(crate) fn new(
        configuration: Configuration,
        data: &DataDir,
        accounts: Accounts,
        access: Access,
        services: Rc<Services>,
    ) -> Self {
        let started = Instant::now();
        Self {
            threads: crate::launch::threads(&configuration.settings),
            admission: Admission::new(&configuration.settings).into(),
            configuration: configuration.into(),
            perf: RefCell::default(),
            started,
            frame_due: Cell::new(started),
            stopping: Cell::new(false),
            world_status: WorldStatus::default(),
            accounts: accounts.into(),
            logins: Arc::new(Logins::new(Vec::new())),
            historian: OnceCell::new(),
            audit: Audit::new(data.file("audit.log")),
            access: RefCell::new(access),
            data: data.clone(),
            deferred: Cell::new(None),
            wants_dry_run: Cell::new(false),
            is_backing_up: Cell::new(false),
            backup_error: RefCell::new(None),
            countdown: RefCell::default(),
            services,
        }
    }

    pub(crate) fn historian(&self) -> &Historian {
        self.historian.get().expect("the history is started with the world")
    }

    /// Tells every part outside the game of the settings and accounts that are in force.
    pub(crate) fn spread_settings(&self, world: &World) {
        let settings = &self.configuration.borrow().settings;
        self.admission.borrow_mut().apply(settings);
        self.historian().apply(settings);
        self.world_status.publish_terms(Terms::of(settings));
        self.logins.replace(self.accounts.borrow().logins(world));
    }

    /// Returns what is not on the disk, and why, if a write has failed.
    pub(crate) fn unsaved(&self) -> Option<String> {
        let world = self.world_status.save_error().map(|cause| ("the world's latest play", cause));
        let lists = self.access.borrow().error().map(|cause| ("the bans and the allow list", cause));
        world.or(lists).map(|(what, cause)| format!("{what} cannot be saved: {cause}"))
    }

    /// The engine gives the reply, once it knows how that went.
    pub(super) fn defer_reload(&self, kind: ReloadKind) -> Outcome {
        self.deferred.set(Some(Deferred::Reload(kind)));
        Ok(Reply::new("", json!({})))
    }
}
