//! The real server, on a copy of a saved world.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Child;

use anyhow::{Context, Result, ensure};
use lambeer_bench::server_command;
use lambeer_rcon::Client;
use serde_json::Value;
use tempfile::TempDir;

use crate::load_test::Report;

/// A server that ends when this is dropped.
pub(crate) struct Running {
    process: Child,
    folder: TempDir,
}

impl Drop for Running {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

impl Running {
    /// Starts a server on the world in `folder`, and waits until it is ready.
    pub(crate) fn start(folder: TempDir, flags: &[&str]) -> Result<Self> {
        let mut server = Self { process: server_command(folder.path()).args(flags).spawn()?, folder };
        let output = server.process.stdout.as_mut().expect("it was piped");
        let mut lines = BufReader::new(output).lines().map_while(Result::ok);
        ensure!(lines.any(|line| line.starts_with("Server ready")), "the server did not start");
        Ok(server)
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Returns the size of a database, with its log.
    pub(crate) fn megabytes_of(&self, database: &str) -> f64 {
        let bytes = |name: String| self.file(&name).metadata().map_or(0, |file| file.len());
        (bytes(database.into()) + bytes(format!("{database}-wal"))) as f64 / 1e6
    }

    fn address(&self, port: &str) -> Result<String> {
        let run: Value = serde_json::from_slice(&std::fs::read(self.file("run.json"))?)?;
        Ok(run[port].as_str().context("run.json lacks an address")?.to_owned())
    }

    pub(crate) fn rcon(&self) -> Result<Client> {
        let password = std::fs::read_to_string(self.file("rcon.password"))?;
        Ok(Client::connect(self.address("rcon")?.parse()?, password.trim())?)
    }

    pub(crate) fn memory_mb(&self) -> Result<f64> {
        let metrics =
            ureq::get(format!("http://{}/metrics", self.address("http")?)).config().proxy(None).build();
        let metrics = metrics.call()?.body_mut().read_to_string()?;
        let bytes = metrics.lines().find_map(|line| line.strip_prefix("process_resident_memory_bytes "));
        Ok(bytes.context("the metrics lack the memory")?.parse::<f64>()? / 1e6)
    }

    /// Has bots play it.
    pub(crate) fn play(&self, load_tester: &Path, players: usize, seconds: u32) -> Result<Report> {
        std::fs::write(self.file("scenario.toml"), include_str!("../world.toml"))?;
        let flags = [
            format!("--players={players}"),
            format!("--duration={seconds}s"),
            format!("--scenario={}", self.file("scenario.toml").display()),
            format!("--server={}", self.address("game")?),
            format!("--metrics=http://{}/metrics", self.address("http")?),
            format!("--rcon={}", self.address("rcon")?),
            format!("--rcon-password-file={}", self.file("rcon.password").display()),
        ];
        Report::of(load_tester, flags)
    }
}
