//! Input that no honest client sends.

use std::time::Duration;

use lambeer_sim::host::prelude::*;
use lambeer_sim::messages::{Attack, Command, Commands, Hand};
use lambeer_testkit::{Arrange, Play, approved};
use lambeer_wire::Core;

use super::{flagged, measure};

/// Runs a second in which Alice sends these commands before each frame, given the frame that was last run.
fn forge(play: &mut Play, commands: impl Fn(u32) -> Vec<Commands>) {
    for _ in 0..30 {
        for message in commands(play.client(play.alice).frame()) {
            let mut datagram = Vec::new();
            message.write(&mut datagram);
            play.game.send_datagram(play.alice, &datagram);
        }
        play.step();
    }
}

fn command(ack_frame: u32, frame: u32, forward: i8) -> Commands {
    Commands { ack_frame, ack_bits: 1, frame, commands: vec![Command { forward, ..Command::default() }] }
}

#[test]
fn a_clock_that_runs_fast_or_rewrites_its_commands_leaves_a_mark_that_outlasts_a_restart() {
    let too_far = |frame| vec![command(frame, frame + 40, 127)];
    let rewritten = |frame| vec![command(frame, frame + 2, 127), command(frame, frame + 2, 126)];
    for commands in [too_far, rewritten] {
        let mut play = approved().play();
        play.game.seat(play.alice).mute = true;
        (0..3).for_each(|_| forge(&mut play, commands));
        play.run(1.0);
        assert_eq!(measure(&mut play, "Alice", "too_fast")["count"], 90);
        assert_eq!(play.metric("lambeer_suspects_impossible_input_total"), Some(90.0));
        assert_eq!(play.recorded("impossible").len(), 1);

        play.game.leave(play.alice);
        play.save();
        play.reopen(approved());
        assert_eq!(flagged(&mut play), ["Alice too_fast"]);
        assert!(play.command("suspects").contains("offline"));
        play.join("Alice");
        play.command("suspects clear Alice");
        assert_eq!(flagged(&mut play), [""; 0]);
    }
}

#[test]
fn a_player_who_is_forgotten_leaves_the_list() {
    let mut play = approved().play();
    (0..3).for_each(|_| forge(&mut play, |frame| vec![command(frame, frame + 40, 127)]));
    play.run(1.0);
    play.game.leave(play.alice);
    assert_eq!(flagged(&mut play), ["Alice too_fast"]);
    play.command("forget Alice");
    assert!(play.command("suspects").starts_with("0 of 0 players"));
}

#[test]
fn repeated_commands_leave_no_mark_and_a_stalls_worth_of_early_ones_is_no_evidence() {
    let mut play = approved().play();
    play.game.seat(play.alice).mute = true;
    forge(&mut play, |frame| vec![command(frame, frame + 2, 127); 3]);
    play.run(1.0);
    assert!(measure(&mut play, "Alice", "too_fast").is_null());
    forge(&mut play, |frame| vec![command(frame, frame + 40, 127)]);
    play.run(1.0);
    assert_eq!(flagged(&mut play), [""; 0]);
}

#[test]
fn late_acknowledgements_earn_no_more_rewind_than_the_connection_explains() {
    for (round_trip_ms, rewind_ms, is_flagged) in [(20, 237.0, true), (330, 400.0, false)] {
        let mut play = approved().play();
        play.wield("Pistol", Hand::Right);
        play.command("Resume");
        play.game().measure_links(|_| Some(Duration::from_millis(round_trip_ms)));
        play.game.seat(play.alice).mute = true;
        play.run(1.0);
        (0..15).for_each(|_| forge(&mut play, |frame| vec![command(frame - 10, frame + 1, 0)]));
        play.game.seat(play.alice).mute = false;
        let view = u64::from(play.client(play.alice).frame() - 12) * 256;
        play.game.act(play.alice, &Attack { view, ..Attack::default() });

        // That is 20 ms, 10 for jitter, two frames of the client's own, three of drawing, and 40 ms of slack.
        let shot = play.json("combatlog Alice")["entries"][0].take();
        assert!((shot["rewind_ms"].as_f64().unwrap() - rewind_ms).abs() <= 1.0, "{shot}");
        assert_eq!(flagged(&mut play) == ["Alice false_delay"], is_flagged);
    }
}

#[test]
fn attacks_away_from_the_facing_or_from_the_distant_past_are_evidence_from_the_tenth_on() {
    for (name, yaw, view) in [("not_facing", 32_768, u64::MAX), ("old_view", 0, 0)] {
        let mut play = approved().play();
        play.run(1.0);
        for count in 1..=10 {
            play.outcome(&Attack { yaw, view, ..Attack::default() });
            play.advance(1.0);
            assert_eq!(flagged(&mut play) == [format!("Alice {name}")], count == 10, "{name} {count}");
        }
    }
}

#[test]
fn the_list_keeps_the_last_100_suspects_who_have_left() {
    let mut rules = approved().rule("rules.suspects.impossible.too_fast.count = 1");
    rules.page_bytes = 1 << 24;
    let mut play = rules.play();
    for number in 1..=101 {
        play.alice = play.join(&format!("Cheat{number:03}"));
        play.game.seat(play.alice).mute = true;
        forge(&mut play, |frame| vec![command(frame, frame + 40, 127)]);
        play.run(1.0);
        play.game.leave(play.alice);
    }
    let mut names = flagged(&mut play);
    names.sort();
    assert_eq!(names, Vec::from_iter((2..=101).map(|number| format!("Cheat{number:03} too_fast"))));
}
