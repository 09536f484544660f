//! Keeping the history within its limits of age and size, a little at a time so that no search waits long.

use std::time::{Duration, SystemTime};

use rusqlite::Result;

use crate::database::Database;
use crate::to_millis;

/// How many entries one step deletes.
const BATCH: usize = 500;

/// About what an entry takes of the file, with its indexes.
const USUAL_ENTRY_BYTES: u64 = 320;

/// How often old rows are looked for.
const AGE_EVERY: Duration = Duration::from_secs(10 * 60);

/// How many free pages one step gives back to the disk.
const VACUUM_PAGES: u32 = 1000;

/// How much a history keeps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// The size beyond which the oldest entries go.
    pub max_bytes: u64,
    /// The age at which an entry goes, unless it is a lasting one.
    pub keep: Duration,
    /// How long an address is kept after the last join from it. With zero, none is ever stored.
    pub keep_addresses: Duration,
}

/// What one step came to.
#[derive(Default)]
pub(crate) struct Pruned {
    pub(crate) has_more: bool,
    pub(crate) has_erased_addresses: bool,
}

impl Database {
    pub(crate) fn prune(&mut self, limits: Limits, now: SystemTime) -> Result<Pruned> {
        let is_recent = |at| now.duration_since(at).is_ok_and(|since| since < AGE_EVERY);
        let is_due = !self.aged.is_some_and(|(at, under)| under == limits && is_recent(at));
        let mut pruned = if is_due { self.drop_old(limits, now)? } else { Pruned::default() };
        if self.used_bytes()? > limits.max_bytes {
            pruned.has_more |= self.drop_least_wanted(limits)?;
        } else if self.pages("freelist_count")? > 0
            && self.pages("page_count")? > limits.max_bytes + limits.max_bytes / 8
        {
            // Free pages are used again, so the file needs to shrink only when its limit has been lowered.
            self.rows(&format!("PRAGMA incremental_vacuum({VACUUM_PAGES})"), [], |_| Ok(()))?;
            pruned.has_more = true;
        }
        Ok(pruned)
    }

    pub(crate) fn used_bytes(&self) -> Result<u64> {
        Ok(self.pages("page_count")?.saturating_sub(self.pages("freelist_count")?))
    }

    /// Returns the bytes of the pages that a pragma counts.
    fn pages(&self, pragma: &str) -> Result<u64> {
        let read = |name| self.number(&format!("PRAGMA {name}"), []).map(|number| number.unwrap_or(0) as u64);
        Ok(read(pragma)? * read("page_size")?)
    }

    fn drop_old(&mut self, limits: Limits, now: SystemTime) -> Result<Pruned> {
        let before = |age: Duration| [to_millis(now) - age.as_millis() as i64];
        let addresses =
            self.execute("DELETE FROM addresses WHERE last_seen <= ?", before(limits.keep_addresses))?;
        if addresses > 0 {
            self.scrub_log()?;
        }
        let has_more =
            self.delete("INDEXED BY by_at WHERE at < ? AND rank < 2", before(limits.keep))? == BATCH;
        if !has_more {
            self.execute(
                "DELETE FROM people WHERE coalesce(last_seen, 0) < ? AND online_since IS NULL
                    AND NOT EXISTS (SELECT 1 FROM entries WHERE player = people.id)
                    AND NOT EXISTS (SELECT 1 FROM entries WHERE other = people.id)
                    AND NOT EXISTS (SELECT 1 FROM addresses WHERE person = people.id)",
                before(limits.keep),
            )?;
            self.execute("DELETE FROM names WHERE person NOT IN (SELECT id FROM people)", [])?;
            self.people.clear();
            self.aged = Some((now, limits));
        }
        Ok(Pruned { has_more, has_erased_addresses: addresses > 0 })
    }

    /// Deletes the oldest entries, and lasting ones only if there are no others. Returns whether there were any at all.
    ///
    /// Floods go first once they fill a quarter of the history, so that they push out little else. Until then they wait
    /// their turn, or a player could flood in order to have their next deeds deleted at once.
    fn drop_least_wanted(&self, limits: Limits) -> Result<bool> {
        let quarter = (limits.max_bytes / 4 / USUAL_ENTRY_BYTES) as i64;
        let is_flooded =
            self.number("SELECT id FROM entries WHERE rank = 0 LIMIT 1 OFFSET ?", [quarter])?.is_some();
        let floods = is_flooded.then_some("WHERE rank = 0 ORDER BY id");
        for choice in floods.into_iter().chain(["WHERE rank < 2 ORDER BY id", "ORDER BY id"]) {
            if self.delete(choice, [])? > 0 {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn delete(&self, choice: &str, values: impl rusqlite::Params) -> Result<usize> {
        self.execute(
            &format!("DELETE FROM entries WHERE id IN (SELECT id FROM entries {choice} LIMIT {BATCH})"),
            values,
        )
    }
}
