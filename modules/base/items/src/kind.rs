//! The catalogue: what each kind of item is like.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Deref;

use arrayvec::ArrayString;
use lambeer_actors::Table;
use lambeer_wire::messages::Slot;
use serde::{Deserialize, Serialize};

const PREFIX: &str = "Item.";

/// A short id, held inline: of a kind, a compartment, a tag or a cause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Name(ArrayString<28>);

impl From<&str> for Name {
    /// Cuts `text` short if need be.
    fn from(text: &str) -> Self {
        let mut name = ArrayString::new();
        name.push_str(&text[..text.floor_char_boundary(name.capacity())]);
        Self(name)
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self)
    }
}

/// One kind of item, as a rule file describes it.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Kind {
    /// Its name for players.
    pub label: String,
    /// What it is for, if its name does not say.
    #[serde(default)]
    pub description: String,
    /// The kind of thing that it becomes when a player sets it down, such as `bed`.
    #[serde(default)]
    pub places: Option<String>,
    /// The weight of one, empty.
    pub kg: f64,
    /// The room that a stack takes in a container.
    #[serde(default = "one")]
    pub size: u32,
    /// The most in one stack.
    #[serde(default = "one")]
    pub stack: u32,
    /// Whether holding it takes both hands.
    #[serde(default)]
    pub two_handed: bool,
    /// The slot in which it is worn.
    #[serde(default)]
    pub worn: Option<Slot>,
    /// Whether it can be slung on the back.
    #[serde(default)]
    pub slung: bool,
    /// Whether it exists only inside a compartment that takes its tag.
    #[serde(default)]
    pub liquid: bool,
    /// Whether it can only be held, and never stowed.
    #[serde(default)]
    pub bulky: bool,
    /// Whether it cannot be picked up at all.
    #[serde(default)]
    pub fixed: bool,
    /// What compartments know it by.
    #[serde(default)]
    pub tag: Option<Name>,
    /// The spaces inside it, such as a bag's or a magazine's, by name.
    #[serde(default)]
    pub holds: BTreeMap<Name, Compartment>,
    /// What a new one has inside: by compartment, a kind and a count.
    #[serde(default)]
    pub comes_with: BTreeMap<Name, (Name, u32)>,
}

fn one() -> u32 {
    1
}

/// A space inside an item.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Compartment {
    /// With `takes`, how many of those fit; without, the total size of the stacks that do.
    pub room: u32,
    /// The tag of all that it holds. Such a compartment is worked by rules, and not by hand.
    #[serde(default)]
    pub takes: Option<Name>,
}

impl Kind {
    /// Returns the weight of one, in whole grams, so that sums are exact.
    pub fn grams(&self) -> u64 {
        (self.kg * 1000.0).round() as u64
    }

    /// Returns its compartment that holds anything, if it is a bag.
    pub fn bag(&self) -> Option<Name> {
        self.holds.iter().find(|(_, compartment)| compartment.takes.is_none()).map(|(name, _)| *name)
    }

    fn fault(&self) -> Option<(&'static str, &'static str)> {
        let bags = self.holds.values().filter(|space| space.takes.is_none()).count();
        let faults = [
            (bags > 1, "holds", "only one compartment may be without `takes`"),
            (!(0.0..=1000.0).contains(&self.kg), "kg", "must be from 0 to 1000"),
            (!(1..=1000).contains(&self.size), "size", "must be from 1 to 1000"),
            (!(1..=10_000).contains(&self.stack), "stack", "must be from 1 to 10000"),
            (self.stack > 1 && !self.holds.is_empty(), "stack", "an item that holds others cannot stack"),
            (self.worn.is_some_and(|slot| !slot.is_worn()), "worn", "is not a slot for clothing"),
            (self.liquid && self.tag.is_none(), "liquid", "a liquid needs a tag"),
            (self.holds.values().any(|space| space.room > 1000), "holds", "room must be 1000 at most"),
        ];
        faults.into_iter().find(|(faulty, ..)| *faulty).map(|(_, key, problem)| (key, problem))
    }
}

/// Every kind, by its id without the `Item.` prefix.
#[derive(Clone, Debug, Default)]
pub struct Kinds {
    rows: Table<Name, Kind>,
    /// Each id, by its spelling in lower case.
    ids: Table<String, Name>,
    /// The room in every body's pockets.
    pub pocket_room: u32,
    /// The largest size that a quick slot takes.
    pub quick_size: u32,
}

impl Kinds {
    /// Adds kinds, in place of any that have the same ids. An error gives the key at fault and the problem.
    pub fn add(&mut self, kinds: &BTreeMap<Name, Kind>) -> Result<(), (String, String)> {
        for (id, kind) in kinds {
            if id.is_empty() || !id.chars().all(|c| c.is_ascii_alphanumeric()) {
                return Err((id.to_string(), "an id is letters and digits".into()));
            }
            if let Some(other) = self.find(id).filter(|other| other != id) {
                return Err((
                    id.to_string(),
                    format!("ids ignore case, and there is an item `{other}` already"),
                ));
            }
            if let Some((key, problem)) = kind.fault() {
                return Err((format!("{id}.{key}"), problem.into()));
            }
            self.rows.insert(*id, kind.clone());
            self.ids.insert(id.to_ascii_lowercase(), *id);
        }
        // An earlier kind may come with one that has just been replaced.
        for (id, kind) in &self.rows {
            for (space, (inner, count)) in &kind.comes_with {
                let fits = kind.holds.get(space).zip(self.get(*inner)).is_some_and(|(space, inner)| {
                    space.takes.is_some()
                        && space.takes == inner.tag
                        && (1..=space.room.min(inner.stack)).contains(count)
                });
                let nested = |kind: &Kind| {
                    kind.comes_with
                        .values()
                        .any(|(inner, _)| self.get(*inner).is_none_or(|inner| !inner.comes_with.is_empty()))
                };
                // Two levels are a loaded magazine in a gun. More could go round in a circle.
                if !fits || self.get(*inner).is_some_and(nested) {
                    return Err(if kinds.contains_key(id) {
                        (format!("{id}.comes_with.{space}"), format!("{count} of `{inner}` cannot go there"))
                    } else {
                        (
                            inner.to_string(),
                            format!("`{id}` comes with {count} of these, which no longer fit"),
                        )
                    });
                }
            }
        }
        Ok(())
    }

    /// Returns the kind with exactly this id.
    pub fn get(&self, id: Name) -> Option<&Kind> {
        self.rows.get(&id)
    }

    /// Returns its number on the wire.
    pub fn number(&self, id: Name) -> Option<u16> {
        self.rows.get_index_of(&id).and_then(|index| index.try_into().ok())
    }

    /// Returns the id that a person means: in any case, with or without `Item.`.
    pub fn find(&self, typed: &str) -> Option<Name> {
        let bare =
            typed.split_at_checked(PREFIX.len()).filter(|(prefix, _)| prefix.eq_ignore_ascii_case(PREFIX));
        self.ids.get(&bare.map_or(typed, |(_, bare)| bare).to_ascii_lowercase()).copied()
    }

    /// Returns an id as admins and clients see it.
    pub fn full_id(id: Name) -> String {
        format!("{PREFIX}{id}")
    }

    /// Returns every kind, in the order of their numbers.
    pub fn iter(&self) -> impl Iterator<Item = (&Name, &Kind)> {
        self.rows.iter()
    }
}
