//! How a player looks. Nothing but replication reads it, so it cannot affect play.

use lambeer_sim::events::Joined;
use lambeer_sim::messages::Appearance;
use lambeer_sim::serde_json::{Value, json};
use lambeer_sim::{Actor, ActorId, Data, Field, Refusal, Setup, Thing, World};
use serde::{Deserialize, Serialize};

use crate::tuning::Choices;
use crate::{BARBER, Inventory};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Style {
    appearance: Appearance,
    /// Whether the one free choice, which is part of the first visit, is still to make.
    may_choose: bool,
}

impl Data for Style {
    const NAME: &'static str = "inventory.style";
}

pub(crate) fn declare(setup: &mut Setup<Inventory>) {
    setup.action(Inventory::restyle);
    setup.on(|this, world, joined: &Joined| {
        world.actors[joined.actor].data.get_mut(this.style).may_choose = joined.is_new
    });
    setup.player_field(Field::hidden("style"), Inventory::describe_choices);
    // It is offered with the look that the player has. A front end asks them for the one that they want.
    setup.thing_offers(BARBER, |this, world, actor, _, offers| {
        offers.add_default(
            "restyle",
            "Change your look",
            &world.actors[actor].data.get(this.style).appearance,
            Ok(()),
        );
    });
    setup.public_state(|this, _, actor| Some(actor.data.get(this.style).appearance));
    setup.owner_state(|this, _, actor| actor.data.get(this.style).appearance);
}

impl Inventory {
    fn describe_choices(&self, _: &World, actor: &Actor) -> Option<Value> {
        let Choices { hair, skin, eyes } = self.tuning.appearance;
        let is_first = actor.data.get(self.style).may_choose;
        Some(json!({ "choices": { "hair": hair, "skin": skin, "eyes": eyes }, "is_first": is_first }))
    }

    fn restyle(&self, world: &mut World, id: ActorId, appearance: Appearance) -> Result<(), Refusal> {
        let actor = &world.actors[id];
        let choices = &self.tuning.appearance;
        let picks = [
            (appearance.hair, choices.hair),
            (appearance.skin, choices.skin),
            (appearance.eyes, choices.eyes),
        ];
        if picks.iter().any(|(pick, count)| *pick >= count.get()) {
            return Err("no_such_style".into());
        }
        let is_barber = |thing: &Thing| world.reach_to_use(id, thing.id()).is_ok();
        let at_barber = world.things.near(BARBER, actor.position(), self.tuning.reach_m.f32()).any(is_barber);
        if !actor.data.get(self.style).may_choose && !at_barber {
            return Err("needs_barber".into());
        }

        *world.actors[id].data.get_mut(self.style) = Style { appearance, may_choose: false };
        Ok(())
    }
}
