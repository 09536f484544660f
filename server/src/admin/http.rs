//! The HTTP port.

use std::time::Duration;

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use tokio::net::TcpListener;

use crate::telemetry::Exporter;

const UPKEEP_EVERY: Duration = Duration::from_secs(5);

pub(super) async fn serve(listener: TcpListener, exporter: Exporter) {
    let scraped = exporter.clone();
    let metrics =
        get(async move || ([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], scraped.render()));
    tokio::spawn(axum::serve(listener, Router::new().route("/metrics", metrics)).into_future());
    loop {
        tokio::time::sleep(UPKEEP_EVERY).await;
        exporter.upkeep();
    }
}
