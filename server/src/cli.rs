//! The command line.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::{CommandFactory, Parser, Subcommand};
use lambeer_settings::{LogFormat, Settings, Sources};
use lambeer_sim::Blueprint;
use tracing::Level;

use crate::admin::Access;
use crate::configure::{self, Configuration};
use crate::data_dir::DataDir;
use crate::failure::Failure;
use crate::logging::Log;
use crate::{Modules, admin, journal, launch, maps, scripts, simulate, store};

/// Hosts a world of Lambeer.
#[derive(Parser)]
#[command(name = "lambeer-server", version)]
struct Arguments {
    /// A TOML file holding the settings and rules that it overrides
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Where the world, the certificate and the RCON password are kept
    #[arg(long, global = true, value_name = "DIR", default_value = "lambeer-data")]
    data_dir: PathBuf,
    /// A built-in set of overrides: approved, casual or pve; several combine, and a later one wins
    #[arg(long = "preset", global = true, value_name = "NAME", value_delimiter = ',')]
    presets: Vec<String>,
    /// Overrides one setting or rule, as in game.max_players=100
    #[arg(long = "set", global = true, value_name = "KEY=VALUE")]
    sets: Vec<String>,
    #[command(subcommand)]
    task: Option<Task>,
}

#[derive(Subcommand)]
enum Task {
    /// Writes commented settings and the rule files, to edit; it overwrites nothing
    Init {
        /// Where to write them
        #[arg(default_value = ".")]
        dir: PathBuf,
    },
    /// Prints each setting and rule as it stands, with where it was set
    Settings {
        /// Only those whose keys hold this text
        filter: Option<String>,
    },
    /// Exits with 0 if the server in the data directory is running and its tick has not stalled
    Health,
    /// Lists every mistake in the settings, rules, scripts and map, and starts nothing
    Check,
    /// Runs a journal again, and confirms its hashes; it can list what happened, and write out the world at any moment
    Replay(journal::Options),
    /// Writes a sample map, exports the island, or accepts changed ground on the saved world
    #[command(subcommand)]
    Map(maps::Task),
    /// Plays the rules in virtual time, and reports how long things take and what they cost; it opens no port
    Simulate(simulate::Options),
    /// Copies the world to the backups folder; the server may be running
    Backup,
    /// Puts a backup in the world's place, after backing that up
    Restore {
        /// The backup
        file: PathBuf,
    },
    /// Backs the world up and deletes it, so that the next start makes a new one
    Wipe,
    /// Sends a command to the server that is running in the data directory
    Rcon {
        /// The command; with none, there is a prompt
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        command: Vec<String>,
    },
    /// Makes, installs or tests the scripts in the data directory; `rcon help script` lists what a running server does
    #[command(subcommand)]
    Script(scripts::tasks::Task),
    /// Prints a script that has a shell complete this program's flags and commands
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

pub(crate) fn run(
    arguments: impl IntoIterator<Item = OsString>,
    modules: &Modules,
    agones: &mut Option<admin::Agones>,
) -> Result<(), Failure> {
    let Arguments { config, data_dir, mut presets, sets, task } = Arguments::parse_from(arguments);
    // A hosting panel passes a blank for a field that was left empty.
    presets.retain(|name| !name.is_empty());
    let text = |text: OsString| text.to_string_lossy().into_owned();
    let environment = std::env::vars_os().map(|(name, value)| (text(name), text(value))).collect();
    let sources = Sources { file: config, presets, environment, sets };
    // Not through the log, whose level could hide that the server has no password.
    sources.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
    let data = DataDir::new(data_dir);
    // Only the tasks that need the rules read them, so that the others work whatever state those are in.
    let load = || Configuration::load(&sources, modules, &data);
    let blueprint_of =
        |world: &Path| launch::blueprint(&load()?.for_world(world).settings, modules.plugins());
    let blueprint = || blueprint_of(&data.file(store::WORLD_FILE));
    match task {
        None => launch::run(load, &data, modules, agones)?,
        Some(Task::Init { dir }) => configure::init(&dir, &sources, modules.plugins())?,
        Some(Task::Settings { filter }) => {
            let configuration = load()?;
            configuration.show(
                &launch::blueprint(&configuration.settings, modules.plugins())?,
                &filter.unwrap_or_default(),
            )?;
        }
        Some(Task::Check) => {
            // The modules and the map give their warnings through the log.
            let log = Log::start(&lambeer_settings::Log { level: Level::WARN, format: LogFormat::Text });
            configure::check(&sources, modules, &data)?;
            drop(log);
            println!("The settings, rules and map are valid.");
        }
        Some(Task::Simulate(options)) => simulate::run(&options, &sources, modules, &data)?,
        Some(Task::Health) => admin::remote::check_health(&data)?,
        Some(Task::Rcon { command }) => {
            let settings = Settings::load_for_tool(&sources).map_err(Failure::settings)?;
            admin::remote::run(&settings, &data, &command)?;
        }
        Some(Task::Replay(options)) => journal::run(options, &sources, modules)?,
        Some(Task::Map(maps::Task::New { dir })) => maps::write_sample(&dir)?,
        Some(Task::Map(maps::Task::Export { dir })) => maps::export(&blueprint()?.map, &data, &dir)?,
        Some(Task::Map(maps::Task::Accept { dry_run })) => {
            let settings = load()?.for_world(&data.file(store::WORLD_FILE)).settings;
            let blueprint = launch::blueprint(&settings, modules.plugins())?;
            send_off_site(store::ground::accept(blueprint, &settings, &data, dry_run)?, &sources)?
        }
        Some(Task::Script(task)) => {
            let has_rules = sources.file.is_some() || !sources.presets.is_empty() || !sources.sets.is_empty();
            if has_rules && matches!(task, scripts::tasks::Task::Test { .. }) {
                eprintln!(
                    "warning: tests run with the default rules; to change one, use `game.set` in a test"
                );
            }
            scripts::tasks::run(task, &data, modules)?
        }
        Some(Task::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "lambeer-server", &mut script);
            std::io::stdout().write_all(&script).ok();
        }
        Some(Task::Backup) => send_off_site(Some(store::tasks::backup(&data)?), &sources)?,
        Some(Task::Restore { file }) => {
            bind_listed_names(&data, blueprint)?;
            send_off_site(store::tasks::restore(blueprint_of(&file)?, &data, &file)?, &sources)?
        }
        Some(Task::Wipe) => {
            bind_listed_names(&data, blueprint)?;
            send_off_site(store::tasks::wipe(&data)?, &sources)?
        }
    }
    Ok(())
}

