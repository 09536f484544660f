//! Upkeep and decay.

use lambeer_sim::messages::Alteration::Upgrade;
use lambeer_testkit::within;

use super::*;

const HOUR_S: f64 = 3600.0;

/// Time runs a hundred times as fast for structures here, so that days take few ticks.
const SPEED: f64 = 100.0;

fn fast() -> Blueprint {
    rules().rule(
        "[rules.building]
        grades = { wood.falls_in_s = 864, stone.falls_in_s = 1728, metal.falls_in_s = 2592 }
        claims = { upkeep_per_day = 10, every_s = 12 }",
    )
}

fn health(play: &mut Play) -> f64 {
    play.structures()[0]["health"].as_f64().unwrap()
}

#[test]
fn as_shipped_an_unfed_wood_hut_is_half_gone_in_12_hours_and_falls_in_24() {
    let mut game = Harness::new(rules());
    game.command("Pause");
    let alice = game.join("Alice");
    game.command(&format!("Base hut {X} 0 Alice"));
    game.leave(alice);
    game.command("Advance 12h");
    within(game.structures()[0]["health"].as_f64().unwrap(), 7.0 * 125.0, 0.1);
    game.save();
    game.reopen(rules());
    game.command("Pause");
    game.command("Advance 11h59m");
    assert_eq!(game.pieces(), 7);
    game.command("Advance 1m");
    assert_eq!(game.pieces(), 0);
    assert_eq!(game.history("damage"), ["7 pieces of structure 1 of Alice (#1) decayed"]);
}

#[test]
fn stone_lasts_twice_as_long_and_metal_three_times() {
    for (grade, item, hours) in [(1, "Stone", 48.0), (2, "Scrap", 72.0)] {
        let mut play = builder(fast());
        play.outcome(&foundation_at(X, 0.0, 0.0));
        play.give(item, 12);
        assert_eq!(play.alter(HOME, Upgrade(grade)), DONE);
        play.advance(hours * HOUR_S / SPEED - 1.0);
        assert_eq!(play.pieces(), 1);
        play.advance(1.0);
        assert_eq!(play.pieces(), 0);
    }
}

#[test]
fn a_claim_post_feeds_a_tenth_of_the_cost_a_day_and_decay_begins_when_it_is_empty() {
    let mut play = in_hut(fast());
    play.build("claim_post", POST);
    let post = play.only("claim_post");
    let wood = play.inventory().all_of("Wood").find(|stack| stack.count == 20).unwrap().id;
    assert_eq!(play.shift(wood, 8, Destination::Thing(post)), DONE);
    play.interact(post);
    let stored = |play: &Play| play.inventory().loot().map(|item| item.count).sum::<u32>();

    // Eight pieces cost 40 Wood, so they take 4 a day.
    play.advance(24.0 * HOUR_S / SPEED);
    assert_eq!((stored(&play), health(&mut play)), (4, 2000.0));
    play.advance(24.0 * HOUR_S / SPEED);
    assert_eq!((stored(&play), health(&mut play)), (0, 2000.0));
    play.advance(6.0 * HOUR_S / SPEED);
    within(health(&mut play), 1500.0, 0.1);
    play.present();
}

#[test]
fn whoever_opens_a_post_is_told_what_it_needs() {
    let mut play = in_hut(rules());
    play.build("claim_post", POST);
    let post = play.only("claim_post");
    play.shift(play.id("Wood"), 6, Destination::Thing(post));
    play.interact(post);
    assert_eq!(play.client(play.alice).player_state().fields["upkeep"], "4.0 Wood a day (enough for 36 h)");
}

#[test]
fn nothing_decays_or_is_lost_while_the_module_is_disabled() {
    let mut play = in_hut(fast());
    let (thing, rifle) = play.stock_a_box();
    let mut disabled = fast();
    disabled.disabled.push("building".into());
    play.restart(disabled);
    assert_eq!(play.client(play.alice).structures().count_pieces(), 0);
    play.advance(2000.0);
    play.restart(fast());
    play.advance(1.0);
    assert!(health(&mut play) > 1900.0);
    assert_eq!([play.interact(thing), play.shift(rifle, 1, Destination::Stowed)], [DONE; 2]);
}
