//! A world as records, for a host to store.
//!
//! A checkpoint holds everything that changed up to one moment, players and world together. Saving
//! them apart is how games come to duplicate items.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use lambeer_actors::SavedCreatures;
use lambeer_items::{Ledger, Totals};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::hooks::Hooks;
use crate::host::prelude::*;
use crate::structures::StructureId;
use crate::world::SavedStructure;
use crate::{Actor, Attachments, Blueprint, Item, Items, Map, Notes, Place, Thing, World};

/// What a record is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Table {
    /// The one record of time, the map, the ledger's totals, saved creatures and modules' world data.
    World,
    /// It has a row for each player, online or not.
    Actors,
    /// It has a row for each thing.
    Things,
    /// It has a row for each stack of items.
    Items,
    /// The ledger's recent entries.
    Ledger,
    /// It has a row for each of the modules' notes.
    Notes,
    /// It has a row for each structure, with all of its pieces.
    Structures,
}

impl Table {
    /// Lists every table, so that a store can make and read them all.
    pub const ALL: &[Table] =
        &[Self::World, Self::Actors, Self::Things, Self::Items, Self::Ledger, Self::Notes, Self::Structures];

    /// Returns the name in lower case.
    pub fn name(self) -> &'static str {
        ["world", "actors", "things", "items", "ledger", "notes", "structures"][self as usize]
    }
}

/// One row of a saved world.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// The table that it is stored in.
    pub table: Table,
    /// Its key within that table.
    pub id: u64,
    /// Its contents; none if it is to be deleted.
    pub json: Option<String>,
}

impl Record {
    /// Makes a record that was stored.
    pub fn stored(table: Table, id: u64, json: String) -> Self {
        Self { table, id, json: Some(json) }
    }

    fn of(table: Table, id: u64, value: Option<&impl Serialize>) -> Self {
        Self {
            table,
            id,
            json: value.map(|value| serde_json::to_string(value).expect("state is expressible as JSON")),
        }
    }

    fn read<T: DeserializeOwned>(&self) -> Result<T, String> {
        serde_json::from_str(self.json.as_deref().unwrap_or_default()).map_err(|error| self.fault(error))
    }

    /// A record under another's key would never be replaced, and could hide the one that is.
    fn check_id(&self, id: u64) -> Result<(), String> {
        if id == self.id { Ok(()) } else { Err(self.fault(format!("it is damaged: it holds number {id}"))) }
    }

    fn fault(&self, cause: impl std::fmt::Display) -> String {
        format!("record {} of `{}`: {cause}", self.id, self.table.name())
    }
}

/// A saved world in memory.
#[derive(Default)]
pub struct Stored(BTreeMap<(Table, u64), Record>);

impl Stored {
    /// Lays a checkpoint over it, as a store does.
    pub fn apply(&mut self, changes: impl IntoIterator<Item = Record>) {
        for record in changes {
            match record.json {
                Some(_) => self.0.insert((record.table, record.id), record),
                None => self.0.remove(&(record.table, record.id)),
            };
        }
    }

    /// Returns its records, in the order in which a world is opened.
    pub fn into_records(self) -> Vec<Record> {
        self.0.into_values().collect()
    }
}

/// What a world was made from.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Origin {
    map: String,
    pub(crate) map_hash: [u8; 32],
    /// The kinds of thing whose sites on the map have ever been filled.
    #[serde(rename = "furnished")]
    pub(crate) populated_kinds: BTreeSet<String>,
    /// The seed that a wipe gave this world, in place of the one in the settings. It is kept here so that a backup
    /// takes it along.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) seed: Option<u64>,
}

impl Origin {
    pub(crate) fn new(map: &str, map_hash: [u8; 32]) -> Self {
        Self { map: map.to_owned(), map_hash, populated_kinds: BTreeSet::new(), seed: None }
    }

    /// Returns the origin of a new world on a map.
    pub(crate) fn of(map: &Map) -> Self {
        Self::new(&map.name, lambeer_wire::map_hash(&map.geometry.encode()))
    }

