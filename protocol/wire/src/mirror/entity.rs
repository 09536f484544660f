//! What a client knows of the entities in its range.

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
        let mut records = message.records.as_slice();
        while !records.is_empty() {
            match entities::read(&mut records)? {
                (slot, Some(change)) => self.change(frame, message.usual_age, slot, &change)?,
                (slot, None) => self.remove(slot),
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

    fn change(
        &mut self,
        frame: u32,
        usual_age: u8,
        slot: u16,
        change: &entities::Change,
    ) -> Result<(), Malformed> {
        const UNKNOWN: Malformed = Malformed("a record names a baseline that was never received");
        let place = self.place_of(slot);
        let (entity, baseline, from) =
            match (change.baseline, place.map(|place| usize::from(self.slots[place].1))) {
                (Baseline::Whole(id), Ok(index)) if self.ids[index] == id => {
                    (&mut self.all[index], frame.saturating_sub(MAX_AGE), State::default())
                }
                (Baseline::Whole(id), _) => {
                    self.remove(slot);
                    if self.all.len() == MAX_ENTITIES {
                        return Err(Malformed("more entities in view than the limit"));
                    }
                    let states = States::new(frame, change.apply(&State::default()));
                    let extension = change.extension.unwrap_or_default().to_vec();
                    self.slots.insert(place.unwrap_or_else(|place| place), (slot, self.all.len() as u16));
                    self.ids.push(id);
                    self.all.push(Entity { id, slot, states, extension });
                    return Ok(());
                }
                (Baseline::Earlier(age), found) => {
                    let baseline = frame.checked_sub(age.unwrap_or(usual_age).into()).ok_or(UNKNOWN)?;
                    let entity = &mut self.all[found.map_err(|_| UNKNOWN)?];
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
