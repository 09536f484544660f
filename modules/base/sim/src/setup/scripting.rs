//! What a module declares for scripts, and what the module that runs them needs besides.

use std::any::{Any, TypeId};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Setup;
use crate::hooks::by_name::{Exposed, NamedAttempt, name_of};
use crate::{Refusal, World};

/// Showing scripts a module's own events and attempts. A script gets each by name, such as `radiation.dosed` for the
/// type `Dosed` of the module `radiation`, and these give it the fields too.
impl<M: 'static> Setup<'_, M> {
    /// Lets scripts read the fields of the event `E`. Ids reach them as players, creatures, things and items.
    pub fn expose_event<E: Any + Serialize>(&mut self) {
        self.exposed::<E>().is_event = true;
    }

    /// Lets scripts read the fields of the attempt `A`.
    pub fn expose_attempt<A: Any + Serialize>(&mut self) {
        self.exposed::<A>().is_attempt = true;
    }

    /// Lets a script that reviews the attempt `A` change one field. `T` should allow only values that are safe.
    pub fn adjustable<A: Any, T: DeserializeOwned>(
        &mut self,
        field: &'static str,
        set: impl Fn(&mut A, T) + 'static,
    ) {
        let adjust = move |attempt: &mut dyn Any, value| {
            set(attempt.downcast_mut().expect("filed by its type"), serde_json::from_value(value)?);
            Ok(())
        };
        self.hooks.by_name.adjustable.entry(TypeId::of::<A>()).or_default().push((field, Box::new(adjust)));
    }

    fn exposed<T: Any + Serialize>(&mut self) -> &mut Exposed {
        self.hooks.by_name.exposed.entry(TypeId::of::<T>()).or_insert_with(|| Exposed {
            name: name_of::<T>(self.name),
            is_event: false,
            is_attempt: false,
            read: |subject| {
                serde_content::Serializer::new().human_readable().serialize(subject.downcast_ref::<T>()?).ok()
            },
        })
    }
}

/// For the built-in `scripts` module alone.
#[doc(hidden)]
impl<M: 'static> Setup<'_, M> {
    /// Works as [`Setup::on`] does, by name. A listener is never told of an event that it has itself caused, however
    /// indirectly, so no two can feed each other.
    pub fn on_named(&mut self, name: &str, listen: impl Fn(&M, &mut World, &Value) + 'static) {
        let module = self.later();
        let listeners = &mut self.hooks.by_name.listeners;
        let number = listeners.values().map(Vec::len).sum();
        let listen = move |world: &mut World, fields: &Value| {
            world.running = module.1;
            listen(&module.get(), world, fields);
        };
        listeners.entry(name.to_owned()).or_default().push((number, Box::new(listen)));
    }

    /// Works as [`Setup::review`] does, by name and after all who review by type. It is asked only in the steps that a
    /// journal records, so unlike those it may keep state.
    pub fn review_named(
        &mut self,
        name: &str,
        review: impl Fn(&M, &World, &mut NamedAttempt) -> Result<(), Refusal> + 'static,
    ) {
        let module = self.later();
        let review = move |world: &World, attempt: &mut NamedAttempt| review(&module.get(), world, attempt);
        self.hooks.by_name.reviewers.entry(name.to_owned()).or_default().push(Box::new(review));
    }

    /// Returns the names of the events that have been exposed so far.
    pub fn event_names(&self) -> Vec<&str> {
        self.hooks.by_name.exposed.values().filter(|it| it.is_event).map(|it| it.name.as_str()).collect()
    }

    /// Returns the names of the attempts that have been exposed so far.
    pub fn attempt_names(&self) -> Vec<&str> {
        self.hooks.by_name.exposed.values().filter(|it| it.is_attempt).map(|it| it.name.as_str()).collect()
    }

    /// Returns the fields of an attempt that may be changed.
    pub fn adjustable_of(&self, attempt: &str) -> Vec<&'static str> {
        let by_name = &self.hooks.by_name;
        let types = by_name.exposed.iter().filter(|(_, exposed)| exposed.name == attempt);
        types.filter_map(|(id, _)| by_name.adjustable.get(id)).flatten().map(|(field, _)| *field).collect()
    }

    /// Returns the name of each module so far, enabled or not.
    pub fn module_names(&self) -> Vec<&'static str> {
        self.hooks.modules.iter().map(|(name, _)| *name).collect()
    }

    /// Returns the ids of the species so far.
    pub fn species_ids(&self) -> Vec<String> {
        self.hooks.species.iter().map(|species| species.id.clone()).collect()
    }

    /// Returns whether a command that would not give way has this name, or has it as the first of two words.
    pub fn is_command_taken(&self, name: &str) -> bool {
        let mut kept = self.hooks.commands.iter().filter(|it| it.module == self.name || !it.gives_way());
        kept.any(|command| command.is_named(name) || command.is_form_of(name))
    }

    /// Returns whether any command has this name, even one that would give way.
    pub fn has_command(&self, name: &str) -> bool {
        self.hooks.commands.iter().any(|command| command.is_named(name))
    }

    /// Says that some commands may be missing, so that a role which lists one is not taken for a mistake.
    pub fn may_lack_commands(&mut self) {
        self.hooks.lacks_commands = true;
    }

    /// Has the command that was declared last be refused, and left out of `help`, while `check` fails.
    pub fn guard_command(&mut self, check: impl Fn(&M, &World) -> Result<(), String> + 'static) {
        let module = self.later();
        let command = self.hooks.commands.last_mut().expect("a command has just been declared");
        command.guard = Some(Box::new(move |world| check(&module.get(), world)));
    }

    /// Has a reload to these rules be refused if `check` fails on the world that is running.
    pub fn check_reload(&mut self, check: impl Fn(&M, &World) -> Result<(), String> + 'static) {
        let module = self.later();
        self.hooks.reload_checks.push(Box::new(move |world| check(&module.get(), world)));
    }
}
