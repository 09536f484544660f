//! Placing a piece.

use lambeer_sim::events::{Access, Noise};
use lambeer_sim::messages::Build;
use lambeer_sim::structures::{
    Builder, Fit, Frame, Id, Kinds, Piece, PieceId, Provenance, Slot, Spot, StructureId,
};
use lambeer_sim::{ActorId, EntityId, Refusal, Stance, Vec2, Vec3, World};

use crate::{Building, words};

impl Building {
    pub(crate) fn place(&self, world: &mut World, actor: ActorId, action: Build) -> Result<(), Refusal> {
        self.check_builder(world, actor)?;
        let kind = Id::from(&action.kind).map_err(|_| "no_such_piece")?;
        let spot = spot_of(world, kind, &action)?;
        let piece = self.new_piece(world, kind, spot.turn, actor);
        let (material, count) = self.tuning.grade(piece.grade).price();
        let position = spot.frame().origin;
        let builder = Builder {
            eye: world.actors[actor].motion().eye(),
            permit: &self.permit(world, actor, usize::MAX),
            bodies: &bodies_near(world, position),
            vehicles: &world.vehicle_rooms_near(position, Kinds::MAX_EXTENT_M),
            can_pay: world.items.to_consume(material, count, actor).is_ok(),
        };
        world.structures().check(&world.map().geometry, &builder, kind, &spot)?;
        world.attempt(&mut Access::to_build(actor, position))?;
        world.transact("build", |items| items.consume(material, count, actor))?;

        let structure = spot.structure.unwrap_or_else(|| self.found(world, spot.grid, actor));
        let id = PieceId { structure, slot: spot.slot };
        self.put_up(world, id, piece);
        world.record(words::entry(world, "build", actor, "placed", id, ""));
        world.turn_to(actor, position);
        world.emit(
            Noise::new(position, self.tuning.noise_m.f32(), "building").made_by(EntityId::Actor(actor.0)),
        );
        world.count(self.placed, 1);
        self.renew_permit(world, actor);
        Ok(())
    }

    /// Makes a structure that has no pieces yet, and begins its upkeep.
    pub(crate) fn found(&self, world: &mut World, grid: Frame, owner: ActorId) -> StructureId {
        let structure = world.found_structure(grid, owner);
        self.begin_upkeep(world, structure);
        structure
    }

    /// Returns a whole piece of the weakest grade.
    pub(crate) fn new_piece(&self, world: &World, kind: Id, turn: u8, builder: ActorId) -> Piece {
        let grade = &world.structures().kinds().grades[0];
        let provenance =
            Provenance { builder: builder.0, placed_ms: words::now_ms(world), ..Provenance::default() };
        Piece { kind, grade: grade.id, turn, is_open: false, health: grade.health, provenance }
    }

    /// Puts a new piece in its slot, with its fixture if it has one.
    pub(crate) fn put_up(&self, world: &mut World, id: PieceId, mut piece: Piece) {
        piece.provenance.thing = self.make_fixture(world, id, &piece).map(|thing| thing.0);
        world.set_piece(id, Some(piece));
    }
}

fn spot_of(world: &World, kind: Id, action: &Build) -> Result<Spot, Refusal> {
    let structures = world.structures();
    let slot = Slot::try_from(action.slot).map_err(|_| "wrong_slot")?;
    if action.structure == 0 {
        let geometry = &world.map().geometry;
        let at = Vec2::from(action.at);
        if !(at.abs().cmple(Vec2::splat(geometry.size_m())).all() && action.yaw.abs() <= 360.0) {
            return Err("out_of_reach".into());
        }
        return Ok(Spot::first(geometry, structures.kinds(), kind, at, action.yaw));
    }
    let id = StructureId(action.structure);
    // One that is gone and one that is far away look alike, so that ids cannot be probed.
    let grid = structures.get(id).ok_or("out_of_reach")?.frame();
    Ok(Spot {
        structure: Some(id),
        grid,
        slot,
        turn: if Fit::of(slot) == Fit::Cell { action.turn % 4 } else { 0 },
    })
}

/// Returns the feet and the stance of each living body that a piece at this place might touch.
pub(crate) fn bodies_near(world: &World, position: Vec3) -> Vec<(Vec3, Stance)> {
    let players = world.actors.present().map(|id| &world.actors[id]).filter(|body| body.is_alive());
    let motions =
        players.map(|body| body.motion()).chain(world.creatures.awake().map(|creature| creature.motion()));
    let near = motions.filter(|motion| motion.position.distance(position) <= 2.0 * Kinds::MAX_EXTENT_M);
    near.map(|motion| (motion.position, motion.stance)).collect()
}
