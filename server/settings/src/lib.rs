//! The server's settings, layered from the built-in defaults, presets, a file, the environment and `--set`.
//!
//! `lambeer-layers` parses and merges the sources. This crate knows which keys there are and what each allows, and
//! passes overrides of the rules on unread, since only the modules can check those.
//!
//! This crate is internal to Lambeer: its API may change in any release.

mod allowed;
mod document;
mod error;
mod keys;
mod load;
mod merged;
mod named;
mod overrides;
mod rule_files;
mod schema;
mod text;
mod times;

pub use allowed::{LogFormat, WebhookFormat};
pub use error::SettingsError;
pub use keys::{Game, History, Http, Job, Log, Modules, Query, Rcon, Settings, Webhook, World};
pub use lambeer_layers::RuleLayer;
pub use load::{Sources, Survey};
pub use merged::Setting;
pub use text::{MAX_FILE_BYTES, read_text};
