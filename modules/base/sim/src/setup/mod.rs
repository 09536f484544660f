//! What a module is, and the one place where it declares itself.

mod admins;
mod answers;
mod descriptions;
mod messages;
mod metrics;
mod scripting;
mod supplies;
mod verbs;

use std::any::{Any, TypeId};
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use lambeer_actors::Lasts;
use lambeer_wire::descriptions::{ThingDescription, VehicleDescription};
use serde::de::DeserializeOwned;

pub use self::answers::Marker;
pub use self::descriptions::{Field, ThingStyle};
pub use self::metrics::Counter;
pub(crate) use self::metrics::Metric;
pub use self::supplies::Supply;
pub use self::verbs::Verb;
use crate::hooks::{Hooks, NameKind, ThingKind};
use crate::host::blame::Running;
use crate::rules::{RuleError, Rules};
use crate::{
    Actor, ActorId, Data, Effect, EffectId, Key, Kind, Kinds, Map, Modifiers, Name, Refusal, Species,
    SpeciesId, World,
};

/// A set of game rules. The value holds only what never changes, such as its tuning: all state
/// lives in the [`World`], where it is saved, hashed and kept while the module is disabled.
pub trait Module: Sized + 'static {
    /// Its name in `modules.disabled` and under `rules`.
    const NAME: &'static str;

    /// Whether it is built after all the others, wherever it stands in the list.
    #[doc(hidden)]
    const IS_LAST: bool = false;

    /// Reads its rules and declares what it adds.
    fn build(setup: &mut Setup<Self>) -> Result<Self, RuleError>;
}

/// When in a tick a step runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// First: work that takes no world time, such as planning. It also runs on each frame of a pause.
    Think,
    /// Then attacks, made from where their players last saw themselves.
    Attack,
    /// Then activities ask for movement.
    Steer,
    /// Bodies move in this phase.
    Move,
    /// Then everything else, which sees where they ended up.
    Act,
}

/// What holds a kind of thing in place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Footing {
    /// It lies on a floor, and drops when that goes.
    Loose,
    /// It is loose, but a piece that it touches holds it too, as a wall holds a charge.
    Clinging,
    /// It stands on the terrain, as a tree does, and no piece moves it.
    Terrain,
    /// It stands for a piece, as a door does, and goes with that.
    Fixture,
}

/// A seeded random stream that one module has to itself. Roll it with [`World::rng`].
#[derive(Clone, Copy, Debug)]
pub struct Dice(pub(crate) usize);

/// Where a module declares itself. Every function given here gets the module as its first argument,
/// so a method will do.
pub struct Setup<'a, M> {
    pub(crate) name: &'static str,
    pub(crate) module: Rc<OnceCell<M>>,
    pub(crate) hooks: &'a mut Hooks,
    pub(crate) rules: &'a mut Rules,
    pub(crate) map: &'a Map,
    /// The kinds of thing that this module has declared so far.
    pub(crate) thing_kinds: Vec<String>,
}

/// The module, which is built after its hooks are declared and before any of them runs.
struct LateInit<M>(Rc<OnceCell<M>>, &'static str);

impl<M> LateInit<M> {
    fn get(&self) -> Running<'_, M> {
        Running(self.0.get().expect("hooks run only after the module is built"), self.1)
    }
}

/// Rules and state.
impl<M: 'static> Setup<'_, M> {
    /// Reads the module's rule file, with the host's overrides under `rules.NAME` applied.
    pub fn rules<T: DeserializeOwned>(&mut self, rule_file: &str) -> Result<T, RuleError> {
        self.rules.read(self.name, rule_file)
    }

    /// Returns an error that points at where `key` of the rule file was set.
    pub fn bad_rule(&self, key: &str, problem: impl Into<String>) -> RuleError {
        self.rules.error(self.name, key, problem.into())
    }

    /// Reports what looks like a slip, but does not keep the module from working. `lambeer-server check` fails on
    /// it, and a start or a reload only warns.
    pub fn doubt(&mut self, doubt: RuleError) {
        self.hooks.doubts.push(doubt);
    }

    /// Returns the map that the game is being built for.
    pub fn map(&self) -> &Map {
        self.map
    }

