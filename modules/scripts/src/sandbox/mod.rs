//! One script's own Luau, which has no files, network or clock, and does the same in every run.
//!
//! It knows nothing of the game. An API is a list of paths, and a *bridge* that is lent to answer them during one call.

mod arguments;
mod loops;
mod meter;
pub(crate) mod values;

use std::rc::Rc;
use std::sync::LazyLock;

use lambeer_sim::host::Watchdog;
use lambeer_sim::serde_json::Value as Json;
use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Function, LightUserData, Lua, LuaOptions, MultiValue, StdLib, Table, Value, VmState};

pub(crate) use self::arguments::Arguments;
pub(crate) use self::meter::{Budget, Limits, Meter};
use self::values::Handle;
use crate::text::one_line;

/// The longest source. It bounds the time that compiling takes, and the work that a script can do between two steps.
const MAX_SOURCE_BYTES: usize = 256 * 1024;

const MAX_ERROR_BYTES: usize = 500;

/// Luau's stack never overflows with fewer calls on it than this.
const DEEP_LEVELS: usize = 100;

const PRELUDE_NAME: &str = "prelude";

static PRELUDE: LazyLock<Vec<u8>> =
    LazyLock::new(|| compiler().compile(include_str!("prelude.luau")).expect("the prelude compiles"));

/// Answers a call of the API, given the number of its path and its arguments.
pub(crate) type Bridge<'a> = &'a mut dyn FnMut(usize, Vec<Value>) -> Result<Vec<Json>, String>;

/// Optimising would put Luau's own functions back in place of ours, and let calls of them pass unmetered.
fn compiler() -> Compiler {
    Compiler::new().set_optimization_level(0)
}

/// Returns a script's bytecode, or an error that names the file and the line.
pub(crate) fn compile(file: &str, source: &str) -> Result<Vec<u8>, String> {
    if source.len() > MAX_SOURCE_BYTES {
        return Err(format!("{file}: a script may be {} KB at most", MAX_SOURCE_BYTES / 1024));
    }
    let compile = |source: &str| {
        compiler().compile(source).map_err(|error| match error {
            mlua::Error::SyntaxError { message, .. } => {
                one_line(&format!("{file}:{message}"), MAX_ERROR_BYTES)
            }
            other => format!("{file}: {other}"),
        })
    };
    // The source as it was written goes first, so that an error quotes nothing that was added.
    compile(source)?;
    compile(&loops::guard(source))
}

pub(crate) struct Sandbox {
    enter: Function,
    pub(crate) meter: Rc<Meter>,
    lua: Lua,
}

impl Sandbox {
    /// `paths` are those of the API: `lambeer.say` is a function, `Player:give` a method and `Player.name` a property.
    pub(crate) fn new(file: &str, paths: &[&str], limits: Limits, watchdog: Rc<Watchdog>) -> Self {
        Self::make(file, paths, limits, watchdog)
            .expect("nothing of a script's has run yet, and no limit is set")
    }

    fn make(file: &str, paths: &[&str], limits: Limits, watchdog: Rc<Watchdog>) -> mlua::Result<Self> {
        let libraries =
            StdLib::TABLE | StdLib::STRING | StdLib::UTF8 | StdLib::BIT | StdLib::MATH | StdLib::VECTOR;
        // A panic is the server's own fault, and must not be taken for a script's error.
        let lua = Lua::new_with(libraries, LuaOptions::new().catch_rust_panics(false))?;
        lua.gc_stop();
        let meter = Rc::new(Meter::new(file, limits, watchdog, lua.used_memory()));
        let prelude = lua.load(&**PRELUDE).set_name(format!("={PRELUDE_NAME}")).set_mode(ChunkMode::Binary);
        let (enter, handles): (Function, Table) =
            prelude.call((paths.to_vec(), natives(&lua, &meter)?, portable_maths(&lua)?))?;
        lua.set_type_metatable::<LightUserData>(Some(handles));
        lua.sandbox(true)?;
        // Garbage may take as much again, between two collections.
        lua.set_memory_limit(2 * limits.memory_bytes)?;
        let stepping = meter.clone();
        lua.set_interrupt(move |lua| {
            stepping.step(lua).map(|()| VmState::Continue).map_err(mlua::Error::runtime)
        });
        Ok(Self { enter, meter, lua })
    }

    /// Returns the function that runs a compiled script from its top.
    pub(crate) fn load(&self, bytecode: &[u8]) -> Result<Function, String> {
        let chunk = self.lua.load(bytecode).set_name(format!("={}", self.meter.file()));
        self.allocated(chunk.set_mode(ChunkMode::Binary).into_function())
    }

    /// Calls one of the script's functions. An error names the file and the line.
    pub(crate) fn call(
        &self,
        handler: &Function,
        arguments: &[Value],
        bridge: Bridge,
    ) -> Result<Vec<Value>, String> {
        let called = self.lua.scope(|scope| {
            let lent = scope.create_function_mut(|lua, (number, arguments): (usize, MultiValue)| {
                let results = self.burn(0).and_then(|()| bridge(number - 1, arguments.into_vec()));
                match results.and_then(|results| results.iter().map(|result| self.to_luau(result)).collect())
                {
                    Ok::<Vec<_>, _>(results) => {
                        Ok([Value::Boolean(true)].into_iter().chain(results).collect())
                    }
                    Err(error) => Ok(MultiValue::from(vec![
                        Value::Boolean(false),
                        Value::String(lua.create_string(error)?),
                    ])),
                }
            })?;
            self.enter.call::<(bool, MultiValue)>((lent, handler, MultiValue::from(arguments.to_vec())))
        });
        match (called, self.meter.stopped()) {
            (_, Some(why)) => Err(why.clone()),
            (Ok((true, results)), _) => Ok(results.into_vec()),
            (Ok((false, results)), _) => match results.front() {
                Some(Value::String(error)) => Err(one_line(&error.to_string_lossy(), MAX_ERROR_BYTES)),
                _ => Err(self.meter.stop(&self.lua, "it failed while its error was being handled")),
            },
            (Err(mlua::Error::MemoryError(_)), _) => Err(self.meter.stop_for_memory(&self.lua)),
            (Err(_), _) => Err(self.meter.stop(&self.lua, "its calls are nested too deeply")),
        }
    }

