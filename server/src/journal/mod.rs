//! A journal's file. Internal to Lambeer.
//!
//! ```text
//! "LAMBJRNL" | blocks, each a length (u32, little-endian) and that much zlib data
//! ```
//!
//! The first block is the [`Label`] as JSON, the others are the game's pieces, and an empty one marks a proper end.

mod replay;
mod writer;

use std::io::{self, Read};

use anyhow::{Context, Result, bail, ensure};
pub use replay::replay;
pub(crate) use replay::run;
use serde::{Deserialize, Serialize};
pub(crate) use writer::Writer;

const MAGIC: &[u8; 8] = b"LAMBJRNL";

/// Far more than a game's piece, which passes 1 MB by one step at most.
const MAX_BLOCK_BYTES: usize = 64 << 20;

/// What a journal is of.
#[derive(Serialize, Deserialize)]
pub struct Label {
    /// The server's.
    pub version: String,
    /// When the run began.
    pub began: String,
    /// The setting `world.map`.
    pub map: String,
    /// The setting `world.seed`.
    pub seed: u64,
}

fn block(bytes: &[u8]) -> Vec<u8> {
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(bytes, 3);
    [&(packed.len() as u32).to_le_bytes()[..], &packed].concat()
}

/// None where the file stops, even in mid-block: that is what a crash leaves.
fn read_block(file: &mut impl Read) -> Result<Option<Vec<u8>>> {
    let (mut length, mut packed) = ([0; 4], Vec::new());
    match file.read_exact(&mut length) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(None),
        read => read?,
    }
    let length = u32::from_le_bytes(length) as usize;
    ensure!(length <= MAX_BLOCK_BYTES, "a block is too long");
    if file.take(length as u64).read_to_end(&mut packed)? < length {
        return Ok(None);
    }
    match miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(&packed, MAX_BLOCK_BYTES) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(_) => bail!("a block fails its checksum"),
    }
}

fn read_label(file: &mut impl Read) -> Result<Label> {
    let mut magic = [0; MAGIC.len()];
    ensure!(file.read_exact(&mut magic).is_ok() && magic == *MAGIC, "it is not a Lambeer journal");
    let label = read_block(file).ok().flatten().and_then(|label| serde_json::from_slice(&label).ok());
    label.context("the journal is damaged at its start")
}
