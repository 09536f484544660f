//! The tick of each vehicle that has a rider or is still rolling. A parked one has none.

use std::collections::BTreeMap;
use std::time::Duration;

use lambeer_sim::events::Noise;
use lambeer_sim::motion::{Aim, Drive, Solid, VehicleMotion};
use lambeer_sim::{ActorId, EntityId, Phase, Riding, Setup, ThingId, World};

use crate::Vehicles;
use crate::tuning::Kind;

/// An engine is heard this often.
const NOISE_EVERY: Duration = Duration::from_secs(1);

/// What is kept of one vehicle while it is in use. It is not saved, so a restart finds every vehicle parked and empty.
pub(crate) struct Run {
    pub(crate) m_per_s: f32,
    /// Those who have got in. Each one's own activity says whether they still ride, and in which seat.
    pub(crate) riders: Vec<ActorId>,
    /// Whoever drove it last, and so answers for what it hits even after jumping out.
    pub(crate) driver: ActorId,
    /// The bodies that it cannot hit until some time: those that it has just hit, and those that have just left it.
    pub(crate) spared: Vec<(u32, Duration)>,
    heard_at: Duration,
}

impl Run {
    pub(crate) fn new(driver: ActorId) -> Self {
        Self { m_per_s: 0.0, riders: Vec::new(), driver, spared: Vec::new(), heard_at: Duration::ZERO }
    }

    /// Keeps a body from being hit for about as long as the vehicle takes to pass it.
    pub(crate) fn spare(&mut self, body: u32, now: Duration) {
        self.spared.push((body, now + Duration::from_secs(2)));
    }
}

#[derive(Default)]
pub(crate) struct Running {
    pub(crate) runs: BTreeMap<ThingId, Run>,
    /// The part of a metre that the metric has yet to be given.
    uncounted_m: f64,
}

pub(crate) fn declare(setup: &mut Setup<Vehicles>) {
    setup.each_tick(Phase::Move, Vehicles::tick);
    setup.gauge("in_use", "Vehicles that have a rider or are rolling.", |_, world| {
        world.scratch.get::<Running>().map_or(0.0, |running| running.runs.len() as f64)
    });
}

pub(crate) fn run_of(world: &World, id: ThingId) -> Option<&Run> {
    world.scratch.get::<Running>()?.runs.get(&id)
}

/// Returns a vehicle's place and its speed.
pub(crate) fn motion_of(world: &World, id: ThingId) -> VehicleMotion {
    let thing = &world.things[id];
    let m_per_s = run_of(world, id).map_or(0.0, |run| run.m_per_s);
    VehicleMotion { position: thing.position(), yaw_degrees: thing.yaw_degrees, m_per_s }
}

/// Returns the number of a player's seat, if they ride this vehicle.
pub(crate) fn seat_in(world: &World, id: ThingId, player: ActorId) -> Option<usize> {
    world.actors.get(player)?.riding().filter(|riding| riding.thing == id).map(|riding| riding.seat)
}

/// Returns the other vehicles that one could touch within `reach_m` of where it is, and their hulls.
pub(crate) fn others_near(
    world: &World,
    id: Option<ThingId>,
    kind: &Kind,
    motion: &VehicleMotion,
    reach_m: f32,
) -> (Vec<ThingId>, Vec<Solid>) {
    let near = world.vehicles_near(motion.position, kind.chassis.half_plan().length() + reach_m);
    near.filter(|(other, ..)| Some(*other) != id)
        .map(|(other, chassis, at)| (other, chassis.hull(&at)))
        .unzip()
}

impl Vehicles {
    fn tick(&self, world: &mut World) {
        let mut running = std::mem::take(world.scratch.get_mut::<Running>());
        let Running { runs, uncounted_m } = &mut running;
        runs.retain(|id, run| self.step(world, *id, run, uncounted_m));
        self.run_bodies_down(world, runs);
        if *uncounted_m >= 1.0 {
            world.count(self.driven_m, *uncounted_m as u64);
            *uncounted_m = uncounted_m.fract();
        }
        *world.scratch.get_mut() = running;
    }

