//! Finding players, reading them, and doing things to their bodies.

use lambeer_configs::advice::suggest_or_list;
use lambeer_sim::events::Hit;
use lambeer_sim::rules::suggest;
use lambeer_sim::{Actor, ActorId, EffectId, Refusal, Stat, World};

use super::world::{list, within};
use super::{Answer, CHANGE, Call, Entry, LOOK, nothing, one, verdict};
use crate::Json;
use crate::sandbox::values::Tagged;
use crate::text::one_line;

pub(super) const MAX_DAMAGE: f64 = 1_000_000.0;
const MAX_REASON_BYTES: usize = 200;

pub(super) const ENTRIES: &[Entry] = &[
    Entry {
        path: "lambeer.players",
        signature: "(position: vector?, radius: number?) -> { Player }",
        help: "Lists the players who are online: those within `radius` of a position, or all.",
        fuel: LOOK,
        run: |call| {
            let is_near = within(call)?;
            let actors = &call.world()?.actors;
            call.burn(actors.active().count() / 4)?;
            list(call, actors.active().filter(|id| is_near(actors[*id].position())).map(Tagged::tagged))
        },
    },
    Entry {
        path: "lambeer.find_player",
        signature: "(name: string) -> Player?",
        help: "Finds a player, online or not, by their whole name in any case, or by `\"#7\"`.",
        fuel: CHANGE / 3,
        run: |call| {
            let name = one_line(&call.arguments.text("name")?, MAX_REASON_BYTES);
            one(call.world()?.actors.find(&name).map(Tagged::tagged))
        },
    },
    Entry {
        path: "Player.id",
        signature: "number",
        help: "Their id in this world, for good.",
        fuel: LOOK,
        run: |call| read(call, |_, actor| actor.id().0.into()),
    },
    Entry {
        path: "Player.name",
        signature: "string",
        help: "The name that they last joined with. It is empty if an admin has deleted them.",
        fuel: LOOK,
        run: |call| read(call, |_, actor| actor.name().into()),
    },
    Entry {
        path: "Player.key",
        signature: "string?",
        help: "The fingerprint of their key, which is the same in every world.",
        fuel: LOOK,
        run: |call| read(call, |_, actor| actor.identity().map(|key| hex::encode(key.0)).into()),
    },
    Entry {
        path: "Player.is_online",
        signature: "boolean",
        help: "Whether they are. A method that changes a player who is not raises an error.",
        fuel: LOOK,
        run: |call| read(call, |world, actor| world.actors.is_active(actor.id()).into()),
    },
    Entry {
        path: "Player.is_alive",
        signature: "boolean",
        help: "Whether they are.",
        fuel: LOOK,
        run: |call| read(call, |_, actor| actor.is_alive().into()),
    },
    Entry {
        path: "Player.is_downed",
        signature: "boolean",
        help: "Whether they are down: alive with no Health, and waiting to be revived.",
        fuel: LOOK,
        run: |call| read(call, |_, actor| actor.is_downed().into()),
    },
    Entry {
        path: "Player.team",
        signature: "number?",
        help: "The number of their team. Players who have the same one are teammates.",
        fuel: LOOK,
        run: |call| read(call, |world, actor| world.team_of(actor.id()).into()),
    },
    Entry {
        path: "Player.position",
        signature: "vector",
        help: "Where their feet are, or were when they left. Y is up.",
        fuel: LOOK,
        run: |call| read(call, |_, actor| actor.position().tagged()),
    },
    Entry {
        path: "Player.stats",
        signature: "Stats",
        help: "Their eight stats, each from 0 to 100.",
        fuel: LOOK,
        run: |call| {
            read(call, |_, actor| Stat::ALL.map(|stat| (stat.name(), actor.stat(stat))).into_iter().collect())
        },
    },
    Entry {
        path: "Player.effects",
        signature: "{ [string]: boolean }",
        help: "The ids of their effects, as in `if player.effects.bleeding`.",
        fuel: LOOK,
        run: |call| read(call, |_, actor| actor.effects.shown().map(|effect| (effect.id(), true)).collect()),
    },
    Entry {
        path: "Player.activity",
        signature: "string",
        help: "What they are occupied with, such as `sleep` or `idle`.",
        fuel: LOOK,
        run: |call| read(call, |_, actor| actor.activity_id().into()),
    },
    Entry {
        path: "Player.fields",
        signature: "{ [string]: any }",
        help: "What modules show of them, such as `asleep`.",
        fuel: CHANGE,
        run: |call| read(call, |world, actor| world.player_fields(actor).into()),
    },
    Entry {
        path: "Player:can",
        signature: "(permission: string) -> boolean",
        help: "Returns whether one of their groups has a permission.",
        fuel: LOOK,
        run: |call| {
            let player = call.player("self")?;
            let permission = call.arguments.text("permission")?;
            let (module, world) = call.game()?;
            one(module.permits(&world.actors[player], &permission))
        },
    },
    Entry {
        path: "Player:hurt",
        signature: "(damage: number, attacker: Player?) -> (boolean, string?)",
        help: "Deals a real hit, which a safe zone or a review may refuse. Armour is ignored.",
        fuel: 2 * CHANGE,
        run: |call| {
            let mut hit =
                Hit::new(call.body()?, call.arguments.number("damage", 0.0..=MAX_DAMAGE)?, "script");
            hit.attacker = call.optional_player("attacker")?;
            verdict(call.world_mut()?.hit(hit))
        },
    },
    Entry {
        path: "Player:revive",
        signature: "(health: number) -> (boolean, string?)",
        help: "Gives Health to one who is down.",
        fuel: CHANGE,
        run: |call| {
            let player = call.body()?;
            let health = call.arguments.number("health", 1.0..=Stat::MAX)?;
            verdict(call.world_mut()?.revive(player, health, None))
        },
    },
    Entry {
        path: "Player:set_stat",
        signature: "(stat: string, value: number) -> (boolean, string?)",
        help: "Sets a stat, as far as their effects allow.",
        fuel: CHANGE / 3,
        run: set_stat,
    },
    Entry {
        path: "Player:teleport",
        signature: "(position: vector) -> (boolean, string?)",
        help: "Moves them to the floor at a position, or beside it. It is refused if they are down, or would have no room.",
        fuel: CHANGE,
        run: |call| {
            let player = call.body()?;
            let position = call.arguments.vector("position")?;
            if_alive(call, player, |world| {
                if world.actors[player].is_downed() || world.actors[player].is_dying() {
                    return Err("downed".into());
                }
                world.map().geometry.contains(position).then_some(()).ok_or("off_the_map")?;
                let ground_m = world.map().geometry.height_at(position.x, position.z);
                world.teleport(
                    player,
                    world.room_near(position.with_y(position.y.max(ground_m))).ok_or("no_room")?,
                )
            })
        },
    },
    Entry {
        path: "Player:apply_effect",
        signature: "(effect: string) -> (boolean, string?)",
        help: "Starts an effect such as `bleeding`, or renews it. A host can add effects in the rules.",
        fuel: CHANGE / 3,
        run: |call| change_effect(call, World::apply_effect),
    },
    Entry {
        path: "Player:remove_effect",
        signature: "(effect: string) -> (boolean, string?)",
        help: "Ends an effect, unless it is permanent.",
        fuel: CHANGE / 3,
        run: |call| change_effect(call, World::remove_effect),
    },
    Entry {
        path: "Player:kick",
        signature: "(reason: string) -> ()",
        help: "Disconnects them, and tells them why.",
        fuel: CHANGE,
        run: |call| {
            let player = call.body()?;
            let reason = one_line(&call.arguments.text("reason")?, MAX_REASON_BYTES);
            call.world_mut()?.kick(player, &reason);
            nothing()
        },
    },
];

