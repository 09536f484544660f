//! `ban`, `banip`, `unban` and `bans`.

use std::net::IpAddr;
use std::rc::Rc;
use std::sync::Arc;

use lambeer_sim::commands::{KnownPlayer, Outcome, Reply, Word};
use lambeer_sim::history::Entry;
use lambeer_sim::host::fold_name;
use lambeer_sim::host::prelude::*;
use lambeer_sim::{ActorId, Setup, World};
use serde_json::json;

use super::arguments::{AddressOrPlayer, LengthAndReason, Origin, Terms};
use super::{change, edit, has_room, query};
use crate::admin::access::{Ban, Banned, now_s};
use crate::admin::{Access, ServerState};

pub(super) fn declare(setup: &mut Setup<Rc<ServerState>>) {
    let help = "Bans a player's key, whether or not they are online, for a time or for good.";
    setup.command(change("ban", help), (KnownPlayer, LengthAndReason), |state, world, (id, terms)| {
        let actor = &world.actors[id];
        let banned = Banned::Identity(actor.identity().ok_or("that is not a player")?);
        let ban = draft(world, banned, actor.name().to_owned(), terms);
        let ban = Ban { last_address: last_address(state, world, id), ..ban };
        apply_ban(state, world, ban, Some(id))
    });
    let help = "Bans an address, a range such as 192.0.2.0/24, or the address that a player last had.";
    setup.command(
        change("banip", help),
        (AddressOrPlayer, LengthAndReason),
        |state, world, (origin, terms)| {
            let player = if let Origin::Player(id) = origin { Some(id) } else { None };
            let ban = match origin {
                Origin::Typed(banned, name) => draft(world, banned, name, terms),
                Origin::Player(id) => {
                    let address = last_address(state, world, id).ok_or(
                        "that player's address is not kept (history.address_days); the log may have it",
                    )?;
                    draft(world, Banned::address(address), address.to_string(), terms)
                }
                Origin::Stranger(name, error) => {
                    let address = ban_named(&state.access.borrow(), &name).and_then(|ban| ban.last_address);
                    let address = address.ok_or(error)?;
                    draft(world, Banned::address(address), address.to_string(), terms)
                }
            };
            apply_ban(state, world, ban, player)
        },
    );
    let help = "Lifts a ban, by the name, address or range that `bans` shows, or by #id.";
    setup.command(change("unban", help), Word("WHO"), |state, world, who| unban(state, world, &who));
    setup.command(query("bans", "Lists the bans."), (), |state, world, ()| {
        let shows_addresses = world.may_show_addresses();
        let bans = state.access.borrow().bans.clone();
        let row = move |ban: &Arc<Ban>| {
            Reply::new(format!("{}  {} (by {})", ban.name, ban.notice(), ban.by), ban.json(shows_addresses))
        };
        Ok(Reply::deferred(move || Reply::list("bans", bans.iter().filter(|ban| ban.is_in_force()).map(row))))
    });
}

/// Returns where a player last joined from: in this run, as the history has it, or else before they were banned.
fn last_address(state: &ServerState, world: &World, id: ActorId) -> Option<IpAddr> {
    let from_ban = || state.access.borrow().ban_on(world.actors[id].identity(), None)?.last_address;
    let from_history = || state.historian().history.last_address(world.actors[id].identity()?);
    state.admission.borrow().last_address(id).or_else(from_history).or_else(from_ban)
}

fn draft(world: &World, banned: Banned, name: String, Terms { length, reason }: Terms) -> Ban {
    let by = world.caller().account.clone();
    Ban {
        banned,
        name,
        until: length.map(|length| now_s() + length.as_secs()),
        reason,
        by,
        last_address: None,
    }
}

fn apply_ban(state: &ServerState, world: &mut World, ban: Ban, player: Option<ActorId>) -> Outcome {
    let ban = Arc::new(ban);
    let reply = edit(state, |access| add(access, &ban, world.may_show_addresses()))?;
    record(world, &ban, player, &ban.terms());
    world.release_places(|key| ban.banned.covers(Some(key), None));
    for id in world.actors.active() {
        if ban.banned.covers(world.actors[id].identity(), world.address_of(id)) {
            world.kick(id, &ban.notice());
        }
    }
    Ok(reply)
}

