//! Sending a wrecked or abandoned vehicle back to its site.
//!
//! It stays the same thing, hidden for a while, because the kernel makes each site's thing only once.

use std::time::Duration;

use lambeer_sim::events::{Appearing, Due, ItemMoved, Owned, Reshaped, Started};
use lambeer_sim::host::ground::GroundChanged;
use lambeer_sim::motion::{Drive, VehicleMotion};
use lambeer_sim::{Attachments, Setup, Thing, ThingId, World};

use crate::driving::{motion_of, others_near, run_of};
use crate::tuning::Kind;
use crate::{VEHICLE, Vehicles, entry};

/// An abandoned vehicle is gone for this long, so that nobody sees it fly to its site.
pub(crate) const MOMENT: Duration = Duration::from_secs(1);

/// One whose site is built on, claimed or taken tries again after this long.
const RETRY: Duration = Duration::from_secs(600);

pub(crate) fn declare(setup: &mut Setup<Vehicles>) {
    setup.on(Vehicles::when_due);
    setup.on(Vehicles::withhold_from_bases);
    setup.on(|this, world, reshaped: &Reshaped| {
        let near = Vec::from_iter(world.vehicles_near(reshaped.center, reshaped.radius_m).map(|(id, ..)| id));
        this.free_from_solids(world, near);
    });
    setup.on(|this, world, _: &GroundChanged| {
        let all = Vec::from_iter(world.things.of_kind(VEHICLE).map(Thing::id));
        this.free_from_solids(world, all);
    });
    setup.on(|this, world, owned: &Owned| this.keep_from_now(world, owned.thing, true));
    setup.on(|this, world, moved: &ItemMoved| {
        moved.from_thing.into_iter().chain(moved.to_thing).for_each(|id| this.keep_from_now(world, id, true));
    });
}

impl Vehicles {
    /// Starts the time after which a vehicle counts as abandoned. Only its being used starts that afresh.
    pub(crate) fn keep_from_now(&self, world: &mut World, id: ThingId, is_used: bool) {
        if self.find(world, id).is_some_and(|(thing, _)| is_used || thing.due_at().is_none()) {
            world.things.schedule(id, Some(world.clock().now() + self.tuning.abandoned_s.duration()));
        }
    }

    /// Puts out a vehicle's riders and its cargo where it stands, and takes it away. One that has a site is back there
    /// after a while, as new. `why` is the reason that its riders are given.
    pub(crate) fn send_back(&self, world: &mut World, id: ThingId, why: &'static str, after: Duration) {
        while let Some(rider) = world.occupant(id) {
            world.end_activity(rider, why);
        }
        let Some((site, yaw_degrees)) = world.site_of(&world.things[id]) else {
            return world.spill_and_remove(id);
        };
        world.spill(id);
        world.things.hide(id, true);
        world.things.move_to(id, site);
        world.things.schedule(id, Some(world.clock().now() + after));
        let thing = world.things.edit(id).expect("it has just been moved");
        thing.yaw_degrees = yaw_degrees;
        // What other modules keep on it goes too, such as a lock.
        thing.data = Attachments::default();
    }

    fn when_due(&self, world: &mut World, &Due { thing: id, .. }: &Due) {
        let Some(thing) = world.things.get(id).filter(|thing| thing.kind() == VEHICLE) else { return };
        if !thing.is_hidden() && run_of(world, id).is_some() {
            self.keep_from_now(world, id, true);
        } else if !thing.is_hidden() {
            world.record(entry(world, None, "was abandoned", id, ", and has been taken away"));
            self.send_back(world, id, "taken_away", MOMENT);
        } else if self.may_appear(world, thing) {
            world.things.hide(id, false);
            world.record(entry(world, None, "is back at its site", id, ""));
        } else {
            world.things.schedule(id, Some(world.clock().now() + RETRY));
        }
    }

    /// A saved world may have a base where its map has since been given a site.
    fn withhold_from_bases(&self, world: &mut World, _: &Started) {
        let unused = world.things.of_kind(VEHICLE).filter(|thing| thing.due_at().is_none());
        let of_sites = Vec::from_iter(unused.filter(|thing| world.site_of(thing).is_some()).map(Thing::id));
        for id in of_sites {
            if !self.may_appear(world, &world.things[id]) {
                self.send_back(world, id, "taken_away", RETRY);
            }
        }
    }

    /// An admin can restore a wall or change the map where a vehicle stands. That one could never move again, and its
    /// seats would be a way through the wall.
    fn free_from_solids(&self, world: &mut World, vehicles: Vec<ThingId>) {
        for id in vehicles {
            let Some((_, kind)) = self.find(world, id) else { continue };
            let drive =
                Drive { map: &world.map().geometry, chassis: &kind.chassis, is_powered: false, others: &[] };
            if drive.overlap(&motion_of(world, id)).is_some() {
                world.record(entry(world, None, "had no room", id, ", and has been taken away"));
                self.send_back(world, id, "taken_away", MOMENT);
            }
        }
    }

    fn may_appear(&self, world: &World, thing: &Thing) -> bool {
        let motion = VehicleMotion::at(thing.position(), thing.yaw_degrees);
        self.kind_of(world, thing).is_some_and(|kind| has_room(world, Some(thing.id()), kind, &motion))
            && world.attempt(&mut Appearing::new(thing.position(), None)).is_ok()
    }
}

/// Returns whether a vehicle would be clear of solids and of every other one.
pub(crate) fn has_room(world: &World, id: Option<ThingId>, kind: &Kind, motion: &VehicleMotion) -> bool {
    let (_, others) = others_near(world, id, kind, motion, 0.0);
    let drive =
        Drive { map: &world.map().geometry, chassis: &kind.chassis, is_powered: false, others: &others };
    drive.overlap(motion).is_none()
}
