//! What a plot holds now, and keeping what players see of it up to date.

use std::time::Duration;

use lambeer_sim::events::Reshaped;
use lambeer_sim::{Data, Field, Phase, Setup, Thing, ThingId, World};
use serde::{Deserialize, Serialize};

use crate::plant::{Look, Plant, STAGES};
use crate::rainfall::Rainfall;
use crate::tuning::Tuning;
use crate::{Farming, PLOT};

/// Each plot is looked at once a second, unless that would be more than this many in a tick. A large farming world
/// then shows a change some seconds late. What a player can do to a plot is never late.
const MAX_LOOKS_PER_TICK: usize = 48;

/// A plot as it was at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Plot {
    pub(crate) plant: Option<Plant>,
    /// The moment. For a bare plot, it is when that became bare.
    at: Duration,
    /// Whether rain has reached it since.
    is_exposed: bool,
}

impl Data for Plot {
    const NAME: &'static str = "farming.plot";
}

impl Plot {
    /// Returns its plant as that is at a later time.
    fn plant_at(&self, now: Duration, rainfall: &Rainfall, tuning: &Tuning) -> Option<Plant> {
        let mut plant = self.plant?;
        for (seconds, rain) in rainfall.between(self.at, now) {
            plant.pass(seconds, if self.is_exposed { rain } else { 0.0 }, tuning);
        }
        Some(plant)
    }
}

/// One round of looking at every plot in turn.
#[derive(Default)]
struct Round {
    /// The plots that are still to come, the next one last.
    waiting: Vec<ThingId>,
    per_tick: usize,
    /// Plants that were saved before this are saved again, and the rain before it is then forgotten.
    stale_before: Option<Duration>,
}

pub(crate) fn declare(setup: &mut Setup<Farming>) {
    setup.each_tick(Phase::Act, Farming::note_rain);
    setup.each_tick(Phase::Act, Farming::make_round);
    setup.on(Farming::check_roofs);
    setup.thing_field(Field::new("plant", "{}"), Farming::describe);
    setup.thing_field(Field::hidden("crop"), |this, world, thing| {
        let plant = this.plant_in(world, thing)?;
        let (stage, is_dry) = match plant.look(&this.tuning) {
            Look::Growing { stage, is_dry } => (stage, is_dry),
            Look::Withered => (0, true),
        };
        let colour = this.tuning.crops.get(&plant.crop).map(|crop| crop.colour);
        Some(lambeer_sim::serde_json::json!({ "id": plant.crop, "stage": stage, "is_dry": is_dry, "colour": colour }))
    });
}

impl Farming {
    /// Returns the plant in a thing as it is now, if the thing is a plot and has one.
    pub(crate) fn plant_in(&self, world: &World, thing: &Thing) -> Option<Plant> {
        let plot = (thing.kind() == PLOT).then(|| thing.data.get(self.plot))?;
        plot.plant_at(world.clock().now(), &world.data.get(self.rainfall), &self.tuning)
    }

    /// Saves what a plot holds from now on, and has players shown it.
    pub(crate) fn set_plant(&self, world: &mut World, id: ThingId, plant: Option<Plant>) {
        let plot = Plot {
            plant,
            at: world.clock().now(),
            is_exposed: world.is_exposed(world.things[id].position()),
        };
        *world.things.edit(id).expect("it was just read").data.get_mut(self.plot) = plot;
    }

    fn describe(&self, world: &World, thing: &Thing) -> Option<String> {
        let plant = self.plant_in(world, thing)?;
        let label = self.tuning.crops.get(&plant.crop).map_or(&*plant.crop, |crop| &crop.label);
        Some(match plant.look(&self.tuning) {
            Look::Withered => format!("{label}, withered"),
            Look::Growing { stage, is_dry } => {
                let stage =
                    if stage == STAGES { "ripe".into() } else { format!("stage {stage} of {STAGES}") };
                format!("{label}, {stage}{}", if is_dry { ", dry" } else { "" })
            }
        })
    }

    fn note_rain(&self, world: &mut World) {
        let rain = world.rain();
        if rain != world.data.get(self.rainfall).latest() {
            let began = world.clock().now() - world.clock().elapsed();
            world.data.get_mut(self.rainfall).begin_spell(began, rain);
        }
    }

    fn make_round(&self, world: &mut World) {
        let mut round = std::mem::take(world.scratch.get_mut::<Round>());
        if round.waiting.is_empty() && world.clock().every(Duration::from_secs(1)) {
            if let Some(time) = round.stale_before {
                world.data.get_mut(self.rainfall).forget_before(time);
            }
            round.stale_before = world.data.get(self.rainfall).stale_before();
            round.waiting.extend(world.things.ids_of_kind(PLOT));
            round.per_tick =
                round.waiting.len().div_ceil(world.clock().tick_rate() as usize).min(MAX_LOOKS_PER_TICK);
        }
        for id in round.waiting.drain(round.waiting.len().saturating_sub(round.per_tick)..) {
            self.look_after(world, id, round.stale_before);
        }
        *world.scratch.get_mut() = round;
    }

    /// A roof changes what the rain does from this moment on, so it cannot wait for the plot's turn.
    fn check_roofs(&self, world: &mut World, change: &Reshaped) {
        /// A roof may be this far above the ground.
        const HEIGHT_M: f32 = 24.0;
        let near = world.things.near(PLOT, change.center, change.radius_m + HEIGHT_M);
        let is_under =
            |plot: &&Thing| (plot.position() - change.center).with_y(0.0).length() <= change.radius_m;
        for id in near.filter(is_under).map(Thing::id).collect::<Vec<_>>() {
            self.look_after(world, id, None);
        }
    }

    /// Saves a plot again only if something has changed that matters, and removes it once it has long been idle.
    fn look_after(&self, world: &mut World, id: ThingId, stale_before: Option<Duration>) {
        let Some(thing) = world.things.get(id) else { return };
        let saved = *thing.data.get(self.plot);
        let plant = self.plant_in(world, thing);
        let bare_s = || (world.clock().now().saturating_sub(saved.at.max(thing.made_at()))).as_secs_f64();
        if plant.map_or_else(bare_s, |plant| plant.dead_s(&self.tuning)) >= *self.tuning.fallow_s {
            return world.remove_thing(id, "fallow");
        }
        let Some((before, now)) = saved.plant.zip(plant) else { return };
        if before.look(&self.tuning) != now.look(&self.tuning)
            || stale_before.is_some_and(|time| saved.at < time)
            || saved.is_exposed != world.is_exposed(thing.position())
        {
            self.set_plant(world, id, plant);
        }
    }
}
