//! The terminal's tables and the page, for one set of rules and for two.

use super::*;

const PISTOL: &str = "[duels]\nweapons = ['Pistol']\ntargets = ['player', 'walker']\nzones = ['head', 'torso']\nranges_m = [5, 50]";

fn reports(sets: &[&str]) -> Reports {
    let plan = plan(Section::Duels, PISTOL);
    let sets = sets.iter().map(|changes| (format!("<b>{changes}"), report(with(changes), &plan))).collect();
    Reports::new(plan, sets)
}

fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn the_terminal_has_a_row_for_each_range() {
    let text = words(&reports(&[""]).text());
    assert!(
        text.contains("Hits to kill: walker head torso Pistol at 5 m 2 in 0.13 s 5 in 0.60 s Pistol at 50 m"),
        "{text}"
    );
}

#[test]
fn two_sets_differ_only_where_a_rule_has_its_effect() {
    let both = reports(&["", "rules.creatures.species.walker.health = 160"]);
    let json: Value = serde_json::from_str(&both.json()).unwrap();
    let differences = json["differences"].as_array().unwrap();
    assert!(
        differences.iter().all(|it| it["name"].as_str().unwrap().starts_with("Hits to kill: walker")),
        "{differences:?}"
    );
    // Two shots to the head still do.
    let text = words(&both.text());
    assert!(
        text.contains("walker / Pistol at 5 m / torso 5 in 0.60 s 7 in 0.90 s")
            && !text.contains("5 m / head"),
        "{text}"
    );

    let page = both.html();
    assert!(page.contains("<td class=differs>5 in 0.60 s<br>→ 7 in 0.90 s") && page.contains("class=dashed"));
    assert!(page.contains("&lt;b&gt;rules.creatures") && !page.contains("<b>rules"));
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let on = |threads| {
        let plan = plan(
            Section::Duels,
            "duels = { weapons = ['Pistol', 'Shotgun', 'Rifle'], targets = ['deer'], ranges_m = [25], runs = 3 }",
        );
        let report = lambeer_balance::simulate(&standard, &plan, threads).unwrap();
        Reports::new(plan, vec![(String::new(), report)]).json()
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn a_change_in_how_often_something_comes_is_a_difference() {
    let changes = "survival = { longest_s = 660, tick_rate = 2 }\nprofiles.bloody.runs = 40";
    let plan = plan(Section::Survival, changes).only(&[], &["bloody".into()]).unwrap();
    // The one check comes after ten minutes, and its chance goes from 0.1 to 0.5.
    let differences = report(with("rules.survival.infection.protection = 0.008"), &plan)
        .differences(&report(with("rules.survival.infection.protection = 0"), &plan));
    assert_eq!(Vec::from_iter(differences.iter().map(|it| &it.name)), ["Minutes until / infection / bloody"]);
}
