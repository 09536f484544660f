//! The commands for activities and for what players know.

use lambeer_sim::commands::{Command, KnownPlayer, Optional, Outcome, Point, Reply, Word, rounded};
use lambeer_sim::rules::suggest;
use lambeer_sim::{ActorId, Setup, Vec2, World};
use serde_json::json;

use crate::Activities;

/// Cells a side of the picture that `layer` gives.
const PICTURE_SIDE: usize = 128;

pub(crate) fn declare(setup: &mut Setup<Activities>) {
    setup.command(Command::query("activities", "Lists the activities."), (), list);
    setup.command(Command::query("layers", "Lists the map's layers."), (), |this, _, ()| {
        Ok(Reply::list("layers", this.layers().map(|name| Reply::new(name, json!({ "name": name })))))
    });
    let help = "Draws a layer of the map, whole or as one player knows it.";
    setup.command(Command::query("layer", help), (Word("NAME"), Optional(KnownPlayer)), draw);
    let help = "Picks an activity as the player would. Travel needs X and Z.";
    setup.player_command(Command::cheat("Activity", help), (Word("NAME"), Point), pick);
    setup.player_command(
        Command::cheat("Cover", "Makes a player forget the map.").even_offline(),
        (),
        |this, world, id, ()| change_knowledge(this, world, id, Activities::cover),
    );
    setup.player_command(
        Command::cheat("Uncover", "Makes a player know the whole map.").even_offline(),
        (),
        |this, world, id, ()| change_knowledge(this, world, id, Activities::uncover),
    );
}

fn list(this: &Activities, _: &mut World, (): ()) -> Outcome {
    let rows = this.tuning.activities.iter().map(|(id, entry)| {
        let text = format!("{id:<14} {:<16} {}", entry.labels.name, entry.costs.join(" "));
        let json = json!({ "id": id, "label": entry.labels.name, "in_panel": entry.in_panel, "exclusive": entry.exclusive, "costs": entry.costs });
        Reply::new(text.trim_end(), json)
    });
    Ok(Reply::list("activities", rows))
}

fn pick(this: &Activities, world: &mut World, id: ActorId, (name, to): (String, Option<Vec2>)) -> Outcome {
    let name = name.to_lowercase();
    if !this.tuning.activities.contains_key(&name) {
        return Err(format!(
            "there is no activity `{name}`{}",
            suggest(&name, this.tuning.activities.keys().map(String::as_str))
        ));
    }
    if !world.actors.is_active(id) {
        return Err("is offline".into());
    }
    let before = world.living(id)?.activity_id().to_owned();
    let was_inspecting = crate::inspect::is_on(&world.actors[id]);
    this.pick(world, id, &name, to.map(|at| at.to_array().into()))
        .map_err(|refusal| format!("cannot {name}: {refusal}"))?;
    Ok(match name.as_str() {
        crate::inspect::ID => Reply::changed("inspecting", was_inspecting, !was_inspecting),
        _ => Reply::changed("activity", before.as_str(), world.actors[id].activity_id()),
    })
}

fn change_knowledge(
    this: &Activities,
    world: &mut World,
    id: ActorId,
    change: fn(&Activities, &mut World, ActorId),
) -> Outcome {
    let before = rounded(this.explored(world, id));
    change(this, world, id);
    Ok(Reply::changed("explored", before, rounded(this.explored(world, id))))
}

/// Each cell is two hex digits, from the least to the most of the layer's range, or `--` if it is unknown.
fn draw(this: &Activities, world: &mut World, (name, player): (String, Option<ActorId>)) -> Outcome {
    let name = name.to_lowercase();
    let geometry = &world.map().geometry;
    let terrain = geometry.terrain();
    let size_m = geometry.size_m();
    let [least, most] = match name.as_str() {
        _ if this.layers().all(|known| known != name) => {
            return Err(format!("there is no layer `{name}`{}", suggest(&name, this.layers())));
        }
        "height" => [0, terrain.samples.iter().copied().fold(0, u16::max)]
            .map(|sample| terrain.lowest_m + terrain.step_m * f32::from(sample)),
        "slope" => [0.0, 90.0],
        _ => [0.0, 1.0],
    };
    let middle = |line: usize| ((line as f32 + 0.5) / PICTURE_SIDE as f32 - 0.5) * size_m;
    let cell = |at: Vec2| {
        let is_known = player.is_none_or(|player| this.knowledge(world, player, at) > 0.0);
        is_known.then(|| ((this.truth(world, &name, at) - least) / (most - least) * 255.0).round() as u8)
    };
    let rows = (0..PICTURE_SIDE).map(|z| {
        let cells: Vec<_> = (0..PICTURE_SIDE).map(|x| cell(Vec2::new(middle(x), middle(z)))).collect();
        let hex = cells.iter().flat_map(|cell| {
            cell.map_or(*b"--", |value| {
                [value >> 4, value & 15].map(|digit| b"0123456789abcdef"[usize::from(digit)])
            })
        });
        let shades = cells.iter().map(|cell| cell.map_or(b' ', |value| b".:-=+*#%"[usize::from(value / 32)]));
        Reply::new(
            String::from_iter(shades.map(char::from)),
            json!({ "z": z, "hex": String::from_iter(hex.map(char::from)) }),
        )
    });
    let heading = format!("{name}, from . at {least} to % at {most}; -Z is up");
    Ok(Reply::list("rows", rows)
        .about(&heading, json!({ "name": name, "side": PICTURE_SIDE, "least": least, "most": most })))
}
