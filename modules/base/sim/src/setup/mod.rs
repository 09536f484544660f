//! What a module is, and the one place where it declares itself.

mod admins;
mod answers;
mod descriptions;
mod effects;
mod items;
mod messages;
mod metrics;
mod scripting;
mod supplies;
mod things;
mod tick;
mod verbs;

use std::any::{Any, TypeId};
use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use serde::de::DeserializeOwned;

pub use self::answers::Marker;
pub use self::descriptions::{Field, ThingStyle};
pub use self::metrics::Counter;
pub(crate) use self::metrics::Metric;
pub use self::supplies::Supply;
pub use self::things::Footing;
pub use self::tick::Phase;
pub use self::verbs::Verb;
use crate::hooks::{Hooks, NameKind};
use crate::host::blame::Running;
use crate::rules::{RuleError, Rules};
use crate::{ActorId, Data, Key, Map, World};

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

    /// [Doubts](Setup::doubt) a message or a verb that the rule file names at `key`, if that looks like a slip for another.
    #[doc(hidden)]
    pub fn expect_action(&mut self, key: &str, name: &str) {
        self.hooks.expected_actions.push((self.name, key.to_owned(), name.to_owned()));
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

    fn later(&self) -> LateInit<M> {
        LateInit(self.module.clone(), self.name)
    }
}
