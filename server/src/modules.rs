//! The modules that a server is made of.

use lambeer_sim::{Module, Plugin};

/// A list of modules that any thread can build, since a [`Plugin`] stays on the thread that made it.
#[derive(Clone)]
pub(crate) struct Modules(Vec<fn() -> Plugin>);

impl Modules {
    pub(crate) fn built_in() -> Self {
        Self(lambeer_built_in::MODULES.to_vec())
    }

    /// A built-in module that came after the first release gives way to one of the same name, so that a program which
    /// had taken that name keeps working.
    pub(crate) fn add<M: Module>(&mut self) {
        let is_named = |make: &fn() -> Plugin| make().name() == M::NAME;
        if lambeer_built_in::MODULES[lambeer_built_in::FIRST_RELEASED..].iter().any(is_named) {
            self.0.retain(|make| !is_named(make));
        }
        self.0.push(Plugin::of::<M>);
    }

    pub(crate) fn plugins(&self) -> Vec<Plugin> {
        self.0.iter().map(|make| make()).collect()
    }
}
