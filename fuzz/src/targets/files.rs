//! The host's files: the settings, the rules, and a saved world.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use lambeer_settings::{Settings, Sources};
use lambeer_sim::Game;
use lambeer_sim::harness::Harness;
use lambeer_sim::host::prelude::*;
use lambeer_sim::host::save::{Record, Stored};
use lambeer_sim::rules::RuleLayer;
use lambeer_sim::serde_json::{self, Value};

use super::tamper::{CHANGE_BYTES, change};
use super::{Target, scene, script, steps};

pub(super) const SETTINGS: Target = Target { name: "settings", run: run_settings, seeds: settings_seeds };
pub(super) const RULES: Target = Target { name: "rules", run: run_rules, seeds: unchanged };
pub(super) const SAVE: Target = Target { name: "save", run: run_save, seeds: unchanged };

const FILE: u8 = 0;
const VARIABLE: u8 = 1;
const FLAG: u8 = 2;

/// More changes than this are seldom all allowed.
const MAX_CHANGES: usize = 2;

fn run_settings(input: &[u8]) -> bool {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut sources = Sources::default();
    for (step, bytes) in steps(input) {
        let text = String::from_utf8_lossy(bytes).into_owned();
        match (step % 3, text.split_once('=')) {
            (FILE, _) => {
                std::fs::write(&file, bytes).unwrap();
                sources.file = Some(file.path().into());
            }
            (VARIABLE, Some((name, value))) => sources.environment.push((name.into(), value.into())),
            _ => sources.sets.push(text),
        }
    }
    sources.warnings();
    // This one reads no folder that the input names.
    let is_for_a_tool =
        Settings::load_for_tool(&sources).is_ok_and(|settings| settings.world.rules.is_none());
    is_for_a_tool
        && Settings::load_explained(&sources)
            .is_ok_and(|(_, all)| all.iter().all(|it| !it.shown().is_empty()))
}

fn settings_seeds() -> Vec<Vec<u8>> {
    let file = "[game]\nname = 'Mine'\nmax_players = 9\nbind = '[::]:1'\n[rules.chat]\nburst = 2\n\
                [jobs.a]\nat = '0 4 * * MON-FRI'\nrun = 'save'\nwarn_before = ['5m', '10s']\n\
                [webhooks.b]\nurl = 'https://example.com/a'\nkinds = ['death']\nformat = 'json'\n";
    let steps = [(FILE, file), (VARIABLE, "LAMBEER_GAME__QUEUE=3"), (FLAG, "modules.disabled=chat,sleep")];
    vec![script(steps.map(|(step, text)| (step, text.into())))]
}

fn unchanged() -> Vec<Vec<u8>> {
    vec![Vec::new()]
}

fn changes(input: &[u8]) -> impl Iterator<Item = [u8; CHANGE_BYTES]> {
    input.as_chunks().0.iter().copied().take(MAX_CHANGES)
}

/// Every rule, as a tree.
static RULE_TREE: LazyLock<Value> = LazyLock::new(|| {
    let files = scene::blueprint().rule_files().unwrap().into_iter();
    files.map(|(module, text)| (module, toml::from_str::<Value>(&text).unwrap())).collect()
});

/// Rules that are allowed must make a game that can be played.
fn run_rules(input: &[u8]) -> bool {
    let mut tree = RULE_TREE.clone();
    let changed = changes(input).filter_map(|it| Some(change(&mut tree, it)?.split('/').nth(1)?.to_owned()));
    let modules = Vec::from_iter(changed);
    let files: BTreeMap<_, _> =
        modules.iter().map(|module| (module, toml::to_string(&tree[module]))).collect();
    let mut blueprint = scene::blueprint();
    blueprint.rules.extend(
        files.into_iter().filter_map(|(module, text)| Some(RuleLayer::file(module, "fuzz", text.ok()?))),
    );
    let Ok(mut game) = Game::new(blueprint).map(Harness::of) else { return false };
    scene::play_everything(&mut game);
    scene::assert_sound(&mut game);
    true
}

/// A world that has some of everything.
static SAVED: LazyLock<Vec<Record>> = LazyLock::new(|| {
    let mut game = Harness::new(scene::blueprint());
    scene::play_everything(&mut game);
    let mut stored = Stored::default();
    stored.apply(game.game().checkpoint());
    stored.into_records()
});

/// A damaged save must be refused, or else play.
fn run_save(input: &[u8]) -> bool {
    let mut rows: Value =
        SAVED.iter().map(|row| serde_json::from_str::<Value>(row.json.as_ref().unwrap()).unwrap()).collect();
    changes(input).for_each(|it| _ = change(&mut rows, it));
    let records = SAVED.iter().zip(rows.as_array().unwrap());
    let records = records.map(|(row, json)| Record::stored(row.table, row.id, json.to_string()));
    Game::open(scene::blueprint(), records.collect())
        .map(|game| scene::play_everything(&mut Harness::of(game)))
        .is_ok()
}
