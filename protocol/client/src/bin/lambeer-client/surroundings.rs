//! The lines that show where the player is, how they are, and what is around them.

use std::time::Instant;

use lambeer_client::{Session, view};
use serde_json::{Value, json};

use crate::print::{Printer, add_fields, add_verbs, rounded};

pub(crate) fn show_place(session: &Session, printer: &Printer) {
    let Some(motion) = session.motion() else { return };
    let mut line = json!({
        "position": motion.position.to_array().map(rounded),
        "speed": rounded(motion.velocity.with_y(0.0).length()),
        "stance": motion.stance.name(),
        "aim": motion.aim.name(),
        "corrections": session.corrections(),
    });
    if let Some((_, position)) = view::player(session, Instant::now()).and_then(|player| player.viewpoint) {
        line["bird"] = json!(position.to_array().map(rounded));
    }
    if let Some(ride) = session.mirror().ride() {
        line["vehicle"] = json!(ride.thing);
        line["heading"] = json!(rounded(ride.yaw_degrees));
    }
    printer.event("where", line);
}

pub(crate) fn show_status(session: &Session, printer: &Printer) {
    let Some(player) = view::player(session, Instant::now()) else { return };
    let world = view::world(session);
    let effects: Vec<_> = view::effects(session).into_iter().map(|effect| effect.id).collect();
    let mut line = json!({
        "paused": world.is_paused,
        "effects": effects,
        "progress": player.progress,
        "hindrance": player.hindrance,
        "death": player.death.map(|death| death.text),
    });
    add_fields(&mut line, &[player.fields, world.fields].concat());
    printer.event("status", line);
}

/// Prints bodies and things together, nearest first.
pub(crate) fn show_nearby(session: &Session, printer: &Printer) {
    let now = Instant::now();
    let bodies = view::bodies(session, now).into_iter().map(|body| {
        let mut line = json!({ "id": body.id, "name": body.name });
        add_place(&mut line, body.position.to_array(), body.distance_m);
        if let Some(creature) = &body.creature {
            line["species"] = json!(creature.species);
            line["doing"] = json!(creature.doing);
            if let Some(zone) = &creature.weak_point {
                line["weak_point"] = json!(zone);
            }
        }
        add_fields(&mut line, &body.fields);
        add_verbs(&mut line, &body.verbs);
        (body.distance_m, line)
    });
    let things =
        view::things(session, now).into_iter().map(|thing| (thing.distance_m, describe(session, &thing)));
    let mut all: Vec<_> = bodies.chain(things).collect();
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    all.into_iter().for_each(|(_, line)| printer.event("nearby", line));
}

fn describe(session: &Session, thing: &view::Thing) -> Value {
    let mut line = json!({ "thing": thing.id, "kind": thing.kind });
    if let Some(item) = thing.item {
        line["item"] = json!(session.mirror().inventory().kind(item.kind).map(|kind| &kind.id));
        line["count"] = json!(item.count);
    }
    add_place(&mut line, thing.position.to_array(), thing.distance_m);
    line["label"] = json!(thing.label);
    if !thing.description.is_empty() {
        line["description"] = json!(thing.description);
    }
    add_fields(&mut line, &thing.fields);
    add_verbs(&mut line, &thing.verbs);
    line
}

fn add_place(line: &mut Value, position: [f32; 3], distance_m: f32) {
    line["position"] = json!(position.map(rounded));
    line["distance_m"] = json!(rounded(distance_m));
}
