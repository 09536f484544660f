//! Casting a ray at the world as it is drawn.

use lambeer_client::{Sight, Sighting, Vec3};
use lambeer_wire::structures::Structures;

use crate::client::{LambeerClient, Query, fill};
use crate::error::{END, Error, LambeerResult, Result, finite};
use crate::pointers::null;

pub const LAMBEER_HIT_TERRAIN: u32 = 0;
/// `id` is the solid's index, for `lambeer_solid`.
pub const LAMBEER_HIT_SOLID: u32 = 1;
/// `id` is the actor.
pub const LAMBEER_HIT_BODY: u32 = 2;
/// `id` is the structure, as `lambeer_structure` gives it, and `slot` is that of the piece.
pub const LAMBEER_HIT_STRUCTURE: u32 = 3;

#[repr(C)]
pub struct LambeerHit {
    pub size: u32,
    /// This is one of the `LAMBEER_HIT_` constants.
    pub what: u32,
    pub id: u64,
    pub distance_m: f32,
    pub position: [f32; 3],
    pub slot: u32,
    pub reserved: u32,
}

/// Finds the first terrain, solid, piece or other living body along a ray; `LAMBEER_END` if there is none within `range_m`.
/// `origin` and `direction` are three numbers each, and the direction need not be a unit vector.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lambeer_cast_ray(
    client: Option<&mut LambeerClient>,
    origin: *const f32,
    direction: *const f32,
    range_m: f32,
    out: *mut LambeerHit,
) -> LambeerResult {
    let query = |Query { session, now, .. }: Query| {
        // SAFETY: the header requires each to be null or to lead to three numbers.
        let [origin, direction] = unsafe { [vector("origin", origin)?, vector("direction", direction)?] };
        let direction =
            direction.try_normalize().ok_or_else(|| Error::argument("direction", "has no length"))?;
        if finite("range_m", range_m)? < 0.0 {
            return Err(Error::argument("range_m", "cannot be negative"));
        }
        let ray = Sight { origin, direction };
        let geometry = session.geometry().ok_or(END)?;
        let mut slot = 0;
        let (what, id, distance_m) = match ray.trace(geometry, session.bodies(now), range_m, 0.0) {
            Sighting::Body(actor, contact) => (LAMBEER_HIT_BODY, actor, contact.distance_m),
            Sighting::World(distance_m) => match (
                Structures::cast_ray(geometry, origin, direction, range_m),
                geometry.solid_at(ray.at(distance_m)),
            ) {
                (Some((piece, _)), _) => {
                    slot = piece.slot.into();
                    (LAMBEER_HIT_STRUCTURE, piece.structure.0, distance_m)
                }
                (None, Some(solid)) => (LAMBEER_HIT_SOLID, solid as u32, distance_m),
                (None, None) => (LAMBEER_HIT_TERRAIN, 0, distance_m),
            },
            _ => return Err(END),
        };
        let position = ray.at(distance_m).into();
        Ok(LambeerHit { size: 0, what, id: id.into(), distance_m, position, slot, reserved: 0 })
    };
    // SAFETY: the header requires `out` to be null or a struct of its stated size.
    unsafe { fill(client, out, query) }
}

/// # Safety
/// `numbers` is null, or leads to three of them.
unsafe fn vector(name: &str, numbers: *const f32) -> Result<Vec3> {
    // SAFETY: the caller makes the same promise.
    let [x, y, z] = *unsafe { numbers.cast::<[f32; 3]>().as_ref() }.ok_or_else(|| null(name))?;
    Ok(Vec3::new(finite(name, x)?, finite(name, y)?, finite(name, z)?))
}
