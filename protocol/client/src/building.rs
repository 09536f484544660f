//! Entering build mode.

use lambeer_wire::messages::{BuildMode, BuildPermit, Destination, Hand, Location, MoveItem};

use crate::{ActionError, Session};

impl Session {
    /// Enters build mode, or leaves it. To enter, it first draws a carried hammer unless one is held. A
    /// [preview](crate::view::preview) then says where a piece would go.
    pub fn set_build_mode(&mut self, is_on: bool) -> Result<(), ActionError> {
        let inventory = self.mirror().inventory();
        let tools = || {
            inventory.carried().filter(|item| self.mirror().structures().kinds().tools.contains(&item.kind))
        };
        let is_held =
            tools().any(|tool| matches!(tool.location, Location::Slot(slot) if slot.other_hand().is_some()));
        let to_draw = tools().next().filter(|_| is_on && !is_held).map(|tool| tool.id);
        if let Some(item) = to_draw {
            self.act(&MoveItem { item, count: 1, to: Destination::Slot(Hand::Right.slot()) })?;
        }
        self.act(&BuildMode { is_on })
    }

    /// Returns whether the server has put the player in build mode.
    pub fn is_building(&self) -> bool {
        self.mirror().state::<BuildPermit>().is_some_and(|permit| permit.is_building)
    }
}
