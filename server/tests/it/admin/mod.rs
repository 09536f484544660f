//! Accounts, bans, who gets in, and restarts.

mod accounts;
mod audit;
mod bans;
mod console;
mod door;
mod history;
mod jobs;
mod long_replies;
mod monitoring;
mod off_site;
mod reload;
mod restart;
mod roles;
mod scripts;
mod webhooks;
mod wipe;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use lambeer_client::{Cause, Connection, Identity, Update};
use serde_json::Value;
use tempfile::TempDir;

use crate::process::{PATIENCE, Server};

const VIEWER: &str = "viewer-secret";
const MODERATOR: &str = "moderator-secret";

/// Returns a data directory with the accounts `eyes` and `night-shift`.
fn staffed() -> Arc<TempDir> {
    let dir = TempDir::new().unwrap();
    let accounts = format!(
        "[eyes]\nrole = 'viewer'\npassword = '{VIEWER}'\n[night-shift]\nrole = 'moderator'\npassword = '{MODERATOR}'\n"
    );
    std::fs::write(dir.path().join("accounts.toml"), accounts).unwrap();
    Arc::new(dir)
}

fn run_as(server: &Server, password: &str, line: &str) -> String {
    lambeer_rcon::Client::connect(server.address("rcon"), password).unwrap().command(line).unwrap()
}

/// Runs an owner's command that must succeed.
#[track_caller]
fn order(server: &Server, line: &str) {
    let reply = server.command(line);
    assert!(!reply.starts_with("error:"), "{line}: {reply}");
}

/// Asks for the status until a key of it is as wanted, and returns that key's value. Each save waits for a frame.
#[track_caller]
fn await_status(server: &Server, key: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
    let deadline = Instant::now() + PATIENCE;
    loop {
        let value = server.json("status")[key].take();
        if is_wanted(&value) {
            return value;
        }
        assert!(Instant::now() < deadline, "{key} is still {value}");
        server.command("save");
    }
}

/// Waits until a metric has reached a value.
#[track_caller]
fn await_metric(server: &Server, name: &str, least: f64) {
    await_status(server, "frame", |_| server.metric(name) >= least);
}

/// Starts a server with a settings file in its data directory, and returns that file too.
fn configured(text: &str) -> (Server, PathBuf) {
    let dir = Arc::new(TempDir::new().unwrap());
    let file = dir.path().join("server.toml");
    std::fs::write(&file, text).unwrap();
    (Server::start_in(dir, &["--config", file.to_str().unwrap()]), file)
}

/// Stops the server, so that its files are complete, and reads one.
fn stop_and_read(server: &mut Server, file: &str) -> String {
    order(server, "stop");
    assert_eq!(server.exit_code(), Some(0));
    std::fs::read_to_string(server.dir.path().join(file)).unwrap()
}

/// A name, a key and a join password.
struct Player {
    name: &'static str,
    key: Identity,
    password: &'static str,
}

impl Player {
    fn new(name: &'static str) -> Self {
        Self { name, key: Identity::generate(), password: "" }
    }

    async fn try_join(&self, server: &Server) -> Result<Connection, String> {
        let mut game = Connection::open(server.address("game"), self.name, &self.key, None).await.unwrap();
        game.session_mut().set_password(self.password);
        hear(&mut game, |update| matches!(update, Update::Joined { .. })).await.map(|()| game)
    }

    async fn join(&self, server: &Server) -> Connection {
        self.try_join(server).await.unwrap_or_else(|reason| panic!("{}: {reason}", self.name))
    }

    async fn is_refused(&self, server: &Server, why: &str) {
        let reason = self.try_join(server).await.map(drop).expect_err(self.name);
        assert!(reason.contains(why), "{}: {reason}", self.name);
    }
}

/// Runs the connection until it hears `wanted`, or the server closes it with a reason.
async fn hear(game: &mut Connection, wanted: impl Fn(&Update) -> bool) -> Result<(), String> {
    let listen = async {
        while !wanted(&game.next().await?) {}
        Ok(())
    };
    tokio::time::timeout(PATIENCE, listen).await.unwrap().map_err(|cause| match cause {
        Cause::Closed { reason, .. } => reason,
        other => panic!("{other}"),
    })
}

async fn last_words(mut game: Connection) -> String {
    hear(&mut game, |_| false).await.unwrap_err()
}
