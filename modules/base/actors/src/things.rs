//! What stands or lies in the world and is not a body: beds, fires, corpses, dropped items.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Index;

use lambeer_motion::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Attachments, Table};

/// A thing's id, never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ThingId(pub u64);

impl fmt::Display for ThingId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// One thing. Its kind says which module gives it meaning.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Thing {
    id: ThingId,
    kind: String,
    /// Its base.
    pub position: Vec3,
    /// Which way it faces.
    pub yaw_degrees: f32,
    /// Modules' data.
    #[serde(default, skip_serializing_if = "Attachments::is_empty")]
    pub data: Attachments,
}

impl Thing {
    /// Its id.
    pub fn id(&self) -> ThingId {
        self.id
    }

    /// Its kind, such as `bed`.
    pub fn kind(&self) -> &str {
        &self.kind
    }
}

/// Every thing. The table notes which were touched, so that idle ones cost nothing.
#[derive(Debug, Default)]
pub struct Things {
    rows: Table<ThingId, Thing>,
    by_kind: Table<String, BTreeSet<ThingId>>,
    last_id: u64,
    unsaved: BTreeSet<ThingId>,
    unpublished: BTreeSet<ThingId>,
}

impl Things {
    /// Makes a thing.
    pub fn spawn(&mut self, kind: &str, position: Vec3, yaw_degrees: f32) -> ThingId {
        let id = ThingId(self.last_id + 1);
        self.insert(Thing { id, kind: kind.to_owned(), position, yaw_degrees, data: Attachments::default() });
        self.touch(id);
        id
    }

    /// One thing, if it still exists.
    pub fn get(&self, id: ThingId) -> Option<&Thing> {
        self.rows.get(&id)
    }

    /// One thing, to change.
    pub fn edit(&mut self, id: ThingId) -> Option<&mut Thing> {
        self.touch(id);
        self.rows.get_mut(&id)
    }

    /// Every thing.
    pub fn all(&self) -> impl ExactSizeIterator<Item = &Thing> {
        self.rows.values()
    }

    /// The things of one kind, oldest first.
    pub fn of_kind(&self, kind: &str) -> impl Iterator<Item = &Thing> + use<'_> {
        self.by_kind.get(kind).into_iter().flatten().map(|id| &self.rows[id])
    }

    /// Removes a thing.
    #[doc(hidden)]
    pub fn remove(&mut self, id: ThingId) {
        if let Some(thing) = self.rows.swap_remove(&id) {
            self.by_kind[&thing.kind].remove(&id);
            self.touch(id);
        }
    }

    /// Adds a loaded thing.
    #[doc(hidden)]
    pub fn insert(&mut self, thing: Thing) {
        self.reserve_ids(thing.id.0);
        self.by_kind.entry(thing.kind.clone()).or_default().insert(thing.id);
        self.unpublished.insert(thing.id);
        self.rows.insert(thing.id, thing);
    }

    /// Marks the ids up to `last` as used, and returns the last used one.
    #[doc(hidden)]
    pub fn reserve_ids(&mut self, last: u64) -> u64 {
        self.last_id = self.last_id.max(last);
        self.last_id
    }

    /// The things changed or removed since the last checkpoint.
    #[doc(hidden)]
    pub fn take_unsaved(&mut self) -> BTreeSet<ThingId> {
        std::mem::take(&mut self.unsaved)
    }

    /// The things changed or removed since the last frame.
    #[doc(hidden)]
    pub fn take_unpublished(&mut self) -> BTreeSet<ThingId> {
        std::mem::take(&mut self.unpublished)
    }

    fn touch(&mut self, id: ThingId) {
        self.unsaved.insert(id);
        self.unpublished.insert(id);
    }
}

impl Index<ThingId> for Things {
    type Output = Thing;

    fn index(&self, id: ThingId) -> &Thing {
        &self.rows[&id]
    }
}
