//! Keeping those who appear from nowhere out of bases and out of walls: creatures, and players who log in or respawn.

use std::f32::consts::TAU;

use lambeer_sim::events::{Appearing, Joined};
use lambeer_sim::motion::Solid;
use lambeer_sim::structures::{CELL_M, PieceId, StructureId, Structures};
use lambeer_sim::{ActorId, Refusal, Setup, Stance, ThingId, Vec3, World};

use crate::{Building, DOOR};

/// A place is in a structure if one of its pieces is this near on the ground plan, at any height.
const MARGIN_M: f32 = 0.4;
const ANY_HEIGHT_M: f32 = 100.0;

/// Walls are felt for in so many directions.
const DIRECTIONS: u8 = 12;
/// A place is in a yard if every direction is closed within this distance, and at least so many of them by pieces.
const YARD: (f32, usize) = (60.0, 8);
/// A place is in the open if no more than so many directions meet a piece within this distance.
const OPEN: (f32, usize) = (20.0, 4);

/// A way out is looked for on so many rings, a cell apart.
const RINGS: u8 = 32;
/// Only so many of those places are felt around, since that takes the most time.
const MAX_TRIES: usize = 48;

pub(crate) fn declare(setup: &mut Setup<Building>) {
    setup.review(Building::keep_out);
    setup.on(|this, world, &Joined { actor, was_lingering, .. }: &Joined| {
        // One whose body stayed after a fight must not get out of that by joining again.
        if was_lingering || !world.actors[actor].is_alive() || world.structures().count_pieces() == 0 {
            return;
        }
        this.make_room(world, actor);
        if this.is_trespassing(world, world.actors[actor].position(), Some(actor)) {
            this.put_outside(
                world,
                actor,
                "Somebody else's base stands where you left, so you are outside it.",
            );
        }
    });
}

fn direction(turn: u8) -> Vec3 {
    let (sin, cos) = libm::sincosf(TAU * f32::from(turn) / f32::from(DIRECTIONS));
    Vec3::new(cos, 0.0, sin)
}

/// Returns the structures that have a piece over, under or just beside a place. One may come several times.
fn covering(world: &World, feet: Vec3) -> impl Iterator<Item = StructureId> {
    let column = Solid::new(feet, Vec3::new(MARGIN_M, ANY_HEIGHT_M, MARGIN_M), 0.0);
    let pieces = world.map().geometry.built.overlapping(&column);
    pieces.filter_map(|built| Some(PieceId::try_from(built).ok()?.structure))
}

/// Returns what closes each direction from a place, if anything does within `range_m`: a structure, or else the map.
fn walls_around(
    world: &World,
    feet: Vec3,
    range_m: f32,
) -> impl Iterator<Item = Option<Option<StructureId>>> {
    (0..DIRECTIONS).map(move |turn| {
        let (built, _) = world.map().geometry.first_surface(feet + Vec3::Y, direction(turn), range_m)?;
        Some(built.and_then(|built| PieceId::try_from(built).ok()).map(|piece| piece.structure))
    })
}

/// Returns the structures that a place is in: those that cover it, or else those that wall it in.
fn enclosing(world: &World, feet: Vec3) -> Vec<StructureId> {
    let mut found: Vec<_> = covering(world, feet).collect();
    if found.is_empty() {
        let closed: Option<Vec<_>> = walls_around(world, feet, YARD.0).collect();
        let walls: Vec<_> = closed.into_iter().flatten().flatten().collect();
        found.extend(walls.iter().filter(|_| walls.len() >= YARD.1));
    }
    found.sort_unstable();
    found.dedup();
    found
}

impl Building {
    fn keep_out(
        &self,
        world: &World,
        &mut Appearing { position, player, .. }: &mut Appearing,
    ) -> Result<(), Refusal> {
        if world.structures().count_pieces() == 0 {
            return Ok(());
        }
        if self.is_claimed(world, position, player) || self.is_trespassing(world, position, player) {
            Err("trespassing".into())
        } else {
            Ok(())
        }
    }

