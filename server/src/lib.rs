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
mod dated;
mod disk;
mod engine;
mod failure;
mod history;
#[doc(hidden)]
pub mod host;
#[doc(hidden)]
pub mod journal;
mod launch;
mod logging;
mod maps;
mod modules;
mod new_files;
mod perf;
mod schedule;
mod scripts;
mod services;
mod signals;
mod simulate;
#[doc(hidden)]
pub mod store;
mod telemetry;

use std::ffi::OsString;
use std::process::ExitCode;

#[doc(hidden)]
pub use admin::Responder;
pub use lambeer_sim as sim;
use lambeer_sim::{Module, Plugin};
use modules::Modules;

/// A server and its modules.
pub struct Builder {
    modules: Modules,
}

impl Builder {
    /// Makes a server that has the built-in modules.
    pub fn new() -> Self {
        Self { modules: Modules::built_in() }
    }

    /// Adds a module, after those added so far.
    pub fn module<M: Module>(mut self) -> Self {
        self.modules.add::<M>();
        self
    }

    /// Runs as `lambeer-server` does, on the process's arguments.
    pub fn main(self) -> ExitCode {
        self.main_with(std::env::args_os())
    }

    /// Runs as `lambeer-server` does, on the given arguments. The first of them is the program's name.
    pub fn main_with(self, arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
        // Dropping this tells Agones to delete the pod, so it outlasts the report of a failure.
        let mut agones = None;
        launch::blaming(|| cli::run(arguments, &self.modules, &mut agones))
            .map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
    }
}

impl Default for Builder {
    fn default() -> Self {
        Self::new()
    }
}

/// Returns the game's own modules in order, so that a test can run another module beside them.
pub fn built_in_modules() -> Vec<Plugin> {
    Modules::built_in().plugins()
}
