//! The kernel that Lambeer's game is written against.
//!
//! A [`Game`] turns clients' bytes and admins' commands into bytes for clients. It reads no clock,
//! socket or disk, so a run repeats exactly and an hour of play is a quick test.
//!
//! The rules are in [`Module`]s. A module keeps no state of its own: it declares in a [`Setup`] what
//! it adds to the [`World`], and meets other modules only through modifiers, attempts and
//! [events]. The [`harness`] plays it with real clients and no network.

mod blueprint;
mod clock;
pub mod commands;
pub mod events;
#[doc(hidden)]
pub mod evidence;
mod game;
pub mod harness;
pub mod history;
mod hooks;
#[doc(hidden)]
pub mod host;
mod kernel;
mod profile;
mod replication;
pub mod rules;
mod setup;
mod world;

pub use blueprint::{Blueprint, Plugin, SetupError};
pub use clock::Clock;
pub use game::Game;
pub use lambeer_actors::{
    ActiveEffect, Activity, Actor, ActorId, Actors, Attachments, Condition, Controls, Creature, CreatureId,
    Creatures, Data, Does, Effect, EffectId, Effects, Factor, HitZone, Identity, Key, Lasts, Layer,
    Modifiers, Notes, Scratch, Species, SpeciesId, Stains, Thing, ThingId, Things,
};
pub use lambeer_items::{
    Compartment, Gear, Holder, Item, ItemId, Items, Kind, Kinds, Name, Place, Transaction,
};
pub use lambeer_maps::{Land, Map, MapError, Site, Zone};
pub use lambeer_motion::{self as motion, Gait, Input, Stance, Vec2, Vec3};
pub use lambeer_wire::descriptions::{Colour, HitboxDescription, Progress, SpeciesDescription};
pub use lambeer_wire::entities::{Doing, EntityId, Placement, Pose};
pub use lambeer_wire::messages::Slot;
pub use lambeer_wire::{CloseCode, Message, Stat, messages};
pub use setup::{Counter, Dice, Field, Marker, Module, Phase, Setup, ThingStyle, Verb};
pub use world::{Countdown, DryRun, Offers, Refusal, World};
pub use {rand, serde_json};
// The built-in `activity` module shares this grid with clients, and no other module has a use for it.
#[doc(hidden)]
pub use lambeer_wire::knowledge;
// Only the built-in modules change structures. Others meet them as geometry, and in events.
#[doc(hidden)]
pub use {lambeer_wire::structures, world::Title};
// The built-in modules declare these for the balance simulator.
#[doc(hidden)]
pub use setup::Supply;
// Only the built-in `building` module has things that pieces hold.
#[doc(hidden)]
pub use setup::Footing;
// Only the built-in `vehicles` module seats a body. Others see an activity.
#[doc(hidden)]
pub use {lambeer_actors::Riding, lambeer_wire::descriptions::VehicleDescription};
