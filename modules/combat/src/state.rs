//! What combat keeps on bodies, items and the world. Only a weapon's state outlasts a restart.

use std::borrow::Cow;
use std::time::Duration;

use lambeer_sim::motion::Burst;
use lambeer_sim::{ActorId, Data, ItemId, Vec3, World};
use serde::{Deserialize, Serialize};

use crate::Combat;
use crate::bullets::Bullet;
use crate::handling::Task;
use crate::log::Totals;
use crate::melee::Swing;
use crate::readying::Readiness;

/// A body's part in a fight. Arrays are by hand.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fighter {
    pub(crate) ready_at: [Duration; 2],
    pub(crate) bursts: [Burst; 2],
    pub(crate) readiness: Readiness,
    /// Where the client has said that its camera is, for its next press.
    pub(crate) camera: Option<Vec3>,
    pub(crate) swing: Option<Swing>,
    pub(crate) task: Option<Task>,
    pub(crate) guard_since: Option<Duration>,
    /// When the last guard that could parry was raised.
    pub(crate) parry_from: Option<Duration>,
    pub(crate) totals: Totals,
    /// A second, and the reasons for refusal that were logged in it.
    pub(crate) logged: (u32, Vec<&'static str>),
}

/// Shots in the air, and the counts for everybody.
#[derive(Clone, Debug, Default)]
pub(crate) struct Field {
    pub(crate) bullets: Vec<Bullet>,
    pub(crate) totals: Totals,
}

/// One weapon's own state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Weapon {
    /// The share of its life that is used; at 1 it is broken.
    pub(crate) worn: f64,
    /// An index into its fire modes.
    pub(crate) mode: usize,
    pub(crate) bolt_locked: bool,
    /// The gun has a rate as well as the hand, or changing hands would double it.
    pub(crate) ready_at: Duration,
}

impl Data for Weapon {
    const NAME: &'static str = "combat.weapon";
}

impl Combat {
    pub(crate) fn fighter<'a>(&self, world: &'a World, actor: ActorId) -> Cow<'a, Fighter> {
        world.actors[actor].scratch.get().map_or_else(Cow::default, Cow::Borrowed)
    }

    pub(crate) fn fighter_mut<'a>(&self, world: &'a mut World, actor: ActorId) -> &'a mut Fighter {
        world.actors[actor].scratch.get_mut()
    }

    pub(crate) fn weapon(&self, world: &World, item: ItemId) -> Weapon {
        *world.items[item].data.get(self.weapon)
    }

    pub(crate) fn edit_weapon(&self, world: &mut World, item: ItemId, edit: impl FnOnce(&mut Weapon)) {
        if let Some((_, data)) = world.items.edit(item) {
            edit(data.get_mut(self.weapon));
        }
    }
}