    /// Works out something slow from the map and the rules. A reload does this away from the world's thread.
    /// One value is kept for each type.
    pub fn precompute<T: Any + Send + Sync>(&mut self, work: impl FnOnce(&Map) -> T) -> Arc<T> {
        self.rules.precompute(|| work(self.map))
    }

    /// Offers rule values to later modules, under a type that both can name.
    pub fn share<T: Any>(&mut self, value: T) {
        self.hooks.shared.insert(TypeId::of::<T>(), Box::new(value));
    }

    /// Returns what an earlier module has shared, unless it is disabled.
    pub fn shared<T: Any>(&self) -> Option<&T> {
        self.hooks.shared()
    }

    /// Declares the `effects` table of the rule file.
    pub fn effects(&mut self, effects: &BTreeMap<String, Effect>) -> Result<(), RuleError> {
        for (id, effect) in effects {
            if let Some(earlier) = self.hooks.effect_owners.insert(id.clone(), self.name) {
                let problem = format!(
                    "the module `{earlier}` has an effect of this name too; rename one of them, or disable one module"
                );
                return Err(self.bad_rule(&format!("effects.{id}"), problem));
            }
            let added = self.hooks.effects.add(id, effect.clone());
            added.map_err(|problem| self.bad_rule(&format!("effects.{id}"), problem))?;
        }
        Ok(())
    }

    /// Returns a declared effect that the module will [apply](World::apply_effect) itself.
    pub fn effect(&self, id: &str) -> Result<EffectId, RuleError> {
        self.find_effect(id, Lasts::is_applied, "\"until_removed\", \"permanent\" or { seconds = N }")
    }

    /// Makes a declared effect hold exactly while `holds` says so.
    pub fn effect_while(
        &mut self,
        id: &str,
        holds: impl Fn(&M, &World, &Actor) -> bool + 'static,
    ) -> Result<EffectId, RuleError> {
        let effect = self.find_effect(id, |lasts| *lasts == Lasts::WhileTrue, "\"while_true\"")?;
        if self.hooks.conditions.iter().any(|(other, _)| *other == effect) {
            return Err(self.bad_rule(&format!("effects.{id}"), "it already follows something else"));
        }
        let module = self.later();
        self.hooks
            .conditions
            .push((effect, Box::new(move |world, actor| holds(&module.get(), world, actor))));
        Ok(effect)
    }

    /// Declares saved data, to attach to actors, things, items or the world. No other type may have its name.
    pub fn data<T: Data>(&mut self) -> Key<T> {
        self.hooks.names.take_for::<T>(NameKind::Data, T::NAME, self.name);
        self.hooks.schema.declare()
    }

    /// Declares a random stream. The same purpose gives the same stream.
    pub fn dice(&mut self, purpose: &str) -> Dice {
        let name = format!("{}.{purpose}", self.name);
        // A stream is seeded by its name, so a second of that name would repeat the first one's rolls.
        Dice(self.hooks.dice.iter().position(|known| *known == name).unwrap_or_else(|| {
            self.hooks.dice.push(name);
            self.hooks.dice.len() - 1
        }))
    }

    /// Declares a kind of thing, usable from within `reach_m`. One is made at each of the map's sites
    /// of that kind, and the `Spawn` cheat makes more. Modules may share a kind, if they declare it alike.
    pub fn thing_kind(&mut self, kind: &str, reach_m: f32) {
        self.add_thing_kind(kind, ThingKind { reach_m, is_heap: false });
    }

    /// Declares a kind of thing that is only the item lying in it, and is unseen while it has none.
    pub fn heap_kind(&mut self, kind: &str, reach_m: f32) {
        self.add_thing_kind(kind, ThingKind { reach_m, is_heap: true });
    }

    /// Lets players put up to `stacks` stacks into things of a kind. The module [opens](Actor::open) one for them.
    pub fn container(&mut self, kind: &str, stacks: usize) {
        self.hooks.containers.insert(kind.to_owned(), stacks);
    }

    /// Lets a swing [hit](crate::events::ThingHit) things of a kind. Each is a post as wide as its style says.
    pub fn swing_target(&mut self, kind: &str) {
        self.hooks.swing_targets.push(kind.to_owned());
    }

