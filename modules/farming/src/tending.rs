//! Planting, watering and harvesting. Anybody who can reach a plot may do any of them.

use lambeer_sim::events::Intent;
use lambeer_sim::history::Entry;
use lambeer_sim::{ActorId, DryRun, Holder, ItemId, Name, Refusal, Setup, ThingId, Transaction, Verb, World};
use serde::Serialize;

use crate::plant::{Look, Plant, STAGES};
use crate::tuning::Crop;
use crate::{Farming, PLOT};

/// A plot with room for less than this share of a watering takes none, so that a second press wastes no bottle.
const LEAST_POUR: f64 = 0.1;

/// A player planted a seed.
#[derive(Serialize)]
struct Planted {
    player: ActorId,
    plot: ThingId,
    crop: Name,
}

/// A player picked a ripe crop.
#[derive(Serialize)]
struct Harvested {
    player: ActorId,
    plot: ThingId,
    crop: Name,
}

/// What one watering uses up, and how long that lasts.
#[derive(Default)]
struct Pour {
    used: Vec<(Name, u32)>,
    lasts_s: f64,
}

pub(crate) fn declare(setup: &mut Setup<Farming>) {
    setup.expose_event::<Planted>();
    setup.expose_event::<Harvested>();
    setup.thing_verb(PLOT, Verb::new("harvest", "Harvest"), Farming::check_harvest, Farming::harvest);
    setup.thing_verb(
        PLOT,
        Verb::new("water", "Water it"),
        |this, world, actor, plot| this.plan_pour(world, actor, plot).map(drop),
        Farming::water,
    );
    setup.thing_verb(
        PLOT,
        Verb::new("plant", "Plant a seed"),
        |this, world, actor, plot| this.choose_seed(world, actor, plot).map(drop),
        |this, world, actor, plot| this.plant(world, actor, plot, this.choose_seed(world, actor, plot)?),
    );
    setup.any_item_verb(
        Verb::new("sow", "Plant"),
        |this, world, actor, seed| this.choose_plot(world, actor, seed).map(drop),
        |this, world, actor, seed| this.plant(world, actor, this.choose_plot(world, actor, seed)?, seed),
    );
}

/// Planting.
impl Farming {
    fn is_free(&self, world: &World, plot: ThingId) -> bool {
        let plant = self.plant_in(world, &world.things[plot]);
        plant.is_none_or(|plant| plant.look(&self.tuning) == Look::Withered)
    }

    /// Returns the seed that a player holds, or else the only kind that they carry.
    fn choose_seed(&self, world: &World, actor: ActorId, plot: ThingId) -> Result<ItemId, Refusal> {
        if !self.is_free(world, plot) {
            return Err("no_such_verb".into());
        }
        let items = &world.items;
        let is_seed = |item: &ItemId| self.tuning.crop_of(items[*item].kind()).is_some();
        let mut held = items.gear(actor).held();
        if let Some(seed) = held.find(is_seed) {
            return Ok(seed);
        }
        let mut seeds = items.held_by(Holder::Actor(actor)).into_iter().filter(is_seed);
        let first = seeds.next().ok_or("no_seed")?;
        seeds
            .all(|other| items[other].kind() == items[first].kind())
            .then_some(first)
            .ok_or("which_seed".into())
    }

    /// Returns the nearest free plot that a player can use.
    fn choose_plot(&self, world: &World, actor: ActorId, seed: ItemId) -> Result<ThingId, Refusal> {
        self.tuning.crop_of(world.items[seed].kind()).ok_or("no_such_verb")?;
        let here = world.actors[actor].position();
        let free = world.things.near(PLOT, here, self.tuning.reach_m.f32()).filter(|plot| {
            self.is_free(world, plot.id()) && world.access(actor, plot.id(), Intent::Interact).is_ok()
        });
        let nearest = free.min_by(|a, b| a.position().distance(here).total_cmp(&b.position().distance(here)));
        Ok(nearest.ok_or("no_plot")?.id())
    }

    fn plant(&self, world: &mut World, actor: ActorId, plot: ThingId, seed: ItemId) -> Result<(), Refusal> {
        let (crop, _) = self.tuning.crop_of(world.items[seed].kind()).ok_or("no_seed")?;
        world.transact("plant", |items| items.destroy(seed, 1))?;
        self.set_plant(world, plot, Some(Plant::sown(crop)));
        record(world, actor, "planted", crop, plot);
        world.emit(Planted { player: actor, plot, crop });
        Ok(())
    }
}

