//! A vehicle's fuel, Health and cargo, and what players do about each.

use lambeer_sim::events::{Access, Intent, Stow};
use lambeer_sim::{Actor, ActorId, Data, Field, Holder, Name, Refusal, Setup, Thing, ThingId, Verb, World};
use serde::{Deserialize, Serialize};

use crate::tuning::Kind;
use crate::{VEHICLE, Vehicles, entry};

/// What is saved of a vehicle, besides its place and its cargo. One that has none is whole, with an empty tank.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Condition {
    pub(crate) litres: f64,
    pub(crate) damage: f64,
}

impl Data for Condition {
    const NAME: &'static str = "vehicles.condition";
}

impl Condition {
    pub(crate) fn has_fuel(&self) -> bool {
        self.litres > 0.0
    }

    pub(crate) fn shown_litres(&self) -> u64 {
        self.litres.ceil() as u64
    }

    /// Only a hit wrecks a vehicle, so one whose kind has been made weaker keeps a little.
    pub(crate) fn health(&self, kind: &Kind) -> f64 {
        if self.damage < *kind.health { *kind.health - self.damage } else { 1.0 }
    }
}

pub(crate) fn cargo_kg(world: &World, id: ThingId) -> f64 {
    world.items.count_grams(Holder::Thing(id)) as f64 / 1000.0
}

pub(crate) fn declare(setup: &mut Setup<Vehicles>) {
    setup.review(|this, world, stow: &mut Stow| match this.kind_of(world, &world.things[stow.thing]) {
        Some(kind) if cargo_kg(world, stow.thing) > *kind.cargo_kg => Err("cargo_full".into()),
        _ => Ok(()),
    });
    setup.thing_verb(
        VEHICLE,
        Verb::new("open_cargo", "Open the cargo").secondary(),
        |_, world, actor, id| world.attempt(&mut Access::new(actor, Intent::Open, &world.things[id])),
        |_, world, actor, id| {
            world.actors[actor].open(Some(id));
            Ok(())
        },
    );
    setup.thing_verb(
        VEHICLE,
        Verb::new("refuel", "Pour in a can of fuel").secondary(),
        |this, world, actor, id| this.check_refuel(world, actor, id),
        Vehicles::refuel,
    );
    setup.thing_verb(
        VEHICLE,
        Verb::new("fit_parts", "Repair it").secondary(),
        |this, world, actor, id| this.check_repair(world, actor, id),
        Vehicles::repair,
    );

    type Gauge = fn(&Condition, &Kind) -> u64;
    let gauges: [(Field, Gauge); 2] = [
        (Field::new("fuel_litres", "{} L of fuel"), |condition, _| condition.shown_litres()),
        (Field::new("vehicle_percent", "{}% intact"), |condition, kind| {
            (condition.health(kind) / *kind.health * 100.0).ceil() as u64
        }),
    ];
    for (field, gauge) in gauges {
        let read = move |this: &Vehicles, world: &World, thing: &Thing| {
            this.kind_of(world, thing).map(|kind| gauge(&thing.data.get(this.condition), kind))
        };
        setup.thing_field(field, read);
        setup.player_field(field, move |this, world, body| {
            read(this, world, world.things.get(body.riding()?.thing)?)
        });
    }
    setup.player_field(Field::new("km_per_h", "{} km/h"), |_, _, body: &Actor| {
        body.riding().map(|riding| (riding.motion.m_per_s.abs() * 3.6).round() as u64)
    });
}

/// Says whether a player may work on a vehicle, and carries one of an item to do that with.
fn check_work(
    world: &World,
    actor: ActorId,
    thing: &Thing,
    item: Name,
    lacking: &'static str,
) -> Result<(), Refusal> {
    world.attempt(&mut Access::new(actor, Intent::Interact, thing))?;
    world.items.to_consume(item, 1, actor).map(drop).map_err(|_| lacking.into())
}

impl Vehicles {
    pub(crate) fn condition_mut<'a>(&self, world: &'a mut World, id: ThingId) -> &'a mut Condition {
        world.things.edit(id).expect("the vehicle has been found").data.get_mut(self.condition)
    }

    fn check_refuel(&self, world: &World, actor: ActorId, id: ThingId) -> Result<(), Refusal> {
        let (thing, kind) = self.find(world, id).ok_or("out_of_reach")?;
        check_work(world, actor, thing, self.tuning.fuel.item, "no_fuel_can")?;
        let fits = thing.data.get(self.condition).litres + *self.tuning.fuel.litres <= *kind.tank_litres;
        if fits { Ok(()) } else { Err("tank_full".into()) }
    }

    fn refuel(&self, world: &mut World, actor: ActorId, id: ThingId) -> Result<(), Refusal> {
        world.transact("refuel", |items| items.consume(self.tuning.fuel.item, 1, actor))?;
        let condition = self.condition_mut(world, id);
        condition.litres += *self.tuning.fuel.litres;
        let litres = condition.shown_litres();
        world.record(entry(world, Some(actor), "fuelled", id, &format!(" to {litres} L")));
        self.keep_from_now(world, id, true);
        Ok(())
    }

    fn check_repair(&self, world: &World, actor: ActorId, id: ThingId) -> Result<(), Refusal> {
        let (thing, _) = self.find(world, id).ok_or("out_of_reach")?;
        if thing.data.get(self.condition).damage == 0.0 {
            return Err("undamaged".into());
        }
        check_work(world, actor, thing, self.tuning.parts.item, "no_parts")
    }

    fn repair(&self, world: &mut World, actor: ActorId, id: ThingId) -> Result<(), Refusal> {
        world.transact("repair", |items| items.consume(self.tuning.parts.item, 1, actor))?;
        let condition = self.condition_mut(world, id);
        condition.damage = (condition.damage - *self.tuning.parts.health).max(0.0);
        world.record(entry(world, Some(actor), "repaired", id, ""));
        self.keep_from_now(world, id, true);
        Ok(())
    }
}
