//! The command `reload`.

use std::fs;
use std::time::Instant;

use lambeer_client::Update;
use serde_json::{Value, json};

use super::{MODERATOR, Player, VIEWER, await_status, hear, order, run_as, staffed};
use crate::process::{PATIENCE, Server};
use lambeer_testkit::near;

/// Returns a paused server under the `approved` preset, which reads `server.toml` and `rules` in its data directory.
fn with_files() -> Server {
    let dir = staffed();
    let config = dir.path().join("server.toml");
    fs::write(&config, "world.rules = 'rules'").unwrap();
    fs::create_dir(dir.path().join("rules")).unwrap();
    let server = Server::start_in(dir, &["--preset", "approved", "--config", config.to_str().unwrap()]);
    order(&server, "Pause");
    server
}

fn save(server: &Server, file: &str, text: &str) {
    fs::write(server.dir.path().join(file), text).unwrap();
}

/// Returns the Health that the one player loses a minute, as measured over 6 s.
fn loss_per_minute(server: &Server) -> f64 {
    let health = || server.json("stats")["health"].as_f64().unwrap();
    let before = health();
    order(server, "Advance 6s");
    while server.json("status")["advancing"] == true {}
    (before - health()) * 10.0
}

#[tokio::test]
async fn the_rules_survive_a_half_saved_file_and_bleeding_survives_ten_good_ones() {
    let server = with_files();
    let _bob = Player::new("Bob").join(&server).await;
    order(&server, "Survival Bleed");
    let harsh = "[effects.bleeding]\ndoes.per_minute.health = -50\nlabel = 'Gushing'\n";
    save(&server, "rules/chat.toml", "burst = 9");
    for half in ["", "\u{feff}", &harsh[..10], &harsh[..harsh.len() - 4]] {
        save(&server, "rules/survival.toml", half);
        let reply = server.command("reload");
        assert!(
            reply.starts_with("error: nothing was changed") && reply.contains("survival.toml"),
            "{reply}"
        );
    }
    near(loss_per_minute(&server), 5.0);

    for round in 0..10 {
        save(&server, "rules/survival.toml", &format!("effects.bleeding.label = 'Cut {round}'"));
        let changed = server.json("reload")["changed"].as_array().unwrap().len();
        assert_eq!(changed, if round == 0 { 2 } else { 1 }, "the new burst waits for the first good file");
    }
    near(loss_per_minute(&server), 5.0);

    save(&server, "rules/survival.toml", harsh);
    order(&server, "reload");
    near(loss_per_minute(&server), 50.0);
}

#[tokio::test]
async fn it_lists_what_changed_and_what_needs_a_restart_and_reaches_a_client() {
    let server = with_files();
    assert_eq!(server.command("reload"), "reloaded: no rule changed");
    let mut bob = Player::new("Bob").join(&server).await;
    save(&server, "rules/survival.toml", "effects.bleeding.label = 'Cut'");
    save(
        &server,
        "server.toml",
        "world.rules = 'rules'\ngame.max_players = 9\ngame.name = 'Other'\ngame.tick_rate = 60",
    );
    let change =
        json!({ "key": "rules.survival.effects.bleeding.label", "before": "Bleeding", "after": "Cut" });
    assert_eq!(
        server.json("reload"),
        json!({ "changed": [change], "needs_restart": ["game.name", "game.tick_rate"], "settings": ["game.max_players"], "accounts": [], "scripts": [], "script_problems": [] })
    );
    assert_eq!(server.json("status")["name"], "Lambeer");

    order(&server, "Survival Bleed");
    hear(&mut bob, |update| matches!(update, Update::Effect(effect) if effect.id == "bleeding"))
        .await
        .unwrap();
    assert_eq!(bob.session().mirror().effect_text("bleeding").unwrap().label, "Cut");

    fs::remove_file(server.dir.path().join("rules/survival.toml")).unwrap();
    assert_eq!(
        server.command("reload"),
        "reloaded: 1 rule changed\nthese need a restart: game.name, game.tick_rate\n\
         rules.survival.effects.bleeding.label \"Cut\" -> \"Bleeding\""
    );
}

#[test]
fn an_edited_map_waits_for_a_restart_and_new_ground_stops_that() {
    const MAP: &str =
        "name = 'yard'\nsize_m = 64\nmin_height_m = 0\nmax_height_m = 1\nspawns = [{ x = 0, z = 0 }]\n";
    let dir = staffed();
    fs::write(dir.path().join("map.toml"), MAP).unwrap();
    fs::write(dir.path().join("height.png"), include_bytes!("../../fixtures/level.png")).unwrap();
    let map = format!("world.map={}", dir.path().display());
    let server = Server::start_in(dir, &["--set", &map]);
    assert_eq!(server.command("reload"), "reloaded: no rule changed");

    save(&server, "map.toml", &format!("{MAP}rules.survival.upkeep.hunger = -7"));
    assert_eq!(server.command("reload"), "reloaded: no rule changed\nthese need a restart: world.map");
    order(&server, "restart 10m");
    order(&server, "restart cancel");

    let wall = "solids = [{ center = { x = 10, z = 5 }, size_m = { x = 4, y = 1, z = 1 } }]";
    save(&server, "map.toml", &format!("{MAP}{wall}"));
    let reply = server.command("restart");
    assert!(reply.starts_with("error:") && reply.contains("heights or solids"), "{reply}");
    assert_eq!(server.json("status")["map"], "yard");
}

