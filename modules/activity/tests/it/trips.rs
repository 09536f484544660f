//! Plans against the trips that follow them, on the island.

use std::collections::BTreeSet;

use lambeer_sim::Stat::{Energy, Hunger, Thirst};
use lambeer_sim::harness::{Client, Harness, Update};
use lambeer_sim::messages::{ActivityChange, TravelPlan, Turn};
use lambeer_sim::motion::Vec3Swizzles;
use lambeer_sim::{Map, Vec2};
use lambeer_testkit::Arrange;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::{island, plan, travel};

const TRIPS: usize = 120;

/// Returns the ends of a trip: into a house, out of one, between two, into a zone, by a cliff, or over open ground.
fn ends(map: &Map, sort: usize, rng: &mut StdRng) -> [Vec2; 2] {
    let around = |at: Vec2, m: f32, rng: &mut StdRng| at + Vec2::from_angle(rng.random_range(0.0..6.3)) * m;
    let beds: Vec<_> =
        map.sites.iter().filter(|site| site.kind == "bed").map(|site| site.position.xz()).collect();
    let bed = *beds.choose(rng).unwrap();
    let length_m = rng.random_range(30.0..120.0);
    let anywhere = |rng: &mut StdRng| around(Vec2::ZERO, rng.random_range(0.0..350.0), rng);
    match sort % 6 {
        0 => [around(bed, length_m, rng), bed],
        1 => [bed, around(bed, length_m, rng)],
        2 => [bed, *beds.iter().find(|other| (20.0..70.0).contains(&other.distance(bed))).unwrap()],
        3 => {
            let zone = map.zones.choose(rng).unwrap();
            [around(zone.center, zone.radius_m + 10.0, rng), around(zone.center, 30.0, rng)]
        }
        4 => {
            let is_cliff = |at: &Vec2| map.geometry.slope_degrees_at(at.x, at.y) > 50.0;
            let cliff = std::iter::repeat_with(|| anywhere(rng)).find(is_cliff).unwrap();
            let from = around(cliff, 45.0, rng);
            [from, cliff * 2.0 - from]
        }
        _ => {
            let from = anywhere(rng);
            [from, around(from, length_m, rng)]
        }
    }
}

/// Makes a trip. Returns its seconds, and the effects that were new or worse.
fn make(game: &mut Harness, player: Client, plan: &TravelPlan) -> (f64, BTreeSet<String>) {
    let rank = |game: &Harness, id: &str| {
        let text = game.client(player).effect_text(id).unwrap();
        (text.id.clone(), text.category.clone(), text.severity)
    };
    let had: Vec<_> = game.client(player).effects().iter().map(|effect| rank(game, &effect.id)).collect();
    let mut ms = 0;
    let mut appeared = BTreeSet::new();
    game.act(player, &travel(plan.to));
    loop {
        let step_ms = if ms as f32 / 1000.0 < plan.seconds - 1.0 { 500 } else { 50 };
        game.command(&format!("Advance {step_ms}ms"));
        ms += step_ms;
        let mut has_arrived = false;
        for update in game.updates(player) {
            match update {
                Update::Effect(change) if change.active => {
                    let (id, category, severity) = rank(game, &change.id);
                    if !had.iter().any(|had| had.0 == id || (had.1 == category && had.2 > severity)) {
                        appeared.insert(id);
                    }
                }
                Update::Message(message) => {
                    if let Some(ActivityChange { turn, reason, .. }) = message.read() {
                        assert_ne!(turn, Turn::Cancelled, "{reason}: {plan:?}");
                        has_arrived |= turn == Turn::Completed;
                    }
                }
                _ => {}
            }
        }
        if has_arrived {
            return (f64::from(ms) / 1000.0, appeared);
        }
    }
}

#[test]
fn a_plan_is_within_two_percent_of_its_trip_and_names_its_effects() {
    // A plan assumes that the weather holds.
    let rules = island().hz(20).rule("rules.weather.maps.island = []");
    let map = rules.map.clone();
    let mut game = Harness::new(rules);
    let rng = &mut StdRng::seed_from_u64(8);
    game.command("Pause");
    let mut made = 0;
    let mut worst = [0.0_f64; 4];
    let mut seen = BTreeSet::new();
    for number in 0.. {
        assert!(number < TRIPS * 5 / 4, "too many places are unreachable");
        let [from, to] = ends(&map, number, rng);
        let name = format!("P{number}");
        let player = game.join(&name);
        game.command(&format!("Teleport {} -50 {} {name}", from.x, from.y));
        game.command(&format!("Rain {}", u8::from(rng.random_bool(0.3))));
        game.command(&format!("Give Stone {} {name}", rng.random_range(1..=50)));
        game.command(&format!("Wet {} {name}", rng.random_range(0.0..0.6)));
        for stat in ["Hunger", "Thirst", "Energy", "Sleep", "Temperature"] {
            let level = [10.0, 30.0, 30.0, 60.0].choose(rng).unwrap() + rng.random_range(0.0..1.5);
            game.command(&format!("SetStat {stat} {level} {name}"));
        }
        game.command("Advance 2s");

        let plan = plan(&mut game, player, to.into());
        assert!(plan.reachable || number % 6 != 2, "no way from {from} to {to}");
        if plan.reachable {
            let stats = |game: &mut Harness| [Hunger, Thirst, Energy].map(|stat| game.stat(player, stat));
            let before = stats(&mut game);
            let (seconds, appeared) = make(&mut game, player, &plan);
            let after = stats(&mut game);
            let real = [seconds, after[0] - before[0], after[1] - before[1], after[2] - before[2]];
            for (index, planned) in
                [plan.seconds, plan.hunger, plan.thirst, plan.energy].into_iter().enumerate()
            {
                worst[index] = worst[index].max((f64::from(planned) / real[index] - 1.0).abs());
                assert!(worst[index] < 0.02, "from {from}: {real:?} against {plan:?}");
            }
            assert_eq!(appeared, BTreeSet::from_iter(plan.effects), "from {from} to {to}");
            assert!(game.client(player).motion().unwrap().position.xz().distance(to) < 0.03);
            seen.extend(appeared);
            made += 1;
        }
        game.leave(player);
        game.seat(player).mute = true;
        if made == TRIPS {
            println!(
                "of {} asked for; worst errors in time, Hunger, Thirst, Energy: {worst:?}; {seen:?}",
                number + 1
            );
            break;
        }
    }
    for effect in ["in_rain", "wet", "snow", "desert", "cold", "starving", "thirsty", "energy_warning"] {
        assert!(seen.contains(effect), "no trip brought {effect}");
    }
}
