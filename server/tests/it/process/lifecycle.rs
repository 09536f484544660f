//! Starting and stopping.

use std::time::{Duration, Instant};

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
    let (first, dir) = (Server::start(&[]), tempfile::tempdir().unwrap());
    for port in ["game", "rcon", "http"] {
        let (code, said) = refusal(dir.path(), &["--set", &format!("{port}.bind={}", first.address(port))]);
        assert!(code == Some(1) && said.contains(&format!("{port}.bind")), "{code:?} {said}");
    }
}

#[test]
fn with_standard_input_closed_it_keeps_running_and_idles() {
    let mut server = Server::start(&[]);
    let (began, cpu_s) = (Instant::now(), server.metric("process_cpu_seconds_total"));
    assert_eq!(server.process.exit_within(Duration::from_secs(1)), None);
    let share = (server.metric("process_cpu_seconds_total") - cpu_s) / began.elapsed().as_secs_f64();
    assert!(share < 0.1, "{share} of a core");
}
