//! Weapons and tools wearing out, and being mended.

use lambeer_sim::commands::rounded;
use lambeer_sim::events::ToolUse;
use lambeer_sim::messages::{Outcome, WeaponState};
use lambeer_sim::{ActorId, Item, ItemId, Setup, World};

use crate::Combat;
use crate::attack::Reason;
use crate::tuning::{Repair, Tuning};

/// A thousand shots of a thousandth each must break a gun, whatever their sum rounds to.
const ROUNDING: f64 = 1e-9;

pub(crate) fn declare(setup: &mut Setup<Combat>) {
    setup.item_state(|combat, _, item| combat.weapon_state(item));
    setup.item_line("condition", |combat, _, item| Some(rounded(combat.condition(item)?).into()));
    setup.review(|combat, world, tool: &mut ToolUse| Ok(combat.check_sound(world, tool.item)?));
    setup.on(|combat, world, ToolUse { actor, item, .. }: &ToolUse| {
        let Tuning { tools, melee, .. } = &combat.tuning;
        // A weapon that is used as a tool, as an axe is on a tree, wears as it does by a swing.
        let wear_of =
            |kind| tools.get(&kind).map(|tool| *tool.wear).or(melee.get(&kind).map(|weapon| *weapon.wear));
        if let Some(wear) = world.items.get(*item).and_then(|item| wear_of(item.kind())) {
            combat.wear(world, *actor, *item, wear);
        }
    });
}

impl Combat {
    /// Returns what the owner of a weapon or a tool is told of it.
    pub(crate) fn weapon_state(&self, item: &Item) -> Option<WeaponState> {
        let condition = self.condition(item)?;
        let weapon = item.data.get(self.weapon);
        let firearm = self.tuning.firearms.get(&item.kind());
        Some(WeaponState {
            condition: (condition * 100.0 - ROUNDING).ceil() as u8,
            automatic: firearm.is_some_and(|firearm| firearm.is_automatic(weapon.mode)),
            bolt_locked: weapon.bolt_locked,
        })
    }

    /// Returns an item's condition, from 1 down to 0, if it can wear.
    fn condition(&self, item: &Item) -> Option<f64> {
        let Tuning { firearms, melee, tools, .. } = &self.tuning;
        let kind = &item.kind();
        let wears = firearms.contains_key(kind) || melee.contains_key(kind) || tools.contains_key(kind);
        wears.then(|| 1.0 - item.data.get(self.weapon).worn)
    }

    pub(crate) fn check_sound(&self, world: &World, item: ItemId) -> Result<(), Reason> {
        if self.weapon(world, item).worn < 1.0 { Ok(()) } else { Err("broken") }
    }

    pub(crate) fn wear(&self, world: &mut World, user: ActorId, item: ItemId, share: f64) {
        let before = self.weapon(world, item).worn;
        let worn = if before + share + ROUNDING >= 1.0 { 1.0 } else { before + share };
        self.edit_weapon(world, item, |weapon| weapon.worn = worn);
        if worn == 1.0 && before < 1.0 {
            self.show(world, user, Outcome::Break, Some(world.items[item].kind()));
        }
    }

    /// Returns the rule by which `with` mends `item`.
    pub(crate) fn repair_for(&self, world: &World, item: ItemId, with: ItemId) -> Result<&Repair, Reason> {
        let item = &world.items[item];
        let repair = self.tuning.repairs.get(&world.items[with].kind()).ok_or("does_not_fit")?;
        let family = self.tuning.firearms.get(&item.kind()).map(|firearm| &firearm.family);
        match self.condition(item) {
            None | Some(1.0) => Err("not_worn"),
            Some(_) if repair.family.is_some() && repair.family.as_ref() != family => Err("wrong_family"),
            Some(_) => Ok(repair),
        }
    }
}
