//! Getting the map's geometry from the server, once for all the sessions that share a cache.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use lambeer_motion::Geometry;
use lambeer_transport::MAX_BULK_BYTES;
use lambeer_wire::{Malformed, map_hash};

/// How many maps a cache holds. Past that it starts again.
const MAX_MAPS: usize = 8;

type Hash = [u8; 32];

#[derive(Debug)]
enum Entry {
    /// A session is downloading it, for as long as the claim lives.
    Claimed(Weak<()>),
    Ready(Arc<Geometry>),
}

/// Maps by hash. Clones share their contents.
#[derive(Clone, Debug, Default)]
pub struct MapCache(Arc<Mutex<BTreeMap<Hash, Entry>>>);

impl MapCache {
    fn entries(&self) -> MutexGuard<'_, BTreeMap<Hash, Entry>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One session's wait for its map.
#[derive(Debug)]
pub(crate) struct MapLoader {
    cache: MapCache,
    download: Option<(Arc<()>, Vec<u8>)>,
    pub(crate) geometry: Option<Arc<Geometry>>,
}

impl MapLoader {
    pub(crate) fn new(cache: MapCache) -> Self {
        Self { cache, download: None, geometry: None }
    }

    /// Looks in the cache. Returns true, once, if this session is the one that must ask the server.
    pub(crate) fn must_request(&mut self, hash: &Hash) -> bool {
        if self.geometry.is_some() || self.download.is_some() {
            return false;
        }
        let mut entries = self.cache.entries();
        match entries.get(hash) {
            Some(Entry::Ready(geometry)) => self.geometry = Some(geometry.clone()),
            Some(Entry::Claimed(claim)) if claim.strong_count() > 0 => {}
            _ => {
                if entries.len() >= MAX_MAPS {
                    entries.clear();
                }
                let claim = Arc::new(());
                entries.insert(*hash, Entry::Claimed(Arc::downgrade(&claim)));
                self.download = Some((claim, Vec::new()));
            }
        }
        self.download.is_some()
    }

    pub(crate) fn read(&mut self, hash: &Hash, bytes: &[u8], finished: bool) -> Result<(), Malformed> {
        let (_, encoded) = self.download.as_mut().ok_or(Malformed("a map that was not asked for"))?;
        if encoded.len() + bytes.len() > MAX_BULK_BYTES {
            return Err(Malformed("the map is larger than the limit"));
        }
        encoded.extend_from_slice(bytes);
        if finished {
            if map_hash(encoded) != *hash {
                return Err(Malformed("the map does not match its hash"));
            }
            let geometry =
                Arc::new(Geometry::decode(encoded).map_err(|_| Malformed("the map is not valid"))?);
            self.cache.entries().insert(*hash, Entry::Ready(geometry.clone()));
            (self.geometry, self.download) = (Some(geometry), None);
        }
        Ok(())
    }
}
