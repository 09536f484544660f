//! The effects that a world knows, and those that a body has.

use std::time::Duration;

use lambeer_wire::Stat;
use serde::{Deserialize, Serialize};

use crate::{Condition, Effect, Lasts, Modifiers, Table};

/// A body has a bit for each.
const MAX_EFFECTS: usize = u128::BITS as usize;

/// An effect's place in the [`Catalogue`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EffectId(usize);

/// Every effect that the running modules declared.
#[derive(Debug, Default)]
pub struct Catalogue(Table<String, Effect>, Vec<Threshold>);

/// An effect that follows a stat, with its start and its end. Every body is checked against these on every tick.
type Threshold = (EffectId, Condition, Condition);

impl Catalogue {
    /// Adds an effect, unless it is unsound.
    pub fn add(&mut self, id: &str, effect: Effect) -> Result<EffectId, String> {
        let fault = match effect.lasts {
            _ if self.0.len() == MAX_EFFECTS => Some("there may be 128 effects in all"),
            _ if self.0.contains_key(id) => Some("another module has an effect of this name"),
            Lasts::Between { start, end } if start.overlaps(&end) => {
                Some("its start and end can hold at once")
            }
            _ => None,
        };
        if let Some(fault) = fault {
            return Err(fault.to_owned());
        }
        let added = EffectId(self.0.len());
        if let Lasts::Between { start, end } = effect.lasts {
            self.1.push((added, start, end));
        }
        self.0.insert(id.to_owned(), effect);
        Ok(added)
    }

    /// Returns the effect with this id.
    pub fn find(&self, id: &str) -> Option<EffectId> {
        self.0.get_index_of(id).map(EffectId)
    }

    /// Returns an effect's id and description.
    pub fn get(&self, effect: EffectId) -> (&str, &Effect) {
        let (id, effect) = self.0.get_index(effect.0).expect("ids come from this catalogue");
        (id, effect)
    }

    /// Returns every effect.
    pub fn iter(&self) -> impl Iterator<Item = (EffectId, &str, &Effect)> {
        self.0.iter().enumerate().map(|(index, (id, effect))| (EffectId(index), id.as_str(), effect))
    }
}

/// An effect on a body.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ActiveEffect {
    id: String,
    since: Duration,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    remaining: Option<Duration>,
    /// `None` while its module is disabled: it is kept, and does nothing.
    #[serde(skip)]
    known: Option<EffectId>,
    #[serde(skip)]
    shown: bool,
}

impl ActiveEffect {
    /// Returns which effect it is.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Returns the world time at which it started.
    pub fn since(&self) -> Duration {
        self.since
    }
}

/// The effects on one body.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Effects(Vec<ActiveEffect>, #[serde(skip)] Summary);

/// The list as bits, by [`EffectId`], so that a tick in which nothing changes need not go through it.
#[derive(Clone, Copy, Debug, Default)]
struct Summary {
    held: u128,
    shown: u128,
    is_timed: bool,
    revision: u32,
}

impl Effects {
    /// Returns whether an effect holds, even if a worse one of its category hides it.
    pub fn has(&self, effect: EffectId) -> bool {
        self.1.held >> effect.0 & 1 == 1
    }

    /// Returns whether no effect holds.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the world time at which the effect with this id started, if it holds.
    #[doc(hidden)]
    pub fn since(&self, id: &str) -> Option<Duration> {
        self.0.iter().find(|effect| effect.id == id).map(ActiveEffect::since)
    }

    /// Returns whether an effect with this id is active: for one of another module, which may be disabled.
    pub fn has_named(&self, id: &str) -> bool {
        self.0.iter().any(|active| active.known.is_some() && active.id == id)
    }

    /// Returns the worst effect of each category, oldest first.
    pub fn shown(&self) -> impl Iterator<Item = &ActiveEffect> {
        self.0.iter().filter(|active| active.shown)
    }

    /// Timed effects end with a life; the next [`Effects::update`] removes them.
    pub(crate) fn end_timed(&mut self) {
        self.0
            .iter_mut()
            .filter_map(|active| active.remaining.as_mut())
            .for_each(|left| *left = Duration::ZERO);
    }

