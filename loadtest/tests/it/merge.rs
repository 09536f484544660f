//! `merge`, on a real share's report whose measurements are replaced, so that the right figures are known.

use std::fs;
use std::sync::LazyLock;
use std::time::SystemTime;

use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::faulty_server::with_sound_server;
use crate::program::{expect_in, read_json};

/// The report of the first of two shares, of two bots each.
static FIRST: LazyLock<Value> = LazyLock::new(|| {
    let folder = tempdir().unwrap();
    with_sound_server(|server| {
        let start = humantime::format_rfc3339(SystemTime::now() + std::time::Duration::from_secs(1));
        let arguments = format!(
            "--server {server} --share 1/2 --run-id one --start-at {start} --players 4 --ramp 0s --duration 500ms \
             --threshold actions.shots>=30 --json out.json"
        );
        expect_in(folder.path(), &arguments, 0, &["requested 2  joined 2", "`merge` judges the run"]);
    });
    read_json(folder.path().join("out.json"))
});

/// Returns a share that measured for ten seconds, in which the server ran 300 ticks and used 2 s of CPU.
fn share(number: u32, bots: u32, received_bytes: u32, ages_us: Value) -> Value {
    let mut report = FIRST.clone();
    let share = &mut report["share"];
    let seconds = |secs: u32| json!({ "secs": secs, "nanos": 0 });
    share["is"] = format!("{number}/2").into();
    share["bots"]["counts"]["shots"] = 15.into();
    share["bots"]["frames"] = json!([100, 400]);
    share["bots"]["measured"] = json!({
        "length": seconds(10), "player_seconds": 10 * bots, "cpu": seconds(number), "late": seconds(0),
        "sent_bytes": 0, "received_bytes": received_bytes, "snapshots_sent": 300 * bots, "snapshots_received": 300,
        "age_us": ages_us,
    });
    share["server"]["combat"] = json!([{ "hits": 5 }, { "hits": 12 }]);
    share["server"]["measured"] = json!({
        "seconds": 10, "tick_buckets": [[0.001, 200], [0.004, 300]], "parts_s": {},
        "rises": { "lambeer_tick_seconds_count": 300, "process_cpu_seconds_total": 2, "lambeer_late_ticks_total": 3 },
    });
    report
}

/// Writes `1.json` and `2.json`, after `change` has had the second.
fn shares(change: impl Fn(&mut Value)) -> TempDir {
    let folder = tempdir().unwrap();
    let mut second = share(2, 3, 90_000, json!([[1000, 985], [1500, 10]]));
    change(&mut second);
    for (file, report) in [("1.json", share(1, 1, 10_000, json!([[2000, 5]]))), ("2.json", second)] {
        fs::write(folder.path().join(file), report.to_string()).unwrap();
    }
    folder
}

#[test]
fn histograms_are_combined_bots_are_weighted_and_the_server_is_counted_once() {
    let folder = shares(|_| {});
    expect_in(
        folder.path(),
        "merge 2.json 1.json --json out.json --html out.html --junit out.xml",
        0,
        &["PASSED"],
    );
    let report = read_json(folder.path().join("out.json"));
    for (figure, value) in [
        // The shares' own are 2 and 1.5, but only 15 of the 1000 are above 1, and 5 above 1.5.
        ("/net/snapshot_age_p99_ms", 1.5),
        ("/net/down_bytes_per_player_s", 100_000.0 / 40.0),
        ("/net/delivered", 600.0 / 1200.0),
        ("/players/joined", 4.0),
        ("/actions/shots", 30.0),
        ("/actions/hits", 7.0),
        ("/tick/p99_ms", 4.0),
        ("/tick/late", 3.0),
        ("/server/cpu_percent", 20.0),
        ("/server/us_per_player_tick", 1666.667),
        ("/generator/cpu_percent", 20.0),
    ] {
        assert_eq!(report.pointer(figure).unwrap().as_f64(), Some(value), "{figure}");
    }
    expect_in(folder.path(), "compare out.json out.json", 0, &[]);
    expect_in(folder.path(), "compare 1.json out.json", 2, &["`merge` it first"]);
    expect_in(folder.path(), "merge out.json", 2, &["a whole run"]);
}

#[test]
fn the_whole_run_is_held_to_the_generators_thresholds_and_to_merges_own() {
    let phrases = ["missed: tick.late==0, but it is 3"];
    expect_in(shares(|_| {}).path(), "merge 1.json 2.json --threshold tick.late==0", 99, &phrases);
    let folder = shares(|second| second["share"]["bots"]["counts"]["shots"] = 14.into());
    expect_in(folder.path(), "merge 1.json 2.json", 99, &["missed: actions.shots>=30, but it is 29"]);
}

#[test]
fn anything_but_each_share_of_one_run_is_refused() {
    let folder = shares(|_| {});
    expect_in(folder.path(), "merge 1.json", 2, &["no report of share 2/2"]);
    expect_in(folder.path(), "merge 1.json 2.json 1.json", 2, &["both share 1/2"]);
    for (key, value, phrase) in [
        ("/run/run_id", json!("two"), "different runs: run_id is \"one\" and \"two\""),
        ("/settings/options/seed", json!(2), "different runs: options.seed"),
        ("/share/bots/dropped", json!(-1), "2.json is damaged"),
    ] {
        let folder = shares(|second| *second.pointer_mut(key).unwrap() = value.clone());
        expect_in(folder.path(), "merge 1.json 2.json", 2, &[phrase]);
    }
}

#[test]
fn one_share_that_was_late_overloaded_or_cut_short_spoils_the_run() {
    for (key, value, phrase) in [
        ("/share/bots/frames", json!([300, 600]), "together for only 20% of the time"),
        ("/share/bots/measured/late/secs", json!(1), "overloaded, and late 10%"),
        (
            "/share/bots/cut_short",
            json!({ "cause": "rcon_lost", "text": "it rained" }),
            "in share 2/2, it rained",
        ),
    ] {
        let folder = shares(|second| *second.pointer_mut(key).unwrap() = value.clone());
        expect_in(
            folder.path(),
            "merge 1.json 2.json --threshold tick.p99_ms<5",
            1,
            &[phrase, "INCONCLUSIVE"],
        );
    }
}

#[test]
fn a_crash_that_any_share_saw_is_why_the_run_was_cut_short() {
    let cut = |cause: &str| json!({ "cause": cause, "text": "" });
    let folder = shares(|second| second["share"]["bots"]["cut_short"] = cut("all_disconnected"));
    let mut first = read_json(folder.path().join("1.json"));
    assert_eq!(first.get("cut_short"), Some(&Value::Null));
    first["share"]["bots"]["cut_short"] = cut("rcon_lost");
    fs::write(folder.path().join("1.json"), first.to_string()).unwrap();
    expect_in(folder.path(), "merge 1.json 2.json --json out.json", 1, &[]);
    assert_eq!(read_json(folder.path().join("out.json"))["cut_short"], "all_disconnected");
}
