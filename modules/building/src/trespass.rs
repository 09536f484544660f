//! Keeping those who appear from nowhere out of bases: creatures, and players who log in or respawn.

use std::f32::consts::TAU;

use lambeer_sim::events::{Appearing, Joined};
use lambeer_sim::motion::Vec3Swizzles;
use lambeer_sim::structures::{CELL_M, StructureId, Structures};
use lambeer_sim::{ActorId, Refusal, Setup, Stance, ThingId, Vec3, World};

use crate::Building;

/// A place this near a structure's outline counts as in it, since walls stand on that line.
const MARGIN_M: f32 = 0.5;
/// A place is in a yard if a wall is met within this distance in each of so many directions.
const YARD_M: f32 = 60.0;
const DIRECTIONS: u8 = 12;
/// A way out is looked for on so many rings, a cell apart. No structure is wider than that.
const RINGS: u8 = 32;

pub(crate) fn declare(setup: &mut Setup<Building>) {
    setup.review(Building::keep_out);
    setup.on(|this, world, joined: &Joined| {
        // One whose body stayed after a fight must not get out of that by joining again.
        if !joined.was_lingering && world.actors[joined.actor].is_alive() {
            this.put_outside(world, joined.actor);
        }
    });
}

fn direction(turn: u8) -> Vec3 {
    let (sin, cos) = libm::sincosf(TAU * f32::from(turn) / f32::from(DIRECTIONS));
    Vec3::new(cos, 0.0, sin)
}

/// Returns the structures that a place is in: those whose outline it is within, or else those that wall it in.
fn enclosing(world: &World, feet: Vec3) -> Vec<StructureId> {
    let within: Vec<_> = world.structures().near(feet.xz(), MARGIN_M).map(|(id, _)| id).collect();
    if !within.is_empty() {
        return within;
    }
    let wall_toward =
        |turn| Structures::cast_ray(&world.map().geometry, feet + Vec3::Y, direction(turn), YARD_M);
    let mut walls: Vec<_> = (0..DIRECTIONS)
        .map(|turn| Some(wall_toward(turn)?.0.structure))
        .collect::<Option<_>>()
        .unwrap_or_default();
    walls.sort_unstable();
    walls.dedup();
    walls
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
        let is_claimed = self.claim_at(world, position, player).is_some_and(|claim| claim.refusal.is_some());
        if is_claimed || self.is_trespassing(world, position, player) {
            Err("trespassing".into())
        } else {
            Ok(())
        }
    }

    fn is_trespassing(&self, world: &World, feet: Vec3, player: Option<ActorId>) -> bool {
        // A stranger's outline may take in a base that it does not touch, whose people must not be put out for that.
        let is_at_home = || self.claim_at(world, feet, player).is_some_and(|claim| claim.refusal.is_none());
        let is_foreign =
            |structure: &StructureId| !player.is_some_and(|player| self.belongs(world, *structure, player));
        enclosing(world, feet).iter().any(is_foreign) && !is_at_home()
    }

    /// Returns whether a player built any of a structure, or one of its locks remembers them.
    fn belongs(&self, world: &World, structure: StructureId, player: ActorId) -> bool {
        let mut pieces = world.structures().get(structure).into_iter().flat_map(|it| it.pieces().values());
        world.title(structure).is_some_and(|title| title.owner == player)
            || pieces.any(|piece| {
                piece.provenance.builder == player.0
                    || piece
                        .provenance
                        .thing
                        .is_some_and(|thing| self.remembers(world, ThingId(thing), player))
            })
    }

    fn put_outside(&self, world: &mut World, player: ActorId) {
        let here = world.actors[player].position();
        if world.structures().count_pieces() == 0 || !self.is_trespassing(world, here, Some(player)) {
            return;
        }
        let geometry = &world.map().geometry;
        let rings = (1..=RINGS).flat_map(|ring| {
            (0..DIRECTIONS).map(move |turn| here + direction(turn) * f32::from(ring) * CELL_M)
        });
        let mut on_the_ground = rings.map(|at| at.with_y(geometry.height_at(at.x, at.z)));
        let outside = on_the_ground
            .find(|feet| geometry.fits(*feet, Stance::Standing) && enclosing(world, *feet).is_empty());
        if world.teleport(player, outside.unwrap_or(world.map().spawns[0])).is_ok() {
            world.tell(player, "Somebody else's base stands where you left, so you are outside it.");
        }
    }
}
