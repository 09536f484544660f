//! Starting and stopping.

use std::time::{Duration, Instant};

#[cfg(target_os = "linux")]
use super::{PATIENCE, Process, program};
use super::{Server, refusal};

#[test]
fn stop_and_its_synonyms_reply_and_exit_0() {
    for word in ["stop", "quit", "exit"] {
        let mut server = Server::start(&[]);
        assert!(server.command(word).contains("stopping"));
        assert_eq!(server.exit_code(), Some(0));
    }
}

#[cfg(unix)]
#[test]
fn sigint_and_sigterm_exit_0() {
    for signal in ["INT", "TERM"] {
        let mut server = Server::start(&[]);
        server.signal(signal);
        assert_eq!(server.exit_code(), Some(0), "{signal}");
    }
}

/// Starts a server through `env`, so that the way in which the tests were started does not decide what SIGHUP does.
#[cfg(target_os = "linux")]
fn start_with_signals(option: &str) -> Server {
    let dir = std::sync::Arc::new(tempfile::tempdir().unwrap());
    let server = program(dir.path(), &[]);
    let mut command = std::process::Command::new("env");
    command.arg(option).arg(server.get_program()).args(server.get_args());
    Server::spawn(command.stdin(std::process::Stdio::null()).stdout(std::process::Stdio::piped()), dir)
}

#[cfg(target_os = "linux")]
#[test]
fn sighup_saves_and_exits_0() {
    let mut server = start_with_signals("--default-signal=HUP");
    server.command("Advance 5s");
    server.signal("HUP");
    assert_eq!(server.exit_code(), Some(0));
    let again = Server::start_in(server.dir.clone(), &[]);
    assert!(again.json("status")["world_time_s"].as_f64() >= Some(5.0));
}

#[cfg(target_os = "linux")]
#[test]
fn under_nohup_it_plays_on_after_sighup() {
    let mut server = start_with_signals("--ignore-signal=HUP");
    server.signal("HUP");
    // A server that has heard a signal to stop does not start again.
    server.command("restart");
    server.await_ready();
    assert_eq!(server.json("status")["players"], 0);
}

#[cfg(unix)]
#[test]
fn sigterm_during_start_up_exits_0() {
    let dir = tempfile::tempdir().unwrap();
    let settings = dir.path().join("server.toml");
    assert!(std::process::Command::new("mkfifo").arg(&settings).status().unwrap().success());
    let mut server = Process::spawn(&mut program(dir.path(), &["--config", settings.to_str().unwrap()]));
    // This returns once the server has opened its settings, and holds it there.
    let _pipe = std::fs::File::options().write(true).open(&settings).unwrap();
    server.signal("TERM");
    assert_eq!(server.exit_within(PATIENCE).map(|status| status.code()), Some(Some(0)));
}

#[test]
fn a_bad_setting_exits_2_and_names_the_key() {
    let dir = tempfile::tempdir().unwrap();
    for (key, value) in [
        ("game.tick_rate", "5"),
        ("game.max_players", "-5"),
        ("game.max_playres", "5"),
        ("modules.disabled", "[\"survivl\"]"),
        ("rules.movement.body.walk_m_per_s", "nan"),
    ] {
        let (code, said) = refusal(dir.path(), &["--set", &format!("{key}={value}")]);
        assert!(code == Some(2) && said.contains(key), "{key}: {code:?} {said}");
    }
}

#[test]
fn a_taken_port_exits_1_and_names_the_key() {
    let first = Server::start(&[]);
    let dir = tempfile::tempdir().unwrap();
    for port in ["game", "rcon", "http"] {
        let (code, said) = refusal(dir.path(), &["--set", &format!("{port}.bind={}", first.address(port))]);
        assert!(code == Some(1) && said.contains(&format!("{port}.bind")), "{code:?} {said}");
    }
}

#[test]
fn with_standard_input_closed_it_keeps_running_and_idles() {
    let mut server = Server::start(&[]);
    let began = Instant::now();
    let cpu_s = server.metric("process_cpu_seconds_total");
    assert_eq!(server.process.exit_within(Duration::from_secs(1)), None);
    let share = (server.metric("process_cpu_seconds_total") - cpu_s) / began.elapsed().as_secs_f64();
    assert!(share < 0.1, "{share} of a core");
}
