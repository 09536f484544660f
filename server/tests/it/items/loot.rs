//! Loot spots, crates and litter.

use lambeer_sim::Blueprint;
use lambeer_sim::messages::Destination::{Ground, Thing};

use super::{DONE, carrying, with_site};
use crate::rules::{Arrange, approved, within};

fn quarry() -> Blueprint {
    with_site(approved().hz(20), "loot", "quarry")
        .rule("[rules.inventory]\nloot.tables.quarry = [['Stone', 1, 1]]")
}

#[test]
fn loot_comes_back_ten_minutes_after_it_is_taken_and_no_restart_hurries_it() {
    let mut play = quarry().play();
    play.advance(5.0);
    let spot = play.things("loot")[0];
    assert_eq!([play.interact(spot), play.interact(spot)], [DONE, "out_of_reach"]);
    play.restart(quarry());
    play.advance(599.0);
    assert_eq!((play.present(), play.lying().len()), (1, 0));
    play.advance(11.0);
    assert_eq!((play.present(), play.lying().len()), (2, 1));
}

#[test]
fn loot_is_drawn_by_weight() {
    let rule = "[rules.inventory.loot]\ncrate_rolls = 250\ntables.crate = [['Stone', 3, 1], ['Wood', 1, 1]]";
    let mut play = approved().rule(rule).play();
    let chest = play.spawn("crate");
    play.advance(5.0);
    play.interact(chest);
    let stone = play.inventory().kind_number("Stone");
    within(play.inventory().loot().filter(|item| Some(item.kind) == stone).count() as f64 / 250.0, 0.75, 0.1);
}

#[test]
fn a_crate_takes_only_so_many_stacks_and_a_well_none() {
    let mut play = carrying(&[("Cloth", 20), ("Stone", 5)]);
    let (chest, well) = (play.spawn("crate"), play.spawn("water"));
    for (kind, count) in [("Cloth", 20), ("Stone", 4)] {
        (0..count).for_each(|_| assert_eq!(play.shift(play.id(kind), 1, Thing(chest)), DONE));
    }
    assert_eq!(play.shift(play.id("Stone"), 1, Thing(chest)), "no_room");
    assert_eq!(play.shift(play.id("Stone"), 1, Thing(well)), "not_a_container");
}

#[test]
fn litter_goes_after_twenty_minutes_with_its_contents() {
    let mut play = carrying(&[("Waterskin", 1)]);
    play.shift(play.id("Waterskin"), 1, Ground);
    play.advance(1199.0);
    assert_eq!(play.present(), 41);
    play.advance(6.0);
    assert_eq!((play.present(), play.lying().len()), (0, 0));
}

#[test]
fn past_the_most_litter_the_oldest_goes_early() {
    let mut play = approved().rule("[rules.inventory]\nlitter.most_items = 2").play();
    let heaps = [(); 4].map(|()| play.spawn("Stone"));
    play.advance(5.0);
    let mut left = play.things("item");
    left.sort_unstable();
    assert_eq!((&left[..], play.present()), (&heaps[2..], 2));
}

#[test]
fn corpses_have_a_limit_of_their_own() {
    let mut play = approved().rule("[rules.inventory]\nlitter.most_corpses = 1").play();
    play.spawn("Knife");
    play.spawn("Knife");
    for stones in [3, 4] {
        play.give("Stone", stones);
        play.command("Kill");
        play.command("Respawn");
    }
    play.advance(5.0);
    assert_eq!((play.things("corpse").len(), play.present()), (1, 2 + 4));
}

#[test]
fn a_player_who_drops_too_much_loses_their_own_and_nobody_elses() {
    let mut play = approved().rule("[rules.inventory]\nlitter.per_player = 2").play();
    let (other, stones) = (play.spawn("Knife"), play.give("Stone", 5));
    for _ in 0..5 {
        assert_eq!(play.shift(stones, 1, Ground), DONE);
    }
    assert_eq!(play.present(), 3);
    assert!(play.things("item").contains(&other));
}
