//! A saved world that is put on changed ground.

use lambeer_sim::harness::{Harness, Target};
use lambeer_sim::host::ground::{self, Cause, Move, Subject};
use lambeer_sim::host::prelude::*;
use lambeer_sim::host::save::Stored;
use lambeer_sim::motion::{Geometry, HeightField, Vec3Swizzles};
use lambeer_sim::{Blueprint, Game, Site, Stance, ThingId, Vec3, World};
use lambeer_testkit::{Arrange, Play, ahead, seeded, standard, two_storey_house};
use proptest::prelude::*;

/// Returns the game on level ground of another size and height.
fn level(size_m: f32, height_m: f32) -> Blueprint {
    on(HeightField { lowest_m: height_m, ..HeightField::level(size_m) })
}

fn on(terrain: HeightField) -> Blueprint {
    standard().map(|map| {
        map.geometry = Geometry::new(terrain, Vec::new()).unwrap();
        map.spawns = vec![Vec3::Y * map.geometry.height_at(0.0, 0.0)];
    })
}

/// Accepts `ground` on a game that has never been saved, and opens the result as a server would, paused.
fn accept(game: &mut Harness, ground: Blueprint) -> (Harness, Vec<Move>) {
    let present = game.json("audit items")["present"].clone();
    let mut stored = Stored::default();
    stored.apply(game.game().checkpoint());
    let saved = stored.into_records();
    let accepted = ground::accept(&ground, saved.iter().cloned()).unwrap();
    let mut stored = Stored::default();
    stored.apply(saved.into_iter().chain(accepted.changes));
    let mut after = Harness::of(Game::open(ground, stored.into_records()).unwrap());
    after.command("Pause");
    let audit = after.json("audit items");
    assert_eq!((&audit["balanced"], &audit["present"]), (&true.into(), &present));
    (after, accepted.moves)
}

fn place_of(game: &mut Harness, name: &str) -> Vec3 {
    let actors = &game.game().world().actors;
    actors[actors.by_name(name).unwrap()].position()
}

fn things(world: &World) -> Vec<(ThingId, Vec3)> {
    let mut all: Vec<_> = world.things.all().map(|thing| (thing.id(), thing.position())).collect();
    all.sort_by_key(|(id, _)| *id);
    all
}

fn structures(world: &World) -> Vec<Vec3> {
    world.structures().all().map(|(_, structure)| structure.frame().origin).collect()
}

/// Alice stands in her house at x = 100, by a bed and a dropped bandage. Bob has died at x = 60, and Carol has left at
/// x = 70. There is a plot, and a boss.
fn homestead() -> Play {
    let mut play = standard().play();
    play.command("Base house 100 0 Alice");
    play.command("Teleport 40 0 0 Alice");
    play.command("Plant potato Alice");
    play.command("Creature brute 80 0 30");
    for (name, x) in [("Bob", 60.0), ("Carol", 70.0)] {
        let client = play.stranger(name, x, 0.0);
        play.command(&format!("Give Bandage 2 {name}"));
        if name == "Bob" {
            play.command("Kill Bob");
        }
        play.leave(client);
    }
    play.command("Teleport 100 0.2 0.5 Alice");
    play.spawn("bed");
    play.spawn("Bandage");
    play
}

#[test]
fn everything_goes_up_or_down_with_the_terrain() {
    for rise_m in [6.0, -6.0] {
        let mut play = homestead();
        let places = |game: &mut Harness| {
            let players = ["Alice", "Bob", "Carol"].map(|name| place_of(game, name));
            let world = game.game().world();
            let things = things(world).into_iter().map(|(_, at)| at);
            let creatures = world.creatures.all().map(|it| it.position());
            Vec::from_iter(players.into_iter().chain(things).chain(creatures).chain(structures(world)))
        };
        let before = places(&mut play);
        for kind in ["corpse", "plot", "bed", "item", "door"] {
            assert!(play.game.game().world().things.count_of_kind(kind) > 0, "there is no {kind}");
        }
        let (mut after, moves) = accept(&mut play, level(1000.0, rise_m));

        assert_eq!(places(&mut after).len(), before.len());
        for (now, then) in places(&mut after).into_iter().zip(before) {
            assert!(now.abs_diff_eq(then + Vec3::Y * rise_m, 0.001), "{then} went to {now}");
        }
        let cause_of = |name: &str| moves.iter().find(|it| it.name.starts_with(name)).unwrap().cause;
        let expected = if rise_m > 0.0 { Cause::Buried } else { Cause::Floating };
        assert_eq!(
            ["structure", "Carol", "brute", "Alice"].map(cause_of),
            [expected, expected, expected, Cause::Carried]
        );
        assert!(moves.iter().all(|it| it.flaw.is_none()));

        after.join("Carol");
        after.command("Resume");
        after.run(2.0);
        assert_eq!(after.json("stats Carol")["health"], 100.0);
    }
}

