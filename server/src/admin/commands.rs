//! The commands that are about the server, and not the game.

use std::cell::{Cell, OnceCell, RefCell};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use lambeer_rcon::Logins;
use lambeer_sim::commands::{Choice, Command, Optional, Outcome, Reply, Role, rounded};
use lambeer_sim::history::EntryKind;
use lambeer_sim::host::prelude::*;
use lambeer_sim::{Plugin, Setup, World};
use serde_json::json;

use super::admission::Admission;
use super::audit::Audit;
use super::restart::When;
use super::world_status::Terms;
use super::{Access, Accounts, WorldStatus, moderation, whois};
use crate::configure::Configuration;
use crate::data_dir::DataDir;
use crate::history::Historian;
use crate::perf::Perf;
use crate::store::Backups;

const NAME: &str = "server";

/// Slow work that a command has just asked the engine to carry out.
pub(crate) enum Deferred {
    Save,
    Reload(ReloadKind),
    Backup(PathBuf),
    /// A file that is being written.
    Write(JoinHandle<anyhow::Result<()>>),
}

/// A command that the engine carries out, because it reads the host's files again or must wait for one that does.
#[derive(Clone, Copy)]
pub(crate) enum ReloadKind {
    Reload,
    Restart(Duration),
    CancelRestart,
}

/// The state that the server's own commands share with the engine.
pub(crate) struct ServerState {
    /// The settings that are in force.
    pub(crate) configuration: RefCell<Configuration>,
    pub(crate) perf: RefCell<Perf>,
    started: Instant,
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
    pub(crate) is_backing_up: Cell<bool>,
    pub(crate) backup_error: RefCell<Option<String>>,
}

impl ServerState {
    pub(crate) fn new(
        configuration: Configuration,
        data: &DataDir,
        accounts: Accounts,
        access: Access,
    ) -> Self {
        let started = Instant::now();
        Self {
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
            is_backing_up: Cell::new(false),
            backup_error: RefCell::new(None),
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
    fn defer_reload(&self, kind: ReloadKind) -> Outcome {
        self.deferred.set(Some(Deferred::Reload(kind)));
        Ok(Reply::new("", json!({})))
    }
}

pub(crate) fn commands(state: Rc<ServerState>) -> Plugin {
    Plugin::new(NAME, move |setup| {
        declare(setup);
        Ok(state.clone())
    })
}

/// Returns the server's commands as names alone, so that roles can be checked without starting it.
pub(crate) fn command_names() -> Plugin {
    Plugin::never_run(NAME, declare)
}

fn declare(setup: &mut Setup<Rc<ServerState>>) {
    setup.command(Command::query("status", "Shows the server's state."), (), |state, world, ()| {
        show(state, world)
    });
    setup.command(
        Command::change("save", "Saves the world now, and says whether that worked.").needs(Role::Moderator),
        (),
        |state, _, ()| save(state),
    );
    setup.command(
        Command::change("backup", "Saves the world, and copies it to the backups folder."),
        (),
        |state, _, ()| backup(state),
    );
    let perf = Command::query("perf", "Shows the last minute's tick times, by module, and the worst ticks.");
    setup.command(perf, (), |state, _, ()| Ok(state.perf.borrow().show(Instant::now())));
    setup.command(Command::query("whoami", "Shows your account and its role."), (), |_, world, ()| {
        Ok(Reply::fields(json!({ "account": world.caller().account, "role": world.caller().role })))
    });
    let reload = Command::change(
        "reload",
        "Reads the rules, the accounts and the settings for joining again, and applies them all or none.",
    );
    setup.command(reload, (), |state, _, ()| state.defer_reload(ReloadKind::Reload));
    setup.command(
        Command::change("stop", "Saves the world and stops the server.").or(&["quit", "exit"]),
        Optional(Choice("force", vec![("force", ())])),
        |state, _, force| stop(state, force.is_some()),
    );
    let restart = Command::change(
        "restart",
        "Saves, reads the settings again and restarts: at once, or after a countdown.",
    );
    setup.command(restart, When, |state, _, delay| {
        state.defer_reload(delay.map_or(ReloadKind::CancelRestart, ReloadKind::Restart))
    });
    let audit = Command::query("audit log", "Shows who has run what, newest first.").needs(Role::Moderator);
    setup.command(audit, (), |state, _, ()| Ok(state.audit.show()));
    Admission::declare(setup, |state| (&state.admission, &state.access));
    moderation::declare(setup);
    whois::declare(setup);
    setup.history_kind(
        EntryKind::new("admin", "An admin ran a command that changes something.").shown_with("audit log"),
    );
    setup.history_kind(EntryKind::new("server", "The server started."));
}

fn show(state: &ServerState, world: &World) -> Outcome {
    let clock = world.clock();
    let game = &state.configuration.borrow().settings.game;
    Ok(Reply::fields(json!({
        "name": game.name,
        "version": env!("CARGO_PKG_VERSION"),
        "map": world.map().name,
        "players": world.actors.active().count(),
        "max_players": game.max_players,
        "tick_rate": clock.tick_rate(),
        "uptime_s": state.started.elapsed().as_secs(),
        "world_time_s": rounded(clock.now().as_secs_f64()),
        "paused": clock.is_paused(),
        "advancing": clock.is_advancing(),
        "save_error": state.world_status.save_error(),
        "backup_error": *state.backup_error.borrow(),
        "access_error": state.access.borrow().error(),
        "history_error": state.historian().error(),
        "frame": clock.frame(),
        "frame_age_ms": rounded(state.frame_due.get().elapsed().as_secs_f64() * 1000.0),
    })))
}

fn stop(state: &ServerState, is_forced: bool) -> Outcome {
    if let Some(cause) = state.unsaved().filter(|_| !is_forced) {
        return Err(format!("{cause}; mend that first, or lose it with `stop force`"));
    }
    // It goes before the reply does, so that the admin's next program waits for this one to end.
    state.data.remove_run_file();
    state.stopping.set(true);
    Ok(Reply::new("saving and stopping", json!({ "stopping": true })))
}

fn save(state: &ServerState) -> Outcome {
    state.deferred.set(Some(Deferred::Save));
    let meanwhile =
        Reply::new("still saving; `status` shows save_error if that fails", json!({ "saved": false }));
    Ok(Reply::new("saved", json!({ "saved": true })).or_meanwhile(meanwhile))
}

fn backup(state: &ServerState) -> Outcome {
    if state.is_backing_up.get() {
        return Err("a backup is still being written".into());
    }
    let path = Backups::manual_path(&state.data);
    let file = path.display().to_string();
    state.deferred.set(Some(Deferred::Backup(path)));
    let meanwhile = Reply::new(
        format!("still writing {file}; the log will say how it went"),
        json!({ "file": file, "done": false }),
    );
    Ok(Reply::new(format!("backed up to {file}"), json!({ "file": file, "done": true }))
        .or_meanwhile(meanwhile))
}
