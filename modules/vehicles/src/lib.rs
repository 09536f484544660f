//! Vehicles: getting in and out, driving, fuel, damage and cargo.
//!
//! The driving step itself is in `lambeer-motion`, because a driver's client predicts with it. This crate is internal to
//! Lambeer: its API may change in any release.

mod commands;
mod driving;
mod impacts;
mod returning;
mod seats;
mod sites;
mod tuning;
mod upkeep;

use lambeer_sim::history::{Entry, EntryKind};
use lambeer_sim::messages::VehicleKind;
use lambeer_sim::motion::{self, Walker};
use lambeer_sim::rules::RuleError;
use lambeer_sim::{ActorId, Counter, Field, Key, Module, Setup, Thing, ThingId, World};
use tuning::{Kind, Tuning};

const VEHICLE: &str = World::VEHICLE;

/// The module that runs vehicles.
pub struct Vehicles {
    tuning: Tuning,
    /// What a body can walk over. There is none while the `movement` module is disabled.
    walker: Option<Walker>,
    condition: Key<upkeep::Condition>,
    driven_m: Counter,
    crashes: Counter,
    wrecks: Counter,
}

impl Module for Vehicles {
    const NAME: &'static str = "vehicles";

    fn build(setup: &mut Setup<Self>) -> Result<Self, RuleError> {
        let tuning: Tuning = setup.rules(lambeer_configs::rules::VEHICLES)?;
        tuning.check(setup)?;
        sites::doubt(setup, &tuning);
        setup.thing_kind(VEHICLE, tuning.reach_m.f32());
        setup.thing_styles(&tuning.things)?;
        setup.vehicle_kinds(tuning.kinds.iter().map(|(id, kind)| (id.clone(), kind.described())).collect());
        setup.thing_state(|_, world, thing| {
            Some(VehicleKind { kind: world.vehicle_kind(thing)?.0.to_owned() })
        });
        setup.thing_field(Field::hidden("vehicle_kind"), |_, world, thing| {
            Some(world.vehicle_kind(thing)?.0.to_owned())
        });
        setup.container(VEHICLE, tuning.cargo_stacks.get().into());
        setup.swing_target(VEHICLE);
        setup.refusals(&tuning.refusals);
        setup.history_kind(EntryKind::new(
            "vehicle",
            "A vehicle was entered, left, fuelled, repaired, damaged, wrecked or sent back to its site.",
        ));
        seats::declare(setup);
        driving::declare(setup);
        impacts::declare(setup);
        upkeep::declare(setup);
        returning::declare(setup);
        commands::declare(setup);
        Ok(Self {
            tuning,
            walker: setup.shared::<motion::Tuning>().map(Walker::new),
            condition: setup.data(),
            driven_m: setup.counter("driven_metres", "How far vehicles have gone."),
            crashes: setup
                .counter("crashes", "Times that a vehicle has hit a solid or another at a harmful speed."),
            wrecks: setup.counter("wrecks", "Vehicles whose Health has run out."),
        })
    }
}

impl Vehicles {
    /// Returns a thing and the rules of its kind, if it is a vehicle that is in play.
    fn find<'a>(&self, world: &'a World, id: ThingId) -> Option<(&'a Thing, &Kind)> {
        let thing = world.things.get(id).filter(|thing| !thing.is_hidden())?;
        Some((thing, self.kind_of(world, thing)?))
    }

    fn kind_of(&self, world: &World, thing: &Thing) -> Option<&Kind> {
        self.tuning.kinds.get(world.vehicle_kind(thing)?.0)
    }
}

/// Makes an entry such as `Alice (#1) fuelled pickup 12`, which `ending` follows. A search for its owner finds it too.
fn entry(world: &World, player: Option<ActorId>, did: &str, id: ThingId, ending: &str) -> Entry {
    let vehicle = &world.things[id];
    let kind = world.vehicle_kind(vehicle).map_or(VEHICLE, |(kind, _)| kind);
    let text = match player {
        Some(player) => format!("{} {did} {kind} {id}{ending}", world.name_of(player)),
        None => format!("{kind} {id} {did}{ending}"),
    };
    let entry = Entry::new("vehicle", text).player(player).other(world.owner_of(id));
    entry.at(vehicle.position()).with("what", did).with("thing", id.0).with("kind", kind)
}
