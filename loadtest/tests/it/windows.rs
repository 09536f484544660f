//! A scenario file as Windows editors save it.

use std::fs;
use std::process::Command;

use serde_json::Value;

#[test]
fn a_byte_order_mark_and_windows_line_ends_change_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let scenario =
        "\u{feff}players = 2\r\nramp = '0s'\r\nduration = '300ms'\r\ngroups = [{ behaviour = 'idle' }]\r\n";
    fs::write(folder.path().join("own.toml"), scenario).unwrap();
    let mut program = Command::new(env!("CARGO_BIN_EXE_lambeer-loadtest"));
    let output = program
        .current_dir(&folder)
        .args(["--scenario", "own.toml", "--json", "out.json", "--keep-in", "."])
        .output()
        .unwrap();
    let report = fs::read(folder.path().join("out.json")).unwrap_or_else(|_| panic!("{output:?}"));
    assert_eq!(serde_json::from_slice::<Value>(&report).unwrap()["players"]["requested"], 2);
}
