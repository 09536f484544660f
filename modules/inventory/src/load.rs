//! What carrying does: weight, and the warmth of clothes.

use lambeer_sim::events::Carry;
use lambeer_sim::rules::RuleError;
use lambeer_sim::{Actor, Factor, Field, Holder, Modifiers, Phase, Setup, World};

use crate::Inventory;

/// The warmth of a body's clothes while they are dry, and the revision of its items that this was worked out from.
#[derive(Default)]
struct Warmth(Option<(u64, f64)>);

pub(crate) fn declare(setup: &mut Setup<Inventory>) -> Result<(), RuleError> {
    setup.effect_while("burdened", |this, world, actor| {
        this.hindering_kg(world, actor) > *this.tuning.load.free_kg
    })?;
    setup.effect_while("overloaded", |this, world, actor| {
        this.hindering_kg(world, actor) > *this.tuning.load.heavy_kg
    })?;
    let clothed = setup.effect_while("clothed", |this, world, actor| this.warmth(world, actor) > 0.0)?;
    let limit = |key, text| Field::new(key, text).with_inventory();
    setup.player_field(limit("free_kg", "slower above {} kg"), |this, world, actor| {
        Some(*this.tuning.load.free_kg + world.modifiers(actor).carry_kg())
    });
    setup.player_field(limit("heavy_kg", "overloaded above {} kg"), |this, world, actor| {
        Some(*this.tuning.load.heavy_kg + world.modifiers(actor).carry_kg())
    });
    setup.player_field(limit("limit_kg", "{} kg at most"), |this, _, _| Some(*this.tuning.load.limit_kg));
    setup.each_tick(Phase::Act, Inventory::note_warmth);
    setup.last_modifiers(Inventory::encumber);
    setup.modifiers(move |this, world, actor, out| {
        if actor.effects.has(clothed) {
            out.scale(Factor::Chill, (1.0 - this.warmth(world, actor)).max(0.0), "clothed");
        }
    });
    setup.review(
        |this, _, carry: &mut Carry| {
            if carry.weight_kg > *this.tuning.load.limit_kg { Err("too_heavy".into()) } else { Ok(()) }
        },
    );
    Ok(())
}

impl Inventory {
    /// Returns a body's load, less what its strength makes light of. That is looked up only for a heavy load.
    fn hindering_kg(&self, world: &World, actor: &Actor) -> f64 {
        let kg = weight_kg(world, actor);
        if kg > *self.tuning.load.free_kg { kg - world.modifiers(actor).carry_kg() } else { kg }
    }

    fn encumber(&self, world: &World, actor: &Actor, out: &mut Modifiers) {
        let load = &self.tuning.load;
        let kg = weight_kg(world, actor) - out.carry_kg();
        if kg <= *load.free_kg {
            return;
        }
        let progress =
            |from: f64, to: f64| if kg > from { ((kg - from) / (to - from)).min(1.0) } else { 0.0 };
        let burden = progress(*load.free_kg, *load.heavy_kg);
        let overload = progress(*load.heavy_kg, (*load.limit_kg - out.carry_kg()).max(*load.heavy_kg));
        let speed =
            1.0 + (*load.heavy_speed - 1.0) * burden + (*load.limit_speed - *load.heavy_speed) * overload;
        let cause = if overload > 0.0 { "overloaded" } else { "burdened" };
        out.scale(Factor::Speed, speed, cause);
        out.scale(Factor::StaminaCost, 1.0 + (*load.heavy_stamina_cost - 1.0) * burden, cause);
    }

    fn note_warmth(&self, world: &mut World) {
        for id in world.actors.active() {
            let revision = world.items.revision(Holder::Actor(id));
            if Self::noted_warmth(world, &world.actors[id]).is_none() {
                let warmth = self.warmth(world, &world.actors[id]);
                let is_dry =
                    world.items.gear(id).worn().all(|item| world.items[item].stains.wetness() == 0.0);
                *world.actors[id].scratch.get_mut() = Warmth(is_dry.then_some((revision, warmth)));
            }
        }
    }

    fn noted_warmth(world: &World, actor: &Actor) -> Option<f64> {
        let (revision, warmth) = actor.scratch.get::<Warmth>()?.0?;
        (revision == world.items.revision(Holder::Actor(actor.id()))).then_some(warmth)
    }

    fn warmth(&self, world: &World, actor: &Actor) -> f64 {
        if let Some(warmth) = Self::noted_warmth(world, actor) {
            return warmth;
        }
        let worn = world.items.gear(actor.id()).worn().map(|id| &world.items[id]);
        worn.filter_map(|item| Some(**self.tuning.warmth.get(&item.kind())? * (1.0 - item.stains.wetness())))
            .sum()
    }
}

fn weight_kg(world: &World, actor: &Actor) -> f64 {
    world.items.gear(actor.id()).weight_kg()
}
