//! Shots that take time, and drop.

use lambeer_sim::motion::{Chassis, Hitboxes, Sight, Sighting};
use lambeer_sim::{Vec3, World};

use crate::rewind::Target;
use crate::shooting::Shot;
use crate::state::Field;
use crate::{Combat, rewind, surfaces};

/// More than a body moves in a tick.
const LONGEST_STRIDE_M: f32 = 5.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Bullet {
    pub(crate) shot: Shot,
    pub(crate) position: Vec3,
    pub(crate) velocity: Vec3,
    pub(crate) flown_m: f32,
}

/// Returns one tick of a fall: the line of it and its length. It is exact, so the arc is the same at any tick rate.
pub(crate) fn arc(position: Vec3, velocity: &mut Vec3, gravity_m_per_s2: f32, dt_s: f32) -> (Sight, f32) {
    let drop = Vec3::NEG_Y * gravity_m_per_s2 * dt_s;
    let step = (*velocity + drop / 2.0) * dt_s;
    *velocity += drop;
    (Sight { origin: position, direction: step.normalize_or(Vec3::NEG_Y) }, step.length())
}

impl Combat {
    pub(crate) fn fly_bullets(&self, world: &mut World) {
        let mut bullets = std::mem::take(&mut world.scratch.get_mut::<Field>().bullets);
        bullets.retain_mut(|bullet| self.fly(world, bullet));
        world.scratch.get_mut::<Field>().bullets = bullets;
    }

    /// It flies through the world as its shooter sees it, so they lead a target the same at any ping.
    fn fly(&self, world: &mut World, bullet: &mut Bullet) -> bool {
        let shot = bullet.shot;
        let firearm = &self.tuning.firearms[&bullet.shot.gun];
        let gravity = firearm.flight.as_ref().map_or(0.0, |flight| flight.gravity_m_per_s2.f32());
        let (line, step_m) = arc(bullet.position, &mut bullet.velocity, gravity, world.clock().dt_s() as f32);
        let left_m = firearm.range_m.f32() - bullet.flown_m;
        // It covers many metres in a tick, so each body is met at the moment when it passes them.
        let passing = |(target, body): (Target, Hitboxes)| {
            let share = ((body.position - line.origin).dot(line.direction) / step_m).clamp(0.0, 1.0);
            // One that its shooter drew early has no other moment yet.
            target.rewound(world, shot.view.lag_frames - f64::from(share)).unwrap_or((target, body))
        };
        let lag_frames = shot.view.lag_frames;
        let flies_m = step_m.min(left_m);
        let hulls = rewind::hulls(world, shot.shooter, lag_frames, line, flies_m);
        // Whether a vehicle stops it depends on whether it is on its way to somebody in there, which may be a tick later.
        let looks_m = flies_m + if hulls.is_empty() { 0.0 } else { 2.0 * Chassis::MAX_SIZE_M };
        let targets = rewind::targets(world, shot.shooter, lag_frames, line, looks_m, LONGEST_STRIDE_M);
        let geometry = rewind::geometry(world, shot.shooter, lag_frames);
        let ahead = line.among_hulls(
            line.trace(geometry, targets.into_iter().map(passing), looks_m, 0.0),
            hulls,
            looks_m,
        );
        let sighting =
            if ahead.distance_m().is_some_and(|at_m| at_m <= flies_m) { ahead } else { Sighting::Nothing };
        let end = line.at(sighting.distance_m().unwrap_or(flies_m));
        self.note_near_misses(world, &shot, line.origin, end);
        match sighting {
            Sighting::Body(victim, contact) => {
                self.show_impact(world, shot.shooter, line.at(contact.distance_m), Some(victim), true);
                self.land(world, &self.blow_of(&shot, victim, contact, bullet.flown_m + contact.distance_m));
            }
            Sighting::World(distance_m) => {
                self.show_impact(world, shot.shooter, line.at(distance_m), None, false);
                if let Some(surface) = surfaces::struck(world, &shot, line, distance_m) {
                    surface.hit(world, &shot, self.damage_at(&shot, bullet.flown_m + distance_m));
                }
            }
            Sighting::Nothing => {
                bullet.position = line.at(step_m);
                bullet.flown_m += step_m;
                return step_m < left_m;
            }
        }
        false
    }
}
