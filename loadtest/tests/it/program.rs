//! The program's exit codes.

use std::process::{Command, Output};

fn run(arguments: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_lambeer-loadtest")).args(arguments.split(' ')).output().unwrap()
}

#[test]
fn a_misspelt_threshold_is_refused_before_the_run() {
    let output = run("--threshold tick.p99ms<5");
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("did you mean `tick.p99_ms`"));
}

#[test]
fn bots_that_are_turned_away_fail_the_run() {
    let output = run("--players 3 --set game.max_players=2 --ramp 0s --duration 500ms");
    let report = String::from_utf8_lossy(&output.stdout);
    assert_eq!(output.status.code(), Some(99), "{report}");
    assert!(report.contains("missed: players.joined==3, but it is 2") && report.contains("full"), "{report}");
}
