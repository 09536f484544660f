//! Lambeer's client for C and C++. The contract is at the top of `include/lambeer.h`, and the
//! documentation of every public item here is copied into that header.
//!
//! The C interface is permanent, and the Rust one internal. A constant keeps its value and a function its signature. A struct only gains
//! fields, past its old `sizeof`, and `pointers` must then go on accepting the old size. No struct may
//! end in padding, where a later field would hide without changing the size.

#![allow(unsafe_code, reason = "C passes raw pointers")]
#![allow(clippy::missing_safety_doc, reason = "one contract, in the header, covers every function")]
#![allow(missing_docs, reason = "a run of constants is documented once, and a plain field by its name")]

pub mod actions;
pub mod activities;
pub mod answers;
pub mod arena;
pub mod client;
pub mod combat;
pub mod entities;
pub mod error;
pub mod events;
pub mod fields;
pub mod input;
pub mod item_kinds;
pub mod items;
pub mod lifecycle;
pub mod map;
pub mod panel;
pub mod player;
pub mod pointers;
pub mod rays;
pub mod recipes;
pub mod structures;
pub mod verbs;
mod worker;
pub mod world;
