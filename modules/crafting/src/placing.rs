//! Setting down an item that becomes a thing, such as a bed or a campfire.

use lambeer_sim::events::{Access, Forgetting, Joined};
use lambeer_sim::messages::PlaceItem;
use lambeer_sim::{ActorId, Data, ItemId, Name, Refusal, Setup, ThingId, Vec3, World};
use serde::{Deserialize, Serialize};

use crate::Crafting;

/// What a player has placed, oldest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Placed(Vec<ThingId>);

impl Data for Placed {
    const NAME: &'static str = "crafting.placed";
}

pub(crate) fn declare(setup: &mut Setup<Crafting>) {
    setup.action(Crafting::place);
    setup.on(Crafting::clear_placed);
    setup.on(Crafting::mark_as_theirs);
    setup.item_offers(|this, world, actor, item, offers| {
        if world.carries(actor, item) && this.thing_for(world, item).is_some() {
            let check = this.find_spot(world, actor, this.just_ahead(world, actor)).map(drop);
            offers.add_default("place", "Place", &PlaceItem { item: item.0 }, check);
        }
    });
}

impl Crafting {
    /// Returns the kind of thing that an item becomes. This module's own table overrules the catalogue.
    fn thing_for(&self, world: &World, item: ItemId) -> Option<String> {
        let listed = self.tuning.placing.things.get(&world.items[item].kind());
        let kind = listed.or_else(|| world.items.kind_of(item)?.places.as_ref());
        // With its module disabled the thing would be unseen, and the item wasted.
        kind.filter(|kind| world.has_thing_kind(kind)).cloned()
    }

    /// Returns the floor at `offset` from a player, if nothing that can be placed is too near it.
    fn find_spot(&self, world: &World, actor: ActorId, offset: Vec3) -> Result<Vec3, Refusal> {
        let rule = &self.tuning.placing;
        let is_clear = |spot: &Vec3| {
            let in_catalogue = world.items.kinds().iter().filter_map(|(_, kind)| kind.places.as_ref());
            let mut placeable = rule.things.values().chain(in_catalogue);
            placeable.all(|kind| world.things.near(kind, *spot, rule.apart_m.f32()).next().is_none())
        };
        let spot = world.beside(actor, offset).filter(is_clear).ok_or("blocked")?;
        world.attempt(&mut Access::to_build(actor, spot))?;
        Ok(spot)
    }

    fn just_ahead(&self, world: &World, actor: ActorId) -> Vec3 {
        world.actors[actor].controls().input.heading() * self.tuning.placing.ahead_m.f32()
    }

    /// Returns the first free spot of those ahead of a player, behind them, and to either side.
    pub(crate) fn find_spot_around(&self, world: &World, actor: ActorId) -> Result<Vec3, Refusal> {
        let ahead = self.just_ahead(world, actor);
        let others = [-ahead, ahead.cross(Vec3::Y), Vec3::Y.cross(ahead)];
        others.into_iter().fold(self.find_spot(world, actor, ahead), |found, offset| {
            found.or_else(|refusal| self.find_spot(world, actor, offset).map_err(|_| refusal))
        })
    }

    fn place(&self, world: &mut World, actor: ActorId, PlaceItem { item }: PlaceItem) -> Result<(), Refusal> {
        let id = Some(ItemId(item)).filter(|id| world.carries(actor, *id)).ok_or("not_carried")?;
        self.set_down(world, actor, id, self.find_spot(world, actor, self.just_ahead(world, actor)))
    }

    /// Sets down a carried item of a kind, wherever there is room beside the player.
    pub(crate) fn place_nearby(&self, world: &mut World, actor: ActorId, kind: Name) -> Result<(), Refusal> {
        let (id, _) = world.items.to_consume(kind, 1, actor)?[0];
        self.set_down(world, actor, id, self.find_spot_around(world, actor))
    }

    fn set_down(
        &self,
        world: &mut World,
        actor: ActorId,
        id: ItemId,
        spot: Result<Vec3, Refusal>,
    ) -> Result<(), Refusal> {
        let rule = &self.tuning.placing;
        let kind = self.thing_for(world, id).ok_or("not_placeable")?;
        let spot = spot?;
        world.transact("place", |items| items.destroy(id, 1))?;
        let thing = world.spawn(&kind, spot, world.actors[actor].controls().input.yaw_degrees());
        world.set_owner(thing, actor);
        let Placed(placed) = world.actors[actor].data.get_mut(self.placed);
        placed.push(thing);
        for oldest in placed.drain(..placed.len().saturating_sub(rule.per_player.into())).collect::<Vec<_>>()
        {
            // The rules may make it a container, whose contents may be anyone's.
            world.spill_and_remove(oldest);
        }
        Ok(())
    }

    /// A world that the first release saved does not say on a thing whose it is.
    fn mark_as_theirs(&self, world: &mut World, &Joined { actor, .. }: &Joined) {
        let Placed(placed) = world.actors[actor].data.get(self.placed).into_owned();
        for thing in placed {
            if world.owner_of(thing).is_none() {
                world.set_owner(thing, actor);
            }
        }
    }

    /// Nothing else would ever remove what a forgotten player placed.
    fn clear_placed(&self, world: &mut World, &Forgetting { actor, .. }: &Forgetting) {
        let Placed(placed) = world.actors[actor].data.get(self.placed).into_owned();
        placed.into_iter().for_each(|thing| world.spill_and_remove(thing));
    }
}
