//! What a vehicle does to what it hits, and what hits do to it.

use std::collections::BTreeMap;

use lambeer_sim::commands::rounded;
use lambeer_sim::events::{Attacked, CreatureHit, Hit, Noise, PieceHit, ThingHit};
use lambeer_sim::motion::{BODY_RADIUS_M, BodyPart, Crash, Obstacle, VehicleMotion};
use lambeer_sim::{ActorId, CreatureId, EntityId, Kinds, Refusal, Setup, Stance, ThingId, Vec3, World};
use serde::Serialize;

use crate::driving::{Run, seat_in};
use crate::{Vehicles, entry};

/// The cause of the hits that a vehicle deals.
const RUN_DOWN: &str = "vehicle";
/// The causes of those that it takes from running into a solid or a vehicle, and into a body.
const CRASH: &str = "crash";
const BUMP: &str = "bump";

/// A body on foot: its id, its feet and its stance.
type Walking = (u32, Vec3, Stance);

/// A vehicle's Health ran out. It has been taken away.
#[derive(Serialize)]
struct Wrecked {
    vehicle: ThingId,
    attacker: ActorId,
    position: Vec3,
}

pub(crate) fn declare(setup: &mut Setup<Vehicles>) {
    setup.expose_event::<Wrecked>();
    setup.review(|_, world, hit: &mut ThingHit| shield_with_riders(world, hit));
    setup.on(Vehicles::take_hit);
}

/// Whatever keeps a player from hurting a rider, such as a safe zone, keeps them from wrecking the vehicle too. Its own
/// riders can always damage it, or a driver with a teammate aboard could crash for free.
fn shield_with_riders(world: &World, hit: &ThingHit) -> Result<(), Refusal> {
    let rides = |player: &ActorId| seat_in(world, hit.thing, *player).is_some();
    let mut riders = world.actors.present().filter(rides);
    let is_shielded = !rides(&hit.attacker) && riders.any(|rider| !world.could_hurt(hit.attacker, rider));
    if is_shielded { Err("protected".into()) } else { Ok(()) }
}

/// Returns the living players and the awake creatures that are on foot, from west to east.
fn bodies_on_foot(world: &World) -> Vec<Walking> {
    let players = world.actors.present().map(|id| &world.actors[id]);
    let players = players.filter(|body| body.is_alive() && body.riding().is_none());
    let motions = (players.map(|body| (body.id().0, body.motion())))
        .chain(world.creatures.awake().map(|creature| (creature.id().0, creature.motion())));
    let mut bodies: Vec<_> = motions.map(|(id, motion)| (id, motion.position, motion.stance)).collect();
    bodies.sort_by(|a, b| a.1.x.total_cmp(&b.1.x));
    bodies
}

impl Vehicles {
    /// A body does not slow the vehicle that hits it, since the driver's client could not predict that.
    pub(crate) fn run_bodies_down(&self, world: &mut World, runs: &mut BTreeMap<ThingId, Run>) {
        let mut on_foot = None;
        for (&id, run) in runs {
            let Some(excess) = self.tuning.impacts.excess(run.m_per_s) else { continue };
            let Some((thing, kind)) = self.find(world, id) else { continue };
            let bodies = on_foot.get_or_insert_with(|| bodies_on_foot(world));
            let reach_m = kind.chassis.half_plan().length() + BODY_RADIUS_M;
            let [west, east] = [-reach_m, reach_m]
                .map(|side| bodies.partition_point(|body| body.1.x < thing.position().x + side));
            let motion = VehicleMotion::at(thing.position(), thing.yaw_degrees);
            for &(body, feet, stance) in &bodies[west..east] {
                if (feet.z - motion.position.z).abs() <= reach_m
                    && run.spared.iter().all(|(spared, _)| *spared != body)
                    && kind.chassis.room(&world.map().geometry, &motion).overlaps_body(feet, stance)
                {
                    run.spare(body, world.clock().now());
                    self.run_down(world, id, run.driver, body, excess);
                }
            }
        }
    }