#[test]
fn nothing_moves_where_the_ground_is_as_it_was() {
    let mut play = homestead();
    let before = things(play.game.game().world());
    let (mut after, moves) = accept(&mut play, standard().solid([-50.0, 0.0, 50.0], [-40.0, 5.0, 60.0]));
    assert!(moves.is_empty(), "{moves:?}");
    assert_eq!(things(after.game().world()), before);
}

#[test]
fn a_smaller_map_takes_in_a_base_whole_and_keeps_bases_apart() {
    let mut play = homestead();
    play.command("Base hut 200 0 Carol");
    let from_origin = |game: &mut Harness| place_of(game, "Alice") - structures(game.game().world())[0];
    let before = from_origin(&mut play);
    let (mut after, moves) = accept(&mut play, level(100.0, 0.0));

    assert!(from_origin(&mut after).abs_diff_eq(before, 0.001));
    assert!(moves.iter().all(|it| it.flaw.is_none() && it.to.xz().abs().max_element() < 50.0), "{moves:?}");
    let world = after.game().world();
    assert!(things(world).iter().all(|(_, at)| world.map().geometry.contains(*at)));
    // Carol's hut may not land in Alice's claim.
    let post = world.things.of_kind("claim_post").next().unwrap().position();
    assert!(structures(world)[1].distance(post) > 20.0, "{moves:?}");
    assert!(post.distance(structures(world)[0]) < 3.0);
}

/// Adds four walls 3 m high around x = 70, with a gap of this width in the one that faces -Z.
fn yard(gap_m: f32) -> Blueprint {
    standard()
        .solid([66.0, 0.0, -4.2], [70.0 - gap_m / 2.0, 3.0, -4.0])
        .solid([70.0 + gap_m / 2.0, 0.0, -4.2], [74.0, 3.0, -4.0])
        .solid([66.0, 0.0, 4.0], [74.0, 3.0, 4.2])
        .solid([65.8, 0.0, -4.2], [66.0, 3.0, 4.2])
        .solid([74.0, 0.0, -4.2], [74.2, 3.0, 4.2])
}

#[test]
fn a_body_is_put_beside_a_new_solid_and_outside_new_walls_that_have_no_door() {
    let block = standard().solid([66.0, 0.0, -4.0], [74.0, 9.0, 4.0]);
    for (ground, cause) in [(block, Cause::InASolid), (yard(0.0), Cause::WalledIn)] {
        let (mut after, moves) = accept(&mut homestead(), ground);
        assert_eq!(Vec::from_iter(moves.iter().map(|it| (it.subject, it.cause))), [(Subject::Player, cause)]);
        let offset = place_of(&mut after, "Carol") - Vec3::X * 70.0;
        assert!(offset.y == 0.0 && (4.0..6.0).contains(&offset.abs().max_element()), "{offset}");
    }
    assert!(accept(&mut homestead(), yard(0.9)).1.is_empty());
}

#[test]
fn a_player_upstairs_or_in_mid_jump_stays_until_the_house_is_gone() {
    let upstairs = || {
        let mut play = two_storey_house(standard()).play();
        play.command("Teleport 0 3 -15 Alice");
        play.command("Resume");
        let alice = play.alice;
        play.seat(alice).input = ahead(lambeer_sim::Gait::Walk, 0.0);
        play.run(0.2);
        play.act(alice, &lambeer_sim::messages::Jump {});
        play.run(0.2);
        assert!(play.position().y > 3.2);
        play
    };
    let elsewhere = two_storey_house(standard()).solid([50.0, 0.0, 50.0], [51.0, 1.0, 51.0]);
    assert!(accept(&mut upstairs(), elsewhere).1.is_empty());
    assert_eq!(place_of(&mut accept(&mut upstairs(), standard()).0, "Alice").y, 0.0);
}

#[test]
fn what_has_no_good_place_is_kept_and_reported() {
    // The whole map is 5 m under the sea.
    let flooded = level(1000.0, -5.0).map(|map| map.sea_level_m = Some(0.0));
    let (mut after, moves) = accept(&mut homestead(), flooded);
    let flaw_of = |name: &str| moves.iter().find(|it| it.name.starts_with(name)).unwrap().flaw.unwrap();
    assert!(flaw_of("structure").contains("in the sea") && flaw_of("Carol").contains("spawn"));
    assert_eq!(place_of(&mut after, "Carol"), Vec3::Y * -5.0);
    assert_eq!(structures(after.game().world())[0].x, 100.0);
}

#[test]
fn a_site_that_only_follows_the_terrain_is_no_edit() {
    let with_beds = |height_m: f32| {
        let bed = |x| Site::new("bed", Vec3::new(x, height_m, 20.0));
        level(1000.0, height_m).map(|map| map.sites = vec![bed(1.0), bed(2.0), bed(3.0)])
    };
    let mut game = Harness::new(with_beds(0.0));
    let [first, second, third] = [0, 1, 2].map(|index| things(game.game().world())[index].0);
    let mut reordered = with_beds(4.0).map(|map| map.sites.reverse());
    reordered = reordered.map(|map| map.sites.retain(|site| site.position.x != 2.0));
    let (mut after, moves) = accept(&mut game, reordered);
    assert!(moves.is_empty() && after.game().world().things.get(second).is_none());
    let expected = [(first, Vec3::new(1.0, 4.0, 20.0)), (third, Vec3::new(3.0, 4.0, 20.0))];
    assert_eq!(things(after.game().world()), expected);
}

