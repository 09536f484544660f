//! Combat: guns, melee, two hands and thrown props.
//!
//! A client says what it pressed and what it was looking at. The server puts the targets back to
//! where that client drew them, and decides the rest. This crate is internal to Lambeer: its API
//! may change in any release.

mod attack;
mod bullets;
mod commands;
mod damage;
mod guard;
mod gun;
mod handling;
mod hands;
mod log;
mod melee;
mod offers;
mod readying;
mod reloading;
mod rewind;
mod shooting;
mod state;
mod surfaces;
mod throwing;
mod tuning;
mod wear;

use lambeer_sim::events::{Acted, Died, Joined, Left, Reloaded};
use lambeer_sim::messages::{Camera, Hand, Impact};
use lambeer_sim::motion::Aim;
use lambeer_sim::rules::RuleError;
use lambeer_sim::{ActorId, Dice, EffectId, Key, Module, Phase, Setup, World};
use state::{Field, Weapon};
use tuning::Tuning;

/// The module that runs firearms, melee, throwing and armour.
pub struct Combat {
    tuning: Tuning,
    weapon: Key<Weapon>,
    flight: Key<throwing::Flight>,
    staggered: EffectId,
    dice: Dice,
}

impl Module for Combat {
    const NAME: &'static str = "combat";

    fn build(setup: &mut Setup<Self>) -> Result<Self, RuleError> {
        let tuning: Tuning = setup.rules(lambeer_configs::rules::COMBAT)?;
        tuning.check(setup)?;
        tuning.expect_effects(setup);
        setup.effects(&tuning.effects)?;
        setup.heap_kind(throwing::THROWN, 0.0);
        setup.sends::<Impact>();
        setup.action_alive_or_dead(Self::attack);
        setup.question_alive_or_dead(|combat, world, actor, Camera { position }| {
            combat.fighter_mut(world, actor).camera = Some(position.into());
            Ok(())
        });
        setup.on(|combat, world, acted: &Acted| combat.follow_hands(world, acted.actor));
        setup.on(|combat, world, joined: &Joined| combat.follow_hands(world, joined.actor));
        setup.review(Self::keep_the_peace);
        setup.review(Self::armour);
        setup.review(Self::guard_against_creature);
        setup.on(Self::meet_creature);
        setup
            .world_field(lambeer_sim::Field::new("no_pvp", "Players cannot hurt each other"), |combat, _| {
                (!combat.tuning.pvp).then_some(true)
            });
        setup.each_tick(Phase::Attack, Self::tick);
        setup.on(|combat, world, died: &Died| combat.stand_down(world, died.actor));
        setup.on(|combat, world, left: &Left| combat.stand_down(world, left.actor));
        setup.on(Self::call_off);
        hands::declare(setup)?;
        handling::declare(setup);
        offers::declare(setup);
        setup.refusals(&tuning.refusals);
        wear::declare(setup);
        log::declare(setup);
        commands::declare(setup);
        Ok(Self {
            weapon: setup.data(),
            flight: setup.data(),
            staggered: setup.effect("staggered")?,
            dice: setup.dice("bloom"),
            tuning,
        })
    }
}

impl Combat {
    fn tick(&self, world: &mut World) {
        world.actors.active().for_each(|actor| self.follow_hands(world, actor));
        let engaged: Vec<_> = world.actors.active().filter(|actor| self.is_engaged(world, *actor)).collect();
        // Every guard is up before any blow lands, so that no id has the advantage.
        engaged.iter().for_each(|actor| self.raise_guard(world, *actor));
        for actor in engaged {
            self.work(world, actor);
            self.press_when_drawn(world, actor);
            self.hold_fire(world, actor);
            self.swing(world, actor);
        }
        self.fly_bullets(world);
        self.fly_props(world);
    }

    /// Returns whether a body has anything to do with combat in this tick. Most have not.
    fn is_engaged(&self, world: &World, actor: ActorId) -> bool {
        let body = &world.actors[actor];
        let fighter = self.fighter(world, actor);
        let holds_a_trigger =
            Hand::BOTH.iter().any(|hand| body.controls().command.buttons & hand.trigger() != 0);
        holds_a_trigger
            || body.motion().aim != Aim::Hip
            || fighter.swing.is_some()
            || fighter.task.is_some()
            || fighter.readiness.waiting.is_some()
            || fighter.guard_since.is_some()
    }

    /// Whatever is under way may be by a weapon that the new rules lack.
    fn call_off(&self, world: &mut World, _: &Reloaded) {
        world
            .scratch
            .get_mut::<Field>()
            .bullets
            .retain(|bullet| self.tuning.firearms.contains_key(&bullet.shot.gun));
        world.actors.present().for_each(|actor| self.stand_down(world, actor));
    }

    fn stand_down(&self, world: &mut World, actor: ActorId) {
        let fighter = self.fighter_mut(world, actor);
        fighter.swing = None;
        fighter.task = None;
        fighter.readiness.waiting = None;
        fighter.guard_since = None;
    }
}
