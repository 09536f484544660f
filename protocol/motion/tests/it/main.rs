//! Geometry and movement, against the numbers of the game's rules.

#![expect(clippy::disallowed_methods, reason = "the platform's maths is an independent check on the game's")]

mod air;
mod breath;
mod geometry;
mod ground;
mod hitboxes;
mod invariants;
mod occluders;
mod rig;
