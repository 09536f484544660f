//! The module that a lab adds to the game. It notes what happens, and keeps a target still and its attacker unhurt.

use std::time::Duration;

use lambeer_sim::events::{Attacked, CreatureDied, CreatureWasHit, Died, Hit, PieceHit, WasHit};
use lambeer_sim::{ActorId, CreatureId, Doing, Phase, Plugin, Setup, Stat, Vec2, World};

/// What the probe is to do, and what it has seen. It is scratch data of the world.
#[derive(Default)]
pub(crate) struct Probe {
    /// A player whom no hit hurts.
    pub(crate) shielded: Option<ActorId>,
    /// A creature that is held where it stands, with the way that it faces and what it is seen to be doing.
    pub(crate) held: Option<(CreatureId, Vec2, Doing)>,
    /// The player whose milestones are noted.
    pub(crate) watched: Option<ActorId>,
    /// When that player first showed each effect.
    pub(crate) effects: Vec<(String, Duration)>,
    /// When they first had none of each stat.
    pub(crate) emptied: [Option<Duration>; Stat::ALL.len()],
    pub(crate) attacks: u32,
    pub(crate) first_attack_at: Option<Duration>,
    /// How many attacks did harm, and the number of the last that did. A shot's pellets are one hit.
    pub(crate) hits: u32,
    pub(crate) last_to_hit: u32,
    /// When a hit took a body's last Health. The death follows later in that tick, unless the body is spared.
    fatal_hit_at: Option<Duration>,
    /// When a body died, and of what.
    pub(crate) death: Option<(Duration, String)>,
}

impl Probe {
    pub(crate) fn of(world: &mut World) -> &mut Self {
        world.scratch.get_mut()
    }

    fn note_hit(world: &mut World, damage: f64, is_fatal: bool) {
        let now = world.clock().now();
        let probe = Self::of(world);
        if damage > 0.0 && probe.last_to_hit != probe.attacks {
            probe.hits += 1;
            probe.last_to_hit = probe.attacks;
        }
        probe.fatal_hit_at = is_fatal.then_some(now);
    }

    fn note_death(world: &mut World, cause: &str) {
        let now = world.clock().now();
        let probe = Self::of(world);
        probe.death.get_or_insert((probe.fatal_hit_at.unwrap_or(now), cause.to_owned()));
    }
}

pub(crate) fn plugin() -> Plugin {
    Plugin::new("balance_probe", |setup: &mut Setup<()>| {
        setup.on(|_, world, _: &Attacked| {
            let now = world.clock().now();
            let probe = Probe::of(world);
            probe.attacks += 1;
            probe.first_attack_at.get_or_insert(now);
        });
        setup.on(|_, world, WasHit { 0: hit, .. }: &WasHit| {
            Probe::note_hit(world, hit.damage, world.actors[hit.victim].is_dying())
        });
        setup.on(|_, world, was: &CreatureWasHit| {
            let is_fatal = world.creatures.get(was.hit.victim).is_none_or(|it| it.health() == 0.0);
            Probe::note_hit(world, was.taken, is_fatal)
        });
        setup.on(|_, world, hit: &PieceHit| Probe::note_hit(world, hit.damage, false));
        setup.on(|_, world, died: &Died| Probe::note_death(world, &died.cause));
        setup.on(|_, world, _: &CreatureDied| Probe::note_death(world, "wounds"));
        setup.review(|_, world, hit: &mut Hit| match world.scratch.get::<Probe>() {
            Some(probe) if probe.shielded == Some(hit.victim) => Err("protected".into()),
            _ => Ok(()),
        });
        // A creature turns when it hears a shot, and again in its own step. These come after each of those.
        setup.each_tick(Phase::Think, |_, world| hold_still(world));
        setup.each_tick(Phase::Steer, |_, world| hold_still(world));
        setup.each_tick(Phase::Think, |_, world| note_milestones(world));
        Ok(())
    })
}

fn hold_still(world: &mut World) {
    if let Some((id, facing, doing)) = Probe::of(world).held
        && let Some(creature) = world.creatures.get_mut(id)
    {
        creature.steering = Vec2::ZERO;
        creature.facing = facing;
        creature.doing = doing;
    }
}

/// Effects are the last thing that a tick changes, so this looks at the start of the next.
fn note_milestones(world: &mut World) {
    let at = world.clock().now() - world.clock().elapsed();
    let Probe { watched, effects, emptied, .. } = world.scratch.get_mut();
    let Some(body) = watched.map(|id| &world.actors[id]).filter(|body| body.is_alive()) else { return };
    for effect in body.effects.shown() {
        if !effects.iter().any(|(id, _)| id == effect.id()) {
            effects.push((effect.id().to_owned(), at));
        }
    }
    for (emptied, _) in emptied.iter_mut().zip(body.stats()).filter(|(_, value)| **value <= 0.0) {
        emptied.get_or_insert(at);
    }
}