    fn run_down(&self, world: &mut World, id: ThingId, driver: ActorId, body: u32, excess: f64) {
        let damage = *self.tuning.impacts.to_bodies * excess;
        let landed = if EntityId::Actor(body).is_creature() {
            let mut hit = CreatureHit::new(CreatureId(body), damage, RUN_DOWN);
            hit.attacker = Some(driver);
            world.hit_creature(hit)
        } else {
            let mut hit = Hit::new(ActorId(body), damage, RUN_DOWN);
            hit.attacker = Some(driver);
            hit.part = Some(BodyPart::Torso);
            world.hit(hit)
        };
        // A refusal means that the body is shielded, and then it cannot be used to wreck vehicles either.
        if landed.is_ok() {
            if !EntityId::Actor(body).is_creature() {
                let ending = format!(" into {}", world.name_of(ActorId(body)));
                world.record(entry(world, Some(driver), "drove", id, &ending).other(ActorId(body)));
            }
            note_attack(world, driver);
            damage_vehicle(world, id, driver, *self.tuning.impacts.from_bodies * excess, BUMP);
        }
    }

    /// `others` are the vehicles that the step was given.
    pub(crate) fn crash(
        &self,
        world: &mut World,
        id: ThingId,
        driver: ActorId,
        crash: Crash,
        others: &[ThingId],
    ) {
        let Some(excess) = self.tuning.impacts.excess(crash.m_per_s) else { return };
        let damage = *self.tuning.impacts.crash * excess;
        match crash.into {
            // A slope that is a little too steep only stalls it.
            Obstacle::Ground => return,
            Obstacle::Map => {}
            Obstacle::Vehicle(other) => damage_vehicle(world, others[other], driver, damage, CRASH),
            Obstacle::Built(built) => {
                if let Ok(piece) = built.try_into() {
                    let mut hit = PieceHit::new(piece, damage, RUN_DOWN);
                    hit.attacker = Some(driver);
                    // A refusal means that raids are off, or that the piece is shielded.
                    world.hit_piece(hit).ok();
                }
            }
        }
        if crash.into != Obstacle::Map {
            note_attack(world, driver);
        }
        damage_vehicle(world, id, driver, damage, CRASH);
        world.count(self.crashes, 1);
    }

    fn take_hit(&self, world: &mut World, hit: &ThingHit) {
        // An earlier hit of the same tick may have wrecked it, and then it is not found.
        let Some((thing, kind)) = self.find(world, hit.thing).filter(|_| hit.damage > 0.0) else { return };
        let position = thing.position();
        let left = thing.data.get(self.condition).health(kind) - hit.damage;
        record_hit(world, hit, left);
        if left > 0.0 {
            self.condition_mut(world, hit.thing).damage = *kind.health - left;
            self.keep_from_now(world, hit.thing, false);
        } else {
            world.count(self.wrecks, 1);
            world.emit(Noise::new(position, kind.noise_m.f32(), "wreck"));
            world.emit(Wrecked { vehicle: hit.thing, attacker: hit.attacker, position });
            self.send_back(world, hit.thing, "wrecked", self.tuning.wreck_returns_s.duration());
        }
    }
}

fn record_hit(world: &mut World, hit: &ThingHit, left: f64) {
    let weapon = hit.weapon.map(|weapon| format!(" with {}", Kinds::full_id(weapon))).unwrap_or_default();
    let (did, ending) = match hit.cause {
        CRASH | BUMP if left <= 0.0 => ("wrecked", " in a crash".to_owned()),
        _ if left <= 0.0 => ("wrecked", weapon),
        // The hit on the body has an entry already.
        BUMP => return,
        CRASH => ("crashed", format!(": {:.1}, {:.0} left", hit.damage, left.ceil())),
        _ => ("hit", format!("{weapon}: {:.1}, {:.0} left", hit.damage, left.ceil())),
    };
    let recorded = entry(world, Some(hit.attacker), did, hit.thing, &ending).item(hit.weapon);
    world.record(recorded.with("damage", rounded(hit.damage)).with("cause", hit.cause));
}

fn damage_vehicle(world: &mut World, id: ThingId, driver: ActorId, damage: f64, cause: &'static str) {
    // A refusal means that it is shielded, and there is nothing more to do.
    world.hit_thing(ThingHit::new(id, driver, None).dealing(damage, cause)).ok();
}

/// Hitting a body, a base or a vehicle ends a new life's protection, as any attack does.
fn note_attack(world: &mut World, driver: ActorId) {
    if world.actors.is_active(driver) {
        world.emit(Attacked::new(driver, false));
    }
}
