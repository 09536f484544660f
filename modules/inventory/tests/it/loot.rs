//! Loot spots and crates.

use lambeer_sim::messages::Destination::{Stowed, Thing};
use lambeer_sim::messages::{Interact, MoveItem, UseItem};
use lambeer_sim::{Blueprint, Game};
use lambeer_testkit::{Arrange, DONE, Play, approved, carrying, strictly, with_site, within};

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
    let chest = play.spawn("crate");
    let well = play.spawn("water");
    for (kind, count) in [("Cloth", 20), ("Stone", 4)] {
        (0..count).for_each(|_| assert_eq!(play.shift(play.id(kind), 1, Thing(chest)), DONE));
    }
    assert_eq!(play.shift(play.id("Stone"), 1, Thing(chest)), "no_room");
    assert_eq!(play.shift(play.id("Stone"), 1, Thing(well)), "not_a_container");
}

/// Alice has opened a crate with four stacks of rounds in it.
fn open_crate() -> (Play, u64) {
    let mut play =
        approved().hz(20).rule("rules.inventory.loot.tables.crate = [['PistolRound', 1, 30]]").play();
    let chest = play.spawn("crate");
    play.advance(5.0);
    play.interact(chest);
    (play, chest)
}

/// Returns the id and count of each stack of a kind in what Alice has opened.
fn stacks(play: &Play, kind: &str) -> Vec<(u64, u32)> {
    let kind = play.inventory().kind_number(kind);
    play.inventory().loot().filter(|item| Some(item.kind) == kind).map(|item| (item.id, item.count)).collect()
}

#[test]
fn a_crate_restocks_around_what_a_player_put_in_and_what_they_left() {
    let (mut play, chest) = open_crate();
    let stone = play.give("Stone", 1);
    assert_eq!(play.shift(stone, 1, Thing(chest)), DONE);
    let before = stacks(&play, "PistolRound");
    for (item, count) in &before[1..] {
        assert_eq!(play.shift(*item, *count, Stowed), DONE);
    }
    play.advance(599.0);
    assert_eq!(stacks(&play, "PistolRound"), before[..1]);
    play.advance(11.0);
    let after = stacks(&play, "PistolRound");
    assert_eq!((after.len(), after[0], stacks(&play, "Stone")), (4, before[0], vec![(stone, 1)]));
}

#[test]
fn leftovers_neither_stop_a_full_crate_nor_swell_it_nor_are_lost() {
    let (mut play, chest) = open_crate();
    play.give("Cloth", 20);
    (0..20).for_each(|_| assert_eq!(play.shift(play.id("Cloth"), 1, Thing(chest)), DONE));
    let mut seen = Vec::new();
    for _ in 0..3 {
        let fresh: Vec<_> =
            stacks(&play, "PistolRound").into_iter().filter(|(id, _)| !seen.contains(id)).collect();
        assert_eq!(fresh.len(), 4);
        for (item, _) in fresh {
            assert_eq!(play.shift(item, 1, Stowed), DONE);
            seen.push(item);
        }
        play.advance(610.0);
        assert!(play.inventory().loot().count() <= 24 + 4);
        if seen.len() <= 8 {
            assert_eq!(play.json("audit items")["destroyed"], 0);
        }
    }
}

#[test]
fn a_round_left_at_a_spot_does_not_stop_it() {
    let rule = "rules.inventory.loot.tables.range = [['PistolRound', 1, 30]]";
    let mut play = with_site(approved().hz(20), "loot", "range").rule(rule).play();
    play.advance(5.0);
    let first = play.lying().remove(0);
    assert_eq!(play.shift(first.item, first.count - 1, Stowed), DONE);
    play.advance(610.0);
    let lying = play.lying();
    assert_eq!(lying.len(), 2);
    assert!(lying.iter().any(|left| left.item == first.item && left.count == 1));
}

#[test]
fn a_waterskin_that_is_drunk_from_and_put_back_does_not_stop_a_crate() {
    let rule = "rules.inventory.loot = { crate_rolls = 1, tables.crate = [['Waterskin', 1, 1]] }";
    let mut play = with_site(approved().hz(20), "crate", "").rule(rule).play();
    play.advance(5.0);
    let chest = play.things("crate")[0];
    assert_eq!(play.interact(chest), DONE);
    let (skin, _) = stacks(&play, "Waterskin")[0];
    play.command("SetStat Thirst 50");
    assert_eq!(play.shift(skin, 1, Stowed), DONE);
    assert_eq!(play.outcome(&UseItem { item: skin }), DONE);
    assert_eq!(play.shift(skin, 1, Thing(chest)), DONE);
    play.advance(610.0);
    assert_eq!(stacks(&play, "Waterskin").len(), 2);
}

