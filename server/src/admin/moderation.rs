//! The commands for bans and the allow list. Each replies once its change is on the disk.

use std::net::IpAddr;
use std::rc::Rc;
use std::time::Duration;

use lambeer_sim::commands::{
    Command, KnownPlayer, Optional, Outcome, Params, Reply, Rest, Role, Span, Word, Words,
};
use lambeer_sim::{ActorId, Setup, World, fold_name};
use serde_json::json;

use super::access::{Allowed, Ban, Banned, Lists, MAX_ENTRIES, now_s};
use super::{Status, Wanted};

/// A hundred years of 365¼ days, which is how durations are read and shown.
const LONGEST_BAN: Duration = Duration::from_secs(36_525 * 24 * 60 * 60);
const MAX_TEXT_BYTES: usize = 200;

pub(super) fn declare(setup: &mut Setup<Rc<Status>>) {
    let change = |name, help| Command::change(name, help).needs(Role::Moderator);
    let query = |name, help| Command::query(name, help).needs(Role::Moderator);
    let terms = || (Term, Optional(Rest("reason")));
    let help = "Bans a player's key, whether or not they are online, for a time or for good.";
    setup.command(change("ban", help), (KnownPlayer, terms()), |status, world, (id, (term, reason))| {
        let identity = world.actors[id].identity().ok_or("that is not a player")?;
        let name = world.actors[id].name().to_owned();
        ban(status, world, Banned::Identity(identity), name, term, reason)
    });
    let help = "Bans an address, or that of a player who is online.";
    setup.command(change("banip", help), (Address, terms()), |status, world, (address, (term, reason))| {
        ban(status, world, Banned::address(address), address.to_string(), term, reason)
    });
    setup.command(
        change("unban", "Lifts a ban, by the name or address that `bans` shows, or by #id."),
        Word("WHO"),
        |status, world, who| unban(status, world, &who),
    );
    setup.command(query("bans", "Lists the bans."), (), |status, _, ()| {
        let row =
            |ban: &Ban| Reply::new(format!("{}  {} (by {})", ban.name, ban.notice(), ban.by), json!(ban));
        Ok(Reply::list(
            "bans",
            status.access.borrow().lists.bans.iter().filter(|ban| ban.is_in_force()).map(row),
        ))
    });
    let help = "Puts a player on the allow list. They need not have joined yet.";
    setup.command(change("allow add", help), Word("NAME"), |status, world, name| {
        allow(status, world, &name, true)
    });
    setup.command(change("allow remove", "Takes a player off it."), Word("NAME"), |status, world, name| {
        allow(status, world, &name, false)
    });
    setup.command(query("allow list", "Shows the allow list."), (), |status, _, ()| {
        Ok(Reply::list(
            "players",
            status.access.borrow().lists.allowed.iter().map(|entry| Reply::new(&entry.name, json!(entry))),
        ))
    });
}

/// How long a ban lasts. A word that starts with a digit must be that, or `7` would ban for good.
struct Term;

impl Params for Term {
    type Value = Option<Duration>;

    fn usage(&self) -> String {
        "[7d]".into()
    }

    fn take(&self, words: &mut Words, world: &World) -> Result<Self::Value, String> {
        let is_given = words.peek().is_some_and(|word| word.starts_with(|c: char| c.is_ascii_digit()));
        match is_given.then(|| Span(LONGEST_BAN).take(words, world)).transpose()? {
            Some(term) if term.as_secs() == 0 => Err("a ban lasts a second at least".into()),
            term => Ok(term),
        }
    }
}

/// An address, or a player who is online from one.
struct Address;

impl Params for Address {
    type Value = IpAddr;

    fn usage(&self) -> String {
        "ADDRESS|PLAYER".into()
    }

    fn take(&self, words: &mut Words, world: &World) -> Result<IpAddr, String> {
        match words.peek().and_then(|word| word.parse().ok()) {
            Some(address) => words.take("ADDRESS").map(|_| address),
            None => world
                .address_of(KnownPlayer.take(words, world)?)
                .ok_or("that player is offline, so has no address".into()),
        }
    }
}

