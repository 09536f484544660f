//! Level movement: along walls, up kerbs and over the terrain.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Step, at_height, cap_length};
use crate::BODY_RADIUS_M;

/// A body's centre cannot reach a wall in one move this short, so it is never pushed out the far side.
const MAX_MOVE_M: f32 = BODY_RADIUS_M / 2.0;
/// Bounds the work of one sweep.
const MAX_MOVES: u32 = 2048;
/// Enough to settle into a corner.
const PUSH_PASSES: usize = 3;

/// Where one short move ends.
struct Footing {
    position: Vec3,
    grounded: bool,
}

impl Step<'_> {
    /// Moves the body by as much of `offset` as the map allows, and says whether that was all of it.
    pub(super) fn sweep(&mut self, offset: Vec2) -> bool {
        if offset == Vec2::ZERO {
            return true;
        }
        let moves = ((offset.length() / MAX_MOVE_M) as u32).min(MAX_MOVES) + 1;
        let part = cap_length(offset / moves as f32, MAX_MOVE_M);
        let mut unhindered = true;
        for _ in 0..moves {
            let wanted = self.body.position.xz() + part;
            let Some(Footing { position, grounded }) = self.find_footing(part) else { return false };
            unhindered &= position.xz() == wanted;
            self.body.peak_y = if grounded { position.y } else { self.body.peak_y.max(position.y) };
            self.body.position = position;
            self.body.grounded = grounded;
        }
        unhindered
    }

    fn find_footing(&self, offset: Vec2) -> Option<Footing> {
        let kerb_m = if self.body.grounded { self.tuning.step_height_m } else { 0.0 };
        self.try_move(offset, kerb_m)
            // A kerb with no headroom above it is a wall.
            .or_else(|| self.try_move(offset, 0.0))
            // So is a steep slope, and it runs along the contour.
            .or_else(|| {
                let uphill = self.map.ground(self.body.position.xz() + offset).gradient.try_normalize()?;
                self.try_move(offset - uphill * offset.dot(uphill), kerb_m)
            })
    }

    fn try_move(&self, offset: Vec2, kerb_m: f32) -> Option<Footing> {
        let from = self.body.position;
        let wanted = from.xz() + offset;
        let mut at = self.push_out(wanted, from.y + kerb_m);
        if at != wanted {
            // Being pushed around a corner must not gain ground.
            at = from.xz() + cap_length(at - from.xz(), offset.length());
        }

        let ground = self.map.ground(at);
        let platform_y = self.map.platform(at, from.y + kerb_m);
        let floor_y = ground.y.max(platform_y);
        let too_steep = ground.y > platform_y && self.is_steep(ground);
        let reach_m = self.tuning.step_height_m + MAX_MOVE_M * self.max_grade;
        if floor_y > from.y + if too_steep { 0.0 } else { reach_m } {
            return None;
        }

        let grounded = self.body.grounded && !too_steep && floor_y >= from.y - reach_m;
        let position = at_height(at, if grounded { floor_y } else { floor_y.max(from.y) });
        let clear = self.map.overlapping(position, self.body.stance).next().is_none();
        clear.then_some(Footing { position, grounded })
    }

    /// Pushes `at` out of the solids between `low_y` and the head, and in from the map's edge.
    pub(super) fn push_out(&self, mut at: Vec2, low_y: f32) -> Vec2 {
        let head_y = self.body.position.y + self.body.stance.height_m();
        for _ in 0..PUSH_PASSES {
            let before = at;
            for solid in self.map.near(at).filter(|solid| solid.spans(low_y, head_y)) {
                if let Some(push) = solid.push(at) {
                    at += push;
                }
            }
            at = self.map.keep_inside(at);
            if at == before {
                break;
            }
        }
        at
    }
}
