//! What stops a shot, other than a body: the map, a piece or a vehicle.

use lambeer_sim::events::{PieceHit, ThingHit};
use lambeer_sim::motion::Sight;
use lambeer_sim::structures::{PieceId, Structures};
use lambeer_sim::{ThingId, Vec3, World};

use crate::damage::DamageSource;
use crate::rewind;
use crate::shooting::Shot;

/// A wall this near the end of a shot's path is the surface that was aimed at, and not cover.
const SURFACE_M: f32 = 0.02;

/// Something that a shot can damage, and that is not a body.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Surface {
    Piece(PieceId),
    Vehicle(ThingId),
}

impl Surface {
    pub(crate) fn hit(self, world: &mut World, shot: &Shot, damage: f64) {
        let cause = DamageSource::Gun.name();
        // A refusal means that it has gone or is shielded, and there is nothing more to do.
        _ = match self {
            Self::Piece(piece) => {
                let mut hit = PieceHit::new(piece, damage, cause);
                hit.attacker = Some(shot.shooter);
                hit.weapon = Some(shot.gun);
                world.hit_piece(hit)
            }
            Self::Vehicle(thing) => {
                world.hit_thing(ThingHit::new(thing, shot.shooter, Some(shot.gun)).dealing(damage, cause))
            }
        };
    }
}

/// Returns how far along a line a shot is stopped, if that is short of where it would end, in or near `target`.
pub(crate) fn cover_m(
    world: &World,
    shot: &Shot,
    line: Sight,
    end_m: f32,
    target: Option<Vec3>,
) -> Option<f32> {
    let max_m = Some(end_m - SURFACE_M).filter(|max_m| *max_m > 0.0)?;
    let wall_m = rewind::geometry(world, shot.shooter, shot.view.lag_frames).cast_ray(
        line.origin,
        line.direction,
        max_m,
    );
    let hulls = rewind::hulls(world, shot.shooter, shot.view.lag_frames, line, max_m);
    line.first_hull(hulls, wall_m.unwrap_or(max_m), target).map(|(_, hull_m)| hull_m).or(wall_m)
}

/// Returns what a shot has ended on, so far along a line, unless that is the map.
pub(crate) fn struck(world: &World, shot: &Shot, line: Sight, end_m: f32) -> Option<Surface> {
    let max_m = end_m + SURFACE_M;
    let vehicle =
        line.first_hull(rewind::hulls(world, shot.shooter, shot.view.lag_frames, line, max_m), max_m, None);
    let geometry = rewind::geometry(world, shot.shooter, shot.view.lag_frames);
    let piece = || Structures::cast_ray(geometry, line.origin, line.direction, max_m);
    vehicle.map(|(thing, _)| Surface::Vehicle(thing)).or_else(|| Some(Surface::Piece(piece()?.0)))
}
