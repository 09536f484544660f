//! Telling one build of a program from another, which its version does not.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::LazyLock;

use ring::digest::{Context, SHA256};

/// How many digits of a SHA-256 are kept.
const DIGITS: usize = 16;

/// This program's build, if its file can be read.
pub(crate) static OURS: LazyLock<Option<String>> =
    LazyLock::new(|| std::env::current_exe().and_then(|program| of(&program)).ok());

/// Returns the start of what `sha256sum` prints for a program.
pub(crate) fn of(program: &Path) -> io::Result<String> {
    let mut file = File::open(program)?;
    let mut hash = Context::new(&SHA256);
    let mut buffer = vec![0; 1 << 16];
    while let read @ 1.. = file.read(&mut buffer)? {
        hash.update(&buffer[..read]);
    }
    Ok(hex::encode(hash.finish())[..DIGITS].to_owned())
}

pub(crate) fn digest(bytes: &[u8]) -> String {
    hex::encode(ring::digest::digest(&SHA256, bytes))[..DIGITS].to_owned()
}
