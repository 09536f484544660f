//! Listing a journal's events, stopping at a time, and starting a server from there.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use lambeer_server::journal::Label;
use lambeer_sim::harness::Harness;
use lambeer_sim::history::Entry;
use lambeer_sim::host::prelude::*;
use lambeer_sim::rules::RuleLayer;
use lambeer_sim::{Gait, messages};
use serde_json::Value;
use tempfile::TempDir;

use super::replaying::{ON, join, journals, pack, replay, stop};
use super::{Server, program};
use crate::network::{ahead, standard};

const BEGAN: &str = "2026-12-29T23:59:50Z";
const SCRIPT: &str = "-- It does nothing.\nlocal _text = \"a \\\"quoted\\\" word\"\n";

/// Writes the journal of a run of 20 s, which stalled for a minute after its first 10.
///
/// In those, Alice and Bob join, she builds, and the rules change. After them, Bob dies and her house goes.
fn a_run(dir: &Path) -> PathBuf {
    let began = humantime::parse_rfc3339(BEGAN).unwrap();
    let mut blueprint = standard();
    blueprint.journal = true;
    let mut game = Harness::new(blueprint);
    let mut blocks = Vec::new();
    let mut run = |game: &mut Harness, seconds: std::ops::Range<u64>| {
        // Each join, command and action before this has taken a frame.
        while !game.game().world().clock().frame().is_multiple_of(30) {
            game.step();
        }
        for second in seconds {
            let time: SystemTime = began + Duration::from_secs(second);
            game.game().note_time(time);
            game.run(1.0);
            game.save();
            blocks.push(game.game().take_journal().concat());
        }
    };
    let [alice, bob] = ["Alice", "Bob"].map(|name| game.join(name));
    for line in ["Base house 100 0 Alice", "Give Pistol 1 Alice", "Give Bandage 3 Bob", "Damage 30 Bob"] {
        game.command(line);
    }
    game.game().record(Entry::new("chat", "owner ran: say a\nb"));
    game.seat(alice).input = ahead(Gait::Jog, 0.0);
    run(&mut game, 1..5);
    let sources = [("quiet".to_owned(), lambeer_scripts::Source::Text(SCRIPT.into()))].into();
    let overrides = vec![
        RuleLayer::file("movement", "movement.toml", "body.walk_m_per_s = 1.75"),
        RuleLayer::bare("--set".into(), "rules.building.tools", "Hammer,Pistol"),
        RuleLayer::new("server.toml", "rules.farming.crops.corn = false"),
        lambeer_scripts::layer(&sources),
    ];
    game.reload(overrides).unwrap();
    game.act(bob, &messages::Say { text: "<b>hi</b> %s".into() });
    run(&mut game, 6..10);
    run(&mut game, 70..75);
    game.command("Kill Bob");
    game.command("structures remove 1");
    game.reload(Vec::new()).unwrap();
    game.leave(alice);
    run(&mut game, 76..80);

    let label =
        Label { version: env!("CARGO_PKG_VERSION").into(), began: BEGAN.into(), map: "flat".into(), seed: 1 };
    let blocks = [vec![serde_json::to_vec(&label).unwrap()], blocks, vec![Vec::new()]].concat();
    fs::write(dir.join("a.journal"), pack(&blocks)).unwrap();
    dir.join("a.journal")
}

#[test]
fn events_are_listed_with_their_tick_and_time_each_on_one_line() {
    let dir = TempDir::new().unwrap();
    let file = a_run(dir.path());
    let (code, listed, verdict) = replay(&file, &["--events"]);
    assert_eq!(code, Some(0), "{verdict}");
    for expected in [
        "join     Alice (#1) joined",
        "admin    owner ran: say a b",
        "    150       5s  2026-12-29T23:59:55.000Z  reload   rules.movement.body.walk_m_per_s: 1.65 -> 1.75",
        "chat     Bob (#2) said: <b>hi</b> %s",
        "    450      15s  2026-12-30T00:01:05.000Z  death    Bob (#2)",
        "leave    Alice (#1) left",
    ] {
        assert!(listed.contains(expected), "{listed} lacks {expected:?}");
    }

    let (_, listed, _) = replay(&file, &["--events", "--json", "--kind", "death,join"]);
    let kind = |line: &str| line.parse::<Value>().unwrap()["kind"].clone();
    assert_eq!(Vec::from_iter(listed.lines().map(kind)), ["join", "join", "death"]);
    let (code, _, verdict) = replay(&file, &["--events", "--kind", "deaths"]);
    assert!(code == Some(2) && verdict.contains("did you mean `death`"), "{verdict}");
}

