//! Long runs of well-formed actions, commands and script calls, with awkward values in them.
//!
//! Making a game takes as long as a hundred actions, and a mutation changes only one of them. So here the input merely
//! seeds the choices, and every run is new from end to end.

use std::sync::LazyLock;

use lambeer_sim::harness::{Client, Harness, Target as Subject};
use lambeer_sim::messages::Action;
use rand::rngs::StdRng;
use rand::seq::{IndexedMutRandom, IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};

use super::{Target, client, commands, framed, scene, scripts};

pub(super) const ACTIONS: Target = Target { name: "monkey_actions", run: run_actions, seeds };
pub(super) const COMMANDS: Target = Target { name: "monkey_commands", run: run_commands, seeds };
pub(super) const SCRIPTS: Target = Target { name: "monkey_scripts", run: run_scripts, seeds };

const ROUNDS: usize = 150;

/// Numbers at the edges of what a field may hold, and some that are in range.
const FLOATS: [f32; 9] = [f32::NAN, f32::INFINITY, f32::MAX, -1e30, 1e-30, 499.9, -500.0, 20.0, 1.0];
const INTEGERS: [u32; 6] = [0, 255, 65535, 1 << 31, (1 << 31) - 1, u32::MAX];

/// What an argument of a command may become.
const WORDS: &str = r#"0 1 2 3 -1 0.5 30 100 499.9 -500 65535 65536 2147483648 2147483649 4294967296 18446744073709551615
    1e30 -1e30 1e-30 1e999 NaN inf 0s 1s 3m 99999999d 00:00 24:00 "" " é 😀 #0 #1 #2 #9 @all Alice Bob --json --page
    all cancel Rifle Backpack Water CodeLock TimedCharge bed corpse door box claim_post charge plot vehicle tree
    walker brute screamer deer quad pickup house potato"#;

fn seeds() -> Vec<Vec<u8>> {
    vec![vec![0], vec![1]]
}

fn choices(input: &[u8]) -> StdRng {
    StdRng::seed_from_u64(crc32fast::hash(input).into())
}

fn make_a_set(game: &mut Harness, rng: &mut StdRng) {
    for line in *scene::SETS.choose(rng).unwrap() {
        game.try_command(line);
    }
}

/// Returns whether the game took any of the actions as far as refusing it.
fn run_actions(input: &[u8]) -> bool {
    static STOCK: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(client::actions_in_seeds);
    let rng = &mut choices(input);
    let (mut game, alice, bob) = scene::stage(scene::blueprint());
    // The ids in the stock of actions are right for the set that is made first.
    make_a_set(&mut game, rng);
    let mut players = [(alice, "Alice", 0), (bob, "Bob", 0)];
    for _ in 0..ROUNDS {
        let (player, name, sequence) = &mut players[usize::from(rng.random_ratio(3, 4))];
        let mut action = None;
        match rng.random_range(0..20) {
            0 => make_a_set(&mut game, rng),
            1 => _ = game.try_command(&format!("Respawn {name}")),
            2 | 3 => go_to_a_thing(&mut game, name, rng),
            4 => walk(&mut game, *player, rng),
            5..12 => action = STOCK.choose(rng).cloned(),
            _ => action = choose_a_verb(&mut game, *player, rng),
        }
        let is_spoiled = action.as_mut().filter(|_| rng.random()).map(|it| spoil(&mut it.1, rng)).is_some();
        if let Some((message, archive)) = action {
            *sequence += 1;
            let kind = game.client(*player).kinds().number(&message).unwrap();
            game.send_datagram(*player, &framed(&Action { sequence: *sequence, frame: 0, kind, archive }));
        }
        game.step();
        if is_spoiled && game.seat(*player).closed.is_some() {
            (*player, *sequence) = (game.connect(name, name), 0);
        }
        for (player, name, _) in players {
            assert_eq!(game.seat(player).closed, None, "{name} was cut off, having sent nothing malformed");
        }
    }
    scene::assert_sound(&mut game);
    players.iter().any(|(player, ..)| !game.refusals(*player).is_empty())
}

fn walk(game: &mut Harness, player: Client, rng: &mut StdRng) {
    let input = &mut game.seat(player).input;
    (input.forward, input.yaw) = (*[0, 127, -128].choose(rng).unwrap(), rng.random());
    game.step();
    game.tick(rng.random_range(1..30));
    game.seat(player).input.forward = 0;
}

fn go_to_a_thing(game: &mut Harness, name: &str, rng: &mut StdRng) {
    let mut things = Vec::from_iter(game.world().things.all().map(|thing| (thing.id(), thing.position())));
    things.sort_by_key(|(id, _)| *id);
    if let Some((_, at)) = things.choose(rng) {
        game.try_command(&format!("Teleport {} {} {} {name}", at.x, at.y, at.z + 1.0));
    }
}

/// Returns the action behind any one of the verbs that the player is shown, whether or not it would work.
fn choose_a_verb(game: &mut Harness, player: Client, rng: &mut StdRng) -> Option<(String, Vec<u8>)> {
    let world = game.world();
    let here = world.actors[game.actor(player)].position();
    let subject = if rng.random() {
        Subject::Item(game.client(player).inventory().carried().choose(rng)?.id)
    } else {
        let things = world.things.all().filter(|thing| thing.position().distance(here) < 4.0);
        let bodies = world.actors.all().map(|actor| Subject::Body(actor.id().0));
        let mut near = Vec::from_iter(things.map(|thing| Subject::Thing(thing.id().0)).chain(bodies));
        near.push(Subject::Player);
        near.sort();
        *near.choose(rng)?
    };
    game.verbs(player, subject).into_iter().choose(rng).map(|offer| (offer.action, offer.archive))
}

/// Overwrites four bytes, which is usually one field.
fn spoil(archive: &mut [u8], rng: &mut StdRng) {
    if let Some(field) = archive.as_chunks_mut().0.choose_mut(rng) {
        *field = match rng.random_range(0..3) {
            0 => FLOATS.choose(rng).unwrap().to_le_bytes(),
            1 => INTEGERS.choose(rng).unwrap().to_le_bytes(),
            _ => rng.random_range(0..40_u32).to_le_bytes(),
        };
    }
}

fn run_commands(input: &[u8]) -> bool {
    let rng = &mut choices(input);
    let (mut game, ..) = scene::stage(scene::blueprint());
    let stock = commands::SEEDS.iter().flat_map(|seed| seed.lines()).chain(scene::SETS.concat());
    let stock = Vec::from_iter(stock);
    let awkward = Vec::from_iter(WORDS.split_whitespace());
    for round in 0..ROUNDS {
        if round % 30 == 0 {
            ["Alice", "Bob"].into_iter().for_each(|name| _ = game.connect(name, name));
            make_a_set(&mut game, rng);
        }
        let mut words = Vec::from_iter(stock.choose(rng).unwrap().split(' '));
        for _ in 0..rng.random_range(0..3) {
            let at = rng.random_range(1..=words.len());
            words.splice(at..words.len().min(at + 1), awkward.choose(rng).copied());
        }
        commands::give(&mut game, &words.join(" "));
        // A pause would freeze the rest of the run, and an advance may take minutes.
        if ["Pause", "Advance"].contains(&words[0]) {
            ["Pause", "Resume"].into_iter().for_each(|line| _ = commands::give(&mut game, line));
        }
    }
    scene::assert_sound(&mut game);
    true
}

fn run_scripts(input: &[u8]) -> bool {
    let rng = &mut choices(input);
    scripts::play_calls((0..ROUNDS).map(|_| rng.random()))
}
