//! Choosing among more things than a view holds. The nearest alone would not do: anyone could hide a corpse by
//! scattering rounds in front of it.

use std::collections::{BTreeMap, BTreeSet};

use lambeer_actors::Table;

/// What a thing is, as far as sharing a view goes.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Class {
    /// The number of its kind.
    pub(super) kind: u16,
    /// The number of the kind of its largest item, if it holds any.
    pub(super) item: Option<u16>,
    /// The room that its largest item takes.
    pub(super) size: u32,
}

/// Keeps `most` of `keys`, which sort nearest first. Half are simply the nearest. Most of the other places go to the
/// nearest thing of each class that is not shown yet, large items first. For the rest the kinds of thing take turns,
/// and within a kind so do the kinds of item held.
pub(super) fn keep(keys: &mut Vec<u64>, most: usize, class_of: impl Fn(u64) -> Class) {
    keys.sort_unstable();
    let nearest = most / 2;
    let shared = most - nearest;

    let mut counts = Table::<Class, usize>::default();
    let mut by_kind = BTreeMap::<u16, Vec<(usize, u64)>>::new();
    let mut unshown = Vec::new();
    for (index, &key) in keys.iter().enumerate() {
        let class = class_of(key);
        let nearer_alike = counts.entry(class).or_default();
        if index >= nearest {
            by_kind.entry(class.kind).or_default().push((*nearer_alike, key));
            if *nearer_alike == 0 {
                unshown.push(((u32::MAX - class.size) as usize, key));
            }
        }
        *nearer_alike += 1;
    }
    let firsts: BTreeSet<_> = first(unshown, shared * 3 / 4).collect();
    let left = shared - firsts.len();

    by_kind.values_mut().for_each(|of_kind| of_kind.retain(|(_, key)| !firsts.contains(key)));
    let turns = by_kind.into_values().flat_map(|of_kind| first(of_kind, left).enumerate()).collect();
    keys.truncate(nearest);
    keys.extend(firsts.into_iter().chain(first(turns, left)));
}

/// Returns the keys of the `count` entries whose turns come first, in order. Within a turn the nearer goes first.
fn first(mut entries: Vec<(usize, u64)>, count: usize) -> impl Iterator<Item = u64> {
    if entries.len() > count {
        entries.select_nth_unstable(count);
        entries.truncate(count);
    }
    entries.sort_unstable();
    entries.into_iter().map(|(_, key)| key)
}
