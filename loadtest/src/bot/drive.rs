//! A member of a convoy. Every other one has a vehicle made and drives it; the rest ride along if they find a seat.

use std::time::Instant;

use lambeer_client::messages::{Invoke, Ride};
use lambeer_client::{EntityId, Gait, Geometry, Input, Stance, Vec3, view};
use rand::RngExt;

use super::context::Context;
use super::path_follower::PathFollower;

/// It stays within about this distance of its home.
const RANGE_M: f32 = 150.0;

/// It looks this far ahead for something in its way.
const LOOKS_M: f32 = 22.0;

#[derive(Default)]
pub(super) struct Motorist {
    acts_at: Option<Instant>,
    asks_at: Option<Instant>,
    walk: Option<PathFollower>,
    goal: Option<Vec3>,
    /// When it last moved, and until when it backs away from what has stopped it.
    moved_at: Option<Instant>,
    reverses_until: Option<Instant>,
    /// When it may set off, so that a passenger has time to get in.
    leaves_at: Option<Instant>,
}

impl Motorist {
    /// Returns whether it is in a vehicle or on its way to one. Otherwise it should roam.
    pub(super) fn run(&mut self, cx: &mut Context) -> bool {
        match cx.session.mirror().ride().copied() {
            Some(ride) if ride.seat == 0 => self.drive(cx, &ride),
            Some(_) => cx.session.set_input(Input::default()),
            None => return self.board(cx),
        }
        self.walk = None;
        true
    }

    fn board(&mut self, cx: &mut Context) -> bool {
        self.leaves_at = None;
        if self.acts_at.is_none_or(|at| cx.now >= at) {
            self.acts_at = Some(cx.in_ms(1100..1400));
            self.walk = self.find_vehicle(cx);
        }
        self.walk.as_mut().map(|walk| walk.steer(cx.session, cx.here, cx.now)).is_some()
    }

    /// Asks for a seat if a vehicle is in reach, and returns the way to it.
    fn find_vehicle(&mut self, cx: &mut Context) -> Option<PathFollower> {
        let is_driver = cx.number.is_multiple_of(2);
        let mirror = cx.session.mirror();
        let seats = mirror.entities().filter(|entity| matches!(entity.id(), EntityId::Actor(_)));
        let seats: Vec<_> = seats.filter_map(|body| mirror.entity_fields(body).remove("seat")).collect();
        let suits = |thing: &view::Thing| {
            let riders = seats.iter().filter(|seat| seat["vehicle"] == thing.id).count();
            let has_fuel = thing.fields.iter().any(|field| field.key == "fuel_litres" && field.value != 0);
            let has_room = if is_driver { riders == 0 } else { riders < 2 };
            has_fuel && has_room && thing.velocity == Vec3::ZERO && thing.distance_m < 30.0
        };
        let Some(vehicle) = view::things(cx.session, cx.now).into_iter().find(suits) else {
            if is_driver && self.asks_at.is_none_or(|at| cx.now >= at) {
                self.asks_at = Some(cx.in_ms(4000..5000));
                let kind = if cx.number.is_multiple_of(6) { "quad" } else { "pickup" };
                cx.shared.probe.run(format!("Lambeer.Vehicle {kind} #{}", cx.id));
            }
            return None;
        };
        if vehicle.is_in_reach {
            let verb = if is_driver { "drive" } else { "ride" };
            cx.session.act(&Invoke { verb: verb.into(), target: vehicle.id }).ok();
        }
        Some(PathFollower::new(vec![vehicle.position], Gait::Jog, Stance::Standing))
    }

    fn drive(&mut self, cx: &mut Context, ride: &Ride) {
        let mut input = Input::default();
        input.set_look(ride.yaw_degrees, 0.0);
        let leaves_at = *self.leaves_at.get_or_insert(cx.in_ms(3000..5000));
        if ride.m_per_s.abs() > 1.0 || cx.now < leaves_at {
            self.moved_at = Some(cx.now);
        }
        if self.moved_at.is_some_and(|at| cx.now.duration_since(at).as_secs_f32() > 1.0) {
            self.moved_at = Some(cx.now);
            self.reverses_until = self.reverses_until.take().xor(Some(cx.in_ms(1500..2500)));
            self.goal = None;
        }
        self.reverses_until.take_if(|until| cx.now >= *until);
        self.goal.take_if(|goal| (*goal - cx.here).with_y(0.0).length() < 15.0);
        let goal = *self.goal.get_or_insert_with(|| {
            let [x, z] = [(); 2].map(|()| cx.rng.random_range(-RANGE_M..RANGE_M));
            cx.home + Vec3::new(x, 0.0, z)
        });
        let Some(map) = cx.session.geometry().filter(|_| cx.now >= leaves_at) else {
            return cx.session.set_input(input);
        };

        let ahead = input.heading();
        let right = ahead.cross(Vec3::Y);
        let [left_m, right_m] =
            [-1.0, 1.0].map(|side| clear_m(map, Vec3::from(ride.position) + right * side, ahead));
        let to_goal = (goal - cx.here).with_y(0.0).normalize_or_zero();
        let (throttle, wheel) = match left_m.min(right_m) {
            _ if self.reverses_until.is_some() => (-1.0, 1.0),
            free_m if free_m < LOOKS_M => {
                let throttle = if ride.m_per_s > 3.0 + free_m / 3.0 { -1.0 } else { 0.4 };
                (throttle, if left_m < right_m { 1.0 } else { -1.0 })
            }
            _ if to_goal.dot(ahead) < 0.0 => (0.5, to_goal.dot(right).signum()),
            _ => (1.0, (2.0 * to_goal.dot(right)).clamp(-1.0, 1.0)),
        };
        [input.forward, input.right] = [throttle, wheel].map(|axis: f32| (axis * 127.0) as i8);
        cx.session.set_input(input);
    }
}

/// Returns how far the way is free of solids and steep ground, at the height of a bumper.
fn clear_m(map: &Geometry, from: Vec3, ahead: Vec3) -> f32 {
    let [start, end] = [from, from + ahead * LOOKS_M].map(|at| at.with_y(map.height_at(at.x, at.z) + 0.6));
    map.cast_ray(start, (end - start).normalize_or(ahead), LOOKS_M).unwrap_or(LOOKS_M)
}
