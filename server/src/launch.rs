//! From settings to a running server, and back to a stopped one.

use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::time::Instant;

use anyhow::{Context, anyhow};
use lambeer_rcon::Feed;
use lambeer_settings::Settings;
use lambeer_sim::host::prelude::*;
use lambeer_sim::{Blueprint, Map, Plugin};
use lambeer_transport::{Driver, Identity, Options, UdpLink};

use crate::admin::restart::Restart;
use crate::admin::{self, Access, Accounts, Agones, Console, Entrance, Listeners, Responder, ServerState};
use crate::configure::Configuration;
use crate::data_dir::{DataDir, RunFile};
use crate::engine::Engine;
use crate::failure::Failure;
use crate::history::Historian;
use crate::host::Host;
use crate::logging::Log;
use crate::services::Services;
use crate::signals::Signals;
use crate::store::{self, Backups};
use crate::telemetry::Telemetry;
use crate::{Modules, disk, journal};

pub(crate) fn blueprint(settings: &Settings, modules: Vec<Plugin>) -> Result<Blueprint, Failure> {
    let map = Map::load(&settings.world.map, settings.world.seed)
        .context("world.map")
        .map_err(Failure::settings)?;
    let mut blueprint = Blueprint::new(map, modules);
    blueprint.disabled.clone_from(&settings.modules.disabled);
    blueprint.rules.clone_from(&settings.rules);
    blueprint.tick_rate = settings.game.tick_rate;
    blueprint.max_players = settings.game.max_players as usize;
    blueprint.max_waiting = settings.game.queue as usize;
    blueprint.max_characters = settings.game.max_characters as usize;
    blueprint.view_distance_m = settings.game.view_distance_m;
    blueprint.hide_unseen = settings.game.hide_unseen;
    blueprint.snapshot_bytes = settings.game.snapshot_bytes;
    blueprint.cheats = settings.rcon.cheats;
    blueprint.page_bytes = settings.rcon.page_bytes;
    blueprint.secret_seed = rand::random();
    Ok(blueprint)
}

/// Returns the host's own certificate, if the settings name one.
pub(crate) fn supplied_identity(settings: &Settings) -> Option<Result<Identity, Failure>> {
    let (certificate, key) = settings.game.certificate.as_ref().zip(settings.game.key.as_ref())?;
    Some(Identity::load(certificate, key).context("game.certificate and game.key").map_err(Failure::settings))
}

/// Returns the certificate in the data directory, made first if there is none.
fn kept_identity(data: &DataDir) -> anyhow::Result<Identity> {
    let file = data.file("server.pem");
    let is_new = !file.exists();
    let identity = Identity::load_or_create(&file).context("the server's certificate")?;
    if is_new {
        disk::hand_over(&file)?;
    }
    Ok(identity)
}

/// Turns a panic in `work` into a failure that names the module, if one was running.
pub(crate) fn blaming(work: impl FnOnce() -> Result<(), Failure>) -> Result<(), Failure> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        let culprit = lambeer_sim::host::blame::take_culprit()
            .map_or("the server".into(), |module| format!("the module `{module}`"));
        Err(anyhow!("{culprit} panicked; nothing was saved after that").into())
    })
}

/// Hosts the world, with the settings that `load` reads at each start, until it is told to stop.
pub(crate) fn run(
    load: impl Fn() -> Result<Configuration, Failure>,
    data: &DataDir,
    modules: &Modules,
    agones: &mut Option<Agones>,
) -> Result<(), Failure> {
    let signals = Signals::watch().context("cannot watch for signals")?;
    lambeer_transport::sharpen_timers();
    let mut configuration = load()?;
    let _log = Log::start(&configuration.settings.log);
    let console = Console::start();
    *agones = Agones::from_environment().map_err(Failure::settings)?;
    // A wrong map is reported before the data directory is made.
    let mut plan = blueprint(&configuration.settings, modules.plugins())?;
    // It is held through restarts, so that no `wipe` slips in between two runs.
    let _lock = data.lock()?;
    let services = Rc::new(Services::start(data));
    loop {
        if let Some(seed) = store::own_seed(&data.file(store::WORLD_FILE)) {
            tracing::info!("a wipe gave this world the seed {seed}, so world.seed is not used");
            configuration.settings.world.seed = seed;
            plan = blueprint(&configuration.settings, modules.plugins())?;
        }
        let played = configuration.settings.world.clone();
        let restart = host(configuration, plan, data, console.clone(), agones.as_ref(), &signals, &services)?;
        // Players have been told of a wipe, so a signal waits for it.
        let Some(restart) = restart.filter(|restart| restart.wipes || !signals.has_come()) else {
            return Ok(());
        };
        configuration = load()?;
        if restart.wipes {
            let _must_finish = signals.playing();
            if let Err(error) = wipe(&restart, &configuration, data, modules, &services) {
                services.note_failed(&restart, &format!("{error:#}"));
                // The settings may name a map that was meant for the new world.
                configuration.settings.world.map = played.map;
                configuration.settings.world.seed = played.seed;
            }
        }
        if signals.has_come() {
            return Ok(());
        }
        plan = blueprint(&configuration.settings, modules.plugins())?;
    }
}

