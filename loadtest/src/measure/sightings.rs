//! Whether each bot is sent the players that it can see, and no others.
//!
//! The server tells every bot exactly where its own body is. Together, then, the bots know where everybody really was,
//! and can cast their own rays at a body that one of them was never sent.

use std::collections::{BTreeMap, VecDeque};
use std::time::Instant;

use lambeer_client::{Aim, EntityId, Geometry, Session, Sight, Stance, Vec3};
use serde::{Deserialize, Serialize};

/// Each watcher looks once in this many commands. It is prime, so that it keeps step with nothing.
const LOOK_EVERY: u32 = 7;

/// The watchers are as many as make about this many pairs with the other bots, which bounds the rays.
const MAX_PAIRS: u32 = 3600;

/// This stays inside the default view distance, at whose edge a body takes a moment to arrive with or without hiding.
const RANGE_M: f32 = 180.0;

/// A body this near is always sent.
const NEAR_M: f32 = 10.0;

/// A step longer than this is a teleport. For a second after one, or after a join, a view is still filling.
const TELEPORT_M: f32 = 5.0;

/// How many frames of each body's past are kept, which is more than any view lags.
const HISTORY: usize = 128;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct SightingCounts {
    /// Looks at a player of whom some part was in sight, and those in which that player had not been sent.
    pub(crate) in_sight: u64,
    pub(crate) unsent: u64,
    /// Looks at a player who stayed behind cover for over a second, and those in which that player had not been sent.
    pub(crate) covered: u64,
    pub(crate) hidden: u64,
}

impl SightingCounts {
    pub(super) fn absorb(&mut self, other: Self) {
        add_counts!(self, other; in_sight, unsent, covered, hidden);
    }
}

pub(crate) struct Sightings {
    watchers: usize,
    /// Where each living bot has been since it last joined or teleported, by its id.
    tracks: BTreeMap<u32, Track>,
    /// By watcher and body.
    spells: BTreeMap<[u32; 2], Spell>,
    commands: BTreeMap<u32, u32>,
    pub(crate) counts: SightingCounts,
}

#[derive(Default)]
struct Track {
    since: u32,
    places: VecDeque<(u32, Vec3, Stance)>,
}

/// An unbroken run of looks at a body behind cover.
struct Spell {
    since: f64,
    /// The watcher's command in which it last looked.
    looked_at: u32,
    /// The looks that are not counted until the spell has lasted a second, and those of them that found it hidden.
    uncounted: [u64; 2],
}

impl Track {
    /// Returns the body's feet and stance at a fractional frame, if it had been in place for `settle` frames by then.
    fn at(&self, frame: f64, settle: f64) -> Option<(Vec3, Stance)> {
        let next = self.places.partition_point(|(at, ..)| f64::from(*at) <= frame);
        let &(from_frame, from, stance) = self.places.get(next.checked_sub(1)?)?;
        let &(to_frame, to, _) = self.places.get(next)?;
        let share = (frame - f64::from(from_frame)) / f64::from(to_frame - from_frame);
        (frame >= f64::from(self.since) + settle).then(|| (from.lerp(to, share as f32), stance))
    }
}

impl Sightings {
    pub(crate) fn new(players: u32) -> Self {
        Self {
            watchers: MAX_PAIRS.div_ceil(players) as usize,
            tracks: BTreeMap::new(),
            spells: BTreeMap::new(),
            commands: BTreeMap::new(),
            counts: SightingCounts::default(),
        }
    }

    /// Notes where the snapshot just read has a bot.
    pub(crate) fn follow(&mut self, session: &Session) {
        let mirror = session.mirror();
        let Some((welcome, motion)) = mirror.welcome().zip(mirror.motion()) else { return };
        let frame = mirror.frame();
        let track = self.tracks.entry(welcome.actor).or_default();
        let follows_on = |&(at, place, _): &(u32, Vec3, Stance)| {
            frame - at < u32::from(welcome.tick_rate) / 4 && place.distance(motion.position) < TELEPORT_M
        };
        if !mirror.is_alive() || !track.places.back().is_some_and(follows_on) {
            *track = Track { since: frame, places: VecDeque::new() };
        }
        if track.places.len() == HISTORY {
            track.places.pop_front();
        }
        track.places.push_back((frame, motion.position, motion.stance));
    }

    /// Has a bot look at everybody in range, as its screen would show them at `now`. Its teammates are always sent.
    pub(crate) fn look(
        &mut self,
        number: usize,
        session: &Session,
        now: Instant,
        team: &[u32],
    ) -> Option<()> {
        let welcome = session.mirror().welcome().filter(|_| number < self.watchers)?;
        let viewer = welcome.actor;
        let command = self.commands.entry(viewer).or_insert(viewer);
        *command += 1;
        let command = Some(*command).filter(|command| command.is_multiple_of(LOOK_EVERY))?;
        let frame = session.view_frame(now);
        let second = f64::from(welcome.tick_rate);
        self.tracks.get(&viewer)?.at(frame, second)?;

        let geometry = session.geometry()?;
        let mut motion = *session.motion()?;
        motion.aim = Aim::Hip;
        let [left, right] =
            [true, false].map(|left| Sight::new(geometry, &motion, &session.input(), left).origin);
        for (&id, track) in self.tracks.iter().filter(|(id, _)| **id != viewer) {
            let Some((feet, stance)) = track.at(frame, second) else { continue };
            let distance_m = feet.distance(motion.position);
            if distance_m > RANGE_M {
                continue;
            }
            let is_unsent = u64::from(session.mirror().entity(EntityId::Actor(id)).is_none());
            if [right, left, motion.eye()].into_iter().any(|camera| shows(geometry, camera, feet, stance)) {
                self.counts.in_sight += 1;
                self.counts.unsent += is_unsent;
            } else if distance_m > NEAR_M && !team.contains(&id) {
                let new = || Spell { since: frame, looked_at: command, uncounted: [0, 0] };
                let spell = self.spells.entry([viewer, id]).or_insert_with(new);
                if std::mem::replace(&mut spell.looked_at, command) + LOOK_EVERY < command {
                    *spell = new();
                }
                spell.uncounted = [spell.uncounted[0] + 1, spell.uncounted[1] + is_unsent];
                if frame - spell.since > second {
                    let [covered, hidden] = std::mem::take(&mut spell.uncounted);
                    self.counts.covered += covered;
                    self.counts.hidden += hidden;
                }
            }
        }
        Some(())
    }
}

/// Returns whether a camera sees the top of a body's head, or its middle or either side at the shoulders, hips or shins.
fn shows(geometry: &Geometry, camera: Vec3, feet: Vec3, stance: Stance) -> bool {
    const HALF_WIDTH_M: f32 = 0.29;
    let across = (feet - camera).cross(Vec3::Y).normalize_or(Vec3::X) * HALF_WIDTH_M;
    let rows = [0.8, 0.5, 0.15].into_iter().flat_map(|height| [(height, 0.0), (height, -1.0), (height, 1.0)]);
    let mut points = [(0.99, 0.0)].into_iter().chain(rows);
    points.any(|(height, side)| {
        geometry.in_sight(camera, feet + Vec3::Y * stance.height_m() * height + across * side)
    })
}
