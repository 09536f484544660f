//! What admins see of fights.

use lambeer_sim::commands::{Command, Outcome, Reply, rounded};
use lambeer_sim::history::archive::{Filter, Filters, Person, Record};
use lambeer_sim::{ActorId, Kinds, Setup, World};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::Combat;
use crate::state::Field;

/// How many of a player's entries are shown, unless a `limit` is given.
const USUAL_LIMIT: usize = 100;

const KINDS: [&str; 6] = ["shot", "swing", "throw", "refused", "hit", "death"];

pub(crate) fn declare(setup: &mut Setup<Combat>) {
    let help = "Shows a player's attacks, hits given and taken, deaths and refusals, newest first. It takes the \
                filters of `history`.";
    setup.player_command(Command::query("combatlog", help).even_offline(), Filters(USUAL_LIMIT), combatlog);
    setup.command(
        Command::query("combatstats", "Counts everyone's attacks, hits and kills since the start."),
        (),
        |_, world, ()| Ok(Reply::fields(json!(world.scratch.get_mut::<Field>().totals))),
    );
}

fn combatlog(combat: &Combat, world: &mut World, actor: ActorId, mut filter: Filter) -> Outcome {
    if filter.player.is_some() {
        return Err("name the player last, without the word `player`".into());
    }
    let asked = std::mem::take(&mut filter.kinds);
    filter.kinds = KINDS.into_iter().filter(|kind| asked.is_empty() || asked.contains(kind)).collect();
    filter.player = world.actors[actor].identity();
    filter.is_of_this_world = true;
    let shows_hits = filter.kinds.contains(&"hit");
    let limit = filter.limit;
    // Some records will make no line, so a few more are read.
    filter.limit += limit / 4 + 2;
    let entries = world.search_history(filter, move |mut found| {
        found.records.retain(|record| makes_a_line(record, shows_hits));
        if found.records.len() > limit {
            found.records.truncate(limit);
            found.before = found.records.last().map(|last| last.id);
        }
        found.reply(show)
    });
    let totals = json!(combat.fighter(world, actor).totals);
    let counts = totals.as_object().into_iter().flatten().map(|(name, count)| format!("{count} {name}"));
    Ok(entries.about(&format!("{} since the server started", counts.collect::<Vec<_>>().join(", ")), totals))
}

/// The details that the log reads. The kernel writes those of hits and deaths, and [`crate::log`] the rest.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Details<'a> {
    cause: Option<&'a str>,
    /// Where the attacker stood. A hit or a death that nobody caused has none.
    from: Option<[f64; 3]>,
    distance_m: f64,
    fatal: bool,
    /// Whether a death came of an effect, and not of a blow.
    drain: bool,
    zone: Option<&'a str>,
    damage: f64,
    range_m: Option<f64>,
    weapon: Option<&'a str>,
    rewind_ms: Option<f64>,
    clamped: Option<bool>,
    view_frame: Option<f64>,
    sighted: Option<u32>,
    /// The creature that took a hit, if it has a `from`, and otherwise the one that dealt it.
    creature: Option<u32>,
    species: Option<&'a str>,
    reason: Option<&'a str>,
}

/// A fall is no part of a fight, and a death by a blow needs no line beside that blow's.
fn makes_a_line(record: &Record, shows_hits: bool) -> bool {
    let details = || Details::deserialize(&record.details).unwrap_or_default();
    match &*record.kind {
        "hit" => record.other.is_some() || details().from.is_some() || details().creature.is_some(),
        "death" => !shows_hits || record.other.is_none() || details().drain,
        _ => true,
    }
}

fn show(record: &Record) -> Option<Reply> {
    let details = Details::deserialize(&record.details).ok()?;
    let Record { player, other, .. } = record;
    let (what, attacker, victim) = match &*record.kind {
        "hit" => (if details.fatal { "kill" } else { "hit" }, player, other.as_ref().or(player.as_ref())),
        "death" => ("death", other, player.as_ref()),
        kind => (kind, player, None),
    };
    let is_clamped = details.clamped == Some(true);
    let mut text = format!("{}  {what:<7} {}", record.when(), record.what_and_where());
    text.extend(details.rewind_ms.map(|rewind_ms| format!(", rewound {rewind_ms} ms")));
    text.extend(is_clamped.then_some(": view_too_old"));

    let mut json = Map::with_capacity(20);
    let mut put = |key: &str, value: Value| _ = json.insert(key.to_owned(), value);
    put("at", record.timestamp().into());
    put("at_s", rounded(record.world_time.as_secs_f64()).into());
    put("frame", record.frame.into());
    put("what", what.into());
    // No player is #0, and programs take this for a number.
    put("attacker", attacker.as_ref().and_then(|attacker| attacker.id).map_or(0, |id| id.0).into());
    put("attacker_name", attacker.as_ref().map(|attacker| attacker.name.as_str()).into());
    put("position", record.position.map(|position| position.to_array().map(rounded)).into());
    if let Some(Person { id, name, .. }) = victim {
        put("victim", id.map(|id| id.0).into());
        put("victim_name", name.as_str().into());
        put("means", details.cause.into());
        // Programs expect these wherever there is a victim, even at a death.
        put("zone", details.zone.unwrap_or("none").into());
        put("damage", details.damage.into());
        put("range_m", details.range_m.unwrap_or(details.distance_m).into());
    }
    if let Some(creature) = details.creature {
        let side = if details.from.is_some() { "victim" } else { "attacker" };
        put(side, creature.into());
        put(&format!("{side}_name"), details.species.into());
        put("species", details.species.into());
    }
    if let Some(view_frame) = details.view_frame {
        put("view_frame", view_frame.into());
        put("sighted", details.sighted.into());
    }
    let optional = [
        (
            "weapon",
            record.item_kind.map(Kinds::full_id).or(details.weapon.map(str::to_owned)).map(Value::from),
        ),
        ("from", details.from.map(Value::from)),
        ("rewind_ms", details.rewind_ms.map(Value::from)),
        ("clamped", details.clamped.map(Value::from)),
        ("reason", details.reason.or(is_clamped.then_some("view_too_old")).map(Value::from)),
    ];
    optional
        .into_iter()
        .filter_map(|(key, value)| Some((key, value?)))
        .for_each(|(key, value)| put(key, value));
    Some(Reply::new(text, json.into()))
}
