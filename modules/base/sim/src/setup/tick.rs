//! Taking part in the tick, and hearing of what happens in it.

use std::any::{Any, TypeId};

use super::Setup;
use crate::{Actor, Modifiers, Refusal, World};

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
