//! The commands that list, explain, remove, restore and build structures.

use std::collections::BTreeMap;

use lambeer_sim::commands::{Command, Outcome, Reply, Word, axis, rounded, take_id};
use lambeer_sim::history::archive::show_place;
use lambeer_sim::host::prelude::{Callers, GivingWay};
use lambeer_sim::motion::Vec3Swizzles;
use lambeer_sim::structures::{Structure, StructureId};
use lambeer_sim::{ActorId, Setup, Vec2, Vec3, World};
use serde_json::{Value, json};

use crate::damage::Raider;
use crate::{Building, POST, upkeep, words};

/// A map is given no more structures than this.
const MAX_MAPPED: usize = 5000;

pub(crate) fn declare(setup: &mut Setup<Building>) {
    let query = |name, help| Command::query(name, help).giving_way();
    let change = |name, help| Command::change(name, help).giving_way();
    let id = || Word("STRUCTURE-ID");
    setup.command(query("structures", "Lists the structures that stand."), (), list);
    setup.command(
        query("structures show", "Shows a structure's pieces, claim, upkeep and raiders."),
        id(),
        show,
    );
    setup.command(query("structures lost", "Lists the structures that have pieces to restore."), (), lost);
    setup.command(
        query(
            "structures map",
            "Gives every structure's outline for the dashboard, in a form that may change.",
        ),
        (),
        map,
    );
    let help = "Takes a structure out of the world, with what is in its boxes. It can be restored.";
    setup.command(change("structures remove", help), id(), remove);
    let help = "Puts back the pieces that a structure has lost, and repairs the rest.";
    setup.command(change("structures restore", help), id(), restore);
    let base = Command::cheat(
        "Base",
        "Builds a layout of the rules for a player, free, with its first cell at a place.",
    );
    setup.player_command(base.giving_way().even_offline(), (Word("LAYOUT"), axis("X"), axis("Z")), build);
}

/// What `structures` says of one. It is a copy, so that the reply can be written off the world's thread.
struct Row {
    id: StructureId,
    owner: ActorId,
    name: String,
    position: Vec3,
    pieces: usize,
    health: f64,
}

impl Row {
    fn of(world: &World, id: StructureId, structure: &Structure) -> Self {
        let owner = world.title(id).map_or(ActorId(0), |title| title.owner);
        Self {
            id,
            owner,
            name: world.actors.get(owner).map_or("", |body| body.name()).to_owned(),
            position: structure.frame().origin,
            pieces: structure.pieces().len(),
            health: structure.pieces().values().map(|piece| f64::from(piece.health)).sum(),
        }
    }

    fn text(&self) -> String {
        let Self { id, owner, name, position, pieces, health } = self;
        format!(
            "structure {id} of {name} ({owner}) at {}: {pieces} pieces, health {:.0}",
            show_place(*position),
            health + 0.0
        )
    }

    fn json(&self) -> Value {
        json!({
            "id": self.id,
            "owner": self.name,
            "owner_id": self.owner,
            "position": self.position.to_array().map(rounded),
            "pieces": self.pieces,
            "health": (self.health * 100.0).round() / 100.0 + 0.0,
        })
    }
}

fn standing(world: &World) -> impl Iterator<Item = (StructureId, &Structure)> {
    world.structures().all().filter(|(_, structure)| !structure.pieces().is_empty())
}

fn find<'a>(world: &'a World, word: &str) -> Result<(StructureId, &'a Structure), String> {
    let id = StructureId(take_id(word, "STRUCTURE-ID", "structures")?);
    let structure = world.structures().get(id);
    Ok((
        id,
        structure.ok_or_else(|| {
            format!("there is no structure {id}; `structures` and `structures lost` list them")
        })?,
    ))
}

fn list(_: &Building, world: &mut World, (): ()) -> Outcome {
    let rows: Vec<_> = standing(world).map(|(id, structure)| Row::of(world, id, structure)).collect();
    Ok(Reply::deferred(move || {
        Reply::list("structures", rows.iter().map(|row| Reply::new(row.text(), row.json())))
    }))
}

fn lost(this: &Building, world: &mut World, (): ()) -> Outcome {
    let rows = world.structures().all().filter_map(|(id, structure)| {
        let lost = world.title(id)?.data.get(this.losses).pieces.len();
        (lost > 0).then(|| (Row::of(world, id, structure), lost))
    });
    let rows: Vec<_> = rows.collect();
    let reply = |(row, lost): &(Row, usize)| {
        let mut json = row.json();
        json["lost"] = json!(lost);
        Reply::new(format!("{}, {lost} lost", row.text()), json)
    };
    Ok(Reply::deferred(move || Reply::list("structures", rows.iter().map(reply))))
}

fn map(this: &Building, world: &mut World, (): ()) -> Outcome {
    let posts = world.things.of_kind(POST).filter(|post| !post.is_hidden());
    let posts =
        posts.filter_map(|post| Some((this.piece_of(world, post.id())?.structure, post.position().xz())));
    let posts: BTreeMap<_, _> = posts.collect();
    let rows = standing(world).take(MAX_MAPPED).filter_map(|(id, structure)| {
        let title = world.title(id)?;
        let raided_at = title.data.get(this.raiders).0.last().map(|raider| raider.last_at);
        let ago_s = raided_at.map(|at| world.clock().now().saturating_sub(at).as_secs());
        Some((
            (id, world.name_of(title.owner), structure.pieces().len(), ago_s),
            structure.outline()?,
            posts.get(&id).copied(),
        ))
    });
    let rows: Vec<_> = rows.collect();
    let claim_m = *this.tuning.claims.radius_m;
    Ok(Reply::deferred(move || {
        let tenths = |place: Vec2| place.to_array().map(|metres| (f64::from(metres) * 10.0).round() / 10.0);
        let outlines = rows.iter().map(|((id, owner, pieces, ago_s), corners, post)| {
            json!([id, owner, pieces, ago_s, corners.map(tenths), post.map(tenths)])
        });
        let text = format!("{} structures; add --json for their outlines", rows.len());
        Reply::new(text, json!({ "claim_m": claim_m, "outlines": Vec::from_iter(outlines) }))
    }))
}

