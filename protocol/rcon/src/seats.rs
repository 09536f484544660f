//! Bounds the connections. A newcomer is never turned away: someone less deserving is closed instead.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::oneshot;
use tokio::time::Instant;

use crate::login::network_of;

/// Connections that have yet to log in. One more closes the oldest from the address that has the most.
pub const MAX_STRANGERS: usize = 128;

/// Connections that have logged in. One more closes the longest silent, whose client has likely vanished.
pub const MAX_ADMINS: usize = 64;

/// Resolves when the connection has lost its seat and must close.
pub(crate) type Eviction = oneshot::Receiver<()>;

struct Occupant {
    network: IpAddr,
    last_heard: Instant,
    /// Dropping this resolves the connection's [`Eviction`].
    _stay: oneshot::Sender<()>,
}

/// Occupants by order of arrival.
#[derive(Default)]
struct Table {
    arrivals: u64,
    strangers: BTreeMap<u64, Occupant>,
    admins: BTreeMap<u64, Occupant>,
}

impl Table {
    fn evict_stranger(&mut self) {
        let mut crowds = BTreeMap::<IpAddr, usize>::new();
        for stranger in self.strangers.values() {
            *crowds.entry(stranger.network).or_default() += 1;
        }
        let loser = self.strangers.iter().min_by_key(|(_, stranger)| Reverse(crowds[&stranger.network]));
        if let Some((&arrival, _)) = loser {
            self.strangers.remove(&arrival);
        }
    }

    fn evict_admin(&mut self) {
        if let Some((&arrival, _)) = self.admins.iter().min_by_key(|(_, admin)| admin.last_heard) {
            self.admins.remove(&arrival);
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Seats(Arc<Mutex<Table>>);

impl Seats {
    /// Seats a new connection among the strangers.
    pub(crate) fn take(&self, address: IpAddr) -> (Seat, Eviction) {
        let mut table = self.table();
        if table.strangers.len() >= MAX_STRANGERS {
            table.evict_stranger();
        }
        table.arrivals += 1;
        let arrival = table.arrivals;
        let (_stay, eviction) = oneshot::channel();
        let stranger = Occupant { network: network_of(address), last_heard: Instant::now(), _stay };
        table.strangers.insert(arrival, stranger);
        (Seat { seats: self.clone(), arrival }, eviction)
    }

    pub(crate) fn evict_strangers(&self) {
        self.table().strangers.clear();
    }

    fn table(&self) -> MutexGuard<'_, Table> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One connection's place, given up when dropped.
pub(crate) struct Seat {
    seats: Seats,
    arrival: u64,
}

impl Seat {
    /// Records that the occupant has just spoken as an admin, moving it among them the first time.
    pub(crate) fn heard_admin(&self) {
        let mut table = self.seats.table();
        if let Some(newcomer) = table.strangers.remove(&self.arrival) {
            if table.admins.len() >= MAX_ADMINS {
                table.evict_admin();
            }
            table.admins.insert(self.arrival, newcomer);
        }
        if let Some(admin) = table.admins.get_mut(&self.arrival) {
            admin.last_heard = Instant::now();
        }
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        let mut table = self.seats.table();
        table.strangers.remove(&self.arrival);
        table.admins.remove(&self.arrival);
    }
}
