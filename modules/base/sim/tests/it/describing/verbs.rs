//! Verbs are offered as they would work, and can be done only to what is in reach.

use lambeer_sim::Stat::Energy;
use lambeer_sim::harness::Target;
use lambeer_sim::harness::descriptions::{Topic, Watch};
use lambeer_sim::messages::{Described, Invoke, Jump};
use lambeer_sim::{CloseCode, Plugin, Setup, Vec3, Verb};
use lambeer_testkit::{Arrange, DONE, Play, near};
use lambeer_wire::Core;

use super::with_shrines;

fn invoke(play: &mut Play, verb: &str, target: u64) -> String {
    play.outcome(&Invoke { verb: verb.into(), target })
}

#[test]
fn a_verb_is_offered_until_it_would_not_work_and_then_says_why() {
    let mut play = with_shrines().play();
    let shrine = Target::Thing(play.spawn("shrine"));
    assert_eq!(play.offered(shrine), ["pray: Pray"]);
    play.do_verb(shrine, "pray");
    assert_eq!(play.offered(shrine), ["pray: The shrine has heard enough."]);
    assert_eq!(play.do_verb(shrine, "pray"), "occupied");
    assert_eq!(play.metric("lambeer_shrines_prayers_total"), Some(1.0));
    assert_eq!(play.metric("lambeer_shrines_standing"), Some(1.0));
}

#[test]
fn a_plain_interact_does_the_first_verb_and_an_undescribed_thing_is_offered_one() {
    let mut play = with_shrines().play();
    let shrine = play.spawn("shrine");
    assert_eq!([play.interact(shrine), play.interact(shrine)], [DONE, "occupied"]);

    let stone = play.spawn("standing_stone");
    assert_eq!(play.offered(Target::Thing(stone)), ["use: Use"]);
    assert_eq!(play.client(play.alice).descriptions().things["standing_stone"].label, "Standing stone");
}

#[test]
fn a_verb_needs_its_own_kind_of_target_within_reach() {
    let mut play = with_shrines().play();
    let bob = play.join("Bob");
    play.command("Give Candle 1 Bob");
    let bobs = play.client(bob).inventory().carried().next().unwrap().id;
    let knife = play.give("Knife", 1);
    let [shrine, bed] = ["shrine", "bed"].map(|kind| play.spawn(kind));
    assert_eq!(invoke(&mut play, "burn", bobs), "not_carried");
    assert_eq!(invoke(&mut play, "burn", knife), "no_such_verb");
    assert_eq!(invoke(&mut play, "pray", bed), "no_such_verb");
    assert_eq!(invoke(&mut play, "sing", shrine), "no_such_verb");
    play.command("Teleport 0 0 1.1 Alice");
    assert_eq!(invoke(&mut play, "pray", shrine), "out_of_reach");

    let candles = play.give("Candle", 2);
    assert_eq!(play.offered(Target::Item(candles))[0], "burn: Burn");
    assert_eq!(invoke(&mut play, "burn", candles), DONE);
    near(play.get(Energy), 90.0);
    assert_eq!(play.count("Candle"), 1);
    play.command("Kill Alice");
    assert_eq!(invoke(&mut play, "burn", candles), "dead");
}

#[test]
fn watching_reveals_nothing_about_a_distant_thing_or_to_the_dead() {
    let mut play = with_shrines().play();
    let shrine = Target::Thing(play.spawn("shrine"));
    // It stands at -1, its reach is 2 m, and the margin is 4 m.
    for (z, verbs) in [(4.9, 1), (5.1, 0), (0.0, 1)] {
        play.command(&format!("Teleport 0 0 {z} Alice"));
        assert_eq!(play.offered(shrine).len(), verbs, "at {z}");
    }
    play.command("Kill Alice");
    assert!(play.offered(shrine).is_empty());
}

#[test]
fn a_watcher_learns_within_a_second_of_what_another_player_changed() {
    let mut play = with_shrines().play();
    let bob = play.join("Bob");
    let shrine = Target::Thing(play.spawn("shrine"));
    assert_eq!(play.verbs(bob, shrine)[0].refusal, None);
    play.do_verb(shrine, "pray");
    play.run(1.0);
    assert!(play.client(bob).verbs(shrine)[0].refusal.is_some());
}

#[test]
fn asking_what_would_work_changes_nothing_in_the_world() {
    let [watched, unwatched] = [true, false].map(|watches| {
        let mut play = with_shrines().play();
        for gift in ["Cloth 9", "Wood 9", "Pistol 1", "PistolRound 70", "Backpack 1"] {
            play.command(&format!("Give {gift} Alice"));
        }
        let mut watch = Watch::default();
        watch.inventory = watches;
        let mut bytes = Vec::new();
        watch.write(&mut bytes);
        play.game.send_stream(play.alice, &bytes);
        play.run(2.0);
        assert_eq!(play.client(play.alice).verbs(Target::Player).is_empty(), !watches);
        (play.give("Knife", 1), play.game().hash())
    });
    assert_eq!(watched, unwatched);
}

