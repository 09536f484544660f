//! Feeding structures from their claim posts, and the decay of those that are not fed.
//!
//! Each structure is visited once in a while, and settles up for the time since. In between it costs nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use lambeer_sim::structures::{Id, Piece, PieceId, StructureId};
use lambeer_sim::{Actor, Data, Field, Name, Phase, Place, Setup, ThingId, World};
use serde::{Deserialize, Serialize};

use crate::damage::ROUNDING;
use crate::{Building, POST};

const DAY_S: f64 = 86_400.0;

/// No more visits begin in a tick once this many pieces have been seen to. A visit counts as a few at least.
const PIECES_PER_TICK: usize = 200;
const LEAST_PER_VISIT: usize = 10;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Upkeep {
    /// The time up to which it has been fed or has decayed.
    settled_to: Duration,
    /// For each grade, what is left of the last whole item that was taken for it.
    credit: BTreeMap<Id, f64>,
}

impl Data for Upkeep {
    const NAME: &'static str = "building.upkeep";
}

/// When each structure is next visited. It is none until the saved ones have been looked through.
#[derive(Default)]
struct Visits(Option<BTreeSet<(Duration, StructureId)>>);

/// What the pieces of one grade use up.
pub(crate) struct Need {
    grade: Id,
    pub(crate) material: Name,
    pub(crate) per_day: f64,
    /// How many the claim post holds.
    pub(crate) stock: u32,
}

pub(crate) fn declare(setup: &mut Setup<Building>) {
    setup.each_tick(Phase::Act, Building::visit_those_due);
    setup.player_field(Field::new("upkeep", "Upkeep: {}").with_inventory(), Building::show_upkeep);
}

impl Building {
    /// Has a structure's upkeep count from now.
    pub(crate) fn begin_upkeep(&self, world: &mut World, id: StructureId) {
        let now = world.clock().now();
        world.edit_title(id).into_iter().for_each(|title| title.data.get_mut(self.upkeep).settled_to = now);
        let due = (now + self.tuning.claims.every_s.duration(), id);
        world.scratch.get_mut::<Visits>().0.iter_mut().for_each(|visits| _ = visits.insert(due));
    }

    /// Returns a structure's claim post.
    pub(crate) fn post_of(&self, world: &World, id: StructureId) -> Option<ThingId> {
        let mut things = world
            .structures()
            .get(id)?
            .pieces()
            .values()
            .filter_map(|piece| piece.provenance.thing.map(ThingId));
        things.find(|thing| world.things.get(*thing).is_some_and(|thing| thing.kind() == POST))
    }

    /// Returns what a structure uses up, grade by grade.
    pub(crate) fn needs(&self, world: &World, id: StructureId) -> Vec<Need> {
        let mut counts = BTreeMap::<Id, u32>::new();
        for piece in world.structures().get(id).into_iter().flat_map(|it| it.pieces().values()) {
            *counts.entry(piece.grade).or_default() += 1;
        }
        let held = self.post_of(world, id).map_or(&[][..], |post| world.items.at(Place::Thing(post)));
        let need = |(grade, pieces): (Id, u32)| {
            let (material, each) = self.tuning.grade(grade).price();
            let stacks = held.iter().map(|item| &world.items[*item]).filter(|item| item.kind() == material);
            let per_day = f64::from(pieces * each) * *self.tuning.claims.upkeep_per_day;
            Need { grade, material, per_day, stock: stacks.map(|item| item.count()).sum() }
        };
        counts.into_iter().map(need).collect()
    }

    fn visit_those_due(&self, world: &mut World) {
        let now = world.clock().now();
        let every = self.tuning.claims.every_s.duration();
        let Visits(known) = std::mem::take(world.scratch.get_mut());
        let mut visits = known.unwrap_or_else(|| {
            let due = |id| Some((world.title(id)?.data.get(self.upkeep).settled_to + every, id));
            world.structures().all().filter_map(|(id, _)| due(id)).collect()
        });
        let mut work = 0;
        while work < PIECES_PER_TICK
            && let Some(&(_, id)) = visits.first().filter(|(at, _)| *at <= now)
        {
            visits.pop_first();
            let pieces = world.structures().get(id).map_or(0, |structure| structure.pieces().len());
            work += pieces.max(LEAST_PER_VISIT);
            let next_expiry = self.expire_losses(world, id);
            let next = if pieces > 0 { self.visit(world, id, every) } else { next_expiry };
            visits.extend(next.map(|at| (at, id)));
        }
        *world.scratch.get_mut() = Visits(Some(visits));
    }

