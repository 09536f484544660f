//! Sleeping in a bed, and respawning at one.
//!
//! Sleep is a primary activity, so fresh movement, a hit, death and leaving end it and free the bed
//! without this module's help. This crate is internal to Lambeer: its API may change in any release.

mod respawn;
mod tuning;

use lambeer_sim::events::{Acted, Interacted};
use lambeer_sim::messages::{Asleep, Interact};
use lambeer_sim::rules::RuleError;
use lambeer_sim::{
    Activity, Actor, ActorId, DryRun, Field, Key, Layer, Modifiers, Module, Offers, Setup, Stat, ThingId,
    World,
};
use tuning::Tuning;

const ACTIVITY: &str = "sleep";
const BED: &str = "bed";

/// The module that lets players sleep in beds.
pub struct Sleep {
    tuning: Tuning,
    beds: Key<respawn::Beds>,
}

impl Module for Sleep {
    const NAME: &'static str = "sleep";

    fn build(setup: &mut Setup<Self>) -> Result<Self, RuleError> {
        let tuning: Tuning = setup.rules(lambeer_configs::rules::SLEEP)?;
        setup.effects(&tuning.effects)?;
        setup.effect_while("sleeping", |_, _, actor| bed_of(actor).is_some())?;
        setup.thing_kind(BED, tuning.reach_m.f32());
        setup.thing_styles(&tuning.things)?;
        setup.refusals(&tuning.refusals);
        setup.thing_offers(BED, Self::offer);
        setup.on(Self::lie_down);
        setup.on(Self::wake_on_acting);
        setup.modifiers(Self::restore);
        setup.public_state(|_, _, actor| bed_of(actor).map(|bed| Asleep { bed: bed.0 }));
        setup.body_field(Field::new("asleep", "asleep"), |_, _, actor| bed_of(actor).map(|_| true));
        respawn::declare(setup);
        Ok(Self { tuning, beds: setup.data() })
    }
}

impl Sleep {
    fn offer(&self, world: &mut DryRun, actor: ActorId, bed: ThingId, offers: &mut Offers) {
        let action = Interact { thing: bed.0 };
        match world.occupant(bed) {
            None => offers.add_default("sleep", "Sleep", &action, Ok(())),
            // Any action wakes a sleeper, this one included.
            Some(sleeper) if sleeper == actor => offers.add_default("wake", "Get up", &action, Ok(())),
            Some(_) => offers.add_default("sleep", "Sleep", &action, Err("occupied".into())),
        }
    }

    fn lie_down(&self, world: &mut World, &Interacted { actor, thing, .. }: &Interacted) {
        let is_bed = world.things.get(thing).is_some_and(|thing| thing.kind() == BED);
        if !is_bed || bed_of(&world.actors[actor]).is_some() {
            return;
        }
        match world.occupant(thing) {
            Some(_) => world.refuse(actor, "occupied"),
            None => world.begin_activity(actor, Activity::new(ACTIVITY).at(thing)),
        }
    }

    fn wake_on_acting(&self, world: &mut World, acted: &Acted) {
        let was_asleep = acted.during.as_ref().is_some_and(|activity| activity.id() == ACTIVITY);
        if was_asleep && bed_of(&world.actors[acted.actor]).is_some() {
            world.end_activity(acted.actor, "acted");
        }
    }

    fn restore(&self, _: &World, actor: &Actor, out: &mut Modifiers) {
        if bed_of(actor).is_some() {
            out.total_rate(Stat::Energy, Layer::Activity, *self.tuning.energy_total, "sleeping");
            out.total_rate(Stat::Sleep, Layer::Activity, *self.tuning.sleep_total, "sleeping");
        }
    }
}

fn bed_of(actor: &Actor) -> Option<ThingId> {
    actor.activity().filter(|activity| activity.id() == ACTIVITY)?.thing()
}
