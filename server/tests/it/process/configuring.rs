//! `init`, `check` and `settings`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::{TempDir, tempdir};

/// Runs a task that starts no server, in `folder`. Returns its exit code and all that it said.
pub(super) fn task(folder: &Path, arguments: &str) -> (Option<i32>, String) {
    task_with(&[], folder, arguments)
}

fn task_with(variables: &[(&str, &str)], folder: &Path, arguments: &str) -> (Option<i32>, String) {
    let mut program = Command::new(env!("CARGO_BIN_EXE_lambeer-server"));
    program.current_dir(folder).env("LAMBEER_WORLD__MAP", "flat").args(arguments.split(' '));
    let output = program.envs(variables.iter().copied()).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn initialised() -> TempDir {
    let folder = tempdir().unwrap();
    assert_eq!(task(folder.path(), "init").0, Some(0));
    folder
}

/// Returns each key's value and origin.
fn explained(folder: &Path, flags: &str) -> BTreeMap<String, (String, String)> {
    let (code, said) = task(folder, format!("settings {flags}").trim());
    assert_eq!(code, Some(0), "{said}");
    let row = |line: &str| {
        let (key, rest) = line.split_once(" = ").unwrap();
        let (value, origin) = rest.rsplit_once(" # ").unwrap();
        (key.to_owned(), (value.trim().to_owned(), origin.replace('\\', "/")))
    };
    said.lines().map(row).collect()
}

fn values(folder: &Path, flags: &str) -> BTreeMap<String, String> {
    let all = explained(folder, flags).into_iter().filter(|(key, _)| key != "world.rules");
    all.map(|(key, (value, _))| (key, value)).collect()
}

#[test]
fn what_init_writes_is_valid_holds_every_rule_and_changes_nothing() {
    let folder = initialised();
    let folder = folder.path();
    assert_eq!(task(folder, "check --config server.toml").0, Some(0));
    assert_eq!(values(folder, "--config server.toml"), values(folder, ""));
    for (key, (_, origin)) in explained(folder, "--config server.toml rules.") {
        assert!(origin.starts_with("rules/"), "{key} is from {origin}");
    }
}

#[test]
fn init_overwrites_nothing_and_says_if_the_rule_files_would_not_be_read() {
    let folder = initialised();
    let file = |name| folder.path().join(name);
    let mine = [("server.toml", "game.name = 'Mine'"), ("rules/chat.toml", "burst = 9")];
    mine.iter().for_each(|(name, text)| fs::write(file(*name), text).unwrap());
    fs::remove_file(file("rules/sleep.toml")).unwrap();
    let (code, said) = task(folder.path(), "init");
    assert!(code == Some(0) && said.contains("rules = \"rules\" under [world]"), "{said}");
    mine.iter().for_each(|(name, text)| assert_eq!(fs::read_to_string(file(*name)).unwrap(), *text));
    assert!(file("rules/sleep.toml").is_file());
}

#[test]
fn a_preset_wins_over_the_rule_folder() {
    let folder = initialised();
    let all = explained(folder.path(), "--config server.toml --preset approved");
    let (value, origin) = &all["rules.survival.upkeep.hunger"];
    assert!(value == "0" && origin.starts_with("preset approved"), "{value} from {origin}");
}

#[test]
fn settings_gives_each_origin_and_hides_passwords() {
    let folder = initialised();
    let settings = "world.rules = 'rules'\ngame.name = \"Mue\u{308}\"\nrcon.password = 'owner-secret'";
    fs::write(folder.path().join("server.toml"), settings).unwrap();
    fs::write(folder.path().join("rules/chat.toml"), "# Mine\nburst = 9").unwrap();
    let all = explained(folder.path(), "--config server.toml --set game.password=join-secret");
    for (key, value, origin) in [
        ("game.tick_rate", "30", "built-in settings"),
        ("game.name", "\"Mue\u{308}\"", "server.toml:2"),
        ("rcon.password", "(hidden)", "server.toml:3"),
        ("game.password", "(hidden)", "--set game.password"),
        ("world.map", "\"flat\"", "LAMBEER_WORLD__MAP"),
        ("rules.chat.burst", "9", "rules/chat.toml, line 2"),
        ("rules.chat.every_s", "2", "built-in chat.toml"),
    ] {
        assert!(all[key].0 == value && all[key].1.starts_with(origin), "{key}: {:?}", all[key]);
    }
    assert!(!format!("{all:?}").contains("-secret"));
    assert_eq!(task(folder.path(), "settings no-such-key").0, Some(2));
}

#[test]
fn a_mistake_in_a_rule_file_is_given_with_its_line() {
    for (module, text, line, phrase) in [
        (
            "inventory",
            "[loot.tables]\nhouse = [\n['Water', 1, 1],\n['Bandgae', 1, 1],\n]",
            4,
            "mean `Bandage`",
        ),
        ("crafting", "[recipes.bed]\ninputs.Wod = 1", 2, "mean `Wood`"),
        ("chat", "every_s = 2\nburts = 1", 2, "mean `burst`"),
        ("chat", "\nburst = -1", 2, "must be a whole number from 1 to 255, not -1"),
        ("sleep", "\nreach_m = '2'", 2, "must be a number, not the text \"2\" (remove the quotes)"),
        ("movement", "\nbody = true", 2, "must be a table, not true"),
    ] {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join(format!("{module}.toml")), text).unwrap();
        let (code, said) = task(folder.path(), "check --set world.rules=.");
        let place = format!("{module}.toml, line {line}: ");
        assert!(code == Some(2) && said.contains(&place) && said.contains(phrase), "{said}");
    }
}

