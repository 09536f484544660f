//! What happens once, for the page. `web/state.js` has the same shapes as types.

use lambeer_client::messages::{
    ActivityChange, Checked, Deed, Impact, Overlay, Readout, Searched, TravelPlan,
};
use lambeer_client::{Received, Session, Update};
use serde_json::{Value, json};

pub(super) fn describe(update: &Update, session: &Session) -> Option<Value> {
    match update {
        Update::Chat(chat) => Some(json!({ "is": "chat", "from": chat.from, "text": chat.text })),
        Update::Refused(reason) => Some(json!({ "is": "refused", "reason": reason })),
        Update::Event(message) | Update::Message(message) => describe_message(message, session),
        _ => None,
    }
}

fn describe_message(message: &Received, session: &Session) -> Option<Value> {
    Some(if let Some(Deed { actor, outcome, kind }) = message.read() {
        json!({ "is": "deed", "actor": actor, "outcome": outcome, "kind": kind })
    } else if let Some(Impact { position, flesh }) = message.read() {
        json!({ "is": "impact", "at": position, "flesh": flesh })
    } else if let Some(Checked { rounds, chambered, .. }) = message.read() {
        json!({ "is": "checked", "rounds": rounds, "chambered": chambered })
    } else if let Some(ActivityChange { turn, label, reason, .. }) = message.read() {
        json!({ "is": "activity", "turn": turn, "label": label, "reason": reason })
    } else if let Some(Searched { kind, count }) = message.read() {
        json!({ "is": "searched", "kind": kind, "count": count })
    } else if let Some(Readout { at, knowledge, values }) = message.read() {
        json!({ "is": "readout", "at": at, "knowledge": knowledge, "values": values })
    } else if let Some(Overlay { layer, origin, cell_m, side, values }) = message.read() {
        json!({ "is": "overlay", "layer": layer, "origin": origin, "cellM": cell_m, "side": side, "values": values })
    } else {
        let plan: TravelPlan = message.read()?;
        let label = |id: &String| session.mirror().effect_text(id).map_or(id, |text| &text.label).clone();
        json!({
            "is": "plan",
            "to": plan.to,
            "reachable": plan.reachable,
            "steps": plan.steps,
            "distanceM": plan.distance_m,
            "seconds": plan.seconds,
            "costs": [["Hunger", plan.hunger], ["Thirst", plan.thirst], ["Energy", plan.energy]],
            "effects": Value::from_iter(plan.effects.iter().map(label)),
        })
    })
}