    fn rank(&mut self, catalogue: &Catalogue) {
        let standing = |index: usize, active: &ActiveEffect| {
            let (_, effect) = catalogue.get(active.known?);
            Some((&effect.category, (effect.severity, index)))
        };
        for index in 0..self.0.len() {
            let others = self.0.iter().enumerate().filter_map(|(index, other)| standing(index, other));
            let shown = standing(index, &self.0[index]).is_some_and(|(category, rank)| {
                !{ others }.any(|other| other.0 == category && other.1 > rank)
            });
            self.0[index].shown = shown;
        }
        let bits = |shown_only: bool| {
            self.0
                .iter()
                .filter(|active| active.shown || !shown_only)
                .filter_map(|active| active.known)
                .fold(0, |bits, id| bits | 1 << id.0)
        };
        let is_timed = self.0.iter().any(|active| active.remaining.is_some());
        self.1 = Summary {
            held: bits(false),
            shown: bits(true),
            is_timed,
            revision: self.1.revision.wrapping_add(1),
        };
    }
}

/// How the kernel starts, ends and applies a body's effects.
#[easy_ext::ext(EffectsInternals)]
pub impl Effects {
    /// Returns a number that changes whenever an effect starts or ends.
    fn revision(&self) -> u32 {
        self.1.revision
    }

    /// Starts or ends an effect. Starting a timed one again renews it.
    fn set(&mut self, catalogue: &Catalogue, effect: EffectId, active: bool, now: Duration) {
        let (id, Effect { lasts, .. }) = catalogue.get(effect);
        let remaining = if let Lasts::Seconds(s) = lasts { Some(Duration::from_secs_f64(*s)) } else { None };
        match (self.0.iter().position(|active| active.known == Some(effect)), active) {
            (Some(index), true) => self.0[index].remaining = remaining,
            (Some(index), false) if *lasts != Lasts::Permanent => drop(self.0.remove(index)),
            (None, true) => {
                self.0.push(ActiveEffect {
                    id: id.to_owned(),
                    since: now,
                    remaining,
                    known: Some(effect),
                    shown: false,
                });
            }
            _ => {}
        }
        self.rank(catalogue);
    }

    /// Starts and ends the effects that follow stats, and runs down the timed ones.
    fn update(&mut self, catalogue: &Catalogue, stats: &[f64; 8], elapsed: Duration, now: Duration) {
        let is_dead = stats[Stat::Health as usize] == 0.0;
        for (effect, start, end) in &catalogue.1 {
            let has = self.has(*effect);
            // What follows Health warns the living, and is false of the dead.
            let is_moot = is_dead && start.stat() == Stat::Health;
            let holds = !is_moot && if has { !end.holds(stats) } else { start.holds(stats) };
            if holds != has {
                self.set(catalogue, *effect, holds, now);
            }
        }
        self.run_down(catalogue, elapsed);
    }

    /// Runs down the timed effects.
    fn run_down(&mut self, catalogue: &Catalogue, elapsed: Duration) {
        if !self.1.is_timed {
            return;
        }
        let before = self.0.len();
        self.0.retain_mut(|active| match (&mut active.remaining, active.known) {
            (Some(remaining), Some(_)) => {
                *remaining = remaining.saturating_sub(elapsed);
                !remaining.is_zero()
            }
            _ => true,
        });
        if self.0.len() != before {
            self.rank(catalogue);
        }
    }

    /// Adds the modifiers of the shown effects.
    fn modify(&self, catalogue: &Catalogue, out: &mut Modifiers) {
        let mut shown = self.1.shown;
        while shown != 0 {
            let (id, effect) = catalogue.get(EffectId(shown.trailing_zeros() as usize));
            shown &= shown - 1;
            effect.does.apply(id, out);
        }
    }

    /// After loading or a reload: finds each effect in the catalogue.
    fn bind(&mut self, catalogue: &Catalogue) {
        for active in &mut self.0 {
            active.known = catalogue.find(&active.id);
            // The rules may have made it timed, untimed or shorter since it began.
            active.remaining = match active.known.map(|effect| catalogue.get(effect).1.lasts) {
                Some(Lasts::Seconds(s)) => {
                    Some(active.remaining.unwrap_or(Duration::MAX).min(Duration::from_secs_f64(s)))
                }
                Some(_) => None,
                None => active.remaining,
            };
        }
        self.rank(catalogue);
    }
}
