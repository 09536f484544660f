//! The plugins that ship, and the runner of their tests.

use std::collections::BTreeMap;

use lambeer_scripts::Source;
use lambeer_scripts::shipped::{PLUGINS, TEMPLATE};
use lambeer_scripts::testing::{self, Outcome};
use lambeer_testkit::standard;

fn run(name: &str, source: &str, tests: &str) -> Result<Vec<Outcome>, String> {
    let scripts = BTreeMap::from([(name.to_owned(), Source::Text(source.to_owned()))]);
    testing::run(&standard(), &scripts, name, tests)
}

fn failures(source: &str, tests: &str) -> Vec<Option<String>> {
    run("mine", source, tests).unwrap().into_iter().map(|outcome| outcome.failure).collect()
}

#[test]
fn each_passes_its_own_tests() {
    assert_eq!(PLUGINS.len(), 6);
    let mut failed = Vec::new();
    for plugin in PLUGINS {
        let outcomes = run(plugin.name, plugin.source, plugin.tests).unwrap();
        assert!(outcomes.len() >= 4, "{}", plugin.name);
        failed.extend(outcomes.into_iter().filter(|outcome| outcome.failure.is_some()));
    }
    assert!(failed.is_empty(), "{failed:#?}");
}

#[test]
fn a_new_script_passes_the_tests_that_it_comes_with() {
    let [source, tests] = [TEMPLATE.source, TEMPLATE.tests].map(|text| text.replace("NAME", "mine"));
    assert_eq!(failures(&source, &tests), [None, None]);
}

#[test]
fn a_failure_names_its_line_and_leaves_the_other_tests_to_run() {
    let tests = r#"test("wrong", function()
        expect({ 1, 2 }, { 1, 3 })
    end)
    test("endless", function() while true do end end)
    test("the script's fault", function() game.join("Alice") end)
    test("right", function() expect({ a = 1, b = 2 }, { b = 2, a = 1 }) end)"#;
    let found = failures("\nlambeer.on('joined', function(event) event.player:give('Bandag') end)", tests);
    assert_eq!(found[0].as_deref(), Some("mine.test.luau:2: expect: got [1,2], and not [1,3]"));
    assert!(found[1].as_ref().unwrap().starts_with("mine.test.luau:4: it ran too long"));
    let fault = found[2].as_ref().unwrap();
    assert!(
        fault.contains("mine.luau:2: Player:give: there is no item `Bandag`; did you mean `Bandage`?"),
        "{fault}"
    );
    assert_eq!(found[3], None);
}

#[test]
fn a_script_that_does_not_load_fails_every_test_and_tests_that_do_not_load_are_an_error() {
    assert!(
        failures("local = 1", "test('any', function() end)")[0].as_ref().unwrap().contains("mine.luau:1:")
    );
    assert!(
        run("mine", "", "\ngame.join('Alice')")
            .unwrap_err()
            .starts_with("mine.test.luau:2: this belongs inside")
    );
}

#[test]
fn a_test_can_try_a_ban_on_building_and_read_the_history_after_a_restart() {
    let source =
        "lambeer.review('access', function(it) return it.intent ~= 'build' or it.position.x < 50 end)
        lambeer.on('started', function() lambeer.record('up') end)";
    let tests = "test('it', function()
        local alice = game.join('Alice')
        expect({ alice:may_build(vector.create(49, 0, 0)), alice:may_build(vector.create(51, 0, 0)) }, { true, false })
        game.restart()
        expect(#game.admin('history kind script.mine --json').entries, 2)
    end)";
    assert_eq!(failures(source, tests), [None]);
}
