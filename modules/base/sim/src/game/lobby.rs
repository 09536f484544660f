//! Where a client waits while it gets the map, so that nothing can befall a player who cannot yet see.
//!
//! A waiting client has no body and holds no place, or a stranger could fill a server without ever being on it.
//! So it is screened twice: before it may have the map, and again when it enters.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::Duration;

use lambeer_limits::network_of;
use lambeer_wire::Core;
use lambeer_wire::messages::MapOffer;

use super::{ClientSink, Game, SessionId};
use crate::CloseCode;

/// How long a connection may go without saying hello.
const HELLO_DEADLINE: Duration = Duration::from_secs(10);

/// How long it may take over the map: the largest needs 19 kB/s.
const MAP_DEADLINE: Duration = Duration::from_secs(30 * 60);

/// How often the offer is repeated. It may be lost, and it prompts a client that shares another's download.
const OFFER_EVERY: Duration = Duration::from_millis(200);

/// How many waiting clients at each address have been sent the map in the present minute.
#[derive(Default)]
pub(super) struct Downloads {
    minute: u32,
    counts: BTreeMap<IpAddr, usize>,
}

impl Downloads {
    /// Counts one more, and returns how many that makes.
    fn add(&mut self, minute: u32, address: IpAddr) -> usize {
        if std::mem::replace(&mut self.minute, minute) != minute {
            self.counts.clear();
        }
        *self.counts.entry(network_of(address)).and_modify(|count| *count += 1).or_insert(1)
    }
}

impl Game {
    /// Lets a client in, or into the queue, if it is waiting.
    pub(super) fn leave_lobby(&mut self, id: SessionId, out: &mut dyn ClientSink) {
        if let Some(session) = self.sessions.get_mut(&id).filter(|session| !session.is_ready) {
            session.is_ready = true;
            self.try_to_enter(id, out);
        }
    }

    /// Sends the map, once at most on a connection.
    pub(super) fn send_map(&mut self, id: SessionId, out: &mut dyn ClientSink) {
        let Some(session) = self.sessions.get_mut(&id).filter(|session| !session.was_sent_map) else {
            return;
        };
        session.was_sent_map = true;
        // The limits on joining count only those who get in. Past a serverful and a queueful of downloads a minute, a
        // client at that address must therefore get in first, or it could have the map sent over and over.
        let minute = self.world.clock.frame() / (60 * self.world.clock.tick_rate());
        if session.waiting.is_some()
            && self.lobby_downloads.add(minute, session.address)
                > self.blueprint.max_players + self.blueprint.max_waiting
        {
            session.is_owed_map = true;
            self.leave_lobby(id, out);
        } else {
            out.bulk(id, &self.encoded_map);
        }
    }

    /// Repeats the offers that are due, and closes the connections that have had no player for too long.
    pub(super) fn update_lobby(&mut self, out: &mut dyn ClientSink) {
        let clock = &self.world.clock;
        let mut overdue = Vec::new();
        for (id, session) in self.sessions.iter().filter(|(_, session)| !session.is_ready) {
            let frames = u64::from(clock.frame() - session.connected_at);
            if session.waiting.is_none() {
                if frames > clock.ticks_in(HELLO_DEADLINE) {
                    overdue.push((*id, "no hello within 10 s"));
                }
            } else if frames > clock.ticks_in(MAP_DEADLINE) {
                overdue.push((*id, "the map did not arrive within 30 minutes"));
            } else if !session.was_sent_map && frames.is_multiple_of(clock.ticks_in(OFFER_EVERY)) {
                self.offer_map(*id, out);
            }
        }
        overdue.into_iter().for_each(|(id, reason)| self.close(id, CloseCode::Silent, reason, out));
    }

    pub(super) fn offer_map(&self, id: SessionId, out: &mut dyn ClientSink) {
        let mut datagram = Vec::new();
        MapOffer { hash: self.origin.map_hash, bytes: self.encoded_map.len() as u32 }.write(&mut datagram);
        out.datagram(id, &datagram);
    }
}
