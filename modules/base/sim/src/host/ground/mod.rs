//! Putting a saved world on ground other than the one that it was made on.
//!
//! A save has only a hash of its ground. So nothing here compares the two: whatever fits the new ground stays, and
//! the rest is moved to the nearest place where it does.

mod enclosure;
mod footing;
mod structures;

use self::footing::Surveyor;
use crate::host::prelude::*;
use crate::host::save::{self, Origin, Record};
use crate::{Actor, Blueprint, Footing, SetupError, Thing, Vec3, World};

/// What was moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// A structure, with its doors and boxes.
    Structure,
    /// A player, dead or alive.
    Player,
    /// A creature whose species is saved.
    Creature,
    /// A thing, such as a corpse, a plot or an item on the ground.
    Thing,
}

/// Why something could not stay where it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// It was beyond the edge.
    OffTheMap,
    /// It was under the terrain.
    Buried,
    /// It was inside a solid.
    InASolid,
    /// Solids closed it in.
    WalledIn,
    /// Nothing was under it.
    Floating,
    /// It is a structure, and stood in the sea.
    InTheSea,
    /// It was in a structure that had to move.
    Carried,
}

/// One change of place.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Move {
    /// What sort of thing it is.
    pub subject: Subject,
    /// What admins know it as.
    pub name: String,
    /// Where it was.
    pub from: Vec3,
    /// Where it is now.
    pub to: Vec3,
    /// Why it had to move.
    pub cause: Cause,
    /// What is still wrong, if there was no good place for it.
    pub flaw: Option<&'static str>,
}

/// A world that has been put on new ground.
#[non_exhaustive]
pub struct Accepted {
    /// The checkpoint that turns the saved world into this one. It must be stored whole or not at all.
    pub changes: Vec<Record>,
    /// All that moved, apart from the map's own things, which follow their sites.
    pub moves: Vec<Move>,
    /// How many of the map's own things were removed, because their sites are gone. Their contents lie on the ground.
    pub removed: usize,
}

/// Opens a saved world on the blueprint's map, whatever ground it was made on. No time passes. Its own record must
/// come first, and each table's in the order of their ids.
pub fn accept(blueprint: &Blueprint, saved: impl Iterator<Item = Record>) -> Result<Accepted, SetupError> {
    let (mut world, origin) =
        save::load(blueprint, blueprint.hooks()?, None, saved).map_err(SetupError::Save)?;
    let mut origin = origin.moved_to(Origin::of(&blueprint.map));
    if world.structures.all().len() > 0 && world.structures.kinds().pieces.is_empty() {
        let problem =
            "the world has structures, which cannot be moved while the module `building` is disabled";
        return Err(SetupError::Modules(problem.into()));
    }
    let count_items = |world: &World| world.items.all().map(|item| u64::from(item.count())).sum::<u64>();
    let items = count_items(&world);

    // Structures go first, since all else may stand on them.
    world.lift_sites();
    let resettled = structures::resettle(&mut world, &blueprint.map.geometry);
    let things: Vec<_> = world.things.all().map(Thing::id).collect();
    world.populate_sites(&mut origin.populated_kinds);
    let removed = things.iter().filter(|id| world.things.get(**id).is_none()).count();

    let mut moves = resettled.moves.clone();
    let mut surveyor = Surveyor::new(&world, resettled.structures());
    move_players(&mut world, &mut surveyor, &resettled, &mut moves);
    move_creatures(&mut world, &mut surveyor, &resettled, &mut moves);
    move_things(&mut world, &mut surveyor, &resettled, &mut moves);
    world.emit(GroundChanged);
    world.deliver_events();

    if world.audit().imbalance() > 0 || count_items(&world) != items {
        return Err(SetupError::Save("moving it would make or destroy items".into()));
    }
    Ok(Accepted { changes: save::checkpoint(&mut world, &origin), moves, removed })
}

/// Returns the move that something needs, if any: along with its structure, and then to wherever `misfit` allows.
fn find_move(
    surveyor: &mut Surveyor,
    (subject, name): (Subject, impl FnOnce() -> String),
    from: Vec3,
    carried: Option<Vec3>,
    misfit: impl FnOnce(&mut Surveyor, Vec3) -> Option<Cause>,
) -> Option<Move> {
    let at = carried.unwrap_or(from);
    let (cause, (to, flaw)) = match misfit(surveyor, at) {
        Some(cause) => (cause, surveyor.footing_near(at)),
        None => (carried.map(|_| Cause::Carried)?, (at, None)),
    };
    Some(Move { subject, name: name(), from, to, cause, flaw })
}

fn move_players(
    world: &mut World,
    surveyor: &mut Surveyor,
    resettled: &structures::Resettled,
    moves: &mut Vec<Move>,
) {
    // A forgotten player's row has no body to speak of.
    let players: Vec<_> = world.actors.all().filter(|it| it.identity().is_some()).map(Actor::id).collect();
    for id in players {
        let motion = *world.actors[id].motion();
        let subject = (Subject::Player, || world.name_of(id));
        let carried = resettled.carry(motion.position);
        let misfit = |surveyor: &mut Surveyor, at| surveyor.misfit_of_body(at, &motion);
        if let Some(found) = find_move(surveyor, subject, motion.position, carried, misfit) {
            world.actors.edit(id).expect("it was just listed").warp(found.to);
            moves.push(found);
        }
    }
}

fn move_creatures(
    world: &mut World,
    surveyor: &mut Surveyor,
    resettled: &structures::Resettled,
    moves: &mut Vec<Move>,
) {
    world.creatures.move_saved(&mut |id, species, from| {
        let subject = (Subject::Creature, || format!("{species} ({id})"));
        let misfit =
            |surveyor: &mut Surveyor, at| surveyor.misfit_of_body(at, &crate::motion::Motion::at(at));
        let Some(found) = find_move(surveyor, subject, from, resettled.carry(from), misfit) else {
            return from;
        };
        let to = found.to;
        moves.push(found);
        to
    });
}

fn move_things(
    world: &mut World,
    surveyor: &mut Surveyor,
    resettled: &structures::Resettled,
    moves: &mut Vec<Move>,
) {
    // The map says where its own things are, and fixtures have gone with their pieces.
    let at_sites = world.things_at_their_sites();
    let is_loose = |thing: &&Thing| {
        !at_sites.contains(&thing.id()) && world.hooks.footing_of(thing.kind()) != Footing::Fixture
    };
    let mut loose: Vec<_> = world.things.all().filter(is_loose).map(Thing::id).collect();
    loose.sort();
    for id in loose {
        let thing = &world.things[id];
        let subject = (Subject::Thing, || format!("{} {id}", thing.kind()));
        let may_cling = world.hooks.footing_of(thing.kind()) == Footing::Clinging;
        let misfit = |surveyor: &mut Surveyor, at| surveyor.misfit_of_thing(at, may_cling);
        if let Some(found) =
            find_move(surveyor, subject, thing.position(), resettled.carry(thing.position()), misfit)
        {
            world.things.move_to(id, found.to);
            moves.push(found);
        }
    }
}

/// An event: a host has put the saved world on other ground, while no server was running. Bodies, things and structures have been
/// moved already, and a module that has stored a place should now put that right. Scripts do not hear of it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct GroundChanged;
