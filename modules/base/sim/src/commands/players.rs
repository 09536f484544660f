//! Finding the player that an admin means, and never another.

use serde_json::json;

use super::{Outcome, Params, Reply, Words};
use crate::{ActorId, World};

/// How many candidates an error lists.
const MAX_CANDIDATES: usize = 20;

/// Players who must be named, ahead of other arguments: a name, `#id` or `@all`.
pub struct Player;

impl Params for Player {
    type Value = Vec<ActorId>;

    fn usage(&self) -> String {
        "PLAYER".into()
    }

    fn take(&self, words: &mut Words, world: &World) -> Result<Vec<ActorId>, String> {
        let word = take_name(words, world)?;
        if is_everyone(&word) { everyone(world) } else { Ok(vec![one(world, words, &word)?]) }
    }
}

/// One player who must be named, and may be offline.
pub struct KnownPlayer;

impl Params for KnownPlayer {
    type Value = ActorId;

    fn usage(&self) -> String {
        "PLAYER".into()
    }

    fn take(&self, words: &mut Words, world: &World) -> Result<ActorId, String> {
        let word = take_name(words, world)?;
        words.player = known(world, &word);
        let id =
            words.player.ok_or_else(|| format!("no player has ever been called `{word}` in this world"))?;
        world.actors[id].identity().map(|_| id).ok_or_else(|| format!("{id} has been forgotten"))
    }
}

fn take_name(words: &mut Words, world: &World) -> Result<String, String> {
    words.has_sought_player = words.peek().is_some();
    if words.is_quoted() {
        return words.take("PLAYER");
    }
    let word = words.take("PLAYER")?;
    // `kick Bob Smith` must not kick Bob for the reason "Smith" if there is a Bob Smith, even one who has left.
    let mut longer = word.clone();
    for next in words.remaining().take(16) {
        longer = format!("{longer} {next}");
        if let Some(other) = world.actors.by_name(&longer) {
            let both = list(world, world.actors.by_name(&word).into_iter().chain([other]));
            return Err(format!("that could mean {both}; use the #id, or quote the whole name"));
        }
    }
    Ok(word)
}

pub(crate) fn known(world: &World, word: &str) -> Option<ActorId> {
    match word.strip_prefix('#') {
        Some(id) => id.parse().ok().map(ActorId).filter(|id| world.actors.get(*id).is_some()),
        None => world.actors.by_name(word),
    }
}

/// Runs `command` for the players that the last word names.
pub(crate) fn for_players(
    world: &mut World,
    words: &mut Words,
    command: impl Fn(&mut World, ActorId) -> Outcome,
) -> Outcome {
    let word = words.take("player").ok().or_else(|| words.use_selection());
    words.finish()?;
    let run = |world: &mut World, actor: ActorId| {
        let outcome = command(world, actor);
        let actor = &world.actors[actor];
        outcome
            .map(|reply| reply.about_player(actor))
            .map_err(|error| format!("{} ({}): {error}", actor.name(), actor.id()))
    };
    match word {
        Some(word) if is_everyone(&word) => {
            let outcomes: Vec<_> =
                everyone(world)?.into_iter().map(|actor| (actor, run(world, actor))).collect();
            if let [(_, Err(first)), ..] = &outcomes[..]
                && outcomes.iter().all(|(_, outcome)| outcome.is_err())
            {
                return Err(first.clone());
            }
            let skipped =
                |actor: ActorId, error: String| Reply::new(&error, json!({ "id": actor.0, "error": error }));
            let replies =
                outcomes.into_iter().map(|(actor, outcome)| outcome.unwrap_or_else(|e| skipped(actor, e)));
            Ok(Reply::list("players", replies))
        }
        Some(word) => {
            let actor = one(world, words, &word)?;
            run(world, actor)
        }
        None => {
            let actor = only_one_online(world, words)?;
            run(world, actor)
        }
    }
}

/// Returns the one player that the last word names, or else the one who is selected or alone online.
pub(crate) fn one_player(world: &World, words: &mut Words) -> Result<ActorId, String> {
    words.has_sought_player = true;
    match words.take("player").ok().or_else(|| words.use_selection()) {
        Some(word) => one(world, words, &word),
        None => only_one_online(world, words),
    }
}

fn only_one_online(world: &World, words: &mut Words) -> Result<ActorId, String> {
    match everyone(world)?[..] {
        [actor] => Ok(*words.player.insert(actor)),
        ref several => Err(format!("name a player: {}", list(world, several.iter().copied()))),
    }
}

fn is_everyone(word: &str) -> bool {
    word.eq_ignore_ascii_case("@all")
}

fn everyone(world: &World) -> Result<Vec<ActorId>, String> {
    let online: Vec<_> = world.actors.active().collect();
    if online.is_empty() { Err("nobody is online".into()) } else { Ok(online) }
}

fn one(world: &World, words: &mut Words, word: &str) -> Result<ActorId, String> {
    words.player = known(world, word);
    match words.player {
        Some(actor) if world.actors.is_present(actor) => Ok(actor),
        Some(actor) if world.actors[actor].identity().is_none() => Err(format!("{actor} has been forgotten")),
        Some(actor) if words.allows_offline => Ok(actor),
        Some(actor) => Err(format!("{} is offline", list(world, [actor]))),
        None => Err(format!(
            "no player is called `{word}`; online: {}; `characters` lists everybody",
            list(world, world.actors.active())
        )),
    }
}

pub(crate) fn list(world: &World, actors: impl IntoIterator<Item = ActorId>) -> String {
    let mut actors = actors.into_iter();
    let named = |actor: ActorId| format!("\"{}\" ({actor})", world.actors[actor].name());
    let shown = actors.by_ref().take(MAX_CANDIDATES).map(named).collect::<Vec<_>>().join(", ");
    match actors.count() {
        0 if shown.is_empty() => "nobody".into(),
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
