//! What a bot does with its items.

use std::time::{Duration, Instant};

use lambeer_client::messages::{Craft, Destination, ItemChanges, ItemView, Location, MoveItem, UseItem};
use lambeer_client::{Session, Stat};

use super::context::Context;
use crate::behaviour::Behaviour;
use crate::measure::BotCounts;

/// Long enough for the result of the last action to have come back.
const PAUSE: Duration = Duration::from_millis(600);

/// How long after reaching for something a new item counts as picked up.
const LOOT_WAIT: Duration = Duration::from_secs(3);

const FOODS: [&str; 10] = [
    "CookedMeat",
    "CookedPotato",
    "CookedCorn",
    "CookedTomato",
    "CookedCabbage",
    "RawPotato",
    "RawCorn",
    "RawTomato",
    "RawCabbage",
    "RawMeat",
];

pub(super) struct ItemManager {
    /// The bot loots up to this weight, and then throws something away.
    max_load_kg: f64,
    next_at: Option<Instant>,
    looting_until: Option<Instant>,
    grams: u32,
}

impl ItemManager {
    pub(super) fn new(behaviour: Behaviour) -> Self {
        Self {
            max_load_kg: match behaviour {
                Behaviour::Build => 50.0,
                Behaviour::Haul => 45.0,
                _ => 18.0,
            },
            next_at: None,
            looting_until: None,
            grams: 0,
        }
    }

    /// Makes a bandage, if there is cloth for one. Returns whether it began to.
    pub(super) fn craft(&self, cx: &mut Context) -> bool {
        let inventory = cx.session.mirror().inventory();
        let count = |kind| inventory.all_of(kind).map(|stack| stack.count).sum::<u32>();
        count("Cloth") >= 2
            && count("Bandage") < 4
            && cx.session.act(&Craft { recipe: "bandage".into() }).is_ok()
    }

    pub(super) fn wants_more(&self, session: &Session) -> bool {
        session.mirror().inventory().weight_kg() < self.max_load_kg
    }

    pub(super) fn expect_loot(&mut self, now: Instant) {
        self.looting_until = Some(now + LOOT_WAIT);
    }

    pub(super) fn note(&mut self, changes: &ItemChanges, counts: &mut BotCounts) {
        let is_heavier = changes.grams > std::mem::replace(&mut self.grams, changes.grams);
        counts.pickups += u64::from(is_heavier && self.looting_until.is_some());
    }

    /// Does the most pressing thing that an item is good for, if there is one.
    pub(super) fn use_items(&mut self, cx: &mut Context) {
        let session = &mut *cx.session;
        let now = cx.now;
        let counts = &mut cx.shared.counts;
        self.looting_until.take_if(|until| now >= *until);
        if self.next_at.is_some_and(|at| now < at) {
            return;
        }
        self.next_at = Some(now + PAUSE);
        if let Some(item) = remedy(session) {
            counts.uses += u64::from(session.act(&UseItem { item }).is_ok());
        } else if let Some(action) = self.take_or_drop(session) {
            session.act(&action).ok();
        }
    }

    fn take_or_drop(&self, session: &Session) -> Option<MoveItem> {
        let inventory = session.mirror().inventory();
        let all = |item: &ItemView, to| MoveItem { item: item.id, count: item.count, to };
        if self.wants_more(session) {
            let first = inventory.loot().find(|item| matches!(item.location, Location::Thing(_)));
            return first.filter(|_| self.looting_until.is_some()).map(|item| all(item, Destination::Stowed));
        }
        let packed = inventory
            .carried()
            .filter(|item| !matches!(item.location, Location::Slot(_)) && !inventory.is_loaded(item));
        let heaviest = packed.max_by_key(|item| {
            inventory.kind(item.kind).map(|kind| u64::from(kind.grams) * u64::from(item.count))
        });
        heaviest.map(|item| all(item, Destination::Ground))
    }
}

/// Returns a carried item that the body needs now.
fn remedy(session: &Session) -> Option<u64> {
    let mirror = session.mirror();
    let is_low = |stat, level| mirror.stat(stat).is_some_and(|value| value < level);
    let needs: [(bool, &[&str]); 6] = [
        (mirror.has_effect("bleeding"), &["Bandage", "Medkit"]),
        (is_low(Stat::Health, 50.0), &["Medkit"]),
        (mirror.has_effect("fracture"), &["Splint"]),
        (mirror.has_effect("infection"), &["Antibiotic"]),
        (is_low(Stat::Thirst, 60.0), &["Water", "Sip", "RawWater"]),
        (is_low(Stat::Hunger, 60.0), &FOODS),
    ];
    let mut kinds = needs.into_iter().filter(|(is_needed, _)| *is_needed).flat_map(|(_, kinds)| kinds);
    kinds.find_map(|kind| mirror.inventory().all_of(kind).next()).map(|item| item.id)
}
