//! What rain, and its absence, do to a body and to what it wears and holds.

use lambeer_sim::{Actor, ActorId, Factor, Holder, ItemId, Layer, Modifiers, Stat, World};

use crate::Weather;

/// The revision of a body's items at which they were last found to be dry.
#[derive(Default, PartialEq)]
struct DryAt(Option<u64>);

impl Weather {
    /// Returns the intensity of the rain that reaches a body.
    pub(crate) fn rain_on(&self, world: &World, actor: &Actor) -> f64 {
        let rain = self.rain(world);
        if rain > 0.0 && world.is_exposed(actor.position()) { rain } else { 0.0 }
    }

    pub(crate) fn is_wet(&self, actor: &Actor) -> bool {
        actor.stains.wetness() >= *self.tuning.wetness.wet_from
    }

    /// Returns how fast a body and what it wears gain blood and wetness, a second, unless nothing is changing.
    pub(crate) fn staining(&self, world: &World, actor: &Actor) -> Option<(f64, f64)> {
        let tuning = &self.tuning;
        let rain = self.rain_on(world, actor);
        if rain > 0.0 {
            return Some((-rain / *tuning.rain.washes_in_s, rain / *tuning.rain.soaks_in_s));
        }
        let is_damp = actor.stains.wetness() > 0.0
            || exposed(world, actor.id()).any(|item| world.items[item].stains.wetness() > 0.0);
        is_damp.then(|| (0.0, -world.modifiers(actor).factor(Factor::Drying) / *tuning.wetness.dries_in_s))
    }

    pub(crate) fn soak_and_dry(&self, world: &mut World) {
        let dt_s = world.clock().dt_s();
        let is_raining = self.rain(world) > 0.0;
        for id in world.actors.active() {
            let actor = &world.actors[id];
            let dry = DryAt(Some(world.items.revision(Holder::Actor(id))));
            if !is_raining && actor.stains.wetness() == 0.0 && actor.scratch.get() == Some(&dry) {
                continue;
            }
            let Some((blood_per_s, wetness_per_s)) = self.staining(world, actor) else {
                *world.actors[id].scratch.get_mut() = dry;
                continue;
            };
            for item in exposed(world, id) {
                world.stain(item, blood_per_s * dt_s, wetness_per_s * dt_s);
            }
            world.actors[id].stains.add(blood_per_s * dt_s, wetness_per_s * dt_s);
        }
    }

    pub(crate) fn chill(&self, world: &World, actor: &Actor, out: &mut Modifiers) {
        if self.rain_on(world, actor) > 0.0 {
            out.suspend_recovery(Stat::Temperature, "in_rain");
            if self.is_wet(actor) {
                out.rate(Stat::Temperature, Layer::Effects, *self.tuning.wetness.chill, "wet");
            }
        }
    }
}

/// Returns what a body wears and holds.
fn exposed(world: &World, actor: ActorId) -> impl Iterator<Item = ItemId> + use<> {
    let filled = world.items.gear(actor).filled();
    filled.filter(|(slot, _)| slot.is_worn() || slot.other_hand().is_some()).map(|(_, item)| item)
}
