//! The server that a test starts for itself, as a separate process.

mod child;
mod settings;

use std::ffi::OsString;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
pub(crate) use child::serve_if_asked;
use serde_json::Value;
use tempfile::TempDir;

use crate::build;
use crate::plan::Plan;
use crate::scenario::Mistake;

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
        // The inner result is what the server printed, or else its complaint.
        let task = |arguments: &[OsString]| {
            let mut task = server(arguments)?.stderr(Stdio::piped()).spawn()?;
            // It would end as soon as its input did.
            let _input = task.stdin.take();
            let output = task.wait_with_output()?;
            let complaint = String::from_utf8_lossy(&output.stderr);
            anyhow::Ok(if output.status.success() {
                Ok(String::from_utf8_lossy(&output.stdout).into_owned())
            } else {
                Err(complaint.trim().trim_start_matches("error: ").to_owned())
            })
        };
        let list = |flags: &[OsString]| task(&[flags, &["settings".into()]].concat());
        let explain = |complaint: String| {
            let blamed = settings::blame_scenario(&complaint, plan);
            let works_without = || matches!(settings::flags(plan, None).and_then(|it| list(&it)), Ok(Ok(_)));
            if blamed != complaint {
                anyhow!(Mistake(blamed))
            } else if !complaint.starts_with("--set") && works_without() {
                anyhow!(Mistake(format!("scenario {}: {complaint}", plan.options.scenario)))
            } else {
                anyhow!("the server did not start: {complaint}")
            }
        };
        if !plan.scenario.plugins.is_empty() {
            let words =
                ["script", "install"].into_iter().chain(plan.scenario.plugins.iter().map(String::as_str));
            task(&words.map(OsString::from).collect::<Vec<_>>())?.map_err(explain)?;
        }
        let flags = settings::flags(plan, Some(&plan.scenario))?;
        let listing = list(&flags)?.map_err(explain)?;
        settings::refuse_side_effects(&listing)?;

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
