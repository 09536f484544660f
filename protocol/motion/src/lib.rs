//! A map's [`Geometry`] and the movement step: the server runs it, and clients predict with it.
//!
//! Both ends must get the same bits from the same input, so the crate keeps to IEEE arithmetic,
//! takes its trigonometry from `libm` and iterates nothing unordered.
//!
//! Space is in metres and right-handed, with Y up. Yaw 0 faces -Z, positive yaw turns left and
//! positive pitch looks up. A [`Vec2`] is a place on the ground plan: `(x, z)`.
//!
//! This crate is internal to Lambeer: use what `lambeer-client` and `lambeer-sim` re-export.

mod body;
mod breath;
mod geometry;
mod hitboxes;
mod input;
mod shape;
mod sight;
mod step;
mod tuning;
mod vehicle;

pub use body::{BODY_RADIUS_M, Motion, Vault};
pub use breath::{Breath, StaminaRates};
#[doc(hidden)]
pub use geometry::{Built, BuiltId, Occluder, Patch, Space, Walker};
pub use geometry::{Geometry, GeometryError, HeightField, Solid};
pub use glam::{Vec2, Vec3, Vec3Swizzles};
pub use hitboxes::{BodyPart, Contact, Hitboxes};
pub use input::{Aim, Gait, Input, Stance};
pub use shape::Shape;
pub use sight::{Burst, Sight, Sighting};
pub use step::Stride;
pub use tuning::Limits;
#[doc(hidden)]
pub use vehicle::{Chassis, Crash, Drive, Obstacle, VehicleMotion};
#[doc(hidden)]
pub use {step::step, tuning::Tuning};
