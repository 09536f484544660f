//! Running the host's own program on a backup, for a bounded time.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};

const LOOK_EVERY: Duration = Duration::from_millis(50);

/// How much of the end of what the program prints is kept, for its error.
const MAX_OUTPUT_BYTES: usize = 300;

/// A child of the program may hold its output open long after it has ended, so that is waited for only this long.
const OUTPUT_WAIT: Duration = Duration::from_millis(500);

/// The setting `backup.command`. Its arguments may hold a password, so only the program is ever named.
#[derive(Clone)]
pub(crate) struct Program {
    pub(crate) name: String,
    pub(crate) arguments: Vec<String>,
    /// The folder that it runs in, which is that of the settings file.
    pub(crate) folder: PathBuf,
    pub(crate) timeout: Duration,
}

impl Program {
    /// Returns where the program is.
    pub(crate) fn find(&self) -> Result<PathBuf> {
        which::which_in(&self.name, std::env::var_os("PATH"), std::path::absolute(&self.folder)?).map_err(
            |_| {
                let name = self.name.split_whitespace().next().unwrap_or_default();
                match name == self.name {
                    true => anyhow!("there is no program `{name}` that can be run"),
                    false => {
                        anyhow!("there is no program `{name} ...`; give each argument as an item of its own")
                    }
                }
            },
        )
    }

    /// Runs it to its end. It is ended early if it takes too long, or once `must_end` says so.
    pub(crate) fn run(&self, backup: &Path, must_end: impl Fn() -> bool) -> Result<()> {
        let name = &self.name;
        let backup = std::path::absolute(backup)?.display().to_string();
        let (mut output, input) = std::io::pipe()?;
        let mut command = Command::new(self.find()?);
        command.args(self.arguments.iter().map(|argument| argument.replace("{file}", &backup)));
        // It must not read what an admin types at the server's console.
        command.current_dir(&self.folder).stdin(Stdio::null()).stdout(input.try_clone()?).stderr(input);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn().with_context(|| format!("cannot start `{name}`"))?;
        // The output ends only once this process has closed its own copies of the pipe.
        drop(command);
        let (tell, printed) = mpsc::channel();
        std::thread::spawn(move || tell.send(last_words(&mut output)));

        let started = Instant::now();
        let status = loop {
            if let Some(status) = child.try_wait()? {
                break status;
            }
            let is_overdue = started.elapsed() > self.timeout;
            if is_overdue || must_end() {
                end(&mut child);
                ensure!(is_overdue, "`{name}` was ended, because the server is stopping");
                bail!("`{name}` was ended after {} s (backup.command_timeout_s)", self.timeout.as_secs());
            }
            std::thread::sleep(LOOK_EVERY);
        };
        if !status.success() {
            let printed = printed.recv_timeout(OUTPUT_WAIT).ok().filter(|printed| !printed.is_empty());
            bail!(
                "`{name}` failed ({status}){}",
                printed.map(|printed| format!(": {printed}")).unwrap_or_default()
            );
        }
        Ok(())
    }
}

/// Reads to the end, and returns the last of it as one line.
fn last_words(output: &mut impl Read) -> String {
    let mut kept = Vec::new();
    while output.take(4096).read_to_end(&mut kept).is_ok_and(|count| count > 0) {
        kept.drain(..kept.len().saturating_sub(MAX_OUTPUT_BYTES));
    }
    String::from_utf8_lossy(&kept).replace(char::is_control, " ").trim().to_owned()
}

/// Ends the program, and on Unix whatever it has started, since most are scripts.
fn end(child: &mut Child) {
    #[cfg(unix)]
    rustix::process::kill_process_group(
        rustix::process::Pid::from_child(child),
        rustix::process::Signal::KILL,
    )
    .ok();
    child.kill().ok();
    child.wait().ok();
}
