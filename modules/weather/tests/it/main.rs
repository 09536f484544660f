//! Rain, roofs, wetness, and hot and cold zones.

use lambeer_sim::Stat::Temperature;
use lambeer_sim::messages::Rain;
use lambeer_sim::motion::Vec2;
use lambeer_sim::{Blueprint, Zone};
use lambeer_testkit::{Arrange, Play, TICK_RATES, approved, near, standard};

fn roofed(rules: Blueprint) -> Blueprint {
    rules.solid([-2.0, 3.0, -2.0], [2.0, 3.2, 2.0])
}

fn zoned(rules: Blueprint, kind: &str) -> Blueprint {
    rules.map(|map| map.zones.push(Zone::new(kind, Vec2::ZERO, 50.0)))
}

fn rain_percent(play: &Play) -> u8 {
    play.client(play.alice).state::<Rain>().unwrap().percent
}

#[test]
fn rain_wets_and_washes_by_its_intensity() {
    for hz in TICK_RATES {
        for intensity in [1.0, 0.25] {
            let mut play = approved().hz(hz).play();
            play.command("Blood 1");
            play.command(&format!("Rain {intensity}"));
            play.advance(30.0);
            near(play.number("wetness"), intensity * 30.0 / 60.0);
            near(play.number("blood"), 1.0 - intensity * 30.0 / 300.0);
        }
    }
}

#[test]
fn a_body_dries_in_five_minutes_and_blood_stays() {
    for hz in TICK_RATES {
        let mut play = approved().hz(hz).play();
        play.command("Wet 1");
        play.command("Blood 1");
        play.advance(297.0);
        near(play.number("wetness"), 0.01);
        play.advance(4.0);
        assert_eq!([play.number("wetness"), play.number("blood"), play.get(Temperature)], [0.0, 1.0, 50.0]);
    }
}

#[test]
fn rain_chills_the_wet_and_holds_the_dry_still() {
    for (rain, wetness, rate) in [(0.01, 0.5, -2.0), (1.0, 0.4999, 0.0), (0.0, 1.0, 1.0)] {
        let mut play = approved().play();
        play.set(Temperature, 40.0);
        play.command(&format!("Rain {rain}"));
        play.command(&format!("Wet {wetness}"));
        assert_eq!(play.rate(Temperature), rate);
        assert_eq!(play.has("wet"), wetness >= 0.5);
    }
}

#[test]
fn the_chill_is_the_same_at_any_tick_rate() {
    for hz in TICK_RATES {
        let mut play = standard().hz(hz).play();
        play.set(Temperature, 40.0);
        play.command("Rain 1");
        near(play.change(Temperature, 29.0), 0.0);
        play.advance(2.0);
        near(play.change(Temperature, 60.0), -2.0);
    }
}

#[test]
fn a_roof_keeps_the_rain_off() {
    let mut play = roofed(approved()).play();
    for cheat in ["Rain 1", "Wet 1", "Blood 1", "Survival Temp 40"] {
        play.command(cheat);
    }
    near(play.change(Temperature, 60.0), 1.0);
    near(play.number("wetness"), 0.8);
    assert_eq!(play.number("blood"), 1.0);
    play.command("Teleport 3 0 0");
    near(play.change(Temperature, 60.0), -2.0);
}

#[test]
fn the_clock_brings_neither_rain_nor_cold() {
    let mut play = approved().hz(20).play();
    for _ in 0..12 {
        play.advance(600.0);
        assert_eq!((rain_percent(&play), play.get(Temperature)), (0, 50.0));
    }
}

#[test]
fn the_schedule_repeats_and_an_admin_overrides_one_spell() {
    let schedule = "rules.weather.schedule = [{ seconds = 60, rain = 0 }, { seconds = 30, rain = 0.8 }]";
    let mut play = approved().rule(schedule).play();
    for (seconds, percent) in [(59.0, 0), (1.0, 80), (29.0, 80), (1.0, 0)] {
        play.advance(seconds);
        assert_eq!(rain_percent(&play), percent);
    }
    play.command("Rain 0.3");
    for (seconds, percent) in [(59.0, 30), (1.0, 80)] {
        play.advance(seconds);
        assert_eq!(rain_percent(&play), percent);
    }
}

#[test]
fn zones_move_the_temperature_and_wet_nobody() {
    for (kind, per_minute, effect) in [("snow", -1.0, "cold"), ("desert", 1.0, "hot")] {
        let mut play = zoned(standard(), kind).play();
        near(play.change(Temperature, 60.0), per_minute);
        play.advance(1200.0);
        assert!(play.has(kind) && play.has(effect));
        assert_eq!(play.number("wetness"), 0.0);
        play.command("Teleport 51 0 0");
        near(play.change(Temperature, 60.0), -per_minute);
        near(zoned(approved(), kind).play().change(Temperature, 60.0), 0.0);
    }
}

#[test]
fn a_roof_shrinks_only_a_cold_zones_pull() {
    let pull = |rules: Blueprint, kind| zoned(rules, kind).hz(20).play().change(Temperature, 2400.0);
    let sheltered = pull(roofed(standard()), "snow");
    assert!(pull(standard(), "snow") < sheltered && sheltered < 0.0);
    near(pull(roofed(standard()), "desert"), pull(standard(), "desert"));
}

#[test]
fn the_island_has_rain_of_its_own_but_not_under_the_approved_rules() {
    for (rules, name, percent) in
        [(standard(), "island", 100), (approved(), "island", 0), (standard(), "flat", 0)]
    {
        let mut play = rules.hz(20).map(|map| map.name = name.into()).play();
        play.advance(1501.0);
        assert_eq!(rain_percent(&play), percent, "{name}");
    }
}
