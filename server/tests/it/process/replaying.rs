//! Journals, and `lambeer-server replay`.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lambeer_client::messages::{Destination, Hand, MoveItem, Slot, Strike};
use lambeer_client::{Connection, Gait, Identity, Session, Vec3};
use lambeer_server::journal::{self, Label, MAGIC};
use lambeer_sim::harness::Harness;
use lambeer_sim::host::prelude::*;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use tempfile::TempDir;

use super::{PATIENCE, Server, program};
use crate::network::{ahead, standard};

pub(super) const ON: [&str; 2] = ["--set", "journal.max_mb=1"];
const JOIN_PASSWORD: &str = "open-sesame-77";
const RCON_PASSWORD: &str = "admins-only-88";

/// Lists the journals, oldest first.
pub(super) fn journals(dir: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(dir.join("journals")).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// Returns the exit code, the answers and the verdict.
pub(super) fn replay(file: &Path, arguments: &[&str]) -> (Option<i32>, String, String) {
    let mut command = program(file.parent().unwrap(), &["replay", file.to_str().unwrap()]);
    let output = command.args(arguments).output().unwrap();
    let [answers, verdict] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    (output.status.code(), answers, verdict)
}

fn unpack(file: &[u8]) -> Vec<Vec<u8>> {
    let mut rest = file.strip_prefix(MAGIC).unwrap();
    std::iter::from_fn(|| journal::read_block(&mut rest).unwrap()).collect()
}

pub(super) fn pack(blocks: &[Vec<u8>]) -> Vec<u8> {
    MAGIC.iter().copied().chain(blocks.iter().flat_map(|bytes| journal::block(bytes))).collect()
}

pub(super) fn stop(mut server: Server) -> Arc<TempDir> {
    server.command("stop");
    assert_eq!(server.exit_code(), Some(0));
    server.dir.clone()
}

pub(super) async fn join(server: &Server, name: &str) -> Connection {
    let mut game = Connection::open(server.address("game"), name, &Identity::generate(), None).await.unwrap();
    game.session_mut().set_password(JOIN_PASSWORD);
    game.ready().await.unwrap();
    game
}

/// Runs two connections until `done`, which is asked about the first.
async fn play(games: &mut [Connection; 2], mut done: impl FnMut(&mut Session) -> bool) {
    let [first, second] = games;
    let mut frames = tokio::time::interval(std::time::Duration::from_millis(30));
    let run = async {
        while !done(first.session_mut()) {
            tokio::select! {
                update = first.next() => drop(update.unwrap()),
                update = second.next() => drop(update.unwrap()),
                _ = frames.tick() => {}
            }
        }
    };
    tokio::time::timeout(PATIENCE, run).await.expect("it should happen");
}

#[tokio::test]
async fn a_fight_replays_in_a_new_process_to_what_the_server_said_and_holds_no_password() {
    let dir = Arc::new(TempDir::new().unwrap());
    let settings = dir.path().join("server.toml");
    let configure = |walk: f32| {
        let secrets = format!("game.password = '{JOIN_PASSWORD}'\nrcon.password = '{RCON_PASSWORD}'");
        fs::write(&settings, format!("{secrets}\n[rules.movement.body]\nwalk_m_per_s = {walk}\n")).unwrap();
    };
    configure(1.25);
    // Where `Server::command` looks for it.
    fs::write(dir.path().join("rcon.password"), RCON_PASSWORD).unwrap();
    let server = Server::start_in(dir.clone(), &[ON[0], ON[1], "--config", settings.to_str().unwrap()]);
    let mut games = [join(&server, "Alice").await, join(&server, "Bob").await];
    configure(1.75);
    for line in ["reload", "Teleport 0 0 0 Alice", "Teleport 0 0 -4 Bob", "Give Pistol 1 Alice", "save"] {
        assert!(!server.command(line).starts_with("error:"), "{line}");
    }
    server.command(&format!("say {RCON_PASSWORD}"));
    let pistol = |alice: &Session| alice.mirror().inventory().all_of("Pistol").next().map(|item| item.id);
    play(&mut games, |alice| pistol(alice).is_some()).await;
    let item = pistol(games[0].session()).unwrap();
    games[0].session_mut().act(&MoveItem { item, count: 1, to: Destination::Slot(Slot::RightHand) }).unwrap();
    play(&mut games, |alice| {
        let is_hit = server.json("stats Bob")["health"].as_f64() < Some(100.0);
        if !is_hit && alice.is_idle() {
            alice.look_at(Vec3::new(0.0, 1.0, -4.0));
            alice.attack(std::time::Instant::now(), Hand::Right, Strike::Primary).unwrap();
        }
        is_hit
    })
    .await;
    games[0].session_mut().set_input(ahead(Gait::Walk, 90.0));
    play(&mut games, |alice| alice.is_idle() && alice.mirror().motion().unwrap().position.x < -0.5).await;

    let questions = ["inventory Alice", "combatlog Alice", "stats Alice --json"];
    let said = questions.map(|question| server.command(question));
    assert!(said[0].contains("Pistol") && said[1].contains("hit Bob"), "{said:?}");
    let frame = said[2].parse::<serde_json::Value>().unwrap()["frame"].as_u64().unwrap();
    play(&mut games, |alice| u64::from(alice.mirror().frame()) > frame).await;
    server.command("Kill Alice");
    stop(server);

    let file = &journals(dir.path())[0];
    let (code, _, verdict) = replay(file, &[]);
    assert!(code == Some(0) && verdict.trim_end().ends_with("hashes agree"), "{verdict}");
    let until = frame.to_string();
    let asks = questions.map(|question| ["--ask", question]);
    let (code, answers, verdict) = replay(file, &[&["--until", &until], asks.as_flattened()].concat());
    // The combat log's lines begin with the time of day on a server, and with world time in a replay.
    let untimed = |text: &str| -> Vec<String> {
        let is_time = |word: &&str| word.ends_with('Z') || word.parse::<f64>().is_ok() || *word == "s";
        let line = |line: &str| match line.contains("  [at ") {
            true => line.split_whitespace().skip_while(is_time).collect::<Vec<_>>().join(" "),
            false => line.to_owned(),
        };
        text.lines().map(line).collect()
    };
    assert_eq!((code, untimed(&answers)), (Some(0), untimed(&said.join("\n"))), "{verdict}");
    for arguments in [["--until", "1000000"], ["--ask", "Kill Bob"]] {
        assert_eq!(replay(file, &arguments).0, Some(1), "{arguments:?}");
    }

    let text = String::from_utf8_lossy(&unpack(&fs::read(file).unwrap()).concat()).into_owned();
    assert!(text.contains("walk_m_per_s = 1.25") && text.contains("walk_m_per_s = 1.75"));
    assert!(!text.contains(JOIN_PASSWORD) && !text.contains(RCON_PASSWORD));
}

/// Returns the blocks of a journal in which Alice walks: the label, the start, one for each of ten ticks, and the end.
fn a_walk() -> Vec<Vec<u8>> {
    let mut blueprint = standard();
    blueprint.journal = true;
    let version = env!("CARGO_PKG_VERSION").into();
    let map = "flat".into();
    let label = serde_json::to_vec(&Label { version, began: String::new(), map, seed: 1 }).unwrap();
    let mut game = Harness::new(blueprint);
    let alice = game.connect("Alice", "Alice");
    game.seat(alice).input = lambeer_sim::Input { forward: 101, right: 102, ..Default::default() };
    let mut blocks = vec![label, game.game().take_journal().concat()];
    for _ in 0..10 {
        game.step();
        blocks.push(game.game().take_journal().concat());
    }
    blocks.into_iter().chain([Vec::new()]).collect()
}

fn replay_bytes(bytes: &[u8]) -> (Option<i32>, String) {
    let dir = TempDir::new().unwrap();
    fs::write(dir.path().join("a.journal"), bytes).unwrap();
    let (code, _, verdict) = replay(&dir.path().join("a.journal"), &[]);
    (code, verdict)
}

#[test]
fn any_flipped_bit_is_caught() {
    let file = pack(&a_walk());
    let flipped = |bit: usize| {
        let mut file = file.clone();
        file[bit / 8] ^= 1 << (bit % 8);
        file
    };
    for bit in MAGIC.len() * 8..file.len() * 8 {
        let file = flipped(bit);
        let mut rest = &file[MAGIC.len()..];
        let mut blocks = std::iter::from_fn(|| journal::read_block(&mut rest).transpose());
        assert!(blocks.any(|block| block.is_err()), "bit {bit}");
    }
    let (code, verdict) = replay_bytes(&flipped(file.len() * 8 - 1));
    assert!(code == Some(1) && verdict.contains("damaged after tick 10"), "{verdict}");
}

#[test]
fn an_altered_input_names_its_tick() {
    let mut blocks = a_walk();
    assert_eq!(replay_bytes(&pack(&blocks)).0, Some(0));
    let seventh = &mut blocks[1 + 7];
    let axes = seventh.windows(2).position(|pair| pair == [101, 102]).unwrap();
    seventh[axes] = 90;
    let (code, verdict) = replay_bytes(&pack(&blocks));
    assert!(code == Some(1) && verdict.contains("tick 7 differs"), "{verdict}");
}

#[test]
fn one_that_was_cut_short_replays_as_far_as_it_goes_and_says_so() {
    let blocks = a_walk();
    let cut_in = |block: usize| replay_bytes(pack(&blocks[..=block]).split_last().unwrap().1);
    let (code, verdict) = cut_in(1 + 5);
    assert!(
        code == Some(0) && verdict.contains("to tick 4,") && verdict.contains("no end mark"),
        "{verdict}"
    );
    let (code, verdict) = cut_in(1);
    assert!(code == Some(1) && verdict.contains("before its world begins"), "{verdict}");
}

#[test]
fn a_journal_stops_at_its_size_and_the_game_goes_on() {
    let server = Server::start(&ON);
    let mut rng = StdRng::seed_from_u64(0);
    let mut admin = lambeer_rcon::Client::connect(server.address("rcon"), &server.password()).unwrap();
    // Two megabytes that hardly compress.
    for _ in 0..2000 {
        let text: String = (0..1000).map(|_| rng.sample(rand::distr::Alphanumeric) as char).collect();
        assert!(admin.command(&format!("say {text}")).unwrap().starts_with("said"));
    }
    let dir = stop(server);
    let file = &journals(dir.path())[0];
    assert!(file.metadata().unwrap().len() <= 1_000_000);
    let (code, _, verdict) = replay(file, &[]);
    assert!(code == Some(0) && verdict.contains("no end mark"), "{verdict}");
}

#[test]
fn set_may_repeat_what_was_played_and_cannot_change_it() {
    let walk = |speed| format!("--set=rules.movement.body.walk_m_per_s={speed}");
    let dir = stop(Server::start(&[ON[0], ON[1], &walk(1.25)]));
    let file = &journals(dir.path())[0];
    assert_eq!(replay(file, &[&walk(1.25), "--set=game.tick_rate=30"]).0, Some(0));
    let (code, _, verdict) = replay(file, &["--set=game.max_players=1"]);
    assert!(code == Some(0) && verdict.contains("does not use game.max_players"), "{verdict}");
    for (flag, key) in [
        (walk(1.75).as_str(), "walk_m_per_s"),
        ("--set=game.tick_rate=60", "game.tick_rate"),
        ("--set=game.tick_rat=30", "game.tick_rat"),
    ] {
        let (code, _, verdict) = replay(file, &[flag]);
        assert!(code == Some(2) && verdict.contains(key), "{flag}: {verdict}");
    }
}

#[test]
fn set_says_where_a_map_has_moved_to() {
    let maps = TempDir::new().unwrap();
    let [then, now] = ["then", "now"].map(|name| maps.path().join(name));
    let set_map = |folder: &Path| format!("--set=world.map={}", folder.display());
    fs::create_dir(&then).unwrap();
    let map = "name = 'yard'\nsize_m = 64\nmin_height_m = 0\nmax_height_m = 1\nspawns = [{ x = 0, z = 0 }]";
    fs::write(then.join("map.toml"), map).unwrap();
    fs::write(then.join("height.r16"), [0; 2 * 33 * 33]).unwrap();
    let dir = stop(Server::start(&[ON[0], ON[1], &set_map(&then)]));
    fs::rename(&then, &now).unwrap();

    let file = &journals(dir.path())[0];
    let (code, _, verdict) = replay(file, &[&set_map(&then)]);
    assert!(code == Some(1) && verdict.contains("--set world.map="), "{verdict}");
    assert_eq!(replay(file, &[&set_map(&now)]).0, Some(0));
}

#[test]
fn only_the_newest_are_kept_and_each_replays_from_the_saved_world() {
    let dir = stop(Server::start(&[]));
    assert!(!dir.path().join("journals").exists());
    let mut all = Vec::new();
    for _ in 0..3 {
        stop(Server::start_in(dir.clone(), &[ON[0], ON[1], "--set", "journal.keep=2"]));
        all.extend(journals(dir.path()).pop());
    }
    assert_eq!(journals(dir.path()), all[1..]);
    assert_eq!(replay(&all[2], &[]).0, Some(0));
}
