//! The commands that tell an admin what things and effects there are. The dashboard draws from them.

use serde_json::json;

use super::Kernel;
use crate::commands::{Command, Number, Outcome, Reply, axis, rounded};
use crate::hooks::read_fields;
use crate::host::prelude::*;
use crate::{Colour, Setup, Thing, Vec2, Vec3, World};

/// Bounds the search, so that the command is quick on any map.
pub(super) const MAX_RADIUS_M: f64 = 250.0;

/// Only the nearest so many are listed.
pub(super) const MAX_LISTED: usize = 200;

pub(super) fn declare(setup: &mut Setup<Kernel>) {
    setup.command(
        Command::query("things", "Lists the kinds of thing, and counts each.").giving_way(),
        (),
        kinds,
    );
    setup.command(
        Command::query("things near", "Lists what stands near a place, nearest first, without lying items.")
            .giving_way(),
        (axis("X"), axis("Z"), Number("RADIUS", 0.0..=MAX_RADIUS_M)),
        near,
    );
    setup.command(
        Command::query("effects", "Lists the status effects that the rules have.").giving_way(),
        (),
        effects,
    );
}

fn kinds(_: &Kernel, world: &mut World, (): ()) -> Outcome {
    let rows = world.hooks.descriptions.things.iter().map(|(kind, described)| {
        let count = world.things.count_of_kind(kind);
        let mut row = json!(described);
        row["kind"] = json!(kind);
        row["count"] = json!(count);
        Reply::new(format!("{kind:<12} {count:>6}  {}", described.description).trim_end(), row)
    });
    Ok(Reply::list("kinds", rows))
}

fn near(_: &Kernel, world: &mut World, (x, z, radius_m): (f64, f64, f64)) -> Outcome {
    let place = Vec2::new(x as f32, z as f32);
    let center = Vec3::new(place.x, world.map().geometry.height_at(place.x, place.y), place.y);
    let standing = world.hooks.thing_kinds.iter().filter(|(_, kind)| !kind.is_heap);
    let mut found: Vec<_> =
        standing.flat_map(|(kind, _)| world.things.near(kind, center, radius_m as f32)).collect();
    found.sort_by(|a, b| {
        a.position().distance_squared(center).total_cmp(&b.position().distance_squared(center))
    });
    Ok(Reply::list("things", found.into_iter().take(MAX_LISTED).map(|thing| row(world, thing))))
}

fn row(world: &World, thing: &Thing) -> Reply {
    let fields = read_fields(&world.hooks.fields.thing, world, thing);
    let notes: Vec<_> =
        fields.iter().filter_map(|(key, value)| world.hooks.descriptions.field_text(key, value)).collect();
    let position = thing.position().to_array().map(rounded);
    let [x, y, z] = position;
    Reply::new(
        format!("{:<6} {:<12} at {x:.0} {y:.0} {z:.0}  {}", thing.id().0, thing.kind(), notes.join(", "))
            .trim_end(),
        json!({
            "id": thing.id(),
            "kind": thing.kind(),
            "position": position,
            "yaw": rounded(thing.yaw_degrees),
            "fields": fields,
            "notes": notes,
        }),
    )
}

fn effects(_: &Kernel, world: &mut World, (): ()) -> Outcome {
    let rows = world.hooks.effects.iter().map(|(_, id, effect)| {
        let colour = effect.colour.unwrap_or(Colour::of_severity(effect.severity));
        Reply::new(
            format!("{id:<18} {}", effect.description),
            json!({ "id": id, "label": effect.label, "description": effect.description, "colour": colour }),
        )
    });
    Ok(Reply::list("effects", rows))
}
