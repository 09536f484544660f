//! Opening a saved world, and handing over what must be stored.

use std::time::{SystemTime, UNIX_EPOCH};

use super::Game;
use crate::host::journal::{self, Journal, Step};
use crate::host::save::{self, Record};
use crate::{Blueprint, SetupError};

/// How a host loads and stores a game.
#[easy_ext::ext(Saving)]
pub impl Game
where
    Self: Sized,
{
    /// Builds the modules, and opens the world that these records hold.
    fn open(blueprint: Blueprint, mut saved: Vec<Record>) -> Result<Self, SetupError> {
        saved.sort_by_key(|record| record.table != save::Table::World);
        Self::open_from(blueprint, &mut saved.into_iter())
    }

    /// Opens a world from records that come one at a time, the world's own first. A large save is then never all in
    /// memory.
    fn open_from(blueprint: Blueprint, saved: &mut dyn Iterator<Item = Record>) -> Result<Self, SetupError> {
        Self::start(blueprint, Some(saved))
    }

    /// Returns everything that has changed since the last call, as of this moment. It must be stored whole or not at
    /// all, and after the earlier ones.
    fn checkpoint(&mut self) -> Vec<Record> {
        let records = save::checkpoint(&mut self.world, &self.origin);
        self.journal.note(|| Step::Checkpoint(journal::hash(&records)));
        records
    }

    /// Returns whether the saved world that has this [own record](save::Table::World) was made on this game's map.
    fn check_ground(&self, record: &Record) -> Result<(), SetupError> {
        save::check_ground(&self.origin, record).map_err(SetupError::Save)
    }

    /// Has a new world remember the seed that its map was made from. See [`save::own_seed`].
    fn keep_seed(&mut self, seed: Option<u64>) {
        self.origin.seed = seed;
    }

    /// Returns the pieces of the journal since the last call.
    fn take_journal(&mut self) -> Vec<Vec<u8>> {
        let steps = self.journal.0.as_mut().map(std::mem::take).unwrap_or_default();
        // A replay must know of an overrun before it comes to the step that has it.
        let mut overruns = Journal(self.journal.0.is_some().then(Vec::new));
        self.world.watchdog.fired.take().into_iter().for_each(|check| overruns.note(|| Step::Overrun(check)));
        overruns.0.into_iter().flatten().chain(steps).collect()
    }

    /// Notes the time of day in the journal, by which a replay dates its ticks. The game itself never reads it.
    fn note_time(&mut self, now: SystemTime) {
        self.journal
            .note(|| Step::Time(now.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64));
    }

    /// Keeps no more of it.
    fn end_journal(&mut self) {
        self.journal.0 = None;
    }
}
