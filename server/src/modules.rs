//! The modules that a server is made of.

use lambeer_scripts::Scripts;
use lambeer_sim::rules::RuleLayer;
use lambeer_sim::{Module, Plugin};

/// A list of modules that any thread can build, since a [`Plugin`] stays on the thread that made it.
#[derive(Clone)]
pub(crate) struct Modules {
    makers: Vec<fn() -> Plugin>,
    /// It is false if a program's own module has taken the name `scripts`.
    runs_scripts: bool,
}

impl Modules {
    pub(crate) fn built_in() -> Self {
        Self { makers: lambeer_built_in::MODULES.to_vec(), runs_scripts: true }
    }

    /// A built-in module that came after the first release gives way to one of the same name, so that a program which
    /// had taken that name keeps working.
    pub(crate) fn add<M: Module>(&mut self) {
        let is_named = |make: &fn() -> Plugin| make().name() == M::NAME;
        if lambeer_built_in::MODULES[lambeer_built_in::FIRST_RELEASED..].iter().any(is_named) {
            self.makers.retain(|make| !is_named(make));
        }
        self.makers.push(Plugin::of::<M>);
        self.runs_scripts &= M::NAME != Scripts::NAME;
    }

    /// Returns the layer of the rules that holds these scripts, if there are any to run.
    pub(crate) fn layer_of(&self, scripts: &crate::scripts::Sources) -> Option<RuleLayer> {
        (self.runs_scripts && !scripts.is_empty()).then(|| lambeer_scripts::layer(scripts))
    }

    pub(crate) fn plugins(&self) -> Vec<Plugin> {
        self.makers.iter().map(|make| make()).collect()
    }
}

#[cfg(test)]
mod tests {
    use lambeer_sim::rules::RuleError;
    use lambeer_sim::{Blueprint, Game, Map, Setup};

    use super::*;

    struct TheirZones;

    impl Module for TheirZones {
        const NAME: &'static str = "zones";

        fn build(_: &mut Setup<Self>) -> Result<Self, RuleError> {
            Ok(Self)
        }
    }

    #[test]
    fn a_program_keeps_a_modules_name_that_a_later_built_in_one_has_taken() {
        let mut modules = Modules::built_in();
        modules.add::<TheirZones>();
        let blueprint = Blueprint::new(Map::flat(), modules.plugins());
        assert!(blueprint.rule_files().unwrap().iter().all(|(module, _)| *module != "zones"));
        assert!(Game::new(blueprint).is_ok());
    }
}
