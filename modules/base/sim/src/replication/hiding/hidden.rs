//! The bodies in one viewer's range that it is not told of.

use std::num::NonZeroU32;

use super::{Cover, Lookout};
use crate::replication::entity_table::{EntityTable, Holds};
use crate::replication::observer::Observer;
use crate::replication::tracked::Tracked;

/// The players who are shown are searched for cover once in this many frames, and the creatures half as often. Those that
/// have not moved are searched only on every fourth such turn, which finds one that is no longer a teammate.
const SEARCH_FRAMES: u32 = 32;

/// A hidden player who has become a teammate is found within this many frames of the board noting that.
const TEAM_FRAMES: u32 = 16;

struct Hidden {
    slot: u32,
    /// Tells the body from a later one in the same slot.
    born: Option<NonZeroU32>,
    cover: Cover,
}

#[derive(Default)]
pub(in crate::replication) struct HiddenBodies(Vec<Hidden>);

impl HiddenBodies {
    /// Returns the slot of each, and when it took that.
    pub(in crate::replication) fn all(
        &self,
    ) -> impl ExactSizeIterator<Item = (u32, Option<NonZeroU32>)> + Clone {
        self.0.iter().map(|hidden| (hidden.slot, hidden.born))
    }

    pub(in crate::replication) fn prefetch(&self) {
        lambeer_prefetch::prefetch(&self.0[..]);
    }

    pub(in crate::replication) fn retain(&mut self, mut stays: impl FnMut(u32, Option<NonZeroU32>) -> bool) {
        self.0.retain(|hidden| stays(hidden.slot, hidden.born));
    }

    pub(in crate::replication) fn add(&mut self, table: &EntityTable, slot: u32, cover: Cover) {
        self.0.push(Hidden { slot, born: table.summary(slot).born, cover });
    }

    /// Takes out those that have lost their cover, and returns their slots.
    pub(in crate::replication) fn reveal(
        &mut self,
        table: &EntityTable,
        observer: &Observer,
        lookout: &mut Lookout,
    ) -> Vec<u32> {
        let checks_teams = observer.is_turn(TEAM_FRAMES);
        let mut revealed = Vec::new();
        self.0.retain_mut(|Hidden { slot, born, cover }| {
            if *born != table.summary(*slot).born {
                return false;
            }
            let stays = lookout.stays_hidden(table, *slot, cover)
                && !(checks_teams && lookout.is_teammate(table, *slot));
            if !stays {
                revealed.push(*slot);
            }
            stays
        });
        revealed
    }

    /// On the viewer's turn, takes in the bodies of `shown` that have found cover, and marks them there as leaving.
    /// Returns whether there were any.
    pub(in crate::replication) fn hide(
        &mut self,
        shown: &mut [Tracked],
        table: &EntityTable,
        observer: &Observer,
        lookout: &mut Lookout,
    ) -> bool {
        let every = if table.policy.holds == Holds::Creatures { 2 * SEARCH_FRAMES } else { SEARCH_FRAMES };
        if !observer.is_turn(every) {
            return false;
        }
        let is_thorough = observer.is_turn(4 * every);
        // A body that had only just changed its pose was passed over last time.
        let since = if is_thorough { 0 } else { observer.frame.saturating_sub(every + 4) };
        let before = self.0.len();
        // It starts at another place each time, since a busy server may not get to the end.
        let (last, first) = shown.split_at_mut(observer.frame as usize * 7 % shown.len().max(1));
        for tracked in first.iter_mut().chain(last).filter(|it| it.born.is_some()) {
            if tracked.born == table.summary(tracked.slot).born
                && let Some(cover) = lookout.find_new_cover(table, tracked.slot, since)
            {
                self.add(table, tracked.slot, cover);
                tracked.leave();
            }
        }
        self.0.len() > before
    }
}
