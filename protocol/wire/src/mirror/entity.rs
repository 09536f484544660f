//! What a client knows of the entities in its range.

use lambeer_prefetch::prefetch;

use super::states::States;
use crate::Malformed;
use crate::entities::{self, Baseline, EntityId, MAX_AGE, Placement, State};
use crate::messages::Entities;

/// Far more than a server keeps in one view.
const MAX_ENTITIES: usize = 4096;

/// Another body, or a thing.
#[derive(Clone, Debug)]
pub struct Entity {
    id: EntityId,
    slot: u16,
    states: States,
    extension: Vec<u8>,
}

impl Entity {
    /// Returns which entity it is.
    pub fn id(&self) -> EntityId {
        self.id
    }

    /// Returns the frame of its newest record. One that holds still gets none.
    pub fn updated_at(&self) -> u32 {
        self.states.newest().0
    }

    /// Returns where it last was.
    pub fn placement(&self) -> Placement {
        self.states.newest().1.placement()
    }

    /// Returns where to draw it at a fractional frame. A moving body whose record was lost, or that is sent less often,
    /// is carried on in a straight line for a few frames.
    pub fn placement_at(&self, frame: f64) -> Placement {
        let state_at = |frame: u32| {
            let oldest = || self.states.recent().last().expect("it has a state").1;
            entities::reckon(frame, self.states.recent().copied()).unwrap_or_else(oldest)
        };
        let before = frame as u32;
        state_at(before).toward(&state_at(before.saturating_add(1)), frame.fract().max(0.0) as f32)
    }

    /// Returns its public state, as framed messages.
    #[doc(hidden)]
    pub fn extension(&self) -> &[u8] {
        &self.extension
    }
}

/// The entities in view.
#[derive(Debug, Default)]
pub(super) struct Slots {
    pub(super) all: Vec<Entity>,
    /// The id of each, apart so that a search reads little.
    ids: Vec<EntityId>,
    /// Each filled slot, in order, and where its entity is in those.
    slots: Vec<(u16, u16)>,
}

impl Slots {
    pub(super) fn find(&self, id: EntityId) -> Option<&Entity> {
        Some(&self.all[self.ids.iter().position(|other| *other == id)?])
    }

    /// Applies the records of `frame`.
    pub(super) fn apply(&mut self, frame: u32, message: &Entities) -> Result<(), Malformed> {
        const NEAR: usize = 8;
        // All are read before any is applied, so that their entities are fetched from memory together.
        let mut rest = message.records.as_slice();
        let mut records = Vec::with_capacity(self.all.len());
        prefetch(&self.slots[..]);
        let mut place = 0;
        while !rest.is_empty() {
            let (slot, change) = entities::read(&mut rest)?;
            // Records come mostly in order of slot, so the next is seldom far on.
            let ahead = self.slots.iter().skip(place).take(NEAR).position(|(other, _)| *other == slot);
            place = ahead.map_or_else(|| self.place_of(slot).unwrap_or_else(|place| place), |it| place + it);
            let index = self.slots.get(place).filter(|it| it.0 == slot).map(|it| usize::from(it.1));
            index.inspect(|index| prefetch(&self.all[*index]));
            records.push((slot, index, change));
        }
        for (slot, index, change) in records {
            // An earlier record may have moved it, or brought it into view.
            let is_there = |index: &usize| self.all.get(*index).is_some_and(|entity| entity.slot == slot);
            let index = index.filter(is_there).or_else(|| self.index_of(slot));
            match change {
                Some(change) => self.change(frame, message.usual_age, slot, index, &change)?,
                None => self.remove(slot),
            }
        }
        Ok(())
    }

    fn remove(&mut self, slot: u16) {
        let Ok(place) = self.place_of(slot) else { return };
        let (_, index) = self.slots.remove(place);
        self.ids.swap_remove(index.into());
        self.all.swap_remove(index.into());
        if let Some(Ok(place)) = self.all.get(usize::from(index)).map(|moved| self.place_of(moved.slot)) {
            self.slots[place].1 = index;
        }
    }

    fn place_of(&self, slot: u16) -> Result<usize, usize> {
        self.slots.binary_search_by_key(&slot, |(slot, _)| *slot)
    }

    fn index_of(&self, slot: u16) -> Option<usize> {
        Some(self.slots[self.place_of(slot).ok()?].1.into())
    }

    fn add(
        &mut self,
        frame: u32,
        slot: u16,
        id: EntityId,
        change: &entities::Change,
    ) -> Result<(), Malformed> {
        self.remove(slot);
        if self.all.len() == MAX_ENTITIES {
            return Err(Malformed("more entities in view than the limit"));
        }
        let states = States::new(frame, change.apply(&State::default()));
        let extension = change.extension.unwrap_or_default().to_vec();
        self.slots.insert(self.place_of(slot).unwrap_or_else(|place| place), (slot, self.all.len() as u16));
        self.ids.push(id);
        self.all.push(Entity { id, slot, states, extension });
        Ok(())
    }

    fn change(
        &mut self,
        frame: u32,
        usual_age: u8,
        slot: u16,
        index: Option<usize>,
        change: &entities::Change,
    ) -> Result<(), Malformed> {
        const UNKNOWN: Malformed = Malformed("a record names a baseline that was never received");
        let (entity, baseline, from) = match (change.baseline, index) {
            (Baseline::Whole(id), Some(index)) if self.all[index].id == id => {
                (&mut self.all[index], frame.saturating_sub(MAX_AGE), State::default())
            }
            (Baseline::Whole(id), _) => return self.add(frame, slot, id, change),
            (Baseline::Earlier(age), _) => {
                let baseline = frame.checked_sub(age.unwrap_or(usual_age).into()).ok_or(UNKNOWN)?;
                let entity = &mut self.all[index.ok_or(UNKNOWN)?];
                let from = *entity.states.at(baseline).ok_or(UNKNOWN)?;
                (entity, baseline.max(frame.saturating_sub(MAX_AGE)), from)
            }
        };
        if entity.updated_at() == frame {
            return Err(Malformed("two records for one entity"));
        }
        entity.states.forget_before(baseline);
        entity.states.push(frame, change.apply(&from));
        if let Some(extension) = change.extension {
            extension.clone_into(&mut entity.extension);
        }
        Ok(())
    }
}
