//! The packet, whose numbers are little-endian:
//!
//! ```text
//! | size: i32 | id: i32 | type: i32 | body | 00 00 |
//!             |<------------ size bytes ---------->|
//! ```

/// The longest body that a packet carries, in either direction.
pub const MAX_BODY_BYTES: usize = 4096;

/// What a packet's size counts beside its body: the id, the type and the terminator.
const OVERHEAD_BYTES: usize = 10;
const TERMINATOR: [u8; 2] = [0, 0];

/// The id that answers a failed login.
pub(crate) const REFUSED_ID: i32 = -1;

/// Packet types. The protocol gives 2 a different meaning in each direction.
pub(crate) mod kind {
    pub(crate) const REPLY: i32 = 0;
    pub(crate) const COMMAND: i32 = 2;
    pub(crate) const LOGIN_REPLY: i32 = 2;
    pub(crate) const LOGIN: i32 = 3;
}

/// Bytes that are no packet. The stream cannot be picked up again after them.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Malformed {
    #[error("a packet claims a size of {0} bytes")]
    Size(i32),
    /// Its size is wrong, and a command cut short must not run.
    #[error("a packet does not end in two zero bytes")]
    Unterminated,
}

/// One decoded packet. It has no `Debug`, because the body may be the password.
pub(crate) struct Packet {
    pub(crate) id: i32,
    pub(crate) kind: i32,
    pub(crate) body: Vec<u8>,
}

/// Returns the bytes of one packet, whose body the caller has held to [`MAX_BODY_BYTES`].
pub(crate) fn encode(id: i32, kind: i32, body: &[u8]) -> Vec<u8> {
    debug_assert!(body.len() <= MAX_BODY_BYTES);
    let size = (body.len() + OVERHEAD_BYTES) as i32;
    [&size.to_le_bytes()[..], &id.to_le_bytes(), &kind.to_le_bytes(), body, &TERMINATOR].concat()
}

/// Cuts a byte stream into packets, in a buffer that holds the largest one and never grows.
pub(crate) struct Decoder {
    buffer: [u8; size_of::<i32>() + OVERHEAD_BYTES + MAX_BODY_BYTES],
    filled_bytes: usize,
}

impl Decoder {
    pub(crate) fn new() -> Self {
        Self { buffer: [0; _], filled_bytes: 0 }
    }

    pub(crate) fn is_mid_packet(&self) -> bool {
        self.filled_bytes > 0
    }

    /// Returns what has been read and not yet taken.
    pub(crate) fn unread(&self) -> &[u8] {
        &self.buffer[..self.filled_bytes]
    }

    /// Returns where to read into. It is never empty once [`Self::take_packet`] has returned `None`.
    pub(crate) fn space(&mut self) -> &mut [u8] {
        &mut self.buffer[self.filled_bytes..]
    }

    /// Notes how much was read into [`Self::space`].
    pub(crate) fn advance(&mut self, read_bytes: usize) {
        self.filled_bytes += read_bytes;
    }

    /// Returns the next packet, if all of it has arrived.
    pub(crate) fn take_packet(&mut self) -> Result<Option<Packet>, Malformed> {
        let Some((size, rest)) = split_i32(&self.buffer[..self.filled_bytes]) else { return Ok(None) };
        let size_bytes = usize::try_from(size)
            .ok()
            .filter(|bytes| (OVERHEAD_BYTES..=OVERHEAD_BYTES + MAX_BODY_BYTES).contains(bytes))
            .ok_or(Malformed::Size(size))?;
        let Some((content, later)) = rest.split_at_checked(size_bytes) else { return Ok(None) };
        let packet = parse(content).ok_or(Malformed::Unterminated)?;

        let later_bytes = later.len();
        self.buffer.copy_within(self.filled_bytes - later_bytes..self.filled_bytes, 0);
        self.filled_bytes = later_bytes;
        Ok(Some(packet))
    }
}

fn parse(content: &[u8]) -> Option<Packet> {
    let (id, rest) = split_i32(content)?;
    let (kind, rest) = split_i32(rest)?;
    let mut body = rest.strip_suffix(&TERMINATOR)?;
    // A client that sends its string's own terminator as well means the same thing.
    while let [start @ .., 0] = body {
        body = start;
    }
    Some(Packet { id, kind, body: body.to_vec() })
}

fn split_i32(bytes: &[u8]) -> Option<(i32, &[u8])> {
    bytes.split_first_chunk().map(|(number, rest)| (i32::from_le_bytes(*number), rest))
}
