//! The tasks `script new`, `script install` and `script test`.

use std::fs;
use std::io::Write;

use anyhow::{Context, Result, anyhow};
use clap::Subcommand;
use lambeer_configs::advice::suggest_or_list;
use lambeer_scripts::shipped::{DEFINITIONS, PLUGINS, TEMPLATE};
use lambeer_scripts::{check_name, testing};
use lambeer_settings::read_text;
use lambeer_sim::{Blueprint, Map};

use crate::Modules;
use crate::configure::write_new;
use crate::data_dir::DataDir;
use crate::failure::Failure;

#[derive(Subcommand)]
pub(crate) enum Task {
    /// Writes a small script and its tests, to build on; it overwrites nothing
    New {
        /// Lower-case letters, digits, _ and -
        name: String,
    },
    /// Writes the plugins that come with the server; it overwrites nothing
    Install {
        /// airdrop, bounties, homes, horde_night, kits or vote_restart; with none, all of them
        names: Vec<String>,
    },
    /// Runs the tests in NAME.test.luau, on the flat map with the default rules
    Test {
        /// The scripts to test; with none, all that have tests
        names: Vec<String>,
    },
}

pub(crate) fn run(task: Task, data: &DataDir, modules: &Modules) -> Result<(), Failure> {
    match task {
        Task::New { name } => {
            let name = bare(&name);
            check_name(&name).map_err(|problem| Failure::settings(anyhow!(problem)))?;
            let [source, tests] = [TEMPLATE.source, TEMPLATE.tests].map(|text| text.replace("NAME", &name));
            Ok(write(data, &[(&name, &source, &tests)])?)
        }
        Task::Install { names } => {
            let names = choose(&names, &Vec::from_iter(PLUGINS.iter().map(|plugin| plugin.name)), "plugin")?;
            let chosen = PLUGINS.iter().filter(|plugin| names.iter().any(|name| name == plugin.name));
            Ok(write(data, &Vec::from_iter(chosen.map(|plugin| (plugin.name, plugin.source, plugin.tests))))?)
        }
        Task::Test { names } => test(data, modules, &names),
    }
}

/// People give a file's name as readily as a script's.
fn bare(typed: &str) -> String {
    typed.to_lowercase().trim_end_matches(".luau").trim_end_matches(".test").to_owned()
}

/// Returns the names that were typed, or all that are known if none was.
fn choose(typed: &[String], known: &[&str], noun: &str) -> Result<Vec<String>, Failure> {
    let names = Vec::from_iter(typed.iter().map(|name| bare(name)));
    match names.iter().find(|name| !known.contains(&name.as_str())) {
        Some(name) => {
            Err(Failure::settings(anyhow!("there is no {noun} `{name}`{}", suggest_or_list(name, known))))
        }
        None if names.is_empty() => Ok(known.iter().map(|name| (*name).to_owned()).collect()),
        None => Ok(names),
    }
}

/// Writes some scripts, each given as its name, its source and its tests.
fn write(data: &DataDir, scripts: &[(&str, &str, &str)]) -> Result<()> {
    let folder = super::folder(data);
    fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    for (name, source, tests) in scripts {
        write_new(&folder.join(format!("{name}.luau")), source)?;
        write_new(&folder.join(format!("{name}.test.luau")), tests)?;
    }
    // Nobody edits the types, and they must be those of this version.
    let types = folder.join(DEFINITIONS.0);
    fs::write(&types, DEFINITIONS.1).with_context(|| format!("cannot write {}", types.display()))?;
    say("They run from the next start, or from `lambeer-server rcon reload`.");
    Ok(())
}

fn test(data: &DataDir, modules: &Modules, typed: &[String]) -> Result<(), Failure> {
    let folder = super::folder(data);
    let scripts = super::read(data).map_err(Failure::settings)?;
    let file_of = |name: &str| folder.join(format!("{name}.test.luau"));
    let mut names = choose(typed, &Vec::from_iter(scripts.keys().map(String::as_str)), "script")?;
    names.retain(|name| !typed.is_empty() || file_of(name).exists());
    // The host's own rules are left out, so that a plugin's tests pass or fail alike on every server.
    let blueprint = Blueprint::new(Map::flat(), modules.plugins());
    let [mut passed, mut failed] = [0, 0];
    for name in &names {
        let tests = read_text(&file_of(name)).map_err(|error| error.to_string());
        let outcomes = tests.and_then(|tests| testing::run(&blueprint, &scripts, name, &tests));
        let unloaded = |error| vec![testing::Outcome { name: "its tests load".into(), failure: Some(error) }];
        for outcome in outcomes.unwrap_or_else(unloaded) {
            *if outcome.failure.is_some() { &mut failed } else { &mut passed } += 1;
            match outcome.failure {
                Some(failure) => say(&format!("FAILED  {name}: {}\n        {failure}", outcome.name)),
                None => say(&format!("ok      {name}: {}", outcome.name)),
            }
        }
    }
    say(&format!("{passed} passed, {failed} failed"));
    match (passed, failed) {
        (0, 0) => Err(anyhow!("no tests were found in {}", folder.display()).into()),
        (_, 0) => Ok(()),
        _ => Err(anyhow!("some tests failed").into()),
    }
}

fn say(line: &str) {
    writeln!(std::io::stdout(), "{line}").ok();
}
