//! Weapons and charges against pieces, and what a broken box does.

use lambeer_sim::Stat;
use lambeer_sim::harness::Target;
use lambeer_sim::messages::{Lying, MoveItem};

use super::*;

/// A point on the outside of the hut's east wall.
const EAST: Vec3 = Vec3::new(X + 1.6, 1.5, 0.0);

/// Has a player stick a charge to what is nearest.
fn set_charge(play: &mut Play, client: Client) -> String {
    let player = play.actor(client);
    play.command(&format!("Give TimedCharge 1 {player}"));
    let charge = play.client(client).inventory().all_of("TimedCharge").next().unwrap().id;
    play.invoke(client, Target::Item(charge), "set_charge");
    play.refusals(client).join(", ")
}

#[test]
fn melee_and_bullets_do_a_half_to_wood_a_tenth_to_stone_and_three_hundredths_to_metal() {
    let numbers = "[rules.combat]\nmelee.Crowbar.damage = 100\nfirearms.Pistol.damage = 100\nfirearms.LongRifle.damage = 100\n\
        firearms.Shotgun = { damage = 25, pellets = 4 }";
    for (grade, whole, each) in [(0, 250.0, 50.0), (1, 500.0, 10.0), (2, 1000.0, 3.0)] {
        let mut play = in_hut(rules().rule(numbers));
        play.give("Stone", 8);
        play.give("Scrap", 12);
        play.alter(wall(Side::East), Alteration::Upgrade(grade));
        let bob = play.join_at("Bob", X + 2.6, 0.0, 0.0);
        for (hits, weapon) in (1..).zip(["Crowbar", "Pistol", "LongRifle", "Shotgun"]) {
            play.arm(bob, weapon);
            assert_eq!(play.attack(bob, EAST), DONE);
            assert_eq!(play.health_of(wall(Side::East)), Some(whole - each * hits as f32), "{weapon}");
        }
        assert_eq!((play.get(Stat::Health), play.history("damage").len()), (100.0, 4));
    }
}

#[test]
fn a_charge_goes_off_after_ten_seconds_even_across_a_restart_and_a_wall_shelters_what_is_behind_it() {
    let mut play = in_hut(rules());
    play.give("Stone", 8);
    play.alter(wall(Side::East), Alteration::Upgrade(1));
    play.build("box", BOX);
    let bob = play.join_at("Bob", X + 2.6, 0.0, 0.0);
    assert_eq!((set_charge(&mut play, bob), play.count_of(bob, "TimedCharge")), (DONE.into(), 0));
    play.advance(9.9);
    play.seat(bob).mute = true;
    play.restart(rules());
    let [near, far] = [("Near", 4.6), ("Far", 4.8)].map(|(name, x)| play.join_at(name, X + x, 0.0, 0.0));
    assert_eq!(play.health_of(wall(Side::East)), Some(500.0));

    play.advance(0.1);
    assert_eq!(play.structures()[0]["health"], 7.0 * 250.0 + 225.0);
    assert_eq!(
        [play.stat(near, Stat::Health), play.stat(far, Stat::Health), play.get(Stat::Health)],
        [0.0, 100.0, 100.0]
    );
    assert_eq!(play.client(near).player_state().death.as_ref().unwrap().killer_name.as_deref(), Some("Bob"));
    assert_eq!(play.things("charge"), [0; 0]);

    let bob = play.join("Bob");
    set_charge(&mut play, bob);
    play.advance(10.0);
    assert_eq!(
        (play.health_of(wall(Side::East)), play.health_of(BOX), play.get(Stat::Health)),
        (None, Some(250.0), 100.0)
    );
}

#[test]
fn a_charge_inside_reaches_every_piece_of_the_room() {
    let mut play = in_hut(rules());
    let bob = play.join_at("Bob", X, FLOOR_Y, 0.5);
    play.go(X + 20.0, 0.0, 0.0);
    set_charge(&mut play, bob);
    play.advance(10.0);
    assert_eq!(play.pieces(), 0);
}

#[test]
fn a_charge_needs_a_piece_in_reach() {
    let mut play = in_hut(rules());
    let bob = play.join_at("Bob", X + 3.7, 0.0, 0.0);
    assert_eq!((set_charge(&mut play, bob), play.count_of(bob, "TimedCharge")), ("no_piece".into(), 1));
}

