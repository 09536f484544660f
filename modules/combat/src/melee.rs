//! Swings: a wind-up, a sweep from one side to the other, and a recovery.

use lambeer_sim::events::{Noise, PieceHit, ThingHit};
use lambeer_sim::messages::{Attack, Hand, Outcome, Strike};
use lambeer_sim::motion::{Contact, Hitboxes, Sight};
use lambeer_sim::rules::EffectChances;
use lambeer_sim::structures::Structures;
use lambeer_sim::{ActorId, ItemId, Slot, World};

use crate::Combat;
use crate::attack::Reason;
use crate::damage::{Blow, DamageSource};
use crate::hands::Held;
use crate::log::Attempt;
use crate::rewind::{self, Target, View};
use crate::tuning::{Factors, Melee};

/// A sweep is tested at least this often along its arc, so that nobody slips between two tests.
const SWEEP_STEP_DEGREES: f32 = 5.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Swing {
    strike: Strike,
    hand: Hand,
    /// What strikes, and its wear; none when unarmed.
    weapons: Vec<(ItemId, f64)>,
    applies: Vec<EffectChances>,
    damage: f64,
    reach_m: f32,
    /// From the start, at normal speed.
    windup_s: f64,
    length_s: f64,
    elapsed_s: f64,
    is_spoiled: bool,
    /// The ids of the bodies that it has hit.
    struck: Vec<u32>,
}

impl Combat {
    pub(crate) fn begin_swing(
        &self,
        world: &mut World,
        actor: ActorId,
        hand: Hand,
        strike: Strike,
    ) -> Result<(), Reason> {
        if self.fighter(world, actor).ready_at[hand as usize] > world.clock().now() {
            return Err("too_fast");
        }
        let rows = self.strikers(world, actor, hand, strike)?;
        let shape = &self.tuning.swing;
        let factors = [(strike == Strike::Heavy, &shape.heavy), (rows.len() > 1, &shape.paired)];
        let factor = |of: fn(&Factors) -> f64| {
            factors.iter().filter(|(applies, _)| *applies).map(|(_, by)| of(by)).product::<f64>()
        };
        let sum = |of: fn(&Melee) -> f64| rows.iter().map(|(_, row)| of(row)).sum::<f64>();
        let most = |of: fn(&Melee) -> f64| rows.iter().map(|(_, row)| of(row)).fold(0.0, f64::max);
        world
            .exert(actor, sum(|row| *row.stamina) * factor(|by| *by.stamina))
            .then_some(())
            .ok_or("exhausted")?;

        let [windup_s, recovery_s] =
            [most(|row| *row.windup_s), most(|row| *row.recovery_s)].map(|s| s * factor(|by| *by.time));
        self.fighter_mut(world, actor).swing = Some(Swing {
            strike,
            hand,
            weapons: rows.iter().filter_map(|(item, row)| Some(((*item)?, *row.wear))).collect(),
            applies: rows.iter().map(|(_, row)| row.applies.clone()).collect(),
            damage: sum(|row| *row.damage) * factor(|by| *by.damage),
            reach_m: most(|row| *row.reach_m) as f32,
            windup_s,
            length_s: windup_s + *shape.sweep_s + recovery_s,
            elapsed_s: 0.0,
            is_spoiled: false,
            struck: Vec::new(),
        });
        let kind = rows[0].0.map(|item| world.items[item].kind());
        self.show(world, actor, Outcome::Swing, kind);
        self.log_attack(world, Attempt::Swing, actor, kind, &self.present_view(world, actor));
        Ok(())
    }

    /// Returns what strikes: one weapon, a pair of them, or a part of the body.
    fn strikers(
        &self,
        world: &World,
        actor: ActorId,
        hand: Hand,
        strike: Strike,
    ) -> Result<Vec<(Option<ItemId>, &Melee)>, Reason> {
        let unarmed = &self.tuning.unarmed;
        let row = match (strike, self.held(world, actor, hand)) {
            (Strike::Shove, _) => &unarmed.shove,
            (Strike::Kick, _) => &unarmed.kick,
            (_, Held::Melee(item, row)) => {
                self.check_sound(world, item)?;
                return Ok(match self.held(world, actor, hand.other()) {
                    Held::Melee(twin, its)
                        if self.check_sound(world, twin).is_ok()
                            && !self.is_drawing(world, actor, hand.other()) =>
                    {
                        vec![(Some(item), row), (Some(twin), its)]
                    }
                    _ => vec![(Some(item), row)],
                });
            }
            _ => &unarmed.fist,
        };
        Ok(vec![(None, row)])
    }

    /// Runs one tick of a swing.
    pub(crate) fn swing(&self, world: &mut World, actor: ActorId) {
        let Some(mut swing) = self.fighter_mut(world, actor).swing.take() else { return };
        let before_s = swing.elapsed_s;
        swing.elapsed_s += world.work_s(actor);
        let shape = &self.tuning.swing;
        let gear = world.items.gear(actor);
        let body = &world.actors[actor];
        let is_held = |item: ItemId| gear.held().any(|held| held == item);
        // A swing that is spoiled does no harm, and still takes its time.
        if !swing.weapons.iter().all(|(item, _)| is_held(*item))
            || body.effects.has(self.staggered)
            || body.activity().is_some()
        {
            swing.is_spoiled = true;
        }
        let progress =
            |at_s: f64| ((at_s - swing.windup_s) / shape.sweep_s.max(f64::EPSILON)).clamp(0.0, 1.0) as f32;
        let from = progress(before_s);
        let to = progress(swing.elapsed_s);
        if to > from && !swing.is_spoiled {
            self.sweep(world, actor, &mut swing, from, to);
        }
        self.fighter_mut(world, actor).swing = Some(swing).filter(|swing| swing.elapsed_s < swing.length_s);
    }

