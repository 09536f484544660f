//! What admins see of fights.

use lambeer_sim::commands::{Command, Outcome, Reply, rounded};
use lambeer_sim::history::archive::{Filter, Filters, Person, Record};
use lambeer_sim::{ActorId, Kinds, Setup, World};
use serde_json::{Value, json};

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
    let entries = world.search_history(filter, |found| found.reply(show));
    let totals = json!(combat.fighter(world, actor).totals);
    let counts = totals.as_object().into_iter().flatten().map(|(name, count)| format!("{count} {name}"));
    Ok(entries.about(&format!("{} since the server started", counts.collect::<Vec<_>>().join(", ")), totals))
}

/// Returns a record as a line of the log, unless it is no part of a fight or another line says the same.
fn show(record: &Record) -> Option<Reply> {
    let detail = |key: &str| record.details.get(key).unwrap_or(&Value::Null);
    let (what, attacker, victim) = match &*record.kind {
        // A fall has no attacker, and a death by a blow has that blow's line.
        "hit" if record.other.is_none() && detail("from").is_null() => return None,
        "death" if detail("drain") == false && !detail("from").is_null() => return None,
        "hit" if detail("fatal") == true => {
            ("kill", &record.player, record.other.as_ref().or(record.player.as_ref()))
        }
        "hit" => ("hit", &record.player, record.other.as_ref().or(record.player.as_ref())),
        "death" => ("death", &record.other, record.player.as_ref()),
        kind => (kind, &record.player, None),
    };
    let mut text = format!("{}  {what:<7} {}", record.when(), record.what_and_where());
    let mut json = json!({
        "at": record.timestamp(),
        "at_s": rounded(record.world_time.as_secs_f64()),
        "frame": record.frame,
        "what": what,
        // No player is #0, and programs take this for a number.
        "attacker": attacker.as_ref().and_then(|attacker| attacker.id).map_or(0, |id| id.0),
        "attacker_name": attacker.as_ref().map(|attacker| &attacker.name),
        "position": record.position.map(|position| position.to_array().map(rounded)),
    });
    if let Some(Person { id, name, .. }) = victim {
        json["victim"] = json!(id);
        json["victim_name"] = json!(name);
        json["means"] = detail("cause").clone();
        // Programs expect these wherever there is a victim. A hit has its own, and a death has none.
        json["zone"] = "none".into();
        json["damage"] = 0.0.into();
        json["range_m"] = detail("distance_m").as_f64().unwrap_or(0.0).into();
    }
    if let Some(weapon) = record.item_kind {
        json["weapon"] = Kinds::full_id(weapon).into();
    }
    for key in [
        "weapon",
        "zone",
        "damage",
        "range_m",
        "from",
        "rewind_ms",
        "clamped",
        "view_frame",
        "sighted",
        "reason",
    ] {
        if let Some(value) = record.details.get(key).filter(|value| key == "sighted" || !value.is_null()) {
            json[key] = value.clone();
        }
    }
    text.extend(detail("rewind_ms").as_f64().map(|rewind_ms| format!(", rewound {rewind_ms} ms")));
    if detail("clamped") == true {
        text += ": view_too_old";
        json["reason"] = "view_too_old".into();
    }
    Some(Reply::new(text, json))
}
