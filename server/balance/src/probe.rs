//! The module that a lab adds to the game. It notes what happens, and keeps a target still and its attacker unhurt.

use std::time::Duration;

use lambeer_sim::events::{Attacked, CreatureDied, CreatureWasHit, Died, Hit, PieceHit, WasHit};
use lambeer_sim::structures::PieceId;
use lambeer_sim::{ActorId, Creature, CreatureId, Doing, Phase, Plugin, Setup, Stat, Vec2, World};

/// What a run is about. Hits on anything else, and other deaths, are not noted.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Subject {
    #[default]
    Nothing,
    Player(ActorId),
    /// A creature that is held where it stands, with the way that it faces and what it is seen to be doing.
    Creature(CreatureId, Vec2, Doing),
    Piece(PieceId),
}

/// What the probe is to look at, and what it has seen. It is scratch data of the world.
#[derive(Default)]
pub(crate) struct Probe {
    subject: Subject,
    /// The player who attacks the subject, and whom no hit hurts.
    attacker: Option<ActorId>,
    /// When a player whom nobody attacks first showed each effect.
    pub(crate) effects: Vec<(String, Duration)>,
    /// When they first had none of each stat.
    pub(crate) emptied: [Option<Duration>; Stat::ALL.len()],
    pub(crate) attacks: u32,
    pub(crate) first_attack_at: Option<Duration>,
    /// How many attacks did harm, and the number of the last that did. A shot's pellets are one hit.
    pub(crate) hits: u32,
    pub(crate) last_to_hit: u32,
    /// When a hit took the subject's last Health. The death follows later in that tick, unless the body is spared.
    fatal_hit_at: Option<Duration>,
    /// When the subject died, and of what.
    pub(crate) death: Option<(Duration, String)>,
}

impl Probe {
    pub(crate) fn new(subject: Subject, attacker: Option<ActorId>) -> Self {
        Self { subject, attacker, ..Self::default() }
    }

    pub(crate) fn of(world: &mut World) -> &mut Self {
        world.scratch.get_mut()
    }

    fn is_about_creature(&self, id: CreatureId) -> bool {
        matches!(self.subject, Subject::Creature(held, ..) if held == id)
    }

    fn note_hit(&mut self, damage: f64, fatal_at: Option<Duration>) {
        if damage > 0.0 && self.last_to_hit != self.attacks {
            self.hits += 1;
            self.last_to_hit = self.attacks;
        }
        self.fatal_hit_at = fatal_at;
    }

    fn note_death(&mut self, now: Duration, cause: &str) {
        self.death.get_or_insert((self.fatal_hit_at.unwrap_or(now), cause.to_owned()));
    }
}

/// Lends the probe and the time to `note`, if the event `is_about` its subject.
fn note_if(
    world: &mut World,
    is_about: impl FnOnce(&Probe) -> bool,
    note: impl FnOnce(&mut Probe, Duration),
) {
    let now = world.clock().now();
    let probe = Probe::of(world);
    if is_about(probe) {
        note(probe, now);
    }
}

pub(crate) fn plugin() -> Plugin {
    Plugin::new("balance_probe", |setup: &mut Setup<()>| {
        setup.on(|_, world, attack: &Attacked| {
            let count = |probe: &mut Probe, now| {
                probe.attacks += 1;
                probe.first_attack_at.get_or_insert(now);
            };
            note_if(world, |probe| probe.attacker == Some(attack.attacker), count);
        });
        setup.on(|_, world, WasHit { 0: hit, .. }: &WasHit| {
            let is_fatal = world.actors[hit.victim].is_dying();
            let is_about = |probe: &Probe| probe.subject == Subject::Player(hit.victim);
            note_if(world, is_about, |probe, now| probe.note_hit(hit.damage, is_fatal.then_some(now)));
        });
        setup.on(|_, world, was: &CreatureWasHit| {
            let is_fatal = world.creatures.get(was.hit.victim).is_none_or(|it| it.health() == 0.0);
            let is_about = |probe: &Probe| probe.is_about_creature(was.hit.victim);
            note_if(world, is_about, |probe, now| probe.note_hit(was.taken, is_fatal.then_some(now)));
        });
        setup.on(|_, world, hit: &PieceHit| {
            let is_about = |probe: &Probe| probe.subject == Subject::Piece(hit.piece);
            note_if(world, is_about, |probe, _| probe.note_hit(hit.damage, None));
        });
        setup.on(|_, world, died: &Died| {
            let is_about = |probe: &Probe| probe.subject == Subject::Player(died.actor);
            note_if(world, is_about, |probe, now| probe.note_death(now, &died.cause));
        });
        setup.on(|_, world, died: &CreatureDied| {
            note_if(
                world,
                |probe| probe.is_about_creature(died.id),
                |probe, now| probe.note_death(now, "wounds"),
            );
        });
        setup.review(|_, world, hit: &mut Hit| match world.scratch.get::<Probe>() {
            Some(probe) if probe.attacker == Some(hit.victim) => Err("protected".into()),
            _ => Ok(()),
        });
        setup.each_tick(Phase::Think, |_, world| keep_others_out(world));
        // A creature turns when it hears a shot, and again in its own step. These come after each of those.
        setup.each_tick(Phase::Think, |_, world| hold_still(world));
        setup.each_tick(Phase::Steer, |_, world| hold_still(world));
        setup.each_tick(Phase::Think, |_, world| note_milestones(world));
        Ok(())
    })
}

/// A script may send a horde, which must not take part in a duel or a raid.
fn keep_others_out(world: &mut World) {
    let probe: &Probe = world.scratch.get_mut();
    let all = world.creatures.all().map(Creature::id);
    let others: Vec<_> = all.filter(|id| probe.attacker.is_some() && !probe.is_about_creature(*id)).collect();
    others.into_iter().for_each(|id| drop(world.creatures.remove(id)));
}

fn hold_still(world: &mut World) {
    if let Subject::Creature(id, facing, doing) = Probe::of(world).subject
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
    let Probe { subject: Subject::Player(id), attacker: None, effects, emptied, .. } =
        world.scratch.get_mut()
    else {
        return;
    };
    let Some(body) = world.actors.get(*id).filter(|body| body.is_alive()) else { return };
    for effect in body.effects.shown() {
        if !effects.iter().any(|(id, _)| id == effect.id()) {
            effects.push((effect.id().to_owned(), at));
        }
    }
    for (emptied, _) in emptied.iter_mut().zip(body.stats()).filter(|(_, value)| **value <= 0.0) {
        emptied.get_or_insert(at);
    }
}
