//! A game that is set up for experiments, and its players.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, PoisonError};
use std::time::{Duration, Instant};

use lambeer_sim::events::Attacked;
use lambeer_sim::harness::{Client, Harness};
use lambeer_sim::host::prelude::*;
use lambeer_sim::motion::{Geometry, HeightField};
use lambeer_sim::{Actor, ActorId, Blueprint, Game, Holder, Map, Name, Stat, Vec3, World};

use crate::Study;
use crate::probe::{self, Probe, Subject};

/// The level ground is the largest that a map can be.
const GROUND_M: f32 = 16_384.0;

/// Experiments are this far beyond the edge of the host's map, and so outside any zone that the rules put on it.
const MARGIN_M: f32 = 1000.0;

const CANCELLED: &str = "it was cancelled";

/// A game with the probe in it. Its time runs, and nothing in it is saved.
pub(crate) struct Lab<'a> {
    study: &'a Study<'a>,
    game: Harness,
    clients: Vec<Client>,
    /// Where players appear.
    pub(crate) origin: Vec3,
}

/// A test client, and its body as that was on joining.
pub(crate) struct Player {
    pub(crate) client: Client,
    pub(crate) id: ActorId,
    when_new: Actor,
}

impl Deref for Lab<'_> {
    type Target = Harness;

    fn deref(&self) -> &Harness {
        &self.game
    }
}

impl DerefMut for Lab<'_> {
    fn deref_mut(&mut self) -> &mut Harness {
        &mut self.game
    }
}

impl Drop for Lab<'_> {
    fn drop(&mut self) {
        let mut known = self.study.script_problems.lock().unwrap_or_else(PoisonError::into_inner);
        known.extend(lambeer_scripts::problems(self.game.world()));
    }
}

impl<'a> Lab<'a> {
    /// Starts the game on empty, level ground, where the map's own rules still apply. `adjust` has the last word.
    pub(crate) fn level(study: &'a Study, adjust: impl FnOnce(&mut Blueprint)) -> Result<Self, String> {
        Self::on_its_map(study, |blueprint| {
            let x = (blueprint.map.geometry.size_m() / 2.0).min(GROUND_M / 2.0 - 3.0 * MARGIN_M) + MARGIN_M;
            let mut map = Map::flat();
            map.geometry =
                Geometry::new(HeightField::level(GROUND_M), Vec::new()).expect("the size is valid");
            map.spawns = vec![Vec3::X * x];
            map.rules.clone_from(&blueprint.map.rules);
            blueprint.map = Arc::new(map);
            adjust(blueprint);
        })
    }

    /// Starts the game on the host's own map.
    pub(crate) fn on_its_map(study: &'a Study, adjust: impl FnOnce(&mut Blueprint)) -> Result<Self, String> {
        if (study.is_cancelled)() {
            return Err(CANCELLED.into());
        }
        let mut blueprint = (study.blueprint)();
        adjust(&mut blueprint);
        blueprint.modules.push(probe::plugin());
        blueprint.hide_unseen = false;
        blueprint.page_bytes = 1 << 20;
        let origin = blueprint.map.spawns[0];
        let game = Game::new(blueprint).map_err(|error| error.to_string())?;
        let mut game = Harness::of(game);
        game.stage(|world| {
            world.watchdog().start(Instant::now);
            Probe::of(world);
        });
        Ok(Self { study, game, clients: Vec::new(), origin })
    }

    /// Fails if the experiment cannot go on. Every loop that lets time pass asks this.
    pub(crate) fn check(&mut self) -> Result<(), String> {
        for client in &self.clients {
            if let Some((_, reason)) = &self.game.seat(*client).closed {
                return Err(format!("the simulator's player was sent away: {reason}"));
            }
        }
        if (self.study.is_cancelled)() { Err(CANCELLED.into()) } else { Ok(()) }
    }

    /// Has a player leave for good.
    pub(crate) fn dismiss(&mut self, player: Player) {
        self.clients.retain(|client| *client != player.client);
        self.seat(player.client).mute = true;
        self.leave(player.client);
    }

    /// Joins a player, who has whatever the rules give a new one, but no protection.
    pub(crate) fn join(&mut self, name: &str) -> Result<Player, String> {
        // No time passes, so that a life is timed from its very start.
        self.order("Lambeer.Pause")?;
        let client = self.connect(name, name);
        self.step();
        self.order("Lambeer.Resume")?;
        self.clients.push(client);
        self.check()?;
        let id = self
            .client(client)
            .welcome()
            .map(|it| ActorId(it.actor))
            .ok_or("the simulator's player could not join")?;
        self.stage(|world| world.emit(Attacked::new(id, false)));
        Ok(Player { client, id, when_new: self.world().actors[id].clone() })
    }

    /// Makes a player as they were on joining, with nothing learnt and nothing carried, and puts them somewhere.
    pub(crate) fn renew(&mut self, player: &Player, at: Vec3) {
        self.stage(|world| world.respawn(player.id).ok());
        self.stage(|world| {
            destroy_all(world, Holder::Actor(player.id));
            let body = &mut world.actors[player.id];
            let new = player.when_new.clone();
            Stat::ALL.into_iter().for_each(|stat| body.set_stat(stat, new.stat(stat)));
            body.set_motion(*new.motion());
            body.stains = new.stains;
            body.effects = new.effects;
            body.data = new.data;
            body.scratch = new.scratch;
            let limits = world.modifiers(&world.actors[player.id]).limits();
            world.actors[player.id].set_limits(limits);
            world.teleport(player.id, at).ok();
        });
    }

    /// Runs an admin's command. No frame follows.
    pub(crate) fn order(&mut self, line: &str) -> Result<String, String> {
        let reply = self.try_command(line);
        match reply.strip_prefix("error: ") {
            Some(cause) => Err(format!("`{line}` failed: {}", cause.lines().next().unwrap_or_default())),
            None => Ok(reply),
        }
    }

    /// Lets time pass with no frames, which is quicker. Players go on holding what they held.
    pub(crate) fn wait(&mut self, span: Duration) {
        let ticks = self.world().clock().ticks_in(span);
        self.tick(ticks);
    }

    pub(crate) fn now(&self) -> Duration {
        self.world().clock().now()
    }

    pub(crate) fn probe(&self) -> &Probe {
        self.world().scratch.get().expect("a lab starts with one")
    }

    /// Has the probe forget what it has seen, and look at a new run.
    pub(crate) fn watch(&mut self, subject: Subject, attacker: Option<ActorId>) {
        self.stage(|world| *Probe::of(world) = Probe::new(subject, attacker));
    }

    pub(crate) fn item(&self, name: &str) -> Option<Name> {
        self.world().items.kinds().find(name)
    }

    /// Returns a number in the rules, such as `combat.swing.radius_m`, or 0 if there is none. It is for what a practised
    /// player knows, and never for working out a result.
    pub(crate) fn rule(&self, key: &str) -> f64 {
        let rule =
            self.world().rule_values().iter().find(|rule| rule.key.strip_prefix("rules.") == Some(key));
        rule.and_then(|rule| rule.value.as_f64()).unwrap_or(0.0)
    }
}

/// The ledger's word for why a lab makes or destroys an item.
pub(crate) const CAUSE: &str = "cheat";

/// Destroys all that a body or a thing holds.
pub(crate) fn destroy_all(world: &mut World, holder: Holder) {
    for item in world.items.outermost(holder) {
        world.transact(CAUSE, |items| items.destroy(item, items[item].count())).ok();
    }
}