/// Records a ban, or its end. The history keeps this for good, so it must not say which address.
fn record(world: &mut World, ban: &Ban, player: Option<ActorId>, what: &str) {
    let is_of_a_key = matches!(ban.banned, Banned::Identity(_));
    match player {
        Some(player) if is_of_a_key => world.record_sanction(player, what),
        Some(player) => world.record_sanction(player, &format!("{what}, by address")),
        None => {
            let admin = world.caller().account.clone();
            let who = if is_of_a_key { ban.name.as_str() } else { "An address" };
            world.record(Entry::new("sanction", format!("{who} was {what} (by {admin})")).with("by", admin));
        }
    }
}

/// A ban may replace one that ends sooner, but never lets anybody in earlier.
fn add(access: &mut Access, ban: &Arc<Ban>, shows_addresses: bool) -> Outcome {
    let mut text = format!("{} is {}", ban.name, ban.terms());
    let mut json = ban.json(shows_addresses);
    match access.bans.iter().find(|earlier| earlier.banned == ban.banned && earlier.is_in_force()) {
        Some(earlier) if ban.until.is_some_and(|until| earlier.lasts_beyond(until)) => {
            return Err(format!(
                "{} is already {} (by {}); to shorten that, `unban` first",
                ban.name,
                earlier.terms(),
                earlier.by
            ));
        }
        Some(earlier) => {
            text += &format!("\nbefore: {} (by {})", earlier.terms(), earlier.by);
            json["before"] = earlier.json(shows_addresses);
        }
        None if has_room(&access.bans).is_err() => {
            let now_s = now_s();
            access.bans.retain(|other| other.lasts_beyond(now_s));
            has_room(&access.bans)?;
        }
        None => {}
    }
    access.bans.retain(|earlier| earlier.banned != ban.banned);
    access.bans.push(ban.clone());
    Ok(Reply::new(text, json))
}

fn unban(state: &ServerState, world: &mut World, who: &str) -> Outcome {
    let id = world.actors.find(who);
    let exact = Banned::parse(who).or_else(|| world.actors[id?].identity().map(Banned::Identity));
    let address = who.parse().ok().or_else(|| last_address(state, world, id?));
    let shows_addresses = world.may_show_addresses();
    let on_address = |access: &Access, address| {
        let ban = access.ban_on(None, address)?;
        let banned = if shows_addresses { &ban.name } else { "an address" };
        Some(format!("the ban on {banned} still keeps that address out"))
    };
    edit(state, |access| {
        // A name may have changed hands, or outlived a wipe, so it is the last resort.
        let found = (access.bans.iter().find(|ban| Some(ban.banned) == exact && ban.is_in_force()))
            .or_else(|| ban_named(access, who));
        let Some(lifted) = found.cloned() else {
            let advice = on_address(access, address).unwrap_or_else(|| "`bans` lists who is".into());
            return Err(format!("`{who}` is not banned; {advice}"));
        };
        access.bans.retain(|ban| ban.banned != lifted.banned);
        let owner =
            if let Banned::Identity(key) = lifted.banned { world.actors.by_identity(key) } else { None };
        record(world, &lifted, owner, "unbanned");
        let caveat =
            on_address(access, address.or(lifted.last_address)).map(|caveat| format!(", but {caveat}"));
        let text = format!("{} is no longer banned{}", lifted.name, caveat.unwrap_or_default());
        Ok(Reply::new(text, json!({ "lifted": lifted.json(shows_addresses) })))
    })
}

/// Returns the ban in force that was given under a name.
fn ban_named<'a>(access: &'a Access, name: &str) -> Option<&'a Arc<Ban>> {
    let folded = fold_name(name);
    // Folding every name would hold up the tick.
    let is_named = |name: &str| match name.is_ascii() {
        true => name.eq_ignore_ascii_case(&folded),
        false => fold_name(name) == folded,
    };
    access.bans.iter().find(|ban| is_named(&ban.name) && ban.is_in_force())
}
