//! Where maps are kept between runs, and word of a download that takes a while.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use lambeer_client::{MapCache, Session};

pub(crate) const REPORT_EVERY: Duration = Duration::from_secs(2);

pub(crate) fn cache() -> Result<MapCache> {
    let folder = etcetera::choose_base_strategy()?.cache_dir().join("lambeer").join("maps");
    MapCache::in_folder(&folder).with_context(|| folder.display().to_string())
}

/// Says now and then how a download is going. It uses standard error, since scripts read the output.
pub(crate) struct Progress {
    reported_at: Instant,
}

impl Progress {
    pub(crate) fn new() -> Self {
        Self { reported_at: Instant::now() }
    }

    pub(crate) fn report(&mut self, session: &Session) {
        if let Some((received, total)) = session.map_progress()
            && (received > 0 || session.mirror().queue_place().is_none())
            && self.reported_at.elapsed() >= REPORT_EVERY
        {
            self.reported_at = Instant::now();
            eprintln!("downloading the map: {:.1} of {:.1} MB", received as f64 / 1e6, total as f64 / 1e6);
        }
    }
}
