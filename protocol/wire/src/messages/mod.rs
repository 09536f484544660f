//! Every message of the kernel and the built-in modules.
//!
//! The fields of a message are its layout on the wire, so none is ever added, removed or moved.

mod activities;
mod combat;
mod input;
mod items;
mod modules;
mod session;
mod snapshot;

pub use activities::*;
pub use combat::*;
pub use input::*;
pub use items::*;
pub use modules::*;
pub use session::*;
pub use snapshot::*;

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
