//! The embedded files, and the headers that confine them.

use axum::http::HeaderValue;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};

macro_rules! embed {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("web/", $name)))),*] };
}

const FILES: &[(&str, &str)] = embed![
    "activities.js",
    "buildings.js",
    "camera.js",
    "chart.js",
    "controls.js",
    "crafting.js",
    "curtain.js",
    "dom.js",
    "feed.js",
    "figures.js",
    "hands.js",
    "hud.js",
    "icon.svg",
    "index.html",
    "inventory.js",
    "items.js",
    "land.js",
    "link.js",
    "main.js",
    "marks.js",
    "panels.js",
    "scene.js",
    "sparks.js",
    "state.js",
    "style.css",
    "targets.js",
    "things.js",
    "words.js",
];

/// Trusted Types make `innerHTML` and its kin throw, so a player's text cannot become markup even by mistake.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

const HEADERS: [(&str, &str); 6] = [
    ("content-security-policy", POLICY),
    ("cache-control", "no-store"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
];

pub(super) fn file(name: &str) -> Option<Response> {
    let name = if name.is_empty() { "index.html" } else { name };
    let (_, text) = FILES.iter().find(|(known, _)| *known == name)?;
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some(([(CONTENT_TYPE, kind)], *text).into_response())
}

pub(super) fn harden(mut response: Response) -> Response {
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
