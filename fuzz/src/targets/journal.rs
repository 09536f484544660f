//! A journal, into a replay.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;
use std::time::{Duration, UNIX_EPOCH};

use lambeer_scripts::{Source, layer};
use lambeer_server::journal::{MAGIC, block, replay};
use lambeer_sim::harness::Harness;
use lambeer_sim::history::Entry;
use lambeer_sim::host::prelude::*;
use lambeer_sim::messages::{Jump, Say};
use lambeer_sim::rules::RuleLayer;
use lambeer_sim::{Blueprint, Phase, Plugin, Setup};

use super::{Target, scene};

pub(super) const TARGET: Target = Target { name: "journal", run, seeds };

/// A sound journal may ask for days of ticks, which is no hang.
const MAX_TICKS: u32 = 200;

struct TooLong;

/// Returns the scene's game, with a module that gives up after [`MAX_TICKS`].
fn blueprint() -> Blueprint {
    let mut blueprint = scene::blueprint();
    let ticks = Rc::new(Cell::new(0));
    blueprint.modules.push(Plugin::new("fuse", move |setup: &mut Setup<Rc<Cell<u32>>>| {
        setup.each_tick(Phase::Think, |ticks, _| {
            if ticks.replace(ticks.get() + 1) > MAX_TICKS {
                // Unlike a panic, this does not call the fuzzer's hook.
                resume_unwind(Box::new(TooLong));
            }
        });
        Ok(ticks.clone())
    }));
    blueprint
}

fn file_of(steps: &[u8]) -> Vec<u8> {
    let label = br#"{"version":"0","began":"then","map":"flat","seed":1}"#;
    [MAGIC.to_vec(), block(label), block(steps), block(&[])].concat()
}

/// The input is a whole file if it starts like one, and else the steps to put in one.
fn run(input: &[u8]) -> bool {
    let file = if input.starts_with(b"LAMB") { input.to_vec() } else { file_of(input) };
    let play = || {
        let (mut replay, is_whole) = replay(&file[..], u32::MAX, |_| Ok(blueprint())).ok()?;
        replay.ask("stats Bob");
        Some(is_whole && replay.hashes() > 0)
    };
    match catch_unwind(AssertUnwindSafe(play)) {
        Ok(outcome) => outcome == Some(true),
        Err(cause) if cause.is::<TooLong>() => false,
        Err(cause) => resume_unwind(cause),
    }
}

fn seeds() -> Vec<Vec<u8>> {
    let recorded = || {
        let mut blueprint = blueprint();
        blueprint.journal = true;
        blueprint
    };
    let (mut game, alice, bob) = scene::stage(recorded());
    game.act(bob, &Jump {});
    game.act(alice, &Say { text: "hello".into() });
    game.command("Advance 1s");
    game.reload(vec![RuleLayer::new("a", "rules.chat.burst = 2")]).unwrap();
    game.leave(alice);
    game.save();
    let busy = game.game().take_journal().concat();

    // These are the steps that ordinary play does not record: a script's review of a join, silence, and the host's notes.
    let mut scripted = recorded();
    let script = Source::Text("lambeer.review('join', print)".into());
    scripted.rules.push(layer(&[("it".to_owned(), script)].into()));
    let mut game = Harness::new(scripted);
    let bob = game.join("Bob");
    game.game().note_time(UNIX_EPOCH + Duration::from_secs(1 << 30));
    game.game().record(Entry::new("join", "noted"));
    game.command("Creature walker 0 0 9");
    game.seat(bob).mute = true;
    game.run(1.0);
    game.save();
    let hosted = game.game().take_journal().concat();

    let mut game = Harness::new(recorded());
    game.join("Bob");
    game.command("Give Pistol");
    game.save();
    let quiet = game.game().take_journal().concat();
    game.reopen(recorded());
    game.connect("Bob", "Bob");
    game.step();
    vec![busy, hosted, file_of(&quiet), quiet, game.game().take_journal().concat()]
}
