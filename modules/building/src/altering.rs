//! Upgrading, repairing and taking back a piece.

use std::time::Duration;

use lambeer_sim::events::{Access, Intent, Noise};
use lambeer_sim::messages::{AlterPiece, Alteration};
use lambeer_sim::structures::{Piece, PieceId, StructureId};
use lambeer_sim::{ActorId, EntityId, Place, Refusal, ThingId, World};

use crate::fixtures::keep_pace;
use crate::{Building, words};

impl Building {
    pub(crate) fn alter(&self, world: &mut World, actor: ActorId, action: AlterPiece) -> Result<(), Refusal> {
        self.check_builder(world, actor)?;
        let id = PieceId {
            structure: StructureId(action.structure),
            slot: action.slot.try_into().map_err(|_| "out_of_reach")?,
        };
        let structures = world.structures();
        structures.check_reach(&world.map().geometry, world.actors[actor].motion().eye(), id)?;
        let (piece, frame) =
            structures.piece(id).copied().zip(structures.frame_of(id)).ok_or("out_of_reach")?;
        world.attempt(&mut Access::to_build(actor, frame.origin))?;
        match action.how {
            Alteration::Repair => self.repair(world, actor, id, piece),
            Alteration::Upgrade(grade) => self.upgrade(world, actor, id, piece, grade),
            Alteration::TakeBack => self.take_back(world, actor, id, piece),
        }?;
        world.turn_to(actor, frame.origin);
        world.emit(
            Noise::new(frame.origin, self.tuning.noise_m.f32(), "building").made_by(EntityId::Actor(actor.0)),
        );
        Ok(())
    }

    /// It costs the share of a whole piece that is missing, rounded up.
    fn repair(&self, world: &mut World, actor: ActorId, id: PieceId, piece: Piece) -> Result<(), Refusal> {
        let grade = self.tuning.grade(piece.grade);
        let missing = *grade.health - f64::from(piece.health);
        if missing <= 0.0 {
            return Err("not_damaged".into());
        }
        self.check_not_just_hit(world, &piece)?;
        let (material, count) = grade.price();
        let count = (missing * f64::from(count) / *grade.health).ceil() as u32;
        world.transact("repair", |items| items.consume(material, count, actor))?;
        world.set_piece(id, Some(Piece { health: grade.health.f32(), ..piece }));
        world.record(words::entry(world, "build", actor, "repaired", id, ""));
        Ok(())
    }

    /// It keeps its share of Health, so that an upgrade is no free repair.
    fn upgrade(
        &self,
        world: &mut World,
        actor: ActorId,
        id: PieceId,
        piece: Piece,
        grade: u8,
    ) -> Result<(), Refusal> {
        let whole = self.tuning.grade(piece.grade).health.f32();
        let grade = world.structures().kinds().grades.get(usize::from(grade));
        let grade = grade.filter(|grade| grade.health > whole).ok_or("no_such_grade")?;
        let upgraded =
            Piece { grade: grade.id, health: grade.health * (piece.health / whole).min(1.0), ..piece };
        self.check_not_just_hit(world, &piece)?;
        let (material, count) = self.tuning.grade(upgraded.grade).price();
        world.transact("upgrade", |items| items.consume(material, count, actor))?;
        world.record(words::entry(world, "build", actor, "upgraded", id, &format!(" to {}", upgraded.grade)));
        world.set_piece(id, Some(upgraded));
        Ok(())
    }

    fn take_back(&self, world: &mut World, actor: ActorId, id: PieceId, piece: Piece) -> Result<(), Refusal> {
        let provenance = piece.provenance;
        let thing = provenance.thing.map(ThingId);
        let age = world.clock().now().saturating_sub(Duration::from_millis(provenance.placed_ms));
        let refusals = [
            (provenance.builder != actor.0, "not_yours"),
            (provenance.is_free || age > self.tuning.take_back_s.duration(), "too_late"),
            // Or taking it back and placing it again would be a repair for nothing.
            (provenance.damaged_ms.is_some() || piece.health <= 0.0, "damaged"),
            (thing.is_some_and(|thing| !world.items.at(Place::Thing(thing)).is_empty()), "not_empty"),
        ];
        if let Some((_, reason)) = refusals.into_iter().find(|(applies, _)| *applies) {
            return Err(reason.into());
        }
        let has_lock = thing.is_some_and(|thing| self.has_lock(world, thing));
        if let Some(thing) = thing.filter(|_| has_lock) {
            world.attempt(&mut Access::new(actor, Intent::Interact, &world.things[thing]))?;
        }
        keep_pace(world, actor)?;
        let (material, count) = self.tuning.grade(piece.grade).price();
        world.transact("take_back", |items| {
            items.give(material, count, actor)?;
            items.give(crate::locks::LOCK.into(), has_lock.into(), actor)
        })?;
        world.record(words::entry(world, "build", actor, "took back", id, ""));
        thing.into_iter().for_each(|thing| world.remove_thing(thing, "take_back"));
        world.set_piece(id, None);
        self.unsettle(world, id.structure, Some(actor));
        self.renew_permit(world, actor);
        Ok(())
    }

    fn check_not_just_hit(&self, world: &World, piece: &Piece) -> Result<(), Refusal> {
        let ready_at = piece
            .provenance
            .damaged_ms
            .map(|at| Duration::from_millis(at) + self.tuning.repair_after_s.duration());
        // One whose Health has decayed away is about to fall, and is past saving.
        let is_barred = piece.health <= 0.0 || ready_at.is_some_and(|at| world.clock().now() < at);
        if is_barred { Err("recently_damaged".into()) } else { Ok(()) }
    }
}
