//! Firing a gun.

use std::f32::consts::TAU;
use std::time::Duration;

use lambeer_sim::events::{Attacking, Noise, ShotAt};
use lambeer_sim::evidence::Aimed;
use lambeer_sim::messages::{Hand, Outcome, Strike};
use lambeer_sim::motion::{Aim, BodyPart, Contact, Sight, Sighting};
use lambeer_sim::{ActorId, EntityId, ItemId, Name, Stance, Vec3, World};
use rand::RngExt;

use crate::attack::Reason;
use crate::bullets::Bullet;
use crate::damage::{Blow, DamageSource};
use crate::hands::Held;
use crate::log::Attempt;
use crate::rewind::{self, Target, View};
use crate::state::Field;
use crate::surfaces;
use crate::tuning::{Attachment, Firearm, Mode};
use crate::{Combat, gun};

/// How many of one shot's pellets are shown landing.
const MAX_IMPACTS: usize = 2;

/// A projectile's path from the body joins the crosshair's line within this distance.
const CONVERGENCE_M: f32 = 15.0;

/// A near miss is measured from this far above a body's feet.
const BODY_MIDDLE_M: f32 = 1.0;

impl Firearm {
    pub(crate) fn interval(&self) -> Duration {
        Duration::from_secs_f64(60.0 / *self.rounds_per_minute)
    }

    pub(crate) fn is_automatic(&self, mode: usize) -> bool {
        self.modes[mode % self.modes.len()] == Mode::Auto
    }
}

/// One trigger pull, after recoil.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shot {
    pub(crate) shooter: ActorId,
    pub(crate) gun: Name,
    /// The round's factor on damage.
    pub(crate) power: f64,
    pub(crate) view: View,
}

impl Combat {
    /// Fires each automatic gun whose trigger is held.
    pub(crate) fn hold_fire(&self, world: &mut World, actor: ActorId) {
        let buttons = world.actors[actor].controls().command.buttons;
        for pressed in Hand::BOTH.into_iter().filter(|hand| buttons & hand.trigger() != 0) {
            if let Ok(hand) = self.acting(world, actor, pressed)
                && let Held::Firearm(gun, firearm) = self.held(world, actor, hand)
                && firearm.is_automatic(self.weapon(world, gun).mode)
                && gun::chambered(&world.items, gun).is_some()
                && !self.is_drawing(world, actor, hand)
                && !rewind::is_turned_away(world, actor)
                && self.fighter(world, actor).task.is_none()
                && self.check_seated(world, actor, hand, Strike::Primary).is_ok()
                && self.check_able(world, actor).and_then(|()| self.check_free(world, actor)).is_ok()
                && world.attempt(&mut Attacking::new(actor)).is_ok()
            {
                // A trigger that is held while the gun is not ready is no offence.
                self.shoot(world, actor, hand, gun, firearm, &self.present_view(world, actor)).ok();
            }
        }
    }

    pub(crate) fn shoot(
        &self,
        world: &mut World,
        actor: ActorId,
        hand: Hand,
        gun: ItemId,
        firearm: &Firearm,
        view: &View,
    ) -> Result<(), Reason> {
        let now = world.clock().now();
        let kind = world.items[gun].kind();
        let grip = self.grip(world, gun, hand);
        let ready_at = self.fighter(world, actor).ready_at[grip.clone()]
            .iter()
            .fold(self.weapon(world, gun).ready_at, |latest, at| latest.max(*at));
        // Presses are rounded to ticks, so one may be early or late by part of one. The next is timed
        // from when this one was due, which keeps the rate the same at any tick rate.
        let tick = Duration::from_secs_f64(world.clock().dt_s()) - Duration::from_micros(1);
        if now + tick <= ready_at {
            return Err("too_fast");
        }
        self.check_sound(world, gun)?;
        let Some(round) = gun::chambered(&world.items, gun) else {
            self.show(world, actor, Outcome::DryFire, Some(kind));
            return Err("empty");
        };
        let power = self.tuning.rounds.get(&world.items[round].kind()).map_or(1.0, |power| **power);
        let cycled = world.transact("shot", |items| {
            items.destroy(round, 1)?;
            // A round that does not fit stays where it is, as a jam would.
            Ok(!firearm.manual && items.attempt(|items| gun::chamber_next(items, gun)).unwrap_or(false))
        });
        let cycled = cycled.map_err(|_| "empty")?;

        let ready_at = if now < ready_at + tick { ready_at } else { now } + firearm.interval();
        self.edit_weapon(world, gun, |weapon| {
            (weapon.ready_at, weapon.bolt_locked) = (ready_at, !cycled && !firearm.manual)
        });
        let fitted = |factor: fn(&Attachment) -> f32| -> f32 {
            world
                .items
                .inside(gun)
                .filter_map(|id| self.tuning.attachments.get(&world.items[id].kind()))
                .map(factor)
                .product()
        };
        let recoil_scale = fitted(|it| it.recoil.f32());
        let heard_scale = fitted(|it| it.heard.f32());
        let muffled = world
            .items
            .inside(gun)
            .filter_map(|id| self.tuning.attachments.get(&world.items[id].kind())?.noise_m);
        let noise_m = muffled.map(|metres| metres.f32()).fold(self.tuning.noise_m.shot.f32(), f32::min);
        let spread_degrees = self.spread_degrees(world, actor, firearm) * fitted(|it| it.spread.f32());
        let fighter = self.fighter_mut(world, actor);
        let mut burst = fighter.bursts[hand as usize];
        let settle_s = firearm.settle_s.f32();
        let recoil =
            burst.recoil(&firearm.recoil, settle_s, now.as_secs_f64()).map(|degrees| degrees * recoil_scale);
        burst.fire(settle_s, now.as_secs_f64());
        fighter.bursts[grip.clone()].fill(burst);
        fighter.ready_at[grip].fill(ready_at);

        world.announce_deed(actor, Outcome::Shot, Some(kind), self.tuning.heard_m.shot.f32() * heard_scale);
        world.emit(Noise::new(world.actors[actor].position(), noise_m, "shot").announced());
        let crosshair = rewind::crosshair(world, actor, view).deflected(recoil);
        self.fire_pellets(
            world,
            Shot { shooter: actor, gun: kind, power, view: *view },
            firearm,
            crosshair,
            spread_degrees,
        );
        self.wear(world, actor, gun, *firearm.wear);
        Ok(())
    }

