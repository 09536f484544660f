//! Where peers are kept, with the indexes that let a driver touch only those with work to do.

use std::{collections::VecDeque, net::IpAddr, time::Instant};

use foldhash::HashMap;
use lambeer_limits::EvictionQueue;
use lambeer_prefetch::prefetch;
use quinn_proto::ConnectionHandle;

use crate::{
    PeerId,
    peer::{Peer, Phase},
};

/// How many peers are in each phase.
#[derive(Default)]
pub(super) struct PhaseCounts {
    pub(super) validated: usize,
    pub(super) unvalidated: usize,
    pub(super) established: usize,
    pub(super) closing: usize,
}

impl PhaseCounts {
    pub(super) fn handshaking(&self) -> usize {
        self.validated + self.unvalidated
    }

    fn of(&mut self, phase: &Phase) -> &mut usize {
        match phase {
            Phase::Handshaking { validated: true, .. } => &mut self.validated,
            Phase::Handshaking { validated: false, .. } => &mut self.unvalidated,
            Phase::Established => &mut self.established,
            Phase::Closing { .. } => &mut self.closing,
        }
    }
}

/// A connected peer that has been taken out of the table, for a worker to use.
pub(super) struct Loan {
    pub(super) handle: ConnectionHandle,
    pub(super) id: PeerId,
    pub(super) peer: Box<Peer>,
}

/// Asks the processor to fetch the peers that are about to have their turns. What the first points to can be fetched only
/// because the call before fetched that peer itself.
pub(super) fn prefetch_ahead<'a>(mut coming: impl Iterator<Item = &'a Loan>) {
    coming.next().inspect(|next| prefetch(next.peer.connection.congestion_state()));
    coming.next().inspect(|later| prefetch(&*later.peer));
}

#[derive(Default)]
pub(super) struct PeerTable {
    /// The peers, indexed by quinn's handles, which are small and reused.
    slots: Vec<Option<Box<Peer>>>,
    handles: HashMap<PeerId, ConnectionHandle>,
    /// The id of each peer that is connected. It is kept here too, so that lending a peer does not fetch it from memory.
    connected: Vec<Option<PeerId>>,
    /// When each peer next needs attention. Nearly all change on every tick, so they are searched and not sorted.
    timers: Vec<Option<Instant>>,
    pub(super) counts: PhaseCounts,
    /// The unfinished handshakes that the other end began, from which one is evicted when there are too many.
    pub(super) incoming: EvictionQueue<PeerId>,
}

impl PeerTable {
    pub(super) fn insert(&mut self, handle: ConnectionHandle, peer: Peer) {
        if self.slots.len() <= handle.0 {
            self.slots.resize_with(handle.0 + 1, || None);
            self.connected.resize(handle.0 + 1, None);
            self.timers.resize(handle.0 + 1, None);
        }
        *self.counts.of(&peer.phase) += 1;
        if peer.connection.side().is_server() {
            self.incoming.insert(peer.id, peer.connection.remote_address().ip());
        }
        self.handles.insert(peer.id, handle);
        self.slots[handle.0] = Some(Box::new(peer));
    }

    pub(super) fn remove(&mut self, handle: ConnectionHandle) {
        let Some(peer) = self.slots[handle.0].take() else { return };
        *self.counts.of(&peer.phase) -= 1;
        self.incoming.remove(peer.id);
        self.handles.remove(&peer.id);
        self.connected[handle.0] = None;
        self.timers[handle.0] = None;
    }

    /// Takes a peer out until it is [taken back](Self::take_back), if it is connected.
    pub(super) fn lend(&mut self, handle: ConnectionHandle) -> Option<Loan> {
        let id = (*self.connected.get(handle.0)?)?;
        Some(Loan { handle, id, peer: self.slots[handle.0].take()? })
    }

    pub(super) fn take_back(&mut self, Loan { handle, peer, .. }: Loan) -> ConnectionHandle {
        self.slots[handle.0] = Some(peer);
        handle
    }

    pub(super) fn handle_of(&self, id: PeerId) -> Option<ConnectionHandle> {
        self.handles.get(&id).copied()
    }

    pub(super) fn get(&mut self, handle: ConnectionHandle) -> Option<&mut Peer> {
        self.slots.get_mut(handle.0)?.as_deref_mut()
    }

    /// Returns the peer, unless it is gone or closing.
    pub(super) fn live(&mut self, handle: ConnectionHandle) -> Option<&mut Peer> {
        self.get(handle).filter(|peer| !matches!(peer.phase, Phase::Closing { .. }))
    }

    /// Looks up a peer that the driver's owner knows of. A server's owner does not know of unfinished handshakes.
    pub(super) fn find(&self, id: PeerId) -> Option<(ConnectionHandle, &Peer)> {
        let handle = self.handle_of(id)?;
        let peer = self.slots[handle.0].as_deref()?;
        peer.is_known().then_some((handle, peer))
    }

    /// Returns the handshake that must give way to one from `address`, unless nobody holds more than that does.
    pub(super) fn displaced_by(&self, address: IpAddr) -> Option<ConnectionHandle> {
        let (id, held) = self.incoming.peek()?;
        (held > self.incoming.held_by(address)).then(|| self.handles[&id])
    }

    /// Moves a peer on from its handshake.
    pub(super) fn set_phase(&mut self, handle: ConnectionHandle, phase: Phase) {
        let Some(peer) = &mut self.slots[handle.0] else { return };
        *self.counts.of(&peer.phase) -= 1;
        *self.counts.of(&phase) += 1;
        self.incoming.remove(peer.id);
        self.connected[handle.0] = matches!(phase, Phase::Established).then_some(peer.id);
        peer.phase = phase;
    }

    /// Files the peer under the time at which it next needs attention.
    pub(super) fn reschedule(&mut self, handle: ConnectionHandle) {
        self.timers[handle.0] = self.slots[handle.0].as_mut().and_then(|peer| peer.wake_at());
    }

    /// Works as [`Self::reschedule`] does, when that time is known already.
    pub(super) fn set_timer(&mut self, handle: ConnectionHandle, at: Option<Instant>) {
        self.timers[handle.0] = at;
    }

    pub(super) fn due(&self, now: Instant) -> impl Iterator<Item = ConnectionHandle> {
        self.timers
            .iter()
            .enumerate()
            .filter(move |(_, at)| at.is_some_and(|at| at <= now))
            .map(|(index, _)| ConnectionHandle(index))
    }
}

/// Peers waiting for one kind of work, in order, each at most once.
#[derive(Default)]
pub(super) struct WorkList {
    order: VecDeque<ConnectionHandle>,
    listed: Vec<bool>,
}

impl WorkList {
    pub(super) fn push(&mut self, handle: ConnectionHandle) {
        if self.listed.len() <= handle.0 {
            self.listed.resize(handle.0 + 1, false);
        }
        if !std::mem::replace(&mut self.listed[handle.0], true) {
            self.order.push_back(handle);
        }
    }

    pub(super) fn pop(&mut self) -> Option<ConnectionHandle> {
        std::iter::from_fn(|| self.order.pop_front())
            .find(|handle| std::mem::take(&mut self.listed[handle.0]))
    }

    /// Takes a peer off the list, if it is on it.
    pub(super) fn remove(&mut self, handle: ConnectionHandle) {
        if let Some(listed) = self.listed.get_mut(handle.0) {
            *listed = false;
        }
    }
}
