//! Scripts in a game with two players: any source at all, and any calls of the API with awkward values.

use std::collections::BTreeMap;

use lambeer_scripts::shipped::{PLUGINS, TEMPLATE};
use lambeer_scripts::{Source, documented, layer};
use lambeer_sim::host::journal::Replay;
use lambeer_sim::host::prelude::*;
use lambeer_sim::messages::Say;

use super::{Target, scene};

pub(super) const SOURCE: Target = Target { name: "script", run: run_source, seeds: source_seeds };
pub(super) const CALLS: Target = Target { name: "script_calls", run: run_calls, seeds: call_seeds };

/// Plays a moment of a game that has this script, and replays that. Returns whether the script still runs.
fn play(source: String) -> bool {
    let mut blueprint = scene::blueprint();
    blueprint.journal = true;
    blueprint.rules = vec![layer(&BTreeMap::from([("it".to_owned(), Source::Text(source))]))];
    let (mut game, _, bob) = scene::stage(blueprint);
    game.game().time_with(std::time::Instant::now);
    for line in ["Creature walker 0 0 5", "go", "Damage 5 Alice", "script show it", "script data it --json"] {
        let reply = game.try_command(line);
        assert!(reply.len() <= 4000, "{line}: {reply}");
        game.step();
    }
    if game.seat(bob).closed.is_none() {
        game.act(bob, &Say { text: "/kit starter".into() });
    }
    scene::assert_sound(&mut game);
    let mut replay = Replay::new(scene::blueprint());
    for piece in game.game().take_journal() {
        replay.run(&piece, u32::MAX).unwrap();
    }
    assert_eq!(replay.game().unwrap().hash(), game.game().hash());
    game.json("scripts")["scripts"][0]["state"] == "running"
}

fn run_source(input: &[u8]) -> bool {
    play(String::from_utf8_lossy(input).into_owned())
}

fn source_seeds() -> Vec<Vec<u8>> {
    let short = [
        "for k, v in { a = [[do]], `{ 1 } in` } do --[==[ in ]==] print(k, v) end",
        "lambeer.review('hit', function(hit) hit.damage *= 2 return ('x'):rep(9):find('x+') == 1 end)",
        "lambeer.command('go', '', function() local t = table.create(99, 'x') table.sort(t) return { t } end)",
        "lambeer.store.version(2, print) lambeer.every(0, function() lambeer.store.set('k', { [2] = vector.one }) end)",
    ];
    PLUGINS.iter().chain([&TEMPLATE]).map(|plugin| plugin.source).chain(short).map(Vec::from).collect()
}

/// What an argument may be, as Luau.
const VALUES: &[&str] = &[
    "nil",
    "true",
    "0",
    "1",
    "-1",
    "0.5",
    "30",
    "1e9",
    "1e300",
    "0/0",
    "math.huge",
    "''",
    "'Bandage'",
    "'Rifle'",
    "'Water'",
    "'Table'",
    "'walker'",
    "'brute'",
    "'bleeding'",
    "'health'",
    "'bed'",
    "'corpse'",
    "'bird'",
    "'charge'",
    "'tree'",
    "'it'",
    "'t'",
    "'Alice'",
    "'#0'",
    r"'\255\0\n'",
    "('é'):rep(9999)",
    "vector.zero",
    "vector.create(3, 0, -1)",
    "vector.create(500, -99, 500)",
    "vector.one * 1e30",
    "vector.one / 0",
    "alice",
    "bob",
    "creature",
    "thing",
    "item",
    "last",
    "print",
    "{}",
    "looped",
    "{ [bob] = 1, ['$vector'] = 2 }",
    "{ { item = 'Scrap', count = 65535 } }",
    "{ { item = 'Backpack' }, { item = 'Water', count = 0 } }",
    "{ items = { { item = 'Rifle' } }, seconds = 0 }",
    "{ title = 'x', buttons = { { label = '', command = '/go' } } }",
];

fn run_calls(input: &[u8]) -> bool {
    play_calls(input.as_chunks().0.iter().copied().take(40))
}

/// Each four bytes are a call: which one, and its arguments.
pub(super) fn play_calls(calls: impl Iterator<Item = [u8; 4]>) -> bool {
    let paths = Vec::from_iter(documented().map(|entry| entry.path));
    let calls = calls.map(|[path, arguments @ ..]| {
        let arguments = arguments.map(|byte| VALUES[usize::from(byte) % VALUES.len()]).join(", ");
        let call = match paths[usize::from(path) % paths.len()].split_once([':', '.']) {
            Some(("lambeer" | "math", _)) | None => format!("{}({arguments})", paths[usize::from(path) % paths.len()]),
            Some((kind, member)) => {
                let subject = if kind == "Player" { "bob".to_owned() } else { kind.to_lowercase() };
                format!("if type({subject}.{member}) == 'function' then {subject}:{member}({arguments}) else {subject}.{member}")
            }
        };
        format!("try(function() return {call} end)\n")
    });
    let calls: String = calls.collect();
    play(format!(
        "local function go()
            local alice, bob, last = lambeer.find_player('Alice'), lambeer.find_player('Bob'), nil
            local creature, thing, item = lambeer.creatures()[1], lambeer.things('bed')[1], bob:items()[1]
            local looped = {{}}
            looped[1] = looped
            local function try(call)
                local is_done, result = pcall(call)
                last = if is_done and result then result else last
                thing = if is_done and tostring(result):find('^Thing') then result else thing
            end
            {calls}
        end
        lambeer.timers.on('t', print)
        lambeer.export('t', go)
        lambeer.command('go', '', go)
        lambeer.on('was_hit', go)
        lambeer.review('hit', go)"
    ))
}

fn call_seeds() -> Vec<Vec<u8>> {
    let count = documented().count() as u8;
    let calls = Vec::from_iter((0..count).flat_map(|path| [path, path, 31, 3]));
    calls.chunks(4 * 10).map(Vec::from).collect()
}