    /// Settles one period of a structure's upkeep, if that much has passed. Returns when the next has.
    fn visit(&self, world: &mut World, id: StructureId, every: Duration) -> Option<Duration> {
        let now = world.clock().now();
        let mut upkeep = world.title(id)?.data.get(self.upkeep).into_owned();
        if now < upkeep.settled_to + every {
            return Some(upkeep.settled_to + every);
        }
        // Time in which this module was disabled is not made up for.
        let until = (upkeep.settled_to + every).max(now - every);
        for need in self.needs(world, id) {
            let credit = upkeep.credit.entry(need.grade).or_default();
            let owed = need.per_day * every.as_secs_f64() / DAY_S;
            *credit += f64::from(self.take_from_post(
                world,
                id,
                need.material,
                (owed - *credit - 1e-9).ceil() as u32,
            ));
            if *credit + 1e-9 < owed {
                self.decay(world, id, need.grade, 1.0 - *credit / owed, until - every..until);
            }
            *credit = (*credit - owed).max(0.0);
        }
        upkeep.settled_to = until;
        *world.edit_title(id)?.data.get_mut(self.upkeep) = upkeep;
        Some(until + every)
    }

    /// Uses up to `count` of a material from a structure's claim post, and returns how many there were.
    fn take_from_post(&self, world: &mut World, id: StructureId, material: Name, count: u32) -> u32 {
        let Some(post) = self.post_of(world, id).filter(|_| count > 0) else { return 0 };
        let taken = world.transact("upkeep", |items| {
            let mut left = count;
            for stack in items.at(Place::Thing(post)).to_vec() {
                let portion =
                    if items[stack].kind() == material { items[stack].count().min(left) } else { 0 };
                if portion > 0 {
                    items.destroy(stack, portion)?;
                    left -= portion;
                }
            }
            Ok(count - left)
        });
        taken.unwrap_or(0)
    }

    /// Takes Health from the pieces of a grade, for the `share` of a period in which they were not fed.
    fn decay(
        &self,
        world: &mut World,
        id: StructureId,
        grade: Id,
        share: f64,
        period: std::ops::Range<Duration>,
    ) {
        let rules = self.tuning.grade(grade);
        let decayed = |piece: &Piece| {
            let from = period.start.max(Duration::from_millis(piece.provenance.placed_ms));
            let loss =
                *rules.health * share * period.end.saturating_sub(from).as_secs_f64() / *rules.falls_in_s;
            let health = piece.health.min(rules.health.f32()) - loss as f32;
            Piece { health: if health < ROUNDING { 0.0 } else { health }, ..*piece }
        };
        let pieces = world
            .structures()
            .get(id)
            .into_iter()
            .flat_map(|it| it.pieces())
            .filter(|(_, piece)| piece.grade == grade);
        let pieces: Vec<_> = pieces.map(|(slot, piece)| (*slot, decayed(piece))).collect();
        if pieces.iter().any(|(_, piece)| piece.health == 0.0) {
            self.unsettle(world, id, None);
        }
        for (slot, piece) in pieces {
            world.set_piece(PieceId { structure: id, slot }, Some(piece));
        }
    }

    /// Tells a player who has a claim post open what its structure needs.
    fn show_upkeep(&self, world: &World, player: &Actor) -> Option<String> {
        let post = world.looting(player).filter(|thing| world.things[*thing].kind() == POST)?;
        Some(describe(world, &self.needs(world, self.piece_of(world, post)?.structure)))
    }
}

/// Returns words such as `3.5 Wood a day (enough for 41 h)`.
pub(crate) fn describe(world: &World, needs: &[Need]) -> String {
    let each = needs.iter().filter(|need| need.per_day > 0.0).map(|need| {
        let label = world.items.kinds().get(need.material).map_or(&*need.material, |kind| &kind.label);
        let lasts = match need.stock {
            0 => "none stored".to_owned(),
            stock => format!("enough for {:.0} h", (f64::from(stock) / need.per_day * 24.0).floor()),
        };
        format!("{:.1} {label} a day ({lasts})", need.per_day)
    });
    Some(each.collect::<Vec<_>>().join(", ")).filter(|text| !text.is_empty()).unwrap_or("none".into())
}