/// Runs `backup.command` on a backup that a task has made. A task works whatever state the settings are in, so a
/// mistake in those is only a warning.
fn send_off_site(backup: Option<PathBuf>, sources: &Sources) -> anyhow::Result<()> {
    let settings = Settings::load_for_tool(sources);
    let settings = settings.inspect_err(|error| eprintln!("warning: no backup.command was run: {error}"));
    let program = settings.ok().and_then(|settings| configure::backup_program(&settings, sources));
    let Some((backup, program)) = backup.zip(program) else { return Ok(()) };
    program
        .run(&backup, || false)
        .context("that much is done, but backup.command did not take the backup")?;
    println!("backup.command took the backup.");
    Ok(())
}

/// The first release left a listed name without its owner's key, which only the world that is about to go knows.
/// A world that cannot be opened must still be replaceable, so that is no error here.
fn bind_listed_names(
    data: &DataDir,
    blueprint: impl Fn() -> Result<Blueprint, Failure>,
) -> Result<(), Failure> {
    if !Access::load(data).is_ok_and(|access| access.has_unbound_names()) {
        return Ok(());
    }
    let _lock = data.lock()?;
    if let Ok(game) = blueprint().and_then(|blueprint| store::peek(blueprint, data)) {
        Access::load(data)?.bind_owners(game.world());
    }
    Ok(())
}
