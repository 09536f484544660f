//! What time, water and rain do to a plant.

use lambeer_sim::EntityId;
use lambeer_sim::harness::Client;
use lambeer_testkit::{TICK_RATES, near, seeded, within};
use proptest::prelude::*;

use super::*;

fn seen_by(play: &mut Play, client: Client, plot: u64) -> Value {
    play.run(1.0);
    let mirror = play.client(client);
    mirror.entity_fields(mirror.entity(EntityId::Thing(plot)).unwrap()).get("plant").cloned().unwrap()
}

#[test]
fn others_see_four_stages_while_the_planter_is_away() {
    let (mut play, plot) = sown(rules());
    let bob = play.stranger("Bob", 20.0, 0.0);
    assert_eq!(seen_by(&mut play, bob, plot), "Potato, stage 1 of 4, dry");
    play.game.leave(play.alice);
    play.command("Rain 1");
    play.advance(5.0);
    for look in ["stage 1 of 4", "stage 2 of 4", "stage 3 of 4", "ripe"] {
        assert_eq!(seen_by(&mut play, bob, plot), format!("Potato, {look}"));
        play.advance(10.0 * MINUTE);
    }
}

#[test]
fn it_grows_only_while_it_has_water_at_any_tick_rate() {
    for hz in TICK_RATES {
        let (mut play, plot) = sown(rules().hz(hz).rule("rules.farming.water.sources = [['Water', 18]]"));
        play.advance(10.0);
        assert_eq!(play.state(), [0.0, 0.0]);
        play.pour(plot);
        play.advance(30.0);
        assert_eq!(play.state(), [0.01, 0.0]);
    }
}

#[test]
fn it_dies_after_thirty_dry_minutes_and_its_plot_can_be_sown_again() {
    let (mut play, plot) = sown(rules());
    play.pour(plot);
    play.advance(40.0 * MINUTE - 1.0);
    play.restart(rules());
    assert_eq!(play.plots()[0]["dead"], false);
    play.advance(1.0);
    assert_eq!(play.plots()[0]["dead"], true);
    play.command("Rain 1");
    play.advance(MINUTE);
    let alice = play.alice;
    assert_eq!(seen_by(&mut play, alice, plot), "Potato, withered");
    play.give("CornSeed", 1);
    assert_eq!(play.possible(Target::Thing(plot)), ["plant", "fill_in"]);
}

#[test]
fn a_plant_that_the_rain_keeps_alive_rots_in_the_end_and_its_plot_goes() {
    let (mut play, _) = sown(rules().rule("rules.farming = { rots_s = 600, fallow_s = 60 }"));
    play.command("Rain 1");
    play.advance(40.0 * MINUTE - 1.0);
    assert_eq!(play.plots()[0]["dead"], false);
    play.advance(1.0);
    assert_eq!(play.plots()[0]["dead"], true);
    play.advance(62.0);
    assert!(play.plots().is_empty());
}

#[test]
fn full_rain_gives_twice_what_a_plant_uses() {
    for (rain, growth, water_s) in [(1.0, 1.0 / 6.0, 300.0), (0.5, 1.0 / 6.0, 0.0), (0.25, 1.0 / 12.0, 0.0)] {
        let (mut play, _) = sown(rules());
        play.command(&format!("Rain {rain}"));
        play.advance(5.0 * MINUTE);
        near(play.state()[0], growth);
        near(play.state()[1], water_s);
    }
}

#[test]
fn rain_reaches_a_plot_exactly_where_it_would_wet_a_player() {
    for (roof_from_x, is_wet) in [(-1.0, false), (1.0, true)] {
        let (mut play, _) = sown(rules().solid([roof_from_x, 3.0, -3.0], [5.0, 3.2, 3.0]));
        play.command("Rain 1");
        play.advance(MINUTE);
        assert_eq!([play.state()[1] > 0.0, play.number("wetness") > 0.0], [is_wet; 2]);
    }
}

#[test]
fn a_built_roof_keeps_the_rain_off_for_as_long_as_it_stands() {
    let (mut play, _) = sown(rules());
    play.command("Rain 1");
    play.advance(2.0 * MINUTE);
    play.command("Teleport 0 0 10");
    play.command("Base hut 0 -1 Alice");
    play.advance(5.0 * MINUTE);
    near(play.state()[0], 4.0 / 30.0);
    play.command("structures remove 1");
    play.advance(MINUTE);
    near(play.state()[0], 5.0 / 30.0);
}

#[test]
fn an_hour_that_is_skipped_grows_as_much_as_an_hour_of_ticks() {
    // There are more changes of weather than the record of rain keeps.
    let showers = "rules.weather.schedule = [{ seconds = 50, rain = 0 }, { seconds = 10, rain = 1 }]";
    let [skipped, ticked] = [true, false].map(|is_skipped| {
        let (mut play, _) = sown(rules().rule(showers));
        play.game.leave(play.alice);
        if is_skipped {
            play.command("Advance 1h");
        } else {
            play.command("Resume");
            // That command has run the first tick.
            play.run(60.0 * MINUTE - 0.05);
            play.command("Pause");
        }
        play.state()
    });
    assert_eq!(skipped, ticked);
    // Each shower gives 20 s of water, and half of the last one's is left.
    near(skipped[0], (60.0 * 20.0 - 10.0) / 1800.0);
}

#[derive(Clone, Debug)]
enum Happening {
    Rain(f64),
    Pour,
    Restart,
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn growth_is_what_counting_each_second_gives(
        story in prop::collection::vec((prop_oneof![
            4 => prop::sample::select(vec![0.0, 0.0, 0.2, 0.5, 1.0]).prop_map(Happening::Rain),
            1 => Just(Happening::Pour),
            1 => Just(Happening::Restart),
        ], 1..20_u32), 1..60),
    ) {
        let small = || rules().rule("rules.farming.water = { holds_s = 40, pour_s = 20, sources = [['Water', 20]] }");
        let (mut play, plot) = sown(small());
        let [mut rain, mut water_s, mut grown_s] = [0.0_f64; 3];
        for (happening, seconds) in story {
            match happening {
                Happening::Rain(new) => {
                    rain = new;
                    play.command(&format!("Rain {rain}"));
                }
                Happening::Pour if water_s < 30.0 => {
                    play.pour(plot);
                    water_s = (water_s + 20.0).min(40.0);
                }
                Happening::Pour => {}
                Happening::Restart => play.restart(small()),
            }
            play.advance(seconds.into());
            for _ in 0..seconds {
                let used_s = (water_s + 2.0 * rain).min(1.0);
                water_s = (water_s + 2.0 * rain - used_s).min(40.0);
                grown_s += used_s;
            }
            let [growth, left_s] = play.state();
            within(growth, grown_s / 1800.0, 0.0006);
            within(left_s, water_s, 0.01);
        }
    }
}