fn show(this: &Building, world: &mut World, word: String) -> Outcome {
    let (id, structure) = find(world, &word)?;
    let row = Row::of(world, id, structure);
    let mut counts = BTreeMap::<_, u32>::new();
    for piece in structure.pieces().values() {
        *counts.entry((piece.grade, piece.kind)).or_default() += 1;
    }
    let data = &world.title(id).expect("a structure has a title").data;
    let listed = this.post_of(world, id).map(|post| world.things[post].data.get(this.list).0.clone());
    let names =
        listed.as_ref().map(|listed| Vec::from_iter(listed.iter().map(|player| world.name_of(*player))));
    let upkeep = upkeep::describe(world, &this.needs(world, id));
    let lost = data.get(this.losses).pieces.len();
    let (raid_lines, raiders): (Vec<_>, Vec<_>) =
        data.get(this.raiders).0.iter().rev().map(|it| raid(world, it)).unzip();
    let center = row.position;
    let corners = structure.outline().into_iter().flatten();
    let radius_m = corners.map(|corner| corner.distance(center.xz())).fold(6.0, f32::max).ceil() + 3.0;
    let history = format!("history near {:.0} {:.0} {radius_m}", center.x, center.z);

    let pieces: Vec<_> =
        counts.iter().map(|((grade, kind), count)| format!("{count} {grade} {kind}")).collect();
    let mut lines = vec![
        row.text(),
        format!("pieces: {}", if pieces.is_empty() { "none".into() } else { pieces.join(", ") }),
        format!("claim: {}", names.map_or("none".into(), |names| names.join(", "))),
        format!("upkeep: {upkeep}"),
        format!("lost pieces to restore: {lost}"),
    ];
    lines.extend(raid_lines);
    lines.push(format!("`{history}` shows what has happened there"));
    let mut json = row.json();
    let counted = |((grade, kind), count)| json!({ "kind": kind, "grade": grade, "count": count });
    let named = |id: ActorId| json!({ "id": id, "name": world.actors.get(id).map(|body| body.name()) });
    json["counts"] = counts.into_iter().map(counted).collect();
    json["listed"] = listed.map(|listed| Value::from_iter(listed.into_iter().map(named))).into();
    json["lost"] = lost.into();
    json["raiders"] = raiders.into();
    Ok(Reply::new(lines.join("\n"), json))
}

fn raid(world: &World, &Raider { player, damage, broken, last_at }: &Raider) -> (String, Value) {
    let ago_s = world.clock().now().saturating_sub(last_at).as_secs();
    let name = world.actors.get(player).map(|body| body.name());
    (
        format!(
            "raided by {}: {damage:.0} damage, {broken} broken, last {} min ago",
            world.name_of(player),
            ago_s / 60
        ),
        json!({ "id": player, "name": name, "damage": rounded(damage), "broken": broken, "ago_s": ago_s }),
    )
}

fn remove(this: &Building, world: &mut World, word: String) -> Outcome {
    let (id, structure) = find(world, &word)?;
    if structure.pieces().is_empty() {
        return Err(format!("nothing of structure {id} stands; `structures restore {id}` puts it back"));
    }
    let before = this.remove_structure(world, id);
    record(world, id, "removed");
    Ok(Reply::changed("pieces", before, 0)
        .about(&words::name_of_structure(world, id), json!({ "structure": id })))
}

fn restore(this: &Building, world: &mut World, word: String) -> Outcome {
    let (id, structure) = find(world, &word)?;
    let before = structure.pieces().len();
    let done = this.restore(world, id).expect("it was just found");
    record(world, id, "restored");
    let after = before + done.returned;
    let mut text = format!(
        "{}: pieces {before} -> {after}, {} repaired",
        words::name_of_structure(world, id),
        done.repaired
    );
    if done.blocked > 0 {
        text += &format!(
            "; {} could not come back, because something else is in their way or in that of what held them up",
            done.blocked
        );
    }
    Ok(Reply::new(
        text,
        json!({ "structure": id, "before": before, "after": after, "repaired": done.repaired, "blocked": done.blocked }),
    ))
}

fn record(world: &mut World, id: StructureId, what: &str) {
    let admin = world.caller().account.clone();
    let text = format!("{} was {what} by an admin ({admin})", words::name_of_structure(world, id));
    world.record(words::about(world, "build", id, text, None).with("what", what).with("by", admin));
}

fn build(this: &Building, world: &mut World, player: ActorId, (name, x, z): (String, f64, f64)) -> Outcome {
    let layout =
        this.layouts.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name)).ok_or_else(|| {
            format!(
                "there is no layout `{name}`; the rules have {}",
                Vec::from_iter(this.layouts.keys().cloned()).join(", ")
            )
        })?;
    let built = this.build_layout(world, layout.1, Vec2::new(x as f32, z as f32), player);
    let id = built.map_err(|reason| {
        format!(
            "it cannot stand there: {}",
            this.tuning.refusals.get(reason).map_or(&reason.replace('_', " "), |it| it)
        )
    })?;
    record(world, id, "built");
    let (_, structure) = find(world, &id.to_string())?;
    let row = Row::of(world, id, structure);
    let mut json = row.json();
    json["structure"] = json!(id);
    json.as_object_mut().map(|json| json.shift_remove("id"));
    Ok(Reply::new(format!("built {}", row.text()), json))
}
