//! The history, `whois` and addresses, in the real program.

use std::fs::{self, File};
use std::sync::Arc;

use serde_json::json;

use super::{MODERATOR, Player, VIEWER, last_words, order, run_as, staffed, stop_and_read};
use crate::process::{Server, program};

const ADDRESS: &str = "127.0.0.1";

fn start_again(mut server: Server) -> Server {
    order(&server, "stop");
    assert_eq!(server.exit_code(), Some(0));
    Server::start_in(server.dir.clone(), &[])
}

/// Bob and Eve have played from one address. Bob was killed with a rifle on him, and kicked, and the server has
/// restarted since.
async fn the_morning_after() -> Server {
    let server = Server::start_in(staffed(), &[]);
    let bob = Player::new("Bob").join(&server).await;
    let _eve = Player::new("Eve").join(&server).await;
    for line in ["Give Rifle Bob", "Damage 500 Bob", "kick Bob spawn camping", "note Bob says he lagged"] {
        order(&server, line);
    }
    last_words(bob).await;
    start_again(server)
}

#[tokio::test]
async fn what_happened_is_known_after_a_restart_with_its_time_of_day() {
    let server = the_morning_after().await;
    let death = server.json("history kind death since 10m Bob")["entries"][0].take();
    assert_eq!(death["text"], "Bob (#1) died of cheat; death 1");
    let at = humantime::parse_rfc3339(death["at"].as_str().unwrap()).unwrap();
    assert!(at.elapsed().unwrap().as_secs() < 600);
    assert_eq!(server.json("deaths Bob")["deaths"][0]["at"], death["at"]);
    assert!(server.command("history kind admin Bob").contains("owner ran: Give Rifle Bob"));
    assert!(server.command("trace 1").contains("went from Bob (#1) to corpse 1 of Bob (#1), by death"));

    let who = server.json("whois Bob");
    assert_eq!([&who["names"], &who["joins"], &who["online"]], [&json!(["Bob"]), &json!(1), &json!(false)]);
    assert_eq!(who["sanctions"][0]["text"], "Bob (#1) was kicked: spawn camping (by owner)");
    assert_eq!(who["notes"][0]["text"], "Bob (#1): says he lagged (by owner)");
    assert_eq!([&who["addresses"][0]["address"], &who["other_keys"][0]["name"]], [ADDRESS, "Eve"]);
    assert!(who["sessions"][0]["left"].is_string());
    assert!(server.command("banip Bob 1h").starts_with("127.0.0.1 is banned"));
}

#[tokio::test]
async fn a_viewer_is_shown_no_address_sanction_or_note() {
    let server = the_morning_after().await;
    let _ann = Player::new("Ann").join(&server).await;
    order(&server, "banip 192.0.2.77 1h");
    for line in
        ["players", "whois Bob", "whois Ann", "history kind all limit 1000", "characters", "addresses Bob"]
    {
        for line in [line.to_owned(), format!("{line} --json")] {
            let reply = run_as(&server, VIEWER, &line);
            assert!(
                ![ADDRESS, "192.0.2", "lagged", "spawn camping", "Eve (#2)  at"]
                    .iter()
                    .any(|it| reply.contains(it)),
                "{line}: {reply}"
            );
        }
    }
    for line in ["players", "whois Bob", "addresses Bob", "addresses 127.0.0.1"] {
        assert!(run_as(&server, MODERATOR, line).contains(ADDRESS), "{line}");
    }
}

#[tokio::test]
async fn a_note_may_have_200_bytes() {
    let server = Server::start(&[]);
    let _bob = Player::new("Bob").join(&server).await;
    let note = "é".repeat(100);
    order(&server, &format!("note Bob {note}"));
    assert!(server.command(&format!("note Bob {note}!")).starts_with("error:"));
    let notes = server.json("whois Bob")["notes"].take();
    assert_eq!(
        [&notes[0]["text"], &notes[1]],
        [&json!(format!("Bob (#1): {note} (by owner)")), &json!(null)]
    );
}

#[tokio::test]
async fn forget_erases_a_players_address_from_the_history_and_from_their_ban() {
    let mut server = the_morning_after().await;
    for line in [
        "ban Bob",
        "banip Eve 1h",
        "unban 127.0.0.1",
        "banip ::ffff:127.0.0.1/128 1s",
        "unban 127.0.0.1",
        "forget Bob",
        &format!("erase {}", server.json("whois Eve")["identity"].as_str().unwrap()),
    ] {
        server.command(line);
    }
    let access = stop_and_read(&mut server, "access.json");
    assert!(access.contains("Bob") && !access.contains(ADDRESS), "{access}");
    let history =
        String::from_utf8_lossy(&fs::read(server.dir.path().join("history.db")).unwrap()).into_owned();
    assert!(history.contains("owner ran: unban (an address)") && !history.contains(ADDRESS));
}

#[tokio::test]
async fn a_death_reaches_the_log_and_the_metrics_and_players_shows_the_link() {
    let dir = staffed();
    let mut program = program(dir.path(), &["--set", "log.level=info"]);
    program.stderr(File::create(dir.path().join("log")).unwrap());
    let mut server = Server::spawn(&mut program, dir);
    let _bob = Player::new("Bob").join(&server).await;
    order(&server, "Kill Bob");
    let frame = || server.json("status")["frame"].as_u64().unwrap();
    let later = frame() + 32;
    while frame() < later {}
    assert_eq!(server.metric("lambeer_deaths_total{cause=\"cheat\"}"), 1.0);
    let player = server.json("players")["players"][0].take();
    assert!(
        player["ping_ms"].is_u64() && player["loss"].is_f64() && player["address"] == ADDRESS,
        "{player}"
    );
    assert!(stop_and_read(&mut server, "log").contains(r#"died name="Bob" id=1 cause="cheat""#));
}

#[tokio::test]
async fn a_history_that_is_off_or_damaged_stops_nothing_and_is_not_written() {
    const JUNK: &str = "These bytes are no database, though there are enough of them to hold the header of one. Nor are these.";
    for (setting, is_damaged) in [("history.max_mb=0", false), ("history.max_mb=10", true)] {
        let dir = Arc::new(tempfile::tempdir().unwrap());
        let file = dir.path().join("history.db");
        if is_damaged {
            fs::write(&file, JUNK).unwrap();
        }
        let mut server = Server::start_in(dir, &["--set", setting]);
        let _bob = Player::new("Bob").join(&server).await;
        assert!(server.command("history").contains("Bob (#1) joined"));
        assert_eq!(
            server.json("status")["history_error"].as_str().is_some_and(|it| it.contains("history.db")),
            is_damaged
        );
        stop_and_read(&mut server, "rcon.password");
        assert_eq!(fs::read_to_string(file).ok().as_deref(), is_damaged.then_some(JUNK));
    }
}

#[tokio::test]
async fn an_address_that_was_erased_is_not_remembered_from_this_run_either() {
    let server = Server::start(&[]);
    let bob = Player::new("Bob").join(&server).await;
    order(&server, "kick Bob");
    last_words(bob).await;
    order(&server, &format!("erase {}", server.json("whois Bob")["identity"].as_str().unwrap()));
    assert!(server.command("banip Bob").contains("not kept"));
    assert!(!server.command("ban Bob --json").contains(ADDRESS));
}
