//! Working out what a player could do, and doing a verb that they pick.

use std::ops::Deref;

use lambeer_wire::descriptions::{Offer, Target, Watch};

use crate::events::{Acting, Intent};
use crate::hooks::{Hooks, VerbOf};
use crate::messages::{Interact, Invoke};
use crate::{ActorId, Holder, ItemId, Message, Refusal, ThingId, Transaction, World};

/// The world, for asking what would happen. It reads as a [`World`] does, and cannot change it.
pub struct DryRun<'a>(pub(crate) &'a mut World);

impl<'a> DryRun<'a> {
    /// Lets an action share its check with the offer of it.
    pub fn new(world: &'a mut World) -> Self {
        Self(world)
    }

    /// Says whether [`World::transact`] would succeed.
    pub fn rehearse<T>(
        &mut self,
        change: impl FnOnce(&mut Transaction) -> Result<T, &'static str>,
    ) -> Result<(), Refusal> {
        self.0.rehearse(change)
    }
}

impl Deref for DryRun<'_> {
    type Target = World;

    fn deref(&self) -> &World {
        self.0
    }
}

/// Collects the verbs of one target, from every module.
pub struct Offers<'a> {
    hooks: &'a Hooks,
    /// The module that is being asked, whose sentences its refusals take.
    pub(crate) module: &'static str,
    offered: Vec<Offer>,
}

impl Offers<'_> {
    /// The most verbs that one target is given. It bounds what is sent, however large the rules or the inventory.
    const MAX: usize = 256;

    /// Offers to send `action`. `check` says whether that would work now: clients hide or dim a verb that would
    /// not, and can show why. An `id` that the target already has is ignored.
    pub fn add(&mut self, id: &str, label: &str, action: &impl Message, check: Result<(), Refusal>) {
        self.push(id, label, action, check, false);
    }

    /// Offers a verb that is the obvious thing to do with the target. A single key press does the first of these
    /// that would work.
    pub fn add_default(&mut self, id: &str, label: &str, action: &impl Message, check: Result<(), Refusal>) {
        self.push(id, label, action, check, true);
    }

    pub(crate) fn push<A: Message>(
        &mut self,
        id: &str,
        label: &str,
        action: &A,
        check: Result<(), Refusal>,
        is_default: bool,
    ) {
        let is_moot = check.as_ref().is_err_and(|refusal| refusal.reason() == "no_such_verb");
        if is_moot || self.offered.len() == Self::MAX || self.offered.iter().any(|offer| offer.id == id) {
            return;
        }
        let mut offer = Offer::default();
        offer.id = id.to_owned();
        offer.label = label.to_owned();
        offer.is_default = is_default;
        offer.refusal = check.err().map(|refusal| self.hooks.sentence(self.module, &refusal));
        offer.action = A::NAME.to_owned();
        action.encode(&mut offer.archive);
        self.offered.push(offer);
    }
}

impl World {
    /// Returns whether a body has an item on it, however deeply packed.
    pub fn carries(&self, actor: ActorId, item: ItemId) -> bool {
        self.items.holder(item) == Some(Holder::Actor(actor))
    }

    /// Returns the targets of a watch, whether or not the player [may be told](World::may_watch) about each.
    pub(crate) fn watched(&self, id: ActorId, watch: &Watch) -> Vec<Target> {
        let actor = &self.actors[id];
        let things = watch.things.iter().take(Watch::MAX_THINGS);
        let items: Vec<_> = if watch.inventory {
            let holders = [Holder::Actor(id)].into_iter().chain(self.looting(actor).map(Holder::Thing));
            holders.flat_map(|holder| self.items.held_by(holder)).collect()
        } else {
            self.items
                .gear(id)
                .filled()
                .filter(|(slot, _)| watch.slots && !slot.is_worn())
                .map(|(_, item)| item)
                .collect()
        };
        (things.map(|thing| Target::Thing(*thing)))
            .chain(watch.bodies.iter().take(Watch::MAX_BODIES).map(|body| Target::Body(*body)))
            .chain(watch.inventory.then_some(Target::Player))
            .chain(items.into_iter().map(|item| Target::Item(item.0)))
            .collect()
    }

