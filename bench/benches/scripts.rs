//! What scripts cost, with no network: `cargo bench -p lambeer-bench --bench scripts`.

use std::time::{Duration, Instant};

use lambeer_scripts::shipped::PLUGINS;
use lambeer_scripts::{Source, layer};
use lambeer_sim::harness::Harness;
use lambeer_sim::host::prelude::*;
use lambeer_sim::{Blueprint, Gait, Map};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const PLAYERS: usize = 60;
const TICKS: u32 = 9000;

/// Each of these runs until the script is stopped. Fuel is fair if those that run out of it take about as long.
const ENDLESS: &[(&str, &str)] = &[
    ("an empty loop", ""),
    ("making tables", "local _ = { 1, 2, 3 }"),
    ("keeping tables", "table.insert(kept, { 1, 2, 3 })"),
    ("reading a property", "local _ = alice.position"),
    ("listing players", "lambeer.players()"),
    ("storing", "lambeer.store.set(tostring(math.random(999)), { alice, 1 })"),
    ("giving and taking", "alice:give('Cloth') alice:take('Cloth')"),
    ("spawning creatures", "lambeer.spawn_creature('deer', vector.zero)"),
    ("making noise", "lambeer.noise(vector.zero, 300)"),
    ("telling everybody", "lambeer.say('hello')"),
    ("a bad pattern", "string.find(('a'):rep(40), ('a*'):rep(40) .. 'b')"),
    ("comparing long texts", "local _ = long < longer"),
    ("searching a long text", "string.find(long, 'ab', 1, true)"),
];

/// Starts a game in which the players jog about. With no list of scripts, the module is disabled.
fn game(scripts: Option<&[(&str, &str)]>) -> Harness {
    let mut blueprint = Blueprint::new(Map::flat(), lambeer_server::built_in_modules());
    let sources =
        scripts.unwrap_or_default().iter().map(|(name, text)| ((*name).into(), Source::Text((*text).into())));
    blueprint.rules.push(layer(&sources.collect()));
    blueprint.disabled.extend(scripts.is_none().then(|| "scripts".into()));
    let mut game = Harness::new(blueprint);
    game.game().time_with(Instant::now);
    for number in 0..PLAYERS {
        let client = game.join(&format!("Player {number}"));
        let input = &mut game.seat(client).input;
        input.forward = 127;
        input.gait = Gait::Jog;
        input.set_look(number as f32 * 6.0, 0.0);
    }
    game
}

fn spent(game: &mut Harness) -> Duration {
    game.game().time_spent().iter().map(|(_, time)| *time).sum()
}

fn main() {
    let plugins = Vec::from_iter(PLUGINS.iter().map(|plugin| (plugin.name, plugin.source)));
    let names = ["the module disabled", "no scripts", "the six plugins, idle"];
    let mut games = [None, Some(&[][..]), Some(&plugins)].map(game);
    let before = games.each_mut().map(spent);
    // They take turns, so that the machine's moods fall on all alike.
    (0..TICKS).for_each(|_| games.iter_mut().for_each(Harness::step));
    for ((name, game), before) in names.into_iter().zip(&mut games).zip(before) {
        println!("{name:<24} {:>7.1} us a tick", ((spent(game) - before) / TICKS).as_secs_f64() * 1e6);
    }
    println!("\nhow long a script holds up the server before it is stopped");
    for (name, body) in ENDLESS {
        let source = format!(
            "local kept, long = {{}}, ('a'):rep(1e6) local longer = long .. 'b'
            lambeer.command('go', '', function() local alice = lambeer.players()[1] while true do {body} end end)"
        );
        let mut game = game(Some(&[("endless", &source)]));
        let began = Instant::now();
        let reply = game.try_command("go");
        let limit = reply.split('`').nth(1).unwrap_or(&reply);
        println!("{name:<24} {:>7.1} ms  {limit}", began.elapsed().as_secs_f64() * 1e3);
    }
}
