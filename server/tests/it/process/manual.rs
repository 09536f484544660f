//! The manual's lists of commands and settings, against the program's own.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use super::Server;

/// Returns the cells of each row of a page's tables that starts with code.
fn rows(page: &str) -> impl Iterator<Item = Vec<&str>> {
    page.lines()
        .filter_map(|line| Some(line.strip_prefix("| ")?.split(" | ").collect()))
        .filter(|cells: &Vec<&str>| cells[0].starts_with('`'))
}

fn code(cell: &str) -> impl Iterator<Item = &str> {
    cell.split('`').skip(1).step_by(2)
}

#[test]
fn it_lists_every_command_and_no_other() {
    let name = |usage: &str| usage.trim_start_matches("Lambeer.").split(' ').next().unwrap().to_owned();
    let page = include_str!("../../../../docs/admins/commands.md");
    let listed: BTreeSet<_> = rows(page).flat_map(|cells| code(cells[0])).map(name).collect();

    let server = Server::start(&[]);
    let mut real = BTreeSet::from(["quit", "exit"].map(str::to_owned));
    for page in 1..=server.json("help")["pages"].as_u64().unwrap_or(1) {
        let commands = server.json(&format!("help --page {page}"))["commands"].take();
        real.extend(
            commands.as_array().unwrap().iter().map(|command| name(command["usage"].as_str().unwrap())),
        );
    }
    assert_eq!(listed, real);
}

#[test]
fn it_lists_every_setting_with_its_default() {
    let mut listed = BTreeMap::new();
    for cells in rows(include_str!("../../../../docs/hosts/settings.md")) {
        // A default that is given in words is no value.
        let is_value = cells[1].starts_with('`') || cells[1].parse::<u64>().is_ok();
        listed.extend(
            code(cells[0]).map(|key| (key, if is_value { cells[1].trim_matches('`') } else { "(not set)" })),
        );
    }

    // Jobs and webhooks have no values until a host names one.
    listed.retain(|key, _| !key.contains(".NAME."));

    let output =
        Command::new(env!("CARGO_BIN_EXE_lambeer-server")).arg("settings").env_clear().output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    let lines = text.lines().filter(|line| !line.starts_with("rules."));
    let real = lines.map(|line| line.split_once(" # ").unwrap().0.trim().split_once(" = ").unwrap());
    assert_eq!(listed, real.map(|(key, value)| (key, value.trim_matches('"'))).collect());
}
