//! A designer's plan, and its mistakes.

use super::*;

fn mistake_in(text: &str) -> String {
    Plan::read(Some(("plan.toml".into(), text.into()))).err().expect("it is refused")
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let misspelt = mistake_in("[duels]\nruns = 2\nranges = [5]\n");
    assert!(
        misspelt.starts_with("plan.toml, line 3: duels.ranges:") && misspelt.contains("ranges_m"),
        "{misspelt}"
    );
    for (text, key) in [("duels.runs = 0", "duels.runs"), ("profiles.x.gait = 'fly'", "profiles.x.gait")] {
        assert!(mistake_in(text).starts_with(&format!("plan.toml: {key}:")), "{}", mistake_in(text));
    }
}

#[test]
fn a_profile_can_be_left_out_and_a_misspelt_one_is_refused() {
    let refusal =
        |name: &str| plan(Section::Survival, "profiles.fed = false").only(&[], &[name.into()]).err();
    assert_eq!(refusal("IDLE"), None);
    assert!(refusal("fed").is_some());
    assert_eq!(refusal("joging").unwrap(), "there is no profile `joging`; did you mean `jogging`?");
}

#[test]
fn a_name_that_the_rules_lack_gets_a_warning() {
    let report = figures(standard, plan(Section::Duels, "duels.weapons = ['Pistl']"));
    assert!(
        report["warnings"][0]
            .as_str()
            .unwrap()
            .ends_with("there is no weapon `Pistl`; did you mean `Pistol`?")
    );
}

#[test]
fn any_module_can_be_disabled() {
    let small = "survival = { longest_s = 60, tick_rate = 2 }\nprofiles.bloody.runs = 1\nloot.runs = 1\ncrops.longest_s = 60
        duels = { weapons = ['Rifle'], zones = ['head'], ranges_m = [5], runs = 1, longest_s = 1 }
        raids = { weapons = ['Knife', 'TimedCharge'], longest_s = 1 }";
    for module in ["combat", "building", "inventory", "movement", "survival", "creatures", "farming"] {
        let rules = || {
            let mut blueprint = standard();
            blueprint.disabled.push(module.into());
            blueprint
        };
        let report = figures(rules, Plan::read(Some(("plan.toml".into(), small.into()))).unwrap());
        assert_eq!(report["survival"][0]["profile"], "idle", "{module}");
        assert_eq!(report["duels"][0].is_null(), module == "combat");
        assert_eq!(report["raids"][0].is_null(), module == "building");
    }
}
