//! Opening the browser.

use std::io::Write;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use tempfile::TempPath;

const OPENER: &str = if cfg!(windows) {
    "explorer"
} else if cfg!(target_os = "macos") {
    "open"
} else {
    "xdg-open"
};

/// Any user can read a command line, so the browser is given a file that only this one can read, which
/// forwards to `url`. Dropping the result deletes the file.
pub(super) fn open(url: &str) -> Result<TempPath> {
    let mut file = tempfile::Builder::new().prefix("lambeer-play-").suffix(".html").tempfile()?;
    writeln!(
        file,
        r#"<!doctype html><meta http-equiv="refresh" content="0;url={url}"><title>Lambeer</title>"#
    )?;
    let path = file.into_temp_path();
    let mut opener = Command::new(OPENER)
        .arg(&path)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .spawn()
        .with_context(|| format!("{OPENER} did not start"))?;
    std::thread::spawn(move || opener.wait());
    Ok(path)
}