    fn sweep(&self, world: &mut World, actor: ActorId, swing: &mut Swing, from: f32, to: f32) {
        let shape = &self.tuning.swing;
        let view = self.present_view(world, actor);
        let ahead =
            Sight { origin: world.actors[actor].motion().eye(), direction: view.look.look_direction() };
        let arc_degrees = shape.arc_degrees.f32() * if swing.hand == Hand::Right { 1.0 } else { -1.0 };
        let steps = ((to - from) * arc_degrees.abs() / SWEEP_STEP_DEGREES).ceil().max(1.0);
        let blade = |step: u32| {
            ahead.deflected([(from + (to - from) * step as f32 / steps - 0.5) * arc_degrees, 0.0])
        };
        let touch = |line: Sight, body: &Hitboxes| {
            let contact = body.cast(
                line.origin,
                line.direction,
                swing.reach_m - shape.radius_m.f32(),
                shape.radius_m.f32(),
            );
            contact.filter(|contact| world.map().geometry.in_sight(line.origin, contact.center))
        };
        let targets = rewind::targets(world, actor, view.lag_frames, ahead, 0.0, swing.reach_m)
            .into_iter()
            .filter(|(target, _)| !swing.struck.contains(&target.id()));
        // The blade may first brush an arm; the part that counts is the one that it was aimed at.
        let contacts: Vec<_> = targets
            .filter_map(|(id, body)| {
                let first = (0..=steps as u32).find_map(|step| touch(blade(step), &body))?;
                Some((id, touch(ahead, &body).unwrap_or(first)))
            })
            .collect();
        for (victim, contact) in contacts {
            swing.struck.push(victim.id());
            self.connect(world, actor, victim, swing, contact, view);
        }
        if to == 1.0 && swing.struck.is_empty() {
            self.strike_ahead(world, actor, swing, ahead);
        }
    }

    /// Lands a swing that has met no body on the thing or the piece that it was aimed at, if any.
    fn strike_ahead(&self, world: &mut World, attacker: ActorId, swing: &Swing, line: Sight) {
        let weapon = swing.weapons.first().map(|(item, _)| world.items[*item].kind());
        let piece = Structures::cast_ray(&world.map().geometry, line.origin, line.direction, swing.reach_m);
        let thing = world.swing_target(line, piece.map_or(swing.reach_m, |(_, distance_m)| distance_m));
        let (distance_m, landed) = match (thing, piece) {
            (Some((thing, distance_m)), _) => {
                let hit =
                    ThingHit::new(thing, attacker, weapon).dealing(swing.damage, DamageSource::Melee.name());
                (distance_m, world.hit_thing(hit))
            }
            (None, Some((piece, distance_m))) => {
                let mut hit = PieceHit::new(piece, swing.damage, DamageSource::Melee.name());
                hit.attacker = Some(attacker);
                hit.weapon = weapon;
                (distance_m, world.hit_piece(hit))
            }
            (None, None) => return,
        };
        if let Err(refusal) = landed {
            world.refuse(attacker, refusal.answering::<Attack>());
        }
        self.show_impact(world, attacker, line.at(distance_m), None, false);
        world.emit(Noise::new(line.at(distance_m), self.tuning.noise_m.impact.f32(), "melee").announced());
        swing.weapons.iter().for_each(|(item, wear)| self.wear(world, attacker, *item, *wear));
    }

    fn connect(
        &self,
        world: &mut World,
        attacker: ActorId,
        victim: Target,
        swing: &Swing,
        contact: Contact,
        view: View,
    ) {
        let staggers = matches!(swing.strike, Strike::Shove | Strike::Kick);
        let mut damage = swing.damage;
        match victim {
            // The hit will be refused, and must not stagger its victim or tire their guard either.
            Target::Player(player) if !world.could_hurt(attacker, player) => {}
            Target::Player(player) if staggers => world.apply_effect(player, self.staggered),
            Target::Player(player) => damage = self.past_guard(world, attacker, player, damage),
            Target::Creature(..) => {}
        }
        let weapon = swing.weapons.first().map(|(item, _)| world.items[*item].kind());
        let is_prop = weapon.is_some_and(|kind| self.tuning.throwing.props.contains_key(&kind));
        let source = if is_prop { DamageSource::Prop } else { DamageSource::Melee };
        let dealt = self.land(
            world,
            &Blow {
                attacker,
                victim,
                source,
                weapon,
                contact,
                is_melee: true,
                applies: &swing.applies,
                damage,
                range_m: contact.distance_m,
                view,
            },
        );
        if let (Target::Creature(creature, _), true) = (victim, staggers && dealt > 0.0) {
            world.afflict(creature, self.staggered);
        }
        self.show_impact(world, attacker, contact.center, Some(victim), dealt > 0.0);
        world.emit(Noise::new(contact.center, self.tuning.noise_m.impact.f32(), "melee").announced());

        let blood = dealt * *self.tuning.damage.blood;
        for (item, wear) in &swing.weapons {
            world.stain(*item, blood, 0.0);
            self.wear(world, attacker, *item, *wear);
        }
        if swing.weapons.is_empty() {
            match world.items.gear(attacker).slot(if swing.strike == Strike::Kick {
                Slot::Feet
            } else {
                Slot::Gloves
            }) {
                Some(covering) => world.stain(covering, blood, 0.0),
                None => world.actors[attacker].stains.add(blood, 0.0),
            }
        }
    }
}
