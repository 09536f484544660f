//! The commands for vehicles.

use lambeer_sim::commands::{Command, Outcome, Reply, Word, rounded, take_id};
use lambeer_sim::history::archive::show_place;
use lambeer_sim::host::prelude::GivingWay;
use lambeer_sim::motion::VehicleMotion;
use lambeer_sim::rules::suggest;
use lambeer_sim::serde_json::json;
use lambeer_sim::{ActorId, Setup, Thing, ThingId, Vec2, Vec3, World};

use crate::driving::motion_of;
use crate::returning::{MOMENT, has_room};
use crate::seats::riders;
use crate::upkeep::cargo_kg;
use crate::{VEHICLE, Vehicles, entry};

/// A new vehicle is put this far from its player.
const GAP_M: f32 = 0.8;

pub(crate) fn declare(setup: &mut Setup<Vehicles>) {
    let list =
        Command::query("vehicles", "Lists the vehicles, with the fuel, Health, cargo and riders of each.");
    setup.command(list.giving_way(), (), |this, world, ()| {
        Ok(Reply::list("vehicles", world.things.of_kind(VEHICLE).filter_map(|thing| this.row(world, thing))))
    });
    let help = "Sends a vehicle back to its site, and leaves its riders and its cargo where it stood.";
    let id = Word("ID");
    setup.command(Command::change("vehicles return", help).giving_way(), id, Vehicles::take_away);
    let make = Command::cheat("Vehicle", "Makes a vehicle with a full tank beside a player.");
    setup.player_command(make.giving_way().even_offline(), Word("KIND"), Vehicles::make_beside);
}

impl Vehicles {
    fn row(&self, world: &World, thing: &Thing) -> Option<Reply> {
        let id = thing.id();
        let (kind_id, _) = world.vehicle_kind(thing)?;
        let kind = self.kind_of(world, thing)?;
        let condition = thing.data.get(self.condition);
        let cargo_kg = cargo_kg(world, id);
        let mut riders: Vec<_> = riders(world, id).collect();
        riders.sort_unstable();
        let due_s = thing.due_at().map(|at| at.saturating_sub(world.clock().now()).as_secs());
        let position = thing.position().to_array().map(rounded);

        let mut text = format!("{kind_id} {id} at {}: ", show_place(thing.position()));
        if thing.is_hidden() {
            text += &format!("away; it comes back in {} s if its site is free", due_s.unwrap_or(0));
        } else {
            let health = condition.health(kind).ceil();
            text +=
                &format!("{:.1} L, {health} of {} Health, {cargo_kg:.1} kg", condition.litres, *kind.health);
        }
        for (seat, rider) in &riders {
            text += &format!(", {} {}", world.name_of(*rider), if *seat == 0 { "drives" } else { "rides" });
        }
        text.extend(world.owner_of(id).map(|owner| format!(", owned by {}", world.name_of(owner))));
        let rider = |(seat, id): &(usize, ActorId)| json!({ "id": id, "name": world.actors[*id].name(), "seat": seat });
        let json = json!({
            "id": id,
            "kind": kind_id,
            "label": kind.label,
            "colour": kind.colour,
            "size_m": kind.chassis.size_m.map(rounded),
            "position": position,
            "yaw": rounded(thing.yaw_degrees),
            "m_per_s": rounded(motion_of(world, id).m_per_s),
            "fuel_litres": rounded(condition.litres),
            "health": rounded(condition.health(kind)),
            "max_health": *kind.health,
            "cargo_kg": rounded(cargo_kg),
            "riders": Vec::from_iter(riders.iter().map(rider)),
            "owner": world.owner_of(id).map(|owner| world.actors[owner].name()),
            "owner_id": world.owner_of(id),
            "away": thing.is_hidden(),
            "due_s": due_s,
        });
        Some(Reply::new(text, json))
    }

    fn take_away(&self, world: &mut World, typed: String) -> Outcome {
        let id = ThingId(take_id(&typed, "ID", "vehicles")?);
        let found = world.things.get(id).filter(|thing| thing.kind() == VEHICLE);
        let thing = found.ok_or_else(|| format!("there is no vehicle {id}; `vehicles` lists them"))?;
        let has_site = world.site_of(thing).is_some();
        world.record(entry(world, None, "was taken away by an admin", id, ""));
        self.send_back(world, id, "taken_away", MOMENT);
        let fate = if has_site { "is on its way back to its site" } else { "had no site, and is gone" };
        Ok(Reply::new(format!("vehicle {id} {fate}"), json!({ "vehicle": id, "has_site": has_site })))
    }

    fn make_beside(&self, world: &mut World, player: ActorId, typed: String) -> Outcome {
        let kinds = &self.tuning.kinds;
        let Some((kind_id, kind)) = kinds.get_key_value(&typed.to_lowercase()) else {
            let advice = suggest(&typed, kinds.keys().map(String::as_str));
            return Err(format!("there is no kind of vehicle `{typed}`{advice}"));
        };
        if world.things.count_of_kind(VEHICLE) >= World::MAX_VEHICLES {
            return Err(format!("a world may have {} vehicles", World::MAX_VEHICLES));
        }
        let body = &world.actors[player];
        let stands = VehicleMotion::at(body.position(), body.controls().input.yaw_degrees());
        let map = &world.map().geometry;
        let sides = [Vec2::X, Vec2::NEG_X, Vec2::NEG_Y, Vec2::Y].into_iter();
        let places = sides.map(|side| stands.place(side * (kind.chassis.half_plan() + GAP_M)));
        let mut motions = places
            .map(|at| VehicleMotion { position: Vec3::new(at.x, map.height_at(at.x, at.y), at.y), ..stands });
        let free = motions.find(|motion| {
            has_room(world, None, kind, motion)
                && map.in_sight(body.motion().eye(), motion.position + Vec3::Y)
        });
        let VehicleMotion { position, yaw_degrees, .. } = free.ok_or("has no room for one beside them")?;

        let id = world.spawn(VEHICLE, position, yaw_degrees);
        world.things.edit(id).expect("it was just made").tag.clone_from(kind_id);
        self.condition_mut(world, id).litres = *kind.tank_litres;
        self.keep_from_now(world, id, true);
        let position = position.to_array().map(rounded);
        Ok(Reply::new(
            format!("{kind_id} {id} at {position:?}"),
            json!({ "vehicle": id, "kind": kind_id, "position": position }),
        ))
    }
}
