//! The counts of attacks, hits and refusals, and their entries in the history. Players are told none of it.

use lambeer_sim::commands::rounded;
use lambeer_sim::events::{Attacked, Died};
use lambeer_sim::history::{Entry, EntryKind};
use lambeer_sim::{ActorId, Kinds, Name, Refusal, Setup, World};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::Combat;
use crate::attack::Reason;
use crate::damage::{Blow, DamageSource};
use crate::rewind::{Target, View};
use crate::state::Field;

/// Counts since the server started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Totals {
    shots: u64,
    swings: u64,
    throws: u64,
    hits: u64,
    gun_kills: u64,
    melee_kills: u64,
    prop_kills: u64,
    /// The three counts above are of players only.
    creature_kills: u64,
    refused: u64,
    clamped: u64,
}

/// An attack, whether or not it goes on to hit.
#[derive(Clone, Copy)]
pub(crate) enum Attempt {
    /// With whom its line met, before bloom.
    Shot(Option<Target>),
    Swing,
    Throw,
}

pub(crate) fn declare(setup: &mut Setup<Combat>) {
    setup.on(Combat::count_kill);
    for (name, help) in [
        ("shot", "A player fired a gun."),
        ("swing", "A player began a melee attack."),
        ("throw", "A player threw something."),
        ("refused", "A player's attack, or their handling of a gun, was refused."),
    ] {
        setup.history_kind(EntryKind::new(name, help).detail());
    }
}

/// Returns what the history says of the view that an attack was made from.
fn view_details(world: &World, view: &View) -> Map<String, Value> {
    let rewind_ms = (view.lag_frames * world.clock().dt_s() * 1000.0).round();
    Map::from_iter([("rewind_ms".into(), rewind_ms.into()), ("clamped".into(), view.is_clamped.into())])
}

/// Returns what the history says of a blow, besides what it says of every hit.
pub(crate) fn blow_details(world: &World, blow: &Blow) -> Map<String, Value> {
    let mut details = view_details(world, &blow.view);
    details.insert("range_m".into(), rounded(blow.range_m).into());
    details
}

impl Combat {
    pub(crate) fn log_attack(
        &self,
        world: &mut World,
        attempt: Attempt,
        attacker: ActorId,
        weapon: Option<Name>,
        view: &View,
    ) {
        self.count(world, attacker, |totals| {
            *match attempt {
                Attempt::Shot(_) => &mut totals.shots,
                Attempt::Swing => &mut totals.swings,
                Attempt::Throw => &mut totals.throws,
            } += 1;
            totals.clamped += u64::from(view.is_clamped);
        });
        world.emit(Attacked::new(attacker, matches!(attempt, Attempt::Shot(_))));
        let mut details = view_details(world, view);
        let (kind, verb) = match attempt {
            Attempt::Shot(sighted) => {
                details.insert("view_frame".into(), view.claimed.into());
                details.insert("sighted".into(), sighted.map(Target::id).into());
                ("shot", "fired")
            }
            Attempt::Swing => ("swing", "swung"),
            Attempt::Throw => ("throw", "threw"),
        };
        let weapon = weapon.map(Kinds::full_id);
        let mut text =
            format!("{} {verb} {}", world.name_of(attacker), weapon.as_deref().unwrap_or("unarmed"));
        if let Attempt::Shot(Some(target)) = attempt {
            text += &format!(" at {}", target.name(world));
        }
        // It is not the entry's item, or a search for a rifle would find every shot from one.
        details.extend(weapon.map(|weapon| ("weapon".into(), weapon.into())));
        let entry = Entry::new(kind, text).player(attacker);
        world.record(details.into_iter().fold(entry, |entry, (key, value)| entry.with(&key, value)));
    }

    pub(crate) fn count_hit(&self, world: &mut World, blow: &Blow, has_killed_a_creature: bool) {
        self.count(world, blow.attacker, |totals| {
            totals.hits += 1;
            totals.creature_kills += u64::from(has_killed_a_creature);
        });
    }

    /// A player's last Health may be given back, so only their death counts as a kill.
    fn count_kill(&self, world: &mut World, died: &Died) {
        let Some(killer) = died.killer else { return };
        let is_by = |source: DamageSource| u64::from(*died.cause == *source.name());
        self.count(world, killer, |totals| {
            totals.gun_kills += is_by(DamageSource::Gun);
            totals.melee_kills += is_by(DamageSource::Melee);
            totals.prop_kills += is_by(DamageSource::Prop);
        });
    }

    /// Counts a refusal, and logs it once a second for each reason: one player's flood
    /// must not push everyone else out of the history.
    pub(crate) fn refused(&self, world: &mut World, attacker: ActorId, reason: Reason) -> Refusal {
        self.count(world, attacker, |totals| totals.refused += 1);
        let second = world.clock().frame() / world.clock().tick_rate();
        let (logged_in, logged) = &mut self.fighter_mut(world, attacker).logged;
        if std::mem::replace(logged_in, second) != second {
            logged.clear();
        }
        if !logged.contains(&reason) {
            logged.push(reason);
            let text = format!("{} was refused: {reason}", world.name_of(attacker));
            world.record(Entry::new("refused", text).player(attacker).with("reason", reason));
        }
        reason.into()
    }

    fn count(&self, world: &mut World, actor: ActorId, count: impl Fn(&mut Totals)) {
        count(&mut self.fighter_mut(world, actor).totals);
        count(&mut world.scratch.get_mut::<Field>().totals);
    }
}