#[test]
fn until_takes_a_tick_a_time_into_the_run_or_a_time_of_day_that_allows_for_a_stall() {
    let dir = TempDir::new().unwrap();
    let file = a_run(dir.path());
    for (until, tick) in
        [("45", 45), ("12s", 360), ("23:59:58", 240), ("00:01:02", 360), ("2026-12-30T00:00:30Z", 300)]
    {
        let (code, _, verdict) = replay(&file, &["--until", until]);
        assert!(code == Some(0) && verdict.contains(&format!("to tick {tick},")), "{until}: {verdict}");
    }
    for (until, expected) in
        [("1m", "ends at tick 600"), ("00:05", "ends at tick 600"), ("2026-12-29T12:00", "began at")]
    {
        let (code, _, verdict) = replay(&file, &["--until", until]);
        assert!(code == Some(1) && verdict.contains(expected), "{until}: {verdict}");
    }
}

#[test]
fn a_server_that_starts_from_a_moment_has_its_players_items_structures_rules_and_scripts() {
    let source = TempDir::new().unwrap();
    let file = a_run(source.path());
    let dir = Arc::new(TempDir::new().unwrap());
    let questions =
        ["stats Alice", "stats Bob", "inventory Alice", "inventory Bob", "structures", "audit items"];
    let asks = questions.map(|question| format!("--ask={question} --json"));
    // That tick is between two checkpoints.
    let mut arguments = vec!["--until", "317", "--save-to", dir.path().to_str().unwrap()];
    arguments.extend(asks.iter().map(String::as_str));
    let (code, answers, verdict) = replay(&file, &arguments);
    assert_eq!(code, Some(0), "{verdict}");

    let settings = format!("--config={}", dir.path().join("replayed.toml").display());
    let server = Server::start_in(dir.clone(), &[&settings]);
    let answers: Vec<Value> = answers.lines().map(|line| line.parse().unwrap()).collect();
    assert!(answers[1]["health"].as_f64() < Some(100.0) && answers[2].to_string().contains("Pistol"));
    assert_eq!((answers.len(), answers[4]["structures"].as_array().map(Vec::len)), (6, Some(1)));
    for (question, then) in questions.into_iter().zip(answers) {
        let now = server.json(question);
        let stats = ["name", "alive", "health", "energy", "stamina", "sleep", "temperature", "position"];
        match question.starts_with("stats") {
            true => stats
                .iter()
                .for_each(|key| assert!(now[key] == then[key] && !now[key].is_null(), "{key}: {now} {then}")),
            false => assert_eq!(now, then, "{question}"),
        }
    }
    stop(server);

    assert_eq!(fs::read_to_string(dir.path().join("scripts/quiet.luau")).unwrap(), SCRIPT);
    let shown =
        String::from_utf8(program(dir.path(), &["settings", &settings]).output().unwrap().stdout).unwrap();
    assert!(shown.contains("walk_m_per_s = 1.75") && shown.contains(r#"tools = ["Hammer","Pistol"]"#));
    assert!(shown.contains("crops.potato") && !shown.contains("crops.corn"));

    let world = fs::read(dir.path().join("world.db")).unwrap();
    let (code, _, verdict) = replay(&file, &arguments);
    assert!(code == Some(1) && verdict.contains("exists already"), "{verdict}");
    assert!(fs::read(dir.path().join("world.db")).unwrap() == world);
}

#[test]
fn a_folder_whose_scripts_are_not_the_runs_is_left_as_it_was() {
    let source = TempDir::new().unwrap();
    let file = a_run(source.path());
    for name in ["quiet", "other"] {
        let dir = TempDir::new().unwrap();
        let script = dir.path().join(format!("scripts/{name}.luau"));
        fs::create_dir(script.parent().unwrap()).unwrap();
        fs::write(&script, "-- Mine.").unwrap();
        let (code, _, verdict) =
            replay(&file, &["--until", "300", "--save-to", dir.path().to_str().unwrap()]);
        assert!(code == Some(1) && verdict.contains(name) && verdict.contains("away"), "{verdict}");
        assert_eq!(fs::read_to_string(&script).unwrap(), "-- Mine.");
        assert!(!dir.path().join("world.db").exists() && !dir.path().join("replayed.toml").exists());
    }
}

#[tokio::test]
async fn a_real_run_lists_the_servers_own_commands_and_resumes_with_what_it_began_with() {
    let server = Server::start(&[]);
    let _alice = join(&server, "Alice").await;
    server.command("Give Bandage 3 Alice");
    let server = Server::start_in(stop(server), &ON);
    server.command("note Alice is a regular");
    let inventory = server.command("inventory Alice");
    let old = stop(server);

    let dir = Arc::new(TempDir::new().unwrap());
    let arguments = ["--events", "--save-to", dir.path().to_str().unwrap()];
    let (code, listed, verdict) = replay(&journals(old.path())[0], &arguments);
    assert!(
        code == Some(0) && listed.contains("Z  admin    ") && listed.contains("ran: note"),
        "{listed}{verdict}"
    );
    assert_eq!(Server::start_in(dir, &[]).command("inventory Alice"), inventory);
}
