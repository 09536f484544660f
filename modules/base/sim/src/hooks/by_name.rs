//! Events and attempts for those who cannot name their types, as scripts cannot.
//!
//! The kernel's go by the name of their type in snake case, such as `was_hit`. A module's have its name in front, as in
//! `radiation.dosed`. Their fields travel as JSON, in which an id or a position is an object with one key, such as
//! `{"$player": 3}`.

use std::any::{Any, TypeId, type_name};
use std::borrow::Cow;

use heck::ToSnakeCase;
use lambeer_actors::Table;
use serde_content::{Data, Value as Content};
use serde_json::{Value, json};

use crate::{Module, Refusal, SpeciesId, World};

pub(crate) type Listen = Box<dyn Fn(&mut World, &Value)>;
pub(crate) type Review = Box<dyn Fn(&World, &mut NamedAttempt) -> Result<(), Refusal>>;
pub(crate) type Adjust = Box<dyn Fn(&mut dyn Any, Value) -> serde_json::Result<()>>;

/// A type whose fields can be read.
pub(crate) struct Exposed {
    pub(crate) name: String,
    pub(crate) is_event: bool,
    pub(crate) is_attempt: bool,
    pub(crate) read: fn(&dyn Any) -> Option<Content<'static>>,
}

#[derive(Default)]
pub(crate) struct ByName {
    pub(crate) exposed: Table<TypeId, Exposed>,
    pub(crate) adjustable: Table<TypeId, Vec<(&'static str, Adjust)>>,
    /// Each has a number of its own, by which an event remembers that it was among its causes.
    pub(crate) listeners: Table<String, Vec<(usize, Listen)>>,
    pub(crate) reviewers: Table<String, Vec<Review>>,
}

/// Returns the name that a type goes by when it is a module's.
pub(crate) fn name_of<T>(module: &str) -> String {
    let path = type_name::<T>().split('<').next().unwrap_or_default();
    let name = path.rsplit("::").next().unwrap_or_default().to_snake_case();
    if module == crate::kernel::Kernel::NAME { name } else { format!("{module}.{name}") }
}

impl ByName {
    /// Returns the name of `T`. One that no module has exposed is put down to the module that is `running`, unless
    /// it is the kernel's. The kernel keeps some of its own from scripts, so that it may change them.
    pub(crate) fn name<T: Any>(&self, running: &str) -> Option<Cow<'_, str>> {
        match self.exposed.get(&TypeId::of::<T>()) {
            Some(exposed) => Some(exposed.name.as_str().into()),
            None if type_name::<T>().starts_with(concat!(env!("CARGO_CRATE_NAME"), "::")) => None,
            None => Some(name_of::<T>(running).into()),
        }
    }

    /// Returns the fields of an event or an attempt. It has none unless it has been exposed.
    pub(crate) fn fields(&self, world: &World, subject: &dyn Any) -> Value {
        let content = self.exposed.get(&subject.type_id()).and_then(|exposed| (exposed.read)(subject));
        match content.map_or(Value::Null, |content| to_json(world, content)) {
            Value::Null => json!({}),
            Value::Object(fields) if fields.keys().all(|key| !key.starts_with('$')) => fields.into(),
            other => json!({ "value": other }),
        }
    }
}

/// An attempt, as one who reviews it by name has it.
pub struct NamedAttempt<'a> {
    pub(crate) world: &'a World,
    pub(crate) attempt: &'a mut dyn Any,
}

impl NamedAttempt<'_> {
    /// Returns its fields as they are now.
    pub fn fields(&self) -> Value {
        self.world.hooks.by_name.fields(self.world, self.attempt)
    }

    /// Returns the fields that may be changed.
    pub fn adjustable(&self) -> Vec<&'static str> {
        let all = self.world.hooks.by_name.adjustable.get(&(*self.attempt).type_id());
        all.into_iter().flatten().map(|(field, _)| *field).collect()
    }

    /// Changes a field to a value in plain JSON, or says why it cannot be.
    pub fn set(&mut self, field: &str, value: Value) -> Result<(), String> {
        let all = self.world.hooks.by_name.adjustable.get(&(*self.attempt).type_id());
        let Some((_, adjust)) = all.into_iter().flatten().find(|(name, _)| *name == field) else {
            return Err(match self.adjustable().join("`, `") {
                none if none.is_empty() => format!("`{field}` cannot be changed, nor can any other field"),
                others => format!("`{field}` cannot be changed; only `{others}` can"),
            });
        };
        adjust(self.attempt, value).map_err(|error| format!("`{field}`: {error}"))
    }
}

/// Converts as `serde_json` would, except that it keeps what the names of the game's own types say.
fn to_json(world: &World, content: Content) -> Value {
    let data_to_json = |data| match data {
        Data::Unit => Value::Null,
        Data::NewType { value } => to_json(world, value),
        Data::Tuple { values } => values.into_iter().map(|value| to_json(world, value)).collect(),
        Data::Struct { fields } => {
            fields.into_iter().map(|(key, value)| (key, to_json(world, value))).collect()
        }
    };
    match content {
        Content::Struct(it) => tagged(world, &it.name, data_to_json(it.data)),
        Content::Enum(it) if it.data == Data::Unit => it.variant.into(),
        Content::Enum(it) => Value::from_iter([(it.variant, data_to_json(it.data))]),
        Content::Option(Some(value)) => to_json(world, *value),
        Content::Seq(values) | Content::Tuple(values) => data_to_json(Data::Tuple { values }),
        plain => serde_json::to_value(plain).unwrap_or_default(),
    }
}

fn tagged(world: &World, type_name: &str, value: Value) -> Value {
    match type_name {
        "ActorId" => json!({ "$player": value }),
        "CreatureId" => json!({ "$creature": value }),
        "ThingId" => json!({ "$thing": value }),
        "ItemId" => json!({ "$item": value }),
        "Vec3" => json!({ "$vector": value }),
        "Duration" => {
            json!(serde_json::from_value(value).ok().map(|span: std::time::Duration| span.as_secs_f64()))
        }
        "SpeciesId" => {
            let id = value.as_u64().map(|number| SpeciesId(number as usize));
            json!(world.creatures.all_species().find(|(known, _)| Some(*known) == id).map(|(_, it)| &it.id))
        }
        _ => value,
    }
}