    /// Says what holds the things of a kind in place. They are loose unless this is called.
    #[doc(hidden)]
    pub fn footing(&mut self, kind: &str, footing: Footing) {
        self.hooks.footings.insert(kind.to_owned(), footing);
    }

    /// Declares the kinds of piece that structures are made of.
    #[doc(hidden)]
    pub fn piece_kinds(&mut self, kinds: crate::structures::Kinds) {
        self.hooks.piece_kinds = kinds;
    }

    /// Declares the kinds of vehicle.
    #[doc(hidden)]
    pub fn vehicle_kinds(&mut self, kinds: BTreeMap<String, VehicleDescription>) {
        self.hooks.descriptions.vehicles = kinds;
    }

    /// Declares a species of creature, which the rule file has at `key`.
    pub fn species(&mut self, key: &str, species: Species) -> Result<SpeciesId, RuleError> {
        if self.hooks.species.iter().any(|other| other.id.eq_ignore_ascii_case(&species.id)) {
            return Err(self.bad_rule(key, "another species has this name, and names ignore case"));
        }
        self.hooks.descriptions.species.insert(species.id.clone(), species.described.clone());
        self.hooks.species.push(species);
        Ok(SpeciesId(self.hooks.species.len() - 1))
    }

    /// [Doubts](Setup::doubt) a kind of thing that the rule file names at `key`, unless some module declares it.
    pub fn expect_thing_kind(&mut self, key: &str, kind: &str) {
        self.hooks.expected_things.push((self.name, key.to_owned(), kind.to_owned()));
    }

    /// [Doubts](Setup::doubt) a species that the rule file names at `key`, if there are species and none has that id.
    pub fn expect_species(&mut self, key: &str, id: &str) {
        self.hooks.expected_species.push((self.name, key.to_owned(), id.to_owned()));
    }

    /// [Doubts](Setup::doubt) a message or a verb that the rule file names at `key`, if that looks like a slip for another.
    #[doc(hidden)]
    pub fn expect_action(&mut self, key: &str, name: &str) {
        self.hooks.expected_actions.push((self.name, key.to_owned(), name.to_owned()));
    }

    /// Adds the `items` table of the rule file to the catalogue. One that is there already is replaced, with a
    /// warning, so that a module goes on working when the game gains an item of the same id.
    pub fn items(&mut self, items: &BTreeMap<Name, Kind>) -> Result<(), RuleError> {
        items.keys().for_each(|id| self.hooks.names.take(NameKind::Item, id, self.name));
        let added = self.catalogue_mut().add(items);
        added.map_err(|(key, problem)| self.bad_rule(&format!("items.{key}"), problem))?;
        for (id, thing) in items.iter().filter_map(|(id, kind)| Some((id, kind.places.as_ref()?))) {
            self.expect_thing_kind(&format!("items.{id}.places"), thing);
        }
        Ok(())
    }

    /// Requires the item `id`, which the rule file names at `key`. Unlike [`Setup::item`] it checks once every
    /// module is built, so the item may be a later module's.
    pub fn expect_item(&mut self, key: &str, id: Name) {
        self.hooks.expected_items.push((self.name, key.to_owned(), id));
    }

    /// Has `trial` run on a new player in an empty world, once every module is built. Its error is a mistake in the
    /// rule at `key`. This finds what depends on other modules' rules, such as whether a player can carry something.
    pub fn try_out(
        &mut self,
        key: &str,
        trial: impl Fn(&M, &mut World, ActorId) -> Result<(), String> + 'static,
    ) {
        let module = self.later();
        let trial = move |world: &mut World, player| trial(&module.get(), world, player);
        self.hooks.trials.push((self.name, key.to_owned(), Box::new(trial)));
    }

    /// Returns the catalogue so far.
    pub fn catalogue(&self) -> &Kinds {
        &self.hooks.item_kinds
    }

    /// Returns the kind `id`, which the rule file names at `key`.
    pub fn item(&self, key: &str, id: Name) -> Result<&Kind, RuleError> {
        self.hooks.find_item(id).map_err(|problem| self.bad_rule(key, problem))
    }

    /// Checks an effect of an earlier module that the rule file names at `key`. While a module is
    /// disabled any name passes, since the effect may be that module's.
    pub fn check_effect(&self, key: &str, id: &str) -> Result<(), RuleError> {
        self.hooks.find_effect(id).map(drop).map_err(|problem| self.bad_rule(key, problem))
    }

