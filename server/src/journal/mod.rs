//! A journal's file. Internal to Lambeer.
//!
//! ```text
//! "LAMBJRNL" | blocks, each: length | !length | CRC-32 | that much zlib data
//! ```
//!
//! Numbers are u32, little-endian. The length comes twice so that a damaged one is not taken for a file
//! that was cut short. The first block is the [`Label`] as JSON, the others are the game's pieces, and an
//! empty one marks a proper end.

mod events;
mod flags;
mod replay;
mod resume;
mod until;
mod writer;

use std::io::{self, Read};

use anyhow::{Context, Result, bail, ensure};
pub use replay::replay;
pub(crate) use replay::{Options, run};
use serde::{Deserialize, Serialize};
pub(crate) use writer::Writer;

/// How a journal begins.
pub const MAGIC: &[u8; 8] = b"LAMBJRNL";

/// Far more than a game's piece, which passes 1 MB by one step at most.
const MAX_BLOCK_BYTES: usize = 64 << 20;

/// The first block of a journal, which says what run it records and how to make that run's map again.
#[derive(Serialize, Deserialize)]
pub struct Label {
    /// The version of the server that wrote the journal.
    pub version: String,
    /// When the run began.
    pub began: String,
    /// The value that the setting `world.map` had.
    pub map: String,
    /// The value that the setting `world.seed` had.
    pub seed: u64,
}

/// Compresses and frames `bytes` as one block.
pub fn block(bytes: &[u8]) -> Vec<u8> {
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(bytes, 3);
    let head = [packed.len() as u32, !(packed.len() as u32), crc32fast::hash(&packed)].map(u32::to_le_bytes);
    [head.as_flattened(), &packed].concat()
}

/// Reads the next block. Returns `None` where the file stops, even in mid-block, since that is what a crash leaves.
pub fn read_block(file: &mut impl Read) -> Result<Option<Vec<u8>>> {
    let mut head = [[0; 4]; 3];
    let mut packed = Vec::new();
    match file.read_exact(head.as_flattened_mut()) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(None),
        read => read?,
    }
    let [length, inverse, crc] = head.map(u32::from_le_bytes);
    ensure!(length == !inverse, "a block's length is damaged");
    ensure!(length as usize <= MAX_BLOCK_BYTES, "a block is too long");
    if file.take(length.into()).read_to_end(&mut packed)? < length as usize {
        return Ok(None);
    }
    ensure!(crc32fast::hash(&packed) == crc, "a block fails its checksum");
    match miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(&packed, MAX_BLOCK_BYTES) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(_) => bail!("a block cannot be unpacked"),
    }
}

fn read_label(file: &mut impl Read) -> Result<Label> {
    let mut magic = [0; MAGIC.len()];
    ensure!(file.read_exact(&mut magic).is_ok() && magic == *MAGIC, "it is not a Lambeer journal");
    let label = read_block(file).ok().flatten().and_then(|label| serde_json::from_slice(&label).ok());
    label.context("the journal is damaged at its start")
}