    /// Puts the file and the line at which a handler begins before a fault in what it returned.
    pub(crate) fn blame(&self, handler: &Function, fault: &str) -> String {
        let line = handler.info().line_defined.map(|line| format!(":{line}")).unwrap_or_default();
        one_line(&format!("{}{line}: {fault}", self.meter.file()), MAX_ERROR_BYTES)
    }

    pub(crate) fn burn(&self, fuel: usize) -> Result<(), String> {
        self.meter.burn(&self.lua, fuel)
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        self.lua.used_memory()
    }

    fn check_order(&self, table: &Table) -> Result<(), String> {
        check_order(&self.lua, &self.meter, table)
    }

    /// For the calls of Luau that can fail only for want of memory.
    pub(crate) fn allocated<T>(&self, result: mlua::Result<T>) -> Result<T, String> {
        result.map_err(|_| self.meter.stop_for_memory(&self.lua))
    }
}

/// Makes the functions that the prelude is given.
fn natives(lua: &Lua, meter: &Rc<Meter>) -> mlua::Result<Table> {
    let handle =
        |value: &Value| Handle::of(value).ok_or_else(|| mlua::Error::runtime("this is not a handle"));
    let [ordering, explaining] = [meter.clone(), meter.clone()];
    let describe =
        move |_: &Lua, value| handle(&value).map(|handle| format!("{} #{}", handle.kind(), handle.id));
    lua.create_table_from([
        ("kind_of", lua.create_function(move |_, value| handle(&value).map(Handle::kind))?),
        ("describe", lua.create_function(describe)?),
        (
            "find_disorder",
            lua.create_function(move |lua, table| Ok(check_order(lua, &ordering, &table).err()))?,
        ),
        ("explain", lua.create_function(move |lua, error| Ok(explain(lua, &explaining, &error)))?),
    ])
}

/// Fails if the order of a table's keys could differ between two runs.
fn check_order(lua: &Lua, meter: &Meter, table: &Table) -> Result<(), String> {
    let mut keys = 0;
    let mut has_addresses = false;
    let read = table.for_each(|key: Value, _: Value| {
        keys += 1;
        has_addresses |= matches!(key, Value::Table(_) | Value::Function(_) | Value::Error(_));
        Ok(())
    });
    read.map_err(|_| meter.stop_for_memory(lua))?;
    meter.burn(lua, keys)?;
    match has_addresses {
        true => {
            Err("a table that has tables or functions for keys is in no fixed order; keep a list of them"
                .into())
        }
        false => Ok(()),
    }
}

/// Words an error while the stack still shows where it happened.
fn explain(lua: &Lua, meter: &Meter, error: &Value) -> String {
    let text = match error {
        Value::String(text) => text.to_string_lossy(),
        Value::Error(error) => error.to_string().lines().next().unwrap_or_default().to_owned(),
        other => format!("it raised an error that is not text, but a {}", values::type_of(other)),
    };
    // A script's own error may quote a player, so its words alone prove nothing.
    if text == "not enough memory" || matches!(error, Value::Error(_)) && text.ends_with("not enough memory")
    {
        return meter.stop_for_memory(lua);
    }
    if text.ends_with("stack overflow") && lua.inspect_stack(DEEP_LEVELS, |_| ()).is_some() {
        return meter.stop(lua, "its calls are nested too deeply (stack overflow)");
    }
    let after_place = |file: &str| Some(text.strip_prefix(file)?.strip_prefix(':')?.split_once(": ")?.1);
    match after_place(meter.file()) {
        Some(_) => one_line(&text, MAX_ERROR_BYTES),
        None => {
            let fault = after_place(PRELUDE_NAME).unwrap_or(&text);
            format!("{}: {}", meter.place(lua), one_line(fault, MAX_ERROR_BYTES))
        }
    }
}

/// The platform's own functions differ in their last bits between machines, and a journal must replay on any.
fn portable_maths(lua: &Lua) -> mlua::Result<Table> {
    use libm::{acos, asin, atan, atan2, cos, cosh, exp, log, log2, log10, pow, sin, sinh, tan, tanh};
    let math = lua.create_table()?;
    let names = ["acos", "asin", "atan", "cos", "cosh", "exp", "log10", "sin", "sinh", "tan", "tanh"];
    let functions = [acos, asin, atan, cos, cosh, exp, log10, sin, sinh, tan, tanh];
    for (name, function) in names.into_iter().zip(functions) {
        math.set(name, lua.create_function(move |_, x| Ok(function(x)))?)?;
    }
    math.set("atan2", lua.create_function(|_, (y, x)| Ok(atan2(y, x)))?)?;
    math.set("pow", lua.create_function(|_, (x, power)| Ok(pow(x, power)))?)?;
    let logarithm = |_: &Lua, (x, base): (f64, Option<f64>)| match base {
        None => Ok(log(x)),
        Some(2.0) => Ok(log2(x)),
        Some(10.0) => Ok(log10(x)),
        Some(base) => Ok(log(x) / log(base)),
    };
    math.set("log", lua.create_function(logarithm)?)?;
    Ok(math)
}
