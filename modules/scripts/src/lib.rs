//! Scripts: a host's own plugins in Luau, which need no compiler and are reloaded during play.
//!
//! A script's source is one of the rules, so a reload and a journal treat it as they do any other. Building the module
//! tries each script once, to learn what it declares (`program`). The world then has one sandbox for each (`runtime`),
//! from which the script reaches the game only through `api`.
//!
//! This crate is internal to Lambeer: its Rust API may change in any release. The API that scripts see may not.

mod admin;
mod api;
mod chat;
mod events;
mod groups;
mod metrics;
mod own_commands;
mod program;
mod runtime;
mod sandbox;
mod script;
mod settings;
pub mod shipped;
mod store;
pub mod testing;
mod text;
mod things;
mod timers;
mod tuning;

use std::sync::Arc;

pub use api::{Documented, documented};
use lambeer_sim::events::{Forgotten, Reloaded, Started};
use lambeer_sim::history::EntryKind;
use lambeer_sim::rules::{RuleError, suggest};
use lambeer_sim::serde_json::Value as Json;
use lambeer_sim::{Dice, Key, Module, Phase, Setup};
use program::{LoadError, Manifest, Tried};
pub use runtime::problems;
use tuning::Tuning;
pub use tuning::{MAX_SCRIPTS, SOURCES_KEY, Source, check_name, layer};

/// The module that runs scripts.
pub struct Scripts {
    tuning: Tuning,
    tried: Arc<Vec<Tried>>,
    /// In the same order as those.
    installed: Vec<Installed>,
    store: store::Store,
    memberships: Key<groups::Memberships>,
    made: Key<things::Made>,
    dice: Dice,
}

/// What admins are told of a script, whether or not it runs.
struct Installed {
    name: String,
    /// Its name in `perf`, the ledger and the history, such as `script.kits`.
    label: &'static str,
    /// Why it does not load.
    error: Option<String>,
    warnings: Vec<String>,
}

impl Module for Scripts {
    const NAME: &'static str = "scripts";

    /// Scripts name the other modules' events, items and commands.
    const IS_LAST: bool = true;

    fn build(setup: &mut Setup<Self>) -> Result<Self, RuleError> {
        let tuning: Tuning = setup.rules(lambeer_configs::rules::SCRIPTS)?;
        tuning.check(setup)?;
        for name in tuning.settings.keys().filter(|name| !tuning.sources.contains_key(*name)) {
            let advice = suggest(name, tuning.sources.keys().map(String::as_str));
            setup.doubt(
                setup.bad_rule(&format!("settings.{name}"), format!("there is no such script{advice}")),
            );
        }
        admin::declare(setup);
        groups::declare(setup);
        things::declare(setup, &tuning)?;
        setup.on(|this, world, _: &Started| this.start_all(world));
        setup.on(|this, world, _: &Reloaded| this.start_all(world));
        setup.on(|this, world, forgotten: &Forgotten| this.store.forget_player(world, forgotten.actor));
        setup.check_reload(Self::keep_what_works);

        let tried = program::try_all(setup, &tuning);
        if !tried.is_empty() {
            chat::declare(setup);
            setup.each_tick(Phase::Think, Self::catch_up);
            setup.each_tick(Phase::Act, |this, world| {
                this.run_timers(world);
                this.report_stops(world);
            });
        }
        let installed = (0..tried.len()).map(|index| install(setup, &tried, index)).collect();
        Ok(Self {
            tuning,
            tried,
            installed,
            store: store::Store::declare(setup),
            memberships: setup.data(),
            made: setup.data(),
            dice: setup.dice("seeds"),
        })
    }
}

/// Declares all that one script has. Whatever is wrong with it is only a doubt, so that the server still starts.
fn install(setup: &mut Setup<Scripts>, all: &[Tried], index: usize) -> Installed {
    let name = &all[index].program.name;
    let label = text::lasting(&format!("script.{name}"));
    setup.history_kind(EntryKind::new(label, "A script recorded something, or was disabled."));
    metrics::declare(setup, index, name);
    let mut installed = Installed { name: name.clone(), label, error: None, warnings: Vec::new() };
    match &all[index].manifest {
        Ok(manifest) => installed.warnings = declare_handlers(setup, all, index, manifest),
        Err(LoadError::Script(error)) => installed.error = Some(error.clone()),
        Err(LoadError::Setting(key, problem)) => {
            let key = format!("settings.{name}.{}", key.trim_start_matches('.'));
            installed.error = Some(setup.bad_rule(&key, problem).to_string());
        }
    }
    if installed.error.is_some() {
        setup.may_lack_commands();
    }
    let errors = installed.error.iter().map(|error| ("it does not load", error));
    for (key, problem) in errors.chain(installed.warnings.iter().map(|warning| ("it may not work", warning)))
    {
        let mut doubt = setup.bad_rule("sources", problem);
        doubt.origin = format!("the script `{name}`");
        doubt.key = key.to_owned();
        setup.doubt(doubt);
    }
    installed
}

/// Returns the warnings. A name that is taken is only one of those, so that no script fails because of another.
fn declare_handlers(
    setup: &mut Setup<Scripts>,
    all: &[Tried],
    index: usize,
    manifest: &Manifest,
) -> Vec<String> {
    let mut warnings = Vec::new();
    events::declare(setup, index, manifest);
    let modules = setup.module_names();
    for (event, _) in manifest.listeners.iter().chain(&manifest.reviewers) {
        if let Some((module, _)) = event.split_once('.').filter(|(module, _)| !modules.contains(module)) {
            warnings.push(format!("`{event}` never happens, because this server has no module `{module}`"));
        }
    }
    for command in &manifest.commands {
        let name = &command.name;
        if setup.is_command_taken(name) {
            warnings.push(format!("its command `{name}` is left out, because that name is taken"));
            continue;
        }
        // A command that a later release adds must not break a script that had the name first.
        if setup.has_command(name) {
            warnings.push(format!("its command `{name}` hides the server's own of that name"));
        }
        own_commands::declare(setup, index, command);
    }
    for name in manifest.chat_commands.iter().map(|command| &command.name) {
        let has_it = |earlier: &&Tried| {
            earlier.manifest.iter().flat_map(|it| &it.chat_commands).any(|command| command.name == *name)
        };
        let rival = all[..index].iter().find(has_it).map(|earlier| &earlier.program.name);
        warnings.extend(rival.map(|rival| format!("the script `{rival}` has /{name} too, and comes first")));
    }
    warnings
}

impl Scripts {
    fn find(&self, name: &str) -> Option<usize> {
        self.installed.iter().position(|script| script.name == name)
    }

    fn manifest(&self, index: usize) -> Option<&Manifest> {
        self.tried[index].manifest.as_ref().ok()
    }
}