    /// Returns whether a player may be told a target's verbs at this moment. The dead can do nothing to any.
    fn may_watch(&self, id: ActorId, target: Target) -> bool {
        let actor = &self.actors[id];
        actor.is_alive()
            && match target {
                Target::Thing(thing) => {
                    self.things.get(ThingId(thing)).filter(|thing| !thing.is_hidden()).is_some_and(|thing| {
                        let distance_m = thing.position().distance(actor.position());
                        self.hooks
                            .thing_kinds
                            .get(thing.kind())
                            .is_some_and(|kind| distance_m <= kind.reach_m + Watch::MARGIN_M)
                    })
                }
                Target::Item(item) => {
                    let is_shown = match self.items.holder(ItemId(item)) {
                        Some(Holder::Thing(thing)) => self.looting(actor) == Some(thing),
                        holder => holder == Some(Holder::Actor(id)),
                    };
                    is_shown && !self.items.is_loaded(ItemId(item))
                }
                _ => true,
            }
    }

    /// Asks every module what a player could do to a target. Default verbs come first.
    pub(crate) fn offers(&mut self, actor: ActorId, target: Target) -> Vec<Offer> {
        if !self.may_watch(actor, target) {
            return Vec::new();
        }
        let hooks = self.hooks.clone();
        let mut offers = Offers { hooks: &hooks, module: "", offered: Vec::new() };
        let world = &mut DryRun(self);
        match target {
            Target::Item(id) => {
                hooks.offers.items.iter().for_each(|ask| ask(world, actor, ItemId(id), &mut offers))
            }
            Target::Thing(id) => {
                let kind = world.things[ThingId(id)].kind();
                let is_plain = !hooks.styled_things.iter().any(|styled| styled == kind)
                    && !hooks.thing_kinds[kind].is_heap;
                match hooks.offers.things.get(kind) {
                    Some(asks) => asks.iter().for_each(|ask| ask(world, actor, ThingId(id), &mut offers)),
                    // A module that describes nothing may still listen for `Interacted`.
                    None if is_plain => offers.add_default("use", "Use", &Interact { thing: id }, Ok(())),
                    None => {}
                }
            }
            Target::Body(id) => {
                hooks.offers.bodies.iter().for_each(|ask| ask(world, actor, ActorId(id), &mut offers))
            }
            _ => hooks.offers.player.iter().for_each(|ask| ask(world, actor, (), &mut offers)),
        }
        for offer in &mut offers.offered {
            let action = if offer.action == Invoke::NAME { &offer.id } else { &offer.action };
            if let Err(refusal) = self.review_by_type(&mut Acting { actor, action: action.clone().into() }) {
                offer.refusal = Some(hooks.sentence("", &refusal));
            }
        }
        offers.offered.sort_by_key(|offer| !offer.is_default);
        offers.offered
    }

    /// Does a declared verb, if its target is of the right kind and within the player's reach.
    pub(crate) fn invoke(&mut self, actor: ActorId, Invoke { verb, target }: &Invoke) -> Result<(), Refusal> {
        let hooks = self.hooks.clone();
        let (id, verb) = hooks.verbs.get_key_value(verb.as_str()).ok_or("no_such_verb")?;
        self.attempt(&mut Acting { actor, action: (*id).into() })?;
        match verb.of {
            VerbOf::Thing(kind) => {
                let thing = Some(self.access(actor, ThingId(*target), Intent::Interact)?);
                self.turn_to(
                    actor,
                    thing.filter(|thing| thing.kind() == kind).ok_or("no_such_verb")?.position(),
                );
            }
            VerbOf::Item if !self.carries(actor, ItemId(*target)) => return Err("not_carried".into()),
            VerbOf::Item if self.items.is_loaded(ItemId(*target)) => return Err("loaded".into()),
            VerbOf::Body(reach_m) => {
                let other = u32::try_from(*target).map_err(|_| "out_of_reach")?;
                self.turn_to(actor, self.reach_body(actor, ActorId(other), reach_m)?.position());
            }
            _ => {}
        }
        (verb.run)(self, actor, *target)
    }

    /// Does the first verb of a thing's kind that works. If none does, the refusal is that of the first that applies.
    /// The thing must be in reach.
    pub(crate) fn invoke_first_verb(&mut self, actor: ActorId, thing: ThingId) -> Result<(), Refusal> {
        let hooks = self.hooks.clone();
        let kind = self.things[thing].kind().to_owned();
        let mut outcome = Ok(());
        let verbs = hooks.verbs.iter().filter(|(_, verb)| matches!(verb.of, VerbOf::Thing(of) if of == kind));
        for (id, verb) in verbs.filter(|(_, verb)| verb.is_default) {
            let allowed = self.attempt(&mut Acting { actor, action: (*id).into() });
            match allowed.and_then(|()| (verb.run)(self, actor, thing.0)) {
                Ok(()) => return Ok(()),
                Err(refusal) if refusal.reason() != "no_such_verb" => outcome = outcome.and(Err(refusal)),
                Err(_) => {}
            }
        }
        outcome
    }
}
