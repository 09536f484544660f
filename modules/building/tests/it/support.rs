//! What stands, and what falls.

use std::collections::BTreeSet;

use lambeer_sim::Stat;
use lambeer_sim::structures::{Fit, Kinds, Piece, Structure};
use lambeer_testkit::{near, seeded};
use proptest::prelude::*;

use super::*;

#[test]
fn a_floor_may_stick_out_two_cells_and_a_wall_on_it_gains_no_more() {
    let mut play = in_hut(rules());
    let out = |cells, storey| Slot::floor(cells, storey, 0);
    play.go(X, FLOOR_Y + 3.0, 0.0);
    play.build("floor", out(1, 1));
    play.go(X + 3.0, FLOOR_Y + 3.0, 0.0);
    play.build("floor", out(2, 1));
    play.go(X + 6.0, FLOOR_Y + 3.0, 0.0);
    assert_eq!(play.outcome(&piece("floor", out(3, 1))), "unsupported");
    play.build("wall", out(2, 1).edge(Side::East));
    play.build("floor", out(2, 2));
    play.go(X + 6.0, FLOOR_Y + 6.0, 0.0);
    assert_eq!(play.outcome(&piece("floor", out(3, 2))), "unsupported");
}

#[test]
fn there_are_six_storeys_and_a_roof_at_most() {
    let mut play = in_hut(rules());
    for storey in 1..=6 {
        let floor = Slot { storey, ..HOME };
        play.go(X, FLOOR_Y + 3.0 * f32::from(storey), 0.0);
        assert_eq!(
            play.outcome(&piece("wall", floor.edge(Side::East))),
            if storey < 6 { DONE } else { "too_high" }
        );
        assert_eq!(
            play.outcome(&piece("floor", Slot { storey: storey + 1, ..HOME })),
            if storey < 6 { DONE } else { "too_high" }
        );
    }
}

#[test]
fn a_foundation_must_touch_another_of_its_structure() {
    let mut play = in_hut(rules());
    play.go(X + 3.0, 0.0, 0.0);
    assert_eq!(play.outcome(&piece("foundation", Slot::floor(1, 0, 1))), "unsupported");
}

#[test]
fn a_door_falls_with_its_doorway_and_a_roof_with_its_last_wall() {
    let mut play = in_hut(rules());
    for (side, left) in [(Side::North, 5), (Side::West, 4), (Side::South, 3), (Side::East, 1)] {
        play.smash(wall(side), 250.0);
        assert_eq!(play.pieces(), left, "{side:?}");
    }
    assert_eq!(play.things("door"), [0; 0]);
}

#[test]
fn whatever_stood_on_a_fallen_floor_drops_though_it_was_still() {
    let mut play = builder(rules().rule(&block(1, 2)));
    play.command(&format!("Base block {X} 0 Alice"));
    play.go(X, FLOOR_Y + 6.0, 0.8);
    let bed = play.spawn("bed");
    play.command(&format!("Creature boar {} 6.2 1", X + 1.0));
    let bob = play.join_at("Bob", X - 1.0, FLOOR_Y + 6.0, 0.0);
    play.advance(1.0);
    play.leave(bob);
    play.smash(HOME, 250.0);
    play.advance(2.0);

    assert_eq!((play.pieces(), play.position().y), (0, 0.0));
    near(play.get(Stat::Health), 100.0 - (6.2 - 4.0) * 10.0);
    assert_eq!(play.client(play.alice).entity(EntityId::Thing(bed)).unwrap().placement().position.y, 0.0);
    assert_eq!(play.json("creatures")["creatures"][0]["position"][1], 0.0);
    let bob = play.join("Bob");
    play.advance(2.0);
    assert_eq!((play.position_of("Bob").y, play.stat(bob, Stat::Health)), (0.0, 100.0));
}

/// Returns a layout of 1,000 pieces that all rest on one foundation, but for boxes to make up the number.
fn tree() -> String {
    let cells =
        || (-2_i8..=2).flat_map(|x| (-2_i8..=2).map(move |z| (x, z))).filter(|(x, z)| x.abs() + z.abs() <= 2);
    let mut entries = vec!["{ piece = 'foundation' }".to_owned(), "{ piece = 'wall' }".to_owned()];
    for (storey, (x, z)) in (1..=19).flat_map(|storey| cells().map(move |cell| (storey, cell))) {
        let at = format!("at = [{x}, {storey}, {z}]");
        entries.extend(
            ["'floor'", "'wall'", "'wall', side = 'west'", "'box'", "'box', side = 'south'"]
                .map(|it| format!("{{ piece = {it}, {at} }}")),
        );
    }
    format!("[rules.building]\nlimits.storeys = 20\nlayouts.tree = [{}]", entries[..1000].join(","))
}

#[test]
fn a_thousand_pieces_stand_as_they_did_after_a_restart_and_fall_a_few_in_each_tick() {
    let rules = || rules().rule(&tree());
    let mut play = rules().play();
    play.command(&format!("Base tree {X} 0 Alice"));
    let known = |play: &mut Play| {
        play.run(1.0);
        play.client(play.alice).structures().get(StructureId(1)).unwrap().pieces().clone()
    };
    let before = known(&mut play);
    play.restart(rules());
    assert_eq!((known(&mut play), before.len()), (before, 1000));

    play.smash(HOME, 250.0);
    play.step();
    assert!((900..1000).contains(&play.pieces()));
    // A crash in the middle of the fall leaves nothing hanging.
    play.restart(rules());
    let mut standing = play.pieces();
    while standing > 0 {
        play.step();
        assert!((1..=48).contains(&(standing - play.pieces())));
        standing = play.pieces();
    }
    assert_eq!(play.client(play.alice).structures().all().len(), 0);
}

proptest! {
    #![proptest_config(seeded(200))]

    /// A new piece is checked on the cells around it alone, and a collapse on all of them.
    #[test]
    fn what_may_be_placed_is_what_would_stand(
        slots in prop::collection::vec((-3_i8..=3, 0_u8..3, -2_i8..=2, 0_usize..6), 1..400),
    ) {
        let kinds = Kinds { overhang: 2, ..Kinds::default() };
        let mut structure = Structure::default();
        let mut seen = BTreeSet::new();
        for (x, storey, z, socket) in slots {
            let slot = Slot::floor(x, storey, z).with([Socket::Floor, Socket::Floor, Socket::North, Socket::West, Socket::Middle, Socket::WestDoor][socket]);
            if !seen.insert(slot) || (Fit::of(slot) == Fit::Ground && (x + z) % 3 != 0) {
                continue;
            }
            let would_hold = structure.would_hold(&kinds, slot);
            structure.set(slot, Some(Piece::default()));
            prop_assert!(Fit::of(slot) == Fit::Ground || would_hold != structure.unsupported(&kinds).contains(&slot));
        }
    }
}
