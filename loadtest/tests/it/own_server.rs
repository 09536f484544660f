//! The server that a test starts: what it is given, what is recorded of it, and what is left of it.

use std::fs;
use std::path::Path;

use serde_json::json;
use tempfile::{TempDir, tempdir};

use crate::program::{expect_in, program_in, read_json};

const BRIEF: &str = "--players 1 --ramp 0s --duration 300ms --set world.map=flat";

fn with_files(files: &[(&str, &str)]) -> TempDir {
    let folder = tempdir().unwrap();
    for (name, text) in files {
        let file = folder.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
    folder
}

fn worlds_in(folder: &Path) -> usize {
    fs::read_dir(folder).unwrap().flatten().filter(|entry| entry.path().join("world.db").exists()).count()
}

#[test]
fn the_report_has_every_setting_from_wherever_it_came_and_no_password() {
    let scenario = "config = 'server.toml'\npresets = ['pve']\ngroups = [{ behaviour = 'idle', kit = ['Cleaver'] }]\n\
        [settings]\ngame = { tick_rate = 40, password = 'sesame' }\nworld.rules = 'rules'\n\
        [rules.survival]\nupkeep.hunger = -2";
    let folder = with_files(&[
        ("test/own.toml", scenario),
        ("test/server.toml", "game.view_distance_m = 150"),
        ("test/rules/catalogue.toml", "items.Cleaver = { label = 'Cleaver', kg = 0.7 }"),
    ]);
    let arguments = "--scenario test/own.toml --password sesame --set rcon.cheats=true --loss 1% --json out.json \
        --html out.html --junit out.xml --threshold players.joined==0";
    expect_in(folder.path(), &format!("{BRIEF} {arguments}"), 99, &["joined 1"]);
    for file in ["out.json", "out.html", "out.xml"] {
        assert!(!fs::read_to_string(folder.path().join(file)).unwrap().contains("sesame"), "{file}");
    }
    let report = read_json(folder.path().join("out.json"));
    let settings = &report["settings"];
    for (key, value) in [
        ("game.tick_rate", json!(40)),
        ("game.view_distance_m", json!(150)),
        ("game.password", json!("(hidden)")),
        ("game.snapshot_bytes", json!(590)),
        ("rules.combat.pvp", json!(false)),
        ("rules.survival.upkeep.hunger", json!(-2)),
        ("rules.catalogue.items.Cleaver.kg", json!(0.7)),
        ("rules.survival.upkeep.thirst", json!(null)),
    ] {
        assert_eq!(settings["server"][key], value, "{key}");
    }
    assert_eq!(settings["options"]["loss"], "1%");
    assert_eq!(settings["scenario"]["groups"][0]["kit"], json!(["Cleaver 1"]));

    let program = fs::read(env!("CARGO_BIN_EXE_lambeer-loadtest")).unwrap();
    let sha256 = hex::encode(ring::digest::digest(&ring::digest::SHA256, &program));
    assert_eq!([&report["run"]["build"], &report["run"]["server_build"]], [&sha256[..16]; 2]);
}

#[test]
fn a_mistake_in_a_kit_is_named_and_a_real_servers_webhooks_are_not_set_off() {
    let idle = "groups = [{ behaviour = 'idle' }]";
    for (scenario, phrase) in [
        (
            "groups = [{ behaviour = 'fight', kit = ['Rifel 2'] }]".to_owned(),
            "no such item; did you mean `Rifle`",
        ),
        (format!("{idle}\nconfig = 'real.toml'"), "real.toml:1 sets webhooks.kills.url"),
    ] {
        let webhook = "webhooks.kills = { url = 'http://127.0.0.1:0/', kinds = ['death'] }";
        let folder = with_files(&[("own.toml", &scenario), ("real.toml", webhook)]);
        expect_in(folder.path(), &format!("{BRIEF} --scenario own.toml"), 1, &[phrase]);
    }
}

#[test]
fn a_webhook_or_a_backup_command_in_a_variable_is_refused_unless_set_replaces_it() {
    let folder = with_files(&[("real.toml", "webhooks.kills.kinds = ['death']")]);
    let url = ("LAMBEER_WEBHOOKS__KILLS__URL", "http://127.0.0.1:0/");
    for ((name, value), flags, is_refused) in [
        (url, "--config real.toml", true),
        (("LAMBEER_BACKUP__COMMAND", "echo,{file}"), "--seed 1", true),
        (url, "--config real.toml --set webhooks.kills.url=http://127.0.0.1:0/test", false),
    ] {
        let output =
            program_in(folder.path(), &format!("{BRIEF} {flags}")).env(name, value).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(
            [said.contains(&format!("{name} sets")), said.contains("joined 1")],
            [is_refused, !is_refused],
            "{said}"
        );
    }
}

#[test]
fn a_failed_run_keeps_its_world_and_journal_and_says_where() {
    let folder = tempdir().unwrap();
    let arguments = format!("{BRIEF} --threshold players.joined==0 --keep-in kept --json out.json");
    let said = expect_in(folder.path(), &arguments, 99, &[]);
    let kept = read_json(folder.path().join("out.json"))["kept"].take();
    let [world, journal] = ["world", "journal"].map(|key| kept[key].as_str().unwrap());
    assert!(
        said.contains(&format!("is in {world}")) && said.contains(&format!("replay {journal} --save-to DIR")),
        "{said}"
    );
    assert!(folder.path().join(journal).is_file());
    assert_eq!(worlds_in(&folder.path().join("kept")), 1);
}

#[test]
fn repeat_writes_a_report_of_each_run_and_keeps_only_the_worlds_of_those_that_did_not_pass() {
    let folder = tempdir().unwrap();
    let arguments = format!("repeat out --runs 2 {}", BRIEF.replace("300ms", "1s"));
    assert!(program_in(folder.path(), &arguments).output().unwrap().status.success());
    let reports = ["out/01.json", "out/02.json"].map(|file| read_json(folder.path().join(file)));
    assert_eq!(worlds_in(folder.path()), reports.iter().filter(|report| report["passed"] == false).count());
    assert_eq!(reports[0]["settings"], reports[1]["settings"]);
    expect_in(folder.path(), &arguments, 2, &["already holds reports"]);
}
