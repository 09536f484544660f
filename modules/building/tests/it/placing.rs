//! Build mode, and where a piece may go.

use lambeer_sim::events::Access;
use lambeer_sim::motion::{Geometry, HeightField};
use lambeer_sim::{Site, Stat};
use lambeer_testkit::within;

use super::*;

#[test]
fn a_hut_costs_five_wood_a_piece_and_each_has_250_health() {
    let mut play = builder(rules());
    assert_eq!(play.outcome(&foundation_at(X, 0.0, 0.0)), DONE);
    play.go(X, FLOOR_Y, 0.0);
    for side in [Side::West, Side::South, Side::East] {
        play.build("wall", wall(side));
    }
    play.build("doorway", wall(Side::North));
    play.build("door", DOOR);
    play.build("floor", ROOF);
    let expected = serde_json::json!({
        "id": 1, "owner": "Alice", "owner_id": 1, "position": [100.0, 0.2, 0.0], "pieces": 7, "health": 1750.0,
    });
    assert_eq!(play.structures(), [expected]);
    assert_eq!(play.count("Wood"), 400 - 35);
    play.present();
    assert_eq!(play.history("build")[0], "Alice (#1) placed a wood foundation in structure 1 of Alice (#1)");
}

#[test]
fn building_needs_the_mode_and_the_mode_needs_a_hammer_in_hand() {
    let mut play = builder(rules());
    let bob = play.join_at("Bob", X + 5.0, 0.0, 3.0);
    assert_eq!(play.outcome_for(bob, &BuildMode { is_on: true }), "needs_hammer");
    let is_seen_building = |play: &mut Play| {
        play.run(0.5);
        let mirror = play.client(bob);
        mirror.entity_fields(mirror.entity(EntityId::Actor(1)).unwrap()).contains_key("building")
    };
    assert!(is_seen_building(&mut play));

    let hammer = play.id("Hammer");
    assert_eq!(play.shift(hammer, 1, Destination::Pockets), DONE);
    assert!(!is_seen_building(&mut play));
    assert_eq!(play.shift(hammer, 1, Destination::Slot(Hand::Left.slot())), DONE);
    assert_eq!(play.outcome(&foundation_at(X, 0.0, 0.0)), "not_building");
}

#[test]
fn nobody_attacks_from_build_mode_not_even_by_a_held_trigger() {
    let mut play = builder(rules().rule("rules.combat.firearms.Pistol.modes = ['auto']"));
    let alice = play.alice;
    let hammer = play.id("Hammer");
    play.shift(hammer, 1, Destination::Slot(Hand::Left.slot()));
    play.wield("Pistol", Hand::Right);
    play.join_at("Bob", X, 0.0, -5.0);
    let chest = Vec3::new(X, 1.2, -5.0);
    play.seat(alice).buttons = Hand::Right.trigger();
    assert_eq!(play.attack(alice, chest), "building");
    assert_eq!(play.count("PistolRound"), 16);
    assert_eq!(play.outcome(&BuildMode { is_on: false }), DONE);
    play.advance(0.5);
    assert!(play.count("PistolRound") < 16);
}

#[test]
fn a_refused_piece_costs_nothing() {
    let lair = Site::new("lair", Vec3::new(-200.0, 0.0, 0.0));
    let loot = Site::new("loot", Vec3::new(200.0, 0.0, 0.0));
    let mut play = builder(
        rules().solid([X + 10.0, 0.0, -1.0], [X + 12.0, 1.0, 1.0]).map(|map| map.sites.extend([lair, loot])),
    );
    play.join_at("Bob", X + 20.0, 0.0, 0.0);
    play.command(&format!("Creature boar {} 0 0", X + 40.0));
    play.command(&format!("Base hut {} 0 Bob", X + 30.0));
    let mut try_at = |x: f32| {
        play.go(x, 0.0, 3.0);
        play.outcome(&foundation_at(x, 0.0, 30.0))
    };
    let refused = [
        (29.9, "near_spawn"),
        (X + 11.0, "in_solid"),
        (X + 20.0, "in_body"),
        (X + 40.0, "in_body"),
        (X + 32.5, "in_structure"),
        (214.9, "near_site"),
        (-214.9, "near_site"),
        (499.0, "off_the_map"),
    ];
    assert_eq!(refused.map(|(x, _)| (x, try_at(x))), refused.map(|(x, reason)| (x, reason.to_owned())));
    assert_eq!((play.count("Wood"), play.pieces()), (400, 7));

    for x in [30.1, 215.1] {
        play.go(x, 0.0, 3.0);
        assert_eq!(play.outcome(&foundation_at(x, 0.0, 30.0)), DONE);
    }
    assert_eq!(play.outcome(&foundation_at(215.1, 3.0 + 7.6, 0.0)), "out_of_reach");
}

