//! Geometry and movement, against the numbers of the game's rules.

mod air;
mod breath;
mod geometry;
mod ground;
mod hitboxes;
mod invariants;
mod rig;
