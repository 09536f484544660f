//! Luau's values as JSON, in which they are stored, passed between scripts, and given to the game.
//!
//! What JSON lacks is an object with one key: `{"$player": 3}`, `{"$vector": [1, 2, 3]}`, or for a table with keys that
//! are not plain text, `{"$pairs": [[key, value]]}`.

use lambeer_sim::serde_json::{Value as Json, json};
use lambeer_sim::{ActorId, CreatureId, ItemId, ThingId, Vec3};
use mlua::{LightUserData, Value};

use super::Sandbox;

/// A table that holds itself would otherwise have no bottom.
const MAX_DEPTH: usize = 16;

/// What converting one value costs, and how much text costs as much again.
const FUEL_PER_VALUE: usize = 3;
const BYTES_PER_FUEL: usize = 32;

/// What a handle stands for. Each has the name of its type, and its key in JSON.
const KINDS: [(&str, &str); 5] = [
    ("Player", "$player"),
    ("Creature", "$creature"),
    ("Thing", "$thing"),
    ("Item", "$item"),
    ("Client", "$client"),
];

/// A script's hold on something in the world, which may have gone since.
///
/// It is a light userdata whose address is made from the id. So two for one player are equal, and a table that has them
/// for keys is in the same order in every run.
#[derive(Clone, Copy)]
pub(crate) struct Handle {
    kind: usize,
    pub(crate) id: u64,
}

impl Handle {
    pub(crate) fn of(value: &Value) -> Option<Self> {
        let address = value.as_light_userdata()?.0.addr();
        Some(Self { kind: address % 8, id: address as u64 / 8 }).filter(|handle| handle.kind < KINDS.len())
    }

    /// Returns the name of its type, such as `Player`.
    pub(crate) fn kind(self) -> &'static str {
        KINDS[self.kind].0
    }
}

/// What a script gets as a handle or a vector.
pub(crate) trait Tagged: Copy {
    fn tagged(self) -> Json;
}

impl Tagged for ActorId {
    fn tagged(self) -> Json {
        json!({ "$player": self })
    }
}

impl Tagged for CreatureId {
    fn tagged(self) -> Json {
        json!({ "$creature": self })
    }
}

impl Tagged for ThingId {
    fn tagged(self) -> Json {
        json!({ "$thing": self })
    }
}

impl Tagged for ItemId {
    fn tagged(self) -> Json {
        json!({ "$item": self })
    }
}

impl Tagged for Vec3 {
    fn tagged(self) -> Json {
        json!({ "$vector": self })
    }
}

/// Returns the key and the value of an object that stands for something else.
pub(crate) fn tag_of(value: &Json) -> Option<(&str, &Json)> {
    let (key, inner) = value.as_object().filter(|object| object.len() == 1)?.iter().next()?;
    key.starts_with('$').then_some((key, inner))
}

/// Replaces each handle by its id, and each vector by a list.
pub(crate) fn untagged(value: &Json) -> Json {
    match (value, tag_of(value)) {
        (_, Some((_, inner))) => untagged(inner),
        (Json::Array(items), _) => items.iter().map(untagged).collect(),
        (Json::Object(fields), _) => fields.iter().map(|(key, value)| (key, untagged(value))).collect(),
        _ => value.clone(),
    }
}

/// Returns what to call a value's type in an error.
pub(crate) fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Integer(_) => "number",
        _ => Handle::of(value).map_or(value.type_name(), Handle::kind),
    }
}

impl Sandbox {
    pub(crate) fn to_luau(&self, value: &Json) -> Result<Value, String> {
        self.burn(FUEL_PER_VALUE)?;
        if let Some(tagged) = tag_of(value).map(|(tag, inner)| self.tagged_to_luau(tag, inner)).transpose()? {
            return Ok(tagged);
        }
        Ok(match value {
            Json::Null => Value::Nil,
            Json::Bool(flag) => Value::Boolean(*flag),
            Json::Number(number) => Value::Number(number.as_f64().unwrap_or_default()),
            Json::String(text) => self.text(text)?,
            Json::Array(items) => {
                let items: Result<Vec<_>, _> = items.iter().map(|item| self.to_luau(item)).collect();
                Value::Table(self.allocated(self.lua.create_sequence_from(items?))?)
            }
            Json::Object(fields) => {
                self.table(fields.iter().map(|(key, value)| Ok((self.text(key)?, self.to_luau(value)?))))?
            }
        })
    }

