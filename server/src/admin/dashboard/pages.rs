//! The dashboard's embedded files, and its two pages.

use axum::extract::Path;
use axum::http::StatusCode;
use axum::http::header::CONTENT_SECURITY_POLICY;
use axum::response::{Html, IntoResponse, Response};
use lambeer_web::embed;

use super::sessions::Token;

const ASSETS: &[(&str, &str)] = embed![
    "actions.js",
    "api.js",
    "bans.js",
    "chart.js",
    "chat.js",
    "console.js",
    "creatures.js",
    "deaths.js",
    "effects.js",
    "entries.js",
    "events.js",
    "format.js",
    "graphs.js",
    "header.js",
    "icon.svg",
    "layers.js",
    "logs.js",
    "main.js",
    "map.js",
    "markers.js",
    "metrics.js",
    "player.js",
    "poll.js",
    "record.js",
    "rights.js",
    "roster.js",
    "steady.js",
    "structures.js",
    "style.css",
    "suspects.js",
    "table.js",
    "tabs.js",
    "terrain.js",
    "things.js",
    "timeline.js",
    "vehicles.js",
    "viewport.js",
    "world.js",
    "zones.js",
];

const LOGIN_POLICY: &str =
    "default-src 'none'; img-src data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

/// `key` is empty except in the answer to a login, since the cookie alone must not yield it.
pub(super) fn app(key: &str) -> Html<String> {
    Html(include_str!("web/index.html").replace("{key}", key))
}

/// The form needs no other file, since none is served without a login.
pub(super) fn login(problem: &'static str) -> Response {
    let nonce = Token::new();
    let page =
        include_str!("web/login.html").replace("{nonce}", nonce.reveal()).replace("{problem}", problem);
    let policy = format!("{LOGIN_POLICY}; style-src 'nonce-{}'", nonce.reveal());
    (StatusCode::UNAUTHORIZED, [(CONTENT_SECURITY_POLICY, policy)], Html(page)).into_response()
}

pub(super) async fn asset(Path(name): Path<String>) -> Result<Response, StatusCode> {
    lambeer_web::asset(ASSETS, &name).ok_or(StatusCode::NOT_FOUND)
}
