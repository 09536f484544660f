//! The threads that help a driver's owner when it has many peers.

use std::collections::VecDeque;
use std::sync::{Mutex, OnceLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Options, lock};

/// Helpers for the calling thread, which also works. They are started when they are first needed, so a small server has none.
pub(crate) struct Workers {
    helpers: usize,
    from_peers: usize,
    pool: OnceLock<Option<ThreadPool>>,
}

impl Workers {
    pub(crate) fn new(options: &Options) -> Self {
        let helpers = options.threads.saturating_sub(1);
        Self { helpers, from_peers: options.peers_for_threads, pool: OnceLock::new() }
    }

    /// Does every job, and returns the results in the order of the jobs. `peers` says how many they are for in all.
    ///
    /// The jobs are made on this thread, and the helpers begin on the first while it makes the next.
    pub(crate) fn map<Job: Send, Done: Send>(
        &self,
        peers: usize,
        jobs: impl Iterator<Item = Job>,
        work: impl Fn(Job) -> Done + Sync,
    ) -> Vec<Done> {
        let Some(pool) = self.pool_for(peers) else { return jobs.map(work).collect() };
        let waiting = Mutex::new(VecDeque::new());
        let results = Mutex::new(Vec::new());
        let do_next = || {
            let (number, job) = lock(&waiting).pop_front()?;
            let done = work(job);
            lock(&results).push((number, done));
            Some(())
        };
        pool.in_place_scope(|scope| {
            for job in jobs.enumerate() {
                lock(&waiting).push_back(job);
                scope.spawn(|_| _ = do_next());
            }
            while do_next().is_some() {}
        });
        let mut results = std::mem::take(&mut *lock(&results));
        results.sort_unstable_by_key(|(number, _)| *number);
        results.into_iter().map(|(_, done)| done).collect()
    }

    fn pool_for(&self, peers: usize) -> Option<&ThreadPool> {
        if self.helpers == 0 || peers < self.from_peers {
            return None;
        }
        let start = || {
            let builder = ThreadPoolBuilder::new().num_threads(self.helpers).thread_name(|_| "worker".into());
            builder
                .build()
                .inspect_err(|error| {
                    tracing::warn!("cannot start workers, so one thread does it all: {error}")
                })
                .ok()
        };
        self.pool.get_or_init(start).as_ref()
    }
}
