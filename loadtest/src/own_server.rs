//! The server that a test starts for itself: this same program, run again as a separate process.

use std::ffi::OsString;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, ExitCode, Stdio};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::options::Plan;

const SERVE: &str = "--serve-for-loadtest";

/// Runs the server if this process was started to be one, and otherwise returns `None`.
pub(crate) fn serve_if_asked() -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1);
    arguments.next().filter(|first| first == SERVE)?;
    // The pipe closes however the load tester ends, so no server is left behind.
    std::thread::spawn(|| {
        std::io::copy(&mut std::io::stdin(), &mut std::io::sink()).ok();
        std::process::exit(0);
    });
    Some(
        lambeer_server::Builder::new()
            .main_with([OsString::from("lambeer-server")].into_iter().chain(arguments)),
    )
}

fn server_in(folder: &TempDir) -> Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(SERVE).arg("--data-dir").arg(folder.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
    Ok(command)
}

/// A running server, which ends when this is dropped.
pub(crate) struct OwnServer {
    child: Child,
    pub(crate) folder: TempDir,
}

impl OwnServer {
    /// Starts a server on free loopback ports, and waits until it is ready.
    pub(crate) fn start(plan: &Plan) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("lambeer-loadtest-").tempdir()?;
        let ports = ["game", "query", "rcon", "http"].map(|port| format!("{port}.bind=127.0.0.1:0"));
        let ours =
            [format!("game.max_players={}", plan.players), "log.level=warn".into(), "rcon.password=".into()];
        let sets = ours.iter().chain(&plan.scenario.set).chain(&plan.options.sets).chain(&ports);
        let sets = sets.flat_map(|set| ["--set", set]);
        if !plan.scenario.plugins.is_empty() {
            let mut installer =
                server_in(&folder)?.args(["script", "install"]).args(&plan.scenario.plugins).spawn()?;
            // It would end as soon as its input did.
            let _input = installer.stdin.take();
            ensure!(installer.wait()?.success(), "the scenario's plugins could not be installed");
        }
        let mut command = server_in(&folder)?;
        command.args(sets);
        // Ctrl-C is for the load tester, which still needs the server for its last figures.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut server = Self { child: command.spawn().context("cannot start a server")?, folder };
        let output = BufReader::new(server.child.stdout.as_mut().expect("it was piped"));
        ensure!(
            output.lines().map_while(Result::ok).any(|line| line.starts_with("Server ready")),
            "the server did not start"
        );
        Ok(server)
    }
}

impl Drop for OwnServer {
    fn drop(&mut self) {
        // `wait` closes its standard input, which ends it.
        self.child.wait().ok();
    }
}
