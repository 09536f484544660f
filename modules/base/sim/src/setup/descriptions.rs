//! How a module describes itself, so that clients which have never heard of it can show it.

use std::collections::BTreeMap;

use lambeer_wire::descriptions::{Colour, FieldDescription, Progress};
use serde::Deserialize;
use serde_json::Value;

use super::Setup;
use crate::hooks::{NameKind, ReadField};
use crate::rules::{Bounded, RuleError, slip_for, suggest};
use crate::{Actor, Item, Thing, World};

/// How a kind of thing looks, as an entry in the `things` table of a rule file.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ThingStyle {
    label: String,
    #[serde(default)]
    description: String,
    #[serde(default)]
    shape: Shape,
    /// Its width, height and length.
    size_m: [Bounded<0, 100>; 3],
    colour: Colour,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Shape {
    #[default]
    Box,
    Round,
}

/// A named piece of a module's state. Any client can read it as JSON, and shows it if it has words.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    key: &'static str,
    text: Option<&'static str>,
    with_inventory: bool,
}

impl Field {
    /// Makes a field that players read as `text`, in which `{}` stands for the value: `Field::new("dose", "Dose {}")`.
    pub const fn new(key: &'static str, text: &'static str) -> Self {
        Self { key, text: Some(text), with_inventory: false }
    }

    /// Makes a field that is only for programs, such as a front end that draws the module specially.
    pub const fn hidden(key: &'static str) -> Self {
        Self { key, text: None, with_inventory: false }
    }

    /// Has a field of the player shown beside their inventory, and not always on the screen.
    pub const fn with_inventory(self) -> Self {
        Self { with_inventory: true, ..self }
    }
}

/// Describing things, refusals and state. A field that reads as `None` is left out.
impl<M: 'static> Setup<'_, M> {
    /// Says how the module's [kinds of thing](Setup::thing_kind) look, from the `things` table of its rule file.
    /// Declare the kinds first. One that is left out is drawn as a grey box.
    pub fn thing_styles(&mut self, styles: &BTreeMap<String, ThingStyle>) -> Result<(), RuleError> {
        for (kind, style) in styles {
            let described = self.hooks.descriptions.things.get_mut(kind);
            let Some(described) = described.filter(|_| self.thing_kinds.contains(kind)) else {
                let advice = suggest(kind, self.thing_kinds.iter().map(String::as_str));
                let problem = format!("the module `{}` has no such kind of thing{advice}", self.name);
                return Err(self.bad_rule(&format!("things.{kind}"), problem));
            };
            described.label.clone_from(&style.label);
            described.description.clone_from(&style.description);
            described.shape = ["box", "round"][style.shape as usize].into();
            described.size_m = style.size_m.map(|metres| metres.f32());
            described.colour = style.colour;
            self.hooks.styled_things.push(kind.clone());
        }
        Ok(())
    }

    /// Gives a sentence for each reason that the module refuses with, from the `refusals` table of its rule file.
    /// A good one names the remedy. A reason that it leaves out takes another module's sentence, if there is one.
    pub fn refusals(&mut self, sentences: &BTreeMap<String, String>) {
        self.hooks.sentences.entry(self.name).or_default().extend(sentences.clone());
        let built_in = self.rules.default_keys(self.name, "refusals");
        for (reason, sentence) in sentences {
            // A host may give this module its own sentence for a shared reason, which is no slip.
            let is_shared = self.hooks.descriptions.reasons.contains_key(reason);
            if let Some(meant) = slip_for(reason, built_in.iter().map(String::as_str)).filter(|_| !is_shared)
            {
                let problem = format!("nothing is refused for this reason; did you mean `{meant}`?");
                self.doubt(self.bad_rule(&format!("refusals.{reason}"), problem));
            }
            self.hooks.descriptions.reasons.entry(reason.clone()).or_insert_with(|| sentence.clone());
        }
    }

    /// Shows clients and admins a zone that the map does not have. It takes the colour of the effect of its kind.
    pub fn zone(&mut self, name: &str, zone: crate::Zone) {
        self.hooks.zones.push((name.to_owned(), zone));
    }

    /// Shows every player a field of the world. It is read on every frame, and sent when it changes.
    pub fn world_field<V: Into<Value>>(
        &mut self,
        field: Field,
        read: impl Fn(&M, &World) -> Option<V> + 'static,
    ) {
        let read = self.field(field, move |module, world, ()| read(module, world));
        self.hooks.fields.world.push(read);
    }

    /// Shows each player a field of their own, which nobody else sees. It is read whenever they act, and otherwise
    /// once in 16 frames. Round a value that creeps, or it is sent every time.
    pub fn player_field<V: Into<Value>>(
        &mut self,
        field: Field,
        read: impl Fn(&M, &World, &Actor) -> Option<V> + 'static,
    ) {
        let read = self.field(field, read);
        self.hooks.fields.player.push(read);
    }

    /// Shows a field of a body to the other players in range. It is read as [public state](Setup::public_state) is.
    pub fn body_field<V: Into<Value>>(
        &mut self,
        field: Field,
        read: impl Fn(&M, &World, &Actor) -> Option<V> + 'static,
    ) {
        let read = self.field(field, read);
        self.hooks.fields.body.push(read);
    }

    /// Shows a field of a thing to the players in range, and to admins. It is read again when the thing is edited.
    pub fn thing_field<V: Into<Value>>(
        &mut self,
        field: Field,
        read: impl Fn(&M, &World, &Thing) -> Option<V> + 'static,
    ) {
        let read = self.field(field, read);
        self.hooks.fields.thing.push(read);
    }

    /// Shows a field of an item to whoever carries or loots it. It is read again when any of its holder's items change.
    pub fn item_field<V: Into<Value>>(
        &mut self,
        field: Field,
        read: impl Fn(&M, &World, &Item) -> Option<V> + 'static,
    ) {
        let read = self.field(field, read);
        self.hooks.fields.item.push(read);
    }

    /// Shows a player how far their timed work has come. If several modules answer, the first is shown.
    pub fn progress(&mut self, read: impl Fn(&M, &World, &Actor) -> Option<Progress> + 'static) {
        let module = self.later();
        self.hooks.progress.push(Box::new(move |world, actor| read(&module.get(), world, actor)));
    }

    fn field<Subject, V: Into<Value>>(
        &mut self,
        field: Field,
        read: impl Fn(&M, &World, &Subject) -> Option<V> + 'static,
    ) -> ReadField<Subject> {
        let mut described = FieldDescription::default();
        described.text = field.text.unwrap_or_default().to_owned();
        described.with_inventory = field.with_inventory;
        // Clients find the words by key alone, so a key can be used twice only with the same words.
        if field.text.is_some() && self.hooks.descriptions.fields.get(field.key) != Some(&described) {
            self.hooks.names.take(NameKind::Field, field.key, self.name);
            self.hooks.descriptions.fields.insert(field.key.to_owned(), described);
        }
        let module = self.later();
        (field.key, Box::new(move |world, subject| read(&module.get(), world, subject).map(Into::into)))
    }
}
