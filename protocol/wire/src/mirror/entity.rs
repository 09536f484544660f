//! What a client knows of the entities in its range.

use std::collections::VecDeque;

use crate::Malformed;
use crate::entities::{self, Baseline, EntityId, MAX_AGE, Placement, State};
use crate::messages::Entities;

/// States this recent are kept for interpolation, even when no record will name them again.
const INTERPOLATION_FRAMES: u32 = 8;

/// Another body, or a thing.
#[derive(Clone, Debug)]
pub struct Entity {
    id: EntityId,
    /// By frame, oldest first, and never empty.
    states: VecDeque<(u32, State)>,
    extension: Vec<u8>,
}

impl Entity {
    /// Which entity it is.
    pub fn id(&self) -> EntityId {
        self.id
    }

    /// The frame of its newest record. One that holds still gets none.
    pub fn updated_at(&self) -> u32 {
        self.newest().0
    }

    /// Where it last was.
    pub fn placement(&self) -> Placement {
        self.newest().1.placement()
    }

    /// Where it was at a fractional frame. It is never extrapolated.
    pub fn placement_at(&self, frame: f64) -> Placement {
        let after = self.states.partition_point(|(at, _)| f64::from(*at) <= frame);
        let (from_frame, from) = &self.states[after.saturating_sub(1)];
        let Some((to_frame, to)) = self.states.get(after).filter(|_| after > 0) else {
            return from.placement();
        };
        // After a long silence it was standing still, and set off only just before the new record.
        let start = if to_frame - from_frame > INTERPOLATION_FRAMES { to_frame - 1 } else { *from_frame };
        from.toward(to, ((frame - f64::from(start)) / f64::from(to_frame - start)).max(0.0) as f32)
    }

    /// Its public state, as framed messages.
    pub fn extension(&self) -> &[u8] {
        &self.extension
    }

    fn newest(&self) -> &(u32, State) {
        self.states.back().expect("an entity has a state")
    }

    /// One at rest that had no record in the snapshot of `frame` was still there, so a move is drawn
    /// from then on, as the server rewinds it. One on the move was only left out for lack of room.
    fn hold_until(&mut self, frame: u32) {
        let Some(&(at, state)) = self.states.back() else { return };
        let pose = state.placement().pose;
        if at < frame && pose.gait().is_none() && !pose.is_airborne() && !pose.is_vaulting() {
            self.states.push_back((frame, state));
        }
    }

    /// The server's baseline only moves forward, so what is before it is needed only for drawing.
    fn forget_before(&mut self, baseline: u32, frame: u32) {
        let needed = baseline.min(frame.saturating_sub(INTERPOLATION_FRAMES));
        while self.states.get(1).is_some_and(|(at, _)| *at <= needed) {
            self.states.pop_front();
        }
    }
}

/// Entities by slot.
#[derive(Debug, Default)]
pub(super) struct Slots(pub(super) std::collections::BTreeMap<u16, Entity>);

impl Slots {
    /// Applies the records of `frame`. The snapshot read before it was that of `previous`.
    pub(super) fn apply(&mut self, previous: u32, frame: u32, message: &Entities) -> Result<(), Malformed> {
        let mut records = message.records.as_slice();
        while !records.is_empty() {
            match entities::read(&mut records)? {
                (slot, Some(change)) => self.change(previous, frame, message.usual_age, slot, &change)?,
                (slot, None) => drop(self.0.remove(&slot)),
            }
        }
        Ok(())
    }

    fn change(
        &mut self,
        previous: u32,
        frame: u32,
        usual_age: u8,
        slot: u16,
        change: &entities::Change,
    ) -> Result<(), Malformed> {
        const UNKNOWN: Malformed = Malformed("a record names a baseline that was never received");
        let (entity, from) = match change.baseline {
            Baseline::Whole(id) => {
                let fresh = || Entity { id, states: VecDeque::new(), extension: Vec::new() };
                let entity = self.0.entry(slot).or_insert_with(fresh);
                if entity.id != id {
                    *entity = fresh();
                }
                entity.forget_before(frame.saturating_sub(MAX_AGE), frame);
                (entity, State::default())
            }
            Baseline::Earlier(age) => {
                let baseline = frame.checked_sub(age.unwrap_or(usual_age).into()).ok_or(UNKNOWN)?;
                let entity = self.0.get_mut(&slot).ok_or(UNKNOWN)?;
                let (_, from) = *entity.states.iter().rfind(|(at, _)| *at == baseline).ok_or(UNKNOWN)?;
                entity.forget_before(baseline, frame);
                (entity, from)
            }
        };
        if entity.states.back().is_some_and(|(at, _)| *at == frame) {
            return Err(Malformed("two records for one entity"));
        }
        entity.hold_until(previous);
        entity.states.push_back((frame, change.apply(&from)));
        if let Some(extension) = change.extension {
            extension.clone_into(&mut entity.extension);
        }
        Ok(())
    }
}