    fn spread_degrees(&self, world: &World, actor: ActorId, firearm: &Firearm) -> f32 {
        let motion = world.actors[actor].motion();
        let spread = &self.tuning.spread;
        let by_aim = match self.settled_aim(world, actor) {
            Aim::Hip => firearm.spread.hip,
            Aim::Shoulder => firearm.spread.shoulder,
            Aim::Ads => firearm.spread.ads,
        };
        let by_stance = match motion.stance {
            _ if !motion.grounded => *spread.airborne,
            Stance::Standing => 1.0,
            Stance::Crouched => *spread.crouched,
            Stance::Prone => *spread.prone,
        };
        (*by_aim * by_stance * *spread.scale) as f32
    }

    /// Sends each pellet on its way.
    fn fire_pellets(
        &self,
        world: &mut World,
        shot: Shot,
        firearm: &Firearm,
        crosshair: Sight,
        spread_degrees: f32,
    ) {
        let range_m = firearm.range_m.f32();
        let trace = |world: &World, line| {
            rewind::trace(world, shot.shooter, shot.view.lag_frames, line, range_m, 0.0)
        };
        let sighted =
            if let Sighting::Body(id, at) = trace(world, crosshair) { Some((id, at.part)) } else { None };
        self.log_attack(
            world,
            Attempt::Shot(sighted.map(|(id, _)| id)),
            shot.shooter,
            Some(shot.gun),
            &shot.view,
        );
        let frame = f64::from(world.clock().frame()) - shot.view.lag_frames;
        let on = sighted.map(|(target, part)| (EntityId::Actor(target.id()), part));
        world.emit(Aimed { shooter: shot.shooter, line: crosshair, frame, on });

        let eye = rewind::own_motion(world, shot.shooter, shot.view.lag_frames).eye();
        let mut blows: Vec<Blow> = Vec::new();
        let mut on_surfaces = Vec::new();
        for pellet in 0..firearm.pellets.map_or(1, |count| count.get().into()) {
            let line = crosshair.deflected(self.bloom(world, spread_degrees));
            // The crosshair says what is hit, and the line from the body says whether cover is in the way.
            let sighting = trace(world, line);
            let most_m = if firearm.flight.is_some() { CONVERGENCE_M } else { range_m };
            let end = line.at(sighting.distance_m().unwrap_or(range_m).min(most_m));
            let (direction, distance_m) = (end - eye).normalize_and_length();
            let target = if let Sighting::Body(_, contact) = sighting { Some(contact.center) } else { None };
            let cover_m =
                surfaces::cover_m(world, &shot, Sight { origin: eye, direction }, distance_m, target);
            if let (Some(flight), None) = (&firearm.flight, cover_m) {
                let velocity = line.direction * flight.m_per_s.f32();
                world.scratch.get_mut::<Field>().bullets.push(Bullet {
                    shot,
                    position: line.origin,
                    velocity,
                    flown_m: 0.0,
                });
                continue;
            }
            let impact = match (cover_m, sighting) {
                (Some(cover_m), _) => Some((eye + direction * cover_m, None)),
                (None, Sighting::Body(victim, contact)) => {
                    add(&mut blows, self.blow_of(&shot, victim, contact, distance_m));
                    Some((end, Some(victim)))
                }
                (None, Sighting::World(_)) => Some((end, None)),
                (None, Sighting::Nothing) => None,
            };
            if let Some((position, None)) = impact {
                let path = if cover_m.is_some() { Sight { origin: eye, direction } } else { line };
                let range_m = path.origin.distance(position);
                let struck = surfaces::struck(world, &shot, path, range_m);
                on_surfaces.extend(struck.map(|surface| (surface, self.damage_at(&shot, range_m))));
            }
            if pellet == 0 {
                self.note_near_misses(world, &shot, eye, impact.map_or(end, |(position, _)| position));
            }
            if let Some((position, victim)) = impact.filter(|_| pellet < MAX_IMPACTS) {
                self.show_impact(world, shot.shooter, position, victim, victim.is_some());
            }
        }
        for blow in &blows {
            self.land(world, blow);
        }
        // The pellets on one piece or one vehicle are one hit.
        on_surfaces.sort_by_key(|(surface, _)| *surface);
        for alike in on_surfaces.chunk_by(|a, b| a.0 == b.0) {
            alike[0].0.hit(world, &shot, alike.iter().map(|(_, damage)| damage).sum());
        }
    }

