//! An occluder that is several tall solids, such as the walls of a house whose windows are not in line.
//!
//! This is worked out on the ground plan. A line between two spaces is two numbers: how far to the side it starts, and how far
//! to the side it ends. So all the lines together are a rectangle, and a panel leaves two convex pieces of each piece of
//! that: the lines that pass to its left, and those that pass to its right. The spaces are parted when no piece is left.

use std::ptr;

use arrayvec::ArrayVec;
use glam::Vec2;

use super::{Geometry, SKIN_M, Space};

/// Panels are gathered this far around where a line between the spaces meets a wall, which takes in the rest of a house.
const AROUND_M: f32 = 8.0;

/// These bound the work. Past any of them, the spaces are taken to be in sight.
const MAX_SOLIDS: usize = 96;
const MAX_PIECES: usize = 12;
const MAX_CORNERS: usize = 10;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Fence(Vec<Panel>);

/// An upright rectangle inside a solid.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Panel {
    ends: [Vec2; 2],
    /// This is the least number if the panel stands on the ground all along.
    bottom_y: f32,
    top_y: f32,
    is_built: bool,
}

impl Fence {
    pub(super) fn parts(&self, a: &Space, b: &Space) -> bool {
        let Some(mut lines) = Lines::between(a, b) else { return false };
        self.0.iter().any(|panel| lines.stop_at(panel) && lines.pieces.is_empty())
    }

    pub(super) fn depends_on(&self, at: Vec2, radius_m: f32) -> bool {
        let is_near =
            |[from, to]: [Vec2; 2]| at.distance(from.midpoint(to)) <= radius_m + from.distance(to) / 2.0;
        self.0.iter().any(|panel| panel.is_built && is_near(panel.ends))
    }
}

impl Geometry {
    /// Looks for a fence among the solids around some places.
    pub(super) fn fence_around(&self, places: &[Vec2], a: &Space, b: &Space) -> Option<Fence> {
        let mut lines = Lines::between(a, b)?;
        let mut panels = ArrayVec::<_, MAX_SOLIDS>::new();
        let mut tried = ArrayVec::<_, MAX_SOLIDS>::new();
        for (index, place) in places.iter().enumerate() {
            if places[..index].iter().any(|earlier| earlier.distance(*place) < AROUND_M) {
                continue;
            }
            let share = (place - a.center).dot(lines.direction) / lines.length_m;
            let half_width_m =
                lines.half_widths_m.x + (lines.half_widths_m.y - lines.half_widths_m.x) * share;
            let reach = lines.direction.abs() * AROUND_M + half_width_m;
            for (solid, is_built) in self.between(place - reach, place + reach) {
                if !solid.spans(a.top_y().min(b.top_y()) - 2.0 * SKIN_M, a.top_y().max(b.top_y()))
                    || !solid.nears_line(a.center, lines.direction, half_width_m + 0.5)
                    || tried.contains(&ptr::from_ref(solid))
                {
                    continue;
                }
                if tried.len() == MAX_SOLIDS {
                    return None;
                }
                tried.push(solid);
                let ends = solid.widest_line(lines.direction);
                let mut panel = Panel { ends, bottom_y: f32::MIN, top_y: solid.top_y, is_built };
                if lines.span_of(&panel).is_none() {
                    continue;
                }
                // The second test is dear, and the first settles it for any lintel or roof.
                let is_grounded = solid.bottom_y <= self.ground(ends[0]).y + SKIN_M && {
                    let ground = self.terrain.range_along(ends, Vec2::ZERO, Vec2::ZERO);
                    ground.is_some_and(|(lowest_y, _)| solid.bottom_y <= lowest_y + SKIN_M)
                };
                if !is_grounded {
                    panel.bottom_y = solid.bottom_y;
                }
                if lines.stop_at(&panel) {
                    panels.push(panel);
                }
                if lines.pieces.is_empty() {
                    return Some(Fence(panels.to_vec()));
                }
            }
        }
        None
    }
}

/// The lines between two spaces that nothing has stopped yet.
struct Lines<'a> {
    a: &'a Space,
    b: &'a Space,
    direction: Vec2,
    length_m: f32,
    /// How far to the side a line can be, at `a` and at `b`.
    half_widths_m: Vec2,
    /// The top of the shaft over the centre of `a`, and how fast it rises toward `b`.
    top: (f32, f32),
    pieces: ArrayVec<Piece, MAX_PIECES>,
}

