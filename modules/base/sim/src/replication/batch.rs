//! A frame's snapshots in batches, which any thread can finish.
//!
//! What a client is told of itself is read from the world, so the world's thread writes that. The rest is most of the work,
//! and needs only the [`Scene`]. A batch is always the same viewers, and shares nothing that decides a byte, so the
//! snapshots do not depend on which thread finishes it, or when.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::board::Scene;
use super::hiding::Allowance;
use super::observer::Observer;
use super::{Onlooker, SnapshotBuffers, Viewer};
use crate::host::SessionId;
use crate::profile::Stopwatch;

/// One client's part of a frame's output.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Outgoing<'a> {
    /// Whose it is.
    pub to: SessionId,
    /// What goes on the reliable stream first. It is usually empty.
    pub reliable: &'a [u8],
    /// The snapshot.
    pub datagram: &'a [u8],
}

/// A snapshot that has only its owner state so far.
struct Draft<'a> {
    to: SessionId,
    onlooker: &'a mut Onlooker,
    observer: Observer,
    /// Where its bytes are, among the batch's.
    datagram: Range<usize>,
    reliable: Range<usize>,
}

/// The buffers that no thread is using. One that is handed back is taken again first, while it is still in the cache.
#[derive(Default)]
pub(crate) struct SpareBuffers(Mutex<Vec<SnapshotBuffers>>);

impl SpareBuffers {
    /// No panic can leave the list half changed, so poisoning means nothing.
    fn list(&self) -> MutexGuard<'_, Vec<SnapshotBuffers>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The unfinished snapshots of a few clients.
pub struct Batch<'a> {
    scene: Scene<'a>,
    spares: &'a SpareBuffers,
    stopwatch: &'a Stopwatch,
    drafts: Vec<Draft<'a>>,
    datagrams: Vec<u8>,
    reliable: Vec<u8>,
}

impl<'a> Batch<'a> {
    /// Enough to be worth handing to another thread, and few enough that the threads end together.
    pub(crate) const MAX_CLIENTS: usize = 64;

    /// More than most snapshots have of owner state.
    const OWN_BYTES: usize = 96;

    pub(crate) fn new(scene: Scene<'a>, spares: &'a SpareBuffers, stopwatch: &'a Stopwatch) -> Self {
        let drafts = Vec::with_capacity(Self::MAX_CLIENTS);
        let datagrams = Vec::with_capacity(Self::MAX_CLIENTS * Self::OWN_BYTES);
        Self { scene, spares, stopwatch, drafts, datagrams, reliable: Vec::new() }
    }

    /// Adds a client. `begin` appends the start of its datagram, and whatever goes on its reliable stream.
    pub(crate) fn push(
        &mut self,
        to: SessionId,
        viewer: &'a mut Viewer,
        begin: impl FnOnce(&mut Viewer, &mut Vec<u8>, &mut Vec<u8>) -> Observer,
    ) {
        let starts = (self.datagrams.len(), self.reliable.len());
        let observer = begin(viewer, &mut self.datagrams, &mut self.reliable);
        let datagram = starts.0..self.datagrams.len();
        let reliable = starts.1..self.reliable.len();
        self.drafts.push(Draft { to, onlooker: &mut viewer.onlooker, observer, datagram, reliable });
    }

    /// Lists its clients, in the order in which they are sent to.
    pub fn sessions(&self) -> impl ExactSizeIterator<Item = SessionId> {
        self.drafts.iter().map(|draft| draft.to)
    }

    /// Finishes the snapshots, and hands each to `send`.
    pub fn finish(mut self, mut send: impl FnMut(Outgoing)) {
        let mut buffers = self.spares.list().pop().unwrap_or_default();
        // All are written before any is sent, so that sending does not push the board out of the cache.
        let stopwatch = self.stopwatch;
        stopwatch.time(|| self.write(&mut buffers));
        for Draft { to, datagram, reliable, .. } in self.drafts {
            send(Outgoing { to, reliable: &self.reliable[reliable], datagram: &buffers.datagrams[datagram] });
        }
        self.spares.list().push(buffers);
    }

    /// Leaves the whole datagrams in `buffers`, and in each draft the place of its own there.
    fn write(&mut self, buffers: &mut SnapshotBuffers) {
        let mut allowance = Allowance::for_viewers(self.drafts.len(), &self.scene);
        buffers.datagrams.clear();
        for index in 0..self.drafts.len() {
            self.drafts.get(index + 2).inspect(|later| lambeer_prefetch::prefetch(later.onlooker));
            self.drafts.get(index + 1).inspect(|next| next.onlooker.view.prefetch());
            let draft = &mut self.drafts[index];
            let own = &self.datagrams[draft.datagram.clone()];
            draft.datagram = draft.onlooker.write(&self.scene, &draft.observer, own, &mut allowance, buffers);
        }
    }
}
