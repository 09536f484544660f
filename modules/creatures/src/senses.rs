//! What a creature sees, hears and feels, and the goal that each gives it.

use std::time::Duration;

use lambeer_sim::events::{CreatureWasHit, Noise};
use lambeer_sim::motion::Vec3Swizzles;
use lambeer_sim::{ActorId, Creature, Setup, Stance, Vec3, World};

use crate::Creatures;
use crate::attacks::SCREAM;
use crate::mind::{Goal, Mind, Move, Reason};
use crate::tuning::{SpeciesRules, Temper};

/// A creature looks around this often.
pub(crate) const LOOK_EVERY: Duration = Duration::from_millis(200);

/// One look tries so many of the nearest players, and one of the others in turn. So a crowd behind a wall costs no more
/// than a few, and hides nobody else for long.
const MAX_TRIED: usize = 3;

/// It keeps to its prey unless another player is nearer than this share of the distance.
const LOYALTY: f32 = 0.7;

/// A player whom a creature might notice.
#[derive(Clone, Copy)]
pub(crate) struct Player {
    pub(crate) id: ActorId,
    pub(crate) position: Vec3,
    stance: Stance,
}

/// Returns the living bodies in the world. One that lingers is among them, so leaving is no escape.
pub(crate) fn living_players(world: &World) -> Vec<Player> {
    let living = world.actors.present().map(|id| &world.actors[id]).filter(|body| body.is_alive());
    living
        .map(|body| Player { id: body.id(), position: body.position(), stance: body.motion().stance })
        .collect()
}

pub(crate) fn declare(setup: &mut Setup<Creatures>) {
    setup.on(Creatures::hear);
    setup.on(Creatures::feel);
}

impl Creatures {
    pub(crate) fn look(
        &self,
        world: &World,
        creature: &Creature,
        rules: &SpeciesRules,
        mind: &mut Mind,
        players: &[Player],
    ) {
        let now = world.clock().now();
        let memory = rules.senses.memory_s.duration();
        match (self.nearest_seen(world, creature, rules, mind, players), mind.goal) {
            (Some(player), _) => {
                let goal = match rules.temper {
                    Temper::Timid => Goal::Flee(player.position),
                    _ => Goal::Chase(player.id, player.position),
                };
                // It must not give up between two looks, however short its memory is.
                mind.want(goal, Reason::Saw(player.id), now, memory.max(LOOK_EVERY * 2));
            }
            (None, Goal::Chase(prey, last_seen)) => {
                mind.want(Goal::Investigate(last_seen), Reason::LostSightOf(prey), mind.reason_at, memory);
            }
            (None, _) => {}
        }
    }

    fn nearest_seen(
        &self,
        world: &World,
        creature: &Creature,
        rules: &SpeciesRules,
        mind: &Mind,
        players: &[Player],
    ) -> Option<Player> {
        let prey = mind.goal.prey();
        let enemy = match mind.reason {
            Reason::HitBy(enemy) | Reason::Saw(enemy) | Reason::LostSightOf(enemy) => Some(enemy),
            _ => None,
        };
        let sight_m = rules.senses.sight_m.f32();
        let cone_cos = libm::cosf((rules.senses.cone_degrees.f32() / 2.0).to_radians());
        let near = players
            .iter()
            .filter(|player| player.position.distance_squared(creature.position()) <= sight_m * sight_m);
        let in_view = near.filter_map(|player| {
            let offset = player.position - creature.position();
            let is_prey = prey == Some(player.id);
            // It keeps its eyes on its prey while it goes round something.
            let is_ahead = is_prey || offset.xz().dot(creature.facing) >= offset.xz().length() * cone_cos;
            let is_of_interest = rules.temper != Temper::Defensive || enemy == Some(player.id);
            let distance_m = offset.length();
            (is_ahead && is_of_interest && distance_m <= sight_m * self.visibility(player.stance))
                .then_some((distance_m * if is_prey { LOYALTY } else { 1.0 }, *player))
        });
        let mut in_view: Vec<_> = in_view.collect();
        in_view.sort_by(|a, b| a.0.total_cmp(&b.0));
        let eye = creature.position() + Vec3::Y * rules.eye_m;
        let looks = (world.clock().now().as_millis() / LOOK_EVERY.as_millis()) as usize;
        let extra = MAX_TRIED + looks % in_view.len().saturating_sub(MAX_TRIED).max(1);
        let tried = in_view.into_iter().map(|(_, player)| player).enumerate();
        let mut tried = tried
            .filter(|(rank, player)| *rank < MAX_TRIED || *rank == extra || prey == Some(player.id))
            .map(|(_, player)| player);
        tried.find(|player| {
            let body = &world.actors[player.id];
            world.can_see(eye, body) && (prey == Some(player.id) || !world.is_sheltered(body))
        })
    }

