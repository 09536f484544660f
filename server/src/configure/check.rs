//! Finding every mistake that would stop a server, without starting one.

use lambeer_settings::{Settings, Sources, Survey};
use lambeer_sim::{Blueprint, Game};
use tracing::subscriber::{NoSubscriber, with_default};

use super::Configuration;
use crate::admin::{self, Access, Accounts};
use crate::data_dir::DataDir;
use crate::failure::Failure;
use crate::{Modules, launch, scripts, store};

/// What the files are being checked for.
#[derive(Clone, Copy, PartialEq)]
enum Occasion {
    Check,
    Restart,
    /// The saved world is about to go, so it need not fit the map.
    Wipe,
}

/// Runs the task `check`, which also refuses what only a `reload` would, and what a start only warns of.
pub(crate) fn check(sources: &Sources, modules: &Modules, data: &DataDir) -> Result<(), Failure> {
    let Survey { settings, explained, mistakes } = Survey::new(sources);
    let mut found: Vec<_> = mistakes.into_iter().map(Failure::settings).collect();
    let scripts =
        scripts::read(data).map_err(|error| found.push(Failure::settings(error))).unwrap_or_default();
    check_files(
        Configuration::new(sources, modules, settings, explained, scripts),
        data,
        Occasion::Check,
        found,
    )
}

impl Configuration {
    /// Checks the files as they are now, so that a mistake does not turn a restart into a stop.
    pub(crate) fn check_again(&self, data: &DataDir, wipes: bool) -> Result<(), String> {
        let occasion = if wipes { Occasion::Wipe } else { Occasion::Restart };
        let again = Self::load(&self.sources, &self.modules, data);
        (again.and_then(|again| check_files(again, data, occasion, Vec::new())))
            .map_err(|failure| format!("the server would not start again: {}", message(&failure)))
    }
}

/// Fails with the mistakes `found` in the settings, and those of the files that they lead to.
fn check_files(
    configuration: Configuration,
    data: &DataDir,
    occasion: Occasion,
    mut found: Vec<Failure>,
) -> Result<(), Failure> {
    let configuration = configuration.for_world(&data.file(store::WORLD_FILE));
    let Configuration { settings, modules, .. } = &configuration;
    let is_strict = occasion == Occasion::Check;
    let new_game = |mut blueprint: Blueprint| {
        blueprint.is_strict = is_strict;
        blueprint.host = Some(admin::command_names());
        Game::new(blueprint)
    };
    let game = match launch::blueprint(settings, modules.plugins()) {
        Ok(blueprint) => new_game(blueprint),
        Err(failure) => {
            found.push(failure);
            let stand_in = on_flat_map(settings, modules)?;
            // The modules' warnings would be about a map that the host did not choose.
            with_default(NoSubscriber::new(), || new_game(stand_in))
        }
    };
    let password = settings.rcon.password.clone().or_else(|| data.password().ok());
    let accounts = Accounts::load(data, password.unwrap_or_default())
        .and_then(|accounts| game.as_ref().map_or(Ok(()), |game| accounts.check(game.world())));
    if is_strict {
        let doubts = game.iter().flat_map(|game| configuration.doubts(game.world()));
        found.extend(
            doubts
                .chain(configuration.missing_program())
                .map(|doubt| Failure::settings(anyhow::anyhow!("{doubt}"))),
        );
    }
    match game {
        // After any mistake, this may not be the map that was meant.
        Ok(game) if found.is_empty() && occasion != Occasion::Wipe => {
            found.extend(store::check_ground(&game, data).err().map(Failure::from))
        }
        Ok(_) => {}
        Err(error) => found.push(Failure::settings(error)),
    }
    found.extend(launch::supplied_identity(settings).and_then(Result::err));
    found.extend(accounts.err().map(Failure::settings));
    found.extend(Access::load(data).err().map(Failure::from));

    let all = anyhow::Error::msg(found.iter().map(message).collect::<Vec<_>>().join("\n"));
    match found.first() {
        None => Ok(()),
        Some(Failure::Settings(_)) => Err(Failure::Settings(all)),
        Some(Failure::Other(_)) => Err(Failure::Other(all)),
    }
}

/// Lets the rules be checked although the map cannot be read.
fn on_flat_map(settings: &Settings, modules: &Modules) -> Result<Blueprint, Failure> {
    let mut settings = settings.clone();
    settings.world.map = "flat".into();
    launch::blueprint(&settings, modules.plugins())
}

fn message((Failure::Settings(error) | Failure::Other(error)): &Failure) -> String {
    format!("{error:#}")
}
