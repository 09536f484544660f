//! The limits on structures and on what they remember, each at its number and one past it.

use lambeer_sim::Game;
use lambeer_sim::messages::{EnterCode, Manage, Management};

use super::*;

#[test]
fn doors_codes_and_lists_share_a_pace_of_four_a_second() {
    let mut play = in_hut(rules());
    play.build("claim_post", POST);
    let [door, post] = ["door", "claim_post"].map(|kind| play.only(kind));
    play.lock(door, "0427");
    let actions: [&dyn Fn(&mut Play) -> String; 3] = [
        &|play| play.interact(door),
        &|play| play.outcome(&SetCode { thing: door, code: "1234".into() }),
        &|play| play.outcome(&Manage { thing: post, how: Management::ClearList }),
    ];
    for (number, action) in actions.into_iter().enumerate() {
        assert_eq!(play.use_thing(play.alice, door), DONE);
        // Each try takes a frame, and a quarter of a second is five of them.
        let outcomes = [(); 5].map(|()| action(&mut play));
        assert_eq!(outcomes, ["too_fast", "too_fast", "too_fast", "too_fast", DONE], "action {number}");
    }
}

#[test]
fn a_full_world_takes_no_piece_from_a_player_or_an_admin() {
    // The hut has seven pieces.
    let mut play = in_hut(
        rules().rule("[rules.building]\nlimits.per_world = 9\nlayouts.slab = [{ piece = 'foundation' }]"),
    );
    play.command(&format!("Base slab {} 0", X + 50.0));
    play.build("box", BOX);
    assert_eq!(play.outcome(&piece("box", POST)), "too_many_owned");
    let another = format!("Base slab {} 0", X + 100.0);
    assert!(play.try_command(&another).ends_with("The world has all the pieces that it may."));
    play.smash(BOX, 250.0);
    play.command(&another);
    assert_eq!(play.pieces(), 9);
}

#[test]
fn a_structure_reaches_20_cells_from_its_first_foundation_each_way() {
    for (x, z) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
        let row = |last: i8| {
            let entry = |cell| format!("{{ piece = 'foundation', at = [{}, 0, {}] }},", x * cell, z * cell);
            rules()
                .rule(&format!("rules.building.layouts.row = [{}]", String::from_iter((0..=last).map(entry))))
        };
        let mut play = row(20).play();
        play.command(&format!("Base row {X} 100"));
        assert_eq!(play.pieces(), 21);
        let error = Game::new(row(21)).err().unwrap().to_string();
        assert!(error.contains("entry 22") && error.contains("cannot reach any further"), "{error}");
    }
}

#[test]
fn a_claims_list_holds_64_players() {
    let mut play = in_hut(rules());
    play.build("claim_post", POST);
    let thing = play.only("claim_post");
    // Alice is the first on it.
    let outcomes = Vec::from_iter((2..=65).map(|number| {
        let guest = play.join_at(&format!("Guest{number}"), X, FLOOR_Y, 0.5);
        let outcome = play.outcome_for(guest, &Manage { thing, how: Management::JoinList });
        play.leave(guest);
        outcome
    }));
    assert_eq!(outcomes, [vec![DONE; 63], vec!["list_full"]].concat());
}

#[test]
fn a_lock_remembers_128_players_and_never_forgets_whoever_set_it() {
    let mut play = in_hut(rules());
    let thing = play.only("door");
    play.lock(thing, "0427");
    let admit = |play: &mut Play, number: u32| {
        let guest = play.join_at(&format!("Guest{number}"), X, 0.0, -2.5);
        assert_eq!(play.outcome_for(guest, &EnterCode { thing, code: "0427".into() }), DONE);
        guest
    };
    let [second, third] = [2, 3].map(|number| admit(&mut play, number));
    for number in 4..=128 {
        let guest = admit(&mut play, number);
        play.leave(guest);
    }
    assert_eq!(play.use_thing(second, thing), DONE);
    admit(&mut play, 129);
    assert_eq!(
        [play.alice, second, third].map(|client| play.use_thing(client, thing)),
        [DONE, "locked", DONE]
    );
}

#[test]
fn a_structure_remembers_its_latest_16_raiders() {
    let mut play = in_hut(rules().rule("rules.combat.firearms.Pistol.damage = 2"));
    for number in 1..=17 {
        let raider = play.join_at(&format!("Raider{number}"), X + 2.6, 0.0, 0.0);
        play.arm(raider, "Pistol");
        assert_eq!(play.attack(raider, Vec3::new(X + 1.6, 1.5, 0.0)), DONE);
        // Their body would shield the wall from the next.
        play.command(&format!("Teleport 0 0 0 Raider{number}"));
    }
    let raiders = play.json("structures show 1")["raiders"].take();
    let names = Vec::from_iter(raiders.as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()));
    assert_eq!(names, Vec::from_iter((2..=17).rev().map(|number| format!("Raider{number}"))));
}

#[test]
fn a_lost_piece_can_be_restored_until_8000_more_have_been_lost() {
    // It stands in for days of building and raiding. Its floors are in the air, so none of them can be restored.
    let ruin = |setup: &mut Setup<()>| {
        let command = Command::change("Ruin", "Adds floors to structure 1, and breaks each.");
        setup.command(command, Number("N", 0.0..=8000.0), |_, world, count| {
            let id = |slot| PieceId { structure: StructureId(1), slot };
            let floor = *world.structures().piece(id(ROOF)).unwrap();
            let slots = (2..=6).flat_map(|storey| {
                (-20..=20).flat_map(move |x| (-20..=20).map(move |z| Slot::floor(x, storey, z)))
            });
            for slot in slots.take(count as usize) {
                world.set_piece(id(slot), Some(floor));
                world.hit_piece(PieceHit::new(id(slot), 250.0, "charge")).unwrap();
            }
            Ok(Reply::new("done", Value::Null))
        });
        Ok(())
    };
    for (later, health) in [(7999, Some(250.0)), (8000, None)] {
        let mut rules = rules();
        rules.modules.push(Plugin::new("ruin", ruin));
        let mut play = in_hut(rules);
        play.smash(wall(Side::East), 250.0);
        play.advance(1.0);
        play.command(&format!("Ruin {later}"));
        play.command("structures restore 1");
        play.run(0.5);
        assert_eq!(play.health_of(wall(Side::East)), health, "after {later}");
    }
}

#[test]
fn the_rules_may_have_32_kinds_of_piece_and_32_grades() {
    for (table, shipped, row) in [
        ("pieces", 9, "label = 'Pillar', fits = 'corner', boxes = [[[-0.2, 0, -0.2], [0.2, 3, 0.2]]]"),
        (
            "grades",
            3,
            "label = 'Mud', colour = '#000000', cost = ['Wood', 1], health = 9, takes = 1, falls_in_s = 9000",
        ),
    ] {
        let mistake = |count: u32| {
            let rows =
                (shipped..count).map(|number| format!("rules.building.{table}.a{number} = {{ {row} }}\n"));
            Game::new(rules().rule(&String::from_iter(rows))).err().map(|error| error.to_string())
        };
        assert_eq!(mistake(32), None);
        let error = mistake(33).unwrap();
        assert!(error.contains(&format!("{table}: there must be 1 to 32, not 33")), "{error}");
    }
}
