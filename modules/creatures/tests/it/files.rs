//! Species as data: adding one, getting one wrong, and changing them during play.

use lambeer_sim::rules::RuleLayer;
use lambeer_sim::{Game, Stat};
use lambeer_testkit::{Arrange, near, strictly};

use super::{Admin, Fighting, exact, island};

/// Returns the example of the manual, so that it is known to work.
fn wolf() -> &'static str {
    let manual = include_str!("../../README.md");
    let blocks = manual.split("```toml").skip(1).filter_map(|block| block.split("```").next());
    { blocks }.find(|block| block.contains("species.wolf")).unwrap()
}

#[test]
fn the_manuals_wolf_hunts_and_can_be_shot_and_skinned() {
    let mut play = strictly(exact().rule(wolf())).play();
    play.arm("Pistol");
    let id = play.make("wolf", 0.0, -10.0);
    near(play.shoot(id, 0.85), 24.0);
    play.advance(2.5);
    near(play.get(Stat::Health), 88.0);
    play.command(&format!("Strike {id} 100"));
    assert_eq!(play.things("carcass").len(), 1);
}

#[test]
fn a_reload_keeps_each_creature_of_its_species_and_removes_those_whose_species_is_gone() {
    let mut play = exact()
        .rule("rules.creatures.species.boar.health = 120")
        .rule(&wolf().replace("wolf", "aardwolf"))
        .play();
    let [_, walker] = ["aardwolf", "walker"].map(|species| play.make(species, 0.0, -20.0));
    play.advance(1.0);
    play.reload(vec![RuleLayer::new(
        "test.toml",
        "rules.creatures.species.walker = { health = 40, label = 'Shambler' }",
    )])
    .unwrap();
    play.advance(1.0);
    assert_eq!(
        (play.creatures().len(), play.health(walker), play.state(walker)),
        (1, 40.0, "chasing".into())
    );
    let mirror = play.client(play.alice);
    let names: Vec<_> = mirror
        .entities()
        .filter_map(|it| mirror.public(it))
        .map(|lambeer_sim::messages::Profile { name }| name)
        .collect();
    assert_eq!(names, ["Shambler"]);
}

#[test]
fn a_mistake_is_refused_with_its_key_and_its_cause() {
    for (rule, expected) in [
        (
            "species.walker.shape = 'uprigth'",
            "walker.shape: there is no shape `uprigth`; did you mean `upright`?",
        ),
        ("species.walker.zones.haed.factor = 2", "has no such zone; did you mean `head`?"),
        ("species.walker.health = 0", "must be from 1 to"),
        ("species.walker.label = ''", "1 to 32 bytes"),
        ("species.walker.suffers = ['bleding']", "did you mean `bleeding`?"),
        ("species.walker.loot.table = [['Clotth', 1, 1]]", "did you mean `Cloth`?"),
        ("species.brute.boss.buff = 'brute_slayr'", "did you mean `brute_slayer`?"),
        ("species.brute.charge.from_m = 30", "must be less than `to_m`"),
        ("species.deer.meat.tool = 'Knive'", "did you mean `Knife`?"),
        ("habitats.wild.species.walkr = 1", "did you mean `walker`?"),
        ("habitats.wild.species.brute = 1", "a boss lives at a `lair` site"),
        ("shapes.upright = []", "from 1 to 10 capsules"),
    ] {
        let error = Game::new(exact().rule(&format!("rules.creatures.{rule}"))).err().unwrap().to_string();
        assert!(error.starts_with("test.toml") && error.contains(expected), "{error}");
    }
}

#[test]
fn one_mistake_in_a_new_species_is_reported_once() {
    let error = Game::new(exact().rule(&wolf().replace("hostile", "angry"))).err().unwrap().to_string();
    assert!(error.contains("`angry`") && !error.contains("habitats"), "{error}");
}

#[test]
fn a_rule_that_can_do_nothing_is_doubted() {
    for (rule, expected) in [
        ("habitats.wild.tags = ['feild']", "did you mean `field`?"),
        ("species.walker.zones.head.open = { while = 'screaming', factor = 2 }", "has no `scream`"),
    ] {
        let rules = || island().rule(&format!("rules.creatures.{rule}"));
        let error = Game::new(strictly(rules())).err().unwrap().to_string();
        assert!(error.contains(expected), "{error}");
        assert!(Game::new(rules()).is_ok());
    }
}

#[test]
fn a_host_can_reword_the_refusal_for_want_of_a_tool() {
    let mut play = exact().rule("rules.catalogue.refusals.missing_tool = 'No blade.'").play();
    let id = play.make("deer", 0.0, -1.0);
    play.command(&format!("Strike {id} 200"));
    let thing = play.things("carcass")[0];
    let alice = play.alice;
    play.act(alice, &lambeer_sim::messages::Interact { thing });
    assert_eq!(play.explanations(alice).pop().unwrap().text, "No blade. (Knife)");
}

#[test]
fn a_command_with_a_mistake_makes_nothing() {
    let mut play = exact().solid([-20.0, 0.0, -90.0], [20.0, 3.0, -50.0]).play();
    for (line, expected) in [
        ("Creature walkr 0 0 0", "did you mean `walker`?"),
        ("Creature walker 9999 0 0", "off the map"),
        ("Creature walker 0 0 0 0", "COUNT must be"),
        ("Creature walker NaN 0 0", "X must be"),
        ("Creature walker 0 0 -70", "can stand"),
        ("Creature brute 0 0 0 201", "room for 200"),
        ("Strike 7 10", "there is no creature #7"),
        ("creatures why Bob", "CREATURE-ID is"),
    ] {
        let reply = play.try_command(line);
        assert!(reply.starts_with("error:") && reply.contains(expected), "{line}: {reply}");
    }
    assert!(play.creatures().is_empty());
}

#[test]
fn loot_fits_the_smaller_stacks_that_a_host_has_made() {
    let rules =
        "[rules]\ncatalogue.items.Antibiotic.stack = 1\ninventory.loot.tables.medical = [['Medkit', 1, 1]]
        creatures.species.walker.loot = { rolls = 10, table = [['Antibiotic', 1, 5]] }";
    let mut play = strictly(exact().rule(rules)).play();
    let id = play.make("walker", 0.0, -1.0);
    play.command(&format!("Strike {id} 100"));
    assert_eq!(play.json("audit items")["present"], 10);
}
