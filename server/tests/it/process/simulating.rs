//! The task `simulate`, and the manual's page that uses it.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::tempdir;

use super::configuring::task;

fn read_json(file: &Path) -> Value {
    serde_json::from_str(&fs::read_to_string(file).unwrap()).unwrap()
}

#[test]
fn it_shows_two_sets_of_rules_and_writes_only_its_reports() {
    let folder = tempdir().unwrap();
    let faster = "rules.survival.effects.bleeding.does.per_minute.health=-10";
    let flags = format!(
        "--set rcon.password=never-shown --profile bleeding --versus-set {faster} --json a.json --html a.html"
    );
    let (code, said) = task(folder.path(), &format!("simulate {flags}"));
    assert_eq!(code, Some(0), "{said}");
    let death = said.lines().find(|line| line.starts_with("Minutes until / death / bleeding")).unwrap();
    assert!(death.split_whitespace().rev().take(2).eq(["10.0", "20.0"]), "{said}");
    assert_eq!(read_json(&folder.path().join("a.json"))["sets"][1]["rules"], faster);
    let page = fs::read_to_string(folder.path().join("a.html")).unwrap();
    assert!(page.contains("<svg") && !page.contains("never-shown"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn a_mistake_in_the_plan_or_in_either_set_is_bad_usage() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("plan.toml"), "\u{feff}[duels]\r\nruns = 'many'\r\n").unwrap();
    for (flags, cause) in [
        ("--plan plan.toml", "plan.toml, line 2: duels.runs"),
        ("--plan absent.toml", "absent.toml"),
        ("--profile idel", "did you mean `idle`?"),
        ("--only duel", "duels"),
        ("--versus-preset casul", "casual"),
        ("--versus-set rules.combat.pvp=7", "rules.combat.pvp"),
    ] {
        let (code, said) = task(folder.path(), &format!("simulate {flags}"));
        assert!(code == Some(2) && said.contains(cause), "{flags}: {said}");
    }
}

#[test]
fn the_manuals_additions_are_valid_and_give_the_figures_that_it_shows() {
    let page = include_str!("../../../../docs/hosts/change-the-game.md");
    let blocks = page.split("```toml\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    let (rules, plans): (Vec<_>, Vec<_>) = blocks.partition(|block| block.starts_with("[rules."));
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("mine.toml"), rules.concat()).unwrap();
    fs::write(folder.path().join("plan.toml"), plans.concat()).unwrap();
    let sources = "--config mine.toml --set world.map=island";
    assert_eq!(task(folder.path(), &format!("check {sources}")).0, Some(0));

    let (code, said) = task(
        folder.path(),
        &format!("simulate {sources} --plan plan.toml --only duels,warnings --json a.json"),
    );
    assert_eq!(code, Some(0), "{said}");
    let report = read_json(&folder.path().join("a.json"));
    assert_eq!(report["sets"][0]["warnings"], json!(["nothing gives Table on this map"]));
    let shown: Vec<_> = page
        .lines()
        .filter(|line| line.starts_with("Revolver at") || line.starts_with("Hits to kill"))
        .collect();
    assert!(shown.len() > 3);
    for line in shown {
        assert!(said.contains(line), "the manual shows\n{line}\nbut it says\n{said}");
    }
}
