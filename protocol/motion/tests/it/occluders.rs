//! An occluder is found for plain cover, and never while a ray could get through.

use std::cell::Cell;

use lambeer_motion::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use crate::rig::*;

/// How long a viewer may move, and how far that takes a sprinter.
const SECONDS: f32 = 0.4;
const RUN_M: f32 = 2.4;

fn standing_at(map: &Geometry, x: f32, z: f32) -> Rig {
    let mut rig = Rig::on(map.clone());
    rig.body = Motion::at(Vec3::new(x, map.height_at(x, z), z));
    rig.run(Input::default(), 0.3);
    rig
}

fn spaces(viewer: &Rig, target: &Rig) -> [Space; 2] {
    let cameras = viewer.map.space_of_feet(&TUNING, &viewer.body, RUN_M, SECONDS).holding(0.45, 0.35, 1.95);
    let body = viewer.map.space_of_feet(&TUNING, &target.body, 0.5, 0.0).holding(0.32, 0.0, 1.8);
    [cameras, body]
}

fn occluder(viewer: &Rig, target: &Rig) -> Option<Occluder> {
    let [cameras, body] = spaces(viewer, target);
    viewer.map.find_occluder(&cameras, &body)
}

fn built_on(terrain: HeightField, of_map: &[Solid], pieces: &[Solid]) -> Geometry {
    let mut map = Geometry::new(terrain, of_map.to_vec()).unwrap();
    (0..).zip(pieces).for_each(|(id, piece)| map.built.insert(BuiltId(id), piece));
    map
}

/// Returns whether a viewer at the origin is parted from a body so far along −Z.
fn hides(terrain: HeightField, solids: &[Solid], distance_m: f32) -> bool {
    let map = Geometry::new(terrain, solids.to_vec()).unwrap();
    occluder(&standing_at(&map, 0.0, 0.0), &standing_at(&map, 0.0, -distance_m)).is_some()
}

/// Returns part of a wall 3 m high, across the way and so far ahead.
fn pier(ahead_m: f32, from_x: f32, to_x: f32) -> Solid {
    Solid::new(
        Vec3::new(from_x.midpoint(to_x), 1.5, -ahead_m),
        Vec3::new((to_x - from_x) / 2.0, 1.5, 0.1),
        0.0,
    )
}

fn is_hidden_by(solids: &[Solid]) -> bool {
    hides(HeightField::level(100.0), solids, 30.0)
}

#[test]
fn walls_that_touch_hide_and_a_crack_between_them_does_not() {
    assert!(is_hidden_by(&[pier(15.0, -5.0, 0.3), pier(15.0, 0.3, 5.0)]));
    assert!(!is_hidden_by(&[pier(15.0, -5.0, 0.3), pier(15.0, 0.31, 5.0)]));
}

#[test]
fn a_wall_hides_a_body_that_stands_right_against_it_from_either_side() {
    assert!(is_hidden_by(&[pier(29.5, -3.0, 3.0)]));
    assert!(is_hidden_by(&[pier(0.5, -6.0, 6.0)]));
    assert!(!is_hidden_by(&[pier(0.5, -2.0, 6.0)]), "the viewer can step round it");
}

#[test]
fn a_wall_must_be_higher_than_a_jumping_viewers_camera_sees_over() {
    // The camera is 1.95 m up, and a jump adds 0.59 m. Half way to a head at 1.8 m, the line is at 2.17 m.
    assert!(!is_hidden_by(&[barrier(15.0, 0.2, 0.0, 2.1)]));
    assert!(is_hidden_by(&[barrier(15.0, 0.2, 0.0, 2.3)]));
    assert!(!is_hidden_by(&[barrier(15.0, 0.2, 0.3, 3.0)]), "feet show under it to one who lies down");
}

#[test]
fn two_windows_hide_unless_a_line_from_the_viewer_goes_through_both() {
    let house = |back_window_x: f32| {
        let wall = |ahead_m, x: f32| [pier(ahead_m, -6.0, x - 0.3), pier(ahead_m, x + 0.3, 6.0)];
        is_hidden_by(&[wall(12.0, -1.0), wall(18.0, back_window_x)].concat())
    };
    assert!(house(1.0));
    assert!(!house(-0.7));
}

#[test]
fn a_ridge_hides_on_a_hillside_as_it_does_on_the_level() {
    for grade in [0.0, 0.2] {
        let ridge =
            |height_m: f32| terrain(move |x, z| x * grade + (height_m - (z + 20.0).abs() * 0.4).max(0.0));
        assert!(hides(ridge(2.6), &[], 40.0), "{grade}");
        assert!(!hides(ridge(2.1), &[], 40.0), "{grade}");
    }
}

