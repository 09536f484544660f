//! Running a script's tests, which are Luau too, against players in memory and in virtual time.

mod api;
mod stage;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

pub use api::documented;
use lambeer_sim::Blueprint;
use mlua::Function;

use self::stage::Stage;
use crate::Source;
use crate::sandbox::{self, Arguments, Budget, Limits, Sandbox};

/// Enough for any test, and still an end to one that loops for ever.
const LIMITS: Limits = Limits {
    fuel_per_call: 20_000_000,
    fuel_per_tick: 20_000_000,
    time_per_tick: Duration::MAX,
    memory_bytes: 64 << 20,
};

/// How one test went.
#[derive(Debug, PartialEq)]
pub struct Outcome {
    /// The name that it was declared with.
    pub name: String,
    /// Why it failed, if it did.
    pub failure: Option<String>,
}

/// Runs the `tests` of the script `name`, each in a new game made from `blueprint`. They may ask for any of the other
/// `scripts`. It fails only if the tests themselves do not load.
pub fn run(
    blueprint: &Blueprint,
    scripts: &BTreeMap<String, Source>,
    name: &str,
    tests: &str,
) -> Result<Vec<Outcome>, String> {
    let file = format!("{name}.test.luau");
    let bytecode = sandbox::compile(&file, tests)?;
    let run_one = |index| {
        // Each has its own sandbox, so that one which is stopped or leaves something behind cannot fail the next.
        let (sandbox, tests) = load(&file, &bytecode)?;
        let (test, function): &(String, Function) = &tests[index];
        let ran = Stage::new(blueprint, scripts, name).and_then(|mut stage| {
            call(&sandbox, function, &mut |number, arguments| api::answer(&mut stage, number, arguments))?;
            stage.check_scripts()
        });
        Ok(Outcome { name: test.clone(), failure: ran.err() })
    };
    (0..load(&file, &bytecode)?.1.len()).map(run_one).collect()
}

fn load(file: &str, bytecode: &[u8]) -> Result<(Sandbox, Vec<(String, Function)>), String> {
    let sandbox = Sandbox::new(file, &api::paths(), LIMITS, Rc::default());
    let mut tests = Vec::new();
    call(&sandbox, &sandbox.load(bytecode)?, &mut |number, mut arguments| {
        if api::paths()[number] != "test" {
            return Err("this belongs inside a `test`".into());
        }
        tests.push((arguments.text("name")?, arguments.function("body")?));
        Ok(Vec::new())
    })?;
    Ok((sandbox, tests))
}

type Answer = Result<Vec<crate::Json>, String>;

fn call(
    sandbox: &Sandbox,
    function: &Function,
    answer: &mut dyn FnMut(usize, Arguments) -> Answer,
) -> Result<(), String> {
    let mut bridge = |number, arguments| answer(number, Arguments::new(sandbox, arguments));
    sandbox.meter.measure(Budget::Own, || sandbox.call(function, &[], &mut bridge)).map(drop)
}
