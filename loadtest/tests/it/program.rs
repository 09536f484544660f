//! The program's exit codes and messages. Nothing here is judged on timing.

use std::fs;
use std::net::UdpSocket;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::tempdir;

/// Returns the program, set to keep any failed run's world in `folder`.
pub(crate) fn program_in(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lambeer-loadtest"));
    command.current_dir(folder).envs([("TMPDIR", folder), ("TMP", folder)]).args(arguments.split(' '));
    command
}

/// Runs the program in `folder`, which must end with this code and say all of these. Returns all that it said.
#[track_caller]
pub(crate) fn expect_in(folder: &Path, arguments: &str, code: i32, phrases: &[&str]) -> String {
    let output = program_in(folder, arguments).output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{arguments}: {said}");
    for phrase in phrases {
        assert!(said.contains(phrase), "{arguments}: no `{phrase}` in {said}");
    }
    said
}

pub(crate) fn read_json(file: impl AsRef<Path>) -> Value {
    serde_json::from_slice(&fs::read(file).unwrap()).unwrap()
}

#[track_caller]
pub(crate) fn expect(arguments: &str, code: i32, phrases: &[&str]) {
    expect_in(tempdir().unwrap().path(), arguments, code, phrases);
}

#[test]
fn bad_usage_is_refused_before_the_run() {
    for (arguments, phrase) in [
        ("--threshold tick.p99ms<5", "did you mean `tick.p99_ms`"),
        ("--threshold tick.p99_ms<5ms", "a plain number"),
        ("--players 0", "1 to 4000 players"),
        ("--duration 0s", "above 0"),
        ("--duration 60", "with its unit"),
        ("--loss 0.02", "a percentage"),
        ("--scenario mixd", "neither a file nor one of mixed"),
        ("--json missing/report.json", "cannot write a report"),
        ("--server 127.0.0.1:0 --layout crowd", "needs --rcon"),
        ("capacity --server 127.0.0.1:0", "cannot be measured without --metrics"),
        ("--server 127.0.0.1:0 --scenario new-weapons", "a kit needs --rcon"),
        ("--server 127.0.0.1:0 --run-id x --share 0/3", "from 1/COUNT to COUNT/COUNT"),
        ("--server 127.0.0.1:0 --run-id x --share job/3", "JOB_COMPLETION_INDEX is not set"),
        ("--server 127.0.0.1:0 --run-id x --share 1/3", "needs --rcon or --start-at"),
        ("--server 127.0.0.1:0 --share 1/3", "--run-id"),
        (
            "--server 127.0.0.1:0 --run-id x --share 1/3 --players 2 --start-at 2000-01-01T00:00:00Z",
            "too few for 3",
        ),
        (
            "--server 127.0.0.1:0 --rcon 127.0.0.1:0 --rcon-password-file x --run-id x --share 1/61 --players 99",
            "at most 60 shares",
        ),
        ("repeat out --json a.json", "writes its reports to its folder"),
        ("repeat out --baseline missing", "there is no program missing"),
    ] {
        expect(arguments, 2, &[phrase]);
    }
}

#[test]
fn a_bad_scenario_file_is_refused_with_its_fault() {
    let folder = tempdir().unwrap();
    for (text, phrase) in [
        ("groups = []", "1 to 64 groups"),
        ("groups = [{ behaviour = 'dance' }]", "unknown variant `dance`"),
        ("groups = [{ behaviour = 'roam', shares = 2 }]", "unknown field `shares`"),
        ("groups = [{ behaviour = 'roam', kit = ['Rifle two'] }]", "an item and perhaps a count"),
        ("groups = [{ behaviour = 'roam', cheat = 'fire-rate' }]", "needs the behaviour `fight`"),
        ("groups = [{ behaviour = 'roam' }]\nstages = [{ online = '5%', over = '0s' }]", "must take time"),
        ("groups = [{ behaviour = 'roam' }]\nthresholds = ['tick.lat<1']", "no figure `tick.lat`"),
        ("groups = [{ behaviour = 'roam' }]\nrules.survival.upkep.hunger = 1", "did you mean `upkeep`"),
        ("groups = [{ behaviour = 'roam' }]\nsettings.game.tick_rate = 0", "`game.tick_rate` is 0"),
        ("groups = [{ behaviour = 'roam' }]\nsettings.world.map = 'nope'", "there is no map"),
        ("groups = [{ behaviour = 'roam' }]\nplugins = ['nope']", "there is no plugin"),
    ] {
        fs::write(folder.path().join("own.toml"), text).unwrap();
        let said = expect_in(folder.path(), "--scenario own.toml", 2, &["own.toml", phrase]);
        assert!(!said.contains("--set"), "{said}");
    }
    fs::write(
        folder.path().join("own.toml"),
        "groups = [{ behaviour = 'roam' }]\nsettings.game.tick_rate = 40",
    )
    .unwrap();
    expect_in(folder.path(), "--scenario own.toml --set game.tick_rate=0", 1, &["--set game.tick_rate"]);
}

