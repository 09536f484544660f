//! Who hurt whom, with what and from where.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::commands::rounded;
use crate::events::Hit;
use crate::history::Entry;
use crate::history::archive::show_place;
use crate::{Actor, ActorId, Data, EffectId, Key, Kinds, Name, Vec3, World};

/// What is remembered of a hit, in case it turns out to be fatal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Blow {
    pub(crate) cause: Name,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) attacker: Option<ActorId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) weapon: Option<Name>,
    /// Where the attacker stood, and how far that was from the victim.
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<(Vec3, f32)>,
}

/// For each effect that a hit has caused, when the effect began and the latest such hit. It is saved, because a player
/// who leaves bleeding comes back bleeding.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Wounds(BTreeMap<String, (Duration, Blow)>);

impl Data for Wounds {
    const NAME: &'static str = "kernel.wounds";
}

impl Blow {
    /// Makes a blow that nobody dealt.
    pub(crate) fn of(cause: &str) -> Self {
        Self { cause: cause.into(), ..Self::default() }
    }

    /// Makes a blow that a player dealt to a body at `victim`.
    pub(super) fn dealt(cause: &str, attacker: &Actor, weapon: Option<Name>, victim: Vec3) -> Self {
        let origin = Some((attacker.position(), attacker.position().distance(victim)));
        Self { cause: cause.into(), attacker: Some(attacker.id()), weapon, origin }
    }

    /// Returns words such as ` with Item.Rifle from 10 0 20 (31.5 m away)`, as far as those are known.
    pub(super) fn means(&self) -> String {
        let weapon = self.weapon.map(|weapon| format!(" with {}", Kinds::full_id(weapon)));
        let origin =
            self.origin.map(|(from, metres)| format!(" from {} ({metres:.1} m away)", show_place(from)));
        weapon.into_iter().chain(origin).collect()
    }

    /// Adds what is known of it to an entry.
    pub(super) fn describe(&self, entry: Entry) -> Entry {
        let entry = entry.item(self.weapon).with("cause", &*self.cause);
        let Some((from, metres)) = self.origin else { return entry };
        entry.with("from", json!(from.to_array().map(rounded))).with("distance_m", rounded(metres))
    }
}

impl World {
    /// Starts an effect that a hit has caused. If that effect then drains the victim's last Health, the hit's attacker
    /// is the killer.
    pub fn wound(&mut self, hit: &Hit, effect: EffectId) {
        self.apply_effect(hit.victim, effect);
        let blow = self.blow_of(hit);
        let key: Key<Wounds> = self.hooks.kernel_value();
        let (id, _) = self.hooks.effects.get(effect);
        let victim = &mut self.actors[hit.victim];
        if let Some(since) = victim.effects.since(id) {
            victim.data.get_mut(key).0.insert(id.to_owned(), (since, blow));
        }
    }

    pub(super) fn forget_wound(&mut self, actor: ActorId, effect: EffectId) {
        let key: Key<Wounds> = self.hooks.kernel_value();
        let (id, _) = self.hooks.effects.get(effect);
        let data = &mut self.actors[actor].data;
        if data.get(key).0.contains_key(id) {
            data.get_mut(key).0.remove(id);
        }
    }

    /// Injuries outlast death, but one wound earns one kill.
    pub(super) fn forget_wounds(&mut self, actor: ActorId) {
        let key: Key<Wounds> = self.hooks.kernel_value();
        self.actors[actor].data.remove(key);
    }

    /// Returns the hit that caused an effect.
    pub(super) fn wound_behind(&self, actor: &Actor, effect: &str) -> Option<Blow> {
        let wound = actor.data.get(self.hooks.kernel_value::<Key<Wounds>>()).0.get(effect).copied();
        // An effect that has run out and begun again since has some other cause.
        wound.filter(|(since, _)| actor.effects.since(effect) == Some(*since)).map(|(_, blow)| blow)
    }

    pub(super) fn blow_of(&self, hit: &Hit) -> Blow {
        match hit.attacker.and_then(|id| self.actors.get(id)) {
            Some(attacker) => {
                Blow::dealt(&hit.cause, attacker, hit.weapon, self.actors[hit.victim].position())
            }
            None => Blow { weapon: hit.weapon, ..Blow::of(&hit.cause) },
        }
    }

    /// Records a hit. Its outcome is whether it was fatal, or else why it did nothing.
    pub(super) fn record_hit(&mut self, hit: &Hit, outcome: Result<bool, &str>) {
        let blow = self.blow_of(hit);
        let victim = self.name_of(hit.victim);
        let damage = if outcome.is_ok() { rounded(hit.damage) } else { 0.0 };
        let creature = || hit.creature.map(|id| self.name_of_creature(id));
        let mut text = match hit.attacker.map(|id| self.name_of(id)).or_else(creature) {
            Some(attacker) => format!("{attacker} hit {victim}{}: {damage:.1}", blow.means()),
            None => format!("{victim} was hit by {}: {damage:.1}", hit.cause),
        };
        let zone = json!(hit.part);
        text.extend(zone.as_str().map(|zone| format!(" to the {zone}")));
        match outcome {
            Ok(true) => text += ", fatal",
            Ok(false) => {}
            Err(reason) => text += &format!(" ({reason})"),
        }
        let entry = Entry { details: hit.details.clone(), ..Entry::new("hit", text) };
        let entry = match hit.attacker {
            Some(attacker) => entry.player(attacker).other(hit.victim),
            None => entry.player(hit.victim),
        };
        let entry = outcome.err().into_iter().fold(entry, |entry, reason| entry.with("reason", reason));
        let entry = blow.describe(entry).at(self.actors[hit.victim].position());
        self.record(entry.with("damage", damage).with("zone", zone).with("fatal", outcome == Ok(true)));
    }
}
