//! The server under test, and the ways in that are known.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use anyhow::Result;
use lambeer_rcon::Client;
use serde::Deserialize;

use crate::own_server::OwnServer;
use crate::plan::Plan;

pub(crate) struct Target {
    pub(crate) game: SocketAddr,
    /// The RCON port and its password, if the test has them.
    pub(crate) rcon: Option<(SocketAddr, String)>,
    pub(crate) metrics: Option<String>,
    pub(crate) own: Option<OwnServer>,
}

#[derive(Deserialize)]
struct RunFile {
    game: SocketAddr,
    rcon: SocketAddr,
    http: SocketAddr,
}

impl Target {
    pub(crate) fn new(plan: &Plan) -> Result<Self> {
        let options = &plan.options;
        let Some(game) = options.server else { return Self::own(plan) };
        let password = options.rcon_password_file.as_deref().map(password).transpose()?;
        Ok(Self { game, rcon: options.rcon.zip(password), metrics: options.metrics.clone(), own: None })
    }

    /// Stops a server of the test's own so that it saves, and returns its data directory, which is then kept.
    pub(crate) fn keep(self) -> Option<PathBuf> {
        let own = self.own?;
        // One that has crashed cannot be asked, and its journal is worth the most.
        let rcon = self.rcon.and_then(|(address, password)| Client::connect(address, &password).ok());
        rcon.map(|mut rcon| rcon.command("stop"));
        Some(own.keep())
    }

    fn own(plan: &Plan) -> Result<Self> {
        let server = OwnServer::start(plan)?;
        let run: RunFile = serde_json::from_slice(&std::fs::read(server.folder.path().join("run.json"))?)?;
        let password = password(&server.folder.path().join("rcon.password"))?;
        let metrics = Some(format!("http://{}/metrics", run.http));
        Ok(Self { game: run.game, rcon: Some((run.rcon, password)), metrics, own: Some(server) })
    }
}

fn password(file: &Path) -> Result<String> {
    Ok(lambeer_settings::read_text(file)?.trim().to_owned())
}
