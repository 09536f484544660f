//! The table of actors, and who owns which name.

use std::collections::{BTreeSet, HashMap};
use std::ops::{Index, IndexMut};
use std::rc::Rc;

use lambeer_motion::Vec3;
use serde::{Deserialize, Serialize};

use crate::names::LookAlikes;
use crate::{Actor, ActorId, fold_name};

/// A player's lasting identity: the hash of their public key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Identity(#[serde(with = "hex::serde")] pub [u8; 32]);

/// Every actor, present or away.
#[derive(Debug, Default)]
pub struct Actors {
    /// Ids count from 1, and no row is ever removed.
    rows: Vec<Actor>,
    by_identity: HashMap<Identity, ActorId>,
    by_name: HashMap<String, ActorId>,
    look_alikes: LookAlikes,
    /// These are sorted by id.
    present: Rc<[ActorId]>,
    /// Sorted: the present ones for which time passes.
    active: Rc<[ActorId]>,
    /// Actors that were away when they may have changed.
    unsaved: BTreeSet<ActorId>,
}

/// Whether an actor is in the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// Out of the world.
    Away,
    /// In the world with its rates stopped: the body of a player who left during a fight.
    Lingering,
    /// Its player is online, and time passes for it.
    Active,
}

impl Actors {
    /// Returns the actor with this id, if there is one.
    pub fn get(&self, id: ActorId) -> Option<&Actor> {
        self.rows.get(row(id))
    }

    /// Returns the bodies in the world, by id. They can be seen and hit.
    pub fn present(&self) -> impl Iterator<Item = ActorId> + use<> {
        each(self.present.clone())
    }

    /// Returns the present bodies for which time passes: not those left behind by a player who is away.
    pub fn active(&self) -> impl Iterator<Item = ActorId> + use<> {
        each(self.active.clone())
    }

    /// Returns whether a body is in the world.
    pub fn is_present(&self, id: ActorId) -> bool {
        self.present.binary_search(&id).is_ok()
    }

    /// Returns whether time passes for it.
    pub fn is_active(&self, id: ActorId) -> bool {
        self.active.binary_search(&id).is_ok()
    }

    /// Returns every actor, present or away.
    pub fn all(&self) -> impl ExactSizeIterator<Item = &Actor> {
        self.rows.iter()
    }

    /// Returns the player with this key.
    pub fn by_identity(&self, identity: Identity) -> Option<ActorId> {
        self.by_identity.get(&identity).copied()
    }

    /// Returns the player who owns this name, whether or not they use it now.
    pub fn by_name(&self, name: &str) -> Option<ActorId> {
        self.by_name.get(&fold_name(name)).copied()
    }

    /// Returns the player whom somebody means by a whole name or an `#id`. A forgotten one is nobody.
    pub fn find(&self, typed: &str) -> Option<ActorId> {
        match typed.strip_prefix('#') {
            Some(id) => {
                self.get(ActorId(id.parse().ok()?)).filter(|it| it.identity().is_some()).map(Actor::id)
            }
            None => self.by_name(typed),
        }
    }

    fn edit_names(&mut self, id: ActorId, edit: impl FnOnce(&mut Vec<String>)) {
        let names = &mut self.rows[row(id)].names;
        self.look_alikes.remove(id, names);
        edit(names);
        self.look_alikes.add(id, names);
    }

    /// Returns an actor who may be away, to change and save. Indexing saves only those who are present.
    pub fn edit(&mut self, id: ActorId) -> Option<&mut Actor> {
        let actor = self.rows.get_mut(row(id))?;
        self.unsaved.insert(id);
        Some(actor)
    }
}

fn row(id: ActorId) -> usize {
    (id.0 as usize).wrapping_sub(1)
}

fn each(ids: Rc<[ActorId]>) -> impl Iterator<Item = ActorId> {
    (0..ids.len()).map(move |index| ids[index])
}

impl Index<ActorId> for Actors {
    type Output = Actor;

    fn index(&self, id: ActorId) -> &Actor {
        &self.rows[row(id)]
    }
}

impl IndexMut<ActorId> for Actors {
    fn index_mut(&mut self, id: ActorId) -> &mut Actor {
        &mut self.rows[row(id)]
    }
}

