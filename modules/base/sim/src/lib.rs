//! The kernel that Lambeer's game is written against.
//!
//! A [`Game`] turns clients' bytes and admins' commands into bytes for clients. It reads no clock,
//! socket or disk, so a run repeats exactly and an hour of play is a quick test.
//!
//! The rules are in [`Module`]s. A module keeps no state of its own: it declares in a [`Setup`] what
//! it adds to the [`World`], and meets other modules only through modifiers, attempts and
//! [events]. The [`harness`] plays it with real clients and no network.

#[doc(hidden)]
pub mod blame;
mod blueprint;
mod clock;
pub mod commands;
pub mod events;
mod game;
pub mod harness;
mod hooks;
#[doc(hidden)]
pub mod journal;
mod kernel;
mod profile;
mod replication;
pub mod rules;
pub mod save;
mod setup;
mod world;

pub use blueprint::{Blueprint, Plugin, SetupError};
pub use clock::Clock;
pub use commands::Answer;
pub use game::{Game, Outlet, SessionId};
pub use lambeer_actors::{
    ActiveEffect, Activity, Actor, ActorId, Actors, Attachments, Controls, Data, Effect, EffectId, Effects,
    Factor, Identity, Key, Layer, Modifiers, Notes, Scratch, Stains, Thing, ThingId, Things, fold_name,
};
pub use lambeer_items::{Gear, Holder, Item, ItemId, Items, Kind, Kinds, Name, Place, Transaction};
pub use lambeer_maps::{Land, Map, Site, Zone};
pub use lambeer_motion::{self as motion, Gait, Input, Stance, Vec2, Vec3};
pub use lambeer_wire::entities::{EntityId, Placement};
pub use lambeer_wire::messages::Slot;
pub use lambeer_wire::{CloseCode, Message, Stat, knowledge, messages};
pub use profile::Tally;
pub use setup::{Dice, Module, Phase, Setup};
pub use world::{Refusal, World};
