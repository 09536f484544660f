//! How a life begins: a starter kit, a moment of protection, and a wait after dying.
//!
//! This crate is internal to Lambeer: its API may change in any release.

mod kit;

use std::collections::BTreeMap;
use std::time::Duration;

use kit::Kit;
use lambeer_sim::events::{Attacked, Died, Joined, Respawned, Respawning};
use lambeer_sim::rules::{Bounded, RuleError};
use lambeer_sim::{Actor, ActorId, Data, Effect, Field, Key, Module, Refusal, Setup, World};
use serde::{Deserialize, Serialize};

/// The type of `spawning.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tuning {
    protection_s: Bounded<0, 3600>,
    delay_s: Bounded<0, 86_400>,
    kit: BTreeMap<String, u16>,
    effects: BTreeMap<String, Effect>,
}

/// The world times that a player's protection and their wait count from. They are saved, so that leaving neither renews
/// the one nor cuts the other short. Their lengths are not, so a reload changes those at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Life {
    protected_since: Option<Duration>,
    died_at: Option<Duration>,
}

impl Data for Life {
    const NAME: &'static str = "spawning.life";
}

/// The module that equips and protects a new life, and makes the dead wait for one.
pub struct Spawning {
    protection: Duration,
    delay: Duration,
    kit: Kit,
    life: Key<Life>,
}

impl Module for Spawning {
    const NAME: &'static str = "spawning";

    fn build(setup: &mut Setup<Self>) -> Result<Self, RuleError> {
        let tuning: Tuning = setup.rules(lambeer_configs::rules::SPAWNING)?;
        if *tuning.protection_s > 0.0 {
            setup.effects(&tuning.effects)?;
            setup.effect_while("spawn_protection", Self::is_protected)?;
        }
        if !tuning.kit.is_empty() {
            setup.try_out("kit", |spawning, world, player| spawning.kit.give(world, player));
        }
        setup.on(|spawning, world, joined: &Joined| {
            if joined.is_new {
                spawning.begin_life(world, joined.actor);
            }
        });
        setup.on(|spawning, world, respawned: &Respawned| spawning.begin_life(world, respawned.actor));
        setup.on(Self::end_protection);
        setup.on(Self::begin_wait);
        setup.review(Self::hold_back);
        setup.player_field(Field::new("respawn_in_s", "Respawn in {} s"), Self::wait_s);
        Ok(Self {
            protection: tuning.protection_s.duration(),
            delay: tuning.delay_s.duration(),
            kit: Kit::new(&tuning.kit),
            life: setup.data(),
        })
    }
}

impl Spawning {
    fn begin_life(&self, world: &mut World, player: ActorId) {
        let protected_since = (!self.protection.is_zero()).then(|| world.clock().now());
        self.set_life(world, player, Life { protected_since, died_at: None });
        // The rules were refused unless the kit fits a new player, so only what another module gave can be in its way.
        if self.kit.give(world, player).is_err() {
            world.tell(player, "There was no room for all of your starter kit.");
        }
    }

    fn is_protected(&self, world: &World, body: &Actor) -> bool {
        let since = body.data.get(self.life).protected_since;
        since.is_some_and(|since| world.clock().now() < since + self.protection)
    }

    fn end_protection(&self, world: &mut World, attack: &Attacked) {
        self.set_life(world, attack.attacker, Life::default());
    }

    fn begin_wait(&self, world: &mut World, died: &Died) {
        let died_at = (!self.delay.is_zero()).then(|| world.clock().now());
        self.set_life(world, died.actor, Life { protected_since: None, died_at });
    }

    /// Returns the whole seconds that a dead player has yet to wait, if any.
    fn wait_s(&self, world: &World, body: &Actor) -> Option<u64> {
        let left = (body.data.get(self.life).died_at? + self.delay).saturating_sub(world.clock().now());
        (!left.is_zero()).then(|| left.as_secs_f64().ceil() as u64)
    }

    fn hold_back(&self, world: &World, attempt: &mut Respawning) -> Result<(), Refusal> {
        match self.wait_s(world, &world.actors[attempt.actor]) {
            Some(seconds) => {
                Err(Refusal::from("too_soon").saying(format!("You can respawn in {seconds} s.")))
            }
            None => Ok(()),
        }
    }

    /// It writes only a change, so that a world with these rules off saves nothing for them.
    fn set_life(&self, world: &mut World, player: ActorId, life: Life) {
        if *world.actors[player].data.get(self.life) != life {
            *world.actors[player].data.get_mut(self.life) = life;
        }
    }
}
