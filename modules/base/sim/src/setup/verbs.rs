//! What a module lets players do to things, items, each other and themselves.
//!
//! A *verb* is the whole of that: a label, a check and a deed. A module that already has a typed action for the
//! deed *offers* that action instead, so that it is handled in one place whichever client sends it.

use std::rc::Rc;

use super::Setup;
use crate::hooks::{DeclaredVerb, NameKind, VerbOf};
use crate::messages::Invoke;
use crate::{ActorId, DryRun, ItemId, Offers, Refusal, ThingId, World};

/// The name of something that a player can do.
#[derive(Clone, Copy, Debug)]
pub struct Verb {
    id: &'static str,
    label: &'static str,
    is_default: bool,
}

impl Verb {
    /// `id` is the word that programs and the terminal use, and no other declared verb may have it. It should
    /// not be one that every item has, such as `drop` or `hold`, or it is never offered. `label` is for a button.
    pub const fn new(id: &'static str, label: &'static str) -> Self {
        Self { id, label, is_default: true }
    }

    /// Keeps a single key press from doing it, so that it is only ever picked from a list.
    pub const fn secondary(self) -> Self {
        Self { is_default: false, ..self }
    }

    fn offer(self, target: u64, check: Result<(), Refusal>, offers: &mut Offers) {
        let action = Invoke { verb: self.id.to_owned(), target };
        offers.push(self.id, self.label, &action, check, self.is_default);
    }
}

impl<M: 'static> Setup<'_, M> {
    /// Lets a living player do `verb` to things of a kind that are in reach and in sight.
    ///
    /// `check` says whether it would work, and clients show only the verbs that would. `run` is called once `check`
    /// has passed. A verb that is refused as `no_such_verb` is not even listed. A plain `Interact` does the first of a
    /// kind's verbs that would work.
    pub fn thing_verb(
        &mut self,
        kind: &'static str,
        verb: Verb,
        check: impl Fn(&M, &mut DryRun, ActorId, ThingId) -> Result<(), Refusal> + 'static,
        run: impl Fn(&M, &mut World, ActorId, ThingId) -> Result<(), Refusal> + 'static,
    ) {
        let check = Rc::new(check);
        let preview = check.clone();
        self.expect_thing_kind(&format!("things.{kind}"), kind);
        self.thing_offers(kind, move |module, world, actor, thing, offers| {
            verb.offer(thing.0, preview(module, world, actor, thing), offers);
        });
        self.declare_verb(verb, VerbOf::Thing(kind), move |module, world, actor, thing| {
            check(module, &mut DryRun(world), actor, ThingId(thing))?;
            run(module, world, actor, ThingId(thing))
        });
    }

    /// Lets a living player do `verb` to an item of a kind that they carry. `check` and `run` are as for
    /// [`Setup::thing_verb`].
    pub fn item_verb(
        &mut self,
        kind: &'static str,
        verb: Verb,
        check: impl Fn(&M, &mut DryRun, ActorId, ItemId) -> Result<(), Refusal> + 'static,
        run: impl Fn(&M, &mut World, ActorId, ItemId) -> Result<(), Refusal> + 'static,
    ) {
        self.expect_item(&format!("items.{kind}"), kind.into());
        let check_kind = move |module: &M, world: &mut DryRun, actor, item: ItemId| {
            (&*world.items[item].kind() == kind).then_some(()).ok_or("no_such_verb")?;
            check(module, world, actor, item)
        };
        self.any_item_verb(verb, check_kind, run);
    }

    /// Works as [`Setup::item_verb`] does, when the rules say which kinds have the verb. `check` refuses the others as
    /// `no_such_verb`.
    pub fn any_item_verb(
        &mut self,
        verb: Verb,
        check: impl Fn(&M, &mut DryRun, ActorId, ItemId) -> Result<(), Refusal> + 'static,
        run: impl Fn(&M, &mut World, ActorId, ItemId) -> Result<(), Refusal> + 'static,
    ) {
        let check = Rc::new(check);
        let preview = check.clone();
        self.item_offers(move |module, world, actor, item, offers| {
            if world.carries(actor, item) {
                verb.offer(item.0, preview(module, world, actor, item), offers);
            }
        });
        self.declare_verb(verb, VerbOf::Item, move |module, world, actor, item| {
            check(module, &mut DryRun(world), actor, ItemId(item))?;
            run(module, world, actor, ItemId(item))
        });
    }

