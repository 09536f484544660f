//! What each part of a bot is given when it decides what to do.

use std::time::{Duration, Instant};

use lambeer_client::{Session, Vec3};
use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::shared::Shared;
use crate::behaviour::Behaviour;

/// The session and surroundings of one bot, lent to each of its parts for one decision.
pub(super) struct Context<'a, 'b> {
    pub(super) session: &'a mut Session,
    /// The bot's number in the run.
    pub(super) number: usize,
    /// Its player's id.
    pub(super) id: u32,
    pub(super) now: Instant,
    pub(super) here: Vec3,
    pub(super) home: Vec3,
    pub(super) behaviour: Behaviour,
    pub(super) rng: &'a mut Pcg64Mcg,
    pub(super) shared: &'a mut Shared<'b>,
}

impl Context<'_, '_> {
    /// Returns a moment a random number of milliseconds from now.
    pub(super) fn in_ms(&mut self, range: std::ops::Range<u64>) -> Instant {
        self.now + Duration::from_millis(self.rng.random_range(range))
    }
}
