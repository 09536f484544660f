//! The HTTP port.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::ConnectInfo;
use axum::http::header::CONTENT_TYPE;
use axum::http::{Request, StatusCode};
use axum::routing::get;
use axum::serve::Listener;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::task::JoinHandle;

use super::Bulletin;
use crate::telemetry::Exporter;

const UPKEEP_EVERY: Duration = Duration::from_secs(5);

/// Past this the oldest connection is closed, so that idle ones cannot use up the files that RCON needs.
const MAX_CONNECTIONS: usize = 64;

/// The most that is buffered of a request's head.
const MAX_BUFFER_BYTES: usize = 16 * 1024;

pub(super) async fn serve(listener: TcpListener, exporter: Exporter, bulletin: Bulletin, dashboard: Router) {
    let scraped = exporter.clone();
    let metrics =
        get(async move || ([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], scraped.render()));
    let watched = bulletin.clone();
    let health = get(async move || verdict(!watched.has_stalled(Instant::now()), "the tick has stalled\n"));
    let ready = get(async move || {
        verdict(bulletin.is_up() && !bulletin.has_stalled(Instant::now()), "the world is not running\n")
    });
    let routes = Router::new()
        .route("/metrics", metrics)
        .route("/healthz", health)
        .route("/readyz", ready)
        .fallback_service(dashboard);
    tokio::spawn(accept(listener, routes));
    loop {
        tokio::time::sleep(UPKEEP_EVERY).await;
        exporter.upkeep();
    }
}

fn verdict(is_well: bool, otherwise: &'static str) -> (StatusCode, &'static str) {
    if is_well { (StatusCode::OK, "ok\n") } else { (StatusCode::SERVICE_UNAVAILABLE, otherwise) }
}

/// `axum::serve`, with bounds.
async fn accept(mut listener: TcpListener, routes: Router) {
    let mut open = VecDeque::<JoinHandle<_>>::new();
    loop {
        let (stream, from) = Listener::accept(&mut listener).await;
        open.retain(|connection| !connection.is_finished());
        if open.len() == MAX_CONNECTIONS {
            open.pop_front().iter().for_each(JoinHandle::abort);
        }
        let (io, routes) = (TokioIo::new(stream), TowerToHyperService::new(routes.clone()));
        let service = service_fn(move |mut request: Request<Incoming>| {
            request.extensions_mut().insert(ConnectInfo(from));
            routes.call(request)
        });
        open.push_back(tokio::spawn(
            http1::Builder::new().max_buf_size(MAX_BUFFER_BYTES).serve_connection(io, service),
        ));
    }
}
