//! A run with scripts gives the same world again.

use std::cell::Cell;
use std::time::{Duration, Instant};

use lambeer_sim::harness::Target;
use lambeer_sim::host::journal::Replay;
use lambeer_sim::host::prelude::*;

use crate::*;

fn journalled(source: &str) -> Harness {
    let mut blueprint = blueprint(&[("mine", source)], "");
    blueprint.journal = true;
    Harness::new(blueprint)
}

#[track_caller]
fn assert_replays(game: &mut Harness) {
    game.save();
    let mut replay = Replay::new(lambeer_testkit::standard());
    for piece in game.game().take_journal() {
        replay.run(&piece, u32::MAX).unwrap();
    }
    assert_eq!(replay.game().unwrap().hash(), game.game().hash());
}

#[test]
fn with_reloads_chance_and_reviews_that_keep_count() {
    let version = |item| {
        format!(
            "local asked = 0
            for _, name in {{ 'join', 'access', 'carry' }} do
                lambeer.review(name, function(it) asked += 1 return it.name ~= 'Mallory' end)
            end
            lambeer.every(0.2, function()
                local players = {{}}
                for _, player in lambeer.players() do players[player] = math.random(3) end
                for player, count in players do player:give('{item}', count) break end
                lambeer.store.set(tostring({{}}), asked)
            end)"
        )
    };
    let mut game = journalled(&version("Cloth"));
    let [alice, ..] = ["Alice", "Bob", "Carol"].map(|name| game.join(name));
    game.connect("Mallory", "Mallory");
    let bed = Target::Thing(game.json("Spawn bed Alice")["thing"].as_u64().unwrap());
    game.invoke(alice, bed, "sleep");
    game.run(1.0);
    game.reload(rules(&[("mine", "broken(")], "")).unwrap_err();
    game.reload(rules(&[("mine", &version("Scrap"))], "")).unwrap();
    game.run(1.0);
    let total = |game: &mut Harness, item| {
        ["Alice", "Bob", "Carol"].map(|name| count(game, name, item)).iter().sum::<u64>()
    };
    assert!(total(&mut game, "Cloth") >= 5 && total(&mut game, "Scrap") >= 5);
    assert_replays(&mut game);
}

thread_local! {
    static NOW: Cell<Instant> = Cell::new(Instant::now());
    static READING_TAKES: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

fn slow_clock() -> Instant {
    NOW.replace(NOW.get() + READING_TAKES.get())
}

const COUNTER: &str =
    "lambeer.command('go', '', function()\nfor n = 1, 500 do lambeer.store.set('n', n) end end)";

#[test]
fn a_script_that_the_clock_stopped_is_stopped_at_the_same_step() {
    let mut game = journalled(COUNTER);
    game.game().time_with(slow_clock);
    game.step();
    READING_TAKES.set(Duration::from_millis(1));
    has(game.try_command("go"), "mine.luau:2: it ran too long in one tick, and used up `limits.ms_per_tick`");
    assert!(game.json("script data mine")["values"][0]["value"].as_u64().unwrap() < 500);
    assert_replays(&mut game);
}

#[test]
fn one_hiccup_of_the_machine_stops_no_script() {
    fn hiccuping_clock() -> Instant {
        thread_local!(static READINGS: Cell<u32> = const { Cell::new(0) });
        let has_stalled = READINGS.replace(READINGS.get() + 1) > 100;
        NOW.get() + Duration::from_millis(if has_stalled { 500 } else { 0 })
    }
    let mut game = journalled(COUNTER);
    game.step();
    game.game().time_with(hiccuping_clock);
    game.command("go");
    assert_eq!(row(&mut game, "mine")["time_ms"], 500.0);
}
