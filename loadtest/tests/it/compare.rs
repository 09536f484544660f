//! `compare`, on reports whose figures are made up so that the right verdict is known.

use std::fs;

use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::program::{expect_in, read_json};

/// Five runs that differ by chance, with a median of 2.
const STEADY: [f64; 5] = [1.9, 2.1, 2.0, 1.8, 2.2];

/// Returns a report as the first release wrote it, with this `tick.p99_ms`.
fn report(p99_ms: f64) -> Value {
    json!({
        "passed": true, "verdict": "passed", "failures": [], "tick": { "p99_ms": p99_ms },
        "net": { "delivered": 1.0 }, "actions": { "kills": 10 }, "run": { "seed": 1 },
    })
}

fn failed(mut report: Value) -> Value {
    report["passed"] = false.into();
    report["verdict"] = "failed".into();
    report["failures"] = json!(["players.dropped==0, but it is 1 <&\u{1}"]);
    report
}

/// Writes the folders `a` and `b`, each with `0.json` and so on.
fn sides(a: impl IntoIterator<Item = Value>, b: impl IntoIterator<Item = Value>) -> TempDir {
    let folder = tempdir().unwrap();
    for (side, reports) in [("a", Vec::from_iter(a)), ("b", Vec::from_iter(b))] {
        fs::create_dir(folder.path().join(side)).unwrap();
        for (number, mut report) in reports.into_iter().enumerate() {
            report["run"]["finished"] = number.into();
            fs::write(folder.path().join(format!("{side}/{number}.json")), format!("\u{feff}{report}\r\n"))
                .unwrap();
        }
    }
    folder
}

#[test]
fn a_regression_needs_both_a_large_change_and_evidence() {
    for (later, code, phrase) in [
        ([3.9, 4.1, 4.0, 3.8, 4.2], 99, "regression: tick.p99_ms went from 2 to 4, and +25%+0.2 is allowed"),
        ([1.0, 4.1, 4.0, 1.1, 4.2], 0, "may be noise"),
        // Every run is slower, but the limit is 2.7.
        ([2.6, 2.7, 2.7, 2.8, 2.9], 0, "+35.0%"),
        ([0.9, 1.1, 1.0, 0.8, 1.2], 0, "-50.0%"),
    ] {
        let folder = sides(STEADY.map(report), later.map(report));
        expect_in(folder.path(), "compare a b", code, &[phrase, "Mann-Whitney"]);
    }
}

#[test]
fn the_p_value_is_corrected_for_the_number_of_figures() {
    let folder = sides(STEADY.map(report), STEADY.map(|ms| report(ms * 2.0)));
    expect_in(folder.path(), "compare a b --json out.json", 99, &[]);
    let figures = read_json(folder.path().join("out.json"))["figures"].take();
    let row = figures.as_array().unwrap().iter().find(|row| row["figure"] == "tick.p99_ms").unwrap();
    // One deal in 252 is as extreme, and `net.delivered` is tested too.
    assert!((row["p"].as_f64().unwrap() - 2.0 / 252.0).abs() < 1e-12, "{row}");
    expect_in(folder.path(), "compare a b --alpha 0.5%", 1, &["that takes 6 on each side"]);
}

#[test]
fn too_few_runs_fail_a_gate_but_not_a_plain_look() {
    let folder = sides([report(2.0)], [report(4.0)]);
    let phrases = ["too few runs to tell noise from change"];
    expect_in(folder.path(), "compare a/0.json b/0.json", 0, &phrases);
    expect_in(folder.path(), "compare a b", 1, &phrases);
    expect_in(folder.path(), "compare a/0.json b/0.json --threshold tick.p99_ms=10%", 1, &phrases);
    expect_in(folder.path(), "compare a/0.json b/0.json --ignore-noise", 99, &["noise was ignored"]);
}

#[test]
fn thresholds_are_relative_or_absolute_and_know_which_way_is_worse() {
    let mut later = report(3.0);
    later["net"]["delivered"] = 0.9.into();
    later["actions"]["kills"] = 5.into();
    let folder = sides([report(2.0)], [later]);
    let lax =
        "compare a b --ignore-noise --threshold tick.p99_ms=off --threshold net.delivered=off --threshold";
    for (threshold, code) in [
        ("tick.p99_ms=50%", 0),
        ("tick.p99_ms=49%", 99),
        ("tick.p99_ms=1", 0),
        ("tick.p99_ms=0.9", 99),
        ("tick.p99_ms=25%+0.5", 0),
        ("tick.p99_ms=25%+0.4", 99),
        ("net.delivered=0.1", 0),
        ("net.delivered=0.09", 99),
        ("actions.kills=+0", 0),
        ("actions.kills=-40%", 99),
        ("server.rss_mb=5%", 1),
        ("actions.kills=40%", 2),
        ("tick.p99_ms=+49%", 99),
        ("tick.p99_ms=-10%", 2),
        ("net.delivered=-0.09", 99),
        ("net.delivered=+0.09", 2),
        ("tick.p99_ms<=5", 2),
        ("tick.p99_ms=5ms", 2),
        ("tick.p99ms=5", 2),
    ] {
        expect_in(folder.path(), &format!("{lax} {threshold}"), code, &[]);
    }
}

