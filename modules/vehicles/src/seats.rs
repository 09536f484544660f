//! Getting into a vehicle, changing seats, and getting out.

use std::time::Duration;

use lambeer_sim::events::{Access, Acting, ActivityEnded, Intent, Interacted, Reloaded};
use lambeer_sim::messages::{Interact, Invoke};
use lambeer_sim::motion::{BODY_RADIUS_M, Chassis, Vec3Swizzles};
use lambeer_sim::serde_json::json;
use lambeer_sim::{
    Activity, Actor, ActorId, DryRun, Field, Offers, Refusal, Setup, ThingId, Vec2, Vec3, Verb, World,
};

use crate::driving::{Run, Running, motion_of, run_of, seat_in};
use crate::{VEHICLE, Vehicles, entry};

/// The id of every rider's activity.
const RIDING: &str = "riding";

const GET_OUT: &str = "get_out";

/// A player takes a seat no more often than this. Each time moves their body, which would otherwise dodge bullets.
const PACE: Duration = Duration::from_secs(1);

/// A floor this near the terrain is the one that a vehicle stands on.
const KERB_M: f32 = 0.5;

/// A body that has been higher than this above its floor since it last stood on one is falling, and not just jumping.
const JUMP_M: f32 = 1.5;

/// The world time from which a player may take a seat again.
#[derive(Default)]
struct NextSeat(Duration);

/// The sort of seat that a player asks for.
#[derive(Clone, Copy)]
enum Wanted {
    Any,
    Drivers,
    Passengers,
}

pub(crate) fn declare(setup: &mut Setup<Vehicles>) {
    setup.thing_offers(VEHICLE, Vehicles::offer_the_obvious);
    for (verb, wanted) in [
        (Verb::new("drive", "Take the wheel"), Wanted::Drivers),
        (Verb::new("ride", "Take a passenger's seat"), Wanted::Passengers),
    ] {
        setup.thing_verb(
            VEHICLE,
            verb.secondary(),
            move |this, world, actor, id| this.check_seat(world, actor, id, wanted).map(drop),
            move |this, world, actor, id| this.get_in(world, actor, id, wanted),
        );
    }
    // It is not a verb of the vehicle, or a lock that was fitted meanwhile would keep a rider in.
    setup.player_verb(
        Verb::new(GET_OUT, "Get out"),
        |this, world, actor| this.way_out(world, actor).map(drop),
        Vehicles::get_out,
    );
    setup.on(|this, world, &Interacted { actor, thing, .. }: &Interacted| {
        let done = match seat_in(world, thing, actor) {
            _ if this.find(world, thing).is_none() => Ok(()),
            Some(_) => this.get_out(world, actor),
            None => this.get_in(world, actor, thing, Wanted::Any),
        };
        done.unwrap_or_else(|refusal| world.refuse(actor, refusal));
    });
    setup.on(Vehicles::after_leaving);
    setup.on(Vehicles::empty_lost_seats);
    setup.review(|this, world, acting: &mut Acting| {
        let is_barred = || this.tuning.not_while_riding.iter().any(|action| *action == acting.action);
        if world.actors[acting.actor].riding().is_some() && is_barred() {
            Err("riding".into())
        } else {
            Ok(())
        }
    });
    // Using some other thing, such as a bed, could begin an activity and so throw a rider out.
    setup.review(|_, world, access: &mut Access| match (world.actors[access.actor].riding(), access.thing) {
        (Some(riding), Some(thing)) if thing != riding.thing => Err("riding".into()),
        _ => Ok(()),
    });

    let seat = |_: &Vehicles, _: &World, body: &Actor| {
        body.riding().map(|riding| json!({ "vehicle": riding.thing, "number": riding.seat }))
    };
    setup.body_field(Field::hidden("seat"), seat);
    setup.player_field(Field::hidden("seat"), seat);
    setup.stat_line("vehicle", |_, _, body| json!(body.riding().map(|riding| riding.thing)));
}

/// Returns each rider of a vehicle, after the number of their seat.
pub(crate) fn riders(world: &World, id: ThingId) -> impl Iterator<Item = (usize, ActorId)> {
    let listed = run_of(world, id).into_iter().flat_map(|run| &run.riders);
    listed.filter_map(move |rider| Some((seat_in(world, id, *rider)?, *rider)))
}

impl Vehicles {
    fn offer_the_obvious(&self, world: &mut DryRun, actor: ActorId, id: ThingId, offers: &mut Offers) {
        let Some((_, kind)) = self.find(world, id) else { return };
        if seat_in(world, id, actor).is_some() {
            let action = Invoke { verb: GET_OUT.into(), target: 0 };
            return offers.add_default(GET_OUT, "Get out", &action, self.way_out(world, actor).map(drop));
        }
        let name = kind.label.to_lowercase();
        let (verb, label) = match riders(world, id).any(|(seat, _)| seat == 0) {
            true => ("ride", format!("Ride in the {name}")),
            false => ("drive", format!("Drive the {name}")),
        };
        let check = self.check_seat(world, actor, id, Wanted::Any).map(drop);
        offers.add_default(verb, &label, &Interact { thing: id.0 }, check);
    }

