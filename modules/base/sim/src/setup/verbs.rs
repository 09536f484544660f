//! What a module lets players do to things and items.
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
}

impl Verb {
    /// `id` is the word that programs and the terminal use, and no other declared verb may have it. It should
    /// not be one that every item has, such as `drop` or `hold`, or it is never offered. `label` is for a button.
    pub const fn new(id: &'static str, label: &'static str) -> Self {
        Self { id, label }
    }
}

impl<M: 'static> Setup<'_, M> {
    /// Lets a living player do `verb` to things of a kind that are in reach and in sight.
    ///
    /// `check` says whether it would work, and clients show only the verbs that would. `run` is called once `check`
    /// has passed. A kind's first verb is also what a plain `Interact` does.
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
            let action = Invoke { verb: verb.id.to_owned(), target: thing.0 };
            offers.add_default(verb.id, verb.label, &action, preview(module, world, actor, thing));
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
        let check = Rc::new(check);
        let preview = check.clone();
        self.expect_item(&format!("items.{kind}"), kind.into());
        self.item_offers(move |module, world, actor, item, offers| {
            if world.carries(actor, item) && &*world.items[item].kind() == kind {
                let action = Invoke { verb: verb.id.to_owned(), target: item.0 };
                offers.add_default(verb.id, verb.label, &action, preview(module, world, actor, item));
            }
        });
        self.declare_verb(verb, VerbOf::Item(kind), move |module, world, actor, item| {
            check(module, &mut DryRun(world), actor, ItemId(item))?;
            run(module, world, actor, ItemId(item))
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
        self.hooks.verbs.insert(verb.id, DeclaredVerb { of, run });
    }
}