fn ban(
    status: &Status,
    world: &mut World,
    banned: Banned,
    name: String,
    term: Option<Duration>,
    reason: Option<String>,
) -> Outcome {
    if reason.as_ref().is_some_and(|reason| reason.len() > MAX_TEXT_BYTES) {
        return Err(format!("a reason may be {MAX_TEXT_BYTES} bytes at most"));
    }
    let ban = Ban {
        banned,
        name,
        until: term.map(|term| now_s() + term.as_secs()),
        reason,
        by: status.accounts.get(status.account.get()).name.clone(),
    };
    let reply = Reply::new(format!("{} is {}", ban.name, ban.notice()), json!(ban));
    let reply = edit(status, reply, |lists| {
        lists.bans.retain(|earlier| earlier.banned != banned);
        has_room(&lists.bans).map(|()| lists.bans.push(ban.clone()))
    })?;
    for id in world.actors.active() {
        let guises =
            [world.actors[id].identity().map(Banned::Identity), world.address_of(id).map(Banned::address)];
        if guises.contains(&Some(banned)) {
            world.kick(id, &ban.notice());
        }
    }
    Ok(reply)
}

fn unban(status: &Status, world: &World, who: &str) -> Outcome {
    let exact = who
        .parse()
        .ok()
        .map(Banned::address)
        .or_else(|| Some(Banned::Identity(world.actors[player(world, who)?].identity()?)));
    let bans = status.access.borrow().lists.bans.clone();
    // A name may have changed hands, or outlived a wipe, so it is the last resort.
    let lifted = (bans.iter().find(|ban| Some(ban.banned) == exact))
        .or_else(|| bans.iter().find(|ban| fold_name(&ban.name) == fold_name(who)))
        .filter(|ban| ban.is_in_force())
        .ok_or_else(|| format!("`{who}` is not banned; `bans` lists who is"))?;
    edit(
        status,
        Reply::new(format!("{} is no longer banned", lifted.name), json!({ "lifted": lifted })),
        |lists| {
            lists.bans.retain(|ban| ban.banned != lifted.banned);
            Ok(())
        },
    )
}

fn allow(status: &Status, world: &World, who: &str, allowed: bool) -> Outcome {
    let known = player(world, who).map(|id| &world.actors[id]);
    if known.is_none() && (who.starts_with(['#', '@']) || who.is_empty() || who.len() > MAX_TEXT_BYTES) {
        return Err(format!("`{who}` is neither a player nor a name"));
    }
    let entry = Allowed {
        name: known.map_or(who, |actor| actor.name()).to_owned(),
        identity: known.and_then(|actor| actor.identity()),
    };
    let is_same = |other: &Allowed| {
        fold_name(&other.name) == fold_name(&entry.name)
            || (other.identity.is_some() && other.identity == entry.identity)
    };
    let before = status.access.borrow().lists.allowed.iter().any(is_same);
    edit(
        status,
        Reply::changed("allowed", before, allowed).about(&entry.name, json!({ "name": entry.name })),
        |lists| {
            lists.allowed.retain(|other| !is_same(other));
            if allowed {
                has_room(&lists.allowed).map(|()| lists.allowed.push(entry.clone()))
            } else {
                Ok(())
            }
        },
    )
}

fn player(world: &World, who: &str) -> Option<ActorId> {
    let by_id = who.strip_prefix('#').and_then(|id| id.parse().ok()).map(ActorId);
    by_id
        .filter(|id| world.actors.get(*id).is_some_and(|actor| actor.identity().is_some()))
        .or_else(|| world.actors.by_name(who))
}

fn has_room<T>(list: &[T]) -> Result<(), String> {
    if list.len() < MAX_ENTRIES { Ok(()) } else { Err(format!("the list has {MAX_ENTRIES} entries already")) }
}

fn edit(status: &Status, reply: Reply, edit: impl FnOnce(&mut Lists) -> Result<(), String>) -> Outcome {
    let mut access = status.access.borrow_mut();
    edit(&mut access.lists)?;
    status.wanted.set(Some(Wanted::Write(access.save())));
    Ok(reply
        .or_meanwhile(Reply::new("in force, and still being written to the disk", json!({ "saved": false }))))
}