    fn is_claimed(&self, world: &World, at: Vec3, player: Option<ActorId>) -> bool {
        self.claim_at(world, at, player).is_some_and(|claim| claim.refusal.is_some())
    }

    fn is_trespassing(&self, world: &World, feet: Vec3, player: Option<ActorId>) -> bool {
        let belongs = |structure| player.is_some_and(|player| self.belongs(world, structure, player));
        // A stranger may build beside or over a base, and its people must not be put out for that.
        let is_at_home = || {
            let underfoot = Structures::cast_ray(&world.map().geometry, feet + Vec3::Y, Vec3::NEG_Y, 2.0);
            underfoot.is_some_and(|(piece, _)| belongs(piece.structure))
                || self.claim_at(world, feet, player).is_some_and(|claim| claim.refusal.is_none())
        };
        !enclosing(world, feet).into_iter().all(belongs) && !is_at_home()
    }

    /// Returns whether a door of a structure opens for a player, or its claim post admits them. If it has no post, it is
    /// enough that they or their team built some of it.
    fn belongs(&self, world: &World, structure: StructureId, player: ActorId) -> bool {
        let pieces = || world.structures().get(structure).into_iter().flat_map(|it| it.pieces().values());
        let is_their_door =
            |thing: ThingId| self.opens_for(world, thing, player) && world.things[thing].kind() == DOOR;
        let is_their_side = |builder| {
            builder == player || (self.tuning.claims.shared && world.are_teammates(builder, player))
        };
        pieces().filter_map(|piece| piece.provenance.thing.map(ThingId)).any(is_their_door)
            || match self.post_of(world, structure) {
                Some(post) => self.admits(world, &world.things[post], player),
                None => pieces().map(|piece| ActorId(piece.provenance.builder)).any(is_their_side),
            }
    }

    /// Moves every player out of the pieces that an admin has just put up.
    pub(crate) fn make_room_for_all(&self, world: &mut World) {
        let living = world.actors.present().filter(|id| world.actors[*id].is_alive());
        living.collect::<Vec<_>>().into_iter().for_each(|player| self.make_room(world, player));
    }

    /// Moves a player who is in a piece, before it can push them out through whatever is beside it.
    fn make_room(&self, world: &mut World, player: ActorId) {
        let motion = *world.actors[player].motion();
        let is_clear = world.map().geometry.fits(motion.position, motion.stance);
        if is_clear || covering(world, motion.position).next().is_none() {
            return;
        }
        match world.room_near(motion.position) {
            Some(feet) => _ = world.teleport(player, feet),
            None => self.put_outside(
                world,
                player,
                "Something has been built where you were, so you are outside it.",
            ),
        }
    }

    /// Moves a player to the nearest open ground that nobody else has claimed, or failing that to a spawn.
    fn put_outside(&self, world: &mut World, player: ActorId, why: &str) {
        let here = world.actors[player].position();
        let geometry = &world.map().geometry;
        let rings = (1..=RINGS).flat_map(|ring| {
            (0..DIRECTIONS).map(move |turn| here + direction(turn) * f32::from(ring) * CELL_M)
        });
        let free = rings.map(|at| at.with_y(geometry.height_at(at.x, at.z))).filter(|feet| {
            geometry.fits(*feet, Stance::Standing)
                && covering(world, *feet).next().is_none()
                && !self.is_claimed(world, *feet, Some(player))
        });
        let is_open = |feet: &Vec3| {
            walls_around(world, *feet, OPEN.0).flatten().flatten().count() <= OPEN.1
                && enclosing(world, *feet).is_empty()
        };
        let outside = free.take(MAX_TRIES).find(is_open);
        if world.teleport(player, outside.unwrap_or(world.map().spawns[0])).is_ok() {
            world.tell(player, why);
        }
    }
}
