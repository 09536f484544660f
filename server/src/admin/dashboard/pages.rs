//! The embedded files, and the headers that confine them.

use axum::extract::Path;
use axum::http::header::{self, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::http::{HeaderName, HeaderValue, StatusCode};
use axum::response::{Html, IntoResponse, Response};

use super::sessions::Token;

macro_rules! embed {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("web/", $name)))),*] };
}

const ASSETS: &[(&str, &str)] = embed![
    "api.js",
    "chart.js",
    "console.js",
    "dom.js",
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
    "roster.js",
    "style.css",
    "tabs.js",
    "terrain.js",
    "viewport.js",
    "world.js",
];

/// Trusted Types make `innerHTML` and its kin throw, so a player's text cannot become markup even by mistake.
const APP_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

const LOGIN_POLICY: &str =
    "default-src 'none'; img-src data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

const HEADERS: [(HeaderName, &str); 6] = [
    (CONTENT_SECURITY_POLICY, APP_POLICY),
    (header::CACHE_CONTROL, "no-store"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    // `no-referrer` would blank the Origin of the login form too.
    (header::REFERRER_POLICY, "same-origin"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
    (HeaderName::from_static("cross-origin-opener-policy"), "same-origin"),
];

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

pub(super) async fn asset(Path(name): Path<String>) -> Result<impl IntoResponse, StatusCode> {
    let (_, text) = ASSETS.iter().find(|(known, _)| *known == name).ok_or(StatusCode::NOT_FOUND)?;
    let kind = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Ok(([(CONTENT_TYPE, kind)], *text))
}

pub(super) async fn harden(mut response: Response) -> Response {
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
