//! `allow add`, `allow remove` and `allow list`.

use std::rc::Rc;
use std::sync::Arc;

use lambeer_sim::commands::{Outcome, Reply, Word};
use lambeer_sim::{Setup, World};
use serde_json::json;

use super::{MAX_TEXT_BYTES, change, edit, has_room, query};
use crate::admin::ServerState;
use crate::admin::access::{AllowList, Allowed};

pub(super) fn declare(setup: &mut Setup<Rc<ServerState>>) {
    let help = "Puts a player on the allow list. They need not have joined yet.";
    setup.command(change("allow add", help), Word("NAME"), |state, world, who| add(state, world, &who));
    let help = "Takes a player off it.";
    setup.command(change("allow remove", help), Word("NAME"), |state, world, who| remove(state, world, &who));
    setup.command(query("allow list", "Shows the allow list."), (), |state, _, ()| {
        let entries = state.access.borrow().allowed.entries().to_vec();
        let row = |entry: &Arc<Allowed>| Reply::new(&entry.name, json!(entry));
        Ok(Reply::deferred(move || Reply::list("players", entries.iter().map(row))))
    });
}

fn add(state: &ServerState, world: &World, who: &str) -> Outcome {
    let entry = entry_for(world, who)?;
    edit(state, |access| {
        let earlier = same_player(&access.allowed, who, &entry);
        // After a wipe the world knows nobody, and adding a name again must not hand it to the first comer.
        if entry.identity.is_none() && earlier.iter().any(|earlier| earlier.identity.is_some()) {
            let heading = format!(
                "{} keeps its key (to give the name to another, `allow remove` it first)",
                entry.name
            );
            return Ok(Reply::changed("allowed", true, true).about(&heading, json!({ "name": entry.name })));
        }
        if earlier.is_empty() {
            has_room(access.allowed.entries())?;
        }
        let reply = report(&entry, !earlier.is_empty(), true);
        access.allowed.remove(&earlier);
        access.allowed.add(Arc::new(entry));
        Ok(reply)
    })
}

fn remove(state: &ServerState, world: &World, who: &str) -> Outcome {
    let entry = entry_for(world, who)?;
    edit(state, |access| {
        let earlier = same_player(&access.allowed, who, &entry);
        access.allowed.remove(&earlier);
        Ok(report(&entry, !earlier.is_empty(), false))
    })
}

fn entry_for(world: &World, who: &str) -> Result<Allowed, String> {
    match world.actors.find(who).map(|id| &world.actors[id]) {
        Some(actor) => Ok(Allowed { name: actor.name().to_owned(), identity: actor.identity() }),
        None if who.starts_with(['#', '@']) || who.is_empty() || who.len() > MAX_TEXT_BYTES => {
            Err(format!("`{who}` is neither a player nor a name"))
        }
        None => Ok(Allowed { name: who.to_owned(), identity: None }),
    }
}

/// Returns what is listed under the name that was typed, or under that player's present name or key.
fn same_player(list: &AllowList, typed: &str, entry: &Allowed) -> Vec<Arc<Allowed>> {
    let with_key = entry.identity.into_iter().flat_map(|identity| list.with_key(identity));
    let mut same: Vec<_> =
        list.named(typed).chain(list.named(&entry.name)).chain(with_key).cloned().collect();
    same.dedup_by_key(|entry| Arc::as_ptr(entry));
    same
}

fn report(entry: &Allowed, before: bool, after: bool) -> Reply {
    Reply::changed("allowed", before, after).about(&entry.name, json!({ "name": entry.name }))
}
