//! Roles, the accounts file and its secrets.

use std::fs::{self, File};

use super::{MODERATOR, Player, VIEWER, run_as, staffed, stop_and_read};
use crate::process::{Server, program, refusal};

const FOR_OWNERS: [&str; 9] =
    ["Lambeer.God", "give Stone", "Pause", "forget Bob", "backup", "reload", "restart", "stop", "QUIT"];
const FOR_MODERATORS: [&str; 14] = [
    "say hello",
    "mute Bob",
    "unmute Bob",
    "allow add Eve",
    "allow list",
    "allow remove Eve",
    "save",
    "banip 192.0.2.1",
    "bans",
    "unban 192.0.2.1",
    "audit log",
    "kick Bob",
    "ban Bob",
    "name release Bob",
];

#[tokio::test]
async fn a_viewer_only_looks() {
    let server = Server::start_in(staffed(), &[]);
    let _bob = Player::new("Bob").join(&server).await;
    for line in FOR_OWNERS.iter().chain(&FOR_MODERATORS) {
        let reply = run_as(&server, VIEWER, line);
        assert!(reply.starts_with("error: that needs the role"), "{line}: {reply}");
    }
    for line in ["players", "stats Bob"] {
        assert!(run_as(&server, VIEWER, line).contains("Bob"), "{line}");
    }
    assert_eq!(server.json("status")["players"], 1);
}

#[tokio::test]
async fn a_moderator_keeps_order_and_cannot_cheat_or_stop() {
    let server = Server::start_in(staffed(), &[]);
    let _bob = Player::new("Bob").join(&server).await;
    for line in FOR_OWNERS {
        let reply = run_as(&server, MODERATOR, line);
        assert!(reply.starts_with("error: that needs the role owner"), "{line}: {reply}");
    }
    for line in FOR_MODERATORS {
        let reply = run_as(&server, MODERATOR, line);
        assert!(!reply.starts_with("error:"), "{line}: {reply}");
    }
}

#[test]
fn a_bad_accounts_file_is_refused_without_quoting_a_password() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("rcon.password"), "hunter2-owner").unwrap();
    for body in [
        "role = 'viewer'\npassword = hunter2-unquoted",
        "role = 'hunter2-misplaced'\npassword = 'viewer'",
        "role = 'viewer'\nhunter2-as-a-key = 1",
        "role = 'viewer'\npassword = 'hunter2'",
        "role = 'viewer'\npassword = 'hunter2-owner'",
        "role = 'viewer'\npassword = 'hunter2-twice'\n[b]\nrole = 'owner'\npassword = 'hunter2-twice'",
    ] {
        fs::write(dir.path().join("accounts.toml"), format!("[a]\n{body}\n")).unwrap();
        for arguments in [&[][..], &["check"]] {
            let (code, said) = refusal(dir.path(), arguments);
            assert!(
                code == Some(2) && said.contains("accounts.toml") && !said.contains("hunter2"),
                "{body}: {said}"
            );
        }
    }
}

#[test]
fn an_accounts_file_saved_on_windows_is_read() {
    let dir = staffed();
    let file = dir.path().join("accounts.toml");
    fs::write(&file, format!("\u{feff}{}", fs::read_to_string(&file).unwrap().replace('\n', "\r\n")))
        .unwrap();
    assert!(run_as(&Server::start_in(dir, &[]), VIEWER, "status").contains("players"));
}

#[tokio::test]
async fn no_password_reaches_the_log_the_audit_log_or_a_reply() {
    let dir = staffed();
    let mut program =
        program(dir.path(), &["--set", "log.level=trace", "--set", "game.password=join-secret"]);
    program
        .args(["--set", "rcon.password=owner-secret"])
        .stderr(File::create(dir.path().join("log")).unwrap());
    fs::write(dir.path().join("rcon.password"), "owner-secret").unwrap();
    let mut server = Server::spawn(&mut program, dir);
    Player { password: "join-secret", ..Player::new("Bob") }.join(&server).await;
    Player { password: "wrong-secret", ..Player::new("Eve") }.is_refused(&server, "wrong").await;
    assert!(lambeer_rcon::Client::connect(server.address("rcon"), "mistyped-secret").is_err());
    let mut seen = String::new();
    for password in [VIEWER, MODERATOR, "owner-secret"] {
        for line in
            [password, &format!("say {password}"), "status", "players", "whoami", "reload", "audit log"]
        {
            seen += &run_as(&server, password, line);
        }
    }
    seen += &stop_and_read(&mut server, "audit.log");
    seen += &fs::read_to_string(server.dir.path().join("log")).unwrap();
    assert!(seen.contains("refused a join") && !seen.contains("-secret"), "{seen}");
}
