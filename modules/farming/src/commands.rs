//! The commands for plots.

use lambeer_sim::commands::{Command, Outcome, Reply, Word, rounded};
use lambeer_sim::host::prelude::GivingWay;
use lambeer_sim::rules::suggest;
use lambeer_sim::serde_json::json;
use lambeer_sim::{ActorId, Name, Setup, Thing, ThingId, Vec3, World};

use crate::digging::spawn_plot;
use crate::plant::Plant;
use crate::{Farming, PLOT};

pub(crate) fn declare(setup: &mut Setup<Farming>) {
    let list = Command::query("plots", "Lists the plots, with the growth and the water of each.");
    setup.command(list.giving_way(), (), |this, world, ()| {
        let rows: Vec<_> = world.things.of_kind(PLOT).map(|plot| Row::new(this, world, plot)).collect();
        Ok(Reply::deferred(move || Reply::list("plots", rows.iter().map(Row::reply))))
    });
    let plant = Command::cheat("Plant", "Makes a sown, dry plot 1 m ahead.");
    setup.player_command(plant.giving_way().even_offline(), Word("CROP"), Farming::plant_ahead);
}

/// What is shown of one plot. It is a copy, so that a long list can be written off the world's thread.
struct Row {
    id: ThingId,
    position: Vec3,
    crop: Option<Name>,
    growth: f64,
    water_s: f64,
    is_dead: bool,
}

impl Row {
    fn new(farming: &Farming, world: &World, plot: &Thing) -> Self {
        let plant = farming.plant_in(world, plot);
        Self {
            id: plot.id(),
            position: plot.position(),
            crop: plant.map(|plant| plant.crop),
            growth: plant.map_or(0.0, |plant| plant.growth(&farming.tuning)),
            water_s: plant.map_or(0.0, |plant| plant.water_s),
            is_dead: plant.is_some_and(|plant| plant.is_dead(&farming.tuning)),
        }
    }

    fn reply(&self) -> Reply {
        let Self { id, position, crop, growth, water_s, is_dead } = *self;
        let state = match crop {
            None => "bare".to_owned(),
            Some(crop) if is_dead => format!("{crop}, dead"),
            Some(crop) => format!("{crop}, {}% grown, water for {water_s:.0} s", (growth * 100.0).floor()),
        };
        let position = position.to_array().map(rounded);
        let json = json!({
            "id": id,
            "crop": crop,
            "growth": rounded(growth),
            "water_s": rounded(water_s),
            "dead": is_dead,
            "position": position,
        });
        Reply::new(format!("plot {id} at {position:?}: {state}"), json)
    }
}

impl Farming {
    fn plant_ahead(&self, world: &mut World, player: ActorId, typed: String) -> Outcome {
        let crops = self.tuning.crops.keys();
        let Some(crop) = crops.clone().find(|crop| crop.eq_ignore_ascii_case(&typed)) else {
            return Err(format!("there is no crop `{typed}`{}", suggest(&typed, crops.map(|crop| &**crop))));
        };
        let spot = world.ahead(player, 1.0).ok_or("has no room ahead")?;
        let plot = spawn_plot(world, player, spot);
        self.set_plant(world, plot, Some(Plant::sown(*crop)));
        let position = spot.to_array().map(rounded);
        Ok(Reply::new(
            format!("{crop} in plot {plot} at {position:?}"),
            json!({ "plot": plot, "crop": crop, "position": position }),
        ))
    }
}
