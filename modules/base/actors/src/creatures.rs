//! The table of creatures. The awake ones lie side by side, and the dormant ones are touched only by a search.

use std::collections::BTreeSet;
use std::ops::{Index, IndexMut};
use std::rc::Rc;

use lambeer_motion::{Motion, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::creature::SavedCreature;
use crate::internals::*;
use crate::{Catalogue, Creature, CreatureId, Schema, Species, SpeciesId, Table};

/// The side of the squares by which dormant creatures are found near a point.
const CELL_M: f32 = 32.0;

/// Every creature.
#[derive(Debug, Default)]
pub struct Creatures {
    awake: Table<CreatureId, Creature>,
    dormant: Table<CreatureId, Creature>,
    dormant_by_cell: Table<[i32; 2], Vec<(CreatureId, Vec3)>>,
    species: Rc<[Species]>,
    /// How many there are of each species.
    counts: Vec<usize>,
    /// Those whose species is saved.
    lasting: BTreeSet<CreatureId>,
    /// Saved ones whose species the rules lack. They are kept, as a disabled module's data is.
    unknown: Vec<SavedCreature>,
    /// How many ids have been handed out. It wraps after two thousand million, which takes years.
    issued: u32,
    /// Those that have been removed or fallen dormant, since clients were last told.
    vanished: Vec<CreatureId>,
}

/// What a checkpoint holds of the creatures.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SavedCreatures {
    issued: u32,
    /// Those whose species is saved.
    pub lasting: Vec<SavedCreature>,
}

impl SavedCreatures {
    /// Returns whether the world has never had a creature.
    pub fn is_empty(&self) -> bool {
        self.issued == 0 && self.lasting.is_empty()
    }
}

impl Creatures {
    /// The most that a world holds.
    pub const MAX: usize = 50_000;

    /// The most that are awake at once. It bounds the work of a tick.
    #[doc(hidden)]
    pub const MAX_AWAKE: usize = 4000;

    /// The most whose species is saved. They are written at every checkpoint.
    const MAX_SAVED: usize = 200;

    /// Returns the creature with this id, if it still exists.
    pub fn get(&self, id: CreatureId) -> Option<&Creature> {
        self.awake.get(&id).or_else(|| self.dormant.get(&id))
    }

    /// Returns a creature to change.
    pub fn get_mut(&mut self, id: CreatureId) -> Option<&mut Creature> {
        self.awake.get_mut(&id).or_else(|| self.dormant.get_mut(&id))
    }

    /// Returns the creatures that are awake.
    pub fn awake(&self) -> impl ExactSizeIterator<Item = &Creature> {
        self.awake.values()
    }

    /// Returns the creatures that are awake, to change.
    pub fn awake_mut(&mut self) -> impl ExactSizeIterator<Item = &mut Creature> {
        self.awake.values_mut()
    }

    /// Returns the creatures that are dormant.
    pub fn dormant(&self) -> impl ExactSizeIterator<Item = &Creature> {
        self.dormant.values()
    }

    /// Returns every creature, the awake ones first.
    pub fn all(&self) -> impl Iterator<Item = &Creature> {
        self.awake().chain(self.dormant())
    }

    /// Returns every creature that may be within `radius_m` of a point: those that are awake, and the dormant ones that are.
    #[doc(hidden)]
    pub fn awake_or_near(&self, center: Vec3, radius_m: f32) -> impl Iterator<Item = &Creature> {
        self.awake().chain(self.dormant_near(center, radius_m).map(|id| &self[id]))
    }

    /// Returns the dormant creatures within `radius_m` of a point.
    pub fn dormant_near(&self, center: Vec3, radius_m: f32) -> impl Iterator<Item = CreatureId> {
        let [left, back] = cell(center - radius_m);
        let [right, front] = cell(center + radius_m);
        let cells = (left..=right)
            .flat_map(move |x| (back..=front).filter_map(move |z| self.dormant_by_cell.get(&[x, z])));
        cells
            .flatten()
            .filter(move |(_, at)| at.distance_squared(center) <= radius_m * radius_m)
            .map(|(id, _)| *id)
    }

    /// Returns how many there are of a species.
    pub fn count_of(&self, species: SpeciesId) -> usize {
        self.counts[species.0]
    }

    /// Returns a species of the rules in force.
    pub fn species(&self, species: SpeciesId) -> &Species {
        &self.species[species.0]
    }

    /// Returns every species of the rules in force.
    pub fn all_species(&self) -> impl Iterator<Item = (SpeciesId, &Species)> {
        self.species.iter().enumerate().map(|(index, species)| (SpeciesId(index), species))
    }

