//! The command that lists the zones, both the map's and those of the rules.

use serde_json::json;

use super::Kernel;
use crate::commands::{Command, Outcome, Reply, rounded};
use crate::host::prelude::*;
use crate::{Setup, World, Zone};

/// A map may have thousands, and more would not be read.
const MAX_LISTED: usize = 200;

pub(super) fn declare(setup: &mut Setup<Kernel>) {
    let help = "Lists the zones of the rules and of the map, and how many players are in each.";
    setup.command(Command::query("zones", help).giving_way(), (), |_, world, ()| list(world));
}

fn list(world: &World) -> Outcome {
    Ok(Reply::list("zones", world.zones().take(MAX_LISTED).map(|(name, zone)| row(world, name, zone))))
}

fn row(world: &World, name: Option<&str>, zone: &Zone) -> Reply {
    let players = world.actors.active().filter(|id| zone.contains(world.actors[*id].position())).count();
    let [x, z, radius_m] = [zone.center.x, zone.center.y, zone.radius_m].map(rounded);
    Reply::new(
        format!(
            "{}: {} within {radius_m} m of {x:.0} {z:.0}, {players} inside",
            name.unwrap_or("(of the map)"),
            zone.kind
        ),
        json!({ "name": name, "kind": zone.kind, "center": [x, z], "radius_m": radius_m, "players": players }),
    )
}
