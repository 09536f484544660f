//! Timed charges: sticking one to a piece, and its blast.

use lambeer_sim::events::{Attacked, Attacking, CreatureHit, Due, Hit, Noise, PieceHit, ThingHit};
use lambeer_sim::messages::Blast;
use lambeer_sim::motion::{Geometry, Motion, Solid};
use lambeer_sim::structures::{PieceId, Structures};
use lambeer_sim::{ActorId, Data, ItemId, Refusal, Setup, ThingId, Vec3, Verb, World};
use serde::{Deserialize, Serialize};

use crate::{Building, CHARGE, words};

/// The kind of item that a charge is until it is set, and the cause of its hits.
const ITEM: &str = "TimedCharge";
pub(crate) const CAUSE: &str = "charge";

/// A charge sits this far off the surface, so that it is on one side of the piece and not in it.
const STANDOFF_M: f32 = 0.1;

/// The piece that a player faces is chosen unless another is nearer than this share of the way to it.
const FACING_BIAS: f32 = 0.4;

/// The player who set a charge.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Planter(Option<ActorId>);

impl Data for Planter {
    const NAME: &'static str = "building.planter";
}

pub(crate) fn declare(setup: &mut Setup<Building>) {
    setup.sends::<Blast>();
    setup.item_verb(
        ITEM,
        Verb::new("set_charge", "Stick to the nearest piece"),
        |this, world, actor, _| this.find_surface(world, actor).map(drop),
        Building::set_charge,
    );
    setup.on(Building::go_off);
}

impl Building {
    /// Returns the piece that a player would stick a charge to, and where: the one that they face, or else the nearest
    /// around them, or else the floor that they stand on.
    fn find_surface(&self, world: &World, actor: ActorId) -> Result<(PieceId, Vec3), Refusal> {
        world.attempt(&mut Attacking::new(actor))?;
        let body = &world.actors[actor];
        let eye = body.motion().eye();
        let cast = |direction: Vec3, bias: f32| {
            let (piece, distance_m) =
                Structures::cast_ray(&world.map().geometry, eye, direction, self.tuning.use_reach_m.f32())?;
            Some((distance_m * bias, piece, eye + direction * (distance_m - STANDOFF_M).max(0.0)))
        };
        let around =
            (0..9).filter_map(|at| Vec3::new((at % 3 - 1) as f32, 0.0, (at / 3 - 1) as f32).try_normalize());
        let found = cast(body.controls().input.look_direction(), FACING_BIAS)
            .into_iter()
            .chain(around.filter_map(|it| cast(it, 1.0)));
        let (_, piece, position) =
            found.min_by(|a, b| a.0.total_cmp(&b.0)).or_else(|| cast(Vec3::NEG_Y, 1.0)).ok_or("no_piece")?;
        // A charge that could do nothing to the piece is not used up.
        let mut hit = PieceHit::new(piece, *self.tuning.charge.to_pieces, CAUSE);
        hit.position = position;
        hit.owner = ActorId(world.structures().piece(piece).ok_or("no_piece")?.provenance.builder);
        hit.attacker = Some(actor);
        world.attempt(&mut hit)?;
        Ok((piece, position))
    }

    fn set_charge(&self, world: &mut World, actor: ActorId, item: ItemId) -> Result<(), Refusal> {
        let (piece, position) = self.find_surface(world, actor)?;
        world.transact("charge", |items| items.destroy(item, 1))?;
        let charge = world.spawn(CHARGE, position, 0.0);
        *world.things.edit(charge).expect("it was just made").data.get_mut(self.planter) =
            Planter(Some(actor));
        world.things.schedule(charge, Some(world.clock().now() + self.tuning.charge.fuse_s.duration()));
        world.record(
            words::entry(world, "damage", actor, "stuck a charge to", piece, "").item(Some(ITEM.into())),
        );
        world.tell(actor, &format!("The charge goes off in {} s. Get clear.", *self.tuning.charge.fuse_s));
        // It ends a new life's protection, as any attack does.
        world.emit(Attacked::new(actor, false));
        Ok(())
    }

