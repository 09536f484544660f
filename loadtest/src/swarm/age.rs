//! How stale a bot's picture of others is, by distance. Sending less looks cheaper, and shows here.

use lambeer_client::{EntityId, Session};

/// Where near ends, and where far begins.
const BANDS_M: [f32; 2] = [30.0, 100.0];

/// Each bot looks once in this many snapshots. It is prime, so that it keeps step with nothing.
const LOOK_EVERY: u32 = 31;

/// For near, middle and far: the total age, and the number of bodies.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ages([(f64, u64); 3]);

impl Ages {
    /// Adds how far behind the newest snapshot each moving body's newest record is. Still ones get none.
    pub(super) fn look(&mut self, session: &Session) {
        let mirror = session.mirror();
        let Some((welcome, motion)) = mirror.welcome().zip(mirror.motion()) else { return };
        if !mirror.frame().wrapping_add(welcome.actor).is_multiple_of(LOOK_EVERY) {
            return;
        }
        for body in mirror.entities().filter(|entity| matches!(entity.id(), EntityId::Actor(_))) {
            let placement = body.placement();
            if placement.pose.gait().is_some() {
                let (total_ms, count) = &mut self.0[BANDS_M
                    .partition_point(|edge_m| *edge_m < placement.position.distance(motion.position))];
                *total_ms +=
                    f64::from(mirror.frame() - body.updated_at()) * 1000.0 / f64::from(welcome.tick_rate);
                *count += 1;
            }
        }
    }

    pub(crate) fn means_ms(&self) -> [Option<f64>; 3] {
        self.0.map(|(total_ms, count)| crate::report::tidy(total_ms / count as f64))
    }
}