    /// Returns the origin of this world once it has been put on the ground of `fresh`.
    pub(crate) fn moved_to(self, fresh: Self) -> Self {
        Self { map: fresh.map, map_hash: fresh.map_hash, ..self }
    }
}

/// The record of [`Table::World`].
#[derive(Serialize, Deserialize)]
struct Header {
    time: Duration,
    origin: Origin,
    /// With the ledger's totals, these show if a row has gone missing.
    actors: usize,
    things: usize,
    #[serde(default)]
    notes: usize,
    #[serde(default)]
    secret: Option<u64>,
    last_thing: u64,
    #[serde(default)]
    structures: usize,
    #[serde(default)]
    last_structure: u32,
    ledger: Totals,
    #[serde(default, skip_serializing_if = "SavedCreatures::is_empty")]
    creatures: SavedCreatures,
    data: Attachments,
}

pub(crate) fn checkpoint(world: &mut World, origin: &Origin) -> Vec<Record> {
    let unsaved = std::mem::take(&mut world.registry.unsaved).into_iter();
    let structures =
        unsaved.map(|id| Record::of(Table::Structures, id.0.into(), world.saved_structure(id).as_ref()));
    let structures: Vec<_> = structures.collect();
    let World { actors, things, items, notes, .. } = world;
    let (changed_items, ledger) = items.take_unsaved();
    let mut records: Vec<_> =
        ledger.take_unsaved().map(|(serial, entry)| Record::of(Table::Ledger, serial, entry)).collect();
    records.extend(changed_items.into_iter().map(|id| Record::of(Table::Items, id.0, items.get(id))));
    records.extend(
        actors.take_unsaved().into_iter().map(|id| Record::of(Table::Actors, id.0.into(), actors.get(id))),
    );
    records
        .extend(things.take_unsaved().into_iter().map(|id| Record::of(Table::Things, id.0, things.get(id))));
    records.extend(notes.take_unsaved().into_iter().map(|id| Record::of(Table::Notes, id, notes.row(id))));
    records.extend(structures);
    notes.pack_idle();
    let last_thing = things.reserve_ids(0);
    let header = Header {
        time: world.clock.now(),
        origin: origin.clone(),
        actors: actors.all().len(),
        things: things.all().len(),
        notes: notes.count(),
        secret: Some(world.secret),
        last_thing,
        structures: world.registry.titles.len(),
        last_structure: world.registry.last_id,
        ledger: items.ledger().totals().clone(),
        creatures: world.creatures.save(),
        data: world.data.clone(),
    };
    records.push(Record::of(Table::World, 0, Some(&header)));
    records
}

/// Reads a world's own record, if it was made on the ground of `fresh`.
fn header_on(fresh: &Origin, record: &Record) -> Result<Header, String> {
    let header: Header = record.read()?;
    if header.origin.map_hash != fresh.map_hash {
        let accept = "run `lambeer-server map accept` with the same flags";
        let [old, new] = [&header.origin.map, &fresh.map];
        // Another name more often means a forgotten flag than a wish to move the world.
        let advice = match old == new {
            true => format!(
                "set world.seed back, and undo any change to a map folder's heights or solids; or to keep the new ground, {accept}"
            ),
            false => format!("set world.map back; or to move the world onto `{new}`, {accept}"),
        };
        return Err(format!(
            "it was made on the map `{old}`, and the ground of `{new}` is not the same: {advice}"
        ));
    }
    Ok(header)
}

/// Returns the seed that a wipe gave the world whose [own record](Table::World) this is, if one did.
pub fn own_seed(record: &Record) -> Option<u64> {
    record.read::<Header>().ok()?.origin.seed
}

/// Returns the name of the map that the world whose [own record](Table::World) this is was made on.
pub fn map_name(record: &Record) -> Option<String> {
    Some(record.read::<Header>().ok()?.origin.map)
}

/// Returns the secret from which the world whose [own record](Table::World) this is generates its layers.
pub fn secret(record: &Record) -> Option<u64> {
    record.read::<Header>().ok()?.secret
}