#[test]
fn of_two_who_build_on_one_spot_in_one_tick_one_wins_and_only_that_one_pays() {
    let mut play = builder(rules());
    let alice = play.alice;
    let bob = play.join_at("Bob", X, 0.0, -3.0);
    play.equip(bob, "Hammer", Hand::Right);
    play.command("Give Wood 400 Bob");
    play.act(bob, &BuildMode { is_on: true });
    for (action, reason) in
        [(foundation_at(X, 0.0, 0.0), "in_structure"), (piece("wall", wall(Side::East)), "slot_taken")]
    {
        [alice, bob].into_iter().for_each(|client| play.queue(client, &action));
        play.step();
        assert_eq!([play.refusals(alice), play.refusals(bob)].concat(), [reason]);
    }
    assert_eq!((play.pieces(), play.count("Wood") + play.count_of(bob, "Wood")), (2, 790));
}

#[test]
fn foundations_need_fair_dry_ground() {
    // The ground rises toward +X by a metre in every five, and is under the sea west of x = 50.
    let slope = |map: &mut lambeer_sim::Map| {
        let terrain = HeightField {
            size_m: 1000.0,
            side: 2,
            lowest_m: -100.0,
            step_m: 1.0,
            samples: vec![0, 200, 0, 200],
        };
        map.geometry = Geometry::new(terrain, Vec::new()).unwrap();
        map.sea_level_m = Some(10.0);
    };
    let mut play = builder(rules().map(slope));
    assert_eq!(play.outcome(&foundation_at(X, 0.0, 0.0)), DONE);
    within(play.structures()[0]["position"][1].as_f64().unwrap(), 20.0 + 1.51 / 5.0 + 0.2, 0.001);
    let west = HOME.beside(Side::West);
    assert_eq!(play.outcome(&piece("foundation", HOME.beside(Side::East))), "in_ground");
    play.build("foundation", west);
    assert_eq!(play.outcome(&piece("foundation", west.beside(Side::West))), "too_steep");
    play.go(45.0, 0.0, 3.0);
    assert_eq!(play.outcome(&foundation_at(45.0, 0.0, 0.0)), "in_water");
}

#[test]
fn each_piece_goes_only_where_it_fits() {
    let mut play = in_hut(rules());
    play.build("box", BOX);
    play.build("claim_post", POST);
    let cases = [
        (piece("wall", HOME.with(Socket::Middle)), "wrong_slot"),
        (piece("floor", HOME.beside(Side::East)), "wrong_slot"),
        (piece("door", wall(Side::East).partner()), "needs_doorway"),
        (piece("stairs", HOME.with(Socket::Middle)), "cell_shared"),
        (piece("claim_post", HOME.with(Socket::NorthWest)), "only_one"),
        (piece("turret", BOX), "no_such_piece"),
        (piece("a_name_that_is_far_too_long", BOX), "no_such_piece"),
        (Build { slot: u32::MAX, ..piece("wall", HOME) }, "wrong_slot"),
        (Build { structure: 9, ..piece("wall", wall(Side::East)) }, "out_of_reach"),
        (Build { kind: "wall".into(), ..foundation_at(X, 0.0, 0.0) }, "unsupported"),
        (foundation_at(f32::NAN, 0.0, 0.0), "out_of_reach"),
        (foundation_at(X, 3.0, f32::INFINITY), "out_of_reach"),
    ];
    for (action, reason) in cases {
        assert_eq!(play.outcome(&action), reason, "{action:?}");
    }
}

#[test]
fn the_limits_on_pieces_hold_and_lost_ones_free_them() {
    let mut play = in_hut(rules().rule("rules.building.limits = { per_structure = 8, per_player = 9 }"));
    play.build("box", BOX);
    assert_eq!(play.outcome(&piece("box", POST)), "structure_full");
    play.go(X + 20.0, 0.0, 3.0);
    assert_eq!(play.outcome(&foundation_at(X + 20.0, 0.0, 0.0)), DONE);
    let another = foundation_at(X + 20.0, 6.0, 0.0);
    assert_eq!(play.outcome(&another), "too_many_owned");
    play.smash(BOX, 250.0);
    assert_eq!(play.outcome(&another), DONE);
}

#[test]
fn without_the_materials_nothing_is_built() {
    let mut play = builder(rules());
    while play.count("Wood") > 20 {
        let stack = play.id("Wood");
        play.command(&format!("take {stack}"));
    }
    let stack = play.id("Wood");
    play.command(&format!("take {stack} 16"));
    assert_eq!(play.outcome(&foundation_at(X, 0.0, 0.0)), "needs_materials");
    assert_eq!(play.count("Wood"), 4);
}

#[test]
fn a_safe_zone_or_another_module_keeps_builders_out() {
    let mut rules =
        rules().rule("rules.zones.places.town = { effect = 'safe_zone', center = [200, 0], radius_m = 10 }");
    rules.modules.push(Plugin::new("warden", |setup: &mut Setup<()>| {
        setup.review(
            |_, _, access: &mut Access| if access.position.x == X { Err("reserved".into()) } else { Ok(()) },
        );
        Ok(())
    }));
    let mut play = builder(rules);
    assert_eq!(play.outcome(&foundation_at(X, 0.0, 0.0)), "reserved");
    play.go(200.0, 0.0, 3.0);
    assert_eq!(play.outcome(&BuildMode { is_on: true }), "sheltered");
    assert_eq!((play.pieces(), play.get(Stat::Health)), (0, 100.0));
}
