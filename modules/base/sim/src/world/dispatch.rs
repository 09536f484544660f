//! Having attempts reviewed, and delivering events.

use std::any::{Any, TypeId};
use std::collections::VecDeque;

use crate::hooks::by_name::NamedAttempt;
use crate::{Refusal, World};

/// Far more than any tick causes: past it, two listeners are feeding each other.
const MAX_EVENTS: usize = 1_000_000;

#[derive(Default)]
pub(super) struct Events {
    queue: VecDeque<Queued>,
    /// The listeners by name whose doing has led to whatever is running now.
    causes: Vec<usize>,
}

struct Queued {
    event: Box<dyn Any>,
    /// Its name, if somebody listens for that.
    name: Option<String>,
    causes: Vec<usize>,
}

impl World {
    /// Has every module review `attempt`, which they may change. The first refusal stands.
    pub fn attempt<A: Any>(&self, attempt: &mut A) -> Result<(), Refusal> {
        self.review_by_type(attempt)?;
        if self.is_on_record { self.review_by_name(attempt) } else { Ok(()) }
    }

    /// Runs what a replay will run too. Only then are attempts reviewed by name, since those reviewers keep state.
    pub(crate) fn on_record<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.is_on_record, true);
        let result = step(self);
        self.is_on_record = before;
        result
    }

    pub(crate) fn review_by_type<A: Any>(&self, attempt: &mut A) -> Result<(), Refusal> {
        let reviewers = self.hooks.reviewers.get(&TypeId::of::<A>());
        reviewers.into_iter().flatten().try_for_each(|review| review(self, attempt))
    }

    pub(crate) fn review_by_name<A: Any>(&self, attempt: &mut A) -> Result<(), Refusal> {
        let by_name = &self.hooks.by_name;
        if by_name.reviewers.is_empty() {
            return Ok(());
        }
        let reviewers = by_name.name::<A>(self.running).and_then(|name| by_name.reviewers.get(&*name));
        let mut attempt = NamedAttempt { world: self, attempt };
        reviewers.into_iter().flatten().try_for_each(|review| review(self, &mut attempt))
    }

    /// Queues an event. Modules hear of it once the present step, action or command is over.
    pub fn emit<E: Any>(&mut self, event: E) {
        let by_name = &self.hooks.by_name;
        let name = (!by_name.listeners.is_empty()).then(|| by_name.name::<E>(self.running)).flatten();
        let name = name.filter(|name| by_name.listeners.contains_key(&**name)).map(String::from);
        if name.is_some() || self.hooks.listeners.contains_key(&TypeId::of::<E>()) {
            let causes = self.events.causes.clone();
            self.events.queue.push_back(Queued { event: Box::new(event), name, causes });
        }
    }

    /// Returns the listeners by name whose doing has led to whatever is running now.
    #[doc(hidden)]
    pub fn causes(&self) -> Vec<usize> {
        self.events.causes.clone()
    }

    /// Runs a listener's work that had to wait, as if it ran when it had those causes.
    #[doc(hidden)]
    pub fn with_causes(&mut self, causes: Vec<usize>, work: impl FnOnce(&mut Self)) {
        let before = std::mem::replace(&mut self.events.causes, causes);
        work(self);
        self.events.causes = before;
    }

    /// Delivers the queued events, and those that they cause.
    pub(crate) fn deliver_events(&mut self) {
        self.on_record(Self::deliver_queue);
    }

    fn deliver_queue(&mut self) {
        let [mut of_modules, mut of_scripts] = [0; 2];
        while let Some(Queued { event, name, causes }) = self.events.queue.pop_front() {
            // What scripts cause is bounded by their fuel, and must never stop the server.
            let most = if causes.is_empty() { MAX_EVENTS } else { 100 * MAX_EVENTS };
            let counted = if causes.is_empty() { &mut of_modules } else { &mut of_scripts };
            *counted += 1;
            assert!(*counted < most, "events are causing each other without end");
            self.events.causes = causes;
            let hooks = self.hooks.clone();
            let listeners = hooks.listeners.get(&(*event).type_id());
            listeners.into_iter().flatten().for_each(|listen| listen(self, &*event));
            if let Some(listeners) = name.and_then(|name| hooks.by_name.listeners.get(&name)) {
                let fields = hooks.by_name.fields(self, &*event);
                for (number, listen) in listeners {
                    if !self.events.causes.contains(number) {
                        self.events.causes.push(*number);
                        listen(self, &fields);
                        self.events.causes.pop();
                    }
                }
            }
            self.events.causes.clear();
        }
    }
}