fn read(call: &mut Call, property: impl FnOnce(&World, &Actor) -> Json) -> Answer {
    let player = call.player("self")?;
    let world = call.world()?;
    one(property(world, &world.actors[player]))
}

pub(super) fn if_alive(
    call: &mut Call,
    player: ActorId,
    change: impl FnOnce(&mut World) -> Result<(), Refusal>,
) -> Answer {
    let world = call.world_mut()?;
    world.actors[player].mark_changed();
    verdict(if world.actors[player].is_alive() { change(world) } else { Err("dead".into()) })
}

fn set_stat(call: &mut Call) -> Answer {
    let player = call.body()?;
    let name = call.arguments.text("stat")?;
    let stat = Stat::ALL.into_iter().find(|stat| stat.name() == name);
    let stat =
        stat.ok_or_else(|| no_such("stat", &name, |name| suggest_or_list(name, &Stat::ALL.map(Stat::name))))?;
    let value = call.arguments.number("value", 0.0..=Stat::MAX)?;
    if_alive(call, player, |world| {
        let capped = world.modifiers(&world.actors[player]).after(stat, value, 0.0);
        world.actors[player].set_stat(stat, capped);
        Ok(())
    })
}

/// Words the error for a name that is not known. The name is cut short first, because advice on a long one is slow.
pub(super) fn no_such(noun: &str, name: &str, advice: impl FnOnce(&str) -> String) -> String {
    let name = one_line(name, 40);
    format!("there is no {noun} `{name}`{}", advice(&name))
}

/// Reads the id of an effect that can be started and ended by hand.
pub(super) fn effect(call: &mut Call) -> Result<EffectId, String> {
    let id = call.arguments.text("effect")?;
    let world = call.world()?;
    let effect =
        world.find_effect(&id).ok_or_else(|| no_such("effect", &id, |id| suggest(id, world.effect_ids())))?;
    let is_applied = world.effect(effect).lasts.is_applied();
    is_applied.then_some(effect).ok_or_else(|| format!("`{id}` follows from a stat or a place; change that"))
}

fn change_effect(call: &mut Call, change: fn(&mut World, ActorId, EffectId)) -> Answer {
    let player = call.body()?;
    let effect = effect(call)?;
    if_alive(call, player, |world| {
        change(world, player, effect);
        Ok(())
    })
}
