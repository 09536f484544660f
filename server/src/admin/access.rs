//! Bans and the allow list. They have a file of their own, so that a wipe or a restore leaves them alone.

mod allow_list;
mod ban;
mod writer;

use std::net::IpAddr;
use std::sync::Arc;
use std::thread::JoinHandle;

pub(super) use allow_list::{AllowList, Allowed};
use anyhow::{Context, Result};
pub(crate) use ban::without_addresses;
pub(super) use ban::{Ban, Banned, now_s};
use lambeer_sim::{Identity, World};
use serde::{Deserialize, Serialize};
use writer::Writer;

use crate::data_dir::DataDir;

const FILE: &str = "access.json";

/// The most bans, and the most allowed players.
pub(super) const MAX_ENTRIES: usize = 50_000;

/// What the file holds. Entries are shared, so that the world's thread can hand over a copy cheaply.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Lists {
    bans: Vec<Arc<Ban>>,
    allowed: Vec<Arc<Allowed>>,
}

/// The lists, and their file. Dropping it writes any change that is not on the disk yet.
pub(crate) struct Access {
    pub(super) bans: Vec<Arc<Ban>>,
    pub(super) allowed: AllowList,
    writer: Writer,
}

impl Access {
    /// A file that cannot be read stops the server, which would otherwise let everybody back in.
    pub(crate) fn load(data: &DataDir) -> Result<Self> {
        let path = data.file(FILE);
        let read = || -> Result<Lists> {
            Ok(serde_json::from_str(std::fs::read_to_string(&path)?.trim_start_matches('\u{feff}'))?)
        };
        let lists = if path.exists() {
            read().with_context(|| format!("cannot read {}", path.display()))?
        } else {
            Lists::default()
        };
        Ok(Self {
            bans: lists.bans,
            allowed: lists.allowed.into_iter().collect(),
            writer: Writer::start(path),
        })
    }

    /// Returns why the file is behind the lists, while it is.
    pub(crate) fn error(&self) -> Option<String> {
        self.writer.error()
    }

    /// Returns whether any listed name has no key yet.
    pub(crate) fn has_unbound_names(&self) -> bool {
        self.allowed.entries().iter().any(|entry| entry.identity.is_none())
    }

    /// Gives each listed name that has no key the key of its owner in `world`, if it has one.
    pub(crate) fn bind_owners(&mut self, world: &World) {
        let bound = |entry: &Allowed| {
            let owner = entry.identity.is_none().then(|| world.actors.by_name(&entry.name))??;
            Some(Arc::new(Allowed { name: entry.name.clone(), identity: world.actors[owner].identity() }))
        };
        let entries = self.allowed.entries();
        if entries.iter().any(|entry| bound(entry).is_some()) {
            self.allowed =
                entries.iter().map(|entry| bound(entry).unwrap_or_else(|| entry.clone())).collect();
            self.save();
        }
    }

    /// Returns the ban that keeps a player out, if any does.
    pub(super) fn ban_on(&self, identity: Option<Identity>, address: Option<IpAddr>) -> Option<&Arc<Ban>> {
        self.bans.iter().find(|ban| ban.banned.covers(identity, address) && ban.is_in_force())
    }

    /// Erases where a banned key was last seen. The ban stays.
    pub(super) fn forget_address(&mut self, identity: Identity) {
        let has_one =
            |ban: &&mut Arc<Ban>| ban.banned == Banned::Identity(identity) && ban.last_address.is_some();
        if let Some(ban) = self.bans.iter_mut().find(has_one) {
            Arc::make_mut(ban).last_address = None;
            self.save();
        }
    }

    /// Begins to write the lists as they are now, and goes on trying until that works.
    pub(super) fn save(&mut self) {
        let now_s = now_s();
        self.bans.retain(|ban| ban.lasts_beyond(now_s));
        self.writer.write(Lists { bans: self.bans.clone(), allowed: self.allowed.entries().to_vec() });
    }

    /// Ends with the outcome of the first try at what was last [saved](Self::save).
    pub(super) fn await_save(&self) -> JoinHandle<Result<()>> {
        self.writer.outcome()
    }
}
