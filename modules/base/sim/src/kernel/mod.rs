//! What every game has whatever its modules, declared as a module is.

mod admin;
mod belongings;
mod cheats;
mod exposed;
mod history;
mod item_commands;
mod items;
mod places;
mod queue;
mod sites;
mod thing_commands;
mod trace;
mod zones;

pub(crate) use items::Catalogue;

use crate::events::{Died, Intent, Interacted, Noise, Respawning, Started};
use crate::hooks::{ReadField, read_fields};
use crate::messages::{
    CreatureKind, Deed, Fields, Interact, Invoke, Jump, Looks, Outcome, Profile, Respawn, Sound, ThingKind,
};
use crate::rules::RuleError;
use crate::world::{Downfall, LastDeath, Owner, Wounds};
use crate::{ActorId, Data, Field, Module, Refusal, Setup, Stains, ThingId, World};

pub(crate) struct Kernel;

impl Module for Kernel {
    const NAME: &'static str = "kernel";

    fn build(setup: &mut Setup<Self>) -> Result<Self, RuleError> {
        setup.action(|_, world, actor, Jump {}| {
            world.actors[actor].press_jump();
            Ok(())
        });
        setup.action(Self::interact);
        setup.sends::<Deed>();
        setup.on(|_, world, noise: &Noise| world.pass_on(noise));
        setup
            .on(|_, world, died: &Died| world.announce_deed(died.actor, Outcome::Death, None, f32::INFINITY));
        setup.action_alive_or_dead(Self::respawn);
        setup.public_state(|_, _, actor| Some(Profile { name: actor.name().to_owned() }));
        setup.public_state(|_, _, actor| {
            Some(looks(&actor.stains)).filter(|looks| *looks != Looks::default())
        });
        setup.thing_state(|_, _, thing| Some(ThingKind { kind: thing.kind().to_owned() }));
        setup.action(|_, world, actor, invoke: Invoke| world.invoke(actor, &invoke));
        setup.kernel_data::<LastDeath>();
        setup.kernel_data::<Downfall>();
        setup.on(|_, world, _: &Started| world.bury_the_fallen());
        setup.player_field(Field::hidden("markers"), |_, world, actor| world.markers_for(actor));
        setup.player_field(Field::hidden("viewpoint"), |_, world, actor| {
            Some(world.viewpoint_of(actor)?.id().0)
        });
        setup.kernel_data::<Wounds>();
        setup.kernel_data::<Owner>();
        admin::declare(setup);
        history::declare(setup);
        belongings::declare(setup);
        places::declare(setup);
        thing_commands::declare(setup);
        cheats::declare(setup);
        sites::declare(setup);
        queue::declare(setup);
        zones::declare(setup);
        exposed::declare(setup);
        Ok(Self)
    }
}

impl Setup<'_, Kernel> {
    /// Declares saved data whose key the world's own methods can find.
    fn kernel_data<T: Data>(&mut self) {
        let key = self.data::<T>();
        self.share(key);
    }
}

impl Kernel {
    fn respawn(&self, world: &mut World, actor: ActorId, _: Respawn) -> Result<(), Refusal> {
        if !world.actors[actor].is_alive() {
            world.attempt(&mut Respawning { actor })?;
        }
        world.respawn(actor)
    }

    fn interact(
        &self,
        world: &mut World,
        actor: ActorId,
        Interact { thing }: Interact,
    ) -> Result<(), Refusal> {
        let thing = ThingId(thing);
        let position = world.access(actor, thing, Intent::Interact)?.position();
        world.turn_to(actor, position);
        world.emit(Interacted { actor, thing });
        world.invoke_first_verb(actor, thing)
    }
}

/// Sends modules' fields. It is built after them, so that when an entity's state is too large, it is the fields that
/// are left out and not a typed message that a released client needs.
pub(crate) struct FieldSender;

impl Module for FieldSender {
    const NAME: &'static str = Kernel::NAME;

    fn build(setup: &mut Setup<Self>) -> Result<Self, RuleError> {
        setup.public_state(|_, world, actor| fields(&world.hooks.fields.body, world, actor));
        setup.thing_state(|_, world, thing| fields(&world.hooks.fields.thing, world, thing));
        setup.item_state(|_, world, item| fields(&world.hooks.fields.item, world, item));
        setup.sends::<CreatureKind>();
        setup.sends::<Sound>();
        Ok(Self)
    }
}

/// Packs a subject's fields into the one message that carries them all, unless it has none.
fn fields<T>(declared: &[ReadField<T>], world: &World, subject: &T) -> Option<Fields> {
    let values = read_fields(declared, world, subject);
    (!values.is_empty()).then(|| Fields { json: serde_json::Value::from(values).to_string() })
}

/// Stains as players see them.
pub(crate) fn looks(stains: &Stains) -> Looks {
    let coarse = |share: f64| (share * 3.0).round() as u8;
    Looks { blood: coarse(stains.blood()), wetness: coarse(stains.wetness()) }
}
