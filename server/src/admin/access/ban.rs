//! One ban, and whom it covers.

use std::net::IpAddr;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use ipnet::{IpNet, Ipv4Net};
use lambeer_limits::network_of;
use lambeer_sim::Identity;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Banned {
    Identity(Identity),
    /// An IPv6 address stands for its /64, all of which one subscriber has.
    Address(IpAddr),
    /// A range that is wider than one IPv4 address or one IPv6 /64.
    Range(IpNet),
}

impl Banned {
    pub(crate) fn address(address: IpAddr) -> Self {
        Self::Address(network_of(address))
    }

    /// Reads an address or a range. Every way of writing one gives the same value.
    pub(crate) fn parse(word: &str) -> Option<Self> {
        word.parse().map(Self::address).or_else(|_| word.parse().map(Self::range)).ok()
    }

    fn range(range: IpNet) -> Self {
        /// The bits that come before the IPv4 address in `::ffff:192.0.2.1`.
        const MAPPING_BITS: u8 = 96;
        match (range, range.network().to_canonical()) {
            (IpNet::V6(mapped), IpAddr::V4(first)) => {
                Self::range(Ipv4Net::new_assert(first, mapped.prefix_len() - MAPPING_BITS).into())
            }
            (IpNet::V4(_), first) if range.prefix_len() == 32 => Self::address(first),
            (IpNet::V6(_), first) if range.prefix_len() >= 64 => Self::address(first),
            _ => Self::Range(range.trunc()),
        }
    }

    pub(crate) fn covers(&self, identity: Option<Identity>, address: Option<IpAddr>) -> bool {
        match self {
            Self::Identity(banned) => identity == Some(*banned),
            Self::Address(banned) => address.map(network_of) == Some(network_of(*banned)),
            Self::Range(banned) => address.is_some_and(|address| banned.contains(&address.to_canonical())),
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Ban {
    #[serde(flatten)]
    pub(crate) banned: Banned,
    /// The player's name at the time, or the address or range.
    pub(crate) name: String,
    /// When the ban ends, in seconds since 1970. A ban for good has no end.
    pub(crate) until: Option<u64>,
    pub(crate) reason: Option<String>,
    pub(crate) by: String,
    /// Where a banned player was last seen, so that `banip` can follow even after a restart.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) last_address: Option<IpAddr>,
}

impl Ban {
    pub(crate) fn is_in_force(&self) -> bool {
        self.lasts_beyond(now_s())
    }

    pub(crate) fn lasts_beyond(&self, time_s: u64) -> bool {
        self.until.is_none_or(|until| until > time_s)
    }

    /// Returns it as an admin's JSON has it.
    pub(crate) fn json(&self, with_last_address: bool) -> serde_json::Value {
        serde_json::json!(Self {
            last_address: self.last_address.filter(|_| with_last_address),
            ..self.clone()
        })
    }

    /// Returns what the player is told.
    pub(crate) fn notice(&self) -> String {
        self.describe("")
    }

    /// Returns what an admin is told, who must not overlook that a ban has no end.
    pub(crate) fn terms(&self) -> String {
        self.describe(" for good")
    }

    fn describe(&self, endless: &str) -> String {
        let left = self.until.map(|until| {
            format!(" for {}", humantime::format_duration(Duration::from_secs(until.saturating_sub(now_s()))))
        });
        let reason = self.reason.as_ref().map(|reason| format!(": {reason}"));
        format!("banned{}{}", left.as_deref().unwrap_or(endless), reason.unwrap_or_default())
    }
}

/// Returns a text with each address and range in it blanked out, so that it can be kept for longer than they may.
pub(crate) fn without_addresses(text: &str) -> String {
    let blank = |word: &str| {
        let bare = word.trim_matches(|c: char| !c.is_ascii_hexdigit() && c != ':');
        match [bare, bare.trim_end_matches(':')].into_iter().find(|bare| Banned::parse(bare).is_some()) {
            Some(address) => word.replacen(address, "(an address)", 1),
            None => word.to_owned(),
        }
    };
    text.split_inclusive(char::is_whitespace).map(blank).collect()
}

pub(crate) fn now_s() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
}
