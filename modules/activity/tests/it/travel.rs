//! Paths, plans, and following a trip.

use lambeer_sim::Gait::Walk;
use lambeer_sim::Stat::{Energy, Hunger, Thirst};
use lambeer_sim::harness::Harness;
use lambeer_sim::messages::{PlanTravel, PlanTravelTo, TravelPlan, TravelTo};
use lambeer_sim::motion::Vec3Swizzles;
use lambeer_sim::rules::RuleLayer;
use lambeer_sim::{Map, Vec2, Vec3, Zone};
use lambeer_testkit::{Arrange, TICK_RATES, near, standard, two_storey_house, within};

use super::{Doing, heard, island, plan, travel};

#[test]
fn only_locomotion_charges_for_movement_and_it_never_knows_who_asked() {
    let [walked, travelled] = [false, true].map(|travels| {
        let mut play = standard().rule("rules.activity.costs.movement.step.energy = -3").play();
        if travels {
            play.game.act(play.alice, &travel([0.0, -200.0]))
        } else {
            play.hold(Some(Walk))
        }
        play.advance(60.0);
        near(play.get(Energy), 96.5);
        within(play.position().z.into(), -99.0, 0.1);
        (play.get(Hunger), play.get(Thirst), play.json("why Alice")["per_minute"].take())
    });
    assert_eq!(walked, travelled);
}

#[test]
fn a_plan_is_free_and_follows_from_the_rules() {
    for hz in TICK_RATES {
        let mut play = standard().hz(hz).play();
        let plan = plan(&mut play.game, play.alice, [99.0, 0.0]);
        assert!(plan.reachable && plan.to == [99.0, 0.0] && plan.steps.last() == Some(&plan.to));
        within(plan.seconds.into(), 60.0, 0.26);
        within(plan.ticks.into(), f64::from(60 * hz), 5.0);
        for (change, expected) in [(plan.hunger, -0.5), (plan.thirst, -0.8), (plan.energy, -0.5)] {
            within(change.into(), expected, 0.004);
        }
        assert_eq!((play.get(Hunger), play.position(), play.doing()), (100.0, Vec3::ZERO, String::new()));
    }
}

#[test]
fn a_plan_names_only_the_effects_that_would_be_new_or_worse() {
    let zone = |kind: &str, x| Zone::new(kind, Vec2::new(x, 0.0), 10.0);
    let mut play = standard().map(|map| map.zones = vec![zone("snow", 0.0), zone("desert", 40.0)]).play();
    for (stat, value) in [(Hunger, 10.4), (Thirst, 25.0), (Energy, 30.05)] {
        play.set(stat, value);
    }
    assert!(play.has("hungry") && play.has("thirsty") && play.has("snow"));
    assert_eq!(
        plan(&mut play.game, play.alice, [99.0, 0.0]).effects,
        ["energy_warning", "desert", "starving"]
    );
}

#[test]
fn a_path_goes_through_a_narrow_doorway() {
    let room = standard()
        .solid([-5.0, 0.0, -10.2], [1.0, 3.0, -10.0])
        .solid([1.8, 0.0, -10.2], [5.0, 3.0, -10.0])
        .solid([-5.0, 0.0, -10.0], [-4.8, 3.0, -3.0])
        .solid([4.8, 0.0, -10.0], [5.0, 3.0, -3.0])
        .solid([-5.0, 0.0, -3.2], [5.0, 3.0, -3.0]);
    let mut play = room.play();
    for to in [[-4.0, -4.0], [0.0, 0.0], [0.0, 0.0]] {
        play.turns_on(&travel(to));
        play.advance(30.0);
        assert_eq!(play.turns(), ["travel Completed [Arrived] done"]);
        assert!(play.position().xz().distance(to.into()) < 0.03);
    }
}

#[test]
fn a_trip_reaches_an_upper_floor_and_keeps_to_it() {
    let mut play = two_storey_house(standard()).play();
    play.game.act(play.alice, &PlanTravelTo { to: [-3.0, 3.0, -18.0] });
    play.run(1.0);
    let plan: TravelPlan = play.heard().pop().unwrap();
    play.turns_on(&TravelTo { to: [-3.0, 3.0, -18.0] });
    play.advance(f64::from(plan.seconds) + 1.0);
    assert!(plan.reachable && play.position().distance(Vec3::new(-3.0, 3.0, -18.0)) < 0.03);
    for to in [[-3.0, 3.0, -12.0], [0.0, 0.0, 0.0], [-3.0, 0.0, -12.0]] {
        play.turns_on(&travel([to[0], to[2]]));
        play.advance(30.0);
        assert!(play.position().distance(to.into()) < 0.03, "{to:?}");
    }
}

