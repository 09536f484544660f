//! Upgrading, repairing and taking back.

use lambeer_sim::messages::Alteration::{Repair, TakeBack, Upgrade};

use super::*;

/// Returns a game in which Alice stands on her own foundation, with a wall on its east side.
fn with_a_wall() -> (Play, Slot) {
    let mut play = builder(rules());
    assert_eq!(play.outcome(&foundation_at(X, 0.0, 0.0)), DONE);
    play.go(X, FLOOR_Y, 0.0);
    play.build("wall", wall(Side::East));
    (play, wall(Side::East))
}

#[test]
fn stone_costs_8_and_has_500_health_and_metal_costs_12_and_has_1000() {
    let (mut play, wall) = with_a_wall();
    assert_eq!(play.alter(wall, Upgrade(1)), "missing_items");
    play.give("Stone", 10);
    play.give("Scrap", 13);
    assert_eq!(
        (play.alter(wall, Upgrade(1)), play.health_of(wall), play.count("Stone")),
        (DONE.into(), Some(500.0), 2)
    );
    assert_eq!(
        (play.alter(wall, Upgrade(2)), play.health_of(wall), play.count("Scrap")),
        (DONE.into(), Some(1000.0), 1)
    );
    for grade in [0, 2, 3, 255] {
        assert_eq!(play.alter(wall, Upgrade(grade)), "no_such_grade");
    }
}

#[test]
fn a_repair_waits_30_s_after_a_hit_and_costs_the_share_that_is_missing() {
    let (mut play, wall) = with_a_wall();
    assert_eq!(play.alter(wall, Repair), "not_damaged");
    play.smash(wall, 101.0);
    play.give("Stone", 8);
    play.advance(29.9);
    assert_eq!([play.alter(wall, Repair), play.alter(wall, Upgrade(1))], ["recently_damaged"; 2]);
    play.advance(0.1);
    assert_eq!(play.alter(wall, Repair), DONE);
    assert_eq!((play.health_of(wall), play.count("Wood")), (Some(250.0), 390 - 3));
}

#[test]
fn an_upgrade_keeps_the_share_of_health() {
    let (mut play, wall) = with_a_wall();
    play.smash(wall, 100.0);
    play.advance(30.0);
    play.give("Stone", 8);
    assert_eq!((play.alter(wall, Upgrade(1)), play.health_of(wall)), (DONE.into(), Some(300.0)));
}

#[test]
fn a_piece_can_be_taken_back_for_ten_minutes_for_what_it_cost() {
    let (mut play, wall) = with_a_wall();
    play.advance(600.0);
    assert_eq!((play.alter(wall, TakeBack), play.count("Wood")), (DONE.into(), 395));
    play.advance(0.1);
    assert_eq!(play.alter(HOME, TakeBack), "too_late");
    assert_eq!(play.pieces(), 1);
}

#[test]
fn taking_back_the_last_piece_leaves_no_structure() {
    let (mut play, _) = with_a_wall();
    play.go(X + 20.0, 0.0, 3.0);
    play.outcome(&foundation_at(X + 20.0, 0.0, 0.0));
    assert_eq!(play.outcome(&AlterPiece { structure: 2, slot: HOME.into(), how: TakeBack }), DONE);
    assert!(play.try_command("structures show 2").starts_with("error: there is no structure 2"));
}

#[test]
fn taking_back_makes_nothing_out_of_nothing() {
    let mut play = in_hut(rules());
    let (thing, rifle) = play.stock_a_box();
    play.lock(thing, "1234");
    assert_eq!(play.alter(wall(Side::East), TakeBack), "too_late", "a cheat built it");
    assert_eq!(play.alter(BOX, TakeBack), "not_empty");

    let bob = play.join_at("Bob", X - 0.7, FLOOR_Y, 0.0);
    play.equip(bob, "Hammer", Hand::Right);
    play.act(bob, &BuildMode { is_on: true });
    assert_eq!(
        play.outcome_for(bob, &AlterPiece { structure: 1, slot: BOX.into(), how: TakeBack }),
        "not_yours"
    );

    play.interact(thing);
    play.shift(rifle, 1, Destination::Stowed);
    assert_eq!(play.alter(BOX, TakeBack), DONE);
    assert_eq!((play.count("Wood"), play.count("CodeLock"), play.things("box")), (400, 1, vec![]));

    play.build("box", BOX);
    play.smash(BOX, 1.0);
    assert_eq!(play.alter(BOX, TakeBack), "damaged");
    play.present();
}

#[test]
fn a_piece_behind_a_wall_or_far_away_cannot_be_changed() {
    let mut play = in_hut(rules());
    play.build("box", BOX);
    play.go(X + 2.5, 0.0, 1.0);
    assert_eq!(play.alter(BOX, TakeBack), "out_of_sight");
    play.go(X + 9.0, 0.0, 0.0);
    assert_eq!(play.alter(wall(Side::East), Repair), "out_of_reach");
}