    fn tagged_to_luau(&self, tag: &str, inner: &Json) -> Result<Value, String> {
        if let Some((kind, id)) = KINDS.iter().position(|(_, key)| *key == tag).zip(inner.as_u64()) {
            let address = (id as usize).wrapping_mul(8) + kind;
            return Ok(Value::LightUserData(LightUserData(std::ptr::without_provenance_mut(address))));
        }
        let axis = |index| inner.get(index).and_then(Json::as_f64).unwrap_or_default() as f32;
        match (tag, inner) {
            ("$vector", _) => Ok(Value::Vector(mlua::Vector::new(axis(0), axis(1), axis(2)))),
            ("$pairs", Json::Array(pairs)) => {
                self.table(pairs.iter().map(|pair| Ok((self.to_luau(&pair[0])?, self.to_luau(&pair[1])?))))
            }
            _ => self.table([Ok((self.text(tag)?, self.to_luau(inner)?))].into_iter()),
        }
    }

    pub(super) fn text(&self, text: &str) -> Result<Value, String> {
        self.burn(text.len() / BYTES_PER_FUEL)?;
        self.allocated(self.lua.create_string(text)).map(Value::String)
    }

    fn table(&self, pairs: impl Iterator<Item = Result<(Value, Value), String>>) -> Result<Value, String> {
        let table = self.allocated(self.lua.create_table_with_capacity(0, pairs.size_hint().0))?;
        for pair in pairs {
            let (key, value) = pair?;
            if !key.is_nil() {
                self.allocated(table.raw_set(key, value))?;
            }
        }
        Ok(Value::Table(table))
    }

    /// Equal values give the same JSON, whatever order their keys were set in.
    pub(crate) fn to_json(&self, value: &Value) -> Result<Json, String> {
        self.to_json_within(value, MAX_DEPTH)
    }

    fn to_json_within(&self, value: &Value, depth: usize) -> Result<Json, String> {
        self.burn(FUEL_PER_VALUE)?;
        match value {
            Value::Nil => Ok(Json::Null),
            Value::Boolean(flag) => Ok((*flag).into()),
            Value::Integer(number) => Ok((*number).into()),
            Value::Number(number) if number.is_finite() => Ok((*number).into()),
            Value::Number(number) => Err(format!("{number} is not a finite number")),
            Value::String(text) => {
                self.burn(text.as_bytes().len() / BYTES_PER_FUEL)?;
                // Cutting a player's words by bytes is an easy slip, and should cost only that letter.
                Ok(text.to_string_lossy().into())
            }
            Value::Vector(it) => Some(Vec3::new(it.x(), it.y(), it.z()))
                .filter(|vector| vector.is_finite())
                .map(Vec3::tagged)
                .ok_or("a vector's parts must be finite".into()),
            Value::Table(_) if depth == 0 => {
                Err(format!("a table may not hold itself, or be nested more than {MAX_DEPTH} deep"))
            }
            Value::Table(table) => self.table_to_json(table, depth - 1),
            _ => match Handle::of(value) {
                Some(handle) => Ok(json!({ KINDS[handle.kind].1: handle.id })),
                None => Err(format!("a {} cannot be stored or passed on", value.type_name())),
            },
        }
    }

    fn table_to_json(&self, table: &mlua::Table, depth: usize) -> Result<Json, String> {
        // Keys that are tables would be met in an order of chance, and with them any other fault.
        self.check_order(table)?;
        let mut pairs = Vec::new();
        for pair in table.pairs::<Value, Value>() {
            let (key, value) = self.allocated(pair)?;
            pairs.push((self.to_json_within(&key, 0)?, self.to_json_within(&value, depth)?));
        }
        let length = pairs.len() as u64;
        if pairs.iter().all(|(key, _)| key.as_u64().is_some_and(|index| (1..=length).contains(&index))) {
            pairs.sort_by_key(|(key, _)| key.as_u64());
            return Ok(pairs.into_iter().map(|(_, value)| value).collect());
        }
        pairs.sort_by_cached_key(|(key, _)| key.to_string());
        if pairs.iter().all(|(key, _)| key.as_str().is_some_and(|key| !key.starts_with('$'))) {
            return Ok(pairs
                .into_iter()
                .map(|(key, value)| (key.as_str().unwrap_or_default().to_owned(), value))
                .collect());
        }
        Ok(json!({ "$pairs": pairs }))
    }
}
