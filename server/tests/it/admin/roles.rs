//! Roles that a host writes, and what `reload` does to accounts and to the terms of joining.

use std::fs;

use lambeer_rcon::Client;
use serde_json::json;

use super::{MODERATOR, Player, VIEWER, order, run_as, staffed};
use crate::process::{Server, refusal};

const BOUNCER: &str = "bouncer-secret";

/// Returns a server that reads `server.toml`, and has the account `door` with the role `kicker`.
fn with_role(commands: &str) -> Server {
    let dir = staffed();
    let accounts = fs::read_to_string(dir.path().join("accounts.toml")).unwrap();
    fs::write(
        dir.path().join("accounts.toml"),
        format!("{accounts}[door]\nrole = 'kicker'\npassword = '{BOUNCER}'"),
    )
    .unwrap();
    fs::write(dir.path().join("roles.toml"), format!("\u{feff}# Staff\r\nkicker = {commands}\r\n")).unwrap();
    let config = dir.path().join("server.toml");
    fs::write(&config, "# Nothing yet.").unwrap();
    Server::start_in(dir, &["--config", config.to_str().unwrap()])
}

fn save(server: &Server, file: &str, text: &str) {
    fs::write(server.dir.path().join(file), text).unwrap();
}

#[tokio::test]
async fn a_role_has_the_commands_that_it_lists_and_help_shows_them() {
    let server = with_role("['KICK', 'allow']");
    let _bob = Player::new("Bob").join(&server).await;
    let help = run_as(&server, BOUNCER, "help");
    let listed: Vec<_> = help.lines().skip(1).map(|line| line.split_whitespace().next().unwrap()).collect();
    assert_eq!(listed, ["help", "kick", "whoami", "allow", "allow", "allow"]);
    for line in ["ban Bob", "players", "history", "status", "Kill Bob"] {
        let reply = run_as(&server, BOUNCER, line);
        assert!(reply.starts_with("error: your role, kicker, does not have"), "{line}: {reply}");
    }
    assert!(run_as(&server, BOUNCER, "kick Bob rude").contains("kicked"));
    assert!(server.command("history kind sanction").contains("Bob (#1) was kicked: rude (by door)"));
    assert!(!run_as(&server, VIEWER, "help").contains("kick"));
}

#[tokio::test]
async fn a_role_can_add_to_a_built_in_one() {
    let server = with_role("['viewer', 'Lambeer.Give']");
    let _bob = Player::new("Bob").join(&server).await;
    assert!(run_as(&server, BOUNCER, "Give Stone").contains("0 -> 1"));
    assert!(run_as(&server, BOUNCER, "inventory").contains("Item.Stone"));
    assert!(run_as(&server, BOUNCER, "kick Bob").starts_with("error:"));
}

#[test]
fn a_mistake_in_a_role_is_refused_with_its_line_and_changes_nothing() {
    let server = with_role("['kick']");
    for (text, cause) in [
        ("kicker = [\n'kick',\n'bann']", "roles.toml:3: there is no command `bann`; did you mean `ban`?"),
        ("\nkicker = 'kick'", "roles.toml:2:"),
        ("kicker = []\nViewer = ['kick']", "roles.toml:2: `viewer` is built in"),
        (
            "kickr = ['kick']",
            "accounts.toml:8: `door` has a role that is neither built in nor in roles.toml; did you mean `kickr`?",
        ),
    ] {
        save(&server, "roles.toml", text);
        let reply = server.command("reload");
        assert!(reply.starts_with("error: nothing was changed") && reply.contains(cause), "{reply}");
        let (code, said) = refusal(server.dir.path(), &["check"]);
        assert!(code == Some(2) && said.contains(cause), "{said}");
    }
    assert!(run_as(&server, BOUNCER, "help").contains("kick"));
}

#[test]
fn reload_logs_out_a_deleted_moderator_and_admits_a_new_one() {
    let server = with_role("['kick']");
    let connect = |password| Client::connect(server.address("rcon"), password);
    let [mut moderator, mut viewer] = [MODERATOR, VIEWER].map(|password| connect(password).unwrap());
    let accounts = format!(
        "[eyes]\nrole = 'viewer'\npassword = '{VIEWER}'\n[day-shift]\nrole = 'moderator'\npassword = 'brand-new-secret'"
    );
    save(&server, "accounts.toml", &accounts);

    assert_eq!(
        server.json("reload")["accounts"],
        json!(["day-shift added", "door removed", "night-shift removed"])
    );
    assert!(moderator.command("say still here").is_err() && connect(MODERATOR).is_err());
    assert!(viewer.command("whoami").unwrap().contains("eyes"));
    assert!(run_as(&server, "brand-new-secret", "whoami").contains("day-shift"));
}

#[tokio::test]
async fn reload_applies_the_password_the_slots_the_allow_list_and_cheats() {
    let server = with_role("[]");
    let _ann = Player::new("Ann").join(&server).await;
    let bob = Player { password: "sesame", ..Player::new("Bob") };
    for (setting, why) in [
        ("game.password = 'other'", "password is wrong"),
        ("game.max_players = 1", "full (1 players)"),
        ("game.max_players = 2\ngame.reserved_slots = 1", "reserved"),
        ("game.allow_list_only = true", "allow list"),
    ] {
        save(&server, "server.toml", setting);
        assert_eq!(server.json("reload")["needs_restart"], json!([]));
        bob.is_refused(&server, why).await;
    }
    save(&server, "server.toml", "game.max_players = 90\nrcon.cheats = false");
    assert_eq!(
        server.json("reload")["settings"],
        json!(["game.max_players", "game.allow_list_only", "rcon.cheats"])
    );
    let _bob = bob.join(&server).await;
    assert_eq!(server.json("status")["max_players"], 90);
    assert!(
        server.command("God Bob").contains("cheats are off") && !server.command("help").contains("Lambeer.")
    );
    save(&server, "server.toml", "# Nothing again.");
    order(&server, "reload");
    order(&server, "God Bob");
}

#[tokio::test]
async fn a_role_that_only_bans_is_not_shown_the_players_address() {
    let server = with_role("['ban', 'unban']");
    let _bob = Player::new("Bob").join(&server).await;
    let mut replies =
        vec![run_as(&server, BOUNCER, "ban Bob 1h --json"), run_as(&server, BOUNCER, "ban Bob 2h --json")];
    order(&server, "banip Bob");
    replies.extend(["unban Bob --json", "unban Bob"].map(|line| run_as(&server, BOUNCER, line)));
    assert!(replies.iter().all(|reply| reply.contains("Bob") && !reply.contains("127.0.0.1")), "{replies:?}");
}
