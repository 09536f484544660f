//! Actions whose names are known only at run time.
//!
//! A session queues actions by type. So one of these waits in the queue as a [`Jump`] with an archive,
//! which a real jump never has, and gets its own kind as each datagram leaves.

use lambeer_wire::messages::{Action, Jump};
use lambeer_wire::{Codec, Core, Kinds, MAX_ACTION_BYTES, framing};

use crate::{ActionError, Connection, Malformed, Message};

/// The largest archive that [`Connection::act_named`] takes.
pub const MAX_NAMED_BYTES: usize = MAX_ACTION_BYTES - size_of::<u16>();

struct Wrapped {
    kind: u16,
    archive: Vec<u8>,
}

impl Codec for Wrapped {
    fn encode(&self, out: &mut Vec<u8>) {
        out.extend(self.kind.to_le_bytes());
        out.extend(&self.archive);
    }

    fn decode(bytes: &[u8]) -> Result<Self, Malformed> {
        let (kind, archive) = bytes.split_first_chunk().ok_or(Malformed("no kind"))?;
        Ok(Self { kind: u16::from_le_bytes(*kind), archive: archive.to_vec() })
    }
}

impl Message for Wrapped {
    const NAME: &'static str = Jump::NAME;
}

impl Connection {
    /// Sends an action by name, in order with all others. The server closes the connection if `archive` is not one of that kind.
    pub fn act_named(&mut self, name: &str, archive: &[u8]) -> Result<(), ActionError> {
        let kind =
            self.session().mirror().kinds().number(name).ok_or(ActionError::Unknown("such message"))?;
        self.carries_named = true;
        self.session_mut().act(&Wrapped { kind, archive: archive.to_vec() })
    }
}

/// The datagram with each wrapped action as itself, which is never longer.
pub(crate) fn unwrap(datagram: &[u8], kinds: &Kinds) -> Result<Vec<u8>, Malformed> {
    let (wrapper, mut out) = (kinds.number(Wrapped::NAME), Vec::new());
    for frame in framing::frames(datagram) {
        let (kind, archive) = frame?;
        if kind != Action::KIND {
            framing::write(kind, &Verbatim(archive.to_vec()), &mut out);
            continue;
        }
        let mut action = Action::decode(archive)?;
        if Some(action.kind) == wrapper && !action.archive.is_empty() {
            Wrapped { kind: action.kind, archive: action.archive } = Wrapped::decode(&action.archive)?;
        }
        action.write(&mut out);
    }
    Ok(out)
}

struct Verbatim(Vec<u8>);

impl Codec for Verbatim {
    fn encode(&self, out: &mut Vec<u8>) {
        out.extend(&self.0);
    }

    fn decode(bytes: &[u8]) -> Result<Self, Malformed> {
        Ok(Self(bytes.to_vec()))
    }
}
