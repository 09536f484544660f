//! The page's embedded files.

use axum::response::Response;
use lambeer_web::embed;

const FILES: &[(&str, &str)] = embed![
    "activities.js",
    "barber.js",
    "build.js",
    "buildings.js",
    "camera.js",
    "chart.js",
    "controls.js",
    "crafting.js",
    "creatures.js",
    "curtain.js",
    "downed.js",
    "feed.js",
    "figures.js",
    "hands.js",
    "hud.js",
    "icon.svg",
    "index.html",
    "inventory.js",
    "items.js",
    "keypad.js",
    "land.js",
    "link.js",
    "main.js",
    "markers.js",
    "marks.js",
    "night.js",
    "notice.js",
    "panels.js",
    "scene.js",
    "sounds.js",
    "sparks.js",
    "state.js",
    "structures.js",
    "style.css",
    "targets.js",
    "team.js",
    "things.js",
    "threats.js",
    "vehicles.js",
    "verbs.js",
    "words.js",
    "zones.js",
];

pub(super) fn file(name: &str) -> Option<Response> {
    lambeer_web::asset(FILES, if name.is_empty() { "index.html" } else { name })
}
