//! The lines that list and do whatever verbs the server offers.

use std::time::Instant;

use anyhow::{Result, bail, ensure};
use lambeer_client::descriptions::Target;
use lambeer_client::{Session, view};
use serde_json::json;

use crate::print::Printer;

/// The verbs that are lines of their own, with no `do`, and what each needs.
pub(crate) const SHORT: [(&str, &str); 12] = [
    ("dig", "a shovel"),
    ("plant", "a bare plot in reach"),
    ("water", "a growing plant in reach"),
    ("harvest", "a plant in reach"),
    ("revive", "a teammate in reach who is down"),
    ("drink", "a waterskin"),
    ("drive", "a vehicle in reach that you are not driving yet"),
    ("ride", "a vehicle in reach in which you are not a passenger yet"),
    ("get_out", "you to be in a vehicle"),
    ("refuel", "a vehicle in reach"),
    ("fit_parts", "a vehicle in reach"),
    ("open_cargo", "a vehicle in reach"),
];

fn lacking(verb: &str) -> String {
    match SHORT.iter().find(|(short, _)| *short == verb) {
        Some((_, needs)) => format!("`{verb}` needs {needs}"),
        None if verb == "sow" => "that is not a seed".to_owned(),
        None => format!("nothing here has the verb `{verb}`; `verbs` lists what you can do"),
    }
}

/// Nothing within the player's reach has the verb that a line names.
#[derive(Debug, thiserror::Error)]
pub(crate) enum NotOffered {
    #[error("{}", lacking(.0))]
    Verb(String),
    #[error("you carry no `{0}`, and none is in reach; name a thing or an item by its kind or its id")]
    Target(String),
    #[error("you are dead; `respawn` begins a new life")]
    Dead,
    #[error("you are not at the wheel of a vehicle; `drive` takes it")]
    Wheel,
}

/// Something that has verbs, with what a line may call it.
struct Candidate {
    target: Target,
    label: String,
    /// Its id and its kind.
    names: Vec<String>,
}

/// Lists the things in reach from the nearest on, then other players, then the items, and last the player.
fn candidates(session: &Session) -> Vec<Candidate> {
    let item_id =
        |kind: u16| session.mirror().inventory().kind(kind).map(|kind| kind.id.clone()).unwrap_or_default();
    let things =
        view::things(session, Instant::now()).into_iter().filter(|thing| thing.is_in_reach).map(|thing| {
            Candidate {
                target: Target::Thing(thing.id),
                names: [thing.id.to_string(), thing.kind]
                    .into_iter()
                    .chain(thing.vehicle.map(|vehicle| vehicle.kind))
                    .chain(thing.item.map(|item| item_id(item.kind)))
                    .collect(),
                label: thing.label,
            }
        });
    let inventory = view::inventory(session);
    let items = inventory.carried.into_iter().chain(inventory.loot).map(|item| Candidate {
        target: Target::Item(item.id),
        names: vec![item.id.to_string(), item_id(item.kind)],
        label: item.label,
    });
    let player = Candidate { target: Target::Player, label: "You".into(), names: Vec::new() };
    let bodies = view::bodies(session, Instant::now()).into_iter().filter(|body| !body.verbs.is_empty());
    let bodies = bodies.map(|body| Candidate {
        target: Target::Body(body.id),
        names: vec![format!("#{}", body.id), body.name.clone()],
        label: body.name,
    });
    things.chain(bodies).chain(items).chain([player]).collect()
}

/// Prints a line for each target, with the verbs that would work. For a default one that would not, it says why.
pub(crate) fn list(session: &Session, printer: &Printer) {
    for Candidate { target, label, .. } in candidates(session) {
        let verbs = view::verbs(session, target);
        let can: serde_json::Value = verbs
            .iter()
            .filter(|verb| verb.refusal.is_none())
            .map(|verb| (&verb.id, verb.label.as_str()))
            .collect();
        let refused = verbs
            .iter()
            .filter(|verb| verb.is_default)
            .filter_map(|verb| Some((&verb.id, verb.refusal.as_deref()?)));
        if !verbs.is_empty() {
            let cannot: serde_json::Value = refused.collect();
            printer.event("verbs", json!({ "target": target, "label": label, "can": can, "cannot": cannot }));
        }
    }
}

/// Does a verb to the first target for which it would work. If there is none it is sent all the same, so that the
/// server says why not.
pub(crate) fn invoke(session: &mut Session, verb: &str, named: Option<&str>) -> Result<()> {
    let is_meant = |candidate: &Candidate| {
        let is_called = |word: &str| {
            candidate.names.iter().any(|name| {
                [name, name.trim_start_matches("Item.")].iter().any(|name| name.eq_ignore_ascii_case(word))
            })
        };
        named.is_none_or(is_called)
    };
    let meant: Vec<_> = candidates(session).into_iter().filter(is_meant).collect();
    ensure!(session.mirror().is_alive(), NotOffered::Dead);
    ensure!(!meant.is_empty(), NotOffered::Target(named.unwrap_or_default().to_owned()));
    let offers: Vec<_> = meant
        .into_iter()
        .filter_map(|candidate| Some((view::find_verb(session, candidate.target, verb)?, candidate)))
        .collect();
    let mut working = offers.iter().filter(|(offer, _)| offer.refusal.is_none());
    let (offer, first) =
        working.next().or(offers.first()).ok_or_else(|| NotOffered::Verb(verb.to_owned()))?;
    // The nearest thing is a fair guess at what was meant, but the oldest item is not.
    let is_guess = named.is_none() && matches!(first.target, Target::Item(_));
    if let Some((_, other)) = working.find(|(_, other)| is_guess && other.names.last() != first.names.last())
    {
        bail!(
            "`{verb}` works on {:?}, {:?} and maybe more; name one after it, by its kind or its id",
            first.label,
            other.label
        );
    }
    Ok(session.invoke(offer)?)
}
