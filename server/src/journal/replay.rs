//! `lambeer-server replay`.

use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use lambeer_settings::Sources;
use lambeer_sim::host::journal::Replay;
use lambeer_sim::{Blueprint, Map, Plugin};

use super::events::Listing;
use super::flags::Flags;
use super::resume::Destination;
use super::until::{Until, time_into_run};
use super::{Label, read_block, read_label};
use crate::Modules;
use crate::failure::Failure;

const NO_WORLD: &str = "the journal ends before its world begins";

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A file from the journals folder
    file: PathBuf,
    /// Stops after a tick (6000), at a time into the run (3m20s), or at a time of day in UTC (21:30:05)
    #[arg(long, value_name = "TICK|TIME")]
    until: Option<Until>,
    /// Then answers a command, such as "stats Alice", "inventory Alice" or "combatlog Alice"
    #[arg(long, value_name = "COMMAND")]
    ask: Vec<String>,
    /// Lists the joins, chat, deaths, commands, reloads and so on, each with its tick and time
    #[arg(long)]
    events: bool,
    /// Lists only these kinds of event, as in death,chat
    #[arg(long = "kind", value_name = "KIND", value_delimiter = ',', requires = "events")]
    kinds: Vec<String>,
    /// Lists each event as a line of JSON
    #[arg(long, requires = "events")]
    json: bool,
    /// Then writes the world, its rules and its scripts into a data directory that has no world
    #[arg(long, value_name = "DIR")]
    save_to: Option<PathBuf>,
}

/// Runs a journal up to the tick `until`, on the map and modules that `blueprint` finds for it.
/// Also returns whether it got there, or to a proper end.
pub fn replay(
    mut file: impl Read,
    until: u32,
    blueprint: impl FnOnce(&Label) -> Result<Blueprint>,
) -> Result<(Replay, bool)> {
    let label = read_label(&mut file)?;
    let mut replay = Replay::new(blueprint(&label)?);
    let is_whole = play(file, &mut replay, |replay| replay.tick() >= until)?;
    Ok((replay, is_whole))
}

/// Runs the blocks that follow a label until `is_done`. Returns whether it got there, or to a proper end.
fn play(mut file: impl Read, replay: &mut Replay, mut is_done: impl FnMut(&Replay) -> bool) -> Result<bool> {
    while let Some(piece) = read_block(&mut file)
        .with_context(|| format!("the journal is damaged after tick {}", replay.tick()))?
    {
        if piece.is_empty() || !replay.run_until(&piece, &mut is_done)? {
            return Ok(true);
        }
    }
    Ok(false)
}

pub(crate) fn run(options: Options, sources: &Sources, modules: &Modules) -> Result<(), Failure> {
    let Options { file: path, until, ask, events, kinds, json, save_to } = options;
    let flags = Flags::read(sources)?;
    let named = || path.display().to_string();
    let open = || File::open(&path).map(BufReader::new).with_context(|| format!("cannot read {}", named()));
    let mut file = open()?;
    let mut label = read_label(&mut file).with_context(named)?;
    label.map = flags.map().cloned().unwrap_or(label.map);
    label.seed = flags.seed().unwrap_or(label.seed);
    let blueprint = blueprint(&label, modules.plugins()).with_context(named)?;
    let until = until.map(|until| until.dated(&label.began)).transpose()?;

    let needs_a_look = flags.could_change_play() || !kinds.is_empty();
    let listing = events.then(|| Arc::new(Listing::new(kinds, json)));
    if needs_a_look {
        let (start, _) = replay(open()?, 0, |_| Ok(blueprint.clone())).with_context(named)?;
        if flags.could_change_play() {
            flags.check_against(start.blueprint())?;
        }
        let world = start.game().context(NO_WORLD)?.world();
        listing.iter().try_for_each(|listing| listing.check_kinds(world)).map_err(Failure::settings)?;
    }
    let destination = save_to.as_deref().map(Destination::claim).transpose()?;

    writeln!(std::io::stderr(), "replaying the run that began at {}", label.began.escape_debug()).ok();
    let mut replay = Replay::new(blueprint);
    listing.iter().for_each(|listing| replay.keep_history_in(listing.clone()));
    destination.iter().for_each(|_| replay.keep_world());
    let print_events = |replay: &Replay| listing.iter().for_each(|listing| listing.print(replay));
    let played = play(file, &mut replay, |replay| {
        print_events(replay);
        until.is_some_and(|until| until.has_come(replay))
    });
    // What led up to a damaged block is worth having.
    print_events(&replay);
    report(&mut replay, played.with_context(named)?, until, &ask)?;
    if let Some(destination) = destination {
        let flags = destination.write(&mut replay, &label, modules)?;
        writeln!(std::io::stderr(), "wrote the world as it was then; host it with {flags}").ok();
    }
    Ok(())
}

fn blueprint(label: &Label, modules: Vec<Plugin>) -> Result<Blueprint> {
    let ours = env!("CARGO_PKG_VERSION");
    ensure!(
        label.version == ours,
        "version {:?} wrote it, and this is {ours}; replay it with that one",
        label.version
    );
    let map = Map::load(&label.map, label.seed);
    let map = map.context("its map cannot be loaded; if that has moved, pass --set world.map=FOLDER")?;
    Ok(Blueprint::new(map, modules))
}

fn report(replay: &mut Replay, is_whole: bool, until: Option<Until>, questions: &[String]) -> Result<()> {
    ensure!(replay.game().is_some(), NO_WORLD);
    let tick = replay.tick();
    let hashes = replay.hashes();
    let into_run = time_into_run(tick, replay.blueprint().tick_rate);
    let time = replay.time_of(tick).map(|time| format!(", at {}", humantime::format_rfc3339_millis(time)));
    let when = format!("{into_run} into the run{}", time.unwrap_or_default());
    ensure!(until.is_none_or(|until| until.has_come(replay)), "the journal ends at tick {tick}, {when}");
    if until.is_some_and(|until| !matches!(until, Until::Tick(_))) {
        writeln!(std::io::stderr(), "tick {tick} is {when}").ok();
    }
    let ending = if is_whole {
        ""
    } else {
        "; it has no end mark, so it is still being written, was full, or was cut short"
    };
    writeln!(std::io::stderr(), "replayed to tick {tick}, and all {hashes} hashes agree{ending}").ok();
    for question in questions {
        let answer = replay.ask(question);
        ensure!(
            !answer.starts_with("error: unknown command"),
            "a replay has no command for `{question}`; it has only those that look at the game"
        );
        ensure!(!answer.starts_with("error: "), "{}", &answer["error: ".len()..]);
        writeln!(std::io::stdout(), "{answer}").ok();
    }
    Ok(())
}