    /// Returns the seat that a player would take.
    fn check_seat(
        &self,
        world: &World,
        actor: ActorId,
        id: ThingId,
        wanted: Wanted,
    ) -> Result<usize, Refusal> {
        let (thing, kind) = self.find(world, id).ok_or("out_of_reach")?;
        let present = seat_in(world, id, actor);
        let seats = match (wanted, present) {
            (Wanted::Drivers, Some(0)) | (Wanted::Passengers, Some(1..)) => return Err("no_such_verb".into()),
            (Wanted::Drivers, _) => 0..1,
            (Wanted::Passengers, _) => 1..kind.chassis.seats.len(),
            (Wanted::Any, _) => 0..kind.chassis.seats.len(),
        };
        world.attempt(&mut Access::new(actor, Intent::Interact, thing))?;
        let mut free = seats.filter(|seat| riders(world, id).all(|(taken, _)| taken != *seat));
        let seat = free.next().ok_or("no_seat")?;
        if present.is_none() {
            self.check_way_in(world, &world.actors[actor], id, &kind.chassis, seat)?;
        }
        Ok(seat)
    }

    /// Being in reach is not enough, since a player can see a vehicle through a window.
    fn check_way_in(
        &self,
        world: &World,
        body: &Actor,
        id: ThingId,
        chassis: &Chassis,
        seat: usize,
    ) -> Result<(), &'static str> {
        let map = &world.map().geometry;
        let vehicle = motion_of(world, id);
        let floor = body.position().with_y(map.floor_at(body.position()));
        let place = chassis.seat(map, &vehicle, seat).ok_or("no_seat")?;
        let reached = self.walker.and_then(|walker| walker.walk(map, floor, place.xz()));
        if self.tuning.impacts.excess(vehicle.m_per_s).is_some() {
            Err("moving")
        } else if body.motion().peak_y - floor.y > JUMP_M {
            Err("falling")
        } else if reached.is_none_or(|feet| feet.y - map.height_at(feet.x, feet.z) > KERB_M) {
            Err("no_way_in")
        } else {
            Ok(())
        }
    }

    fn get_in(&self, world: &mut World, actor: ActorId, id: ThingId, wanted: Wanted) -> Result<(), Refusal> {
        let seat = self.check_seat(world, actor, id, wanted)?;
        let now = world.clock().now();
        let NextSeat(next) = world.actors[actor].scratch.get_mut();
        if now < *next {
            return Err("too_fast".into());
        }
        *next = now + PACE;
        if seat_in(world, id, actor).is_none() {
            world.begin_activity(actor, Activity::new(RIDING).at(id).firm());
        }
        let run = world.scratch.get_mut::<Running>().runs.entry(id).or_insert_with(|| Run::new(actor));
        run.riders.retain(|rider| *rider != actor);
        run.riders.push(actor);
        self.seat(world, actor, id, &motion_of(world, id), seat);
        self.keep_from_now(world, id, true);
        let did = if seat == 0 { "took the wheel of" } else { "took a seat in" };
        world.record(entry(world, Some(actor), did, id, ""));
        Ok(())
    }

    /// Returns the first spot beside a rider's vehicle that they could walk to from their seat, so never one behind a wall.
    fn way_out(&self, world: &World, actor: ActorId) -> Result<Vec3, Refusal> {
        let riding = world.actors[actor].riding().ok_or("no_such_verb")?;
        let (_, kind) = self.find(world, riding.thing).ok_or("no_such_verb")?;
        let own = Vec3::from(*kind.chassis.seats.get(riding.seat).ok_or("no_seat")?).xz();
        let clear = kind.chassis.half_plan() + 1.5 * BODY_RADIUS_M;
        let door_x = if own.x > 0.0 { clear.x } else { -clear.x };
        let spots = [[door_x, own.y], [-door_x, own.y], [own.x, clear.y], [own.x, -clear.y]].map(Vec2::from);
        let map = &world.map().geometry;
        let seat = riding.motion.place(own);
        let ground = Vec3::new(seat.x, map.height_at(seat.x, seat.y), seat.y);
        let free =
            spots.into_iter().find_map(|spot| self.walker?.walk(map, ground, riding.motion.place(spot)));
        free.ok_or("no_way_out".into())
    }

    /// It is no teleport, since a shot that was aimed before a teleport never counts.
    fn get_out(&self, world: &mut World, actor: ActorId) -> Result<(), Refusal> {
        let spot = self.way_out(world, actor)?;
        world.end_activity(actor, "got_out");
        let mut motion = *world.actors[actor].motion();
        motion.position = spot;
        motion.peak_y = spot.y;
        world.actors[actor].set_motion(motion);
        Ok(())
    }

    /// Only a rider who chose to leave falls. One whose connection failed, or who was shot down, has had enough bad luck.
    fn after_leaving(&self, world: &mut World, ended: &ActivityEnded) {
        let vehicle = ended.activity.thing().filter(|_| ended.activity.id() == RIDING);
        let Some(id) = vehicle.filter(|id| self.find(world, *id).is_some()) else { return };
        let mut motion = *world.actors[ended.actor].motion();
        if matches!(ended.reason, "got_out" | "switched") && world.actors[ended.actor].riding().is_none() {
            motion.peak_y += motion_of(world, id).m_per_s.abs() * self.tuning.impacts.fall_m.f32();
            world.actors[ended.actor].set_motion(motion);
        }
        self.keep_from_now(world, id, true);
        world.record(entry(world, Some(ended.actor), "left", id, "").with("reason", ended.reason));
    }

    fn empty_lost_seats(&self, world: &mut World, _: &Reloaded) {
        for player in world.actors.present() {
            let Some(riding) = world.actors[player].riding() else { continue };
            if self.find(world, riding.thing).is_none_or(|(_, kind)| riding.seat >= kind.chassis.seats.len())
            {
                world.end_activity(player, "taken_away");
            }
        }
    }
}
