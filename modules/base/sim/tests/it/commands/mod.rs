//! The kernel's commands.

mod advance;
mod compensation;
mod forget;
mod history;
mod items;
mod offline;
mod paging;
mod places;
mod targets;
mod why;

use serde_json::Value;

/// Returns one key of each object in an array.
#[track_caller]
fn column(rows: &Value, key: &str) -> Vec<Value> {
    rows.as_array().unwrap_or_else(|| panic!("{rows}")).iter().map(|row| row[key].clone()).collect()
}