impl<'a> Lines<'a> {
    fn between(a: &'a Space, b: &'a Space) -> Option<Self> {
        let (direction, length_m) = (b.center - a.center).normalize_and_length();
        // The lines that cross between the two circles are the most aslant.
        let sine = Some((a.radius_m + b.radius_m) / length_m).filter(|sine| *sine < 0.9)?;
        let half_widths_m = Vec2::new(a.radius_m, b.radius_m) / (1.0 - sine * sine).sqrt();
        let rise = (b.top_y() - a.top_y()) / length_m;
        let top_y = a.top_under(direction * rise).max(b.top_under(direction * rise) - rise * length_m);
        let mut all = Piece::default();
        for corner in [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)] {
            all.push(half_widths_m * Vec2::from(corner));
        }
        Some(Self {
            a,
            b,
            direction,
            length_m,
            half_widths_m,
            top: (top_y, rise),
            pieces: [all].into_iter().collect(),
        })
    }

    /// Returns the ends of the part of a panel that is between the spaces, in metres along the shaft and to its side. There
    /// are none unless that part stands in the shaft from its bottom to its top.
    fn span_of(&self, panel: &Panel) -> Option<[Vec2; 2]> {
        let to_shaft = |end: Vec2| Vec2::new(self.direction.x, -self.direction.y).rotate(end - self.a.center);
        let [mut near, mut far] = panel.ends.map(to_shaft);
        if near.x > far.x {
            std::mem::swap(&mut near, &mut far);
        }
        let [from_m, to_m] = [self.a.radius_m, self.length_m - self.b.radius_m];
        if far.x <= from_m || near.x >= to_m {
            return None;
        }
        let at = |x: f32| near.lerp(far, (x - near.x) / (far.x - near.x));
        let ends =
            [if near.x < from_m { at(from_m) } else { near }, if far.x > to_m { at(to_m) } else { far }];
        let (top_y, rise) = self.top;
        let fall_m = self.b.bottom_y - self.a.bottom_y;
        let bottom_y = self.a.bottom_y - fall_m.abs() * self.half_widths_m.max_element() / self.length_m;
        let fills = |end: &Vec2| {
            panel.top_y >= top_y + rise * end.x && panel.bottom_y <= bottom_y + fall_m * end.x / self.length_m
        };
        ends.iter().all(fills).then_some(ends)
    }

    /// Takes away the lines that a panel stops. Returns whether there were any.
    fn stop_at(&mut self, panel: &Panel) -> bool {
        let Some(ends) = self.span_of(panel) else { return false };
        // For each end: how far to its left a line passes.
        let [first, second] = ends.map(|end| {
            let share = end.x / self.length_m;
            move |line: Vec2| line.x * (1.0 - share) + line.y * share - end.y
        });
        let mut has_stopped_any = false;
        for index in (0..self.pieces.len()).rev() {
            let piece = &self.pieces[index];
            let passes = |side: f32| {
                piece.corners().iter().all(|it| side * first(*it) >= 0.0 && side * second(*it) >= 0.0)
            };
            // To leave a piece whole only leaves more lines, which is safe.
            if passes(1.0) || passes(-1.0) || piece.count > MAX_CORNERS - 2 || self.pieces.len() == MAX_PIECES
            {
                continue;
            }
            let piece = self.pieces.swap_remove(index);
            for side in [1.0, -1.0] {
                let part = piece.within(|it| side * first(it)).within(|it| side * second(it));
                self.pieces.extend(Some(part).filter(|part| part.count > 0));
            }
            has_stopped_any = true;
        }
        has_stopped_any
    }
}

/// A convex polygon of lines.
#[derive(Clone, Copy, Default)]
struct Piece {
    corners: [Vec2; MAX_CORNERS],
    count: usize,
}

impl Piece {
    fn corners(&self) -> &[Vec2] {
        &self.corners[..self.count]
    }

    fn push(&mut self, corner: Vec2) {
        if let Some(place) = self.corners.get_mut(self.count) {
            *place = corner;
            self.count += 1;
        }
    }

    /// Returns the part of it in which a linear function is above zero.
    fn within(&self, height: impl Fn(Vec2) -> f32) -> Self {
        let mut part = Self::default();
        let corners = self.corners();
        let Some(mut last) = corners.last().map(|corner| (*corner, height(*corner))) else { return part };
        for here in corners.iter().map(|corner| (*corner, height(*corner))) {
            if (here.1 > 0.0) != (last.1 > 0.0) {
                part.push(last.0.lerp(here.0, last.1 / (last.1 - here.1)));
            }
            if here.1 > 0.0 {
                part.push(here.0);
            }
            last = here;
        }
        part
    }
}
