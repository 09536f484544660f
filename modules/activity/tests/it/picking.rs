//! The one primary activity, rest, the manifest and the commands.

use lambeer_sim::Gait::Walk;
use lambeer_sim::Stat::{Energy, Hunger, Sleep, Thirst};
use lambeer_sim::messages::{Activities, Craft, Inspect, Interact, Jump};
use lambeer_sim::rules::RuleLayer;
use lambeer_testkit::{Arrange, Play, TICK_RATES, near, standard};

use super::{Doing, land, pick, travel};

const MEDITATING: &str = "[rules.activity.activities.meditate]
does = 'stay'
labels = { name = 'a', doing = 'b', cancelled = 'c', completed = 'd' }
effect = 'resting'";

#[test]
fn a_player_always_has_exactly_one_primary_activity() {
    let mut play = land(0.5).play();
    let bed = Interact { thing: play.spawn("bed") };
    let craft = Craft { recipe: "bandage".into() };
    play.give("Cloth", 4);
    assert_eq!(play.shown("activity"), "idle");
    assert_eq!(play.turns_on(&pick("rest")), ["rest Started [Resting]"]);
    assert_eq!(play.turns_on(&bed), ["rest Switched [Stopped resting] switched", "sleep Started [Sleeping]"]);
    assert!(play.has("sleeping") && !play.has("resting"));
    assert_eq!(
        play.turns_on(&pick("gathering")),
        ["sleep Switched [Woke up] switched", "gathering Started [Gathering plants]"]
    );
    assert_eq!(
        play.turns_on(&craft),
        ["gathering Switched [Stopped gathering] switched", "craft Started [Crafting]"]
    );
    play.advance(3.1);
    assert_eq!(play.turns(), ["craft Completed [Finished crafting] done"]);
    play.turns_on(&craft);
    assert_eq!(
        play.turns_on(&travel([0.0, 3.0])),
        ["craft Switched [Stopped crafting] switched", "travel Started [Travelling]"]
    );
    play.advance(5.0);
    assert_eq!(play.turns(), ["travel Completed [Arrived] done"]);
    assert_eq!((play.count("Bandage"), play.doing().as_str()), (1, ""));
}

#[test]
fn picking_it_again_moving_a_hit_or_death_cancels() {
    for activity in [pick("rest"), pick("gathering"), travel([0.0, 50.0])] {
        let mut play = land(0.5).play();
        for reason in ["cancelled", "moved", "acted", "hit", "died"] {
            play.hold(None);
            play.turns_on(&activity);
            play.advance(0.5);
            match reason {
                "cancelled" => play.game.act(play.alice, &activity),
                "moved" => play.hold(Some(Walk)),
                "acted" => play.game.act(play.alice, &Jump {}),
                "hit" => drop(play.command("Damage 1 Alice")),
                _ => drop(play.command("SetStat Health 0 Alice")),
            }
            let turns = play.turns();
            assert!(
                turns.len() == 1 && turns[0].contains("Cancelled") && turns[0].ends_with(reason),
                "{turns:?}"
            );
            assert_eq!(play.shown("activity"), "idle");
            play.hold(None);
            play.advance(1.0);
        }
    }
}

#[test]
fn a_refusal_has_a_reason_and_changes_nothing() {
    let mut play = land(0.5).solid([9.0, 0.0, 9.0], [11.0, 3.0, 11.0]).play();
    play.give("Waterskin", 1);
    play.begin("rest");
    let state = |play: &mut Play| {
        let mut stats = play.json("stats Alice");
        stats["frame"].take();
        stats
    };
    let before = state(&mut play);
    for (action, reason) in [
        (pick("juggling"), "no_such_activity"),
        (pick(""), "no_such_activity"),
        (pick("sleep"), "not_pickable"),
        (pick("travel"), "no_destination"),
        (travel([501.0, 0.0]), "off_the_map"),
        (travel([f32::NAN, 0.0]), "off_the_map"),
        (travel([0.0, f32::NEG_INFINITY]), "off_the_map"),
        (travel([10.0, 10.0]), "unreachable"),
        (pick("gather_water"), "container_full"),
        (pick("scout"), "no_bird"),
    ] {
        assert_eq!(play.outcome(&action), reason);
        assert_eq!(state(&mut play), before);
    }
}

#[test]
fn rest_restores_energy_and_not_sleep_while_upkeep_goes_on() {
    for hz in TICK_RATES {
        let mut play = standard().hz(hz).play();
        play.set(Energy, 50.0);
        play.begin("rest");
        play.advance(60.0);
        for (stat, value) in [(Energy, 55.0), (Sleep, 99.75), (Hunger, 99.5), (Thirst, 99.2)] {
            near(play.get(stat), value);
        }
    }
}

