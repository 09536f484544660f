//! A world with clients: bytes and commands in, bytes out.

mod commands;
mod connections;
mod descriptions;
mod frame;
mod inbox;
mod join;
mod lobby;
mod monitoring;
mod names;
mod queueing;
mod reload;
mod saving;

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use lambeer_wire::Core;
use lambeer_wire::descriptions::{QueuePlace, Topic};
use lambeer_wire::framing::StreamReader;
use lambeer_wire::messages::{Chat, Hello, Refused};
pub use names::is_printable;
pub(crate) use names::looks_like_a_number;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use sha2::{Digest, Sha256};
pub use {
    commands::Administration, connections::Connections, frame::Frames, monitoring::Monitoring,
    reload::Reloading, saving::Saving,
};

use crate::events::Started;
use crate::host::journal::{Journal, Step};
use crate::host::prelude::*;
use crate::host::save::{self, Origin, Record};
use crate::replication::{Batch, SpareBuffers, Viewer};
use crate::world::Outgoing;
use crate::{ActorId, Blueprint, CloseCode, Identity, SetupError, World};

/// Names one connection. The host picks it and never reuses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SessionId(pub u64);

/// Where a game's output goes.
pub trait ClientSink {
    /// Sends bytes that may be lost.
    fn datagram(&mut self, to: SessionId, bytes: &[u8]);
    /// Sends bytes on the reliable stream.
    fn reliable(&mut self, to: SessionId, bytes: &[u8]);
    /// Sends the map, on a stream that gives way to everything else.
    fn bulk(&mut self, to: SessionId, bytes: &Arc<[u8]>);
    /// Ends a connection.
    fn close(&mut self, session: SessionId, code: CloseCode, reason: &str);

    /// Finishes and sends all of a frame's snapshots. A host may have other threads take some of the batches.
    fn snapshots<'a>(&mut self, batches: &mut dyn Iterator<Item = Batch<'a>>) {
        for batch in batches {
            batch.finish(|snapshot| {
                if !snapshot.reliable.is_empty() {
                    self.reliable(snapshot.to, snapshot.reliable);
                }
                self.datagram(snapshot.to, snapshot.datagram);
            });
        }
    }
}

struct Session {
    identity: Identity,
    address: IpAddr,
    connected_at: u32,
    stream: StreamReader,
    /// A second of frames, and how much of the stream came in it.
    streamed: (u32, usize),
    /// Its hello, while it waits in the [`lobby`].
    waiting: Option<Hello>,
    /// Whether it needs only a place in order to enter.
    is_ready: bool,
    was_sent_map: bool,
    /// Whether it has asked for the map, and gets that only on entering.
    is_owed_map: bool,
    /// Whether it would rather queue than be refused, and what it was last told of its place.
    can_wait: bool,
    queue_place: Option<QueuePlace>,
    /// Whether the client predicts against what has been built.
    knows_structures: bool,
    /// Whether it draws bodies as the server can work out, when it lacks their records.
    reckons: bool,
    /// Present if the client reads descriptions.
    reader: Option<Box<descriptions::Reader>>,
    player: Option<Box<Player>>,
}

struct Player {
    actor: ActorId,
    inbox: inbox::Inbox,
    viewer: Viewer,
    reckons: bool,
}

/// A running game. Modules meet it only in tests, and a server drives it through the traits in `host`.
///
/// The same calls in the same order always give the same world and the same bytes.
pub struct Game {
    pub(crate) world: World,
    journal: Journal,
    /// Decides the order in which players act.
    turns: Pcg64,
    blueprint: Blueprint,
    encoded_map: Arc<[u8]>,
    origin: Origin,
    sessions: BTreeMap<SessionId, Session>,
    online: BTreeMap<ActorId, SessionId>,
    lobby_downloads: lobby::Downloads,
    describer: descriptions::Describer,
    /// The descriptions of the rules in force, ready to send.
    framed_descriptions: Vec<u8>,
    spare_buffers: SpareBuffers,
    /// How far the host is overloaded; 0 for not at all.
    overload: u8,
}

impl Game {
    /// Builds the modules, and makes a new world.
    pub fn new(blueprint: Blueprint) -> Result<Self, SetupError> {
        Self::start(blueprint, None)
    }