/// Asks for a dry run until its figures have been worked out.
fn dry_run(server: &Server) -> Value {
    let deadline = Instant::now() + 4 * PATIENCE;
    loop {
        let reply = server.command("reload --dry-run --json");
        match serde_json::from_str::<Value>(&reply) {
            Ok(json) if json["figures"].is_array() => return json,
            _ => assert!(Instant::now() < deadline, "{reply}"),
        }
    }
}

#[tokio::test]
async fn a_dry_run_says_what_would_change_and_changes_nothing() {
    let server = with_files();
    let _bob = Player::new("Bob").join(&server).await;
    order(&server, "Survival Bleed");
    assert_eq!(dry_run(&server)["figures"], json!([]));

    save(&server, "server.toml", "world.rules = 'rules'\ngame = { max_players = 3, tick_rate = 60 }");
    save(
        &server,
        "rules/crafting.toml",
        "recipes.free = { inputs.Cloth = 1, outputs.Cloth = 2, seconds = 1 }",
    );
    save(&server, "rules/farming.toml", "crops.corn.grows_s = 900");
    save(&server, "rules/combat.toml", "armour.Vest.stops = 0.5");
    let foreseen = dry_run(&server);
    let corn = json!({ "name": "Crops / corn / ripe in", "before": "30.0 min", "after": "15.0 min" });
    let vest = json!({
        "name": "Hits to kill: player / Rifle at 10 m / torso, Vest", "before": "4 in 0.30 s", "after": "7 in 0.60 s",
    });
    let figures = foreseen["figures"].as_array().unwrap();
    assert!(figures.contains(&corn) && figures.contains(&vest), "{figures:?}");
    assert!(foreseen["warnings"][0].as_str().unwrap().starts_with("a loop gains: doing `free`"));
    assert_eq!(server.json("rules crops.corn.grows_s")["rules"][0]["value"], 1800);
    assert_eq!(server.json("status")["max_players"], 60);
    assert!(!server.command("audit log").contains("reload"));

    let done = server.json("reload");
    for key in ["changed", "settings", "needs_restart"] {
        assert!(foreseen[key] == done[key] && done[key] != json!([]), "{key}: {foreseen}");
    }
}

#[test]
fn a_dry_run_is_refused_whatever_a_reload_would_be_and_is_for_owners() {
    let server = with_files();
    save(&server, "rules/survival.toml", "upkeep.hungr = -2");
    let refusal = server.command("reload --dry-run");
    assert!(refusal.contains("survival.toml") && refusal == server.command("reload"), "{refusal}");
    save(&server, "rules/survival.toml", "#");
    assert!(run_as(&server, MODERATOR, "reload --dry-run").starts_with("error:"));
    assert!(run_as(&server, VIEWER, "rules upkeep").starts_with("error:"));
    assert!(server.command("reload --dry-run").starts_with("dry run: no rule would change"));
}

#[test]
fn a_live_rule_is_shown_with_the_line_that_set_it() {
    let server = with_files();
    for (text, line) in [("#\nupkeep.sleep = -2", 2), ("#\n#\nupkeep.sleep = -2", 3)] {
        save(&server, "rules/survival.toml", text);
        order(&server, "reload");
        let rules = server.json("rules UPKEEP.sleep")["rules"].take();
        assert_eq!(
            (&rules[0]["key"], &rules[0]["value"]),
            (&json!("rules.survival.upkeep.sleep"), &json!(-2))
        );
        assert!(
            rules[0]["origin"].as_str().unwrap().ends_with(&format!("survival.toml, line {line}")),
            "{rules}"
        );
    }
    assert!(server.command("rules upkeep.hunger").contains("# preset approved"));
    assert_eq!(server.command("rules nonsense"), "error: no rule has `nonsense` in its key");
}

#[tokio::test]
async fn an_advance_tells_of_a_death_whether_or_not_its_reply_could_wait() {
    let server = with_files();
    let _bob = Player::new("Bob").join(&server).await;
    order(&server, "Survival Bleed");
    order(&server, "SetStat Health 1");
    let reply = server.json("Advance 13s");
    assert!(reply["advancing"] == true || reply["died"] == 1, "{reply}");
    await_status(&server, "advancing", |advancing| advancing == false);
    assert!(server.command("Advance").ends_with("after 12s: Bob (#1) died of bleeding"));
}

#[test]
fn status_shows_the_threads_in_force_and_not_those_that_wait_for_a_restart() {
    let (server, file) = super::configured("game.threads = 3");
    fs::write(file, "game.threads = 5").unwrap();
    assert!(server.command("reload").ends_with("these need a restart: game.threads"));
    assert_eq!(server.json("status")["threads"], 3);
}