    /// Returns the species with this id, in any case.
    pub fn find_species(&self, id: &str) -> Option<SpeciesId> {
        self.species.iter().position(|species| species.id.eq_ignore_ascii_case(id)).map(SpeciesId)
    }

    /// Returns how many more of a species the world has room for.
    pub fn room_for(&self, species: SpeciesId) -> usize {
        let room = Self::MAX.saturating_sub(self.awake.len() + self.dormant.len());
        let saved = Self::MAX_SAVED.saturating_sub(self.lasting.len());
        if self.species(species).is_saved { room.min(saved) } else { room }
    }

    /// Makes a dormant creature at full Health, unless the world has no room for it.
    pub fn spawn(&mut self, species: SpeciesId, position: Vec3, facing: Vec2) -> Option<CreatureId> {
        let id = (self.room_for(species) > 0).then(|| self.next_id())?;
        self.add(id, species, position, facing);
        Some(id)
    }

    /// Takes a creature out of the world. It has not died, so it leaves nothing.
    pub fn remove(&mut self, id: CreatureId) -> Option<Creature> {
        let creature = self.take_awake(id).or_else(|| self.take_dormant(id))?;
        self.counts[creature.species.0] -= 1;
        self.lasting.remove(&id);
        Some(creature)
    }

    /// Has a dormant creature take part in the tick, unless [too many](Self::MAX_AWAKE) do.
    pub fn wake(&mut self, id: CreatureId) {
        if self.awake.len() < Self::MAX_AWAKE
            && let Some(creature) = self.take_dormant(id)
        {
            self.awake.insert(id, Creature { is_awake: true, ..creature });
        }
    }

    /// Leaves a creature as it is until it is woken.
    pub fn put_to_sleep(&mut self, id: CreatureId) {
        if let Some(creature) = self.take_awake(id) {
            self.put_dormant(creature);
        }
    }

    /// Once the count has wrapped, the ids of any that are still alive are passed over.
    fn next_id(&mut self) -> CreatureId {
        loop {
            let id = CreatureId(CreatureId::FIRST.0 | self.issued);
            self.issued = self.issued.wrapping_add(1);
            if self.get(id).is_none() && self.unknown.iter().all(|saved| saved.id != id) {
                return id;
            }
        }
    }

    fn add(&mut self, id: CreatureId, species: SpeciesId, position: Vec3, facing: Vec2) {
        self.enter(Creature {
            id,
            species,
            health: self.species(species).health,
            motion: Motion::at(position),
            gait: None,
            is_awake: false,
            facing: facing.normalize_or(Vec2::NEG_Y),
            steering: Vec2::ZERO,
            doing: Default::default(),
            effects: Default::default(),
            data: Default::default(),
            scratch: Default::default(),
        });
    }

    fn enter(&mut self, creature: Creature) {
        self.counts[creature.species.0] += 1;
        self.lasting.extend(self.species(creature.species).is_saved.then_some(creature.id));
        self.put_dormant(creature);
    }

    fn put_dormant(&mut self, creature: Creature) {
        let entry = (creature.id, creature.position());
        self.dormant_by_cell.entry(cell(creature.position())).or_default().push(entry);
        self.dormant.insert(creature.id, Creature { is_awake: false, gait: None, ..creature });
    }

    fn take_awake(&mut self, id: CreatureId) -> Option<Creature> {
        self.awake.swap_remove(&id).inspect(|_| self.vanished.push(id))
    }

    fn take_dormant(&mut self, id: CreatureId) -> Option<Creature> {
        let creature = self.dormant.swap_remove(&id)?;
        let neighbours = &mut self.dormant_by_cell[&cell(creature.position())];
        let place = neighbours.iter().rposition(|(other, _)| *other == id);
        neighbours.swap_remove(place.expect("a dormant creature does not move"));
        Some(creature)
    }

    fn saved(&self, creature: &Creature) -> SavedCreature {
        SavedCreature {
            id: creature.id,
            species: self.species(creature.species).id.clone(),
            health: creature.health,
            position: creature.position(),
            facing: creature.facing,
            effects: creature.effects.clone(),
            data: creature.data.clone(),
        }
    }

    /// Brings back the saved creatures whose species the rules have.
    fn restore_known(&mut self, effects: &Catalogue) {
        for saved in std::mem::take(&mut self.unknown) {
            let Some(species) = self.find_species(&saved.species) else {
                self.unknown.push(saved);
                continue;
            };
            self.add(saved.id, species, saved.position, saved.facing);
            let creature = &mut self[saved.id];
            creature.health = creature.health.min(saved.health);
            creature.facing = saved.facing;
            creature.effects = saved.effects;
            creature.effects.bind(effects);
            creature.data = saved.data;
        }
    }
}

fn cell(point: Vec3) -> [i32; 2] {
    (point.xz() / CELL_M).floor().as_ivec2().into()
}

