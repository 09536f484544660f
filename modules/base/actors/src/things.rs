//! What stands or lies in the world and is not a body: beds, fires, corpses, dropped items.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Index;
use std::time::Duration;

use lambeer_motion::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Attachments, Table};

/// The side of the squares by which things are found near a point.
const CELL_M: f32 = 16.0;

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
    position: Vec3,
    made_at: Duration,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_hidden: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    due_at: Option<Duration>,
    /// What the map says of its site, such as which loot belongs there.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub tag: String,
    /// Which way it faces.
    pub yaw_degrees: f32,
    /// Whatever modules keep on it, which is saved with it.
    #[serde(default, skip_serializing_if = "Attachments::is_empty")]
    pub data: Attachments,
}

impl Thing {
    /// Returns its id, which is never reused.
    pub fn id(&self) -> ThingId {
        self.id
    }

    /// Returns where its base is.
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// Returns the world time at which it was made.
    pub fn made_at(&self) -> Duration {
        self.made_at
    }

    /// Returns whether it is [out of play](Things::hide).
    pub fn is_hidden(&self) -> bool {
        self.is_hidden
    }

    /// Returns the world time for which it is [scheduled](Things::schedule).
    pub fn due_at(&self) -> Option<Duration> {
        self.due_at
    }

    /// Returns its kind, such as `bed`.
    pub fn kind(&self) -> &str {
        &self.kind
    }
}

/// The things of one kind. Each kind is found apart, so that a heap of corpses slows no search for a fire.
#[derive(Debug, Default)]
struct OfKind {
    ids: BTreeSet<ThingId>,
    by_cell: Table<[i32; 2], Vec<ThingId>>,
}

/// Every thing. The table notes which were touched, so that idle ones cost nothing.
#[derive(Debug, Default)]
pub struct Things {
    rows: Table<ThingId, Thing>,
    by_kind: Table<String, OfKind>,

    last_id: u64,
    /// The things that are scheduled, soonest first.
    due: BTreeSet<(Duration, ThingId)>,
    unsaved: BTreeSet<ThingId>,
    unpublished: BTreeSet<ThingId>,
    /// The vehicles that have been driven since the last frame.
    driven: BTreeSet<ThingId>,
}

impl Things {
    /// Returns the thing with this id, if it still exists.
    pub fn get(&self, id: ThingId) -> Option<&Thing> {
        self.rows.get(&id)
    }

    /// Returns a thing to change, and marks it to be saved and replicated again.
    pub fn edit(&mut self, id: ThingId) -> Option<&mut Thing> {
        self.rows.contains_key(&id).then(|| self.touch(id));
        self.rows.get_mut(&id)
    }

    /// Returns every thing.
    pub fn all(&self) -> impl ExactSizeIterator<Item = &Thing> {
        self.rows.values()
    }

