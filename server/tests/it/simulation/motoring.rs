//! Players who get into vehicles, load them and drive them at random, and what must hold of that.

use std::collections::BTreeSet;
use std::time::Instant;

use lambeer_client::messages::{Destination, Interact, Invoke, MoveItem};
use lambeer_client::{ActionError, Input, Session, view};
use lambeer_sim::events::ActivityEnded;
use lambeer_sim::rules::RuleError;
use lambeer_sim::{Actor, Holder, Module, Setup, World};
use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::Happened;

pub(super) fn vehicle_in_reach(session: &Session, now: Instant) -> Option<u64> {
    view::things(session, now)
        .iter()
        .find(|thing| thing.is_in_reach && thing.vehicle.is_some())
        .map(|it| it.id)
}

/// Does one thing with a vehicle, which may well be refused. Returns how many milliseconds to leave for it.
pub(super) fn act(session: &mut Session, thing: u64, rng: &mut StdRng) -> Result<u64, ActionError> {
    let is_riding = session.mirror().ride().is_some();
    match rng.random_range(0..8) {
        0 => {
            let item = session.mirror().inventory().carried().choose(rng).map_or(0, |item| item.id);
            session.act(&MoveItem { item, count: 1, to: Destination::Thing(thing) })?
        }
        1 => {
            let verb = *["drive", "ride", "refuel", "fit_parts", "open_cargo"].choose(rng).unwrap();
            session.act(&Invoke { verb: verb.into(), target: thing })?
        }
        4.. if is_riding => {
            let [forward, right] = [*[127, 127, -127].choose(rng).unwrap(), rng.random()];
            session.set_input(Input { forward, right, ..session.input() });
            return Ok(800);
        }
        _ => session.act(&Interact { thing })?,
    }
    Ok(200)
}

/// Notes each time that a player leaves a vehicle, since the world after a frame may show no sign of that.
pub(super) struct Witness;

/// The last frame in which a player left a vehicle.
#[derive(Default)]
struct GotOutAt(u32);

impl Module for Witness {
    const NAME: &'static str = "witness";

    fn build(setup: &mut Setup<Self>) -> Result<Self, RuleError> {
        setup.on(|_, world, ended: &ActivityEnded| {
            if ended.activity.id() == "riding" {
                *world.actors[ended.actor].scratch.get_mut() = GotOutAt(world.clock().frame());
            }
        });
        Ok(Self)
    }
}

pub(super) fn has_just_got_out(world: &World, actor: &Actor) -> bool {
    actor.scratch.get::<GotOutAt>().is_some_and(|at| at.0 == world.clock().frame())
}

/// Every rider is alive, online and in a seat of their own, in a vehicle that is in play and not overloaded.
pub(super) fn check(world: &World, happened: &mut Happened) {
    let mut taken = BTreeSet::new();
    for actor in world.actors.all() {
        let name = actor.name();
        assert_eq!(actor.riding().is_some(), actor.activity_id() == "riding", "whether {name} rides");
        let Some(riding) = actor.riding() else { continue };
        let vehicle = &world.things[riding.thing];
        assert!(
            actor.is_alive() && world.actors.is_active(actor.id()) && !vehicle.is_hidden(),
            "{name} rides"
        );
        assert!(taken.insert((riding.thing, riding.seat)), "{name} shares a seat");
        assert!((actor.position() - vehicle.position()).length() < 2.0, "{name} has been left behind");
        happened.extend((riding.motion.m_per_s.abs() > 4.0).then(|| "driven fast".into()));
        happened.extend((!riding.is_driving()).then(|| "passenger".into()));
    }
    for vehicle in world.things.of_kind("vehicle") {
        let grams = world.items.count_grams(Holder::Thing(vehicle.id()));
        assert!(grams <= if vehicle.is_hidden() { 0 } else { 200_000 }, "{} holds {grams} g", vehicle.id());
        happened.extend((grams > 0).then(|| "cargo".into()));
    }
}