impl Index<CreatureId> for Creatures {
    type Output = Creature;

    fn index(&self, id: CreatureId) -> &Creature {
        self.get(id).expect("the creature exists")
    }
}

impl IndexMut<CreatureId> for Creatures {
    fn index_mut(&mut self, id: CreatureId) -> &mut Creature {
        self.get_mut(id).expect("the creature exists")
    }
}

/// How the kernel hurts, loads, saves and publishes creatures.
#[easy_ext::ext(CreaturesInternals)]
pub impl Creatures {
    /// Adds to a creature's Health, within its bounds, and returns the change. Health never returns from 0.
    fn change_health(&mut self, id: CreatureId, amount: f64) -> f64 {
        let most = self.species(self[id].species).health;
        let creature = &mut self[id];
        let before = creature.health;
        if before > 0.0 {
            // A sum of many hits may miss zero by a rounding error.
            creature.health = Some((before + amount).min(most)).filter(|left| *left > 1e-9).unwrap_or(0.0);
        }
        creature.health - before
    }

    /// Takes the species of new rules. The creatures of one that is gone go too, though saved ones are kept aside.
    fn bind(&mut self, species: Rc<[Species]>, effects: &Catalogue) {
        let same = |old: &Species| species.iter().position(|new| new.id == old.id).map(SpeciesId);
        let renumbered: Vec<_> = self.species.iter().map(same).collect();
        let orphans = self.all().filter(|creature| renumbered[creature.species.0].is_none());
        for id in orphans.map(Creature::id).collect::<Vec<_>>() {
            let saved = self.lasting.contains(&id).then(|| self.saved(&self[id]));
            self.unknown.extend(saved);
            self.remove(id);
        }
        self.counts = vec![0; species.len()];
        self.lasting.clear();
        for creature in self.awake.values_mut().chain(self.dormant.values_mut()) {
            creature.species = renumbered[creature.species.0].expect("the others have been removed");
            let Species { health, is_saved, .. } = species[creature.species.0];
            creature.health = creature.health.min(health);
            creature.effects.bind(effects);
            self.counts[creature.species.0] += 1;
            self.lasting.extend((is_saved && self.lasting.len() < Self::MAX_SAVED).then_some(creature.id));
        }
        self.species = species;
        self.restore_known(effects);
    }

    /// Returns what outlasts a restart.
    fn save(&self) -> SavedCreatures {
        let living = self.lasting.iter().map(|id| &self[*id]).filter(|creature| creature.health > 0.0);
        let lasting = living.map(|creature| self.saved(creature));
        SavedCreatures { issued: self.issued, lasting: lasting.chain(self.unknown.iter().cloned()).collect() }
    }

    /// Takes what was saved, into a table that has no creature yet.
    fn load(
        &mut self,
        mut saved: SavedCreatures,
        schema: &Schema,
        effects: &Catalogue,
    ) -> Result<(), String> {
        let mut ids = BTreeSet::new();
        for creature in &mut saved.lasting {
            if creature.id < CreatureId::FIRST || !ids.insert(creature.id) || creature.health <= 0.0 {
                return Err(format!("it is damaged: creature {} cannot be", creature.id));
            }
            creature.data.wake(schema)?;
        }
        self.issued = saved.issued;
        self.unknown = saved.lasting;
        self.restore_known(effects);
        Ok(())
    }

    /// Puts each creature of a world that has just been loaded where `place` says, given its id, species and position.
    fn move_saved(&mut self, place: &mut dyn FnMut(CreatureId, &str, Vec3) -> Vec3) {
        for id in self.lasting.clone() {
            let Some(creature) = self.take_dormant(id) else { continue };
            let position = place(id, &self.species(creature.species).id, creature.position());
            self.put_dormant(Creature { motion: Motion::at(position), ..creature });
        }
        for saved in &mut self.unknown {
            saved.position = place(saved.id, &saved.species, saved.position);
        }
    }

    /// Returns the creatures that have stopped being awake since the last call. Some may be awake again.
    fn take_vanished(&mut self) -> Vec<CreatureId> {
        std::mem::take(&mut self.vanished)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_go_round_past_the_living_and_never_reach_a_players() {
        let mut creatures = Creatures::default();
        creatures.bind([Species::new("walker", Default::default(), 100.0)].into(), &Catalogue::default());
        let spawn = |creatures: &mut Creatures| creatures.spawn(SpeciesId(0), Vec3::ZERO, Vec2::X).unwrap().0;
        assert_eq!(spawn(&mut creatures), 1 << 31);
        creatures.issued = (1 << 31) - 1;
        assert_eq!([spawn(&mut creatures), spawn(&mut creatures)], [u32::MAX, (1 << 31) + 1]);
    }
}
