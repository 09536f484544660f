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
    let seconds_since = |frame: u32| (world.clock.frame() - frame) / world.clock.tick_rate();
    let mut places = 1..;
    let waiters = world.queue.waiters.iter().map(|waiter| {
        let place = waiter.session().and_then(|_| places.next());
        let waited_s = seconds_since(waiter.since);
        let shown = place.map_or("dropped".to_owned(), |place: u32| format!("place {place}"));
        let note = if waiter.is_reserved { ", reserved" } else { "" };
        Reply::new(
            format!("{shown:<8} {}, for {waited_s} s{note}", waiter.name),
            json!({ "place": place, "name": waiter.name, "reserved": waiter.is_reserved, "waited_s": waited_s }),
        )
    });
    let kept = world.queue.kept.len();
    let waiting = world.queue.present().count();
    let heading = format!("{waiting} waiting, and {kept} kept in the game for players who dropped");
    Ok(Reply::list("queue", waiters).about(&heading, json!({ "waiting": waiting, "kept": kept })))
}
