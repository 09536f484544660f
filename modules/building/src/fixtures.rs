//! The things that stand for doors, boxes and claim posts, and what using one does.

use lambeer_sim::events::{Access, Intent, Interacted};
use lambeer_sim::host::ground::GroundChanged;
use lambeer_sim::messages::{Interact, Manage, Management};
use lambeer_sim::structures::{Kinds, Piece, PieceId};
use lambeer_sim::{ActorId, Data, DryRun, Field, Offers, Refusal, Setup, ThingId, World};
use serde::{Deserialize, Serialize};

use crate::placing::bodies_near;
use crate::{Building, DOOR, FIXTURES, POST};

/// A player does what costs them nothing, such as moving a door, at most this many times a second.
const MOST_PER_S: u32 = 4;

/// The piece that a thing stands for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fixture(Option<PieceId>);

impl Data for Fixture {
    const NAME: &'static str = "building.fixture";
}

/// The first frame in which a player may do that again.
#[derive(Default)]
struct NextFrame(u32);

pub(crate) fn declare(setup: &mut Setup<Building>) {
    FIXTURES.into_iter().for_each(|kind| setup.thing_offers(kind, Building::offer));
    setup.on(|this, world, &Interacted { actor, thing, .. }: &Interacted| {
        this.open(world, actor, thing).unwrap_or_else(|refusal| world.refuse(actor, refusal));
    });
    setup.on(|this, world, _: &GroundChanged| this.follow_structures(world));
    setup.action(|this, world, actor, Manage { thing, how }| match how {
        Management::RemoveLock => this.remove_lock(world, actor, ThingId(thing)),
        Management::JoinList | Management::ClearList => this.change_list(world, actor, ThingId(thing), how),
    });
    setup.thing_field(Field::new("door_open", "open"), |this, world, thing| {
        let piece = Some(thing)
            .filter(|thing| thing.kind() == DOOR)
            .and_then(|door| this.piece_of(world, door.id()))?;
        world.structures().piece(piece)?.is_open.then_some(true)
    });
}

/// Refuses a player who has only just done something that is free for them. It is not for the server, which writes an entry
/// of the history, or keeps a copy of the geometry for rewinding.
pub(crate) fn keep_pace(world: &mut World, actor: ActorId) -> Result<(), Refusal> {
    let frame = world.clock().frame();
    let frames = world.clock().tick_rate() / MOST_PER_S;
    let NextFrame(next) = world.actors[actor].scratch.get_mut();
    if frame < *next {
        return Err("too_fast".into());
    }
    *next = frame + frames;
    Ok(())
}

impl Building {
    /// Makes the thing for a new piece, if it is of a kind that has one.
    pub(crate) fn make_fixture(&self, world: &mut World, id: PieceId, piece: &Piece) -> Option<ThingId> {
        let kind = self.tuning.pieces.get(&piece.kind)?.serves_as?.thing_kind();
        let frame = world.structures().get(id.structure)?.frame().of_piece(id.slot, piece.turn);
        let thing = world.spawn(kind, frame.origin, frame.yaw_degrees);
        let builder = ActorId(piece.provenance.builder);
        world.set_owner(thing, builder);
        let data = &mut world.things.edit(thing)?.data;
        *data.get_mut(self.fixture) = Fixture(Some(id));
        if kind == POST {
            data.get_mut(self.list).0.push(builder);
        }
        Some(thing)
    }

    /// Returns the piece that a thing stands for, if it is a fixture.
    pub(crate) fn piece_of(&self, world: &World, thing: ThingId) -> Option<PieceId> {
        world.things.get(thing)?.data.get(self.fixture).0
    }

    /// Puts the hidden fixture of each piece that can be restored where its structure is now.
    fn follow_structures(&self, world: &mut World) {
        let fixtures =
            FIXTURES.into_iter().flat_map(|kind| world.things.of_kind(kind)).filter(|it| it.is_hidden());
        let displaced = fixtures.filter_map(|thing| {
            let piece = self.piece_of(world, thing.id())?;
            let place = world.structures().get(piece.structure)?.frame().to_world(piece.slot.place());
            (place != thing.position()).then_some((thing.id(), place))
        });
        displaced.collect::<Vec<_>>().into_iter().for_each(|(id, place)| world.things.move_to(id, place));
    }

    fn offer(&self, world: &mut DryRun, actor: ActorId, thing: ThingId, offers: &mut Offers) {
        let Some(id) = self.piece_of(world, thing) else { return };
        let access = world.attempt(&mut Access::new(actor, Intent::Interact, &world.things[thing]));
        let (verb, label) = match world.things[thing].kind() {
            DOOR if world.structures().piece(id).is_some_and(|door| door.is_open) => {
                ("shut", "Shut the door")
            }
            DOOR => ("open", "Open the door"),
            POST => ("open", "Open the claim post"),
            _ => ("open", "Open the box"),
        };
        offers.add_default(verb, label, &Interact { thing: thing.0 }, access.clone());
        if world.things[thing].kind() == POST {
            self.offer_list(world, actor, thing, &access, offers);
        }
        self.offer_lock(world, actor, thing, offers);
    }

    fn open(&self, world: &mut World, actor: ActorId, thing: ThingId) -> Result<(), Refusal> {
        let Some(id) = self.piece_of(world, thing) else { return Ok(()) };
        if world.things[thing].kind() != DOOR {
            world.actors[actor].open(Some(thing));
            return Ok(());
        }
        let Some(door) = world.structures().piece(id).copied() else { return Ok(()) };
        // A body that a door shut on could be pushed out on either side of it.
        let bodies = bodies_near(world, world.things[thing].position());
        let boxes = world.structures().boxes_of(id);
        if door.is_open
            && bodies.iter().any(|(feet, stance)| boxes.iter().any(|it| it.overlaps_body(*feet, *stance)))
        {
            return Err("in_body".into());
        }
        let vehicles = world.vehicle_rooms_near(world.things[thing].position(), Kinds::MAX_EXTENT_M);
        if door.is_open && vehicles.iter().any(|room| boxes.iter().any(|solid| solid.overlaps(room))) {
            return Err("in_vehicle".into());
        }
        keep_pace(world, actor)?;
        world.set_piece(id, Some(Piece { is_open: !door.is_open, ..door }));
        world.things.edit(thing);
        Ok(())
    }
}
