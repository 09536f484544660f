//! The cost of breaking one wall of each grade, with one weapon or with charges.

use std::time::Duration;

use indexmap::IndexMap;
use lambeer_sim::commands::rounded;
use lambeer_sim::messages::Invoke;
use lambeer_sim::structures::{Grade, Piece, PieceId, Structures};
use lambeer_sim::{Name, Place, Supply, Vec3, World};
use serde::Serialize;

use crate::Study;
use crate::attacker::{Attacker, Weapon};
use crate::duels::MELEE_M;
use crate::lab::{CAUSE, Lab, Player};
use crate::plan::Raids;
use crate::probe::Subject;
use crate::report::Report;

/// The `building` module's names for a charge as an item, for the verb that sets one, and for one that is set.
pub(crate) const CHARGE: &str = "TimedCharge";
const SET_CHARGE: &str = "set_charge";
const SET: &str = "charge";

/// Each grade has a base of its own, this far from the last.
const APART_M: f32 = 100.0;

/// The wall is attacked this far above the ground.
const HEIGHT_M: f32 = 1.5;

/// What it takes to break a wall.
#[derive(Serialize)]
pub(crate) struct Raid {
    pub(crate) weapon: String,
    pub(crate) grade: String,
    pub(crate) broke: bool,
    /// Whether the wall lost any Health.
    pub(crate) harms: bool,
    /// Swings, shots or charges, and the time from the first.
    pub(crate) attacks: u32,
    pub(crate) seconds: f64,
    /// The rounds and charges that were spent, and the weapons that wore out.
    pub(crate) used: IndexMap<Name, u32>,
    /// What those take to craft, as far as they have a recipe.
    pub(crate) materials: IndexMap<Name, u32>,
}

/// Raids with a weapon, or else with charges.
pub(crate) fn raid(study: &Study, plan: &Raids, weapon: Option<&Weapon>) -> Result<Report, String> {
    let mut lab = Lab::level(study, |_| ())?;
    let owner = lab.join("Owner")?;
    lab.dismiss(owner);
    let mut raider = match weapon {
        Some(weapon) => Raider::Armed(Attacker::join(&mut lab, weapon)?),
        None => Raider::Sapper(lab.join("Raider")?),
    };
    let mut raids = Vec::new();
    for (index, grade) in lab.world().structures().kinds().grades.clone().iter().enumerate() {
        let site = lab.origin + Vec3::Z * APART_M * (index + 1) as f32;
        let (wall, point) = build(&mut lab, &plan.layout, site, grade)?;
        let at = point.with_y(0.0) + Vec3::X * MELEE_M;
        let longest = plan.longest_s.duration();
        let is_broken = |lab: &Lab| lab.world().structures().piece(wall).is_none();
        let mut used = IndexMap::new();
        match &mut raider {
            Raider::Armed(attacker) => {
                lab.watch(Subject::Piece(wall), Some(attacker.player.id));
                attacker.stand(&mut lab, at, point)?;
                attacker.attack(&mut lab, point, longest, is_broken)?;
                used.extend(attacker.round.map(|round| (round, lab.probe().attacks)));
                used.extend(weapon.and_then(|it| lab.item(&it.name)).map(|kind| (kind, attacker.worn_out)));
            }
            Raider::Sapper(player) => {
                lab.watch(Subject::Piece(wall), Some(player.id));
                blast(&mut lab, player, at, longest, is_broken)?;
                used.extend(lab.item(CHARGE).map(|charge| (charge, lab.probe().attacks)));
            }
        }
        used.retain(|_, count| *count > 0);
        let probe = lab.probe();
        let left = lab.world().structures().piece(wall);
        raids.push(Raid {
            weapon: weapon.map_or(CHARGE, |weapon| &weapon.name).to_owned(),
            grade: grade.id.to_string(),
            broke: left.is_none(),
            harms: left.is_none_or(|piece| piece.provenance.damaged_ms.is_some()),
            attacks: probe.attacks,
            seconds: rounded(probe.first_attack_at.map_or(0.0, |first| (lab.now() - first).as_secs_f64())),
            materials: materials(lab.world(), &used),
            used,
        });
    }
    Ok(Report { raids, ..Report::default() })
}

enum Raider<'a> {
    Armed(Attacker<'a>),
    Sapper(Player),
}

/// Builds a layout wholly of one grade. Returns the first piece that is met from the east, and where it is met.
fn build(lab: &mut Lab, layout: &str, site: Vec3, grade: &Grade) -> Result<(PieceId, Vec3), String> {
    lab.order(&format!("Lambeer.Base {layout} {} {} Owner", site.x, site.z))?;
    lab.stage(|world| {
        let from = site + Vec3::new(APART_M, HEIGHT_M, 0.0);
        let met = Structures::cast_ray(&world.map().geometry, from, Vec3::NEG_X, 2.0 * APART_M);
        let (wall, distance_m) = met.ok_or_else(|| format!("the layout `{layout}` has no wall"))?;
        let structure = world.structures().get(wall.structure).into_iter();
        let pieces: Vec<_> =
            structure.flat_map(|it| it.pieces().iter()).map(|(slot, piece)| (*slot, *piece)).collect();
        for (slot, piece) in pieces {
            world.set_piece(
                PieceId { slot, ..wall },
                Some(Piece { grade: grade.id, health: grade.health, ..piece }),
            );
        }
        Ok((wall, from - Vec3::X * distance_m))
    })
}

/// Sets one charge after another, each when the last has gone off.
fn blast(
    lab: &mut Lab,
    player: &Player,
    at: Vec3,
    longest: Duration,
    is_broken: impl Fn(&Lab) -> bool,
) -> Result<(), String> {
    lab.renew(player, at);
    lab.seat(player.client).input.set_look(90.0, 0.0);
    let is_set = |lab: &Lab| lab.world().things.count_of_kind(SET) > 0;
    let until = lab.now() + longest;
    while !is_broken(lab) && lab.now() < until {
        let pockets = Place::Pockets(player.id);
        let charge =
            lab.stage(|world| world.transact(CAUSE, |items| items.create(CHARGE.into(), 1, pockets)));
        let charge = charge.map_err(|refusal| format!("a player cannot carry one: {refusal}"))?;
        lab.act(player.client, &Invoke { verb: SET_CHARGE.into(), target: charge.0 });
        lab.check()?;
        if !lab.refusals(player.client).is_empty() {
            break;
        }
        while is_set(lab) && lab.now() < until {
            lab.check()?;
            lab.step();
        }
    }
    Ok(())
}

/// Returns the inputs of the first recipe for each item, for as many batches as it takes.
fn materials(world: &World, used: &IndexMap<Name, u32>) -> IndexMap<Name, u32> {
    let mut materials = IndexMap::new();
    for (item, count) in used {
        let mut recipes = world.supplies().iter().filter(|supply| supply.kind == Supply::RECIPE);
        let made =
            recipes.find_map(|recipe| Some((recipe, recipe.gives.iter().find(|(it, _)| it == item)?.1)));
        for (recipe, batch) in made.into_iter() {
            for (input, each) in &recipe.takes {
                *materials.entry(*input).or_default() += each * count.div_ceil(batch);
            }
        }
    }
    materials
}
