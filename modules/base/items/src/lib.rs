//! The items of a Lambeer world: what each one is, the one place where it is, and the ledger of how
//! it got there.
//!
//! An item's place is a field of the item, so it cannot be in two. Items are made, moved and destroyed
//! only inside a [`Transaction`], which happens whole or not at all, and is written to the ledger.
//!
//! This crate is internal to Lambeer: use what `lambeer-sim` re-exports.

mod audit;
mod fit;
mod item;
mod items;
mod kind;
mod ledger;
mod recount;
mod stow;
mod transaction;
mod transfer;

pub use audit::{Audit, Balance};
pub use item::{Holder, Item, ItemId, Place};
pub use items::{Gear, Items};
pub use kind::{Compartment, Kind, Kinds, Name};
pub use ledger::{Entry, Ledger, Totals, What};
pub use transaction::{Log, Transaction};
pub use transfer::Transfer;

/// The methods that only the kernel may call. They are in traits that `lambeer-sim` does not re-export, so a module
/// cannot reach them.
pub mod internals {
    pub use crate::audit::AuditItems;
    pub use crate::items::ItemsInternals;
    pub use crate::recount::RecountItems;
    pub use crate::transaction::{CopyItems, StageItems};
}

/// Why an item could not be moved, as an id that a client gets.
pub type Reason = &'static str;
