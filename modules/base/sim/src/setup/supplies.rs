//! How players come by items. Only the balance simulator reads this, to find gaps and loops in the economy.

use super::Setup;
use crate::{Name, World};

/// One way in which players come by items, such as a recipe or a loot table.
#[doc(hidden)]
#[derive(Clone, Debug, Default)]
pub struct Supply {
    /// What sort of way it is, such as `recipe`.
    pub kind: &'static str,
    /// Its name in the rules.
    pub id: String,
    /// What it uses up each time. One that also takes land or luck lists those items under `needs` instead.
    pub takes: Vec<(Name, u32)>,
    /// What else a player must have, such as a tool.
    pub needs: Vec<Name>,
    /// What it may give. The counts matter only if it takes something.
    pub gives: Vec<(Name, u32)>,
}

impl Supply {
    /// The kind of a crafting recipe, whose inputs are what its outputs cost.
    pub const RECIPE: &str = "recipe";
    /// The kind of a crop. The first thing that it needs is its seed.
    pub const CROP: &str = "crop";
    /// The kind of what a species leaves. Each that lives on the map has one, even if it leaves nothing.
    pub const SPECIES: &str = "species";

    /// Makes a supply that may give any of these items, in return for nothing.
    pub fn of(kind: &'static str, id: &str, items: impl IntoIterator<Item = Name>) -> Self {
        let gives = items.into_iter().map(|item| (item, 1)).collect();
        Self { kind, id: id.to_owned(), gives, ..Self::default() }
    }

    /// Makes a supply that turns so many of some items into so many of others.
    pub fn exchange<'a, T: Copy + Into<u16> + 'a, G: Copy + Into<u16> + 'a>(
        kind: &'static str,
        id: &str,
        takes: impl IntoIterator<Item = (&'a Name, &'a T)>,
        gives: impl IntoIterator<Item = (&'a Name, &'a G)>,
    ) -> Self {
        Self { kind, id: id.to_owned(), takes: counted(takes), needs: Vec::new(), gives: counted(gives) }
    }

    /// Adds what a player must have for it.
    pub fn needing(mut self, items: impl IntoIterator<Item = Name>) -> Self {
        self.needs.extend(items);
        self
    }
}

fn counted<'a, N: Copy + Into<u16> + 'a>(
    items: impl IntoIterator<Item = (&'a Name, &'a N)>,
) -> Vec<(Name, u32)> {
    let counts = items.into_iter().map(|(item, count)| (*item, u32::from((*count).into())));
    counts.filter(|(_, count)| *count > 0).collect()
}

impl<M: 'static> Setup<'_, M> {
    /// Declares a way to come by items that this map really offers.
    #[doc(hidden)]
    pub fn supply(&mut self, supply: Supply) {
        self.hooks.supplies.push(supply);
    }
}

impl World {
    /// Returns every way to come by items that the modules have declared.
    #[doc(hidden)]
    pub fn supplies(&self) -> &[Supply] {
        &self.hooks.supplies
    }
}