/// Replaces the world between two runs. If that fails, the next run has the old one.
fn wipe(
    wipe: &Restart,
    configuration: &Configuration,
    data: &DataDir,
    modules: &Modules,
    services: &Services,
) -> anyhow::Result<()> {
    let own_seed = wipe.seed.or_else(|| store::own_seed(&data.file(store::WORLD_FILE)));
    let mut settings = configuration.settings.clone();
    settings.world.seed = own_seed.unwrap_or(settings.world.seed);
    let plan = blueprint(&settings, modules.plugins())
        .map_err(|(Failure::Settings(error) | Failure::Other(error))| error);
    if let Some(kept) = store::tasks::replace_world(plan?, own_seed, data)? {
        tracing::info!("wiped; the world as it was is kept in {}", kept.display());
        services.off_site.uploads().add(kept);
    }
    services.wipe_error.take();
    Ok(())
}

/// Hosts one run of the world. Returns how to start again, if it was told to.
fn host(
    configuration: Configuration,
    mut blueprint: Blueprint,
    data: &DataDir,
    console: Console,
    agones: Option<&Agones>,
    signals: &Signals,
    services: &Rc<Services>,
) -> Result<Option<Restart>, Failure> {
    services.apply(&configuration);
    let settings = &configuration.settings.clone();
    let password = settings.rcon.password.clone().map_or_else(|| data.password_or_new(), Ok)?;
    let accounts = Accounts::load(data, password).map_err(Failure::settings)?;
    let state =
        Rc::new(ServerState::new(configuration, data, accounts, Access::load(data)?, services.clone()));
    blueprint.host = Some(admin::commands(state.clone()));
    blueprint.journal = settings.journal.max_mb > 0;

    let (mut game, saver) = store::open(blueprint, data)?;
    game.time_with(Instant::now);
    state.accounts.borrow().check(game.world()).map_err(Failure::settings)?;
    let doubts = state.configuration.borrow().doubts(game.world());
    doubts
        .into_iter()
        .chain(state.configuration.borrow().missing_program())
        .for_each(|doubt| tracing::warn!("{doubt}"));
    let feed = Feed::default();
    let historian = Historian::start(settings, data, &mut game, feed.clone(), services.webhooks.clone())?;
    state.historian.get_or_init(|| historian);
    state.spread_settings(game.world());
    state.access.borrow_mut().bind_owners(game.world());
    let identity = supplied_identity(settings).unwrap_or_else(|| Ok(kept_identity(data)?))?;
    let link = UdpLink::bind(settings.game.bind);
    let link = link.with_context(|| format!("game.bind: cannot listen on {}", settings.game.bind))?;
    let (telemetry, exporter) = Telemetry::new();
    let world_status = state.world_status.clone();
    agones.inspect(|agones| agones.watch(world_status.clone()));
    let responder =
        Responder::new(settings, &game.world().map().name, link.local_addr().port(), world_status.clone());
    let _playing = signals.playing();
    let entrance = Entrance { logins: state.logins.clone(), feed };
    let (listeners, requests) =
        Listeners::start(settings, entrance, console, exporter, world_status, responder, signals.wait())?;
    let run = RunFile {
        pid: std::process::id(),
        game: link.local_addr(),
        query: listeners.query,
        rcon: listeners.rcon,
        http: listeners.http,
        fingerprint: identity.fingerprint().to_string(),
    };
    let mut options = Options::default();
    options.threads = threads(settings);
    let driver = Driver::server(link, &identity, options).context("cannot start QUIC")?;
    let journal = journal::Writer::start(settings, data, &mut game);
    data.write_run_file(&run)?;
    let RunFile { game: game_at, rcon, http, fingerprint, .. } = run;
    writeln!(
        std::io::stdout(),
        "Server ready: game {game_at}, RCON {rcon}, HTTP {http}, fingerprint {fingerprint}"
    )
    .ok();

    let backups =
        Backups::new(settings, data, game.world().clock().now(), services.off_site.uploads().clone());
    let mut host = Host::new(game, driver, Instant::now());
    host.set_capacity(settings.game.max_players as usize, settings.game.queue as usize);
    telemetry.record_services(services);
    let saved = Engine::new(host, requests, state, telemetry, saver, backups, journal).run();
    listeners.stop();
    tracing::info!("stopped");
    Ok(saved?)
}

/// Returns how many threads a large server shares its work among.
pub(crate) fn threads(settings: &Settings) -> usize {
    match settings.game.threads {
        0 => std::thread::available_parallelism().map_or(1, usize::from).min(64),
        threads => threads as usize,
    }
}
