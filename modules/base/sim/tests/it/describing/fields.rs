//! What clients are told of kinds of thing, of modules' state, of the world and of a death.

use lambeer_sim::harness::Target;
use lambeer_sim::rules::RuleLayer;
use lambeer_sim::{Blueprint, EntityId, Gait, Game, Map, Stat, Vec2, Zone};
use lambeer_testkit::{Arrange, Play, approved, built_in_modules, standard};
use serde_json::{Value, json};

use super::with_shrines;

#[test]
fn a_kind_of_thing_is_described_on_joining_and_again_after_a_reload() {
    let mut play = with_shrines().play();
    let shrine = |play: &Play| json!(play.client(play.alice).descriptions().things["shrine"]);
    let expected = json!({ "label": "Old shrine", "description": "", "shape": "round", "size_m": [1.0, 2.0, 3.0], "colour": "#102030", "reach_m": 2.0 });
    assert_eq!(shrine(&play), expected);
    play.reload(vec![RuleLayer::new("test", "rules.shrines.things.shrine.colour = '#FFffff'")]).unwrap();
    assert_eq!(shrine(&play)["colour"], "#ffffff");

    let alice = play.client(play.alice);
    assert_eq!(
        alice.descriptions().items[&alice.inventory().kind_number("Candle").unwrap()],
        "It burns once."
    );
}

#[test]
fn a_bad_colour_or_a_style_for_no_kind_is_refused_by_its_key() {
    for (rule, problem) in [
        ("things.shrine.colour = 'teal'", "rules.shrines.things.shrine.colour: must be a colour such as"),
        (
            "things.altar = { label = 'A', size_m = [1, 1, 1], colour = '#000000' }",
            "rules.shrines.things.altar: the module `shrines` has no such kind of thing",
        ),
    ] {
        let error =
            Game::new(with_shrines().rule(&format!("[rules.shrines]\n{rule}"))).err().unwrap().to_string();
        assert!(error.contains(problem), "{error}");
    }
}

#[test]
fn a_things_field_is_seen_by_all_and_a_players_only_by_its_owner() {
    let mut play = with_shrines().play();
    let bob = play.join("Bob");
    let shrine = play.spawn("shrine");
    play.do_verb(Target::Thing(shrine), "pray");
    play.run(0.5);
    let piety = |client| play.client(client).player_state().fields["piety"].clone();
    assert_eq!([piety(play.alice), piety(bob)], [1, 0]);
    let seen = |id| Value::from(play.client(bob).entity_fields(play.client(bob).entity(id).unwrap()));
    assert_eq!(seen(EntityId::Thing(shrine)), json!({ "prayers": 1 }));
    assert_eq!(seen(EntityId::Actor(play.actor(play.alice).0)), json!({}));

    assert_eq!(play.json("things near 0 0 5")["things"][0]["notes"], json!(["1 heard"]));
    assert_eq!(play.json("things near 10 0 5")["things"], json!([]));
}

#[test]
fn a_client_knows_of_a_pause_and_keeps_the_time_through_a_skip() {
    let mut play = standard().play();
    let told = |play: &Play| {
        let alice = play.client(play.alice);
        let world = alice.world_state().unwrap();
        (world.is_paused, world.time_ms_at(alice.frame(), 30) / 1000)
    };
    play.run(3.0);
    assert_eq!(told(&play), (true, 0));
    play.command("Advance 10m");
    assert_eq!(told(&play), (true, 600));
    play.command("Resume");
    play.run(5.5);
    assert_eq!(told(&play), (false, 605));
}

#[test]
fn the_islands_sea_zones_and_materials_are_described() {
    let island = Map::load("island", 1).unwrap();
    let solids = island.geometry.solids().len();
    let play = Blueprint::new(island, built_in_modules()).play();
    let map = &play.client(play.alice).descriptions().map;
    assert_eq!(map.sea_level_m, Some(0.0));
    let zones: Vec<_> =
        map.zones.iter().map(|zone| (zone.label.as_str(), zone.colour.unwrap().to_string())).collect();
    assert_eq!(zones, [("Snow", "#bac6d0".to_owned()), ("Desert", "#b29c6c".to_owned())]);
    assert_eq!(map.material_of_each().take_while(|material| !material.is_empty()).count(), solids);
}

#[test]
fn a_map_with_too_many_zones_to_send_can_still_be_joined() {
    let play =
        standard().map(|map| map.zones = vec![Zone::new("marsh", Vec2::ONE * 400.0, 1.0); 10_000]).play();
    let described = play.client(play.alice).descriptions();
    assert!(described.map.zones.is_empty() && described.things.contains_key("bed"));
}

#[test]
fn a_capped_gait_names_its_cause_and_remedy() {
    let mut play = approved().play();
    let limit = |play: &mut Play| {
        play.hold(Some(Gait::Sprint));
        play.client(play.alice).player_state().gait_limit.clone().unwrap_or_default()
    };
    assert_eq!(limit(&mut play), "");
    play.give("Stone", 40);
    assert!(limit(&mut play).starts_with("Overloaded: you cannot sprint. "));
    play.command("Survival Fracture");
    let sentence = limit(&mut play);
    assert!(sentence.contains("you can only walk.") && sentence.contains("splint"), "{sentence}");
}

#[test]
fn a_death_says_its_cause_through_a_restart_and_until_a_respawn() {
    let cause = |play: &Play| {
        play.client(play.alice).player_state().death.clone().map(|death| (death.cause, death.killer))
    };
    let mut play = approved().play();
    play.set(Stat::Health, 1.0);
    play.command("Survival Bleed");
    play.advance(60.0);
    assert_eq!(cause(&play), Some(("bleeding".into(), None)));
    play.restart(approved());
    assert_eq!(
        play.client(play.alice).player_state().death.as_ref().unwrap().text,
        "Cause of death: bleeding."
    );

    play.command("Respawn");
    assert_eq!(cause(&play), None);
    play.command("Teleport 0 100 0");
    play.advance(10.0);
    assert_eq!(cause(&play), Some(("fall".into(), None)));
}
