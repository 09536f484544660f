//! Keeping creatures from standing inside each other.
//!
//! Each one may close only half of the gap to a neighbour, so two that head for each other cannot meet. It never steps
//! further from its goal to get round somebody, so a crowd comes to rest and does not jostle.
//!
//! That alone would jam a doorway, with an arch of bodies that each wait for another. So of two that are both making for a
//! turn, the one that is nearer to its own has the right of way, and nudges the other aside.

use lambeer_sim::motion::Vec3Swizzles;
use lambeer_sim::{Vec2, Vec3};

/// A gap may be closed in this time. It is longer than any tick, so the result is the same at every tick rate.
const CLOSING_S: f32 = 0.06;

/// A neighbour that is further than this beyond touching is not yet in the way.
const NOTICED_M: f32 = 0.5;

/// Bodies that overlap by more than this step apart, at this speed. Sliding along a wall causes small overlaps.
const OVERLAP_M: f32 = 0.06;
const PARTING_M_PER_S: f32 = 1.5;

/// A body that has the right of way closes in at least this fast, until it overlaps the other by this much.
const NUDGE_M_PER_S: f32 = 1.0;
const NUDGE_M: f32 = 0.12;

/// Bodies this far apart in height are on different floors.
const STOREY_M: f32 = 1.5;

/// The directions that a body tries, as the cosine and sine of the turn from the one that it wants.
const TURNS: [[f32; 2]; 6] =
    [[0.87, 0.5], [0.87, -0.5], [0.5, 0.87], [0.5, -0.87], [0.17, 0.98], [0.17, -0.98]];

/// How much sheer speed counts beside progress, which is what makes a body go round another and not queue behind it.
const HASTE: f32 = 0.3;

/// A body that can go no faster than this stands still.
const CREEP_M_PER_S: f32 = 0.4;

/// These bound the work for one body, however many are heaped on one spot.
const MAX_LOOKED_AT: usize = 96;
const MAX_NEIGHBOURS: usize = 12;

/// The grid has this many cells a side, and wraps around, so its size does not depend on the map's.
const SIDE: usize = 64;
const CELL_M: f32 = 1.5;

pub(crate) struct Body {
    pub(crate) position: Vec3,
    /// One with none neither gives way nor is given way to.
    pub(crate) radius_m: f32,
    /// The velocity that it wants.
    pub(crate) velocity: Vec2,
    /// How far it has to go to the next turn of its path, if it is making for one.
    pub(crate) to_turn_m: Option<f32>,
}

/// The direction to a neighbour, and how fast a body may go that way.
type Limit = (Vec2, f32);

/// Returns the velocity that each body can have.
pub(crate) fn velocities(bodies: &[Body]) -> Vec<Vec2> {
    let grid = Grid::new(bodies);
    let largest_m = bodies.iter().map(|body| body.radius_m).fold(0.0, f32::max);
    let mut limits = Vec::with_capacity(MAX_NEIGHBOURS);
    let velocity = |(index, body): (usize, &Body)| {
        if body.radius_m == 0.0 {
            return body.velocity;
        }
        let noticed_m = if body.velocity == Vec2::ZERO { 0.0 } else { NOTICED_M };
        let mut parting = Vec2::ZERO;
        limits.clear();
        for other in grid.near(body.position, body.radius_m + largest_m + noticed_m).take(MAX_LOOKED_AT) {
            let offset = bodies[other].position - body.position;
            let touching_m = body.radius_m + bodies[other].radius_m;
            let is_near =
                offset.xz().length_squared() < (touching_m + noticed_m).powi(2) && offset.y.abs() < STOREY_M;
            if !is_near || other == index || limits.len() == MAX_NEIGHBOURS {
                continue;
            }
            let toward = offset.xz().try_normalize().unwrap_or_else(|| apart(index, other));
            let gap_m = offset.xz().length() - touching_m;
            let goes_first = body
                .to_turn_m
                .zip(bodies[other].to_turn_m)
                .is_some_and(|(own, its)| (own, index) < (its, other));
            if gap_m < -OVERLAP_M && !goes_first {
                parting += toward * gap_m;
            }
            let least_m_per_s = if goes_first && gap_m > -NUDGE_M { NUDGE_M_PER_S } else { 0.0 };
            limits.push((toward, (gap_m / 2.0 / CLOSING_S).max(least_m_per_s)));
        }
        parting.try_normalize().map_or_else(|| best(body.velocity, &limits), |away| away * PARTING_M_PER_S)
    };
    bodies.iter().enumerate().map(velocity).collect()
}

/// Returns the velocity, within the limits, that serves a wish best.
fn best(wish: Vec2, limits: &[Limit]) -> Vec2 {
    let (ahead, m_per_s) = wish.normalize_and_length();
    let allowed = |direction: Vec2| {
        let closing = limits.iter().map(|(toward, most)| (direction.dot(*toward), most));
        closing.filter(|(share, _)| *share > 0.0).map(|(share, most)| most / share).fold(m_per_s, f32::min)
    };
    let straight = allowed(ahead);
    if straight == m_per_s {
        return wish;
    }
    let mut best = (straight * (1.0 + HASTE), ahead * straight);
    for turn in TURNS.map(Vec2::from) {
        let direction = ahead.rotate(turn);
        let speed = allowed(direction);
        if speed * (turn.x + HASTE) > best.0 {
            best = (speed * (turn.x + HASTE), direction * speed);
        }
    }
    if best.1.length() < CREEP_M_PER_S { Vec2::ZERO } else { best.1 }
}

/// Returns a direction from one body to another that is on the very same spot. Each pair gets its own.
fn apart(from: usize, to: usize) -> Vec2 {
    let (sin, cos) = libm::sincosf((from + to) as f32);
    Vec2::new(cos, sin) * if from < to { 1.0 } else { -1.0 }
}

/// The bodies of each cell, as a linked list.
struct Grid {
    first: Vec<Option<u16>>,
    next: Vec<Option<u16>>,
}

impl Grid {
    fn new(bodies: &[Body]) -> Self {
        let mut grid = Self { first: vec![None; SIDE * SIDE], next: vec![None; bodies.len()] };
        for (index, body) in bodies.iter().enumerate().filter(|(_, body)| body.radius_m > 0.0) {
            grid.next[index] =
                grid.first[cell(line(body.position.x), line(body.position.z))].replace(index as u16);
        }
        grid
    }

    /// Returns the bodies that may be within `radius_m` of a point.
    fn near(&self, center: Vec3, radius_m: f32) -> impl Iterator<Item = usize> {
        let span = move |at: f32| line(at - radius_m)..line(at + radius_m) + 1;
        let cells = span(center.z).flat_map(move |row| span(center.x).map(move |column| cell(column, row)));
        cells
            .flat_map(|cell| std::iter::successors(self.first[cell], |index| self.next[usize::from(*index)]))
            .map(usize::from)
    }
}

fn line(at: f32) -> i32 {
    (at / CELL_M).floor() as i32
}

fn cell(column: i32, row: i32) -> usize {
    row as usize % SIDE * SIDE + column as usize % SIDE
}
