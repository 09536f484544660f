//! Two modules that choose one name.

use std::io::{self, Read, Seek};

use lambeer_sim::commands::{Command, Reply};
use lambeer_sim::messages::Rain;
use lambeer_sim::{Blueprint, Data, Game, Map, Plugin, Setup};
use lambeer_testkit::{Arrange, standard};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Coins(u32);

impl Data for Coins {
    const NAME: &'static str = "score";
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Kills(u32);

impl Data for Kills {
    const NAME: &'static str = "score";
}

type Declare = fn(&mut Setup<()>);

fn module(name: &'static str, declare: Declare) -> Plugin {
    Plugin::new(name, move |setup: &mut Setup<()>| {
        declare(setup);
        Ok(())
    })
}

/// Makes a game of the modules `bank` and `arena`. Returns what it logged, or its error.
fn start(bank: Declare, arena: Declare) -> Result<String, String> {
    let mut file = tempfile::tempfile().unwrap();
    let log = tracing_subscriber::fmt().with_writer(file.try_clone().unwrap()).finish();
    let blueprint = Blueprint::new(Map::flat(), [module("bank", bank), module("arena", arena)]);
    tracing::subscriber::with_default(log, || Game::new(blueprint)).map_err(|error| error.to_string())?;
    file.rewind().unwrap();
    Ok(io::read_to_string(file.by_ref()).unwrap())
}

fn keep<T: Data>(setup: &mut Setup<()>) {
    setup.data::<T>();
}

#[test]
fn two_types_of_data_with_one_name_are_refused_and_one_type_may_be_shared() {
    let error = start(keep::<Coins>, keep::<Kills>).unwrap_err();
    assert!(error.starts_with("the modules `bank` and `arena` both declare the data `score`"), "{error}");
    assert!(error.contains("Coins") && error.contains("Kills"), "{error}");
    assert_eq!(start(keep::<Coins>, keep::<Coins>).as_deref(), Ok(""));
}

#[test]
fn an_action_or_a_command_that_is_taken_twice_is_refused_without_a_panic() {
    let both: Declare = |setup| {
        setup.action(|_, _, _, _: Rain| Ok(()));
        setup.command(Command::cheat("Score", "Scores."), (), |_, _, ()| Ok(Reply::changed("score", 0, 1)));
    };
    let error = start(both, both).unwrap_err();
    let lines: Vec<_> = error.lines().collect();
    assert!(lines[0].starts_with("the modules `bank` and `arena` both declare the action `"), "{error}");
    assert!(lines[1].starts_with("the modules `bank` and `arena` both declare the command `"), "{error}");
}

#[test]
fn a_clash_that_only_hides_something_gets_a_warning() {
    let stat_line: Declare = |setup| setup.stat_line("score", |_, _, _| 1.into());
    let state: Declare = |setup| setup.owner_state(|_, _, _| Rain { percent: 1 });
    let near: Declare = |setup| setup.thing_kind("safe", 1.0);
    let far: Declare = |setup| setup.thing_kind("safe", 9.0);
    for (bank, arena, what) in [
        (stat_line, stat_line, "stat line `score`"),
        (state, state, "state `"),
        (near, far, "kind of thing `safe`"),
    ] {
        let log = start(bank, arena).unwrap();
        assert!(log.contains(&format!("the modules `bank` and `arena` both declare the {what}")), "{log}");
    }
    assert_eq!(start(near, near).as_deref(), Ok(""));
}

#[test]
fn a_module_cannot_take_the_name_of_another_or_of_the_catalogue() {
    for name in ["bank", "catalogue"] {
        let blueprint = Blueprint::new(Map::flat(), [module("bank", |_| {}), module(name, |_| {})]);
        assert_eq!(
            Game::new(blueprint).err().unwrap().to_string(),
            format!("two modules are named `{name}`")
        );
    }
}

#[test]
fn a_command_that_is_newer_than_the_first_release_gives_way_to_a_modules() {
    let own: Declare = |setup| {
        for name in ["near", "history", "take", "things"] {
            setup.command(Command::query(name, "Is the bank's."), (), |_, _, ()| {
                Ok(Reply::changed("bank", 0, 1))
            });
        }
    };
    let mut game = lambeer_sim::harness::Harness::new(Blueprint::new(Map::flat(), [module("bank", own)]));
    assert_eq!(["near", "history", "take", "things"].map(|line| game.try_command(line)), ["bank 0 -> 1"; 4]);
}

#[test]
fn a_module_keeps_an_item_that_the_game_has_since_gained() {
    let orchard = module("orchard", |setup| {
        let items = r#"{ "Berries": { "label": "Orchard berries", "kg": 0.5 } }"#;
        setup.items(&lambeer_sim::serde_json::from_str(items).unwrap()).unwrap();
    });
    let mut blueprint = standard();
    blueprint.modules.push(orchard);
    let mut play = blueprint.play();
    play.give("Berries", 1);
    assert_eq!(play.json("stats")["weight_kg"], 0.5);
}

#[test]
fn an_item_that_cannot_stand_in_for_a_built_in_one_is_refused_at_its_own_key() {
    for (id, problem) in [("PistolRound", "which no longer fit"), ("berries", "ids ignore case")] {
        let mut blueprint = standard();
        blueprint.modules.push(Plugin::new("orchard", move |setup: &mut Setup<()>| {
            let items = format!(r#"{{ "{id}": {{ "label": "Mine", "kg": 0.5 }} }}"#);
            setup.items(&lambeer_sim::serde_json::from_str(&items).unwrap())
        }));
        let error = Game::new(blueprint).map(drop).unwrap_err().to_string();
        assert!(error.contains(&format!("items.{id}")) && error.contains(problem), "{error}");
    }
}

#[test]
fn a_hosts_effects_keep_their_plain_names_and_a_clash_names_both_modules() {
    let with_effect = |id: &str| {
        let effect = "category = 'x', severity = 0, label = 'X', icon = 'X', description = 'X.', \
                      consequence = 'X.', remedy = 'X.', lasts = 'permanent'";
        Game::new(standard().rule(&format!("rules.survival.effects.{id} = {{ {effect} }}"))).map(drop)
    };
    for id in ["calm", "strength", "endurance", "scouting"] {
        with_effect(id).unwrap();
    }
    let error = with_effect("downed").unwrap_err().to_string();
    assert!(
        error.contains("downed.toml") && error.contains("the module `survival` has an effect"),
        "{error}"
    );
}