/// Returns whether the world whose [own record](Table::World) this is was made on the ground of `map`,
/// unless the record cannot be read.
pub fn is_on(map: &Map, record: &Record) -> Option<bool> {
    Some(record.read::<Header>().ok()?.origin.map_hash == Origin::of(map).map_hash)
}

pub(crate) fn check_ground(fresh: &Origin, record: &Record) -> Result<(), String> {
    header_on(fresh, record).map(drop)
}

/// Opens a world, whole or not at all. Its own record must come first, and each table's in the order of their ids.
/// It must have been made on the ground of `fresh`, if that is given.
pub(crate) fn load(
    blueprint: &Blueprint,
    hooks: Hooks,
    fresh: Option<&Origin>,
    mut records: impl Iterator<Item = Record>,
) -> Result<(World, Origin), String> {
    let record =
        records.next().filter(|record| record.table == Table::World).ok_or("it has no world record")?;
    let header = fresh.map_or_else(|| record.read(), |fresh| header_on(fresh, &record))?;
    let mut world = World::new(blueprint, hooks, header.time);
    let hooks = world.hooks.clone();
    world.secret = header.secret.unwrap_or(world.secret);
    world.data = header.data;
    world.data.wake(&hooks.schema).map_err(|cause| record.fault(cause))?;
    world
        .creatures
        .load(header.creatures, &hooks.schema, &hooks.effects)
        .map_err(|cause| record.fault(cause))?;
    world.things.reserve_ids(header.last_thing);
    world.registry.last_id = header.last_structure;
    world.notes = Notes::for_loading(hooks.schema.clone());

    let mut items = Vec::new();
    let mut entries = Vec::new();
    for record in records {
        let wake = |data: &mut Attachments| data.wake(&hooks.schema).map_err(|cause| record.fault(cause));
        match record.table {
            Table::World => {}
            Table::Actors => {
                let mut actor: Actor = record.read()?;
                record.check_id(actor.id().0.into())?;
                if actor.id() != world.actors.next_id() {
                    return Err("it is damaged: players, things or notes are missing".into());
                }
                wake(&mut actor.data)?;
                actor.effects.bind(&hooks.effects);
                world.actors.insert(actor);
            }
            Table::Things => {
                let mut thing: Thing = record.read()?;
                record.check_id(thing.id().0)?;
                wake(&mut thing.data)?;
                world.things.insert(thing);
            }
            Table::Items => {
                let mut item: Item = record.read()?;
                record.check_id(item.id().0)?;
                wake(&mut item.data)?;
                items.push(item);
            }
            Table::Ledger => entries.push(record.read()?),
            Table::Notes => {
                let mut row = record.read()?;
                wake(&mut row)?;
                world.notes.insert(record.id, row);
            }
            Table::Structures => {
                let mut structure: SavedStructure = record.read()?;
                let id = u32::try_from(record.id)
                    .ok()
                    .filter(|id| *id <= header.last_structure && structure.frame.is_on_a_map());
                wake(&mut structure.title.data)?;
                world
                    .load_structure(StructureId(id.ok_or_else(|| record.fault("it is damaged"))?), structure);
            }
        }
    }
    // Bodies' ids index tables, so a wild one must not get as far as the audit.
    let has_no_carrier = |item: &Item| matches!(item.place(), Place::Slot(actor, _) | Place::Pockets(actor) if world.actors.get(actor).is_none());
    if items.iter().any(has_no_carrier) {
        return Err("it is damaged: an item's carrier is missing".into());
    }
    world.items = Items::load(hooks.item_kinds.clone(), Ledger::load(header.ledger, entries), items);
    if (world.actors.all().len(), world.things.all().len(), world.notes.count())
        != (header.actors, header.things, header.notes)
    {
        return Err("it is damaged: players, things or notes are missing".into());
    }
    if world.registry.titles.len() != header.structures {
        return Err("it is damaged: structures are missing".into());
    }
    match world.audit().imbalance() {
        0 => Ok((world, header.origin)),
        count => Err(format!("it is damaged: {count} items disagree with the ledger")),
    }
}