#[test]
fn a_trip_reaches_a_raised_floor_that_has_no_room_under_it() {
    let steps =
        standard().solid([-1.0, 0.0, -6.0], [1.0, 0.3, -5.0]).solid([-1.0, 0.0, -7.0], [1.0, 0.6, -6.0]);
    let mut play = steps.solid([-5.0, 0.0, -15.0], [5.0, 0.9, -7.0]).play();
    play.turns_on(&travel([4.0, -8.0]));
    play.advance(30.0);
    assert!(play.position().distance(Vec3::new(4.0, 0.9, -8.0)) < 0.03);
}

#[test]
fn a_path_keeps_clear_of_the_edge_of_a_cliff() {
    let mut play = island().hz(20).play();
    for (from, to) in [("324 -50 120", [265.0, 54.5]), ("265 -50 54.5", [324.0, 120.0])] {
        play.command(&format!("Teleport {from} Alice"));
        play.turns_on(&travel(to));
        play.advance(90.0);
        assert_eq!(play.turns(), ["travel Completed [Arrived] done"]);
    }
}

/// Returns a place with cliffs in every direction.
fn crag_top(map: &Map) -> [f32; 2] {
    let slope = |at: Vec2| map.geometry.slope_degrees_at(at.x, at.y);
    let is_below =
        |at: Vec2, top: Vec2| map.geometry.height_at(at.x, at.y) < map.geometry.height_at(top.x, top.y);
    let is_top = |top: &Vec2| {
        let ray = |turn: u8| (1..35).map(move |m| *top + Vec2::from_angle(f32::from(turn) * 0.2) * m as f32);
        slope(*top) < 20.0 && (0..32).all(|turn| ray(turn).any(|at| slope(at) > 55.0 && is_below(at, *top)))
    };
    let mut places = (-50..50).flat_map(|x| (-50..50).map(move |z| Vec2::new(x as f32, z as f32) * 8.0));
    places.find(is_top).unwrap().into()
}

#[test]
fn a_crag_top_is_unreachable_and_costs_nothing() {
    let rules = island();
    let to = crag_top(&rules.map);
    let mut game = Harness::new(rules);
    game.command("Pause");
    let alice = game.join("Alice");
    assert_eq!(plan(&mut game, alice, to), TravelPlan { to, ..TravelPlan::default() });
    let before = game.json("stats Alice")["position"].take();
    game.act(alice, &travel(to));
    game.command("Advance 1m");
    assert_eq!(game.refusals(alice), ["unreachable"]);
    assert_eq!(game.json("stats Alice")["position"], before);
    near(game.stat(alice, Energy), 99.5);
    for to in [[f32::NAN; 2], [0.0, 1e30]] {
        game.act(alice, &PlanTravel { to });
        assert_eq!(game.refusals(alice), ["off_the_map"]);
    }
}

#[test]
fn sixty_plans_across_the_island_are_spread_over_ticks() {
    let rules = island();
    let spawns = rules.map.spawns.clone();
    let mut game = Harness::new(rules);
    let players: Vec<_> = (0..60).map(|number| game.join(&format!("P{number}"))).collect();
    for player in &players {
        let from = game.client(*player).motion().unwrap().position;
        let to = spawns.iter().max_by(|a, b| a.distance(from).total_cmp(&b.distance(from))).unwrap();
        game.queue(*player, &PlanTravel { to: to.xz().into() });
    }
    let mut by_tick = Vec::new();
    while by_tick.iter().sum::<usize>() < 60 {
        game.step();
        let plans: Vec<TravelPlan> = players.iter().flat_map(|player| heard(&mut game, *player)).collect();
        assert!(plans.iter().all(|plan| plan.reachable && plan.distance_m > 300.0), "{plans:?}");
        by_tick.push(plans.len());
        assert!(by_tick.len() < 300 && plans.len() <= 4);
    }
    println!("60 plans took {} ticks", by_tick.len());
}

#[test]
fn a_reload_in_the_middle_of_a_plan_does_not_spoil_it() {
    let slow = "rules.activity.paths.work_per_s = 30_000";
    let effect = "[rules.activity.effects.added]\ncategory = 'a'\nseverity = 0\nlabel = 'a'\nicon = 'A'
        description = 'a'\nconsequence = 'a'\nremedy = 'a'\nlasts.between = { start = 'energy <= 50', end = 'energy > 50' }";
    let mut play = standard().rule(slow).rule(effect).play();
    play.set(Energy, 40.0);
    play.game.act(play.alice, &PlanTravel { to: [400.0, 0.0] });
    play.run(0.5);
    assert!(play.heard::<TravelPlan>().is_empty());
    play.reload(vec![RuleLayer::new("test.toml", "rules.survival.upkeep.hunger = -1")]).unwrap();
    play.run(1.0);
    let plan: TravelPlan = play.heard().pop().unwrap();
    within(plan.hunger.into(), -400.0 / 1.65 / 60.0, 0.02);
    assert!(plan.effects.is_empty());
}
