//! This program as the server's process. It ends when its standard input closes, which happens however the load
//! tester ends, so no server is left behind.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;

const SERVE: &str = "--serve-for-loadtest";
const WATCH: &str = "--watch-for-loadtest";

/// Returns the command that runs `program`, or else the built-in server, for as long as its input stays open.
pub(super) fn command(program: Option<&Path>) -> io::Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(if program.is_some() { WATCH } else { SERVE }).args(program);
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    Ok(command)
}

/// Runs the server if this process was started to be one, and otherwise returns `None`.
pub(crate) fn serve_if_asked() -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1);
    let role = arguments.next()?;
    if role == WATCH {
        let watched = watch(Command::new(arguments.next()?).args(arguments));
        return Some(watched.unwrap_or_else(|error| {
            eprintln!("error: cannot run the server's program: {error}");
            ExitCode::FAILURE
        }));
    }
    (role == SERVE).then(|| {
        std::thread::spawn(|| {
            wait_for_input_to_close();
            std::process::exit(0);
        });
        lambeer_server::Builder::new()
            .main_with([OsString::from("lambeer-server")].into_iter().chain(arguments))
    })
}

/// A `lambeer-server` runs on when its input closes, so this process stays to end it.
fn watch(server: &mut Command) -> io::Result<ExitCode> {
    let mut server = server.stdin(Stdio::null()).spawn()?;
    let input = std::thread::spawn(wait_for_input_to_close);
    loop {
        if let Some(status) = server.try_wait()? {
            return Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE });
        }
        if input.is_finished() {
            server.kill()?;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
}

fn wait_for_input_to_close() {
    io::copy(&mut io::stdin(), &mut io::sink()).ok();
}
