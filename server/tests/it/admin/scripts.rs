//! Scripts as files in a running server's data directory.

use std::fs;

use lambeer_client::Update;
use lambeer_client::messages::Say;
use serde_json::{Value, json};

use super::{Player, await_metric, await_status, hear, order, staffed};
use crate::process::{Server, refusal};

fn replying(command: &str, reply: &str) -> String {
    format!("lambeer.command('{command}', '', function()\nreturn '{reply}'\nend)\n")
}

fn with_scripts(files: &[(&str, &[u8])], flags: &[&str]) -> Server {
    let dir = staffed();
    fs::create_dir(dir.path().join("scripts")).unwrap();
    files.iter().for_each(|(file, bytes)| fs::write(dir.path().join("scripts").join(file), bytes).unwrap());
    Server::start_in(dir, flags)
}

fn save(server: &Server, file: &str, text: &str) {
    fs::write(server.dir.path().join("scripts").join(file), text).unwrap();
}

fn states(server: &Server) -> Value {
    let rows = server.json("scripts")["scripts"].take();
    rows.as_array().unwrap().iter().map(|row| (row["name"].as_str().unwrap(), row["state"].clone())).collect()
}

#[test]
fn files_are_added_edited_and_removed_during_play() {
    let server = with_scripts(&[("a.luau", replying("a", "one").as_bytes())], &[]);
    save(&server, "a.luau", &replying("a", "two"));
    save(&server, "b.luau", &replying("b", "new"));
    assert_eq!(server.json("script reload b")["scripts"], json!(["b added"]));
    assert_eq!([server.command("a"), server.command("b")], ["one", "new"]);
    assert_eq!(server.command("reload"), "reloaded: no rule changed\nscripts: a changed");
    assert_eq!(server.command("a"), "two");

    for (broken, why) in
        [(&replying("a", "it's")[..], "a.luau:2:"), ("", "half saved"), ("local a\0", "NUL byte")]
    {
        save(&server, "a.luau", broken);
        let reply = server.command("reload");
        assert!(reply.starts_with("error: nothing was changed") && reply.contains(why), "{reply}");
        assert_eq!(server.command("a"), "two");
    }
    fs::remove_file(server.dir.path().join("scripts/a.luau")).unwrap();
    save(&server, "c.luau", "\nerror('boom')");
    let reply = server.command("reload");
    assert!(reply.contains("a removed, c added\nthe script `c` does not load: c.luau:2: boom"), "{reply}");
    assert_eq!(server.json("status")["script_error"], "the script `c` does not load: c.luau:2: boom");
    assert_eq!(server.command("script reload c"), "error: c.luau:2: boom");
    assert_eq!(states(&server), json!({ "b": "running", "c": "failed" }));
}

#[test]
fn a_file_that_cannot_be_a_script_fails_alone_and_an_editors_own_are_passed_over() {
    let windows = format!("\u{feff}{}", replying("a", "é").replace('\n', "\r\n"));
    let files: &[(&str, &[u8])] = &[
        ("Windows.LUAU", windows.as_bytes()),
        ("wide.luau", b"\xff\xfe-\0-\0"),
        ("my kits (1).luau", b"-- a copy"),
        ("notepad.luau.txt", b"-- renamed"),
        ("status.luau", b"lambeer.command('status', '', print)"),
        (".#a.luau", b"("),
        ("a.luau~", b"("),
        ("a.test.luau", b"("),
        ("lambeer.d.luau", b"("),
    ];
    let server = with_scripts(files, &[]);
    let failed = "failed";
    assert_eq!(
        states(&server),
        json!({ "my_kits__1_": failed, "notepad": failed, "status": "running", "wide": failed, "windows": "running" })
    );
    assert_eq!(server.command("a"), "é");
    let listed = server.command("scripts");
    for advice in ["save it as UTF-8", "must end in .luau", "cannot be a name", "`status` is left out"] {
        assert!(listed.contains(advice), "{listed}");
    }
}

#[test]
fn the_folder_may_hold_64_scripts_among_1024_files() {
    let server = with_scripts(&[], &[]);
    (0..64).for_each(|number| {
        save(&server, &format!("s{number}.luau"), &replying(&format!("s{number}"), "here"))
    });
    (64..1024).for_each(|number| save(&server, &format!("{number}.txt"), ""));
    let dir = server.dir.clone();
    drop(server);
    let server = Server::start_in(dir.clone(), &[]);
    (0..64).for_each(|number| assert_eq!(server.command(&format!("s{number}")), "here"));
    drop(server);

    let file = |name| dir.path().join("scripts").join(name);
    fs::write(file("extra.luau"), "-- one more").unwrap();
    let (_, said) = refusal(dir.path(), &[]);
    assert!(said.contains("over 1024 files"), "{said}");
    fs::remove_file(file("64.txt")).unwrap();
    let (_, said) = refusal(dir.path(), &[]);
    assert!(said.contains("more than 64 scripts"), "{said}");
}

#[test]
fn perf_and_metrics_show_each_scripts_cost() {
    let server =
        with_scripts(&[("busy.luau", b"lambeer.every(0, function() for _ = 1, 1000 do end end)")], &[]);
    // Modules' metrics are first read after the first frame.
    await_status(&server, "frame", |frame| frame.as_u64() > Some(1));
    await_metric(&server, r#"lambeer_scripts_fuel_total{script="busy"}"#, 1000.0);
    assert!(server.json("perf")["parts_ms"]["script.busy"].as_f64().unwrap() > 0.0);
}

#[tokio::test]
async fn a_script_that_is_allowed_to_begins_a_countdown_and_never_replaces_one() {
    let source = b"lambeer.chat_command('go', '', function() return `{lambeer.restart(600)}` end)";
    let server = with_scripts(&[("vote.luau", source)], &["--set", "rules.scripts.may_restart=vote"]);
    let mut bob = Player::new("Bob").join(&server).await;
    let mut ask = async || {
        bob.session_mut().act(&Say { text: "/go".into() }).unwrap();
        hear(&mut bob, |update| matches!(update, Update::Chat(line) if line.text == "true")).await.unwrap();
    };
    order(&server, "wipe 1h");
    ask().await;
    order(&server, "save");
    assert_eq!(server.json("status")["countdown"], "wipe");
    order(&server, "wipe cancel");
    ask().await;
    await_status(&server, "countdown", |countdown| countdown == "restart");
    assert!(server.command("audit log").contains(r#"script.vote  "restart 10m""#));
}

#[test]
fn a_role_may_name_a_command_of_a_script_that_is_new_or_does_not_load() {
    let mut server = with_scripts(&[], &[]);
    save(&server, "a.luau", &replying("greet", "hello"));
    fs::write(server.dir.path().join("roles.toml"), "greeter = ['greet']").unwrap();
    assert_eq!(server.json("reload")["script_problems"], json!([]));
    fs::remove_file(server.dir.path().join("scripts/a.luau")).unwrap();
    assert!(server.command("reload").contains("there is no command `greet`"));
    assert_eq!(server.command("greet"), "hello");
    save(&server, "a.luau", "(");
    order(&server, "stop");
    assert_eq!(server.exit_code(), Some(0));
    assert_eq!(states(&Server::start_in(server.dir.clone(), &[])), json!({ "a": "failed" }));
}
