//! Declaring the kinds of thing, piece, vehicle and creature.

use std::collections::BTreeMap;

use lambeer_wire::descriptions::{ThingDescription, VehicleDescription};

use super::Setup;
use crate::hooks::{NameKind, ThingKind};
use crate::rules::RuleError;
use crate::{Species, SpeciesId};

/// What holds a kind of thing in place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Footing {
    /// It lies on a floor, and drops when that goes.
    Loose,
    /// It is loose, but a piece that it touches holds it too, as a wall holds a charge.
    Clinging,
    /// It stands on the terrain, as a tree does, and no piece moves it.
    Terrain,
    /// It stands for a piece, as a door does, and goes with that.
    Fixture,
}

/// Things and creatures.
impl<M: 'static> Setup<'_, M> {
    /// Declares a kind of thing, usable from within `reach_m`. One is made at each of the map's sites
    /// of that kind, and the `Spawn` cheat makes more. Modules may share a kind, if they declare it alike.
    pub fn thing_kind(&mut self, kind: &str, reach_m: f32) {
        self.add_thing_kind(kind, ThingKind { reach_m, is_heap: false });
    }

    /// Declares a kind of thing that is only the item lying in it, and is unseen while it has none.
    pub fn heap_kind(&mut self, kind: &str, reach_m: f32) {
        self.add_thing_kind(kind, ThingKind { reach_m, is_heap: true });
    }

    /// Lets players put up to `stacks` stacks into things of a kind. The module [opens](Actor::open) one for them.
    pub fn container(&mut self, kind: &str, stacks: usize) {
        self.hooks.containers.insert(kind.to_owned(), stacks);
    }

    /// Lets a swing [hit](crate::events::ThingHit) things of a kind. Each is a post as wide as its style says, which
    /// stays on the terrain whatever is built or destroyed there.
    pub fn swing_target(&mut self, kind: &str) {
        self.footing(kind, Footing::Terrain);
        self.hooks.swing_targets.push(kind.to_owned());
    }

    /// Says what holds the things of a kind in place. They are loose unless this is called.
    #[doc(hidden)]
    pub fn footing(&mut self, kind: &str, footing: Footing) {
        self.hooks.footings.insert(kind.to_owned(), footing);
    }

    /// Declares the kinds of piece that structures are made of.
    #[doc(hidden)]
    pub fn piece_kinds(&mut self, kinds: crate::structures::Kinds) {
        self.hooks.piece_kinds = kinds;
    }

    /// Declares the kinds of vehicle.
    #[doc(hidden)]
    pub fn vehicle_kinds(&mut self, kinds: BTreeMap<String, VehicleDescription>) {
        self.hooks.descriptions.vehicles = kinds;
    }

    /// Declares a species of creature, which the rule file has at `key`.
    pub fn species(&mut self, key: &str, species: Species) -> Result<SpeciesId, RuleError> {
        if self.hooks.species.iter().any(|other| other.id.eq_ignore_ascii_case(&species.id)) {
            return Err(self.bad_rule(key, "another species has this name, and names ignore case"));
        }
        self.hooks.descriptions.species.insert(species.id.clone(), species.described.clone());
        self.hooks.species.push(species);
        Ok(SpeciesId(self.hooks.species.len() - 1))
    }

    /// [Doubts](Setup::doubt) a kind of thing that the rule file names at `key`, unless some module declares it.
    pub fn expect_thing_kind(&mut self, key: &str, kind: &str) {
        self.hooks.expected_things.push((self.name, key.to_owned(), kind.to_owned()));
    }

    /// [Doubts](Setup::doubt) a species that the rule file names at `key`, if there are species and none has that id.
    pub fn expect_species(&mut self, key: &str, id: &str) {
        self.hooks.expected_species.push((self.name, key.to_owned(), id.to_owned()));
    }

    fn add_thing_kind(&mut self, name: &str, kind: ThingKind) {
        self.thing_kinds.push(name.to_owned());
        if self.hooks.thing_kinds.get(name) != Some(&kind) {
            self.hooks.names.take(NameKind::ThingKind, name, self.name);
            let mut plain = ThingDescription::plain(name, kind.reach_m);
            if kind.is_heap {
                plain.shape = "item".into();
            }
            self.hooks.descriptions.things.insert(name.to_owned(), plain);
            self.hooks.thing_kinds.insert(name.to_owned(), kind);
        }
    }
}
