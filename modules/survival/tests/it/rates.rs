//! What a minute does to each stat.

use lambeer_sim::Gait::{Jog, Sprint, Walk};
use lambeer_sim::Stat::{self, Energy, Health, Hunger, Immunity, Sleep, Temperature, Thirst};
use lambeer_testkit::{Arrange, TICK_RATES, approved, near, standard};

#[test]
fn stats_begin_full_with_temperature_at_comfort() {
    let play = standard().play();
    for stat in Stat::ALL {
        let expected = if stat == Temperature { 50.0 } else { 100.0 };
        assert_eq!(play.client(play.alice).stat(stat), Some(expected), "{stat:?}");
    }
}

#[test]
fn each_gait_costs_its_total_at_any_tick_rate() {
    let costs = [
        (None, [-0.5, -0.25, -0.5, -0.8]),
        (Some(Walk), [-0.5, -0.25, -0.5, -0.8]),
        (Some(Jog), [-12.0, -0.25, -0.75, -1.2]),
        (Some(Sprint), [-60.0, -0.25, -1.25, -2.0]),
    ];
    for hz in TICK_RATES {
        for (gait, per_minute) in costs {
            let mut play = standard().hz(hz).play();
            play.hold(gait);
            play.advance(15.0);
            for (stat, rate) in [Energy, Sleep, Hunger, Thirst].into_iter().zip(per_minute) {
                near(play.get(stat), 100.0 + rate / 4.0);
            }
        }
    }
}

#[test]
fn full_to_empty_takes_the_approved_times() {
    let times = [
        (None, Energy, 12_000),
        (Some(Jog), Energy, 500),
        (Some(Sprint), Energy, 100),
        (None, Sleep, 24_000),
    ];
    for (gait, stat, seconds) in times {
        let mut play = approved().hz(20).play();
        play.hold(gait);
        // In legs that the map has room for.
        for _ in 1..seconds / 50 {
            play.advance(50.0);
            play.command("Teleport 0 0 0");
        }
        play.advance(49.0);
        assert!(play.get(stat) > 0.0, "{stat:?} at {gait:?}");
        play.advance(1.0);
        assert_eq!(play.get(stat), 0.0, "{stat:?} at {gait:?}");
    }
}

#[test]
fn sprinting_into_a_wall_costs_what_standing_does() {
    let mut play = standard().solid([-5.0, 0.0, -2.0], [5.0, 3.0, -1.0]).play();
    play.hold(Some(Sprint));
    play.advance(5.0);
    near(play.change(Energy, 60.0), -0.5);
    assert_eq!(play.get(Stat::Stamina), 100.0);
}

#[test]
fn immunity_follows_the_worst_need() {
    for need in [Hunger, Thirst, Sleep] {
        for (level, rate) in [(10.0, -1.0), (10.01, 0.0), (29.99, 0.0), (30.0, 0.5)] {
            let mut play = approved().play();
            play.set(Immunity, 50.0);
            play.set(need, level);
            assert_eq!(play.rate(Immunity), rate, "{need:?} at {level}");
        }
    }
}

#[test]
fn immunity_drains_at_one_rate_however_many_causes() {
    for hz in TICK_RATES {
        let mut play = approved().hz(hz).play();
        play.set(Immunity, 50.0);
        near(play.change(Immunity, 60.0), 0.5);
        play.command("Survival Infect");
        near(play.change(Immunity, 60.0), -1.0);
        [Hunger, Thirst, Sleep].into_iter().for_each(|need| play.set(need, 5.0));
        near(play.change(Immunity, 60.0), -1.0);
    }
}

#[test]
fn temperature_drifts_to_comfort_and_stops() {
    for hz in TICK_RATES {
        for (from, per_minute) in [(48.49, 1.0), (51.51, -1.0)] {
            let mut play = approved().hz(hz).play();
            play.command(&format!("Survival Temp {from}"));
            near(play.change(Temperature, 60.0), per_minute);
            play.advance(60.0);
            assert_eq!(play.get(Temperature), 50.0);
        }
    }
}

#[test]
fn bleeding_cold_and_heat_drain_health_and_add_up() {
    let drains: [(&[&str], f64); 4] =
        [(&["Bleed"], -5.0), (&["Temp 10"], -1.0), (&["Temp 90"], -1.0), (&["Bleed", "Temp 10"], -6.0)];
    for hz in TICK_RATES {
        for (cheats, per_minute) in drains {
            // Under the standard rules, so that healing would show if it ran.
            let mut play = standard().hz(hz).play();
            play.set(Health, 50.0);
            for cheat in cheats {
                play.command(&format!("Survival {cheat}"));
            }
            near(play.change(Health, 60.0), per_minute);
        }
    }
}

#[test]
fn hunger_and_thirst_decide_healing_and_wasting() {
    let rates = [
        (Hunger, [(60.0, 1.0), (59.99, 0.0), (10.01, 0.0), (10.0, -0.5), (0.01, -0.5), (0.0, -2.0)]),
        (Thirst, [(60.0, 1.0), (59.99, 0.0), (10.01, 0.0), (10.0, 0.0), (0.01, 0.0), (0.0, -4.0)]),
    ];
    for (need, levels) in rates {
        let mut play = standard().play();
        play.set(Health, 50.0);
        near(play.change(Health, 60.0), 1.0);
        for (level, rate) in levels {
            play.set(need, level);
            assert_eq!(play.rate(Health), rate, "{need:?} at {level}");
        }
        near(play.change(Health, 60.0), levels[5].1);
    }
}

#[test]
fn heat_adds_to_thirst() {
    let mut play = standard().play();
    play.set(Temperature, 90.0);
    near(play.change(Thirst, 60.0), -1.6);
}

#[test]
fn low_energy_and_thirst_make_jogging_dearer() {
    for stat in [Energy, Thirst] {
        let [fine, low, critical] = [50.0, 30.0, 10.0].map(|level| {
            let mut play = standard().play();
            play.set(stat, level);
            play.hold(Some(Jog));
            play.change(Energy, 10.0)
        });
        assert!(critical < low && low < fine, "{stat:?}: {fine}, {low}, {critical}");
    }
}

#[test]
fn the_approved_preset_stills_every_provisional_rate() {
    for level in [90.0, 25.0, 5.0, 0.0] {
        let mut play = approved().play();
        [Hunger, Thirst].into_iter().for_each(|need| play.set(need, level));
        [Health, Stat::Stamina].into_iter().for_each(|stat| play.set(stat, 80.0));
        play.hold(Some(Sprint));
        near(play.change(Energy, 30.0), -30.0);
        play.hold(None);
        play.advance(30.0);
        let still = [Hunger, Thirst, Health, Stat::Stamina].map(|stat| play.get(stat));
        assert_eq!(still, [level, level, 80.0, 80.0]);
    }
}

#[test]
fn stats_are_frozen_while_away() {
    let mut play = standard().play();
    play.command("Survival Bleed");
    play.advance(60.0);
    let before = Stat::ALL.map(|stat| play.get(stat));
    play.relog(3600.0);
    assert_eq!(Stat::ALL.map(|stat| play.get(stat)), before);
}

#[test]
fn a_host_sets_a_new_players_stats_and_they_are_given_only_once() {
    let mut play = approved().rule("rules.survival.start = { hunger = 40, health = 70 }").play();
    assert_eq!([Hunger, Health, Thirst].map(|stat| play.get(stat)), [40.0, 70.0, 100.0]);
    play.set(Hunger, 90.0);
    play.relog(0.0);
    assert_eq!(play.get(Hunger), 90.0);
}
