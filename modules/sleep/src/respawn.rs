//! Beginning a new life at a bed of one's own.

use std::time::Duration;

use lambeer_sim::events::{Appearing, Owned};
use lambeer_sim::messages::RespawnAtBed;
use lambeer_sim::serde_json::{Value, json};
use lambeer_sim::{Actor, ActorId, Data, Field, Refusal, Setup, Thing, ThingId, Vec3, World};
use serde::{Deserialize, Serialize};

use crate::{BED, Sleep};

/// The most beds that are remembered for a player. The oldest are forgotten first.
const MAX_BEDS: usize = 16;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Beds {
    /// Oldest first. Some may be gone.
    own: Vec<ThingId>,
    /// When the player last respawned at one.
    used_at: Option<Duration>,
}

impl Data for Beds {
    const NAME: &'static str = "sleep.beds";
}

pub(crate) fn declare(setup: &mut Setup<Sleep>) {
    setup.on(Sleep::note_bed);
    setup.action_alive_or_dead(Sleep::respawn);
    setup.player_field(Field::hidden("beds"), Sleep::list_beds);
}

impl Sleep {
    fn note_bed(&self, world: &mut World, &Owned { thing, player, .. }: &Owned) {
        if world.things.get(thing).is_some_and(|thing| thing.kind() == BED)
            && let Some(owner) = world.actors.edit(player)
        {
            let own = &mut owner.data.get_mut(self.beds).own;
            own.retain(|bed| *bed != thing && world.things.get(*bed).is_some());
            own.push(thing);
            own.drain(..own.len().saturating_sub(MAX_BEDS));
        }
    }

    /// Returns a player's beds, newest first.
    fn beds_of<'a>(&self, world: &'a World, player: &Actor) -> Vec<&'a Thing> {
        let own = &player.data.get(self.beds).own;
        own.iter()
            .rev()
            .filter(|bed| world.owner_of(**bed) == Some(player.id()))
            .map(|bed| &world.things[*bed])
            .collect()
    }

    /// Returns the whole seconds until a player may use a bed again.
    fn wait_s(&self, world: &World, player: &Actor) -> u64 {
        let ready_at =
            player.data.get(self.beds).used_at.map(|at| at + self.tuning.respawn_every_s.duration());
        ready_at.unwrap_or_default().saturating_sub(world.clock().now()).as_secs_f64().ceil() as u64
    }

    /// Tells a dead player which beds they have.
    fn list_beds(&self, world: &World, player: &Actor) -> Option<Value> {
        let beds =
            Some(player).filter(|player| !player.is_alive()).map(|player| self.beds_of(world, player))?;
        let wait_s = self.wait_s(world, player);
        let rows = beds
            .iter()
            .map(|bed| json!({ "id": bed.id(), "position": bed.position().round(), "wait_s": wait_s }));
        (!beds.is_empty()).then(|| rows.collect())
    }

    fn respawn(
        &self,
        world: &mut World,
        actor: ActorId,
        RespawnAtBed { bed }: RespawnAtBed,
    ) -> Result<(), Refusal> {
        let player = &world.actors[actor];
        if player.is_alive() {
            return Err("alive".into());
        }
        let meant = self.beds_of(world, player).into_iter().filter(|own| bed == 0 || own.id().0 == bed);
        let tried: Vec<_> = meant.map(|bed| place_at(world, actor, bed)).collect();
        let position = tried.iter().find(|bed| bed.is_ok()).or(tried.first()).ok_or("no_bed")?.clone()?;
        if let seconds @ 1.. = self.wait_s(world, player) {
            return Err(Refusal::from("too_soon").saying(format!("You can use a bed again in {seconds} s.")));
        }
        world.respawn_at(actor, position)?;
        world.actors[actor].data.get_mut(self.beds).used_at = Some(world.clock().now());
        Ok(())
    }
}

/// Returns where a player would stand at a bed. It may be close by a wall, so that is not always on it.
fn place_at(world: &World, player: ActorId, bed: &Thing) -> Result<Vec3, Refusal> {
    world.attempt(&mut Appearing::new(bed.position(), Some(player)))?;
    world.room_near(bed.position()).ok_or("bed_blocked".into())
}
