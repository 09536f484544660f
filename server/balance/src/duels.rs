//! Hits and time to kill: one weapon against each target, which stands still and does not fight back.

use std::time::Duration;

use lambeer_sim::{Doing, Name, Thing, Vec3};
use serde::Serialize;

use crate::Study;
use crate::attacker::{Attacker, Ending, Weapon};
use crate::lab::{CAUSE, Lab, Player};
use crate::plan::{Duels, admits};
use crate::probe::Subject;
use crate::report::Report;
use crate::spread::Spread;
use crate::targets::{Body, Stand, Target, dress};

/// A swing is made from this far away, on the ground plan.
pub(crate) const MELEE_M: f32 = 0.7;

/// There are always this many runs, if the plan has as many, however long they are.
const LEAST_RUNS: u8 = 3;

/// What one weapon does to one zone of one target, at one range.
#[derive(Serialize)]
pub(crate) struct Duel {
    pub(crate) weapon: String,
    /// There is none for a swing.
    pub(crate) range_m: Option<f32>,
    pub(crate) target: String,
    pub(crate) zone: String,
    pub(crate) armour: Option<Name>,
    /// What the creature is doing, if that opens a weak point.
    pub(crate) state: Option<Doing>,
    /// There are none if the weapon cannot get at the zone.
    pub(crate) runs: usize,
    /// Whether any attack did harm.
    pub(crate) harms: bool,
    /// These three are over the runs that ended in a kill. Time counts from the first attack.
    pub(crate) attacks: Option<Spread>,
    pub(crate) hits: Option<Spread>,
    pub(crate) seconds: Option<Spread>,
}

/// A run that ended in a kill.
struct Kill {
    attacks: u32,
    hits: u32,
    took: Duration,
}

pub(crate) fn fight(study: &Study, plan: &Duels, weapon: &Weapon) -> Result<Report, String> {
    let mut lab = Lab::level(study, |_| ())?;
    let mut attacker = Attacker::join(&mut lab, weapon)?;
    let mut victim = Some(lab.join("Victim")?);
    let targets = victim.iter().flat_map(|victim| Target::all(&mut lab, victim));
    let targets: Vec<_> =
        targets.filter(|it| admits(&plan.targets, &it.name) && admits(&plan.zones, &it.zone)).collect();
    let reach_m = weapon.text.range_m;
    let mut ranges_m = vec![None];
    let mut radius_m = lab.rule("combat.swing.radius_m") as f32;
    if weapon.text.is_firearm {
        ranges_m = plan.ranges_m.iter().map(|range| Some(range.f32())).collect();
        radius_m = 0.0;
        // A gun that reaches none of the ranges keeps its rows, to say so.
        if ranges_m.iter().any(|range_m| *range_m <= Some(reach_m)) {
            ranges_m.retain(|range_m| *range_m <= Some(reach_m));
        }
    }

    let mut duels = Vec::new();
    for target in &targets {
        // Players come first in the list, so the victim can leave for good.
        if let Some(victim) = victim.take_if(|_| matches!(target.body, Body::Creature(..))) {
            let away = lab.origin + Vec3::X * 500.0;
            lab.renew(&victim, away);
            lab.dismiss(victim);
        }
        for range_m in &ranges_m {
            let mut endings = Vec::new();
            let mut kills = Vec::new();
            let began = lab.now();
            if let Some(stand) = target.stand(&lab, range_m.unwrap_or(MELEE_M), reach_m, radius_m) {
                for seed in 0..plan.runs.get() {
                    if seed >= LEAST_RUNS && lab.now() - began >= plan.enough_s.duration() {
                        break;
                    }
                    set_up(&mut lab, &mut attacker, victim.as_ref(), target.body, stand)?;
                    lab.reseed(seed.into());
                    let is_dead = |lab: &Lab| lab.probe().death.is_some();
                    endings.push(attacker.attack(
                        &mut lab,
                        stand.point,
                        plan.longest_s.duration(),
                        is_dead,
                    )?);
                    kills.extend(Kill::in_the(&lab));
                }
            }
            duels.push(Duel::new(weapon, *range_m, target, &endings, &kills));
        }
    }
    Ok(Report { duels, ..Report::default() })
}

/// Clears away the last run, and puts both in their places.
fn set_up(
    lab: &mut Lab,
    attacker: &mut Attacker,
    victim: Option<&Player>,
    body: Body,
    stand: Stand,
) -> Result<(), String> {
    let origin = lab.origin;
    lab.wait(attacker.flight_time(stand.attacker.distance(origin)));
    let creature = lab.stage(|world| {
        for corpse in Vec::from_iter(world.things.all().map(Thing::id)) {
            world.remove_thing(corpse, CAUSE);
        }
        let Body::Creature(species, doing) = body else { return None };
        let id = world.creatures.spawn(species, origin, stand.facing())?;
        world.creatures.wake(id);
        Some(Subject::Creature(id, stand.facing(), doing))
    });
    if let (Body::Player(_, armour), Some(victim)) = (body, victim) {
        dress(lab, victim, armour);
        lab.seat(victim.client).input.set_look(stand.yaw_degrees, 0.0);
        lab.updates(victim.client);
    }
    let subject = creature.or(victim.map(|victim| Subject::Player(victim.id))).unwrap_or_default();
    // The probe removes the last run's creature, if that lived.
    lab.watch(subject, Some(attacker.player.id));
    attacker.stand(lab, stand.attacker, stand.point)
}

impl Kill {
    fn in_the(lab: &Lab) -> Option<Self> {
        let probe = lab.probe();
        let (died_at, _) = probe.death.as_ref()?;
        Some(Self {
            attacks: probe.attacks,
            hits: probe.hits,
            took: died_at.saturating_sub(probe.first_attack_at?),
        })
    }
}

impl Duel {
    fn new(
        weapon: &Weapon,
        range_m: Option<f32>,
        target: &Target,
        endings: &[Ending],
        kills: &[Kill],
    ) -> Self {
        let (armour, state) = match target.body {
            Body::Player(_, armour) => (armour, None),
            Body::Creature(_, doing) => (None, Some(doing).filter(|doing| *doing != Doing::Idle)),
        };
        Self {
            weapon: weapon.name.clone(),
            range_m,
            target: target.name.clone(),
            zone: target.zone.clone(),
            armour,
            state,
            runs: endings.len(),
            harms: endings.iter().any(|ending| *ending != Ending::Harmless),
            attacks: Spread::of(kills.iter().map(|kill| kill.attacks.into())),
            hits: Spread::of(kills.iter().map(|kill| kill.hits.into())),
            seconds: Spread::of(kills.iter().map(|kill| kill.took.as_secs_f64())),
        }
    }
}