#[test]
fn no_secret_in_the_metrics_url_is_printed() {
    for (url, phrase) in [
        (
            "http://me:sesame@127.0.0.1:0/metrics?token=sesame@sesame#sesame",
            "cannot read 127.0.0.1:0/metrics",
        ),
        ("/metrics?token=sesame", "must be a URL"),
    ] {
        let arguments = format!("--server 127.0.0.1:0 --metrics {url}");
        let said = expect_in(tempdir().unwrap().path(), &arguments, 1, &[phrase]);
        assert!(!said.contains("sesame"), "{said}");
    }
}

#[test]
fn bots_that_are_turned_away_fail_the_run() {
    let arguments = "--players 3 --set game.max_players=2 --ramp 0s --duration 500ms";
    expect(arguments, 99, &["missed: players.joined==3, but it is 2", "full"]);
}

#[test]
fn a_figure_with_no_samples_is_null_and_fails_its_threshold() {
    let folder = tempdir().unwrap();
    let scenario = "players = 1\nramp = '0s'\nduration = '300ms'\ngroups = [{ behaviour = 'idle' }]";
    fs::write(folder.path().join("own.toml"), scenario).unwrap();
    let arguments = "--scenario own.toml --threshold checks.cheat_gains==0 --json out.json";
    expect_in(folder.path(), arguments, 99, &["checks.cheat_gains==0, but it was not measured"]);
    let report = read_json(folder.path().join("out.json"));
    assert_eq!(report["passed"], false);
    let hits = ["agreement", "living_agreement", "compared"].map(|figure| report["hits"][figure].clone());
    assert_eq!(hits, [json!(null), json!(null), json!(0)]);
    assert_eq!(report["sightings"]["unsent"], json!(null));
}

#[test]
fn a_kind_of_cheat_that_was_never_tried_fails_the_cheaters_scenario() {
    let arguments = "--scenario cheaters --players 1 --ramp 0s --duration 300ms";
    expect(arguments, 99, &["attempts.fire_rate>0, but it is 0"]);
}

#[test]
fn a_port_that_never_answers_ends_the_run() {
    let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
    let arguments = format!("--server {} --players 1 --ramp 0s", silent.local_addr().unwrap());
    expect(&arguments, 1, &["no bot could join"]);
}

#[test]
fn a_generator_that_has_missed_its_start_does_not_play() {
    expect("--server 127.0.0.1:0 --start-at 2000-01-01T00:00:00Z", 1, &["s ago by this machine's clock"]);
}

#[test]
fn compare_shows_changes_and_counts_only_what_was_measured() {
    let folder = tempdir().unwrap();
    for (file, p99_ms, seed) in [("a.json", 2.0, 1), ("b.json", 3.0, 2)] {
        let report =
            json!({ "passed": true, "tick": { "p99_ms": p99_ms, "late": 0 }, "run": { "seed": seed } });
        fs::write(folder.path().join(file), report.to_string()).unwrap();
    }
    let phrases = ["+50.0%", "\n1 figures are the same", "differ in seed: 1 -> 2"];
    expect_in(folder.path(), "compare a.json b.json", 0, &phrases);
    fs::write(folder.path().join("b.json"), "{}").unwrap();
    expect_in(folder.path(), "compare a.json b.json", 2, &["b.json is not a report"]);
}