    /// All that it reaches is found before anything breaks, so a wall shelters what is behind it even as it falls.
    fn go_off(&self, world: &mut World, &Due { thing, .. }: &Due) {
        let Some(charge) = world.things.get(thing).filter(|thing| thing.kind() == CHARGE) else { return };
        let rules = &self.tuning.charge;
        let center = charge.position();
        let radius_m = rules.radius_m.f32();
        let Planter(attacker) = *charge.data.get(self.planter);
        let geometry = &world.map().geometry;
        let is_reached = |motion: &Motion| reaches_body(geometry, center, radius_m, motion);
        let players: Vec<_> =
            world.actors.present().filter(|id| is_reached(world.actors[*id].motion())).collect();
        let creatures: Vec<_> = world
            .creatures
            .awake_or_near(center, 2.0 * radius_m)
            .filter(|it| is_reached(it.motion()))
            .map(|it| it.id())
            .collect();
        let pieces = pieces_reached(world, center, radius_m);
        let vehicles = vehicles_reached(world, center, radius_m);

        // A refusal means that the target is shielded or gone, and there is nothing more to do.
        for victim in players {
            let mut hit = Hit::new(victim, *rules.to_bodies, CAUSE);
            hit.attacker = attacker;
            hit.weapon = Some(ITEM.into());
            world.hit(hit).ok();
        }
        for victim in creatures {
            let mut hit = CreatureHit::new(victim, *rules.to_bodies, CAUSE);
            hit.attacker = attacker;
            hit.weapon = Some(ITEM.into());
            world.hit_creature(hit).ok();
        }
        for piece in pieces {
            let mut hit = PieceHit::new(piece, *rules.to_pieces, CAUSE);
            hit.attacker = attacker;
            hit.weapon = Some(ITEM.into());
            world.hit_piece(hit).ok();
        }
        if let Some(attacker) = attacker {
            for vehicle in vehicles {
                world
                    .hit_thing(
                        ThingHit::new(vehicle, attacker, Some(ITEM.into())).dealing(*rules.to_pieces, CAUSE),
                    )
                    .ok();
            }
        }
        world.remove_thing(thing, CAUSE);
        world.announce(center, rules.noise_m.f32(), &Blast { position: center.into(), radius_m });
        world.emit(Noise::new(center, rules.noise_m.f32(), "blast").announced());
    }
}

/// Returns whether the eyes, the middle or the feet of a body are near enough, with nothing in the way.
fn reaches_body(geometry: &Geometry, center: Vec3, radius_m: f32, motion: &Motion) -> bool {
    let points = [1.0, 0.5, 0.1].map(|share| motion.position.lerp(motion.eye(), share));
    points.into_iter().any(|point| point.distance(center) <= radius_m && geometry.in_sight(center, point))
}

fn vehicles_reached(world: &World, center: Vec3, radius_m: f32) -> Vec<ThingId> {
    let reached = world.vehicles_near(center, radius_m).filter(|(_, chassis, motion)| {
        let nearest = chassis.hull(motion).nearest_point(center, 0.0);
        nearest.distance(center) <= radius_m && world.map().geometry.in_sight(center, nearest)
    });
    reached.map(|(id, ..)| id).collect()
}

/// Returns the pieces whose nearest part is near enough, with nothing in the way.
fn pieces_reached(world: &World, center: Vec3, radius_m: f32) -> Vec<PieceId> {
    /// A ray at a piece's very edge could pass it by, and one further in could meet the neighbour that overlaps it there.
    /// So both are tried.
    const INSETS_M: [f32; 2] = [0.01, 0.06];
    let geometry = &world.map().geometry;
    let near = geometry.built.overlapping(&Solid::new(center, Vec3::splat(radius_m), 0.0));
    let mut pieces: Vec<PieceId> = near.filter_map(|built| built.try_into().ok()).collect();
    pieces.sort_unstable();
    pieces.dedup();
    pieces.retain(|piece| {
        let boxes = world.structures().boxes_of(*piece).into_iter();
        boxes.flat_map(|solid| INSETS_M.map(|inset_m| solid.nearest_point(center, inset_m))).any(|point| {
            let direction = (point - center).normalize_or(Vec3::X);
            Structures::cast_ray(geometry, center, direction, radius_m)
                .is_some_and(|(first, _)| first == *piece)
        })
    });
    pieces
}