#[test]
fn inspect_is_a_toggle_beside_the_primary_activity_unavailable_during_rest_and_scout() {
    let mut play = land(0.5).play();
    play.spawn("bird");
    assert_eq!(play.outcome(&Inspect { at: [0.0; 2] }), "not_inspecting");
    play.begin("gathering");
    play.begin("inspect");
    assert_eq!(play.doing(), "gathering inspect");
    assert_eq!(play.turns_on(&pick("inspect")), ["inspect Cancelled [Stopped inspecting] cancelled"]);
    assert_eq!(play.doing(), "gathering");
    for id in ["rest", "scout"] {
        play.begin("inspect");
        play.begin(id);
        assert_eq!(play.doing(), id);
        assert_eq!(play.outcome(&pick("inspect")), "unavailable");
        assert_eq!(play.outcome(&Inspect { at: [0.0; 2] }), "not_inspecting");
        play.begin("idle");
    }
}

#[test]
fn the_manifest_offers_each_activity() {
    let play = standard().play();
    let Activities { activities, layers } = play.client(play.alice).state().unwrap();
    let offered = activities.iter().filter(|text| text.in_panel).map(|text| &text.id);
    let all = "fish forage gather_water gathering hunt inspect make_camp rest ritual scout tend_wound travel";
    assert!(offered.eq(all.split(' ')));
    assert!(activities.iter().all(|text| text.exclusive == (text.id != "inspect")));
    assert_eq!(layers, ["fish", "plants", "water", "height", "slope"]);
}

#[test]
fn two_activities_can_share_an_effect() {
    let mut play = standard().rule(MEDITATING).play();
    for id in ["meditate", "rest"] {
        play.begin(id);
        play.advance(1.0);
        assert!(play.has("resting"), "{id}");
        let before = play.client(play.alice).effects().to_vec();
        play.advance(1.0);
        assert_eq!(play.client(play.alice).effects(), before, "{id}");
    }
}

#[test]
fn a_reload_ends_an_activity_that_it_removes_and_no_other() {
    let mut play = standard().rule(MEDITATING).play();
    let bob = play.join("Bob");
    play.act(bob, &pick("rest"));
    play.begin("meditate");
    play.reload(Vec::new()).unwrap();
    assert_eq!(play.turns(), ["meditate Cancelled [meditate] rules_changed"]);
    assert_eq!(play.client(bob).activities(), ["rest"]);
}

#[test]
fn bad_rules_are_refused_by_key() {
    let mut play = standard().play();
    for (key, value) in [
        ("activities.rest.costs", "['rest.tock']"),
        ("activities.rest.does", "'search'"),
        ("activities.inspect.does", "'stay'"),
        ("searches.gathering.finds", "[]"),
        ("searches.gathering.every_s", "0"),
        ("discovery.radius_pixels", "9000"),
        ("discovery.pixels_per_cell", "0"),
        ("paths.lattice_m", "nan"),
    ] {
        let layer = RuleLayer::new("test.toml", format!("rules.activity.{key} = {value}"));
        let error = play.reload(vec![layer]).unwrap_err().to_string();
        assert!(error.contains(key), "{error}");
    }
}

#[test]
fn an_admin_picks_for_a_player_and_draws_layers() {
    let mut rules = land(0.2);
    rules.page_bytes = 100_000;
    let mut play = rules.play();
    assert!(play.command("activities").contains("gathering.search"));
    assert!(play.command("layers").contains("slope"));
    play.command("Activity Rest Alice");
    assert_eq!(play.doing(), "rest");
    play.command("Activity travel 3 -4 Alice");
    play.advance(4.0);
    assert!(play.position().distance([3.0, 0.0, -4.0].into()) < 0.03);
    for (line, error) in [
        ("Activity rst Alice", "rest"),
        ("Activity travel Alice", "no_destination"),
        ("Activity travel 900 0 Alice", "off_the_map"),
        ("layer plant", "plants"),
    ] {
        let reply = play.try_command(line);
        assert!(reply.starts_with("error:") && reply.contains(error), "{line}: {reply}");
    }
    let mut cell = |line: &str, at: usize| {
        play.json(line)["rows"][at]["hex"].as_str().unwrap()[at * 2..][..2].to_owned()
    };
    assert_eq!([cell("layer water", 0), cell("layer height", 0)], ["33", "00"]);
    assert_eq!([cell("layer water Alice", 64), cell("layer water Alice", 0)], ["33", "--"]);
}