#[test]
fn a_base_can_be_raided_while_its_owner_is_away_and_an_admin_can_see_by_whom() {
    let mut play = in_hut(rules());
    let alice = play.alice;
    let (thing, rifle) = play.stock_a_box();
    let door = play.only("door");
    play.lock(door, "0427");
    play.leave(alice);
    let bob = play.join_at("Bob", X, 0.0, -2.5);
    set_charge(&mut play, bob);
    play.walk(bob, 0.0, 10.0);
    play.walk(bob, 180.0, 12.0);
    play.act(bob, &Interact { thing });
    assert_eq!(play.outcome_for(bob, &MoveItem { item: rifle, count: 1, to: Destination::Stowed }), DONE);

    let raider = &play.json("structures show 1")["raiders"][0];
    assert_eq!(
        (&raider["name"], &raider["broken"], &raider["damage"]),
        (&"Bob".into(), &2.into(), &500.0.into())
    );
    let found = play.command("history Alice");
    for line in [
        "Bob (#2) stuck a charge to a wood door in structure 1 of Alice (#1)",
        "Bob (#2) broke a wood door in structure 1 of Alice (#1) with Item.TimedCharge",
        &format!("went from box {thing} of Alice (#1) to Bob (#2)"),
    ] {
        assert!(found.contains(line), "{line} is not in {found}");
    }
}

#[test]
fn a_box_that_breaks_while_two_have_it_open_and_one_is_taking_drops_each_item_once_whenever_the_server_dies()
{
    // The take comes in the frame of the shot that breaks it, or in the next. The last save is before or after both.
    for round in 0..4 {
        let mut play = in_hut(rules());
        let alice = play.alice;
        let (thing, rifle) = play.stock_a_box();
        play.shift(play.id("Wood"), 7, Destination::Thing(thing));
        let [bob, carol] = ["Bob", "Carol"].map(|name| play.join_at(name, X, FLOOR_Y, 0.0));
        play.arm(carol, "Pistol");
        [alice, bob].into_iter().for_each(|client| play.queue(client, &Interact { thing }));
        play.step();
        play.go(X - 0.8, FLOOR_Y, 0.8);
        play.command(&format!("Teleport {} {FLOOR_Y} -0.8 Bob", X + 0.8));
        play.smash(BOX, 249.0);
        let shot = play.aim(carol, Vec3::new(X + 0.95, 0.6, 0.95));
        play.save();
        play.queue(carol, &shot);
        if round >= 2 {
            play.step();
        }
        play.act(bob, &MoveItem { item: rifle, count: 1, to: Destination::Stowed });
        assert_eq!((play.health_of(BOX), play.inventory().looting()), (None, None));
        assert_eq!(play.json("find Rifle")["items"].as_array().unwrap().len(), 1);

        if round % 2 == 0 {
            play.save();
        }
        [bob, carol].into_iter().for_each(|client| play.seat(client).mute = true);
        play.crash(rules());
        play.join("Bob");
        assert_eq!(play.json("find Rifle")["items"].as_array().unwrap().len(), 1);
        let wood: u32 =
            play.lying().iter().filter(|Lying { item, .. }| *item != rifle).map(|lying| lying.count).sum();
        assert_eq!(wood, if round % 2 == 0 { 7 } else { 0 });
        play.present();
    }
}

#[test]
fn a_box_holds_24_stacks() {
    let mut play = in_hut(rules());
    let (thing, _) = play.stock_a_box();
    let outcomes: Vec<_> =
        (0..24).map(|_| play.shift(play.id("Wood"), 1, Destination::Thing(thing))).collect();
    assert_eq!(outcomes, [vec![DONE; 23], vec!["no_room"]].concat());
}

#[test]
fn with_raids_off_only_an_owner_can_damage_a_base() {
    let mut play = in_hut(rules().rule("rules.building.raids = false"));
    let alice = play.alice;
    let bob = play.join_at("Bob", X + 2.6, 0.0, 0.0);
    assert_eq!((play.attack(bob, EAST), play.health_of(wall(Side::East))), ("no_raids".into(), Some(250.0)));
    play.command(&format!("Teleport {} 0 0 Bob", X + 2.5));
    play.command("Give TimedCharge 1 Bob");
    let target = play.client(bob).inventory().all_of("TimedCharge").next().unwrap().id;
    let set_charge = lambeer_sim::messages::Invoke { verb: "set_charge".into(), target };
    assert_eq!(
        (play.outcome_for(bob, &set_charge), play.count_of(bob, "TimedCharge")),
        ("no_raids".into(), 1)
    );
    play.outcome(&BuildMode { is_on: false });
    play.go(X + 0.5, FLOOR_Y, 0.0);
    play.attack(alice, EAST);
    assert_eq!(play.health_of(wall(Side::East)), Some(238.0));
}

#[test]
fn a_charge_anywhere_on_a_door_also_reaches_its_doorway() {
    for step in -5..=5 {
        let mut play = rules().play();
        play.command(&format!("Base hut {X} 0 Alice"));
        play.go(X + step as f32 / 10.0, 0.0, -2.4);
        let target = play.give("TimedCharge", 1);
        let alice = play.alice;
        play.aim(alice, Vec3::new(X + step as f32 / 10.0, 1.0 + step as f32 / 10.0, -1.5));
        assert_eq!(play.outcome(&lambeer_sim::messages::Invoke { verb: "set_charge".into(), target }), DONE);
        play.go(X, 0.0, -9.0);
        play.advance(10.5);
        let broken = play.history("damage");
        assert!(broken.iter().any(|line| line.contains("broke a wood doorway")), "{step}: {broken:?}");
    }
}
