//! The items that a life starts with.

use std::collections::BTreeMap;

use lambeer_sim::rules::suggest;
use lambeer_sim::{ActorId, Name, World};

/// Each kind of item as the host typed it, and how many. The kinds are looked up when they are given, because one may
/// be of a module that is built after this one.
pub(crate) struct Kit(Vec<(String, u32)>);

impl Kit {
    pub(crate) fn new(counts: &BTreeMap<String, u16>) -> Self {
        Self(counts.iter().map(|(kind, count)| (kind.clone(), (*count).into())).collect())
    }

    /// Gives all that there is room for. The error is about the first item that there was not.
    pub(crate) fn give(&self, world: &mut World, player: ActorId) -> Result<(), String> {
        let mut outcome = Ok(());
        for (kind, count) in self.in_order(world)? {
            let given = world.transact("kit", |items| items.give(kind, count, player));
            outcome = outcome.and(given.map_err(|refusal| {
                format!("a new player cannot carry {count} x {kind} as well ({refusal}); give less, or add a Backpack")
            }));
        }
        outcome
    }

    /// Puts what is worn first, since a backpack or a vest makes room for the rest.
    fn in_order(&self, world: &World) -> Result<Vec<(Name, u32)>, String> {
        let kinds = world.items.kinds();
        let find = |(typed, count): &(String, u32)| match kinds.find(typed) {
            Some(kind) => Ok((kind, *count)),
            None => Err(format!(
                "there is no item `{typed}`{}",
                suggest(typed, kinds.iter().map(|(id, _)| &**id))
            )),
        };
        let mut items = self.0.iter().map(find).collect::<Result<Vec<_>, _>>()?;
        // A count of 0 is how a host takes an item out of a preset's kit, which may spell it another way.
        let unwanted: Vec<_> = items.iter().filter(|(_, count)| *count == 0).map(|(kind, _)| *kind).collect();
        items.retain(|(kind, _)| !unwanted.contains(kind));
        items.sort_by_key(|(kind, _)| kinds.get(*kind).is_some_and(|kind| kind.worn.is_none()));
        Ok(items)
    }
}
