//! Digging a plot, and filling one in.

use lambeer_sim::events::{Access, ToolUse};
use lambeer_sim::{ActorId, Data, DryRun, ItemId, Refusal, Setup, ThingId, Vec3, Verb, World};
use serde::{Deserialize, Serialize};

use crate::{Farming, PLOT};

/// A floor that is no further than this above the terrain is the terrain.
const GROUND_M: f32 = 0.01;

/// The plots that a player has dug. Some may be gone since.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Dug(Vec<ThingId>);

impl Data for Dug {
    const NAME: &'static str = "farming.dug";
}

pub(crate) fn declare(setup: &mut Setup<Farming>) {
    let check =
        |this: &Farming, world: &mut DryRun, actor, tool| this.check_dig(world, actor, tool).map(drop);
    setup.any_item_verb(Verb::new("dig", "Dig a plot").secondary(), check, Farming::dig);
    setup.thing_verb(
        PLOT,
        Verb::new("fill_in", "Fill it in").secondary(),
        |_, world, actor, plot| check_digger(world, actor, plot),
        |_, world, actor, plot| {
            check_digger(world, actor, plot).map(|()| world.remove_thing(plot, "filled in"))
        },
    );
}

fn check_digger(world: &World, actor: ActorId, plot: ThingId) -> Result<(), Refusal> {
    if world.owner_of(plot) == Some(actor) { Ok(()) } else { Err("no_such_verb".into()) }
}

impl Farming {
    /// Returns where a player would dig with an item.
    fn check_dig(&self, world: &World, actor: ActorId, tool: ItemId) -> Result<Vec3, Refusal> {
        let rule = &self.tuning.digging;
        if world.items[tool].kind() != rule.tool {
            return Err("no_such_verb".into());
        }
        world.attempt(&mut ToolUse::new(actor, tool))?;
        let spot = world.ahead(actor, rule.ahead_m.f32()).filter(|spot| self.is_soil(world, *spot));
        let spot = spot.ok_or("not_soil")?;
        world.attempt(&mut Access::to_build(actor, spot))?;
        let body = &world.actors[actor];
        let own = body.data.get(self.dug).0.iter().filter(|plot| world.things.get(**plot).is_some()).count();
        if world.things.near(PLOT, spot, rule.apart_m.f32()).next().is_some() {
            Err("too_close".into())
        } else if own as f64 >= *rule.per_player {
            Err("too_many_plots".into())
        } else if world.things.count_of_kind(PLOT) as f64 >= *rule.per_world {
            Err("world_full".into())
        } else if body.motion().breath.exhausted {
            Err("exhausted".into())
        } else {
            Ok(spot)
        }
    }

    fn is_soil(&self, world: &World, spot: Vec3) -> bool {
        let map = world.map();
        spot.y - map.geometry.height_at(spot.x, spot.z) <= GROUND_M
            && map.sea_level_m.is_none_or(|sea_m| spot.y > sea_m)
            && map.geometry.slope_degrees_at(spot.x, spot.z) <= self.tuning.digging.max_slope_degrees.f32()
            && world.is_exposed(spot)
    }

    fn dig(&self, world: &mut World, actor: ActorId, tool: ItemId) -> Result<(), Refusal> {
        let spot = self.check_dig(world, actor, tool)?;
        let plot = spawn_plot(world, actor, spot);
        let Dug(mut dug) = world.actors[actor].data.get(self.dug).into_owned();
        dug.retain(|plot| world.things.get(*plot).is_some());
        dug.push(plot);
        *world.actors[actor].data.get_mut(self.dug) = Dug(dug);
        world.exert(actor, *self.tuning.digging.stamina);
        world.emit(ToolUse::new(actor, tool));
        Ok(())
    }
}

/// Makes a bare plot, which admins see as that player's.
pub(crate) fn spawn_plot(world: &mut World, owner: ActorId, spot: Vec3) -> ThingId {
    let plot = world.spawn(PLOT, spot, 0.0);
    world.set_owner(plot, owner);
    plot
}
