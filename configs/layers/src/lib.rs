//! Layered TOML, for both the server's settings and the modules' rules.
//!
//! Each source is [`parse`]d into a tree of the `config` crate's [`Value`]s, which carry their origin, and the trees
//! are [`merge`]d in order. The winning values are checked afterwards, so an error can name the line that caused it.
//!
//! `config` merges, but it neither parses nor converts here: its parser forgets line numbers, and its conversions
//! would turn the password `007` into 7.
//!
//! This crate is internal to Lambeer: its API may change in any release.

mod merge;
mod parse;
mod rule_layer;
pub mod tree;

pub use config::{Value, ValueKind};
pub use merge::{merge, remove_switched_off};
pub use parse::{SyntaxError, parse, parse_value};
pub use rule_layer::RuleLayer;