#[test]
fn a_boss_makes_its_home_on_the_new_ground() {
    let with_lair = |size_m: f32, x: f32| {
        let mut lair = Site::new("lair", Vec3::X * x);
        lair.tag = "brute".into();
        level(size_m, 0.0).map(|map| map.sites.push(lair))
    };
    let mut game = Harness::new(with_lair(1000.0, 400.0));
    game.run(2.0);
    let (mut after, _) = accept(&mut game, with_lair(200.0, 90.0));
    let header = after.game().checkpoint().pop().unwrap().json.unwrap();
    let header: serde_json::Value = serde_json::from_str(&header).unwrap();
    let home_x = header["creatures"]["lasting"][0]["data"]["creatures.boss"][1]["lair"][0].as_f64().unwrap();
    assert!((95.0..100.0).contains(&home_x), "{home_x}");
}

#[test]
fn a_lost_door_is_restored_where_its_house_has_gone() {
    let mut play = standard().play();
    play.command("Base house 100 0 Alice");
    play.command("Teleport 100 0 -2.5 Alice");
    let door = play.game.game().world().things.of_kind("door").next().unwrap().clone();
    play.give("TimedCharge", 1);
    let charge = Target::Item(play.id("TimedCharge"));
    assert_eq!(play.do_verb(charge, "set_charge"), "");
    play.command("Teleport 0 0 0 Alice");
    play.advance(60.0);
    assert!(play.game.game().world().things[door.id()].is_hidden());

    let (mut after, _) = accept(&mut play, level(1000.0, 6.0));
    after.command("structures restore 1");
    let restored = &after.game().world().things[door.id()];
    assert!(!restored.is_hidden() && restored.position().abs_diff_eq(door.position() + Vec3::Y * 6.0, 0.001));
}

#[test]
fn structures_cannot_be_moved_without_their_rules() {
    let mut stored = Stored::default();
    stored.apply(homestead().game.game().checkpoint());
    let mut ground = level(1000.0, 6.0);
    ground.disabled = vec!["building".into()];
    let error = ground::accept(&ground, stored.into_records().into_iter()).err().unwrap();
    assert!(error.to_string().contains("`building` is disabled"), "{error}");
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn on_any_ground_every_player_has_room_and_a_second_look_moves_nothing(
        size_m in 60.0..400.0_f32,
        samples in proptest::collection::vec(0..8_u16, 81),
        blocks in proptest::collection::vec((-25.0..25.0_f32, 5.0..25.0_f32, 0.5..6.0_f32), 0..5),
    ) {
        let hills = on(HeightField { size_m, side: 9, lowest_m: -3.0, step_m: 1.0, samples });
        let ground = blocks.into_iter().fold(hills, |ground, (x, z, side_m)| {
            ground.solid([x, -5.0, z - 4.0], [x + side_m, 9.0, z - 4.0 + side_m])
        });
        let mut play = homestead();
        let mut stored = Stored::default();
        stored.apply(play.game.game().checkpoint());
        let mut saved = stored.into_records();
        for is_first in [true, false] {
            let accepted = ground::accept(&ground, saved.iter().cloned()).unwrap();
            prop_assert_eq!(accepted.moves.is_empty(), !is_first, "{:?}", accepted.moves);
            let mut stored = Stored::default();
            stored.apply(saved.into_iter().chain(accepted.changes));
            saved = stored.into_records();
        }
        let game = Game::open(ground, saved).unwrap();
        let geometry = &game.world().map().geometry;
        for player in game.world().actors.all() {
            let feet = player.position();
            prop_assert!(geometry.fits(feet, Stance::Standing) && feet.y - geometry.floor_at(feet) < 0.06, "{}", feet);
        }
    }
}

#[test]
fn a_vehicle_that_a_new_wall_would_hold_fast_is_taken_away_and_its_cargo_is_left() {
    let mut play = standard().play();
    let pickup = play.json("Vehicle pickup Alice")["vehicle"].as_u64().unwrap();
    let scrap = play.give("Scrap", 2);
    play.shift(scrap, 2, lambeer_sim::messages::Destination::Thing(pickup));
    assert_ne!(play.json("vehicles")["vehicles"][0]["cargo_kg"], 0.0);
    // The wall crosses its bonnet, and not its middle.
    let (mut after, _) = accept(&mut play.game, standard().solid([1.0, 0.0, -2.2], [4.0, 2.0, -2.0]));
    assert_eq!(after.json("vehicles")["vehicles"], lambeer_sim::serde_json::json!([]));
}
