//! The kernel's attempts, which modules [review](crate::Setup::review) before they happen, and its
//! events, which modules [hear of](crate::Setup::on) afterwards. Modules may define their own: any
//! type will do.
//!
//! Scripts get each one that can be serialized, by its name in snake case.

mod actions;
mod chat;
mod creatures;
mod dying;
mod fighting;
mod items;
mod lives;
mod sessions;
mod things;

pub use self::actions::{Acted, Acting, ActivityBegan, ActivityEnded, Discovered, Interacted};
pub use self::chat::{ChatCommand, Chatting};
pub use self::creatures::{CreatureAttacked, CreatureDied, CreatureHit, CreatureWasHit, Noise};
pub use self::dying::{Downed, Dying, Revived};
pub use self::fighting::{Attacked, Attacking, Hit, ShotAt, WasHit};
pub use self::items::{Carry, ItemMoved, Litter, Product, Stow, ToolUse};
pub use self::lives::{ChoosingSpawn, Died, Respawned, Respawning};
pub use self::sessions::{Forgetting, Forgotten, Join, Joined, Leave, Left, Reloaded, Started};
pub use self::things::{Access, Appearing, Due, Intent, Owned, PieceHit, Reshaped, ThingHit};