/// Watering and harvesting.
impl Farming {
    fn living_plant(&self, world: &World, plot: ThingId) -> Result<Plant, Refusal> {
        let plant = self.plant_in(world, &world.things[plot]).ok_or("no_such_verb")?;
        if plant.look(&self.tuning) == Look::Withered { Err("withered".into()) } else { Ok(plant) }
    }

    fn plan_pour(&self, world: &World, actor: ActorId, plot: ThingId) -> Result<Pour, Refusal> {
        // Using a ripe plot with a full bag must say so, and not go on to pour a bottle away.
        if self.ripe_crop(world, plot).is_ok() {
            return Err("no_such_verb".into());
        }
        let rule = &self.tuning.water;
        let wanted_s = rule.pour_s.min(*rule.holds_s - self.living_plant(world, plot)?.water_s);
        if wanted_s < rule.pour_s.min(*rule.holds_s) * LEAST_POUR {
            return Err("wet_enough".into());
        }
        let carried = world.items.held_by(Holder::Actor(actor));
        let mut pour = Pour::default();
        for (kind, each_s) in &rule.sources {
            let stacks = carried.iter().map(|item| &world.items[*item]).filter(|item| item.kind() == *kind);
            // A bottle cannot be poured in part, so the first thing poured may be more than is wanted.
            let fitting = (((wanted_s - pour.lasts_s) / **each_s) as u32).max(pour.used.is_empty().into());
            let count = fitting.min(stacks.map(|item| item.count()).sum());
            if count > 0 {
                pour.used.push((*kind, count));
                pour.lasts_s += f64::from(count) * **each_s;
            }
        }
        if pour.used.is_empty() { Err("no_water".into()) } else { Ok(pour) }
    }

    fn water(&self, world: &mut World, actor: ActorId, plot: ThingId) -> Result<(), Refusal> {
        let mut plant = self.living_plant(world, plot)?;
        let Pour { used, lasts_s } = self.plan_pour(world, actor, plot)?;
        world.transact("water", |items| {
            used.iter().try_for_each(|(kind, count)| items.consume(*kind, *count, actor))
        })?;
        plant.water(lasts_s, &self.tuning);
        self.set_plant(world, plot, Some(plant));
        world.tell(actor, &format!("The plot has water for {:.0} min.", plant.water_s / 60.0));
        Ok(())
    }

    fn ripe_crop(&self, world: &World, plot: ThingId) -> Result<(Name, &Crop), Refusal> {
        let plant = self.living_plant(world, plot)?;
        match plant.look(&self.tuning) {
            Look::Growing { stage: STAGES, .. } => Ok((plant.crop, &self.tuning.crops[&plant.crop])),
            _ => Err("not_ripe".into()),
        }
    }

    fn check_harvest(&self, world: &mut DryRun, actor: ActorId, plot: ThingId) -> Result<(), Refusal> {
        let (_, crop) = self.ripe_crop(world, plot)?;
        world.rehearse(|items| give_yield(items, crop, actor))
    }

    fn harvest(&self, world: &mut World, actor: ActorId, plot: ThingId) -> Result<(), Refusal> {
        let (id, crop) = self.ripe_crop(world, plot)?;
        world.transact("harvest", |items| give_yield(items, crop, actor))?;
        self.set_plant(world, plot, None);
        world.count(self.harvests, 1);
        record(world, actor, "harvested", id, plot);
        world.emit(Harvested { player: actor, plot, crop: id });
        Ok(())
    }
}

fn give_yield(items: &mut Transaction, crop: &Crop, actor: ActorId) -> Result<(), &'static str> {
    crop.yields.iter().try_for_each(|(kind, count)| items.give(*kind, (*count).into(), actor))
}

/// The entry names whoever dug the plot too, so that they can be told who took their crop.
fn record(world: &mut World, actor: ActorId, did: &str, crop: Name, plot: ThingId) {
    let owner = world.owner_of(plot).filter(|owner| *owner != actor);
    let of = owner.map(|owner| format!(" of {}", world.name_of(owner))).unwrap_or_default();
    let entry = Entry::new("farm", format!("{} {did} {crop} in plot {plot}{of}", world.name_of(actor)));
    let entry = entry.player(actor).other(owner).at(world.things[plot].position());
    world.record(entry.with("what", did).with("crop", &*crop).with("plot", plot.0));
}
