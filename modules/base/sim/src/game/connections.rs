//! Connections coming and going, and the bytes that they send.

use std::net::IpAddr;

use lambeer_wire::framing::StreamReader;
use lambeer_wire::messages::{Described, Features, Hello, MapReady, MapRequest};
use lambeer_wire::{Codec, Core, Malformed};

use super::{ClientSink, Game, Session, SessionId};
use crate::{CloseCode, Identity};

/// The longest message that a client may send on its stream.
const MAX_STREAM_MESSAGE_BYTES: usize = 1024;

/// How much it may send there in a second. A client needs only a few short messages, to join and to say what it watches.
const MAX_STREAM_BYTES_PER_S: usize = 16 * 1024;

/// How a host tells a game what its connections do.
#[easy_ext::ext(Connections)]
pub impl Game {
    /// A client has connected, and proved its key. It has yet to say hello.
    fn connect(&mut self, id: SessionId, identity: Identity, address: IpAddr) {
        let session = Session {
            identity,
            address,
            connected_at: self.world.clock.frame(),
            stream: StreamReader::new(MAX_STREAM_MESSAGE_BYTES),
            streamed: (0, 0),
            waiting: None,
            is_ready: false,
            was_sent_map: false,
            is_owed_map: false,
            can_wait: false,
            queue_place: None,
            knows_structures: false,
            reckons: false,
            reader: None,
            player: None,
        };
        self.sessions.insert(id, session);
    }

    /// Returns whether a connection has neither a player nor a place in the queue: it has not said hello, or is getting
    /// the map.
    fn awaits_hello(&self, id: SessionId) -> bool {
        self.sessions
            .get(&id)
            .is_some_and(|session| session.player.is_none() && session.queue_place.is_none())
    }

    /// A connection has ended from the other side.
    fn disconnect(&mut self, id: SessionId, cause: &str) {
        self.end_session(id, cause, cause);
    }

    /// A connection has ended with no goodbye, so its player may be back in a moment.
    fn lose(&mut self, id: SessionId, cause: &str) {
        if let Some(session) = self.sessions.get(&id).filter(|session| session.player.is_some()) {
            self.keep_place(session.identity);
        }
        self.disconnect(id, cause);
    }

    /// Reads a client's datagram.
    fn read_datagram(&mut self, id: SessionId, bytes: &[u8], out: &mut dyn ClientSink) {
        let frame = self.world.clock.frame();
        let player = self.sessions.get_mut(&id).and_then(|session| session.player.as_mut());
        if let Some(Err(error)) = player.map(|player| player.inbox.read(bytes, frame)) {
            self.close(id, CloseCode::Malformed, &error.to_string(), out);
        }
    }

    /// Reads the next piece of a client's stream.
    fn read_stream(&mut self, id: SessionId, bytes: &[u8], out: &mut dyn ClientSink) {
        let Some(session) = self.sessions.get_mut(&id) else { return };
        let second = self.world.clock.frame() / self.world.clock.tick_rate();
        let earlier = if session.streamed.0 == second { session.streamed.1 } else { 0 };
        session.streamed = (second, earlier + bytes.len());
        if session.streamed.1 > MAX_STREAM_BYTES_PER_S {
            return self.close(id, CloseCode::Malformed, "over 16 KiB on the stream in a second", out);
        }
        session.stream.push(bytes);
        if let Err(error) = self.read_messages(id, out) {
            self.close(id, CloseCode::Malformed, &error.to_string(), out);
        }
    }

    /// Disconnects everybody, because the server is stopping.
    fn stop(&mut self, reason: &str, out: &mut dyn ClientSink) {
        while let Some((id, _)) = self.sessions.first_key_value() {
            self.close(*id, CloseCode::Stopping, reason, out);
        }
    }
}

impl Game {
    fn read_messages(&mut self, id: SessionId, out: &mut dyn ClientSink) -> Result<(), Malformed> {
        while let Some(session) = self.sessions.get_mut(&id)
            && let Some((kind, archive)) = session.stream.pop()?
        {
            let has_said_hello = session.player.is_some() || session.waiting.is_some();
            if has_said_hello == (kind == Hello::KIND) {
                return Err(Malformed("hello must come first, and once"));
            }
            if has_said_hello {
                self.read_request(id, kind, &archive, out)?;
                continue;
            }
            let hello = Hello::decode(&archive)?;
            // A client that sends no features says nothing more until it is welcomed, so they cannot be waited for.
            let next = session.stream.pop()?;
            let features = match &next {
                Some((Features::KIND, archive)) => Features::decode(archive)?.names,
                Some((Hello::KIND, _)) => return Err(Malformed("hello must come first, and once")),
                _ => Vec::new(),
            };
            let has = |feature| features.iter().any(|name| name == feature);
            session.reader = has(Features::DESCRIPTIONS).then(Box::default);
            session.knows_structures = has(Features::STRUCTURES);
            session.reckons = has(Features::RECKONING);
            session.can_wait = has(Features::QUEUE);
            session.is_ready = !has(Features::MAP_FIRST);
            session.waiting = Some(hello);
            self.try_to_enter(id, out);
            if self.sessions.get(&id).is_some_and(|session| !session.is_ready) {
                self.offer_map(id, out);
            }
            if let Some((kind, archive)) = next {
                self.read_request(id, kind, &archive, out)?;
            }
        }
        Ok(())
    }

    /// Answers a message that follows the hello.
    fn read_request(
        &mut self,
        id: SessionId,
        kind: u16,
        archive: &[u8],
        out: &mut dyn ClientSink,
    ) -> Result<(), Malformed> {
        match kind {
            MapRequest::KIND => self.send_map(id, out),
            MapReady::KIND => self.leave_lobby(id, out),
            Described::KIND => {
                if let Some(reader) = self.sessions.get_mut(&id).and_then(|session| session.reader.as_mut()) {
                    reader.read(&Described::decode(archive)?)?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}