/// How the kernel makes, names, loads and saves players.
#[easy_ext::ext(ActorsInternals)]
pub impl Actors {
    /// Returns whether `name` would let `player` pass for someone else. A likeness that the player's own spelling of it
    /// has already is no imitation, so the names of a saved world all stay usable.
    fn is_imitation(&self, name: &str, player: Option<ActorId>) -> bool {
        let folded = fold_name(name);
        let owned = player.and_then(|id| self[id].names.iter().find(|owned| fold_name(owned) == folded));
        let already = owned.map(|owned| self.look_alikes.of(owned)).unwrap_or_default();
        self.look_alikes.of(name).difference(&already).any(|other| Some(*other) != player)
    }

    /// Frees a name for any key to take. Returns who owned it.
    fn release_name(&mut self, name: &str) -> Option<ActorId> {
        let folded = fold_name(name);
        let owner = self.by_name.remove(&folded)?;
        self.edit_names(owner, |names| names.retain(|owned| fold_name(owned) != folded));
        self.unsaved.insert(owner);
        Some(owner)
    }

    /// Returns how many players are stored.
    fn characters(&self) -> usize {
        self.by_identity.len()
    }

    /// Frees a player's key and names, and blanks their body. The row stays, so that the id is never reused.
    fn forget(&mut self, id: ActorId) {
        let actor = std::mem::replace(&mut self[id], Actor::new(id, None, Vec3::ZERO));
        actor.identity.map(|identity| self.by_identity.remove(&identity));
        self.look_alikes.remove(id, &actor.names);
        for name in &actor.names {
            self.by_name.remove(&fold_name(name));
        }
        self.unsaved.insert(id);
    }

    /// Returns the names that a player owns, the present one last.
    fn names_of(&self, id: ActorId) -> &[String] {
        &self[id].names
    }

    /// Returns the players who own a name that has `part` in it, in any case.
    fn with_name_like(&self, part: &str) -> BTreeSet<ActorId> {
        let part = fold_name(part);
        self.by_name.iter().filter(|(name, _)| name.contains(&part)).map(|(_, id)| *id).collect()
    }

    /// Makes a new actor, away.
    fn create(&mut self, identity: Option<Identity>, position: Vec3) -> ActorId {
        let id = self.next_id();
        self.insert(Actor::new(id, identity, position));
        id
    }

    /// Returns the id of the next actor to be made or loaded.
    fn next_id(&self) -> ActorId {
        ActorId(self.rows.len() as u32 + 1)
    }

    /// Adds a loaded actor, away. It must have the next id.
    fn insert(&mut self, actor: Actor) {
        assert_eq!(actor.id, self.next_id());
        self.by_identity.extend(actor.identity.map(|identity| (identity, actor.id)));
        self.by_name.extend(actor.names.iter().map(|name| (fold_name(name), actor.id)));
        self.look_alikes.add(actor.id, &actor.names);
        self.rows.push(actor);
    }

    /// Gives an actor a name that nobody else owns. It goes on owning its earlier ones.
    fn rename(&mut self, id: ActorId, name: &str) {
        let folded = fold_name(name);
        self.edit_names(id, |names| {
            names.retain(|earlier| fold_name(earlier) != folded);
            names.push(name.to_owned());
        });
        self.by_name.insert(folded, id);
    }

    /// Brings an actor into the world, or takes it out.
    fn set_presence(&mut self, id: ActorId, presence: Presence) {
        let with = |ids: &[ActorId], member: bool| {
            let mut ids: Vec<_> = ids.iter().copied().filter(|other| *other != id).collect();
            if member {
                ids.insert(ids.partition_point(|other| *other < id), id);
            }
            Rc::from(ids)
        };
        self.present = with(&self.present, presence != Presence::Away);
        self.active = with(&self.active, presence == Presence::Active);
        self.unsaved.insert(id);
    }

    /// Returns the actors that may have changed since the last call: those that are or were present.
    fn take_unsaved(&mut self) -> BTreeSet<ActorId> {
        self.unsaved.extend(self.present.iter());
        std::mem::take(&mut self.unsaved)
    }
}
