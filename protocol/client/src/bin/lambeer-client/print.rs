//! Showing what the server says, as JSON or as plain lines.

use std::io::Write;

use lambeer_client::messages::{Blast, BuildPermit, Checked, Deed, Impact, Sound};
use lambeer_client::view::{self, Event, Field, Verb};
use lambeer_client::{Cause, Received, Session, Update};
use serde_json::{Value, json};

use crate::items::{self, Missing};

pub(crate) struct Printer {
    pub(crate) json: bool,
}

impl Printer {
    pub(crate) fn happened(&self, event: &Event, session: &Session) {
        match event {
            Event::Update(update) => self.update(update, session),
            Event::Refused(why) => {
                self.event("refused", json!({ "reason": why.reason, "text": why.text, "action": why.action }))
            }
            Event::Panel => self.event("panel", json!(view::panel(session).cloned().unwrap_or_default())),
            Event::Death(death) => self.event("death", json!(death)),
            _ => {}
        }
    }

    fn update(&self, update: &Update, session: &Session) {
        match update {
            Update::Joined { id } => self.event("joined", json!({ "id": id })),
            Update::Queued(place) => self.event("queued", json!(place)),
            Update::Stats(changed) => {
                let changed: Value = changed.iter().map(|(stat, value)| (stat.name(), *value)).collect();
                self.event("stats", json!({ "changed": changed }));
            }
            Update::Effect(change) => {
                let mut fields =
                    json!({ "id": change.id, "active": change.active, "since_ms": change.since_ms });
                if let Some(text) = session.mirror().effect_text(&change.id).filter(|_| change.active) {
                    fields["label"] = text.label.as_str().into();
                    fields["remedy"] = text.remedy.as_str().into();
                    if text.screen_dim > 0.0 {
                        fields["screen_dim"] = rounded(text.screen_dim).into();
                    }
                }
                self.event("effect", fields);
            }
            Update::Items(changes) => {
                let changed: Vec<_> = changes
                    .changed
                    .iter()
                    .map(|item| items::describe(session, &view::item(session, item)))
                    .collect();
                let looting = Some(changes.looting).filter(|thing| *thing != 0);
                let weight_kg = f64::from(changes.grams) / 1000.0;
                self.event("items", json!({ "changed": changed, "gone": changes.gone, "weight_kg": weight_kg, "looting": looting }));
            }
            Update::Event(message) | Update::Message(message) => self.message(message, session),
            Update::Died => self.event("died", json!({})),
            Update::Respawned => self.event("respawned", json!({})),
            Update::Chat(chat) => self.event("chat", json!({ "from": chat.from, "text": chat.text })),
            Update::Foreign { actor } => self.event("foreign", json!({ "id": actor })),
            _ => {}
        }
    }

    fn message(&self, message: &Received, session: &Session) {
        if let Some(Deed { actor, outcome, kind }) = message.read() {
            let item = session.mirror().inventory().kind(kind).map(|kind| &kind.id);
            self.event("seen", json!({ "id": actor, "outcome": outcome, "item": item }));
        } else if let Some(Impact { position, flesh }) = message.read() {
            self.event("impact", json!({ "position": position.map(rounded), "flesh": flesh }));
        } else if let Some(Sound { kind, position, within_m }) = message.read() {
            self.event(
                "sound",
                json!({ "kind": kind, "position": position.map(rounded), "within_m": within_m }),
            );
        } else if let Some(Blast { position, radius_m }) = message.read() {
            self.event("blast", json!({ "position": position.map(rounded), "radius_m": radius_m }));
        } else if let Some(BuildPermit { is_building, pieces_left, .. }) = message.read() {
            self.event(
                "build_mode",
                json!({ "on": is_building, "pieces_left": is_building.then_some(pieces_left) }),
            );
        } else if let Some(Checked { item, rounds, chambered }) = message.read() {
            self.event("checked", json!({ "id": item, "rounds": rounds, "chambered": chambered }));
        } else {
            crate::activities::show(message, session, self);
        }
    }

    pub(crate) fn disconnected(&self, cause: &Cause) {
        self.event(
            "disconnected",
            match cause {
                Cause::Closed { code, reason } => json!({ "reason": reason, "code": code }),
                Cause::WrongFingerprint => {
                    json!({ "reason": format!("{cause}; to trust the new one, give it as --fingerprint") })
                }
                other => json!({ "reason": other.to_string() }),
            },
        );
    }

    /// A line that could not be carried out.
    pub(crate) fn failure(&self, error: &anyhow::Error, session: &Session) {
        match error.downcast_ref() {
            Some(Missing(reason)) => {
                let text = session.mirror().descriptions().sentence(reason);
                self.event("refused", json!({ "reason": reason, "text": text }));
            }
            None => self.event("error", json!({ "message": error.to_string() })),
        }
    }

    /// Prints the client's own help, which is safe to show as it is.
    pub(crate) fn help(&self, text: &str) {
        if self.json {
            self.event("help", json!({ "text": text }));
        } else {
            writeln!(std::io::stdout(), "{text}").ok();
        }
    }

    /// Values are printed as JSON in both forms, so that no text from a server reaches the terminal raw.
    pub(crate) fn event(&self, name: &str, fields: Value) {
        let fields = fields.as_object().into_iter().flatten();
        let line = if self.json {
            let fields = fields.map(|(key, value)| (key.as_str(), value.clone()));
            [("event", name.into())].into_iter().chain(fields).collect::<Value>().to_string()
        } else {
            fields.fold(name.to_owned(), |line, (key, value)| format!("{line} {key}={value}"))
        };
        // With nobody reading there is still a player to drive.
        writeln!(std::io::stdout(), "{line}").ok();
    }
}

/// Adds modules' state to a line: `fields` for programs, and `notes` for people. Empty ones are left out.
pub(crate) fn add_fields(line: &mut Value, fields: &[Field]) {
    let notes: Vec<_> = fields.iter().filter_map(|field| field.text.as_deref()).collect();
    if !fields.is_empty() {
        line["fields"] = fields.iter().map(|field| (&field.key, field.value.clone())).collect();
    }
    if !notes.is_empty() {
        line["notes"] = json!(notes.join(", "));
    }
}

/// Adds the ids of the verbs that would work to a line, if there are any.
pub(crate) fn add_verbs(line: &mut Value, verbs: &[Verb]) {
    let working: Vec<_> = verbs.iter().filter(|verb| verb.refusal.is_none()).map(|verb| &verb.id).collect();
    if !working.is_empty() {
        line["verbs"] = json!(working);
    }
}

pub(crate) fn rounded(number: f32) -> f64 {
    (f64::from(number) * 1000.0).round() / 1000.0 + 0.0
}