#[test]
fn cover_depends_on_the_pieces_that_it_needs_and_not_on_the_maps_walls() {
    let cover = |of_map: &[Solid], pieces: &[Solid]| {
        let map = built_on(HeightField::level(100.0), of_map, pieces);
        (occluder(&standing_at(&map, 0.0, 0.0), &standing_at(&map, 0.0, -30.0)).unwrap(), map)
    };
    let wall = [pier(15.0, -6.0, 6.0)];
    let at_wall = Vec2::new(0.0, -15.0);
    assert!(!cover(&wall, &[]).0.depends_on(at_wall, 1.0));
    assert!(cover(&[], &wall).0.depends_on(at_wall, 1.0));
    assert!(!cover(&[], &wall).0.depends_on(Vec2::ZERO, 1.0));

    // The map's wall is enough for now. The pieces beside it keep the body hidden when it steps aside.
    let (kept, map) = cover(&[pier(15.0, -2.2, 2.2)], &[pier(15.0, -6.0, -2.2), pier(15.0, 2.2, 6.0)]);
    let [cameras, body] = spaces(&standing_at(&map, 0.0, 0.0), &standing_at(&map, 3.0, -30.0));
    assert!(kept.parts(&cameras, &body) && kept.depends_on(Vec2::new(3.0, -15.0), 1.0));
}

#[test]
fn a_hollow_base_hides_along_its_diagonal() {
    let wall = |yaw_degrees: f32| {
        let out = Vec2::from_angle(yaw_degrees.to_radians()) * 4.5;
        Solid::new(Vec3::new(out.y, 1.5, out.x), Vec3::new(4.6, 1.5, 0.1), yaw_degrees)
    };
    let map = built_on(HeightField::level(100.0), &[], &[45.0, 135.0, 225.0, 315.0].map(wall));
    assert!(occluder(&standing_at(&map, 0.0, 25.0), &standing_at(&map, 0.0, -25.0)).is_some());
}

fn is_seen(viewer: &Rig, look: &Input, target: &Rig) -> bool {
    let shoulders = [true, false].map(|left| Sight::new(&viewer.map, &viewer.body, look, left).origin);
    shoulders.into_iter().chain([viewer.body.eye()]).any(|camera| {
        let across = (target.body.position - camera).cross(Vec3::Y).normalize() * 0.29;
        let mut points =
            [0.1, 0.9, 1.79].into_iter().flat_map(|up_m| [-1.0, 0.0, 1.0].map(|side| (up_m, side)));
        points.any(|(up_m, side)| {
            viewer.map.in_sight(camera, target.body.position + Vec3::Y * up_m + across * side)
        })
    })
}

#[test]
fn whatever_two_parted_bodies_then_do_no_camera_sees_the_other() {
    let solid = ([-7.0..7.0_f32, -12.0..12.0], [0.3..5.0_f32, 0.2..4.0, 0.05..0.6], 0.0..360.0_f32);
    let hills = (0.0..3.0_f32, 0.0..6.3_f32, -0.3..0.3_f32);
    let moves = vec((any::<u16>(), 0..12_u32, any::<u16>()), 8);
    let cases = (vec(solid, 0..14), hills, [-3.0..3.0_f32, -3.0..3.0], moves);
    let parted = Cell::new(0);
    let outcome = TestRunner::new(seeded(1500)).run(
        &cases,
        |(solids, (height_m, phase, grade), [from_x, to_x], moves)| {
            let ground =
                move |x: f32, z: f32| x * grade + height_m * (x * 0.15 + phase).sin() * (z * 0.25).cos();
            let solids = solids.into_iter().map(|([x, z], [long_m, high_m, thick_m], yaw_degrees)| {
                let half = Vec3::new(long_m, high_m / 2.0 + 1.0, thick_m);
                Solid::new(Vec3::new(x, ground(x, z) + high_m - half.y, z), half, yaw_degrees)
            });
            let solids: Vec<_> = solids.collect();
            let (of_map, pieces) = solids.split_at(solids.len() * usize::from(moves[0].0 % 3) / 2);
            let map = built_on(terrain(ground), of_map, pieces);
            let (mut viewer, mut target) = (standing_at(&map, from_x, 11.0), standing_at(&map, to_x, -11.0));
            if !(viewer.body.grounded && target.body.grounded) || occluder(&viewer, &target).is_none() {
                return Ok(());
            }
            parted.set(parted.get() + 1);
            let starts = [viewer.body, target.body];
            for (yaw, jump_at, target_yaw) in moves {
                [viewer.body, target.body] = starts;
                target.run(Input { yaw: target_yaw, ..ahead(Gait::Sprint) }, 2.0 / 30.0);
                for tick in 0..(SECONDS * 30.0) as u32 {
                    let input = Input { yaw, jump: tick == jump_at, ..ahead(Gait::Sprint) };
                    viewer.tick(input);
                    // One that has left the ground is given a new space.
                    prop_assert!(!target.body.grounded || !is_seen(&viewer, &input, &target));
                }
            }
            Ok(())
        },
    );
    outcome.unwrap();
    assert!(parted.get() > 300, "only {} were parted", parted.get());
}
