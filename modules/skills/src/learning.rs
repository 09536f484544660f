//! What teaches a skill. Only what achieves something does.

use std::time::Duration;

use lambeer_sim::events::{CreatureWasHit, Discovered, WasHit};
use lambeer_sim::history::{Entry, EntryKind};
use lambeer_sim::motion::Vec3Swizzles;
use lambeer_sim::{ActorId, Gait, Phase, Setup, Vec2, World};
use serde::Serialize;

use crate::Skills;
use crate::tuning::Lessons;

/// Distance is counted in legs of this long, each from its start to its end. Turning on the spot then adds up to nothing.
const LEG: Duration = Duration::from_secs(1);

/// Sums of many legs miss a level by less than this share of it.
const ROUNDING: f64 = 1e-6;

/// A player has reached a new level of a skill by their own doing.
#[derive(Serialize)]
struct Learnt {
    player: ActorId,
    skill: String,
    level: u8,
}

/// How a body has moved under its own power in the present leg.
#[derive(Default)]
struct Leg {
    /// The length of its path at each gait.
    path_m: [f64; 3],
    /// The way from the start to the end.
    gained: Vec2,
}

pub(crate) fn declare(setup: &mut Setup<Skills>) {
    setup.expose_event::<Learnt>();
    setup.history_kind(EntryKind::new("skill", "A player reached a new level of a skill."));
    setup.each_tick(Phase::Act, Skills::count_steps);
    setup.on(|this, world, &Discovered { actor, cells, .. }: &Discovered| {
        this.teach(world, actor, |lessons| *lessons.cell * f64::from(cells));
    });
    setup.on(|this, world, WasHit { 0: hit, .. }: &WasHit| {
        // Beating a friend who holds still is no practice.
        let is_foe =
            |attacker: &ActorId| *attacker != hit.victim && !world.are_teammates(*attacker, hit.victim);
        if let Some(attacker) = hit.attacker.filter(|_| hit.is_melee).filter(is_foe) {
            this.teach(world, attacker, |lessons| *lessons.melee_hit);
        }
    });
    setup.on(|this, world, event: &CreatureWasHit| {
        if let Some(attacker) = event.hit.attacker.filter(|_| event.hit.is_melee && event.taken > 0.0) {
            this.teach(world, attacker, |lessons| *lessons.melee_hit);
        }
    });
}

impl Skills {
    fn count_steps(&self, world: &mut World) {
        let dt_s = world.clock().dt_s() as f32;
        let is_end_of_leg = world.clock().every(LEG);
        for actor in world.actors.active() {
            let body = &mut world.actors[actor];
            if let Some(gait) = body.stride().gait.filter(|_| body.is_alive()) {
                // The movement step has already taken off whatever speed was lost to a wall.
                let step = body.motion().velocity.xz() * dt_s;
                let leg = body.scratch.get_mut::<Leg>();
                leg.path_m[gait as usize] += f64::from(step.length());
                leg.gained += step;
            }
            if is_end_of_leg {
                self.end_leg(world, actor);
            }
        }
    }

    fn end_leg(&self, world: &mut World, actor: ActorId) {
        let Leg { path_m, gained } = std::mem::take(world.actors[actor].scratch.get_mut());
        let gained_m = f64::from(gained.length());
        if gained_m == 0.0 {
            return;
        }
        let at = |gait: Gait| gained_m * path_m[gait as usize] / path_m.iter().sum::<f64>();
        let loaded_m =
            if world.actors[actor].effects.has_named(&self.tuning.load_effect) { gained_m } else { 0.0 };
        self.teach(world, actor, |lessons| {
            *lessons.jogged_m * at(Gait::Jog)
                + *lessons.sprinted_m * at(Gait::Sprint)
                + *lessons.loaded_m * loaded_m
        });
    }

    /// Gives each skill the points that a deed is worth to it.
    fn teach(&self, world: &mut World, actor: ActorId, worth: impl Fn(&Lessons) -> f64) {
        // A bullet or a thrown prop may land after its owner has left.
        if !world.actors.is_active(actor) {
            return;
        }
        for (id, skill) in &self.tuning.skills {
            let mut points = worth(&skill.learns);
            let mut progress = self.progress(&world.actors[actor], id);
            while points > 0.0 && progress < self.tuning.top_level.into() {
                let level = progress.floor();
                let cost = *skill.first_level + *skill.then_more * level;
                let lacking = (level + 1.0 - progress) * cost;
                let is_enough = points + cost * ROUNDING >= lacking;
                progress = if is_enough { level + 1.0 } else { progress + points / cost };
                points -= lacking;
                self.set_progress(world, actor, id, progress);
                if is_enough {
                    self.announce(world, actor, id, progress as u8);
                }
            }
        }
    }

    fn announce(&self, world: &mut World, player: ActorId, skill: &str, level: u8) {
        let label = self.tuning.label(skill);
        world.tell(player, &format!("Your {label} is now level {level}."));
        let text = format!("{} reached level {level} of {skill}", world.name_of(player));
        world.record(Entry::new("skill", text).player(player).with("skill", skill).with("level", level));
        world.emit(Learnt { player, skill: skill.to_owned(), level });
    }
}