    /// Returns whether the vehicle is still in use.
    fn step(&self, world: &mut World, id: ThingId, run: &mut Run, driven_m: &mut f64) -> bool {
        let now = world.clock().now();
        run.spared.retain(|(_, until)| now < *until);
        for gone in Vec::from_iter(run.riders.extract_if(.., |rider| seat_in(world, id, *rider).is_none())) {
            run.spare(gone.0, now);
        }
        let Some((thing, kind)) = self.find(world, id) else { return false };
        let driver = run.riders.iter().copied().find(|rider| seat_in(world, id, *rider) == Some(0));
        run.driver = driver.unwrap_or(run.driver);
        let input = driver.map(|driver| world.actors[driver].controls().input);
        let from = VehicleMotion {
            position: thing.position(),
            yaw_degrees: thing.yaw_degrees,
            m_per_s: run.m_per_s,
        };
        let mut motion = from;

        if from.m_per_s != 0.0 || input.is_some_and(|input| input.forward != 0) {
            let dt_s = world.clock().dt_s() as f32;
            let is_powered = thing.data.get(self.condition).has_fuel();
            let reach_m = (from.m_per_s.abs() + kind.chassis.accelerates_m_per_s2 * dt_s) * dt_s;
            let (others, hulls) = others_near(world, Some(id), kind, &from, reach_m);
            let drive =
                Drive { map: &world.map().geometry, chassis: &kind.chassis, is_powered, others: &hulls };
            let crash = drive.step(&mut motion, input.as_ref(), dt_s);
            run.m_per_s = motion.m_per_s;
            if motion.position != from.position {
                let moved_m = f64::from((motion.position - from.position).with_y(0.0).length());
                *driven_m += moved_m;
                self.move_and_burn(world, id, kind, &motion, moved_m);
            }
            if is_powered && driver.is_some() && now >= run.heard_at + NOISE_EVERY {
                run.heard_at = now;
                make_noise(world, id, kind, run.driver);
            }
            if let Some(crash) = crash {
                self.crash(world, id, run.driver, crash, &others);
            }
        }
        for &rider in &run.riders {
            if let Some(seat) = seat_in(world, id, rider) {
                self.seat(world, rider, id, &motion, seat);
            }
        }
        !run.riders.is_empty() || run.m_per_s != 0.0
    }

    fn move_and_burn(&self, world: &mut World, id: ThingId, kind: &Kind, to: &VehicleMotion, moved_m: f64) {
        let Some(data) = world.things.drive_to(id, to.position, to.yaw_degrees) else { return };
        let condition = data.get_mut(self.condition);
        let shown = condition.shown_litres();
        condition.litres = (condition.litres - *kind.litres_per_km * moved_m / 1000.0).max(0.0);
        if condition.shown_litres() != shown {
            world.things.edit(id);
        }
    }

    /// Puts a rider's body where their seat is.
    pub(crate) fn seat(
        &self,
        world: &mut World,
        rider: ActorId,
        id: ThingId,
        vehicle: &VehicleMotion,
        seat: usize,
    ) {
        let Some((thing, kind)) = self.find(world, id) else { return };
        let is_powered = thing.data.get(self.condition).has_fuel();
        let riding = Riding { thing: id, seat, motion: *vehicle, is_powered };
        let body = &world.actors[rider];
        let mut motion = kind.chassis.carry(&world.map().geometry, vehicle, seat, body.motion());
        let can_aim = body.limits().can_aim && !riding.is_driving();
        motion.aim = if can_aim { body.controls().input.aim } else { Aim::Hip };
        world.actors[rider].ride(riding, motion);
    }
}

fn make_noise(world: &mut World, id: ThingId, kind: &Kind, driver: ActorId) {
    // As with footsteps, a player whom nothing can hurt must not draw zombies to a safe zone.
    if !world.is_sheltered(&world.actors[driver]) {
        let noise = Noise::new(world.things[id].position(), kind.noise_m.f32(), "engine");
        world.emit(noise.made_by(EntityId::Thing(id.0)));
    }
}
