//! The commands that show, remove and restore structures.

use lambeer_sim::commands::Role;

use super::*;

#[test]
fn a_removed_structure_comes_back_with_its_locks_and_contents_even_after_a_restart() {
    let mut play = in_hut(rules());
    let (thing, rifle) = play.stock_a_box();
    play.lock(thing, "0427");
    let before = (play.structures(), play.present());
    assert_eq!(play.command("structures remove 1"), "structure 1 of Alice (#1): pieces 8 -> 0");
    let alice = play.alice;
    assert_eq!(
        (play.structures(), play.kinds_seen_by(alice), play.interact(thing)),
        (vec![], vec![], "out_of_reach".into())
    );
    assert_eq!(play.outcome(&piece("foundation", HOME.beside(Side::East))), "unsupported");

    play.restart(rules());
    assert_eq!(play.json("structures lost")["structures"][0]["lost"], 8);
    assert_eq!(play.command("structures restore 1"), "structure 1 of Alice (#1): pieces 0 -> 8, 0 repaired");
    assert_eq!((play.structures(), play.present()), before);
    let bob = play.join_at("Bob", X, FLOOR_Y, 0.0);
    assert_eq!(play.use_thing(bob, thing), "locked");
    assert_eq!([play.interact(thing), play.shift(rifle, 1, Destination::Stowed)], [DONE; 2]);
}

#[test]
fn restoring_a_raided_structure_brings_back_its_pieces_and_never_what_was_spilt() {
    let mut play = in_hut(rules());
    let (thing, _) = play.stock_a_box();
    play.smash(BOX, 250.0);
    play.smash(wall(Side::North), 250.0);
    play.smash(ROOF, 100.0);
    let items = play.present();
    assert_eq!(play.command("structures restore 1"), "structure 1 of Alice (#1): pieces 5 -> 8, 1 repaired");
    assert_eq!((play.structures()[0]["health"].take(), play.present()), (2000.0.into(), items));
    assert_eq!((play.interact(thing), play.inventory().loot().count()), (DONE.into(), 0));
    assert_eq!(play.alter(BOX, Alteration::TakeBack), "too_late", "it would give Wood that nobody paid");
}

#[test]
fn nothing_is_restored_into_what_has_been_built_since() {
    let mut play = in_hut(rules());
    play.command("structures remove 1");
    play.command(&format!("Base hut {} 0 Alice", X + 1.0));
    assert!(play.command("structures restore 1").contains("could not come back"));
    play.run(0.5);
    assert_eq!(play.pieces(), 7);
    play.command("structures remove 2");
    play.command("structures restore 1");
    assert_eq!(play.structures()[0]["pieces"], 7);
}

#[test]
fn what_was_lost_is_let_go_in_the_end_and_the_ledger_knows() {
    let mut play = in_hut(rules().rule("rules.building.restorable_s = 1200"));
    play.stock_a_box();
    play.command("structures remove 1");
    play.advance(1199.0);
    assert_eq!(play.json("find Rifle")["items"].as_array().unwrap().len(), 1);
    play.advance(1.0);
    assert_eq!(play.json("find Rifle")["items"].as_array().unwrap().len(), 0);
    assert!(play.try_command("structures restore 1").starts_with("error: there is no structure 1"));
    play.present();
    play.restart(rules());
    assert_eq!(play.json(&format!("Base hut {X} 0 Alice"))["structure"], 2);
}

#[test]
fn mistakes_are_named_and_only_an_owner_changes_anything() {
    let mut play = in_hut(rules());
    for (line, error) in [
        ("Base castle 0 0", "there is no layout `castle`; the rules have house, hut"),
        ("Base hut 101 0", "it cannot stand there: Another structure is in the way."),
        ("Base hut 5000 0", "it cannot stand there: off the map"),
        ("structures show x", "STRUCTURE-ID is the number that `structures` shows, not `x`"),
        ("Spawn door", "a door is a piece of a structure; Lambeer.Base builds those"),
    ] {
        let reply = play.try_command(line);
        assert!(reply.starts_with("error:") && reply.ends_with(error), "{reply}");
    }
    assert!(play.command_as(Role::Moderator, "structures remove 1").starts_with("error:"));
    assert!(play.command_as(Role::Viewer, "structures show 1").contains("1 wood door, 1 wood doorway"));
    assert_eq!(play.pieces(), 7);
}

#[test]
fn a_box_is_not_restored_only_to_fall_and_spill() {
    let mut play = in_hut(rules().rule("rules.building.layouts.slab = [{ piece = 'foundation' }]"));
    let (chest, rifle) = play.stock_a_box();
    play.command("structures remove 1");
    play.command(&format!("Base slab {X} -2.9 Alice"));
    assert!(play.command("structures restore 1").contains("pieces 0 -> 0"));
    play.run(0.5);
    assert_eq!(play.lying().len(), 0);
    play.command("structures remove 2");
    play.command("structures restore 1");
    assert_eq!([play.interact(chest), play.shift(rifle, 1, Destination::Stowed)], [DONE; 2]);
}

#[test]
fn a_restored_base_is_its_owners_again_with_the_bed_where_it_was() {
    let mut play = in_hut(rules());
    play.build("claim_post", POST);
    let post = play.only("claim_post");
    play.spawn("bed");
    let bob = play.join_at("Bob", X, FLOOR_Y, 0.5);
    play.arm(bob, "Pistol");
    play.attack(bob, Vec3::new(X + 1.5, 1.5, 0.5));
    for verb in ["join_list", "clear_list"] {
        play.run(0.25);
        play.invoke(bob, lambeer_sim::harness::Target::Thing(post), verb);
    }
    assert_eq!(play.json("structures show 1")["listed"], serde_json::json!([{ "id": 2, "name": "Bob" }]));
    play.command("structures remove 1");
    play.command("structures restore 1");
    assert_eq!(play.json("structures show 1")["listed"], serde_json::json!([{ "id": 1, "name": "Alice" }]));
    play.command("Kill Alice");
    assert_eq!(play.outcome(&lambeer_sim::messages::RespawnAtBed { bed: 0 }), DONE);
    let world = play.game.game().world();
    assert!((world.things.of_kind("bed").next().unwrap().position().y - FLOOR_Y).abs() < 0.001);
}
