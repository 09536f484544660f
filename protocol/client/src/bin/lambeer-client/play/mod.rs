//! `--play`: a page in the local user's browser is the screen, the keyboard and the mouse.
//!
//! The page holds no game logic. Many times a second it posts what is held and what was pressed, and is
//! answered with what the session knows.

mod access;
mod assets;
mod building;
mod controls;
mod http;
mod launch;
mod map_data;
mod page;
mod view;

use std::net::Ipv4Addr;
use std::time::Instant;

use anyhow::{Context, Result};
use axum::http::StatusCode;
use axum::response::IntoResponse;
use lambeer_client::{Cause, Connection};
use serde_json::json;
use tokio::net::TcpListener;
use tokio::sync::mpsc::{self, Receiver};
use tokio::time::{MissedTickBehavior, interval, timeout};

use self::access::AccessCheck;
use self::http::{PageRequest, PendingRequest};
use self::page::ActivePage;
use crate::print::Printer;
use crate::{Arguments, connect, maps};

/// Plays until Ctrl-C. Only the first join's failure is an error: after that, the page offers another try.
pub(crate) async fn run(arguments: &Arguments, printer: &Printer) -> Result<()> {
    let mut connection = Some(join(arguments, printer).await?);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.context("no local port for the page")?;
    let access = AccessCheck::new(listener.local_addr()?);
    let url = access.url();
    let (sender, mut requests) = mpsc::channel(1);
    tokio::spawn(http::serve(listener, access, sender));
    printer.event("play", json!({ "url": url }));
    let _signpost = (!arguments.no_open).then(|| {
        launch::open(&url).inspect_err(|error| eprintln!("warning: open that address yourself: {error:#}"))
    });
    tokio::select! {
        () = keep_playing(&mut connection, &mut requests, arguments, printer) => {}
        _ = tokio::signal::ctrl_c() => {}
    }
    if let Some(connection) = connection {
        connection.leave().await;
    }
    Ok(())
}

/// Returns once the map is here and input takes effect.
async fn join(arguments: &Arguments, printer: &Printer) -> Result<Connection> {
    let mut connection = connect(arguments).await?;
    let mut progress = maps::Progress::new();
    let mut shown = None;
    loop {
        let place = connection.session().mirror().queue_place();
        if let Some(place) = place.filter(|_| std::mem::replace(&mut shown, place) != place) {
            printer.event("queued", json!(place));
        }
        match timeout(maps::REPORT_EVERY, connection.ready()).await {
            Ok(ready) => return Ok(ready.map(|()| connection)?),
            Err(_) => progress.report(connection.session()),
        }
    }
}

async fn keep_playing(
    connection: &mut Option<Connection>,
    requests: &mut Receiver<PendingRequest>,
    arguments: &Arguments,
    printer: &Printer,
) {
    let mut page = ActivePage::default();
    let mut reason = String::new();
    loop {
        if let Some(live) = connection {
            let cause = play(live, &mut page, requests).await;
            printer.disconnected(&cause);
            page.reset();
            *connection = None;
            reason = match cause {
                Cause::Closed { reason, .. } => reason,
                other => other.to_string(),
            };
        }
        let Some((wanted, reply)) = requests.recv().await else { return };
        if matches!(wanted, PageRequest::Rejoin) {
            match join(arguments, printer).await {
                Ok(joined) => *connection = Some(joined),
                Err(error) => reason = format!("{error:#}"),
            }
        }
        let answer = match connection {
            Some(_) => StatusCode::NO_CONTENT.into_response(),
            None => (StatusCode::GONE, reason.clone()).into_response(),
        };
        reply.send(answer).ok();
    }
}

async fn play(
    connection: &mut Connection,
    page: &mut ActivePage,
    requests: &mut Receiver<PendingRequest>,
) -> Cause {
    let mut watch = interval(page::SILENCE / 4);
    watch.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            event = page.next_event(connection) => match event {
                Ok(event) => page.queue_event(&event, connection.session()),
                Err(cause) => return cause,
            },
            Some((wanted, reply)) = requests.recv() => {
                reply.send(page.answer(wanted, connection.session_mut(), Instant::now())).ok();
            }
            _ = watch.tick() => page.release_if_silent(connection.session_mut(), Instant::now()),
        }
    }
}
