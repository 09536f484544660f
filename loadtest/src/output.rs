//! Printing to standard output, and writing files.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

/// Prints, whether or not anybody is still reading.
pub(crate) fn print_line(text: &impl std::fmt::Display) {
    writeln!(std::io::stdout(), "{text}").ok();
}

/// Refuses a file that has no folder to go in, before any time is spent on what it would hold.
pub(crate) fn check_writable<'a>(files: impl Iterator<Item = &'a PathBuf>) -> Result<()> {
    for file in files {
        let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty());
        ensure!(
            folder.is_none_or(|folder| folder.is_dir()) && !file.is_dir(),
            "cannot write a report to {}",
            file.display()
        );
    }
    Ok(())
}

pub(crate) fn write_file(file: &Path, text: &str) -> Result<()> {
    std::fs::write(file, text).with_context(|| format!("cannot write {}", file.display()))
}

/// The file `-` is standard output. There it takes one line, so that it can be picked out of a pod's log.
pub(crate) fn write_json(file: &Path, value: &impl Serialize) -> Result<()> {
    if file != Path::new("-") {
        return write_file(file, &serde_json::to_string_pretty(value)?);
    }
    print_line(&serde_json::to_string(value)?);
    Ok(())
}
