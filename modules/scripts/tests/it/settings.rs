//! A script's settings, in the rules' layers.

use lambeer_sim::Game;

use crate::*;

const SHOP: &str = "local settings = lambeer.settings({
        greeting = 'Hi', wait = { days = 1, hours = 2 }, stall = vector.zero,
        stock = { { item = 'Cloth', price = 1 }, { item = 'Knife', price = 5, is_rare = true } },
    })
    lambeer.command('shown', '', function(words) return { settings[words[1]] } end)";

fn checked(settings: &str) -> Result<(), String> {
    let mut blueprint = blueprint(&[("shop", SHOP), ("bare", "-- It has no settings.")], settings);
    blueprint.is_strict = true;
    Game::new(blueprint).map(drop).map_err(|error| error.to_string())
}

#[test]
fn tables_are_merged_and_lists_replaced_and_a_reload_applies_them() {
    let (mut game, _) = with_all(&[("shop", SHOP)]);
    let settings = "[rules.scripts.settings.shop]
        WAIT.hours = 9\nstall = [1, 2, 3]\nstock = [{ item = 'Rifle', price = 50 }]";
    game.reload(rules(&[("shop", SHOP)], settings)).unwrap();
    let shown = ["greeting", "wait", "stall", "stock"].map(|key| game.try_command(&format!("shown {key}")));
    assert_eq!(
        shown,
        [r#"["Hi"]"#, r#"[{"days":1,"hours":9}]"#, "[[1.0,2.0,3.0]]", r#"[[{"item":"Rifle","price":50}]]"#]
    );
    has(game.try_command("script show shop"), r#"settings.wait = {"days":1,"hours":9}"#);
}

#[test]
fn check_names_the_line_and_the_key_of_a_mistake() {
    assert_eq!(checked(""), Ok(()));
    for (line, error) in [
        ("shop.greting = 'x'", "shop.greting: the script has no such setting; did you mean `greeting`?"),
        ("shop.wait.days = 'two'", "shop.wait.days: must be a number, not text in quotes"),
        ("shop.stall = [1, 2]", "shop.stall: must be a position"),
        ("shop.stock = [{ item = 'Rifle' }]", "shop.stock[0]: it needs a `price`"),
        (
            "shop.stock = [{ item = 'Rifle', price = 1, rare = true }]",
            "shop.stock[0].rare: the script has no such setting",
        ),
        ("bare.x = 1", "bare.x: that script has no settings"),
        ("shopp.greeting = 'x'", "shopp: there is no such script; did you mean `shop`?"),
    ] {
        let found = checked(&format!("[rules.scripts.settings]\n{line}")).unwrap_err();
        has(found, &format!("server.toml, line 2: rules.scripts.settings.{error}"));
    }
}

#[test]
fn a_mistake_in_them_fails_only_that_script_at_a_start() {
    let mut game = Harness::new(blueprint(&[("shop", SHOP)], "rules.scripts.settings.shop.greeting = 1"));
    assert_eq!(row(&mut game, "shop")["state"], "failed");
}
