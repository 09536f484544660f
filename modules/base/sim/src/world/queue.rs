//! Who is waiting for a place on a full server, in what order, and which places are being kept.
//!
//! None of this is saved or replayed: the world only ever learns that somebody has joined.

use std::net::IpAddr;

use crate::host::SessionId;
use crate::{Identity, World};

/// Somebody who has a place in the queue.
pub(crate) struct Waiter {
    pub(crate) identity: Identity,
    pub(crate) name: String,
    pub(crate) network: IpAddr,
    pub(crate) is_reserved: bool,
    /// Whether they have the map. One who has not is passed over, so that a slow download keeps nobody out.
    pub(crate) is_ready: bool,
    /// The frame in which they began to wait.
    pub(crate) since: u32,
    pub(crate) link: Link,
}

/// Whether a waiter is connected.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Link {
    Open(SessionId),
    /// The connection ended in this frame. Others pass them until they come back.
    Dropped(u32),
}

/// A place in the game that is kept for a player whose connection was lost.
pub(crate) struct KeptPlace {
    pub(crate) identity: Identity,
    pub(crate) since: u32,
}

#[derive(Default)]
pub(crate) struct Queue {
    /// In the order in which they get in: reserved players first, and otherwise as they came.
    pub(crate) waiters: Vec<Waiter>,
    pub(crate) kept: Vec<KeptPlace>,
}

impl Waiter {
    pub(crate) fn session(&self) -> Option<SessionId> {
        if let Link::Open(session) = self.link { Some(session) } else { None }
    }
}

impl Queue {
    /// Returns the waiters who are connected, in order.
    pub(crate) fn present(&self) -> impl Iterator<Item = &Waiter> {
        self.waiters.iter().filter(|waiter| waiter.session().is_some())
    }

    /// Returns the connected waiters who are before somebody, or would be if they began to wait now.
    pub(crate) fn ahead_of(&self, identity: Identity, is_reserved: bool) -> impl Iterator<Item = &Waiter> {
        let before = self.waiters.iter().take_while(move |waiter| waiter.identity != identity);
        before.filter(move |waiter| waiter.session().is_some() && (waiter.is_reserved || !is_reserved))
    }

    pub(crate) fn has(&self, identity: Identity) -> bool {
        self.waiters.iter().any(|waiter| waiter.identity == identity)
    }

    /// Adds a waiter. If they had a place they keep it, and the connection that they had is returned.
    pub(crate) fn put(&mut self, mut waiter: Waiter) -> Option<SessionId> {
        let Some(known) = self.waiters.iter_mut().find(|known| known.identity == waiter.identity) else {
            let place = self.waiters.partition_point(|other| other.is_reserved || !waiter.is_reserved);
            self.waiters.insert(place, waiter);
            return None;
        };
        waiter.since = known.since;
        let is_moved = known.is_reserved != waiter.is_reserved;
        let earlier = std::mem::replace(known, waiter);
        if is_moved {
            self.waiters.sort_by_key(|waiter| (!waiter.is_reserved, waiter.since));
        }
        earlier.session()
    }

    /// Forgets somebody who has got in. Returns the connection that they were waiting on.
    pub(crate) fn remove(&mut self, identity: Identity) -> Option<SessionId> {
        self.kept.retain(|kept| kept.identity != identity);
        self.waiters.extract_if(.., |waiter| waiter.identity == identity).next()?.session()
    }

    /// Notes that a connection has ended. No more than `most` who have dropped are remembered, and the last in line
    /// go first, so that a flood of strangers cannot take an earlier place.
    pub(crate) fn drop_link(&mut self, session: SessionId, frame: u32, most: usize) {
        let Some(waiter) = self.waiters.iter_mut().find(|waiter| waiter.link == Link::Open(session)) else {
            return;
        };
        waiter.link = Link::Dropped(frame);
        let mut dropped = 0;
        self.waiters.retain(|waiter| {
            dropped += usize::from(waiter.session().is_none());
            waiter.session().is_some() || dropped <= most
        });
    }

    /// Gives up the places of those who dropped before this frame.
    pub(crate) fn expire(&mut self, frame: u32) {
        self.waiters.retain(|waiter| !matches!(waiter.link, Link::Dropped(since) if since < frame));
        self.kept.retain(|kept| kept.since >= frame);
    }
}

/// What a host's own commands and metrics need of the queue.
#[easy_ext::ext(Queueing)]
pub impl World {
    /// Returns how many clients are in the join queue.
    fn waiting(&self) -> usize {
        self.queue.present().count()
    }

    /// Gives up the places that are kept for some players who dropped, such as those who have since been banned.
    fn release_places(&mut self, is_released: impl Fn(Identity) -> bool) {
        self.queue.kept.retain(|kept| !is_released(kept.identity));
    }
}
