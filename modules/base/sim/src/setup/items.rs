//! Declaring kinds of item, and naming those of others.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Setup;
use crate::hooks::NameKind;
use crate::rules::RuleError;
use crate::{Kind, Kinds, Name};

/// Items.
impl<M: 'static> Setup<'_, M> {
    /// Adds the `items` table of the rule file to the catalogue. One that is there already is replaced, with a
    /// warning, so that a module goes on working when the game gains an item of the same id.
    pub fn items(&mut self, items: &BTreeMap<Name, Kind>) -> Result<(), RuleError> {
        items.keys().for_each(|id| self.hooks.names.take(NameKind::Item, id, self.name));
        let added = self.catalogue_mut().add(items);
        added.map_err(|(key, problem)| self.bad_rule(&format!("items.{key}"), problem))?;
        for (id, thing) in items.iter().filter_map(|(id, kind)| Some((id, kind.places.as_ref()?))) {
            self.expect_thing_kind(&format!("items.{id}.places"), thing);
        }
        Ok(())
    }

    /// Requires the item `id`, which the rule file names at `key`. Unlike [`Setup::item`] it checks once every
    /// module is built, so the item may be a later module's.
    pub fn expect_item(&mut self, key: &str, id: Name) {
        self.hooks.expected_items.push((self.name, key.to_owned(), id));
    }

    /// Returns the catalogue so far.
    pub fn catalogue(&self) -> &Kinds {
        &self.hooks.item_kinds
    }

    /// Returns the kind `id`, which the rule file names at `key`.
    pub fn item(&self, key: &str, id: Name) -> Result<&Kind, RuleError> {
        self.hooks.find_item(id).map_err(|problem| self.bad_rule(key, problem))
    }

    pub(crate) fn catalogue_mut(&mut self) -> &mut Kinds {
        Rc::get_mut(&mut self.hooks.item_kinds).expect("no world shares the catalogue yet")
    }
}
