//! How stale a bot's picture of other players is, by distance. Sending less looks cheaper, and shows here.

use lambeer_client::{EntityId, Session};
use serde::{Deserialize, Serialize};

use crate::units::rounded;

/// The distances at which the near band ends and the far band begins.
const BANDS_M: [f32; 2] = [30.0, 100.0];

/// Each bot looks once in this many snapshots. It is prime, so that it keeps step with nothing.
const LOOK_EVERY: u32 = 31;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct UpdateAges {
    /// For near, middle and far: the total age, and the number of moving bodies.
    bands: [(f64, u64); 3],
    looks: u64,
    bodies: u64,
}

impl UpdateAges {
    /// Adds how far behind the newest snapshot each moving body's newest record is. Still ones get none.
    pub(crate) fn look(&mut self, session: &Session) {
        let mirror = session.mirror();
        let Some((welcome, motion)) = mirror.welcome().zip(mirror.motion()) else { return };
        if !mirror.frame().wrapping_add(welcome.actor).is_multiple_of(LOOK_EVERY) {
            return;
        }
        self.looks += 1;
        for body in mirror
            .entities()
            .filter(|entity| matches!(entity.id(), EntityId::Actor(..EntityId::FIRST_CREATURE)))
        {
            self.bodies += 1;
            let placement = body.placement();
            if placement.pose.gait().is_some() {
                let (total_ms, count) = &mut self.bands[BANDS_M
                    .partition_point(|edge_m| *edge_m < placement.position.distance(motion.position))];
                *total_ms +=
                    f64::from(mirror.frame() - body.updated_at()) * 1000.0 / f64::from(welcome.tick_rate);
                *count += 1;
            }
        }
    }

    pub(super) fn absorb(&mut self, other: Self) {
        add_counts!(self, other; looks, bodies);
        for (band, (total_ms, count)) in self.bands.iter_mut().zip(other.bands) {
            *band = (band.0 + total_ms, band.1.saturating_add(count));
        }
    }

    pub(crate) fn bodies_in_view(&self) -> Option<f64> {
        rounded(self.bodies as f64 / self.looks as f64)
    }

    pub(crate) fn means_ms(&self) -> [Option<f64>; 3] {
        self.bands.map(|(total_ms, count)| rounded(total_ms / count as f64))
    }
}