#[test]
fn every_one_of_many_open_inventories_is_served_in_its_turn() {
    let mut play = with_shrines().map(|map| map.spawns = vec![Vec3::ZERO]).play();
    let crowd: Vec<_> = (0..40).map(|number| play.join(&format!("P{number}"))).collect();
    play.command("Give Knife 10 @all");
    let mut watch = Watch::default();
    watch.inventory = true;
    let mut bytes = Vec::new();
    watch.write(&mut bytes);
    crowd.iter().for_each(|client| play.send_stream(*client, &bytes));
    let served = |play: &Play| {
        crowd.iter().filter(|client| !play.client(**client).verbs(Target::Player).is_empty()).count()
    };
    play.step();
    assert!((1..10).contains(&served(&play)), "{} in one frame", served(&play));
    play.run(0.5);
    assert_eq!(served(&play), 40);
}

#[test]
fn one_huge_inventory_is_served_a_piece_at_a_time_and_says_when_it_is_done() {
    let mut play = with_shrines().rule("rules.catalogue.pocket_room = 200").play();
    (0..3).for_each(|_| _ = play.command("Give Knife 50"));
    let mut watch = Watch::default();
    watch.inventory = true;
    let mut bytes = Vec::new();
    watch.write(&mut bytes);
    play.game.send_stream(play.alice, &bytes);
    let served = |play: &Play| {
        let alice = play.client(play.alice);
        let knives =
            alice.inventory().carried().filter(|item| !alice.verbs(Target::Item(item.id)).is_empty());
        (knives.count(), alice.verbs_after())
    };
    (0..4).for_each(|_| play.step());
    assert!(matches!(served(&play), (1..50, None)), "{:?} after four frames", served(&play));
    play.run(1.0);
    assert_eq!(served(&play), (150, Some(0)));
    play.game.act(play.alice, &Jump {});
    play.run(2.0);
    assert_eq!(served(&play), (150, Some(1)));
}

#[test]
fn a_watch_is_answered_for_its_first_sixteen_things_and_eight_bodies() {
    let mut rules = with_shrines().map(|map| map.spawns = vec![Vec3::ZERO]);
    rules.modules.push(Plugin::new("greetings", |setup: &mut Setup<()>| {
        setup.body_verb(Verb::new("greet", "Greet"), 3.0, |_, _, _, _| Ok(()), |_, _, _, _| Ok(()));
        Ok(())
    }));
    let mut play = rules.play();
    let mut watch = Watch::default();
    watch.things = (0..17).map(|_| play.spawn("shrine")).collect();
    for number in 0..9 {
        let other = play.join(&format!("P{number}"));
        watch.bodies.push(play.actor(other).0);
    }
    let mut bytes = Vec::new();
    watch.write(&mut bytes);
    play.game.send_stream(play.alice, &bytes);
    play.run(1.0);
    let things = watch.things.into_iter().map(Target::Thing);
    let targets: Vec<_> = things.chain(watch.bodies.into_iter().map(Target::Body)).collect();
    let mut ignored = targets.clone();
    ignored.retain(|target| play.client(play.alice).verbs(*target).is_empty());
    assert_eq!(ignored, [targets[16], targets[17 + 8]]);
    assert!(
        ignored.iter().all(|target| !play.offered(*target).is_empty()),
        "each has verbs when watched alone"
    );
}

#[test]
fn a_target_is_offered_its_first_256_verbs() {
    let mut rules = with_shrines();
    rules.modules.push(Plugin::new("menus", |setup: &mut Setup<()>| {
        setup.thing_kind("menu", 2.0);
        setup.thing_offers("menu", |_, _, _, _, offers| {
            (1..=257).for_each(|number| offers.add(&number.to_string(), "Jump", &Jump {}, Ok(())));
        });
        Ok(())
    }));
    let mut play = rules.play();
    let menu = Target::Thing(play.spawn("menu"));
    assert_eq!(play.possible(menu), Vec::from_iter((1..=256).map(|number| number.to_string())));
}

#[test]
fn an_unknown_topic_is_skipped_and_a_broken_watch_drops_its_sender() {
    let mut play = with_shrines().play();
    for (topic, closed) in [("later", None), ("watch", Some(CloseCode::Malformed))] {
        let mut bytes = Vec::new();
        Described { topic: topic.into(), json: "[".into() }.write(&mut bytes);
        play.game.send_stream(play.alice, &bytes);
        assert_eq!(play.game.seat(play.alice).closed.as_ref().map(|(code, _)| *code), closed);
    }
}
