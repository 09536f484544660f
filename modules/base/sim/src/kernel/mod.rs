//! What every game has whatever its modules, declared as a module is.

mod admin;
mod cheats;

use crate::events::Interacted;
use crate::messages::{Interact, Jump, Looks, Profile, Respawn, ThingKind};
use crate::rules::RuleError;
use crate::{Actor, ActorId, Module, Refusal, Setup, ThingId, World};

pub(crate) struct Kernel;

impl Module for Kernel {
    const NAME: &'static str = "kernel";

    fn build(setup: &mut Setup<Self>) -> Result<Self, RuleError> {
        setup.action(|_, world, actor, Jump {}| {
            world.actors[actor].press_jump();
            Ok(())
        });
        setup.action(Self::interact);
        setup.action_alive_or_dead(|_, world, actor, Respawn {}| world.respawn(actor));
        setup.public_state(|_, _, actor| Some(Profile { name: actor.name().to_owned() }));
        setup.public_state(Self::looks);
        setup.thing_state(|_, _, thing| Some(ThingKind { kind: thing.kind().to_owned() }));
        admin::declare(setup);
        cheats::declare(setup);
        Ok(Self)
    }
}

impl Kernel {
    fn interact(
        &self,
        world: &mut World,
        actor: ActorId,
        Interact { thing }: Interact,
    ) -> Result<(), Refusal> {
        let thing = ThingId(thing);
        let kind = world.things.get(thing).and_then(|thing| world.hooks.thing_kinds.get(thing.kind()));
        world.reach(actor, thing, kind.ok_or("out_of_reach")?.reach_m)?;
        world.emit(Interacted { actor, thing });
        Ok(())
    }

    fn looks(&self, _: &World, actor: &Actor) -> Option<Looks> {
        let coarse = |share: f64| (share * 3.0).round() as u8;
        let looks = Looks { blood: coarse(actor.stains.blood()), wetness: coarse(actor.stains.wetness()) };
        (looks != Looks::default()).then_some(looks)
    }
}
