//! The real program, on loopback.

mod configuring;
mod data_dir;
mod lifecycle;
mod manual;
mod maps;
mod moments;
mod panics;
mod ports;
pub(crate) mod remote;
mod replaying;
mod simulating;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

/// How long anything may take on a busy machine.
pub(crate) const PATIENCE: Duration = Duration::from_secs(30);

/// Returns the program on the flat map and free loopback ports, with standard input closed.
pub(crate) fn program(dir: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lambeer-server"));
    command.arg("--data-dir").arg(dir).args(["--set", "world.map=flat", "--set", "log.level=error"]);
    for port in ["game", "query", "rcon", "http"] {
        command.args(["--set", &format!("{port}.bind=127.0.0.1:0")]);
    }
    command.args(arguments).stdin(Stdio::null()).stdout(Stdio::piped());
    command
}

/// Runs a server that must fail to start. Returns its exit code and what it said.
#[track_caller]
pub(crate) fn refusal(dir: &Path, arguments: &[&str]) -> (Option<i32>, String) {
    let mut process = Process::spawn(program(dir, arguments).stderr(Stdio::piped()));
    let status = process.exit_within(PATIENCE).expect("it should not have started");
    (status.code(), std::io::read_to_string(process.child.stderr.take().unwrap()).unwrap())
}

/// A child and the lines that it prints. Dropping it kills it.
struct Process {
    child: Child,
    lines: Receiver<String>,
}

impl Process {
    fn spawn(command: &mut Command) -> Self {
        let mut child = command.spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let output = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { child, lines }
    }

    #[cfg(unix)]
    fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    fn exit_within(&mut self, time: Duration) -> Option<std::process::ExitStatus> {
        loop {
            match self.lines.recv_timeout(time) {
                Ok(_) => {}
                Err(RecvTimeoutError::Timeout) => return None,
                Err(RecvTimeoutError::Disconnected) => return Some(self.child.wait().unwrap()),
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// A server that is ready. Dropping it kills it.
pub(crate) struct Server {
    process: Process,
    pub(crate) dir: Arc<TempDir>,
    /// The contents of its `run.json`.
    pub(crate) run: Value,
}

impl Server {
    pub(crate) fn start(arguments: &[&str]) -> Self {
        Self::start_in(Arc::new(TempDir::new().unwrap()), arguments)
    }

    pub(crate) fn start_in(dir: Arc<TempDir>, arguments: &[&str]) -> Self {
        Self::spawn(&mut program(dir.path(), arguments), dir)
    }

    /// Runs a [`program`] whose data directory is `dir`.
    pub(crate) fn spawn(program: &mut Command, dir: Arc<TempDir>) -> Self {
        let mut server = Self { process: Process::spawn(program), dir, run: Value::Null };
        server.await_ready();
        server
    }

    /// Waits for it to start, or to start again.
    pub(crate) fn await_ready(&mut self) {
        while !self.next_line().starts_with("Server ready") {}
        self.read_run_file();
    }

    pub(crate) fn read_run_file(&mut self) {
        self.run = serde_json::from_slice(&std::fs::read(self.dir.path().join("run.json")).unwrap()).unwrap();
    }

    /// Returns the next line that it prints.
    pub(crate) fn next_line(&self) -> String {
        self.process.lines.recv_timeout(PATIENCE).expect("it should print a line")
    }

    /// Returns its standard input, if that is a pipe.
    pub(crate) fn take_input(&mut self) -> ChildStdin {
        self.process.child.stdin.take().unwrap()
    }

    pub(crate) fn address(&self, port: &str) -> SocketAddr {
        self.run[port].as_str().unwrap().parse().unwrap()
    }

    pub(crate) fn password(&self) -> String {
        std::fs::read_to_string(self.dir.path().join("rcon.password")).unwrap().trim().to_owned()
    }

    pub(crate) fn command(&self, line: &str) -> String {
        lambeer_rcon::Client::connect(self.address("rcon"), &self.password()).unwrap().command(line).unwrap()
    }

    pub(crate) fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.command(&format!("{line} --json"))).unwrap()
    }

    /// Returns one figure of `/metrics`.
    pub(crate) fn metric(&self, name: &str) -> f64 {
        let mut stream = TcpStream::connect(self.address("http")).unwrap();
        let mut response = String::new();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.write_all(b"GET /metrics HTTP/1.0\r\n\r\n").unwrap();
        stream.read_to_string(&mut response).unwrap();
        let value = response.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
        value.unwrap_or_else(|| panic!("no {name} in {response}")).parse().unwrap()
    }

    #[cfg(unix)]
    pub(crate) fn signal(&self, name: &str) {
        self.process.signal(name);
    }

    /// Waits for it to end.
    pub(crate) fn exit_code(&mut self) -> Option<i32> {
        self.process.exit_within(PATIENCE).expect("it should stop").code()
    }
}
