//! One player, driven by lines on standard input or from a page in the browser.

mod activities;
mod building;
mod items;
mod lines;
mod maps;
#[cfg(feature = "play")]
mod play;
mod print;
mod surroundings;
mod trust;
mod verbs;
mod weapons;

use std::net::ToSocketAddrs;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Parser;
use lambeer_client::view::{Scope, View};
use lambeer_client::{Cause, Connection, Fingerprint, Identity, Trust};
use lines::Next;
use print::Printer;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

/// How often a wait for the session looks again.
const POLL: Duration = Duration::from_millis(10);

/// How long a `do` line waits for its verb to be offered.
const OFFER_WAIT: Duration = Duration::from_secs(1);

/// How long to stay after the last line has reached the server, so that its results are printed.
const LINGER: Duration = Duration::from_millis(300);

/// Plays Lambeer as one player, driven by lines on standard input until it closes.
#[derive(Parser)]
#[command(name = "lambeer-client", version, after_help = lines::HELP)]
struct Arguments {
    /// The server, as HOST:PORT
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7777")]
    server: String,
    /// The name to play under
    #[arg(long)]
    name: String,
    /// The player's key, created if missing [default: one for each name, in the user's data folder]
    #[arg(long, value_name = "FILE")]
    identity: Option<PathBuf>,
    /// Refuse a server with another fingerprint [default: trust each server's first, or a certificate for HOST]
    #[arg(long, value_name = "HEX")]
    fingerprint: Option<Fingerprint>,
    /// The server's join password, if it has one
    #[arg(long)]
    password: Option<String>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Play in the browser, with keyboard and mouse, and not by lines
    #[cfg(feature = "play")]
    #[arg(long)]
    play: bool,
    /// Only print the page's address
    #[cfg(feature = "play")]
    #[arg(long, requires = "play")]
    no_open: bool,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let arguments = Arguments::parse();
    lambeer_transport::sharpen_timers();
    let printer = Printer { json: arguments.json };
    let Err(error) = run(&arguments, &printer).await else { return ExitCode::SUCCESS };
    match error.downcast_ref::<Cause>() {
        Some(cause) => printer.disconnected(cause),
        None => eprintln!("error: {error:#}"),
    }
    ExitCode::FAILURE
}

async fn run(arguments: &Arguments, printer: &Printer) -> Result<()> {
    #[cfg(feature = "play")]
    if arguments.play {
        return play::run(arguments, printer).await;
    }
    let mut connection = connect(arguments).await?;
    let mut terminal = Terminal { connection: &mut connection, printer, view: View::default() };
    tokio::select! {
        played = terminal.follow_lines() => played?,
        _ = tokio::signal::ctrl_c() => {}
    }
    connection.leave().await;
    Ok(())
}

async fn connect(arguments: &Arguments) -> Result<Connection> {
    let Arguments { server, name, .. } = arguments;
    let addresses =
        server.to_socket_addrs().with_context(|| format!("--server {server} is not a HOST:PORT"))?;
    let address = addresses.min_by_key(|address| address.is_ipv6()).context("--server has no address")?;
    let identity = arguments.identity.clone().map_or_else(|| trust::identity_file(name), Ok)?;
    let identity = Identity::load_or_create(&identity)?;
    let trust = match (arguments.fingerprint, trust::remembered(address)) {
        (Some(given), _) => Trust::Key(given),
        (None, Some(remembered)) => Trust::KeyOrCertified(remembered, server.clone()),
        (None, None) => Trust::Any,
    };
    let mut connection = Connection::open_trusting(address, name, &identity, trust).await?;
    match maps::cache() {
        Ok(cache) => connection.session_mut().set_map_cache(cache),
        Err(error) => eprintln!("warning: the map will not be kept for next time: {error:#}"),
    }
    connection.session_mut().wait_in_queue();
    connection.session_mut().set_password(arguments.password.as_deref().unwrap_or_default());
    if let Some(Err(error)) = connection.server_fingerprint().map(|seen| trust::remember(address, seen)) {
        eprintln!("warning: the server's fingerprint was not remembered: {error:#}");
    }
    Ok(connection)
}

/// A connection whose events are printed as they come.
struct Terminal<'a> {
    connection: &'a mut Connection,
    printer: &'a Printer,
    view: View,
}

impl Terminal<'_> {
    async fn follow_lines(&mut self) -> Result<(), Cause> {
        let mut input = read_lines();
        let mut progress = maps::Progress::new();
        let mut first = None;
        while !self.connection.session().is_ready() {
            progress.report(self.connection.session());
            self.wait(POLL).await?;
            // Somebody who tires of the queue can leave it. Any other line, and all after it, waits for the game.
            if first.is_none() && self.connection.session().mirror().queue_place().is_some() {
                match input.try_recv().ok() {
                    Some(line) if ["quit", "exit"].contains(&line.trim()) => return Ok(()),
                    Some(line) if ["", "help"].contains(&line.trim()) => drop(self.run_line(&line).await?),
                    other => first = other,
                }
            }
        }
        while let Some(line) = if first.is_some() { first.take() } else { self.listen(input.recv()).await? } {
            match self.run_line(&line).await? {
                Ok(Next::Line) => {}
                Ok(Next::Wait(time)) => self.wait(time).await?,
                Ok(Next::Quit) => break,
                Err(error) => self.printer.failure(&error, self.connection.session()),
            }
            // Waiting here keeps actions in step with the lines around them, however fast those come.
            while !self.connection.session().is_idle() {
                self.wait(POLL).await?;
            }
        }
        self.wait(LINGER).await
    }

    /// Runs a line. One that needs verbs waits a moment for them, since the line before may be about to change them.
    async fn run_line(&mut self, line: &str) -> Result<Result<Next>, Cause> {
        let deadline = Instant::now() + OFFER_WAIT;
        while lines::reads_verbs(line)
            && !self.connection.session().has_current_verbs()
            && Instant::now() < deadline
        {
            self.wait(POLL).await?;
        }
        loop {
            match lines::run(line, self.connection.session_mut(), self.printer) {
                Err(error) if error.is::<verbs::NotOffered>() && Instant::now() < deadline => {
                    self.wait(POLL).await?
                }
                outcome => return Ok(outcome),
            }
        }
    }

    async fn wait(&mut self, time: Duration) -> Result<(), Cause> {
        self.listen(sleep_until(Instant::now() + time)).await
    }

    /// Runs the connection and prints what it hears, until `until` is done.
    async fn listen<T>(&mut self, until: impl Future<Output = T>) -> Result<T, Cause> {
        let mut until = std::pin::pin!(until);
        loop {
            tokio::select! {
                biased;
                event = self.connection.next_event(&mut self.view, Scope::Everything) => {
                    self.printer.happened(&event?, self.connection.session());
                }
                done = &mut until => return Ok(done),
            }
        }
    }
}

/// Standard input has no async form that can be cancelled, so a thread reads it.
fn read_lines() -> mpsc::Receiver<String> {
    let (sender, lines) = mpsc::channel(1);
    std::thread::spawn(move || {
        let raw = std::io::BufRead::split(std::io::stdin().lock(), b'\n').map_while(Result::ok);
        raw.map(|line| String::from_utf8_lossy(&line).into_owned())
            .try_for_each(|line| sender.blocking_send(line))
    });
    lines
}
