//! Every message of the kernel and the built-in modules. Each module's are in the file of its name.
//!
//! The fields of a message are its layout on the wire, so none is ever added, removed or moved.

mod activity;
mod building;
mod chat;
mod combat;
mod crafting;
mod input;
mod inventory;
mod items;
mod movement;
mod session;
mod sleep;
mod snapshot;
mod vehicles;
mod weather;

pub use activity::*;
pub use building::*;
pub use chat::*;
pub use combat::*;
pub use crafting::*;
pub use input::*;
pub use inventory::*;
pub use items::*;
pub use movement::*;
pub use session::*;
pub use sleep::*;
pub use snapshot::*;
pub use vehicles::*;
pub use weather::*;

/// Declares structs that travel as archives. `= 3` makes a core message, `as "x/1"` a named one.
macro_rules! wire {
    ($($(#[$meta:meta])* struct $name:ident $(= $kind:literal)? $(as $label:literal)? { $($fields:tt)* })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Debug, Default, PartialEq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
        pub struct $name { $($fields)* }

        $(impl crate::Core for $name {
            const KIND: u16 = $kind;
        })?
        $(impl crate::Message for $name {
            const NAME: &'static str = $label;
        })?
    )*};
}
use wire;
