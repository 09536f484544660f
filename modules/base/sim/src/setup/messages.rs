//! A module's own typed messages, for clients that are written to know it.

use lambeer_wire::framing;

use super::Setup;
use crate::hooks::{Act, Describe, NameKind};
use crate::{Actor, ActorId, Item, Message, Refusal, Thing, World};

impl<M: 'static> Setup<'_, M> {
    /// Takes the message `A` from living players: once each, in order, at the frame it was sent for.
    /// A refusal goes back to the sender, and should leave the world unchanged.
    pub fn action<A: Message>(
        &mut self,
        act: impl Fn(&M, &mut World, ActorId, A) -> Result<(), Refusal> + 'static,
    ) {
        self.action_alive_or_dead(move |module, world, actor, action| {
            if world.actors[actor].is_alive() {
                act(module, world, actor, action)
            } else {
                Err("dead".into())
            }
        });
    }

    /// Works as [`Setup::action`] does, for a message that only asks something. It does not count as
    /// [acting](crate::events::Acted).
    pub fn question<A: Message>(
        &mut self,
        answer: impl Fn(&M, &mut World, ActorId, A) -> Result<(), Refusal> + 'static,
    ) {
        self.action(answer);
        self.hooks.questions.push(A::NAME);
    }

    /// Declares a question that is taken from dead players too.
    #[doc(hidden)]
    pub fn question_alive_or_dead<A: Message>(
        &mut self,
        answer: impl Fn(&M, &mut World, ActorId, A) -> Result<(), Refusal> + 'static,
    ) {
        self.action_alive_or_dead(answer);
        self.hooks.questions.push(A::NAME);
    }

    /// Declares an action that is taken from dead players too.
    pub fn action_alive_or_dead<A: Message>(
        &mut self,
        act: impl Fn(&M, &mut World, ActorId, A) -> Result<(), Refusal> + 'static,
    ) {
        let module = self.later();
        let kind = self.number::<A>();
        let act: Act =
            Box::new(move |world, actor, archive| Ok(act(&module.get(), world, actor, A::decode(archive)?)));
        self.hooks.names.take(NameKind::Action, A::NAME, self.name);
        self.hooks.actions.insert(kind, (self.name, A::NAME, act));
    }

    /// Declares a message that the module [sends](World::send) or [announces](World::announce).
    pub fn sends<S: Message>(&mut self) {
        self.number::<S>();
    }

    /// Tells every player of `S`, which follows from the rules alone: on joining, and after a reload.
    pub fn rule_state<S: Message>(&mut self, read: impl Fn(&M, &World) -> S + 'static) {
        let describe = self.describe(move |module, world, ()| Some(read(module, world)));
        self.hooks.names.take(NameKind::State, S::NAME, self.name);
        self.hooks.rule_state.push(describe);
    }

    /// Replicates `S` to its player alone, reliably, whenever it differs from what was last sent.
    /// Round a value that creeps, or it is sent on every frame.
    pub fn owner_state<S: Message>(&mut self, read: impl Fn(&M, &World, &Actor) -> S + 'static) {
        let describe = self.describe(move |module, world, actor| Some(read(module, world, actor)));
        self.hooks.names.take(NameKind::State, S::NAME, self.name);
        self.hooks.owner_state.push(describe);
    }

    /// Replicates `S` to the other players in range of an actor. It is read whenever the actor acts, is
    /// [marked as changed](Actor::mark_changed) or has its items or effects changed, and otherwise once in eight frames.
    pub fn public_state<S: Message>(&mut self, read: impl Fn(&M, &World, &Actor) -> Option<S> + 'static) {
        let describe = self.describe(read);
        self.hooks.actor_state.push(describe);
    }

    /// Replicates `S` to the players in range of a thing. It is read again when the thing is edited.
    pub fn thing_state<S: Message>(&mut self, read: impl Fn(&M, &World, &Thing) -> Option<S> + 'static) {
        let describe = self.describe(read);
        self.hooks.thing_state.push(describe);
    }

    /// Replicates `S` to whoever carries or loots an item. It is read again when the item is edited.
    pub fn item_state<S: Message>(&mut self, read: impl Fn(&M, &World, &Item) -> Option<S> + 'static) {
        let describe = self.describe(read);
        self.hooks.item_state.push(describe);
    }

    /// Returns a message's number on the wire. A client knows it only by name, so no other type should have that.
    pub(super) fn number<S: Message>(&mut self) -> u16 {
        self.hooks.names.take_for::<S>(NameKind::Message, S::NAME, self.name);
        self.hooks.kinds.add(S::NAME)
    }

    fn describe<T, S: Message>(
        &mut self,
        read: impl Fn(&M, &World, &T) -> Option<S> + 'static,
    ) -> Describe<T> {
        let module = self.later();
        let kind = self.number::<S>();
        Box::new(move |world, subject, out| {
            if let Some(state) = read(&module.get(), world, subject) {
                framing::write(kind, &state, out);
            }
        })
    }
}