    /// Returns the damage of one pellet at a range.
    pub(crate) fn damage_at(&self, shot: &Shot, range_m: f32) -> f64 {
        let firearm = &self.tuning.firearms[&shot.gun];
        let beyond = (f64::from(range_m) - *firearm.full_to_m)
            / (*firearm.range_m - *firearm.full_to_m).max(f64::EPSILON);
        let by_range = 1.0 + (*firearm.far_share - 1.0) * beyond.clamp(0.0, 1.0);
        *firearm.damage * shot.power * by_range
    }

    /// Announces the bodies that a shot comes close to on its way between two points.
    pub(crate) fn note_near_misses(&self, world: &mut World, shot: &Shot, from: Vec3, to: Vec3) {
        let near_m = self.tuning.near_miss_m.f32();
        if near_m == 0.0 {
            return;
        }
        let (direction, length_m) = (to - from).normalize_and_length();
        let frame = f64::from(world.clock().frame()) - shot.view.lag_frames;
        for (target, body) in world.bodies_along(from, to, near_m, frame) {
            let offset = body.position + Vec3::Y * BODY_MIDDLE_M - from;
            let along_m = offset.dot(direction);
            // Somebody who stands behind the shooter is not being shot at.
            let is_near = along_m > 0.0 && offset.distance(direction * along_m.min(length_m)) <= near_m;
            if is_near && target != shot.shooter && world.could_hurt(shot.shooter, target) {
                world.emit(ShotAt::new(shot.shooter, target));
            }
        }
    }

    /// Returns a direction picked evenly from within a cone.
    fn bloom(&self, world: &mut World, half_angle_degrees: f32) -> [f32; 2] {
        let rng = world.rng(self.dice);
        let radius = half_angle_degrees * rng.random::<f32>().sqrt();
        let (sin, cos) = libm::sincosf(rng.random::<f32>() * TAU);
        [radius * cos, radius * sin]
    }

    pub(crate) fn blow_of(&self, shot: &Shot, victim: Target, contact: Contact, range_m: f32) -> Blow<'_> {
        let by_part = &self.tuning.damage;
        let by_part = match contact.part {
            // A creature's zones have factors of their own.
            _ if matches!(victim, Target::Creature(..)) => 1.0,
            BodyPart::Head => *by_part.head,
            BodyPart::Torso => *by_part.torso,
            BodyPart::Limb => *by_part.limb,
        };
        let damage = self.damage_at(shot, range_m) * by_part;
        Blow {
            attacker: shot.shooter,
            victim,
            source: DamageSource::Gun,
            weapon: Some(shot.gun),
            contact,
            is_melee: false,
            applies: std::slice::from_ref(&self.tuning.firearms[&shot.gun].applies),
            damage,
            range_m,
            view: shot.view,
        }
    }
}

/// Pellets on the same part of the same body add up, so that armour and the injury rolls see their sum.
fn add<'a>(blows: &mut Vec<Blow<'a>>, blow: Blow<'a>) {
    let spot = |blow: &Blow| match blow.victim {
        Target::Player(_) => (blow.victim, blow.contact.part as usize),
        Target::Creature(..) => (blow.victim, blow.contact.hitbox),
    };
    match blows.iter_mut().find(|earlier| spot(earlier) == spot(&blow)) {
        Some(earlier) => earlier.damage += blow.damage,
        None => blows.push(blow),
    }
}
