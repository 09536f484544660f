//! Blows, charges and screams. Each takes a time in which a player can see it coming.

use std::time::Duration;

use lambeer_nav::Way;
use lambeer_sim::events::{Noise, PieceHit};
use lambeer_sim::motion::Vec3Swizzles;
use lambeer_sim::structures::{PieceId, Structures};
use lambeer_sim::{ActorId, Creature, CreatureId, Vec2, Vec3, World};

use crate::Creatures;
use crate::mind::{Mind, Move, Reason};
use crate::senses::Player;
use crate::tuning::{Charge, SpeciesRules, Temper};

/// A creature this near the end of its way has got there.
const AT_WALL_M: f32 = 0.3;

/// A blow reaches a player who stands this far above or below: on a crate, but not on a wall or another floor.
const REACH_UP_M: f32 = 1.5;

/// A charge that is slowed to this share of its speed has run into something.
const CRASHED: f32 = 0.5;

/// The cause of a scream's noise.
pub(crate) const SCREAM: &str = "scream";

impl Creatures {
    /// Carries on with a creature's move, or begins one.
    pub(crate) fn attack(
        &self,
        world: &mut World,
        id: CreatureId,
        rules: &SpeciesRules,
        mind: &mut Mind,
        players: &[Player],
    ) {
        let now = world.clock().now();
        let creature = &world.creatures[id];
        if self.tuning.stunned_by.iter().any(|effect| creature.effects.has_named(effect)) {
            let own_end = mind.making.filter(|(making, _)| *making == Move::Stunned).map(|(_, ends)| ends);
            mind.making = Some((Move::Stunned, own_end.unwrap_or(now)));
            return;
        }
        let Some((making, ends)) = mind.making.take() else {
            mind.making = mind.goal.prey().and_then(|prey| begin(world, creature, rules, mind, prey));
            mind.making = mind.making.or_else(|| begin_battering(world, creature, rules, mind));
            return;
        };
        match (making, &rules.charge) {
            (Move::Charging(direction), Some(charge)) => {
                self.rush(world, id, (rules, charge), mind, (direction, ends), players)
            }
            // Half a tick's margin keeps rounding from costing a whole one.
            _ if now + world.clock().elapsed() / 2 < ends => mind.making = Some((making, ends)),
            (Move::WindingUp(prey), _) => self.land_blow(world, id, rules, mind, prey),
            (Move::Battering(piece, _), _) => batter(world, id, rules, mind, piece),
            (Move::Bracing, Some(charge)) => {
                // The line is fixed from here on, which is what lets a player step out of it.
                let to_prey =
                    mind.goal.place().map_or(Vec2::ZERO, |place| (place - creature.position()).xz());
                let length_m = to_prey.length().min(charge.to_m.f32()) + charge.beyond_m.f32();
                let lasts = Duration::from_secs_f32(length_m / charge.m_per_s.f32());
                mind.making = Some((Move::Charging(to_prey.normalize_or(creature.facing)), now + lasts));
            }
            (Move::Screaming, _) => self.call_others(world, id, rules),
            (Move::Stunned | Move::Bracing | Move::Charging(_), _) => {}
        }
    }

    fn land_blow(
        &self,
        world: &mut World,
        id: CreatureId,
        rules: &SpeciesRules,
        mind: &mut Mind,
        prey: ActorId,
    ) {
        let Some(blow) = &rules.blow else { return };
        mind.blow_ready_at = world.clock().now() + blow.recovery_s.duration();
        if is_in_reach(world, &world.creatures[id], rules, prey, blow.reach_m.f32()) {
            self.strike(world, id, mind, prey, *blow.damage);
        }
    }

    fn strike(&self, world: &mut World, id: CreatureId, mind: &mut Mind, victim: ActorId, damage: f64) {
        if world.creature_strikes(id, victim, damage).is_err() && world.is_sheltered(&world.actors[victim]) {
            self.rest(world, mind, Reason::GaveUp);
        }
    }

    /// Runs one tick of a charge, which ends on the first player in its way, or else leaves the creature stunned.
    fn rush(
        &self,
        world: &mut World,
        id: CreatureId,
        (rules, charge): (&SpeciesRules, &Charge),
        mind: &mut Mind,
        (direction, ends): (Vec2, Duration),
        players: &[Player],
    ) {
        let now = world.clock().now();
        let creature = &world.creatures[id];
        let is_in_the_way = |player: &&Player| {
            (player.position - creature.position()).xz().dot(direction) >= 0.0
                && is_in_reach(world, creature, rules, player.id, charge.reach_m.f32())
        };
        let has_crashed =
            creature.motion().velocity.xz().dot(direction) < creature.steering.length() * CRASHED;
        if let Some(victim) = players.iter().find(is_in_the_way) {
            mind.special_ready_at = now + charge.every_s.duration();
            mind.blow_ready_at = mind.special_ready_at;
            self.strike(world, id, mind, victim.id, *charge.damage);
        } else if has_crashed || now >= ends {
            let recovers_at = now + charge.stunned_s.duration();
            mind.making = Some((Move::Stunned, recovers_at));
            mind.special_ready_at = recovers_at + charge.every_s.duration();
        } else {
            mind.making = Some((Move::Charging(direction), ends));
        }
    }