    fn visibility(&self, stance: Stance) -> f32 {
        match stance {
            Stance::Standing => 1.0,
            Stance::Crouched => self.tuning.stealth.crouched.f32(),
            Stance::Prone => self.tuning.stealth.prone.f32(),
        }
    }

    fn hear(&self, world: &mut World, noise: &Noise) {
        // A scream has been answered already, and for longer.
        if noise.cause != SCREAM {
            self.alert(world, noise, |rules| rules.senses.memory_s.duration());
        }
    }

    /// Sends the creatures that hear a noise to where it was, or away from there, for as long as `lasts` says.
    pub(crate) fn alert(&self, world: &mut World, noise: &Noise, lasts: impl Fn(&SpeciesRules) -> Duration) {
        if !noise.position.is_finite() {
            return;
        }
        let now = world.clock().now();
        let place = noise.position.with_y(world.map().geometry.floor_at(noise.position));
        let keenest = self.species.iter().map(|(_, rules)| rules.senses.hearing.f32()).fold(0.0, f32::max);
        for creature in world.creatures.awake_mut() {
            let distance_m2 = creature.position().distance_squared(noise.position);
            let is_within = |hearing: f32| distance_m2 < (noise.radius_m.max(0.0) * hearing).powi(2);
            if !is_within(keenest) {
                continue;
            }
            let Some(rules) =
                self.rules_of(creature.species()).filter(|rules| is_within(rules.senses.hearing.f32()))
            else {
                continue;
            };
            let mind: &mut Mind = creature.scratch.get_mut();
            let goal = match rules.temper {
                // The sound of a blow must not take its mind off whoever struck it.
                _ if matches!(mind.reason, Reason::HitBy(_)) && now == mind.reason_at => continue,
                Temper::Hostile if mind.goal.prey().is_none() => Goal::Investigate(place),
                Temper::Timid => Goal::Flee(place),
                _ => continue,
            };
            // One that is answering a scream does not turn back sooner for having heard something else.
            let left =
                if mind.goal.is_pursuit() { mind.goal_ends.saturating_sub(now) } else { Duration::ZERO };
            mind.want(goal, Reason::Heard(noise.cause), now, lasts(rules).max(left));
            creature.doing = mind.doing();
        }
    }

    /// A creature that is hurt knows where that came from, though it may not be able to see so far.
    fn feel(&self, world: &mut World, event: &CreatureWasHit) {
        let now = world.clock().now();
        let attacker =
            event.hit.attacker.and_then(|id| world.actors.get(id)).map(|body| (body.id(), body.position()));
        let Some(creature) = world.creatures.get_mut(event.hit.victim).filter(|it| it.is_awake()) else {
            return;
        };
        let Some(rules) = self.rules_of(creature.species()) else { return };
        let mind: &mut Mind = creature.scratch.get_mut();
        if let (Some((Move::Screaming, _)), Some(scream), true) =
            (mind.making, &rules.scream, event.is_on_weak_point)
        {
            mind.making = Some((Move::Stunned, now + scream.stunned_s.duration()));
        }
        let Some((attacker, from)) = attacker else { return };
        let goal = match rules.temper {
            Temper::Timid => Goal::Flee(from),
            Temper::Hostile if mind.goal.prey().is_some() => return,
            _ if mind.goal.prey() == Some(attacker) => return,
            _ => Goal::Investigate(from),
        };
        mind.want(goal, Reason::HitBy(attacker), now, rules.senses.memory_s.duration());
    }
}
