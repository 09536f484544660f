//! What the built-in `scripts` module needs of a world, beyond what any module has.

use std::rc::Rc;
use std::time::Duration;

use lambeer_wire::descriptions::{FieldValues, Panel};

use super::Outgoing;
use crate::hooks::read_fields;
use crate::host::Watchdog;
use crate::{Actor, ActorId, Thing, World, Zone};

#[doc(hidden)]
impl World {
    /// Shows a player a panel in place of any other. An empty one only closes that.
    pub fn show_panel(&mut self, player: ActorId, panel: Panel) {
        self.outbox.push(Outgoing::Panel(player, panel));
    }

    /// Asks the host to restart after a countdown. A replay has no host, and does nothing.
    pub fn request_restart(&mut self, delay: Duration, asker: &str) {
        self.restart_request = Some((delay, asker.to_owned()));
    }

    pub fn watchdog(&self) -> &Rc<Watchdog> {
        &self.watchdog
    }

    /// Has `perf` show time that has just been spent under a name of its own.
    pub fn set_time_apart(&self, part: &'static str, took: Duration) {
        self.profile.set_apart(part, took);
    }

    /// Returns the zones of the rules, each with its name, and then those of the map.
    pub fn zones(&self) -> impl Iterator<Item = (Option<&str>, &Zone)> {
        let of_rules = self.hooks.zones.iter().map(|(name, zone)| (Some(name.as_str()), zone));
        of_rules.chain(self.map.zones.iter().map(|zone| (None, zone)))
    }

    pub fn effect_ids(&self) -> impl Iterator<Item = &str> {
        self.hooks.effects.iter().map(|(_, id, _)| id)
    }

    pub fn thing_kinds(&self) -> impl Iterator<Item = &str> {
        self.hooks.thing_kinds.keys().map(String::as_str)
    }

    /// Returns whether a kind of thing stands by itself, and can be put anywhere. A heap, a part of a structure and a
    /// vehicle cannot.
    pub fn stands_alone(&self, kind: &str) -> bool {
        self.hooks.thing_kinds.get(kind).is_some_and(|kind| !kind.is_heap)
            && self.hooks.footing_of(kind) != crate::Footing::Fixture
            && (kind != Self::VEHICLE || self.hooks.descriptions.vehicles.is_empty())
    }

    pub fn world_fields(&self) -> FieldValues {
        read_fields(&self.hooks.fields.world, self, &())
    }

    pub fn player_fields(&self, actor: &Actor) -> FieldValues {
        let mut fields = read_fields(&self.hooks.fields.body, self, actor);
        fields.extend(read_fields(&self.hooks.fields.player, self, actor));
        fields
    }

    pub fn thing_fields(&self, thing: &Thing) -> FieldValues {
        read_fields(&self.hooks.fields.thing, self, thing)
    }
}
