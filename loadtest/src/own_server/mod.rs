//! The server that a test starts for itself, as a separate process.

mod child;
mod settings;

use std::ffi::OsString;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
pub(crate) use child::serve_if_asked;
use serde_json::Value;
use tempfile::TempDir;

use crate::build;
use crate::plan::Plan;

/// How long a server that was told to stop has to save.
const STOP_WAIT: Duration = Duration::from_secs(30);

/// A running server, which ends when this is dropped.
pub(crate) struct OwnServer {
    child: Child,
    pub(crate) folder: TempDir,
    pub(crate) build: Option<String>,
    /// Its settings as it lists them itself, with passwords hidden.
    pub(crate) settings: Value,
}

impl OwnServer {
    /// Starts a server on free loopback ports, and waits until it is ready.
    pub(crate) fn start(plan: &Plan) -> Result<Self> {
        // A bare name would be looked for on the PATH, and so might not be the file whose build is recorded.
        let program = plan.options.server_program.as_deref().map(std::path::absolute).transpose()?;
        let build = match &program {
            Some(file) => Some(build::of(file).with_context(|| format!("cannot read {}", file.display()))?),
            None => build::OURS.clone(),
        };
        let parent = plan.options.keep_in.clone().unwrap_or_else(std::env::temp_dir);
        let folder = std::fs::create_dir_all(&parent)
            .and_then(|()| tempfile::Builder::new().prefix("lambeer-loadtest-").tempdir_in(&parent))
            .with_context(|| format!("cannot make a folder in {}", parent.display()))?;
        let server = |arguments: &[OsString]| {
            let mut command = child::command(program.as_deref())?;
            command.arg("--data-dir").arg(folder.path()).args(arguments);
            anyhow::Ok(command)
        };
        let task = |arguments: &[OsString], failure: &str| {
            let mut task = server(arguments)?.stderr(Stdio::piped()).spawn()?;
            // It would end as soon as its input did.
            let _input = task.stdin.take();
            let output = task.wait_with_output()?;
            let complaint = String::from_utf8_lossy(&output.stderr);
            ensure!(output.status.success(), "{failure}: {}", complaint.trim().trim_start_matches("error: "));
            Ok(String::from_utf8_lossy(&output.stdout).into_owned())
        };
        if !plan.scenario.plugins.is_empty() {
            let words =
                ["script", "install"].into_iter().chain(plan.scenario.plugins.iter().map(String::as_str));
            task(
                &words.map(OsString::from).collect::<Vec<_>>(),
                "the scenario's plugins could not be installed",
            )?;
        }
        let flags = settings::flags(plan)?;
        let listing = task(&[&flags[..], &["settings".into()]].concat(), "the server did not start")?;

        let mut command = server(&flags)?;
        // Ctrl-C is for the load tester, which still needs the server for its last figures.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let child = command.spawn().context("cannot start a server")?;
        let mut server = Self { child, folder, build, settings: settings::record(&listing) };
        let output = BufReader::new(server.child.stdout.as_mut().expect("it was piped"));
        ensure!(
            output.lines().map_while(Result::ok).any(|line| line.starts_with("Server ready")),
            "the server did not start"
        );
        Ok(server)
    }

    /// Waits for a server that has been told to stop, and returns its folder, which is then not deleted.
    pub(crate) fn keep(mut self) -> PathBuf {
        let until = Instant::now() + STOP_WAIT;
        while matches!(self.child.try_wait(), Ok(None)) && Instant::now() < until {
            std::thread::sleep(Duration::from_millis(20));
        }
        self.folder.disable_cleanup(true);
        self.folder.path().to_owned()
    }
}

impl Drop for OwnServer {
    fn drop(&mut self) {
        // `wait` closes its standard input, which ends it.
        self.child.wait().ok();
    }
}