    /// Returns the things of one kind, oldest first.
    pub fn of_kind(&self, kind: &str) -> impl Iterator<Item = &Thing> + use<'_> {
        self.ids_of_kind(kind).map(|id| &self.rows[&id])
    }

    /// Returns only the ids of the things of a kind, which is quicker than reading the things.
    pub fn ids_of_kind(&self, kind: &str) -> impl Iterator<Item = ThingId> + use<'_> {
        self.by_kind.get(kind).into_iter().flat_map(|kind| &kind.ids).copied()
    }

    /// Returns how many things there are of one kind.
    pub fn count_of_kind(&self, kind: &str) -> usize {
        self.by_kind.get(kind).map_or(0, |kind| kind.ids.len())
    }

    /// Returns the things of one kind within `radius_m` of a point, without the hidden ones.
    pub fn near(&self, kind: &str, center: Vec3, radius_m: f32) -> impl Iterator<Item = &Thing> + use<'_> {
        let kind = self.by_kind.get(kind);
        let [left, back] = cell(center - radius_m);
        let [right, front] = cell(center + radius_m);
        let cells =
            (left..=right).flat_map(move |x| (back..=front).filter_map(move |z| kind?.by_cell.get(&[x, z])));
        cells
            .flatten()
            .map(|id| &self.rows[id])
            .filter(move |thing| !thing.is_hidden && thing.position.distance(center) <= radius_m)
    }

    /// Moves a thing.
    pub fn move_to(&mut self, id: ThingId, position: Vec3) {
        if let Some(thing) = self.take(id) {
            self.insert(Thing { position, ..thing });
        }
    }

    /// Moves a vehicle by a step, and returns its data to change. Clients get its new place, but it is not described to them
    /// again, which would take much longer than the step.
    #[doc(hidden)]
    pub fn drive_to(&mut self, id: ThingId, position: Vec3, yaw_degrees: f32) -> Option<&mut Attachments> {
        let thing = self.rows.get_mut(&id)?;
        let [from, to] = [thing.position, position].map(cell);
        if from != to {
            let by_cell = &mut self.by_kind[&thing.kind].by_cell;
            by_cell[&from].retain(|other| *other != id);
            by_cell.entry(to).or_default().push(id);
        }
        thing.position = position;
        thing.yaw_degrees = yaw_degrees;
        self.unsaved.insert(id);
        self.driven.insert(id);
        Some(&mut thing.data)
    }

    /// Takes a thing out of play with all that is in it, or brings it back. No player sees or reaches a hidden one.
    pub fn hide(&mut self, id: ThingId, is_hidden: bool) {
        if let Some(thing) = self.edit(id) {
            thing.is_hidden = is_hidden;
        }
    }

    /// Has a thing come due at a world time, in place of any earlier one, or with `None` not at all. The time is saved,
    /// and waiting for it costs nothing.
    pub fn schedule(&mut self, id: ThingId, due_at: Option<Duration>) {
        let Some(thing) = self.edit(id) else { return };
        if let Some(earlier) = std::mem::replace(&mut thing.due_at, due_at) {
            self.due.remove(&(earlier, id));
        }
        self.due.extend(due_at.map(|at| (at, id)));
    }

    fn take(&mut self, id: ThingId) -> Option<Thing> {
        let thing = self.rows.swap_remove(&id)?;
        let kind = &mut self.by_kind[&thing.kind];
        kind.ids.remove(&id);
        if let Some(at) = thing.due_at {
            self.due.remove(&(at, id));
        }
        kind.by_cell[&cell(thing.position)].retain(|other| *other != id);
        self.touch(id);
        Some(thing)
    }

    fn touch(&mut self, id: ThingId) {
        self.unsaved.insert(id);
        self.unpublished.insert(id);
    }
}

fn cell(point: Vec3) -> [i32; 2] {
    [point.x, point.z].map(|at| (at / CELL_M).floor() as i32)
}

impl Index<ThingId> for Things {
    type Output = Thing;

    fn index(&self, id: ThingId) -> &Thing {
        &self.rows[&id]
    }
}

/// How the kernel makes, removes, saves and publishes things.
#[easy_ext::ext(ThingsInternals)]
pub impl Things {
    /// Makes a thing.
    fn spawn(&mut self, kind: &str, position: Vec3, yaw_degrees: f32, made_at: Duration) -> ThingId {
        let id = ThingId(self.last_id + 1);
        self.insert(Thing {
            id,
            kind: kind.to_owned(),
            position,
            made_at,
            is_hidden: false,
            due_at: None,
            tag: String::new(),
            yaw_degrees,
            data: Attachments::default(),
        });
        self.touch(id);
        id
    }

    /// Removes a thing.
    fn remove(&mut self, id: ThingId) {
        self.take(id);
    }

    /// Adds a loaded thing.
    fn insert(&mut self, thing: Thing) {
        self.reserve_ids(thing.id.0);
        let kind = self.by_kind.entry(thing.kind.clone()).or_default();
        kind.ids.insert(thing.id);
        kind.by_cell.entry(cell(thing.position)).or_default().push(thing.id);
        self.due.extend(thing.due_at.map(|at| (at, thing.id)));
        self.unpublished.insert(thing.id);
        self.rows.insert(thing.id, thing);
    }

    /// Marks the ids up to `last` as used, and returns the last used one.
    fn reserve_ids(&mut self, last: u64) -> u64 {
        self.last_id = self.last_id.max(last);
        self.last_id
    }

    /// Returns the things changed or removed since the last checkpoint.
    fn take_unsaved(&mut self) -> BTreeSet<ThingId> {
        std::mem::take(&mut self.unsaved)
    }

    /// Takes the thing that has been due for longest off the list. It keeps its time until that is cleared.
    fn pop_due(&mut self, now: Duration) -> Option<ThingId> {
        self.due.first().filter(|(at, _)| *at <= now)?;
        self.due.pop_first().map(|(_, id)| id)
    }

    /// Has every thing described to clients afresh.
    fn republish(&mut self) {
        self.unpublished.extend(self.rows.keys());
    }

    /// Returns the vehicles that have been driven since the last frame.
    fn take_driven(&mut self) -> BTreeSet<ThingId> {
        std::mem::take(&mut self.driven)
    }

    /// Returns the things changed or removed since the last frame.
    fn take_unpublished(&mut self) -> BTreeSet<ThingId> {
        std::mem::take(&mut self.unpublished)
    }
}