    /// Sends those who hear a finished scream to the screamer.
    fn call_others(&self, world: &mut World, id: CreatureId, rules: &SpeciesRules) {
        let Some(scream) = &rules.scream else { return };
        let noise = Noise::new(world.creatures[id].position(), scream.radius_m.f32(), SCREAM);
        self.alert(world, &noise, |_| scream.answered_s.duration());
        world.emit(noise.made_by(lambeer_sim::EntityId::Actor(id.0)));
    }
}

/// Returns the move that a creature begins against its prey, if it can make any.
fn begin(
    world: &World,
    creature: &Creature,
    rules: &SpeciesRules,
    mind: &mut Mind,
    prey: ActorId,
) -> Option<(Move, Duration)> {
    let now = world.clock().now();
    let offset = mind.goal.place()? - creature.position();
    if now >= mind.special_ready_at {
        if let Some(scream) = &rules.scream {
            mind.special_ready_at = now + scream.lasts_s.duration() + scream.every_s.duration();
            return Some((Move::Screaming, now + scream.lasts_s.duration()));
        }
        let suits = |charge: &&Charge| {
            (charge.from_m.f32()..=charge.to_m.f32()).contains(&offset.xz().length())
                && mind.course.way == Some(Way::Straight)
        };
        if let Some(charge) = rules.charge.as_ref().filter(suits) {
            return Some((Move::Bracing, now + charge.windup_s.duration()));
        }
    }
    let blow = rules.blow.as_ref().filter(|_| now >= mind.blow_ready_at)?;
    is_in_reach(world, creature, rules, prey, blow.reach_m.f32())
        .then(|| (Move::WindingUp(prey), now + blow.windup_s.duration()))
}

/// Returns the blow that a hostile creature begins at the piece between it and what it is after, if that is in reach.
fn begin_battering(
    world: &World,
    creature: &Creature,
    rules: &SpeciesRules,
    mind: &Mind,
) -> Option<(Move, Duration)> {
    let Some(Way::Through(built, at_wall)) = mind.course.way else { return None };
    let now = world.clock().now();
    let is_willing = rules.temper == Temper::Hostile && mind.goal.is_pursuit() && now >= mind.blow_ready_at;
    let blow = rules.blow.as_ref().filter(|_| is_willing)?;
    let wanted = built.try_into().ok()?;
    let mut met = pieces_toward(world, creature, wanted, blow.reach_m.f32());
    // It can come no nearer, so if something else hides the piece, that must go first.
    let is_there = creature.position().xz().distance(at_wall.xz()) <= AT_WALL_M;
    let (piece, point) =
        met.clone().find(|(first, _)| *first == wanted).or_else(|| met.find(|_| is_there))?;
    Some((Move::Battering(piece, point), now + blow.windup_s.duration()))
}

fn batter(world: &mut World, id: CreatureId, rules: &SpeciesRules, mind: &mut Mind, piece: PieceId) {
    let Some(blow) = &rules.blow else { return };
    mind.blow_ready_at = world.clock().now() + blow.recovery_s.duration();
    let creature = &world.creatures[id];
    if pieces_toward(world, creature, piece, blow.reach_m.f32()).any(|(first, _)| first == piece) {
        let mut hit =
            PieceHit::new(piece, *blow.damage, world.creatures.species(creature.species()).id.clone());
        hit.creature = Some(id);
        // A refusal means that a module shields the piece, and there is nothing more to do.
        world.hit_piece(hit).ok();
    }
}

/// Returns what a creature's blows at a piece would meet first, with the point that each is aimed at: the nearest part
/// of each of the piece's boxes, and then its middle.
fn pieces_toward(
    world: &World,
    creature: &Creature,
    piece: PieceId,
    reach_m: f32,
) -> impl Iterator<Item = (PieceId, Vec3)> + Clone {
    const ARM_HEIGHT_M: f32 = 0.8;
    const INSET_M: f32 = 0.15;
    let arm = creature.position() + Vec3::Y * ARM_HEIGHT_M;
    let boxes = world.structures().boxes_of(piece).into_iter();
    boxes.flat_map(move |solid| [solid.nearest_point(arm, INSET_M), solid.center]).filter_map(move |point| {
        let direction = (point - arm).normalize_or(Vec3::X);
        Some((Structures::cast_ray(&world.map().geometry, arm, direction, reach_m)?.0, point))
    })
}

/// Returns whether a living player is near enough to be struck, with nothing solid between.
fn is_in_reach(
    world: &World,
    creature: &Creature,
    rules: &SpeciesRules,
    player: ActorId,
    reach_m: f32,
) -> bool {
    let body = &world.actors[player];
    let offset = body.position() - creature.position();
    offset.xz().length() <= reach_m
        && offset.y.abs() <= REACH_UP_M
        && body.is_alive()
        && world.actors.is_present(player)
        && world.can_see(creature.position() + Vec3::Y * rules.eye_m, body)
}
