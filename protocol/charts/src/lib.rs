//! What the load tester's report and the balance simulator's are both drawn with.
//!
//! This crate is internal to Lambeer: its API may change in any release.

mod chart;

pub use chart::{Chart, Series};

/// Returns a whole page, with no script and nothing fetched. `style` adds to the shared style sheet.
pub fn page(title: &str, style: &str, body: &str) -> String {
    format!(
        "<!doctype html><html lang=en><meta charset=utf-8><meta name=viewport content='width=device-width'>\
         <meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\
         <title>{}</title><style>{}{style}</style>{body}</html>",
        escape(title),
        include_str!("style.css"),
    )
}

/// Makes text safe to put in HTML and SVG. A server or a rule file chooses some of a report's text.
pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}
