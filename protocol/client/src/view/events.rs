//! What happens once.

use crate::descriptions::{Death, Explanation};
use crate::{EntityId, Update};

/// Something that has happened, from [`View::next_event`](super::View::next_event).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The server said something other than a refusal.
    Update(Update),
    /// An action changed nothing.
    Refused(Explanation),
    /// This is how the player died.
    Death(Death),
    /// The server has shown a [panel](super::panel), or closed it.
    Panel,
    /// A body or a thing has come into range, or out of cover.
    Appeared(EntityId),
    /// A body or a thing has gone, is out of range, or is hidden.
    Disappeared(EntityId),
}
