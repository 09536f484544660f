//! Bans and the allow list. They have a file of their own, so that a wipe or a restore leaves them alone.

use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};
use lambeer_sim::{Identity, fold_name};
use lambeer_transport::network_of;
use serde::{Deserialize, Serialize};

use crate::data_dir::{DataDir, write_private};

const FILE: &str = "access.json";

/// The most bans, and the most allowed players.
pub(super) const MAX_ENTRIES: usize = 50_000;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Banned {
    Identity(Identity),
    /// An IPv6 address stands for its /64, all of which one subscriber has.
    Address(IpAddr),
}

impl Banned {
    pub(super) fn address(address: IpAddr) -> Self {
        Self::Address(network_of(address))
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Ban {
    #[serde(flatten)]
    pub(super) banned: Banned,
    /// The player's name at the time, or the address.
    pub(super) name: String,
    /// In seconds since 1970; none for good.
    pub(super) until: Option<u64>,
    pub(super) reason: Option<String>,
    pub(super) by: String,
}

impl Ban {
    pub(super) fn is_in_force(&self) -> bool {
        self.until.is_none_or(|until| until > now_s())
    }

    /// What the player is told.
    pub(super) fn notice(&self) -> String {
        let left = self.until.map(|until| {
            format!(" for {}", humantime::format_duration(Duration::from_secs(until.saturating_sub(now_s()))))
        });
        format!(
            "banned{}{}",
            left.unwrap_or_default(),
            self.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default()
        )
    }
}

pub(super) fn now_s() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
}

/// A player on the allow list: by key if they had joined when they were added, and else by name.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Allowed {
    pub(super) name: String,
    pub(super) identity: Option<Identity>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Lists {
    pub(super) bans: Vec<Ban>,
    pub(super) allowed: Vec<Allowed>,
}

impl Lists {
    pub(super) fn ban_on(&self, identity: Identity, address: IpAddr) -> Option<&Ban> {
        let guises = [Banned::Identity(identity), Banned::address(address)];
        self.bans.iter().find(|ban| guises.contains(&ban.banned) && ban.is_in_force())
    }

    pub(super) fn allows(&self, identity: Identity, name: &str) -> bool {
        let name = fold_name(name);
        self.allowed
            .iter()
            .any(|entry| entry.identity.map_or_else(|| fold_name(&entry.name) == name, |key| key == identity))
    }
}

/// The lists, and their file.
pub(crate) struct Access {
    pub(super) lists: Lists,
    path: PathBuf,
    /// Numbers the writes, so that a slow one never replaces a later one.
    begun: u64,
    written: Arc<Mutex<u64>>,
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
        Ok(Self { lists, path, begun: 0, written: Arc::default() })
    }

    /// Begins to write the lists as they are now.
    pub(super) fn save(&mut self) -> JoinHandle<Result<()>> {
        self.lists.bans.retain(Ban::is_in_force);
        self.begun += 1;
        let (lists, path, number, written) =
            (self.lists.clone(), self.path.clone(), self.begun, self.written.clone());
        std::thread::spawn(move || {
            let mut written = written.lock().unwrap_or_else(PoisonError::into_inner);
            if *written < number {
                write_private(&path, &serde_json::to_string_pretty(&lists)?)
                    .inspect_err(|error| tracing::error!("{error:#}"))
                    .context("it holds only until the server stops")?;
                *written = number;
            }
            Ok(())
        })
    }
}