#[test]
fn a_test_that_passed_and_now_fails_is_a_regression() {
    let folder = sides([report(2.0)], [failed(report(2.0))]);
    expect_in(folder.path(), "compare a/0.json b/0.json --junit out.xml", 99, &["from passing to failing"]);
    let xml = fs::read_to_string(folder.path().join("out.xml")).unwrap();
    assert!(xml.contains("failures=\"1\"") && xml.contains("it is 1 &lt;&amp;\u{fffd}\""), "{xml}");
    expect_in(folder.path(), "compare b/0.json a/0.json", 0, &["false -> true"]);
    expect_in(folder.path(), "compare b/0.json b/0.json", 0, &["false -> false"]);
}

#[test]
fn a_test_that_failed_now_and_then_must_fail_clearly_more_often() {
    let failing = |count| (0..7).map(move |run| if run < count { failed(report(2.0)) } else { report(2.0) });
    expect_in(sides(failing(1), failing(2)).path(), "compare a b", 0, &["6 of 7 -> 5 of 7"]);
    expect_in(sides(failing(1), failing(7)).path(), "compare a b", 99, &["from passing to failing"]);
}

#[test]
fn an_inconclusive_run_is_no_evidence() {
    let spoilt = |ms| {
        let mut report = failed(report(ms));
        report["verdict"] = "inconclusive".into();
        report
    };
    let folder = sides(STEADY.map(report), STEADY.map(report).into_iter().chain([9.0; 6].map(spoilt)));
    expect_in(folder.path(), "compare a b", 0, &["6 inconclusive runs of b were left out"]);
    // Two figures take four runs a side.
    let few = || [2.0; 3].map(report).into_iter().chain([9.0; 4].map(spoilt));
    expect_in(
        sides(STEADY.map(report), few()).path(),
        "compare a b",
        1,
        &["b has too few conclusive runs: 3 of the 4"],
    );
    expect_in(sides(few(), STEADY.map(report)).path(), "compare a b", 1, &["a has too few conclusive runs"]);
    let folder = sides(STEADY.map(report), [9.0; 5].map(spoilt));
    expect_in(folder.path(), "compare a b", 1, &["no run of b was conclusive"]);
}

#[test]
fn a_server_that_crashes_in_one_run_is_a_regression() {
    for (key, value, code) in [
        ("notes", json!(["the run ended early: the server stopped answering"]), 99),
        ("notes", json!(["the run ended early: every bot's connection was ended"]), 99),
        ("cut_short", json!("server_silent"), 99),
        ("cut_short", json!("all_disconnected"), 99),
        ("cut_short", json!("interrupted"), 0),
    ] {
        let mut cut = failed(report(2.0));
        cut["verdict"] = "inconclusive".into();
        cut[key] = value;
        let folder = sides(STEADY.map(report), STEADY.map(report).into_iter().chain([cut]));
        expect_in(
            folder.path(),
            "compare a b",
            code,
            &[if code == 0 { "left out" } else { "5 of 5 -> 5 of 6" }],
        );
    }
}

#[test]
fn a_baseline_that_fails_hides_no_new_fault() {
    let failing = || STEADY.map(report).map(failed);
    expect_in(sides(failing(), failing()).path(), "compare a b", 1, &["b has no run that passed"]);
    for (key, value, fault) in [
        ("checks", json!({ "item_imbalance": 500 }), "checks.item_imbalance"),
        ("players", json!({ "dropped": 3 }), "dropped players"),
        ("players", json!({ "requested": 4, "joined": 3 }), "bots that could not join"),
        ("cut_short", json!("server_silent"), "a server that stopped or ended every connection"),
    ] {
        let mut faulty = failing();
        faulty[2][key] = value;
        let phrase = format!("regression: the runs with {fault} went from 0 of 5 to 1 of 5");
        expect_in(sides(failing(), faulty.clone()).path(), "compare a b", 99, &[&phrase]);
        expect_in(sides(faulty.clone(), faulty).path(), "compare a b", 1, &[]);
    }
}

#[test]
fn a_change_that_may_be_noise_is_no_plain_pass_and_a_huge_one_is_no_pass() {
    // From a median of 2, 0.7 is allowed, so ten allowances end at 9.
    for (ms, flags, code, xml) in [
        (8.9, "", 0, "errors=\"0\" skipped=\"1\""),
        (8.9, " --threshold tick.p99_ms=1%", 0, "errors=\"0\" skipped=\"1\""),
        (9.1, "", 1, "errors=\"1\" skipped=\"0\""),
    ] {
        let folder = sides(STEADY.map(report), [1.0, ms, ms, ms, ms].map(report));
        expect_in(
            folder.path(),
            &format!("compare a b --junit out.xml{flags}"),
            code,
            &["undecided: tick.p99_ms"],
        );
        assert!(fs::read_to_string(folder.path().join("out.xml")).unwrap().contains(xml), "{ms}{flags}");
    }
}

#[test]
fn settings_that_differ_are_named_and_a_copied_report_is_refused() {
    let at = |tick_rate: u32| {
        let mut report = report(2.0);
        report["settings"] = json!({ "server": { "game.tick_rate": tick_rate, "world.seed": 1 } });
        report
    };
    let folder = sides([at(30)], [at(30), at(60)]);
    let said =
        expect_in(folder.path(), "compare a b", 0, &["differ in server.game.tick_rate: 30 -> 30 and 60"]);
    assert!(!said.contains("world.seed"), "{said}");
    fs::copy(folder.path().join("b/0.json"), folder.path().join("b/2.json")).unwrap();
    expect_in(folder.path(), "compare a b", 2, &["is a copy of another report"]);
}
