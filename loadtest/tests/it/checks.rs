//! The privacy and mismatch checks, fed a sound stream, a leaking one and a wrong one.

use lambeer_loadtest::checks::{CheckCounts, Checks, ServerStats};
use lambeer_wire::FeedMirror;
use lambeer_wire::messages::{Snapshot, StatDelta, Welcome};
use lambeer_wire::{Core, Mirror};
use serde_json::json;

const US: u32 = 7;

/// Player 7, whose stats are really all 50, gets `deltas` in the snapshot of frame 10.
fn findings(deltas: &[(u32, u8)], truth_first: bool) -> CheckCounts {
    let mut mirror = Mirror::default();
    let mut checks = Checks::default();
    let mut findings = CheckCounts::default();
    let server_stats = || {
        let stats = json!({
            "id": US, "frame": 10, "health": 50, "stamina": 50, "hunger": 50, "thirst": 50,
            "temperature": 50, "energy": 50, "sleep": 50, "immunity": 50,
        });
        serde_json::from_value(stats).unwrap()
    };
    let mut stream = Vec::new();
    let mut datagram = Vec::new();
    Welcome { actor: US, tick_rate: 30, ..Welcome::default() }.write(&mut stream);
    Snapshot { frame: 10, ..Snapshot::default() }.write(&mut datagram);
    for (actor, value) in deltas {
        StatDelta { actor: *actor, mask: 0xff, values: vec![value * 2; 8] }.write(&mut datagram);
    }
    if truth_first {
        checks.server_stats(server_stats(), &mut findings);
    }
    mirror.read_stream(&stream).unwrap();
    mirror.read_datagram(&datagram).unwrap();
    checks.snapshot(&mirror, &mut findings);
    while let Some(update) = mirror.next_update() {
        Checks::update(&update, &mut findings);
    }
    if !truth_first {
        checks.server_stats(server_stats(), &mut findings);
    }
    findings
}

#[test]
fn a_sound_stream_passes() {
    assert_eq!(findings(&[(US, 50)], false), CheckCounts { comparisons: 1, ..CheckCounts::default() });
}

#[test]
fn another_players_stats_are_caught() {
    assert_eq!(findings(&[(US, 50), (8, 50)], false).foreign_stats, 1);
}

#[test]
fn a_wrong_or_missing_value_is_caught_whichever_word_comes_first() {
    for truth_first in [false, true] {
        assert_eq!(findings(&[(US, 51)], truth_first).stat_mismatches, 1);
        assert_eq!(findings(&[], truth_first).stat_mismatches, 1);
    }
}

#[test]
fn a_shot_that_the_server_saw_otherwise_and_an_unclamped_back_dated_one_are_caught() {
    let mut checks = Checks::default();
    let mut findings = CheckCounts::default();
    checks.back_dated(768, false);
    for frame in [1, 2, 4, 5] {
        checks.on_target(frame * 256, 8, vec![8, 9]);
    }
    let logged = json!([
        { "frame": 10, "view_frame": 1.0, "sighted": 8, "clamped": false },
        { "frame": 10, "view_frame": 2.0, "sighted": null, "clamped": false },
        { "frame": 10, "view_frame": 3.0, "sighted": 8, "clamped": false },
        { "frame": 10, "view_frame": 4.0, "sighted": 9, "clamped": false },
        { "frame": 10, "view_frame": 5.0, "sighted": 10, "clamped": false },
    ]);
    let logged: Vec<_> = serde_json::from_value(logged).unwrap();
    checks.shots(&logged, &mut findings);
    checks.shots(&logged, &mut findings);
    assert_eq!((findings.shots_compared, findings.shots_agreed, findings.cheat_gains), (4, 1, 1));
    assert_eq!(findings.shots_at_the_unshown, 1);
}

#[test]
fn a_miss_counts_as_overtaken_only_if_its_target_was_gone_when_it_arrived() {
    let mut mirror = Mirror::default();
    let mut checks = Checks::default();
    let mut findings = CheckCounts::default();
    let mut stream = Vec::new();
    let mut datagram = Vec::new();
    Welcome { actor: US, tick_rate: 30, ..Welcome::default() }.write(&mut stream);
    Snapshot { frame: 10, ..Snapshot::default() }.write(&mut datagram);
    mirror.read_stream(&stream).unwrap();
    mirror.read_datagram(&datagram).unwrap();
    checks.on_target(5 * 256, 8, vec![8]);
    checks.on_target(6 * 256, 8, vec![8]);
    checks.snapshot(&mirror, &mut findings);
    let logged = json!([
        { "frame": 9, "view_frame": 5.0, "sighted": null, "clamped": false },
        { "frame": 10, "view_frame": 6.0, "sighted": null, "clamped": false },
    ]);
    checks.shots(&serde_json::from_value::<Vec<_>>(logged).unwrap(), &mut findings);
    assert_eq!((findings.shots_compared, findings.shots_agreed, findings.shots_overtaken), (2, 0, 1));
    assert_eq!(findings.shots_at_the_dead, 0, "a player who is gone may only be hidden");
}

#[test]
fn stats_are_compared_only_if_no_advance_can_have_followed_their_frame() {
    let server_stats: ServerStats = serde_json::from_value(json!({ "id": US, "frame": 36 })).unwrap();
    let clocks = |frame: u32, world_time_s: f64, paused: bool, advancing: bool| {
        let status = json!({
            "frame": frame, "tick_rate": 30, "world_time_s": world_time_s, "paused": paused, "advancing": advancing,
        });
        serde_json::from_value(status).unwrap()
    };
    let running = clocks(30, 1.0, false, false);
    let paused = clocks(30, 1.0, true, false);
    assert!(server_stats.is_of_its_frame(running, clocks(36, 1.2, false, false)));
    assert!(server_stats.is_of_its_frame(paused, clocks(36, 1.0, true, false)));

    assert!(!server_stats.is_of_its_frame(running, clocks(36, 1.2, false, true)), "one is under way");
    assert!(
        !server_stats.is_of_its_frame(running, clocks(36, 1.233, false, false)),
        "one of a tick came and went"
    );
    assert!(!server_stats.is_of_its_frame(paused, clocks(36, 1.2, true, false)), "one ran in a pause");
    let too_late = clocks(36, 61.2, false, false);
    assert!(
        !server_stats.is_of_its_frame(too_late, too_late),
        "one may have ended just before the first reading"
    );
}
