//! Pieces being hit, breaking, and bringing down what they held up.

use std::collections::BTreeSet;
use std::time::Duration;

use lambeer_sim::commands::rounded;
use lambeer_sim::events::PieceHit;
use lambeer_sim::structures::{Piece, PieceId, StructureId};
use lambeer_sim::{ActorId, Data, Kinds, Phase, Refusal, Setup, World};
use serde::{Deserialize, Serialize};

use crate::ruins::Contents;
use crate::{Building, charges, words};

/// How much falls in one tick. A piece counts as one, and so does each stack that it spills.
const FALLS_PER_TICK: usize = 48;
/// What it costs of that to work out which pieces of a structure stand.
const SURVEY: usize = 8;

/// Less Health than this is none. Decay takes it in many small parts, whose sum is a little off.
pub(crate) const ROUNDING: f32 = 0.05;

/// The most raiders that a structure remembers.
const MAX_RAIDERS: usize = 16;

/// The players other than its builders who have damaged a structure, the latest last.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Raiders(pub(crate) Vec<Raider>);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Raider {
    pub(crate) player: ActorId,
    pub(crate) damage: f64,
    pub(crate) broken: u32,
    pub(crate) last_at: Duration,
}

impl Data for Raiders {
    const NAME: &'static str = "building.raiders";
}

/// The structures of which something may be about to fall. It is none until the saved ones have been looked through.
#[derive(Default)]
struct Unsettled(Option<BTreeSet<StructureId>>);

pub(crate) fn declare(setup: &mut Setup<Building>) {
    setup.review(Building::keep_the_peace);
    setup.on(Building::take_hit);
    setup.each_tick(Phase::Think, Building::settle);
}

impl Building {
    fn keep_the_peace(&self, world: &World, hit: &mut PieceHit) -> Result<(), Refusal> {
        if raider_of(world, hit).is_some() && !self.tuning.raids { Err("no_raids".into()) } else { Ok(()) }
    }

    fn take_hit(&self, world: &mut World, hit: &PieceHit) {
        // An earlier hit of the same tick may have broken it.
        let Some(mut piece) = world.structures().piece(hit.piece).copied() else { return };
        let share = if hit.cause == charges::CAUSE { 1.0 } else { *self.tuning.grade(piece.grade).takes };
        let damage = (hit.damage * share).min(piece.health.into());
        if damage <= 0.0 {
            return;
        }
        piece.health -= damage as f32;
        piece.provenance.damaged_ms = Some(words::now_ms(world));
        let is_broken = piece.health < ROUNDING;
        self.record_hit(world, hit, &piece, damage, is_broken);
        if is_broken {
            self.lose(world, hit.piece, Contents::Spilt);
            self.unsettle(world, hit.piece.structure, hit.attacker);
        } else {
            world.set_piece(hit.piece, Some(piece));
        }
    }

    /// A horde strikes hundreds of blows, so of a creature's only the last is recorded.
    fn record_hit(&self, world: &mut World, hit: &PieceHit, piece: &Piece, damage: f64, is_broken: bool) {
        let creature = || hit.creature.filter(|_| is_broken).map(|id| world.name_of_creature(id));
        let Some(name) = hit.attacker.map(|id| world.name_of(id)).or_else(creature) else { return };
        let weapon = hit.weapon.map(|weapon| format!(" with {}", Kinds::full_id(weapon))).unwrap_or_default();
        let (did, ending) = match is_broken {
            true => ("broke", weapon),
            false => ("hit", format!("{weapon}: {damage:.1}, {:.0} left", piece.health.ceil())),
        };
        let entry = words::entry_by(world, "damage", (&name, hit.attacker), did, hit.piece, &ending);
        world.record(entry.item(hit.weapon).with("damage", rounded(damage)).with("cause", &*hit.cause));

        let last_at = world.clock().now();
        let Some((player, title)) = raider_of(world, hit).zip(world.edit_title(hit.piece.structure)) else {
            return;
        };
        let Raiders(raiders) = title.data.get_mut(self.raiders);
        let earlier = raiders.extract_if(.., |raider| raider.player == player).last();
        raiders.push(Raider {
            player,
            damage: earlier.map_or(0.0, |earlier| earlier.damage) + damage,
            broken: earlier.map_or(0, |earlier| earlier.broken) + u32::from(is_broken),
            last_at,
        });
        raiders.drain(..raiders.len().saturating_sub(MAX_RAIDERS));
    }

    /// Has a structure looked over for pieces that must fall. That is saved, so a restart cannot leave them hanging.
    pub(crate) fn unsettle(&self, world: &mut World, structure: StructureId, by: Option<ActorId>) {
        let Some(title) = world.edit_title(structure) else { return };
        let losses = title.data.get_mut(self.losses);
        losses.is_unsettled = true;
        losses.unsettled_by = by;
        world.scratch.get_mut::<Unsettled>().0.iter_mut().for_each(|all| _ = all.insert(structure));
    }

    /// Brings down a bounded number of pieces, so that the fall of a large structure makes no tick late.
    fn settle(&self, world: &mut World) {
        let Unsettled(known) = std::mem::take(world.scratch.get_mut());
        let mut unsettled = known.unwrap_or_else(|| {
            let is_marked =
                |id: &StructureId| world.title(*id).is_some_and(|it| it.data.get(self.losses).is_unsettled);
            world.structures().all().map(|(id, _)| id).filter(is_marked).collect()
        });
        let mut work = 0;
        while work < FALLS_PER_TICK
            && let Some(&id) = unsettled.first()
        {
            work += SURVEY;
            if self.bring_down(world, id, &mut work) {
                unsettled.remove(&id);
            }
        }
        *world.scratch.get_mut() = Unsettled(Some(unsettled));
    }

    /// Removes pieces that have decayed away or have no support, and returns whether there were none left.
    fn bring_down(&self, world: &mut World, id: StructureId, work: &mut usize) -> bool {
        let Some(structure) = world.structures().get(id) else { return true };
        let decayed: Vec<_> = structure
            .pieces()
            .iter()
            .filter(|(_, piece)| piece.health <= 0.0)
            .map(|(slot, _)| *slot)
            .collect();
        let why = if decayed.is_empty() { "fell" } else { "decayed" };
        let doomed =
            if decayed.is_empty() { structure.unsupported(world.structures().kinds()) } else { decayed };
        let Some(title) = world.edit_title(id) else { return true };
        let losses = title.data.get_mut(self.losses);
        if doomed.is_empty() {
            losses.is_unsettled = false;
            self.forget_if_bare(world, id);
            return true;
        }
        let cause = losses.unsettled_by.filter(|_| why == "fell");
        let mut count = 0;
        for slot in doomed {
            *work += 1 + self.lose(world, PieceId { structure: id, slot }, Contents::Spilt);
            count += 1;
            if *work >= FALLS_PER_TICK {
                break;
            }
        }
        let blame =
            cause.map(|player| format!(", brought down by {}", world.name_of(player))).unwrap_or_default();
        let pieces = if count == 1 { "piece" } else { "pieces" };
        let text = format!("{count} {pieces} of {} {why}{blame}", words::name_of_structure(world, id));
        world.record(words::about(world, "damage", id, text, cause).with("what", why).with("count", count));
        false
    }
}

/// Returns the player who dealt a hit, unless the piece or its structure is their own.
fn raider_of(world: &World, hit: &PieceHit) -> Option<ActorId> {
    let is_owner =
        |player: &ActorId| world.title(hit.piece.structure).is_some_and(|title| title.owner == *player);
    hit.attacker.filter(|player| *player != hit.owner && !is_owner(player))
}
