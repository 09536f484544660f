//! What clients are told of vehicles.

use lambeer_motion::VehicleMotion;

use super::snapshot::finite;
use crate::Malformed;

super::wire! {
    /// Owner state, in each snapshot while the receiver rides: the exact motion of their vehicle, from which a driver
    /// predicts.
    #[derive(Copy)]
    struct Ride = 25 {
        /// The vehicle's id as a thing.
        pub thing: u64,
        /// Who rides: always the receiver.
        pub actor: u32,
        /// The number of their seat. The driver's is 0.
        pub seat: u8,
        /// Whether the vehicle follows the receiver's input, and so can be predicted.
        pub is_steering: bool,
        /// Whether its engine runs.
        pub is_powered: bool,
        /// The point of the terrain that is under its middle.
        pub position: [f32; 3],
        /// Which way it faces.
        pub yaw_degrees: f32,
        /// Its speed over the ground plan, which is negative in reverse.
        pub m_per_s: f32,
    }

    /// Public state of a vehicle: what it is.
    struct VehicleKind as "core.vehicle/1" {
        /// The id of its kind, such as `pickup`.
        pub kind: String,
    }
}

impl Ride {
    /// Returns the motion that it describes.
    #[doc(hidden)]
    pub fn motion(&self) -> VehicleMotion {
        VehicleMotion { position: self.position.into(), yaw_degrees: self.yaw_degrees, m_per_s: self.m_per_s }
    }

    pub(crate) fn checked(self) -> Result<Self, Malformed> {
        finite(&self.position).and(finite(&[self.yaw_degrees, self.m_per_s])).map(|()| self)
    }
}
