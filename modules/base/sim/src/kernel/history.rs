//! The kernel's kinds of history entry, and the `history` command.

use super::Kernel;
use crate::commands::{Command, Outcome, Params, Reply, Words};
use crate::history::EntryKind;
use crate::history::archive::{Filter, Filters};
use crate::host::prelude::*;
use crate::{Setup, World};

/// About as many as fit on one page.
const USUAL_LIMIT: usize = 25;

pub(super) fn declare(setup: &mut Setup<Kernel>) {
    let kind = EntryKind::new;
    for kind in [
        kind("join", "A player came online."),
        kind("leave", "A player went offline."),
        kind("chat", "A player said something."),
        kind("team_chat", "A player said something to their team."),
        kind("hit", "A weapon, a fall or a cheat hit a player."),
        kind("down", "A player lost their last Health, and went down instead of dying."),
        kind("revive", "A player who was down got Health back."),
        kind("death", "A player died."),
        kind("respawn", "A player began a new life."),
        kind("item", "A player took, dropped, made, used up or was given an item."),
        kind("loot", "An item appeared or decayed, fell with its owner, or went along inside another.")
            .detail(),
        kind("sanction", "An admin kicked, muted or banned a player, or lifted that.")
            .lasting()
            .shown_with("bans"),
    ] {
        setup.history_kind(kind);
    }
    let help = "Shows what has happened, newest first. The filters are: kind KIND[,KIND], item ITEM or ITEM-ID, \
                since TIME, until TIME, near X Z RADIUS, text WORDS, before ID, after ID and limit N. A TIME is like 2h or \
                2026-12-29T21:30.";
    setup.command(Command::query("history", help).giving_way(), Search, history);
    let kinds = Command::query("history kinds", "Lists the kinds of entry that you may see.");
    setup.command(kinds.giving_way(), (), |_, world, ()| {
        Ok(Reply::list("kinds", world.visible_kinds().map(EntryKind::reply)))
    });
}

/// Filters, and then perhaps a player.
struct Search;

impl Params for Search {
    type Value = Filter;

    fn usage(&self) -> String {
        "[FILTER]... [PLAYER]".into()
    }

    fn take(&self, words: &mut Words, world: &World) -> Result<Filter, String> {
        let mut filter = Filters(USUAL_LIMIT).take(words, world)?;
        filter.take_last_player(words, world)?;
        Ok(filter)
    }
}

fn history(_: &Kernel, world: &mut World, mut filter: Filter) -> Outcome {
    if filter.kinds.is_empty() {
        // Whoever follows an item must see it fall with its owner.
        let wants_details = filter.item.is_some() || filter.item_kind.is_some();
        let kinds = world.visible_kinds().filter(|kind| wants_details || !kind.is_detail);
        filter.kinds = kinds.map(|kind| kind.name).collect();
    }
    Ok(world.search_history(filter, |found| found.reply(|record| Some(record.reply()))))
}
