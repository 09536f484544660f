//! Paths and flow fields over maps made by chance, checked by moving a real body along them.

use lambeer_motion::{
    Geometry, HeightField, Input, Limits, Motion, Solid, Tuning, Vec3, Vec3Swizzles, Walker, step,
};
use lambeer_nav::{Flows, Graph, PathSearch, Progress, Route, Way};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const BODY: Tuning = Tuning {
    walk_m_per_s: 3.0,
    jog_m_per_s: 3.0,
    sprint_m_per_s: 3.0,
    crouch_m_per_s: 1.0,
    prone_m_per_s: 1.0,
    gravity_m_per_s2: 9.81,
    jump_m_per_s: 0.0,
    air_control_m_per_s2: 0.0,
    step_height_m: 0.4,
    vault_height_m: 0.0,
    vault_s: 1.0,
    max_slope_degrees: 50.0,
};
const DT_S: f32 = 1.0 / 30.0;

/// A yard with a narrow gate, and in it a stair up to a deck. All of it is turned and moved, so no lattice fits it.
struct Yard {
    map: Geometry,
    outside: Vec3,
    deck: Vec3,
}

fn yard((yaw_degrees, offset, gate_m, tread_m): (f32, [f32; 2], f32, f32)) -> Yard {
    let (sin, cos) = libm::sincosf(yaw_degrees.to_radians());
    let place =
        |[x, y, z]: [f32; 3]| Vec3::new(x * cos + z * sin + offset[0], y, z * cos - x * sin + offset[1]);
    let block = |min: [f32; 3], max: [f32; 3]| {
        let [min, max] = [min, max].map(Vec3::from);
        Solid::new(place(min.midpoint(max).into()), (max - min) / 2.0, yaw_degrees)
    };
    let top_z = -10.0 * tread_m;
    let mut solids = vec![
        block([-8.0, 0.0, 6.0], [-gate_m / 2.0, 2.0, 6.2]),
        block([gate_m / 2.0, 0.0, 6.0], [8.0, 2.0, 6.2]),
        block([-8.0, 0.0, -12.0], [8.0, 2.0, -11.8]),
        block([-8.0, 0.0, -12.0], [-7.8, 2.0, 6.2]),
        block([7.8, 0.0, -12.0], [8.0, 2.0, 6.2]),
        block([-5.0, 2.8, top_z - 3.0], [4.0, 3.0, top_z]),
    ];
    let stair = |step: u8| {
        block(
            [3.0, 0.0, -f32::from(step) * tread_m],
            [4.0, 0.3 * f32::from(step), -f32::from(step - 1) * tread_m],
        )
    };
    solids.extend((1..=10).map(stair));
    let map = Geometry::new(HeightField::level(100.0), solids).unwrap();
    Yard { map, outside: place([-3.0, 0.0, -20.0]), deck: place([-4.0, 3.0, top_z - 2.0]) }
}

fn graph() -> Graph {
    Graph::new(Walker::new(&BODY), 4.0, 1.0)
}

fn find(map: &Geometry, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
    let mut graph = graph();
    let mut search = PathSearch::new(from, to);
    loop {
        match search.advance(&mut graph, map) {
            Progress::Going => {}
            Progress::Done(path) => return Some(path),
            Progress::NoWay => return None,
        }
    }
}

/// Moves a body one tick toward a point, and no further than that.
fn step_toward(map: &Geometry, body: &mut Motion, point: Vec3) {
    let ahead = (point - body.position).xz();
    let mut input =
        Input { forward: (ahead.length() / (3.0 * DT_S) * 127.0).min(127.0) as i8, ..Input::default() };
    input.set_look(libm::atan2f(-ahead.x, -ahead.y).to_degrees(), 0.0);
    step(map, &BODY, &Limits::default(), body, &input, DT_S);
}

/// Yields the arguments of [`yard`].
fn yards() -> impl Strategy<Value = (f32, [f32; 2], f32, f32)> {
    (0.0..360_f32, [-4.0..4_f32, -4.0..4_f32], 0.9..2_f32, 0.3..0.6_f32)
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn a_body_that_follows_a_path_gets_there_with_no_more_than_a_hop(layout in yards(), is_down: bool) {
        let yard = yard(layout);
        let [from, to] = if is_down { [yard.deck, yard.outside] } else { [yard.outside, yard.deck] };
        let mut body = Motion::at(from);
        let path = find(&yard.map, from, to).unwrap();
        for &point in &path {
            for _ in 0..(point.distance(body.position) * 10.0) as u32 + 10 {
                step_toward(&yard.map, &mut body, point);
                prop_assert!(body.peak_y - body.position.y < 0.7);
            }
            prop_assert!(body.position.distance(point) < 0.35, "{} is not at {point} in {path:?}", body.position);
        }
        prop_assert!(body.position.distance(to) < 0.05, "{}", body.position);
    }

    #[test]
    fn a_body_that_follows_a_field_gets_there(layout in yards(), is_down: bool) {
        let yard = yard(layout);
        let [from, to] = if is_down { [yard.deck, yard.outside] } else { [yard.outside, yard.deck] };
        let mut flows = Flows::new(graph());
        let mut route = Route::default();
        let mut body = Motion::at(from);
        let mut way = Way::Searching;
        // The way is about 70 m long, and this is time for 120.
        for tick in 0..1200 {
            if tick % 6 == 0 {
                way = flows.way(&yard.map, &mut route, body.position, to, &|_| 0.0);
            }
            match way {
                Way::Straight => step_toward(&yard.map, &mut body, to),
                Way::Via(point) | Way::Blocked(point) | Way::Through(_, point) => step_toward(&yard.map, &mut body, point),
                Way::Searching => {}
            }
        }
        prop_assert!(body.position.distance(to) < 0.6, "{} {way:?}", body.position);
    }
}

#[test]
fn a_gate_narrower_than_a_body_is_no_way_in_or_out() {
    let Yard { map, outside, deck } = yard((20.0, [0.0; 2], 0.5, 0.4));
    assert_eq!([find(&map, outside, deck), find(&map, deck, outside)], [None, None]);
}

#[test]
fn a_second_body_shares_the_search_of_the_first() {
    let Yard { map, outside, deck } = yard((20.0, [0.0; 2], 1.0, 0.4));
    let mut flows = Flows::new(graph());
    let [first, second] = [(); 2].map(|()| {
        let before = flows.work();
        let mut route = Route::default();
        let wall = outside + (deck - outside).with_y(0.0).normalize() * 6.0;
        while flows.way(&map, &mut route, wall, deck, &|_| 0.0) == Way::Searching {}
        flows.work() - before
    });
    assert!(second * 20 < first, "{first} {second}");
}
