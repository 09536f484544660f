//! What a module declares for admins: commands, and lines in what the kernel's commands show.

use std::rc::Rc;

use super::Setup;
use crate::commands::{self, Command, Declared, Outcome, Params, Words};
use crate::history::EntryKind;
use crate::hooks::NameKind;
use crate::{Actor, ActorId, Item, World};

impl<M: 'static> Setup<'_, M> {
    /// Declares a command.
    pub fn command<P: Params>(
        &mut self,
        command: Command,
        params: P,
        run: impl Fn(&M, &mut World, P::Value) -> Outcome + 'static,
    ) {
        let module = self.later();
        let usage = params.usage();
        let params = Rc::new(params);
        let parse = parser(params.clone(), 0);
        self.declare(Declared::new(command, usage, parse, move |world, words| {
            let module = module.get();
            let values = params.take(words, world)?;
            words.finish()?;
            let outcome = run(&module, world, values);
            if command.changes() {
                world.settle();
            }
            outcome
        }));
    }

    /// Declares a command whose last argument is a player, `@all`, or nobody when one is online.
    pub fn player_command<P: Params<Value: Clone>>(
        &mut self,
        command: Command,
        params: P,
        run: impl Fn(&M, &mut World, ActorId, P::Value) -> Outcome + 'static,
    ) {
        let module = self.later();
        let usage = format!("{} [player]", params.usage());
        let params = Rc::new(params);
        let parse = parser(params.clone(), 1);
        self.declare(Declared::new(command, usage, parse, move |world, words| {
            let module = module.get();
            let values = params.take(words, world)?;
            commands::for_players(world, words, |world, actor| {
                if command.changes() {
                    // Only those who are present are saved without being asked for.
                    world.actors.edit(actor);
                }
                let outcome = run(&module, world, actor, values.clone());
                if command.changes() {
                    world.settle_one(actor);
                }
                outcome
            })
        }));
    }

    /// Declares a kind of entry for the [history](crate::history). Modules may share one, if they declare it alike.
    pub fn history_kind(&mut self, kind: EntryKind) {
        if self.hooks.history_kinds.get(kind.name) != Some(&kind) {
            self.hooks.names.take(NameKind::HistoryKind, kind.name, self.name);
            self.hooks.history_kinds.entry(kind.name).or_insert(kind);
        }
    }

    /// Adds a line to what the `stats` command shows.
    pub fn stat_line(
        &mut self,
        key: &'static str,
        read: impl Fn(&M, &World, &Actor) -> serde_json::Value + 'static,
    ) {
        let module = self.later();
        self.hooks.names.take(NameKind::StatLine, key, self.name);
        self.hooks.stat_lines.push((key, Box::new(move |world, actor| read(&module.get(), world, actor))));
    }

    /// Adds to what the `inventory` command shows of an item. Modules may share a key, for different items.
    pub fn item_line(
        &mut self,
        key: &'static str,
        read: impl Fn(&M, &World, &Item) -> Option<serde_json::Value> + 'static,
    ) {
        let module = self.later();
        self.hooks.item_lines.push((key, Box::new(move |world, item| read(&module.get(), world, item))));
    }

    fn declare(&mut self, mut declared: Declared) {
        declared.module = self.name;
        self.hooks
            .displaced
            .extend(self.hooks.commands.extract_if(.., |other| other.gives_way_to(&declared)));
        for other in &self.hooks.commands {
            let modules = [other.module, self.name];
            if other.is_named(declared.name()) {
                self.hooks.names.clash(NameKind::Command, declared.name(), modules, "");
            }
            for alias in declared.aliases().iter().filter(|alias| other.is_named(alias)) {
                self.hooks.names.clash(NameKind::Alias, alias, modules, "");
            }
        }
        self.hooks.commands.push(declared);
    }
}

/// Returns a function that only reads a command's arguments, after which so many players may be named.
fn parser<P: Params>(params: Rc<P>, players: usize) -> impl Fn(&World, &mut Words) -> Result<(), String> {
    move |world, words| {
        params.take(words, world)?;
        (0..players).for_each(|_| drop(words.take("player")));
        words.finish()
    }
}
