//! The commands for bans and the allow list. Each replies once its change is on the disk.

mod allow;
mod arguments;
mod bans;

use std::rc::Rc;

use lambeer_sim::Setup;
use lambeer_sim::commands::{Command, Outcome, Reply, Role};
use lambeer_sim::host::prelude::*;
use serde_json::json;

use super::access::MAX_ENTRIES;
use super::{Access, Deferred, ServerState};

/// The longest reason, and the longest name on the allow list.
const MAX_TEXT_BYTES: usize = 200;

pub(super) fn declare(setup: &mut Setup<Rc<ServerState>>) {
    bans::declare(setup);
    allow::declare(setup);
}

fn change(name: &'static str, help: &'static str) -> Command {
    Command::change(name, help).needs(Role::Moderator)
}

fn query(name: &'static str, help: &'static str) -> Command {
    Command::query(name, help).needs(Role::Moderator)
}

fn has_room<T>(list: &[T]) -> Result<(), String> {
    if list.len() < MAX_ENTRIES { Ok(()) } else { Err(format!("the list has {MAX_ENTRIES} entries already")) }
}

/// Changes the lists, and holds the reply back until they are written.
fn edit(state: &ServerState, edit: impl FnOnce(&mut Access) -> Outcome) -> Outcome {
    let mut access = state.access.borrow_mut();
    let reply = edit(&mut access)?;
    access.save();
    state.deferred.set(Some(Deferred::Write(access.await_save())));
    let meanwhile =
        "in force, and still being written to the disk; `status` shows access_error if that fails";
    Ok(reply.or_meanwhile(Reply::new(meanwhile, json!({ "saved": false }))))
}
