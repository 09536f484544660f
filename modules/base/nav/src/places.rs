//! The places that a path may turn at.

use lambeer_motion::{BODY_RADIUS_M, Geometry, Solid, Stance, Vec2, Vec3, Vec3Swizzles, Walker};

/// How far from a solid a path keeps, beyond touching it.
const CLEARANCE_M: f32 = 0.12;

/// How far inside its corners a path over the top of a solid turns.
const INSET_M: f32 = 0.1;

/// Of two places that are closer than this, one will do.
const SAME_PLACE_M: f32 = 0.15;

/// The most points that are tried in one square. It bounds the work on a map that is crowded with solids.
const MAX_POINTS: usize = 256;

/// The work of finding the floors at one point.
const WORK_PER_POINT: u64 = 4;

/// A point on the ground plan, and the heights between which a floor there is of any use.
type Point = (Vec2, f32, f32);

/// Returns the places in a square of side `side_m`: its middle on every floor, and the points that solids call for.
pub(crate) fn in_square(
    walker: &Walker,
    map: &Geometry,
    middle: Vec2,
    side_m: f32,
    work: &mut u64,
) -> Vec<Vec3> {
    let solids = walker.solids_around(map, middle, side_m / 2.0 + 2.0 * BODY_RADIUS_M);
    *work += solids.len() as u64 * WORK_PER_POINT;
    let is_inside = |(at, ..): &Point| ((*at - middle) / side_m + 0.5).floor() == Vec2::ZERO;
    let of_solids = solids
        .iter()
        .flat_map(|solid| {
            points_of(solid, walker.kerb_m()).chain(along(solid, walker.kerb_m(), middle, side_m))
        })
        .filter(is_inside);
    let points = [(middle, f32::NEG_INFINITY, f32::INFINITY)].into_iter().chain(of_solids);

    let mut places: Vec<Vec3> = Vec::new();
    for (at, low_y, high_y) in points.take(MAX_POINTS) {
        *work += WORK_PER_POINT * crate::graph::weight_at(map, at);
        for feet in walker.floors_between(map, at, low_y, high_y) {
            if places.iter().all(|other| other.distance(feet) >= SAME_PLACE_M) {
                places.push(feet);
            }
        }
    }
    places
}

/// Points off its corners lead round a solid, and so through a doorway. Points off its sides lead onto and off it if it
/// is a step, and so along the middle of a stair. Points on its top lead over a landing and round a stairwell.
fn points_of(solid: &Solid, kerb_m: f32) -> impl Iterator<Item = Point> {
    let top_y = solid.center.y + solid.half.y;
    let blocks_from_y = solid.center.y - solid.half.y - Stance::Standing.height_m();
    let outside = solid.corners(BODY_RADIUS_M + CLEARANCE_M);
    let corners = outside.map(|at| (at, blocks_from_y, top_y - kerb_m));
    let sides = [0, 1, 2, 3].map(|side| outside[side].midpoint(outside[(side + 1) % 4]));
    let steps = sides.map(|at| (at, top_y - 2.0 * kerb_m, top_y + kerb_m));
    let on_top = solid.corners(-INSET_M).into_iter().chain([solid.center.xz()]);
    corners.into_iter().chain(steps).chain(on_top.map(move |at| (at, top_y - INSET_M, top_y + kerb_m)))
}

/// Returns the points beside and on a long solid that are nearest to a square's middle. Without them a corridor or a
/// catwalk that misses every middle would have no places between its ends.
fn along(solid: &Solid, kerb_m: f32, middle: Vec2, side_m: f32) -> impl Iterator<Item = Point> {
    let top_y = solid.center.y + solid.half.y;
    let blocks_from_y = solid.center.y - solid.half.y - Stance::Standing.height_m();
    let nearest_on_sides = move |corners: [Vec2; 4]| {
        (0..4).filter_map(move |side| {
            let (direction, length_m) = (corners[(side + 1) % 4] - corners[side]).normalize_and_length();
            let along_m = (middle - corners[side]).dot(direction);
            (length_m > side_m && (0.0..length_m).contains(&along_m))
                .then(|| corners[side] + direction * along_m)
        })
    };
    let beside = nearest_on_sides(solid.corners(BODY_RADIUS_M + CLEARANCE_M))
        .map(move |at| (at, blocks_from_y, top_y - kerb_m));
    beside
        .chain(nearest_on_sides(solid.corners(-INSET_M)).map(move |at| (at, top_y - INSET_M, top_y + kerb_m)))
}
