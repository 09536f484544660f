//! What every module may know of vehicles: their kinds, and the room that they take up.
//!
//! A vehicle is a thing whose tag says which kind it is. The `vehicles` module has the rules.

use lambeer_wire::descriptions::VehicleDescription;

use crate::motion::{Chassis, Solid, Vec3Swizzles, VehicleMotion};
use crate::{Thing, ThingId, Vec3, World};

#[doc(hidden)]
impl World {
    /// The kind of thing that every vehicle is.
    pub const VEHICLE: &str = "vehicle";

    /// The most vehicles that clients can be shown.
    pub const MAX_VEHICLES: usize = 1000;

    /// Returns the id and the description of a vehicle's kind. One whose kind the rules do not have counts as the first
    /// that they do, so that its cargo stays in reach.
    pub fn vehicle_kind(&self, thing: &Thing) -> Option<(&str, &VehicleDescription)> {
        let kinds = (thing.kind() == Self::VEHICLE).then_some(&self.hooks.descriptions.vehicles)?;
        let (id, described) = kinds.get_key_value(&thing.tag).or_else(|| kinds.first_key_value())?;
        Some((id, described))
    }

    /// Returns the vehicles of which any part may be within `radius_m` of a place, each as if it stood still.
    pub fn vehicles_near(
        &self,
        center: Vec3,
        radius_m: f32,
    ) -> impl Iterator<Item = (ThingId, &Chassis, VehicleMotion)> {
        let near = self.things.near(Self::VEHICLE, center, radius_m + Chassis::MAX_SIZE_M);
        near.filter_map(move |thing| {
            let chassis = &self.vehicle_kind(thing)?.1.chassis;
            let is_near =
                thing.position().xz().distance(center.xz()) <= radius_m + chassis.half_plan().length();
            is_near.then(|| (thing.id(), chassis, VehicleMotion::at(thing.position(), thing.yaw_degrees)))
        })
    }

    /// Returns the room that each vehicle [near a place](World::vehicles_near) needs, in which nothing may be built.
    pub fn vehicle_rooms_near(&self, center: Vec3, radius_m: f32) -> Vec<Solid> {
        let near = self.vehicles_near(center, radius_m);
        near.map(|(_, chassis, motion)| chassis.room(&self.map.geometry, &motion)).collect()
    }
}
