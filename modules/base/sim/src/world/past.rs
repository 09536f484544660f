//! Bodies as a player saw them.

use lambeer_wire::entities::MAX_AGE;

use crate::motion::Hitboxes;
use crate::replication::state_of;
use crate::{ActorId, EntityId, World};

impl World {
    /// A body as clients drew it at a fractional `frame`, from the very states that they were sent.
    /// None if it was dead then, or has died or teleported since.
    pub fn body_at(&self, id: ActorId, frame: f64) -> Option<Hitboxes> {
        let board = self.board.as_ref().expect("the board is away only while it is being published");
        let now = state_of(self.actors.get(id).filter(|actor| actor.is_alive())?).placement();
        let frame = frame.max(board.frame().saturating_sub(MAX_AGE).into());
        // While world time does not follow frames, what was published says nothing of where bodies were.
        let then = match self.clock.is_running() && frame < board.frame().into() {
            true => board.placement_at(EntityId::Actor(id.0), frame)?,
            false => now,
        };
        (then.pose.is_alive() && then.pose.warps() == now.pose.warps()).then(|| then.hitboxes())
    }
}
