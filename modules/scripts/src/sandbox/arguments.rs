//! Reading the arguments of a call of an API.

use std::ops::RangeInclusive;

use lambeer_configs::advice::reworded;
use lambeer_sim::Vec3;
use lambeer_sim::serde_json::Value as Json;
use mlua::{Function, Value};
use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;

use super::Sandbox;
use super::values::{Handle, type_of};

/// The arguments that have not been read yet. Each reader takes the name that the reference has for its argument.
pub(crate) struct Arguments<'a> {
    sandbox: &'a Sandbox,
    rest: std::vec::IntoIter<Value>,
}

fn wrong(name: &str, wanted: &str, value: &Value) -> String {
    format!("`{name}` must be {wanted}, not {}", type_of(value))
}

impl<'a> Arguments<'a> {
    pub(crate) fn new(sandbox: &'a Sandbox, values: Vec<Value>) -> Self {
        Self { sandbox, rest: values.into_iter() }
    }

    pub(crate) fn peek(&self) -> &Value {
        self.rest.as_slice().first().unwrap_or(&Value::Nil)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.rest.as_slice().is_empty()
    }

    pub(crate) fn any(&mut self) -> Value {
        self.rest.next().unwrap_or(Value::Nil)
    }

    /// Reads an argument that may be nil.
    pub(crate) fn optional<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, String>,
    ) -> Result<Option<T>, String> {
        if self.peek().is_nil() {
            self.any();
            return Ok(None);
        }
        read(self).map(Some)
    }

    pub(crate) fn json(&mut self) -> Result<Json, String> {
        let value = self.any();
        self.sandbox.to_json(&value)
    }

    pub(crate) fn text(&mut self, name: &str) -> Result<String, String> {
        match self.peek() {
            Value::String(_) => Ok(self.json()?.as_str().unwrap_or_default().to_owned()),
            other => Err(wrong(name, "a string", other)),
        }
    }

    pub(crate) fn number(&mut self, name: &str, range: RangeInclusive<f64>) -> Result<f64, String> {
        let number = match self.any() {
            Value::Integer(number) => number as f64,
            Value::Number(number) => number,
            other => return Err(wrong(name, "a number", &other)),
        };
        if !number.is_finite() && !range.contains(&number) {
            return Err(format!("`{name}` must be a finite number, not {number}"));
        }
        let refusal =
            || format!("`{name}` must be from {} to {}, not {number:?}", range.start(), range.end());
        range.contains(&number).then_some(number).ok_or_else(refusal)
    }

    pub(crate) fn whole(&mut self, name: &str, range: RangeInclusive<i32>) -> Result<i32, String> {
        let number = self.number(name, (*range.start()).into()..=(*range.end()).into())?;
        (number.fract() == 0.0)
            .then_some(number as i32)
            .ok_or_else(|| format!("`{name}` must be whole, not {number}"))
    }

    pub(crate) fn vector(&mut self, name: &str) -> Result<Vec3, String> {
        match self.any() {
            Value::Vector(it) => Some(Vec3::new(it.x(), it.y(), it.z()))
                .filter(|vector| vector.is_finite())
                .ok_or_else(|| format!("the parts of `{name}` must be finite")),
            other => Err(wrong(name, "a vector", &other)),
        }
    }

    pub(crate) fn function(&mut self, name: &str) -> Result<Function, String> {
        match self.any() {
            Value::Function(function) => Ok(function),
            other => Err(wrong(name, "a function", &other)),
        }
    }

    /// Returns the id in a handle of a kind such as `Player`.
    pub(crate) fn handle(&mut self, name: &str, kind: &str) -> Result<u64, String> {
        let value = self.any();
        let handle = Handle::of(&value).filter(|handle| handle.kind() == kind);
        handle.map(|handle| handle.id).ok_or_else(|| match name {
            "self" => "call it with a colon, and not with a dot".to_owned(),
            _ => wrong(name, &format!("a {kind}"), &value),
        })
    }

    /// Reads a table of named options.
    pub(crate) fn table<T: DeserializeOwned>(&mut self, name: &str) -> Result<T, String> {
        if !self.peek().is_table() {
            return Err(wrong(name, "a table", self.peek()));
        }
        serde_path_to_error::deserialize(self.json()?).map_err(|error| {
            let problem = reworded(error.inner().to_string());
            match error.path().iter().next_back() {
                Some(Segment::Map { key }) => format!("`{key}` in `{name}`: {problem}"),
                Some(Segment::Seq { index }) => {
                    format!("entry {} of a list in `{name}`: {problem}", index + 1)
                }
                _ => format!("`{name}`: {problem}"),
            }
        })
    }
}
