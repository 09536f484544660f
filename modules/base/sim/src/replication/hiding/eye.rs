//! Everywhere that one viewer could look from.

use super::envelope::space_of_player;
use super::lookout::MAX_CREDIT;
use super::rooms::Room;
use super::{Hiding, LEAD_S};
use crate::motion::{Sight, Space};
use crate::replication::entity_table::Holds;
use crate::{Actor, Stance, World};

/// A longer delay than this earns no wider view.
const MAX_DELAY_S: f32 = 0.6;

/// What a viewer remembers between frames.
pub(in crate::replication) struct Eye {
    /// Everywhere that its cameras can be until a snapshot sent now is drawn.
    pub(super) space: Space,
    /// How far and for how long the feet were taken to run.
    run: (f32, f32),
    pub(super) made_at: u32,
    pub(super) room: Option<Room>,
    /// Whether that is another room than in the last frame.
    pub(super) has_changed_room: bool,
    /// The work that it has saved up.
    pub(super) credit: u32,
}

impl Default for Eye {
    fn default() -> Self {
        let space = Space::default();
        Self { space, run: (0.0, 0.0), made_at: 0, room: None, has_changed_room: false, credit: MAX_CREDIT }
    }
}

impl Eye {
    /// Brings it up to date with its player, whose body is in this slot of the board.
    pub(in crate::replication) fn follow(
        &mut self,
        world: &World,
        hiding: &Hiding,
        actor: &Actor,
        slot: u32,
    ) {
        let own = &hiding.envelopes[Holds::Players as usize][slot as usize];
        let (run_m, seconds) = run_of(world, hiding, actor);
        let run_m = run_m + own.slack_m;
        let is_apt = |kept: f32, needed: f32| (needed..=needed * 1.15).contains(&kept);
        if own.made_at > self.made_at || !is_apt(self.run.0, run_m) || !is_apt(self.run.1, seconds) {
            // A little is added, or a delay that creeps would have this done in every frame.
            self.run = (run_m * 1.03, seconds * 1.03);
            let feet = space_of_player(world, hiding.tuning.as_ref(), actor, self.run.0, self.run.1);
            let (side_m, up_m) = Sight::SHOULDER_M;
            self.space = feet.holding(side_m, Stance::Prone.eye_m(), Stance::Standing.eye_m() + up_m);
            self.made_at = world.clock.frame();
        }
        self.has_changed_room = std::mem::replace(&mut self.room, own.room) != own.room;
    }
}

/// Returns how far a viewer can run ahead of where the server has them, and in what time.
fn run_of(world: &World, hiding: &Hiding, actor: &Actor) -> (f32, f32) {
    let delay_s = (actor.controls().delay_frames * world.clock.dt_s() as f32).min(MAX_DELAY_S);
    let limits = actor.limits();
    let m_per_s = hiding.tuning.map_or(0.0, |tuning| {
        tuning.gait_m_per_s(limits.gait_cap).max(tuning.crouch_m_per_s).max(tuning.prone_m_per_s)
            * limits.speed
    });
    let seconds = delay_s + LEAD_S;
    // Only what the vehicle could do in that time counts, or sitting in a parked one would show what is round corners.
    let driven_m_per_s = actor.riding().and_then(|riding| {
        let chassis = &world.vehicle_kind(world.things.get(riding.thing)?)?.1.chassis;
        let gain = chassis.accelerates_m_per_s2.max(chassis.grip_m_per_s2) * seconds / 2.0;
        Some((riding.motion.m_per_s.abs() + gain).min(chassis.top_m_per_s.max(chassis.reverse_m_per_s)))
    });
    (m_per_s.max(driven_m_per_s.unwrap_or(0.0)) * seconds, seconds)
}