    /// Lets a living player do `verb` to another who is alive, in sight and within `reach_m`, which may be 5 m at most.
    /// `check` and `run` get the two in that order, and are otherwise as for [`Setup::thing_verb`].
    pub fn body_verb(
        &mut self,
        verb: Verb,
        reach_m: f32,
        check: impl Fn(&M, &mut DryRun, ActorId, ActorId) -> Result<(), Refusal> + 'static,
        run: impl Fn(&M, &mut World, ActorId, ActorId) -> Result<(), Refusal> + 'static,
    ) {
        let check = Rc::new(check);
        let preview = check.clone();
        let module = self.later();
        self.hooks.offers.bodies.push(Box::new(move |world, actor, other, offers| {
            if world.reach_body(actor, other, reach_m).is_ok() {
                offers.module = module.1;
                verb.offer(other.0.into(), preview(&module.get(), world, actor, other), offers);
            }
        }));
        self.declare_verb(verb, VerbOf::Body(reach_m), move |module, world, actor, other| {
            check(module, &mut DryRun(world), actor, ActorId(other as u32))?;
            run(module, world, actor, ActorId(other as u32))
        });
    }

    /// Lets a living player do a `verb` that needs no target. `check` and `run` are as for [`Setup::thing_verb`].
    pub fn player_verb(
        &mut self,
        verb: Verb,
        check: impl Fn(&M, &mut DryRun, ActorId) -> Result<(), Refusal> + 'static,
        run: impl Fn(&M, &mut World, ActorId) -> Result<(), Refusal> + 'static,
    ) {
        let check = Rc::new(check);
        let preview = check.clone();
        self.player_offers(move |module, world, actor, offers| {
            verb.offer(0, preview(module, world, actor), offers)
        });
        self.declare_verb(verb, VerbOf::Player, move |module, world, actor, _| {
            check(module, &mut DryRun(world), actor)?;
            run(module, world, actor)
        });
    }

    /// Offers the module's own actions for things of a kind. The player may still be a few metres out of reach.
    pub fn thing_offers(
        &mut self,
        kind: &str,
        offer: impl Fn(&M, &mut DryRun, ActorId, ThingId, &mut Offers) + 'static,
    ) {
        let module = self.later();
        self.hooks.offers.things.entry(kind.to_owned()).or_default().push(Box::new(
            move |world, actor, thing, offers| {
                offers.module = module.1;
                offer(&module.get(), world, actor, thing, offers);
            },
        ));
    }

    /// Offers the module's own actions for an item that the player carries or is looting. It is never asked about
    /// one that is loaded in another, such as a round in a magazine.
    pub fn item_offers(&mut self, offer: impl Fn(&M, &mut DryRun, ActorId, ItemId, &mut Offers) + 'static) {
        let module = self.later();
        self.hooks.offers.items.push(Box::new(move |world, actor, item, offers| {
            offers.module = module.1;
            offer(&module.get(), world, actor, item, offers);
        }));
    }

    /// Offers the module's own actions that need no thing and no item.
    pub fn player_offers(&mut self, offer: impl Fn(&M, &mut DryRun, ActorId, &mut Offers) + 'static) {
        let module = self.later();
        self.hooks.offers.player.push(Box::new(move |world, actor, (), offers| {
            offers.module = module.1;
            offer(&module.get(), world, actor, offers);
        }));
    }

    fn declare_verb(
        &mut self,
        verb: Verb,
        of: VerbOf,
        run: impl Fn(&M, &mut World, ActorId, u64) -> Result<(), Refusal> + 'static,
    ) {
        let module = self.later();
        let run = Box::new(move |world: &mut World, actor, target| {
            world.running = module.1;
            run(&module.get(), world, actor, target)
        });
        self.hooks.names.take(NameKind::Verb, verb.id, self.name);
        self.hooks.verbs.insert(verb.id, DeclaredVerb { of, is_default: verb.is_default, run });
    }
}
