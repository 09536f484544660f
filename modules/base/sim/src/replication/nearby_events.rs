//! Short-lived events, such as shots, for whoever is near. One that gives a body away is only heard by those who are not
//! shown that body.

use std::collections::VecDeque;

use lambeer_wire::messages::{Events, Sound};
use lambeer_wire::{Codec, events};

use super::entity_table::{EntityTable, Holds};
use super::observer::Observer;
use crate::{EntityId, Vec3};

/// The most of one snapshot that events take. What is seen goes before what is heard, then what carries furthest, and
/// then the newest.
const MAX_BYTES: usize = 300;

/// The most that are kept; the oldest go first. Only an advance of time comes near it.
const MAX_EVENTS: usize = 2048;

/// A sound is placed on a grid, and not at random, or many of them could be averaged. Its squares are this wide for a
/// listener who is near, and for one who is far.
const SQUARES_M: [f32; 2] = [4.0, 16.0];
const FAR_M: f32 = 48.0;

/// What there is to tell of one event.
pub(crate) struct Happening<'a> {
    pub(crate) position: Vec3,
    pub(crate) range_m: f32,
    /// The body that it gives away, if any.
    pub(crate) body: Option<EntityId>,
    /// The number of the [`Sound`] message, and the kind of sound that it makes.
    pub(crate) sound: Option<(u16, &'a str)>,
}

/// What an event gives away.
#[derive(Clone, Copy)]
pub(super) enum Source {
    /// The body or the vehicle in this slot of its table.
    Body(Holds, u32),
    /// Where a body was that has since gone, as a creature does when it is killed.
    Place(Vec3),
}

struct Event {
    /// The first snapshot that can carry it.
    frame: u32,
    position: Vec3,
    range_m: f32,
    body: Option<EntityId>,
    /// What it gives away in this frame.
    source: Option<Source>,
    /// The record for those who see it, and those for the near and the far who hear it. Any may be empty.
    seen: Vec<u8>,
    heard: [Vec<u8>; 2],
}

#[derive(Default)]
pub(crate) struct NearbyEvents {
    events: VecDeque<Event>,
    serial: u32,
    /// The frame of the last snapshots.
    published: u32,
}

impl NearbyEvents {
    /// Adds an event, with the number and the message that those who see it get.
    pub(crate) fn add(&mut self, happening: Happening, seen: Option<(u16, &impl Codec)>) {
        let Happening { position, range_m, body, sound } = happening;
        if self.events.len() == MAX_EVENTS {
            self.events.pop_front();
        }
        self.serial = self.serial.wrapping_add(1);
        let seen = seen.map(|(kind, event)| events::record(self.serial, kind, event)).unwrap_or_default();
        let heard = SQUARES_M.map(|square_m| {
            let Some((number, kind)) = sound else { return Vec::new() };
            let position = middle_of_square(position, square_m).into();
            events::record(
                self.serial,
                number,
                &Sound { kind: kind.to_owned(), position, within_m: square_m / 2.0 },
            )
        });
        let frame = self.published + 1;
        self.events.push_back(Event { frame, position, range_m, body, source: None, seen, heard });
    }

    pub(super) fn publish(&mut self, frame: u32, [players, creatures, vehicles]: [&EntityTable; 3]) {
        self.published = frame;
        self.events.retain(|event| event.frame + events::LIFETIME_FRAMES > frame);
        for event in &mut self.events {
            event.source = event.body.map(|body| {
                let table = match body {
                    EntityId::Thing(_) => vehicles,
                    _ if body.is_creature() => creatures,
                    EntityId::Actor(_) => players,
                };
                table
                    .slot_of(body)
                    .map_or(Source::Place(event.position), |slot| Source::Body(table.policy.holds, slot))
            });
        }
    }

    /// Writes the events that a client lacks. `shows` says whether it may know of what one gives away.
    pub(super) fn write(&self, observer: &Observer, shows: impl Fn(Source) -> bool, out: &mut Events) {
        out.records.clear();
        let unacknowledged =
            self.events.iter().rev().take_while(|event| event.frame > observer.acks.newest());
        let is_near = |event: &&Event| observer.distance_m2(event.position) <= event.range_m.powi(2);
        let told = unacknowledged.filter(is_near).map(|event| {
            let is_seen = event.source.map_or(!event.seen.is_empty(), &shows);
            // The exact distance must not decide which square it gets.
            let is_far =
                || observer.distance_m2(middle_of_square(event.position, SQUARES_M[1])) > FAR_M.powi(2);
            (
                (is_seen, event.range_m.to_bits()),
                if is_seen { &event.seen } else { &event.heard[usize::from(is_far())] },
            )
        });
        for (_, record) in told.clone() {
            out.records.extend_from_slice(record);
            if out.records.len() > MAX_BYTES {
                return write_the_best(told.collect(), out);
            }
        }
    }
}

/// Writes as many records as fit, by falling rank.
fn write_the_best(mut ranked: Vec<(impl Ord + Copy, &Vec<u8>)>, out: &mut Events) {
    out.records.clear();
    ranked.sort_by_key(|(rank, _)| std::cmp::Reverse(*rank));
    for (_, record) in ranked {
        if out.records.len() + record.len() <= MAX_BYTES {
            out.records.extend_from_slice(record);
        }
    }
}

fn middle_of_square(position: Vec3, square_m: f32) -> Vec3 {
    (position / square_m).round() * square_m
}
