//! The command that shows who is waiting to join.

use serde_json::json;

use super::Kernel;
use crate::commands::{Command, Outcome, Reply};
use crate::host::prelude::*;
use crate::{Setup, World};

pub(super) fn declare(setup: &mut Setup<Kernel>) {
    let help = "Lists those who are waiting to join, and the places kept for those who have dropped.";
    setup.command(Command::query("queue", help).giving_way(), (), |_, world, ()| list(world));
}

fn list(world: &World) -> Outcome {
    let queue = &world.queue;
    let row = |name: &str, state: &str, place: Option<u32>, is_reserved: bool, since: u32| {
        let seconds = (world.clock.frame() - since) / world.clock.tick_rate();
        let number = place.map(|place| format!("{place}. ")).unwrap_or_default();
        let reserved = if is_reserved { " (reserved)" } else { "" };
        let doing = match state {
            "waiting" => format!("has waited {seconds} s"),
            "dropped" => "has dropped out of the queue, and may come back".to_owned(),
            _ => format!("dropped out of the game {seconds} s ago, and their place is kept"),
        };
        Reply::new(
            format!("{number}{name}{reserved} {doing}"),
            json!({ "name": name, "state": state, "place": place, "reserved": is_reserved, "waited_s": seconds }),
        )
    };
    let kept = queue.kept.iter().map(|kept| {
        let name =
            world.actors.by_identity(kept.identity).map_or("somebody", |player| world.actors[player].name());
        row(name, "kept", None, false, kept.since)
    });
    let mut places = 1..;
    let waiters = queue.waiters.iter().map(|waiter| {
        let place = waiter.session().and_then(|_| places.next());
        row(
            &waiter.name,
            if place.is_some() { "waiting" } else { "dropped" },
            place,
            waiter.is_reserved,
            waiter.since,
        )
    });
    let waiting = queue.present().count();
    Ok(Reply::list("queue", waiters.chain(kept))
        .about(&format!("{waiting} waiting"), json!({ "waiting": waiting, "kept": queue.kept.len() })))
}
