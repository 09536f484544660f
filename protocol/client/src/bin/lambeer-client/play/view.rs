//! The library's view model, as the JSON that the page is sent. `web/state.js` has the same shapes as types.

use std::collections::BTreeMap;
use std::time::Instant;

use lambeer_client::messages::{Activities, ActivityChange, Checked, Searched, Turn};
use lambeer_client::view::{self, Event};
use lambeer_client::{Received, Session, Stat, Update};
use serde_json::{Value, json};

/// Returns the parts that may change at any moment, by name.
pub(super) fn parts(session: &Session, now: Instant) -> Vec<(&'static str, Value)> {
    vec![
        ("me", json!(view::player(session, now))),
        ("bodies", json!(view::bodies(session, now))),
        ("things", json!(view::things(session, now))),
        ("stats", Stat::ALL.into_iter().map(|stat| (stat.name(), session.mirror().stat(stat))).collect()),
        ("effects", json!(view::effects(session))),
        ("inventory", json!(view::inventory(session))),
        ("recipes", json!(view::recipes(session))),
        ("pieces", json!({ "kinds": view::piece_kinds(session), "grades": view::grades(session) })),
        ("world", json!(view::world(session))),
        ("panel", json!(view::panel(session))),
        ("has_current_verbs", json!(session.has_current_verbs())),
    ]
}

/// Returns the part that only a reload changes.
pub(super) fn rules(session: &Session) -> Value {
    let mirror = session.mirror();
    let Activities { activities, layers } = mirror.state().unwrap_or_default();
    let effect_labels: BTreeMap<_, _> =
        mirror.effect_texts().iter().map(|text| (&text.id, &text.label)).collect();
    json!({
        "kinds": view::item_kinds(session),
        "species": mirror.descriptions().species,
        "activities": activities,
        "layers": layers,
        "effect_labels": effect_labels,
        "zones": Vec::from_iter(mirror.descriptions().map.zones.iter().filter(|zone| zone.is_of_rules)),
        "is_described": mirror.rules_revision() > 0,
    })
}

/// Returns what the page is told of an event. Its `is` says which sort it is, and for a message is the message's name.
pub(super) fn event(session: &Session, event: &Event) -> Option<Value> {
    let (is, mut fields) = match event {
        Event::Refused(explanation) => ("refused", json!(explanation)),
        Event::Update(Update::Chat(chat)) => ("chat", json!({ "from": chat.from, "text": chat.text })),
        Event::Update(Update::Event(message) | Update::Message(message)) => {
            match sentence(session, message) {
                Some(text) => ("notice", json!({ "text": text })),
                None => (message.name.as_str(), lambeer_wire::json::read(message)?),
            }
        }
        _ => return None,
    };
    fields["is"] = json!(is);
    Some(fields)
}

/// Returns what to tell the player about a message, if it is an answer that they are waiting for.
fn sentence(session: &Session, message: &Received) -> Option<String> {
    if let Some(Checked { rounds, chambered, .. }) = message.read() {
        return Some(format!("{rounds} loaded{}", if chambered { ", and one in the chamber" } else { "" }));
    }
    if let Some(Searched { kind, count }) = message.read() {
        let label = session.mirror().inventory().kind(kind).map_or("nothing", |kind| &kind.label);
        return Some(if count > 1 { format!("Found {label} ×{count}") } else { format!("Found {label}") });
    }
    let ActivityChange { turn, label, reason, .. } = message.read()?;
    let why = session.mirror().descriptions().reasons.get(&reason);
    matches!(turn, Turn::Completed | Turn::Cancelled).then(|| why.cloned().unwrap_or(label))
}
