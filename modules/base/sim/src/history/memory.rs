//! The history of a game that has no host to keep one, as in a test or a replay.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::archive::{Archive, Filter, Found, Record};

/// The oldest go first.
const MAX_RECORDS: usize = 20_000;

/// The latest records, oldest first.
#[derive(Default)]
pub struct Memory(Mutex<VecDeque<Record>>);

impl Memory {
    fn records(&self) -> MutexGuard<'_, VecDeque<Record>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Archive for Memory {
    fn append(&self, record: Record) {
        let mut records = self.records();
        let id = records.back().map_or(1, |last| last.id + 1);
        if records.len() == MAX_RECORDS {
            records.pop_front();
        }
        records.push_back(Record { id, address: None, ..record });
    }

    fn search(&self, filter: &Filter) -> Result<Found, String> {
        if filter.since.or(filter.until).is_some() {
            return Err("this history has no times of day, so it cannot be searched by them".into());
        }
        let records = self.records();
        let mut matching = records.iter().rev().filter(|record| filter.matches(record));
        let records: Vec<_> = matching.by_ref().take(filter.limit).cloned().collect();
        Ok(Found { before: matching.next().and(records.last()).map(|last| last.id), records })
    }
}
