//! Bodies as a player saw them.

use lambeer_wire::entities::MAX_AGE;

use crate::motion::Hitboxes;
use crate::replication::state_of;
use crate::{ActorId, EntityId, World};

impl World {
    /// Every living body as clients drew it at a fractional `frame`, from the very states that they
    /// were sent. One that has died or teleported since is left out.
    pub fn bodies_at(&self, frame: f64) -> impl Iterator<Item = (ActorId, Hitboxes)> {
        let board = self.board.as_ref().expect("the board is away only while it is being published");
        let newest = board.frame();
        let frame = frame.max(newest.saturating_sub(MAX_AGE).into());
        // While world time does not follow frames, what was published says nothing of where bodies were.
        let is_past = self.clock.is_running() && frame < newest.into();
        self.actors.present().filter(|id| self.actors[*id].is_alive()).filter_map(move |id| {
            let now = state_of(&self.actors[id]);
            let then = match is_past {
                true => board.placement_at(EntityId::Actor(id.0), frame)?,
                false => now.placement(),
            };
            (then.pose.is_alive() && then.pose.warps() == now.placement().pose.warps())
                .then(|| (id, then.hitboxes()))
        })
    }
}
