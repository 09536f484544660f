//! The hour of the day, as players and admins are told it.

use lambeer_sim::{Game, Stat};
use lambeer_testkit::{Arrange, Play, TICK_RATES, standard};

/// Returns the hour and the light that Alice's client has.
fn told(play: &Play) -> (String, f64) {
    let fields = &play.client(play.alice).world_state().unwrap().fields;
    (fields["hour"].as_str().unwrap().to_owned(), fields["daylight"].as_f64().unwrap())
}

#[test]
fn a_new_world_starts_at_eight_and_a_day_lasts_an_hour() {
    for hz in TICK_RATES {
        let mut play = standard().hz(hz).play();
        assert_eq!(told(&play), ("08:00".into(), 1.0));
        play.advance(150.0);
        assert_eq!(told(&play), ("09:00".into(), 1.0));
    }
    let mut play = standard().hz(20).play();
    for expected in [("20:00", 0.5), ("08:00", 1.0)] {
        play.advance(1800.0);
        assert_eq!(told(&play), (expected.0.into(), expected.1));
    }
}

#[test]
fn an_admin_sets_the_hour_and_it_outlasts_a_restart() {
    let mut play = standard().play();
    assert_eq!(play.command("Lambeer.Time 23:30"), "hour 08:00 -> 23:30");
    play.advance(150.0);
    play.restart(standard());
    assert_eq!(told(&play), ("00:30".into(), 0.0));
    assert_eq!(play.json("hour")["hour"], "00:30");
    for bad in ["24:00", "12:60", "12:5", "noon", "-1:00"] {
        assert!(play.try_command(&format!("Time {bad}")).contains("from 00:00 to 23:59"), "{bad}");
    }
}

#[test]
fn the_night_is_no_colder() {
    let mut play = standard().play();
    play.command("Time 00:00");
    assert_eq!(play.change(Stat::Temperature, 300.0), 0.0);
}

#[test]
fn a_host_can_stop_the_clock_and_cannot_put_dusk_before_dawn() {
    let mut play = standard().rule("rules.daylight = { day_s = 0, starts_at = '6:00' }").play();
    play.advance(300.0);
    assert_eq!(told(&play), ("06:00".into(), 0.5));
    let error = Game::new(standard().rule("rules.daylight.dusk = ['03:00', '04:00']")).err().unwrap();
    assert!(error.to_string().contains("rules.daylight.dusk: the four hours"), "{error}");
}