    fn start(
        blueprint: Blueprint,
        saved: Option<&mut dyn Iterator<Item = Record>>,
    ) -> Result<Self, SetupError> {
        let hooks = blueprint.hooks()?;
        let mut journal = Journal(blueprint.journal.then(Vec::new));
        let encoded_map: Arc<[u8]> = blueprint.map.geometry.encode().into();
        let map_hash = lambeer_wire::map_hash(&encoded_map);
        let fresh = Origin::new(&blueprint.map.name, map_hash);
        let (mut world, mut origin) = match saved {
            Some(records) => {
                let records = records.inspect(|record| journal.note(|| Step::Saved(record.clone())));
                save::load(&blueprint, hooks, Some(&fresh), records).map_err(SetupError::Save)?
            }
            None => (World::new(&blueprint, hooks, Duration::ZERO), fresh),
        };
        journal.note(|| Step::start(&blueprint));
        world.populate_sites(&mut origin.populated_kinds);
        world.emit(Started);
        Ok(Self {
            turns: Pcg64::seed_from_u64(world.kernel_rng().next_u64()),
            journal,
            framed_descriptions: crate::rules::sent::descriptions(&world),
            world,
            origin,
            encoded_map,
            sessions: BTreeMap::new(),
            online: BTreeMap::new(),
            lobby_downloads: lobby::Downloads::default(),
            describer: descriptions::Describer::default(),
            spare_buffers: SpareBuffers::default(),
            overload: 0,
            blueprint,
        })
    }

    /// Returns the world as it is between frames.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Returns how many players are online.
    pub fn players(&self) -> usize {
        self.online.len()
    }

    /// Returns a hash of the world's state, for telling whether two runs agree.
    pub fn hash(&self) -> u64 {
        let World { actors, creatures, items, things, data, notes, clock, .. } = &self.world;
        let state = (
            clock.now(),
            actors.all().collect::<Vec<_>>(),
            things.all().collect::<Vec<_>>(),
            items.all().collect::<Vec<_>>(),
            data,
            notes.rows(),
            creatures.save().lasting,
            self.world.registry.last_id,
            Vec::from_iter(self.world.structures.all().map(|(id, _)| (id, self.world.saved_structure(id)))),
        );
        let hash = Sha256::digest(serde_json::to_vec(&state).expect("state is expressible as JSON"));
        u64::from_le_bytes(*hash.first_chunk().expect("SHA-256 has 32 bytes"))
    }

    fn close(&mut self, id: SessionId, code: CloseCode, reason: &str, out: &mut dyn ClientSink) {
        out.close(id, code, reason);
        // The reason for a kick is part of a sanction, which not every admin may read in the history.
        self.end_session(
            id,
            reason,
            if code == CloseCode::Kicked { "removed by the server" } else { reason },
        );
    }

    fn flush_outbox(&mut self, out: &mut dyn ClientSink) {
        while !self.world.outbox.is_empty() {
            for outgoing in std::mem::take(&mut self.world.outbox) {
                match outgoing {
                    Outgoing::Send(None, bytes) => {
                        self.online.values().for_each(|id| out.reliable(*id, &bytes))
                    }
                    Outgoing::Send(Some(actor), bytes) => {
                        self.online.get(&actor).into_iter().for_each(|id| out.reliable(*id, &bytes))
                    }
                    Outgoing::Refuse(actor, explanation) => {
                        let Some(id) = self.online.get(&actor) else { continue };
                        let mut bytes = Vec::new();
                        match self.sessions[id].reader {
                            Some(_) => explanation.write(&mut bytes),
                            None => Refused { reason: explanation.reason }.write(&mut bytes),
                        }
                        out.reliable(*id, &bytes);
                    }
                    Outgoing::Panel(actor, panel) => {
                        let Some(id) = self.online.get(&actor) else { continue };
                        let mut bytes = Vec::new();
                        match self.sessions[id].reader {
                            Some(_) => panel.write(&mut bytes),
                            None => (panel.as_text())
                                .for_each(|text| Chat { from: String::new(), text }.write(&mut bytes)),
                        }
                        out.reliable(*id, &bytes);
                    }
                    Outgoing::Kick(actor, reason) => {
                        if let Some(id) = self.online.get(&actor) {
                            self.close(*id, CloseCode::Kicked, &reason, out);
                        }
                    }
                }
            }
        }
    }
}
