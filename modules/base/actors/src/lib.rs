//! The nouns of a Lambeer world, and their invariants: bodies, creatures and things, stats, effects and modifiers.
//!
//! The game's rules are not here. This crate is internal to Lambeer: use what `lambeer-sim` re-exports.

mod activity;
mod actor;
mod actors;
mod bounded;
mod creature;
mod creatures;
mod data;
mod effect;
mod effects;
mod facing;
mod modifiers;
mod names;
mod notes;
mod scratch;
mod species;
mod stains;
mod things;

pub use activity::{Activity, Riding};
pub use actor::{Actor, ActorId, Controls};
pub use actors::{Actors, Identity, Presence};
pub use bounded::{Amount, Bounded, Points, Rate, Seconds, Share};
pub use creature::{Creature, CreatureId};
pub use creatures::{Creatures, SavedCreatures};
pub use data::{Attachments, Data, Key, Schema};
pub use effect::{Condition, Does, Effect, Lasts};
pub use effects::{ActiveEffect, Catalogue, EffectId, Effects};
pub use modifiers::{Factor, Layer, Modifiers, Reason};
pub use names::{fold_name, skeletons};
pub use notes::Notes;
pub use scratch::Scratch;
pub use species::{HitZone, Species, SpeciesId};
pub use stains::Stains;
pub use things::{Thing, ThingId, Things};

/// The methods that only the kernel may call. They are in traits that `lambeer-sim` does not re-export, so a module
/// cannot reach them.
pub mod internals {
    pub use crate::actor::ActorInternals;
    pub use crate::actors::ActorsInternals;
    pub use crate::creatures::CreaturesInternals;
    pub use crate::data::AttachmentsInternals;
    pub use crate::effects::EffectsInternals;
    pub use crate::modifiers::ModifiersInternals;
    pub use crate::notes::NotesInternals;
    pub use crate::things::ThingsInternals;
}

/// A map that iterates in the order of its history, never of its hashes.
pub type Table<Id, Row> = indexmap::IndexMap<Id, Row, foldhash::fast::RandomState>;