#[test]
fn files_saved_on_windows_give_the_same_values_from_the_same_lines() {
    let folder = initialised();
    let clean = explained(folder.path(), "--config server.toml");
    let rule_files = fs::read_dir(folder.path().join("rules")).unwrap().map(|entry| entry.unwrap().path());
    for file in rule_files.chain([folder.path().join("server.toml")]) {
        let text = fs::read_to_string(&file).unwrap().replace('\n', "\r\n");
        fs::write(file, format!("\u{feff}{text}")).unwrap();
    }
    assert_eq!(explained(folder.path(), "--config server.toml"), clean);
}

#[test]
fn init_warns_of_flags_that_it_does_not_write() {
    for (flags, flag) in [
        ("--set game.password=join-secret", "--set"),
        ("--preset approved", "--preset"),
        ("--config mine.toml", "--config"),
    ] {
        let (code, said) = task(tempdir().unwrap().path(), &format!("init {flags}"));
        let warning = format!("so {flag} had no effect");
        assert!(code == Some(0) && said.contains(&warning) && !said.contains("secret"), "{said}");
    }
}

#[test]
fn a_variable_with_one_underscore_is_warned_of_whatever_the_log_level() {
    let variables = [("LAMBEER_GAME_PASSWORD", "join-secret")];
    let (code, said) = task_with(&variables, tempdir().unwrap().path(), "check --set log.level=error");
    let warning = "warning: the variable `LAMBEER_GAME_PASSWORD` is ignored: write LAMBEER_GAME__PASSWORD";
    assert!(code == Some(0) && said.contains(warning) && !said.contains("secret"), "{said}");
}

#[test]
fn a_rule_decides_whether_a_bare_value_is_a_list_or_text() {
    let folder = tempdir().unwrap();
    for (key, typed, value) in [
        ("weather.zones", "snow,desert", r#"["snow","desert"]"#),
        ("weather.zones", "snow", r#"["snow"]"#),
        ("weather.zones", r#"["desert"]"#, r#"["desert"]"#),
        ("inventory.uses.Bandage.cures", "", "[]"),
        ("survival.effects.bleeding.label", "Cut,deep", r#""Cut,deep""#),
        ("survival.effects.bleeding.label", "1.50", r#""1.50""#),
        ("chat.burst", "7", "7"),
    ] {
        let key = format!("rules.{key}");
        assert_eq!(values(folder.path(), &format!("{key} --set {key}={typed}"))[&key], value);
    }
    let variables = [("LAMBEER_RULES__WEATHER__ZONES", "desert, snow")];
    let (_, said) = task_with(&variables, folder.path(), "settings weather.zones");
    assert!(said.starts_with(r#"rules.weather.zones = ["desert","snow"] "#), "{said}");
}

#[test]
fn check_refuses_the_empty_file_that_a_reload_would() {
    let folder = initialised();
    fs::write(folder.path().join("rules/chat.toml"), "\n").unwrap();
    let (code, said) = task(folder.path(), "check --config server.toml");
    assert!(code == Some(2) && said.contains("chat.toml: the file is empty"), "{said}");
}

#[test]
fn check_fails_on_a_likely_slip_that_a_start_and_a_restart_accept() {
    let slip = "--set=rules.crafting.placing.things.Stone=wall";
    let (code, said) = task(tempdir().unwrap().path(), &format!("check {slip}"));
    assert!(code == Some(2) && said.contains("no kind of thing `wall`"), "{said}");
    assert_eq!(super::Server::start(&[slip]).command("restart 10m"), "The server restarts in 10m.");
}

#[test]
fn check_gives_the_mistakes_of_every_file_at_once() {
    let folder = initialised();
    fs::create_dir(folder.path().join("lambeer-data")).unwrap();
    let files = [
        ("server.toml", "world.rules = 'rules'\ngame.max_player = 5\ngame.tick_rate = 1"),
        ("rules/chat.toml", "burts = 1\nevery_s = 'x'"),
        ("rules/sleep.toml", "reach_m = "),
        ("rules/wether.toml", "zones = []"),
        ("lambeer-data/accounts.toml", "[eve]\nrole = 'king'\npassword = 'long enough'"),
        ("lambeer-data/access.json", "{"),
    ];
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let (code, said) = task(folder.path(), "check --config server.toml --set world.map=nowhere");
    let places = [
        "server.toml:2: ",
        "server.toml:3: ",
        "chat.toml, line 1: ",
        "chat.toml, line 2: ",
        "sleep.toml:1: ",
        "did you mean `weather`?",
        "there is no map",
        "accounts.toml:2: ",
        "access.json",
    ];
    assert_eq!((code, said.lines().count()), (Some(2), places.len()), "{said}");
    places.iter().for_each(|place| assert!(said.contains(place), "{said}\nlacks {place}"));
}

#[test]
fn check_gives_a_warning_once_however_many_mistakes_there_are() {
    let mistakes = "check --set rules.chat.a=1 --set rules.chat.b=1";
    let (_, said) = task(tempdir().unwrap().path(), mistakes);
    assert_eq!(said.matches("has no plants.png").count(), 1, "{said}");
}