#[test]
fn nothing_is_taken_from_a_crate_until_it_is_opened() {
    let (mut play, chest) = open_crate();
    let (item, count) = stacks(&play, "PistolRound")[0];
    let bob = play.join("Bob");
    let take = MoveItem { item, count, to: Stowed };
    assert_eq!(play.outcome_for(bob, &take), "out_of_reach");
    play.queue(bob, &Interact { thing: chest });
    assert_eq!(play.outcome_for(bob, &take), DONE);
}

#[test]
fn an_item_in_a_crate_behind_a_wall_is_refused_as_one_that_does_not_exist() {
    let mut play = approved().solid([-5.0, 0.0, 0.3], [5.0, 3.0, 0.4]).play();
    play.command("Teleport 0 0 -0.1");
    let chest = play.spawn("crate");
    let stone = play.give("Stone", 1);
    play.interact(chest);
    assert_eq!(play.shift(stone, 1, Thing(chest)), DONE);
    play.command("Teleport 0 0 0.8");
    assert_eq!(play.interact(chest), "out_of_sight");
    assert_eq!([stone, u64::MAX].map(|item| play.shift(item, 1, Stowed)), ["out_of_reach"; 2]);
}

#[test]
fn scenery_cannot_be_put_in_a_crate() {
    let (mut play, chest) = open_crate();
    play.spawn("Table");
    let table = play.lying()[0].item;
    assert_eq!(play.shift(table, 1, Thing(chest)), "fixed");
    assert_eq!(play.lying()[0].item, table);
}

#[test]
fn a_check_finds_every_misspelt_tag_and_kind_and_a_start_only_warns() {
    let sites =
        [("loot", "militray"), ("prop", "chiar"), ("loot", "cellar"), ("crtae", ""), ("crate", "house2")];
    let rules = sites.into_iter().fold(approved(), |rules, (kind, tag)| with_site(rules, kind, tag));
    let rules = rules.rule("rules.crafting.placing.things.Stone = 'wall'");
    assert!(Game::new(rules.clone()).is_ok());

    let error = Game::new(strictly(rules)).err().unwrap().to_string();
    assert_eq!(error.lines().count(), 5, "{error}");
    for part in ["mean `military`?", "mean `chair`?", "`cellar`", "mean `crate`?", "`wall`"] {
        assert!(error.contains(part), "{error}");
    }
    let on_purpose =
        with_site(approved(), "loot", "militray").rule("rules.inventory.loot.tables.militray = []");
    assert!(Game::new(strictly(on_purpose)).is_ok());
}

/// Returns a map with so many loot spots and one prop, where every draw is one stone.
fn quarries(spots: usize, multiplier: f64) -> Blueprint {
    let rules = (0..spots).fold(approved().hz(20), |rules, _| with_site(rules, "loot", "quarry"));
    let tables = "tables = { quarry = [['Stone', 1, 1]], crate = [['Stone', 1, 1]] }";
    with_site(rules, "prop", "chair")
        .rule(&format!("[rules.inventory.loot]\nmultiplier = {multiplier}\n{tables}"))
}

#[test]
fn the_multiplier_scales_spots_and_crates_and_not_props() {
    for (multiplier, margin) in [(0.0, 0.0), (0.5, 2.0), (1.0, 0.0), (1.25, 2.0), (2.0, 0.0), (10.0, 0.0)] {
        let mut play = quarries(96, multiplier).play();
        play.spawn("crate");
        play.advance(5.0);
        within(play.present() as f64, 100.0 * multiplier + 1.0, margin);
    }
}

#[test]
fn a_raised_multiplier_tops_up_at_once_what_nobody_has_taken_from() {
    let mut play = quarries(2, 1.0).play();
    play.advance(5.0);
    let spots = play.things("loot");
    assert_eq!(play.interact(spots[0]), DONE);
    play.reload(quarries(2, 2.0).rules).unwrap();
    play.advance(10.0);
    assert_eq!(
        [spots[0], spots[1], spots[1], spots[1]].map(|spot| play.interact(spot)),
        ["out_of_reach", DONE, DONE, "out_of_reach"]
    );
    play.advance(610.0);
    assert_eq!(play.present(), 3 + 4 + 1);
}

#[test]
fn a_draw_may_give_nothing_and_an_override_may_change_or_remove_one_entry() {
    let table = "[rules.inventory.loot]\ncrate_rolls = 250\ntables.crate = [['Stone', 1, 1], ['Wood', 1, 1], ['nothing', 2]]";
    for (weights, shares) in
        [("", [0.25, 0.25]), ("Wood = 0", [1.0 / 3.0, 0.0]), ("nothing = 0, Stone = 3", [0.75, 0.25])]
    {
        let mut play = approved()
            .rule(table)
            .rule(&format!("rules.inventory.loot.weights.crate = {{ {weights} }}"))
            .play();
        let chest = play.spawn("crate");
        // Waiting does not fill the places that got nothing.
        play.advance(1300.0);
        play.interact(chest);
        for (kind, share) in ["Stone", "Wood"].into_iter().zip(shares) {
            within(stacks(&play, kind).len() as f64 / 250.0, share, share.min(0.08));
        }
    }
}
