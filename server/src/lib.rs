//! Lambeer's dedicated server, as a library: a program that adds its own modules gets every flag and
//! command of `lambeer-server`.
//!
//! ```no_run
//! # struct Radiation;
//! # impl lambeer_sim::Module for Radiation {
//! #     const NAME: &'static str = "radiation";
//! #     fn build(_: &mut lambeer_sim::Setup<Self>) -> Result<Self, lambeer_sim::rules::RuleError> { Ok(Self) }
//! # }
//! fn main() -> std::process::ExitCode {
//!     lambeer_server::Builder::new().module::<Radiation>().main()
//! }
//! ```

mod admin;
mod cli;
mod configure;
mod data_dir;
mod engine;
mod failure;
#[doc(hidden)]
pub mod host;
#[doc(hidden)]
pub mod journal;
mod launch;
mod logging;
mod perf;
#[doc(hidden)]
pub mod store;
mod telemetry;

use std::ffi::OsString;
use std::process::ExitCode;

#[doc(hidden)]
pub use admin::Responder;
pub use lambeer_sim as sim;
use lambeer_sim::{Module, Plugin};

/// A server and its modules.
pub struct Builder {
    modules: Vec<Plugin>,
}

impl Builder {
    /// A server with the built-in modules.
    pub fn new() -> Self {
        Self { modules: built_in_modules() }
    }

    /// Adds a module, after those added so far.
    pub fn module<M: Module>(mut self) -> Self {
        self.modules.push(Plugin::of::<M>());
        self
    }

    /// Runs as `lambeer-server` does, on the process's arguments.
    pub fn main(self) -> ExitCode {
        self.main_with(std::env::args_os())
    }

    /// The same on other arguments, the first of which is the program's name.
    pub fn main_with(self, arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
        launch::blaming(|| cli::run(arguments, self.modules))
            .map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
    }
}

impl Default for Builder {
    fn default() -> Self {
        Self::new()
    }
}

/// The game's own modules, in order: for testing another module beside them.
pub fn built_in_modules() -> Vec<Plugin> {
    vec![
        Plugin::of::<lambeer_movement::Movement>(),
        Plugin::of::<lambeer_weather::Weather>(),
        Plugin::of::<lambeer_survival::Survival>(),
        Plugin::of::<lambeer_sleep::Sleep>(),
        Plugin::of::<lambeer_inventory::Inventory>(),
        Plugin::of::<lambeer_crafting::Crafting>(),
        Plugin::of::<lambeer_combat::Combat>(),
        Plugin::of::<lambeer_activity::Activities>(),
        Plugin::of::<lambeer_chat::Chat>(),
    ]
}