    /// Requires an effect that can be [applied](World::apply_effect), which the rule file names at `key`. It checks once
    /// every module is built, so the effect may be any module's.
    pub fn expect_effect(&mut self, key: &str, id: &str) {
        self.hooks.expected_effects.push((self.name, key.to_owned(), id.to_owned()));
    }

    pub(crate) fn catalogue_mut(&mut self) -> &mut Kinds {
        Rc::get_mut(&mut self.hooks.item_kinds).expect("no world shares the catalogue yet")
    }

    fn add_thing_kind(&mut self, name: &str, kind: ThingKind) {
        self.thing_kinds.push(name.to_owned());
        if self.hooks.thing_kinds.get(name) != Some(&kind) {
            self.hooks.names.take(NameKind::ThingKind, name, self.name);
            let mut plain = ThingDescription::plain(name, kind.reach_m);
            if kind.is_heap {
                plain.shape = "item".into();
            }
            self.hooks.descriptions.things.insert(name.to_owned(), plain);
            self.hooks.thing_kinds.insert(name.to_owned(), kind);
        }
    }

    fn find_effect(&self, id: &str, suits: fn(&Lasts) -> bool, wanted: &str) -> Result<EffectId, RuleError> {
        let key = format!("effects.{id}");
        let effect =
            self.hooks.effects.find(id).ok_or_else(|| self.bad_rule(&key, "there is no such effect"))?;
        if !suits(&self.hooks.effects.get(effect).1.lasts) {
            return Err(self.bad_rule(&format!("{key}.lasts"), format!("must be {wanted}")));
        }
        Ok(effect)
    }

    fn later(&self) -> LateInit<M> {
        LateInit(self.module.clone(), self.name)
    }
}

/// Taking part in the tick.
impl<M: 'static> Setup<'_, M> {
    /// Runs `step` on every tick of world time.
    pub fn each_tick(&mut self, phase: Phase, step: impl Fn(&M, &mut World) + 'static) {
        let module = self.later();
        self.hooks.steps.push((phase, self.name, Box::new(move |world| step(&module.get(), world))));
    }

    /// Says what the module's ticks would do to a body in so many seconds, for a [forecast](World::forecast).
    pub fn foresee(&mut self, step: impl Fn(&M, &World, &mut Actor, f64) + 'static) {
        let module = self.later();
        self.hooks.forecasts.push(Box::new(move |world, body, dt_s| step(&module.get(), world, body, dt_s)));
    }

    /// Asks `modify` for its modifiers whenever a body's rates and limits are needed.
    pub fn modifiers(&mut self, modify: impl Fn(&M, &World, &Actor, &mut Modifiers) + 'static) {
        let module = self.later();
        self.hooks
            .modifiers
            .push(Box::new(move |world, actor, out| modify(&module.get(), world, actor, out)));
    }

    /// Works as [`Setup::modifiers`] does, after all of those. So `modify` can read what they come to.
    pub fn last_modifiers(&mut self, modify: impl Fn(&M, &World, &Actor, &mut Modifiers) + 'static) {
        self.modifiers(modify);
        self.hooks.last_modifiers.extend(self.hooks.modifiers.pop());
    }

    /// Tells `listen` of each event `E`, after whatever caused it has finished.
    pub fn on<E: Any>(&mut self, listen: impl Fn(&M, &mut World, &E) + 'static) {
        let module = self.later();
        self.hooks.listeners.entry(TypeId::of::<E>()).or_default().push(Box::new(move |world, event| {
            world.running = module.1;
            listen(&module.get(), world, event.downcast_ref().expect("filed by its type"));
        }));
    }

    /// Lets `review` change or refuse each attempt `A`.
    pub fn review<A: Any>(&mut self, review: impl Fn(&M, &World, &mut A) -> Result<(), Refusal> + 'static) {
        let module = self.later();
        self.hooks.reviewers.entry(TypeId::of::<A>()).or_default().push(Box::new(move |world, attempt| {
            review(&module.get(), world, attempt.downcast_mut().expect("filed by its type"))
        }));
    }
}
