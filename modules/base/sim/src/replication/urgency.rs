//! Which of the entities in a view are due for a record, and how fast each gains priority.
//!
//! This runs for every pair of viewer and entity in every frame, so it takes eight entities at a time.

use std::array::from_fn;
use std::num::NonZeroU32;

use wide::bytemuck::cast;
use wide::{f32x8, u32x8};

use super::entity_table::{EntityTable, Holds};
use super::interest::HYSTERESIS;
use super::observer::Observer;
use super::tracked::Tracked;
use crate::Vec3;

/// An entity this far away gains priority at half the rate of one that is touching, and one twice as far at a fifth.
const HALF_PRIORITY_M: f32 = 20.0;

/// A body within this of the line that the viewer faces along, and this much more for each metre of
/// range, may be aimed at. It is never thinned out.
const AIMED_AT: (f32, f32) = (1.5, 0.05);

/// What such a body gains on top of what its distance gives.
const AIMED_PRIORITY: f32 = 3.0;

/// With more bodies in view than this, or under overload, the distant ones are sent less often.
const CROWD: usize = 64;

/// Bodies beyond this then go in every second snapshot, and beyond twice this in every fourth. Each
/// level of overload halves it.
const EVERY_FRAME_M: f32 = 50.0;

/// How many entities are judged at a time.
pub(super) const LANES: usize = 8;

/// What was found of a block of entities. In each mask, bit `n` stands for the `n`th of them.
pub(super) struct Verdicts {
    /// Those that have gone, or are out of range.
    pub(super) leaving: u32,
    /// Those that have changed since the last record that is known to have arrived.
    pub(super) stale: u32,
    /// Those whose turn it is, or that cannot wait for it.
    pub(super) due: u32,
    pub(super) aimed_at: u32,
    /// The priority that each gains by waiting for a frame.
    pub(super) gains: [f32; LANES],
}

/// How one viewer weighs the entities of one table in one frame.
pub(super) struct Urgency<'a> {
    table: &'a EntityTable,
    observer: &'a Observer,
    every_frame_m2: f32,
}

impl<'a> Urgency<'a> {
    pub(super) fn new(table: &'a EntityTable, observer: &'a Observer, in_view: usize, overload: u8) -> Self {
        let is_thinned = table.policy.keeps_history() && (in_view > CROWD || overload > 0);
        let every_frame_m =
            if is_thinned { EVERY_FRAME_M / f32::from(1_u8 << overload) } else { f32::INFINITY };
        Self { table, observer, every_frame_m2: every_frame_m.powi(2) }
    }

    /// Judges from 1 to [`LANES`] entities.
    #[inline]
    pub(super) fn judge(&self, block: &[Tracked]) -> Verdicts {
        let Self { table, observer, every_frame_m2 } = *self;
        // Spare lanes repeat the last entity, and are masked out at the end.
        let tracked: [_; LANES] = from_fn(|lane| &block[lane.min(block.len() - 1)]);
        let summaries: [_; LANES] = from_fn(|lane| table.summary(tracked[lane].slot));
        let along = |axis: usize| f32x8::from_array(from_fn(|lane| summaries[lane].position[axis]));
        let [x, y, z] = [along(0), along(1), along(2)];
        let offset_from = |place: Vec3| [x - place.x, y - place.y, z - place.z];
        let squared = |[x, y, z]: [f32x8; 3]| x * x + y * y + z * z;
        let offset = offset_from(observer.position);
        let distance_m2 = match observer.viewpoint {
            Some(viewpoint) => squared(offset).fast_min(squared(offset_from(viewpoint))),
            None => squared(offset),
        };

        let frame_of = |born: Option<NonZeroU32>| born.map_or(0, NonZeroU32::get);
        let born = u32x8::from_array(tracked.map(|it| frame_of(it.born)));
        let is_there = born.simd_eq(u32x8::from_array(summaries.map(|it| frame_of(it.born))))
            & born.simd_ne(u32x8::ZERO);
        // Range is checked in every frame, so that nobody learns where a teleport led.
        let is_in_range = distance_m2.simd_le(f32x8::splat((table.policy.range_m * HYSTERESIS).powi(2)));
        let acked = u32x8::from_array(tracked.map(|it| it.acked));
        let is_stale = u32x8::from_array(summaries.map(|it| it.changed_at)).simd_gt(acked);

        // Bodies take turns by their slots, so each snapshot has an even share of the distant ones.
        let is_far = distance_m2.simd_gt(f32x8::splat(every_frame_m2));
        let is_very_far = distance_m2.simd_gt(f32x8::splat(4.0 * every_frame_m2));
        let skipped =
            cast::<_, u32x8>(is_far) & u32x8::splat(1) | cast::<_, u32x8>(is_very_far) & u32x8::splat(2);
        let turn = u32x8::from_array(tracked.map(|it| it.slot)) + u32x8::splat(observer.frame);
        // A client carries a body on from its last two records, so it needs two fresh ones when that would go wrong.
        let has_swerved =
            u32x8::from_array(summaries.map(|it| it.swerved_at + 2)).simd_gt(u32x8::splat(observer.frame));
        let is_due = (turn & skipped).simd_eq(u32x8::ZERO) | has_swerved | acked.simd_eq(u32x8::ZERO);

        let closeness = (1.0 - off_aim(observer, offset)).fast_max(f32x8::ZERO);
        let is_aimed_at = match table.policy.keeps_history() {
            true => closeness.simd_gt(f32x8::ZERO),
            false => f32x8::ZERO,
        };
        // A whole horde may be near the line of aim, so of creatures, those that are nearest to it come first.
        let extra_for_closeness = if table.policy.holds == Holds::Creatures { 10.0 } else { 0.0 };
        let aimed_gain = AIMED_PRIORITY * (1.0 + extra_for_closeness * closeness * closeness);
        let frames_apart = (skipped + u32x8::ONE).cast_signed().round_float();
        let gain = table.policy.weight * frames_apart / (1.0 + distance_m2 * HALF_PRIORITY_M.powi(-2));

        let present = (1 << block.len()) - 1;
        Verdicts {
            leaving: !(is_there.to_bitmask() & is_in_range.to_bitmask()) & present,
            stale: is_stale.to_bitmask() & present,
            due: is_due.to_bitmask() | is_aimed_at.to_bitmask(),
            aimed_at: is_aimed_at.to_bitmask(),
            gains: (gain + (aimed_gain & is_aimed_at)).to_array(),
        }
    }
}

/// Returns how far offsets from the viewer lie to the side of where they face, as a share of how far a body can and still
/// be aimed at. Behind them it is infinite.
#[inline]
fn off_aim(observer: &Observer, [x, _, z]: [f32x8; 3]) -> f32x8 {
    let ahead_m = x * observer.heading.x + z * observer.heading.z;
    let aside_m = z * observer.heading.x - x * observer.heading.z;
    let share = aside_m.abs() / (AIMED_AT.0 + ahead_m.abs() * AIMED_AT.1);
    ahead_m.simd_gt(f32x8::ZERO).select(share, f32x8::splat(f32::INFINITY))
}

/// Works as [`off_aim`] does, for one place.
pub(super) fn off_aim_of(observer: &Observer, place: Vec3) -> f32 {
    off_aim(observer, (place - observer.position).to_array().map(f32x8::splat)).as_array()[0]
}
