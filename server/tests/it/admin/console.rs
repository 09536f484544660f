//! Commands on standard input.

use std::io::Write;
use std::process::Stdio;

use super::{MODERATOR, staffed};
use crate::process::{Server, program};

fn with_input() -> Server {
    let dir = staffed();
    Server::spawn(program(dir.path(), &[]).stdin(Stdio::piped()), dir)
}

#[test]
fn lines_run_as_the_console_and_the_server_runs_on_when_they_end() {
    let mut server = with_input();
    let lines = format!("\u{feff}say hi\r\n\n{}\nsay {MODERATOR}\nPause --json", "x".repeat(20_000));
    server.take_input().write_all(lines.as_bytes()).unwrap();
    for start in ["said to 0", "error: a command may be", "error: that line holds a password", "{"] {
        let line = server.next_line();
        assert!(line.starts_with(start), "{line}");
    }
    assert_eq!(server.json("status")["paused"], true);
    let entry = &server.json("audit log")["entries"][0];
    assert_eq!([&entry["account"], &entry["from"]], ["console", "standard input"]);
}

#[test]
fn it_is_still_read_after_a_restart() {
    let mut server = with_input();
    let mut input = server.take_input();
    writeln!(input, "restart").unwrap();
    server.await_ready();
    writeln!(input, "stop").unwrap();
    assert_eq!(server.exit_code(), Some(0));
}
