//! What is known of a player beyond their character: `whois`, `addresses`, `note` and `erase`.

use std::collections::BTreeSet;
use std::net::IpAddr;
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use lambeer_history::{Profile, Session, Sighting};
use lambeer_sim::commands::{Command, KnownPlayer, Outcome, Params, Reply, Rest, Role, Word, Words};
use lambeer_sim::events::Forgetting;
use lambeer_sim::history::archive::{Person, Record, show_time};
use lambeer_sim::history::{Entry, EntryKind};
use lambeer_sim::host::prelude::*;
use lambeer_sim::{ActorId, Identity, Setup, World};
use serde_json::{Value, json};

use super::ServerState;

const MAX_NOTE_BYTES: usize = 200;

/// How many of each list `whois` shows, so that its reply fits a page. It says where the rest are.
const MAX_SHOWN: usize = 5;

pub(super) fn declare(setup: &mut Setup<Rc<ServerState>>) {
    let help = "Shows a player's names, addresses, sessions, sanctions and notes, and other keys at their addresses.";
    setup.player_command(Command::query("whois", help).even_offline().giving_way(), (), whois);
    let help = "Lists who has joined from an address, or from any of a player's. A role without it is not shown them elsewhere.";
    setup.command(
        Command::query("addresses", help).needs(Role::Moderator).giving_way(),
        AddressOrPlayer,
        addresses,
    );
    let help = "Writes a note about a player, for other admins to see in `whois`.";
    setup.command(
        Command::change("note", help).needs(Role::Moderator).giving_way(),
        (KnownPlayer, Rest("TEXT")),
        note,
    );
    let help = "Erases a key's addresses, names and play time from the history, even if this world does not know it.";
    setup.command(Command::change("erase", help).giving_way(), Word("KEY"), |state, world, key| {
        let key = hex::FromHex::from_hex(&key).map(Identity);
        erase(
            state,
            world,
            key.map_err(|_| "KEY is the 64 digits that `whois` or `addresses --json` shows")?,
        );
        Ok(Reply::new("erased whatever was known of that key", json!({ "erased": true })))
    });
    setup.history_kind(
        EntryKind::new("note", "An admin wrote a note about a player.").lasting().shown_with("note"),
    );
    setup.on(|state, world, forgetting: &Forgetting| {
        if let Some(key) = world.actors[forgetting.actor].identity() {
            erase(state, world, key);
        }
    });
}

fn erase(state: &ServerState, world: &World, key: Identity) {
    if let Some(player) = world.actors.by_identity(key) {
        state.admission.borrow().forget_address(player);
    }
    state.historian().history.forget(key);
    state.historian().write_soon();
    state.access.borrow_mut().forget_address(key);
}

fn note(_: &Rc<ServerState>, world: &mut World, (id, note): (ActorId, String)) -> Outcome {
    if note.len() > MAX_NOTE_BYTES {
        return Err(format!("a note may be {MAX_NOTE_BYTES} bytes at most"));
    }
    let admin = world.caller().account.clone();
    let text = format!("{}: {note} (by {admin})", world.name_of(id));
    world.record(Entry::new("note", text).player(id).with("by", admin));
    Ok(Reply::new("noted", json!({ "note": note })).about_player(&world.actors[id]))
}

/// What the world's thread knows of a player, and what the caller may see.
struct Subject {
    key: Identity,
    names: Vec<String>,
    is_online: bool,
    /// The terms of the ban that keeps them out.
    ban: Option<String>,
    shows_sanctions: bool,
    shows_notes: bool,
    shows_addresses: bool,
}

fn whois(state: &Rc<ServerState>, world: &mut World, id: ActorId, (): ()) -> Outcome {
    let key = world.actors[id].identity().ok_or("is not a player")?;
    let history = state.historian().history.clone();
    let shows_sanctions = world.caller().may_run_named(world, "bans");
    let ban = state.access.borrow().ban_on(Some(key), history.last_address(key)).map(|ban| ban.terms());
    let subject = Subject {
        key,
        names: world.actors.names_of(id).iter().rev().cloned().collect(),
        is_online: world.actors.is_active(id),
        ban: ban.filter(|_| shows_sanctions),
        shows_sanctions,
        shows_notes: world.caller().may_run_named(world, "note"),
        shows_addresses: world.may_show_addresses(),
    };
    Ok(Reply::deferred(move || {
        let sightings = if subject.shows_addresses { history.sightings_around(key) } else { Ok(Vec::new()) };
        let shown = history.profile(key).and_then(|profile| Ok(subject.show(&profile, &sightings?)));
        shown.unwrap_or_else(Reply::failed)
    }))
}

impl Subject {
    fn show(&self, profile: &Profile, sightings: &[Sighting]) -> Reply {
        let mut seen = BTreeSet::new();
        let names: Vec<_> =
            self.names.iter().chain(&profile.names).filter(|name| seen.insert(*name)).take(12).collect();
        let play_time = Duration::from_secs(profile.play_time.as_secs());
        let time =
            |time: Option<SystemTime>| time.map_or("never, as far as the history goes".into(), show_time);
        let json = json!({
            "identity": self.key,
            "online": self.is_online,
            "names": names,
            "first_seen": profile.first_seen.map(show_time),
            "last_seen": profile.last_seen.map(show_time),
            "joins": profile.joins,
            "play_time_s": play_time.as_secs(),
            "ban": self.ban,
        });
        let mut lines = vec![
            format!("key         {}", hex::encode(self.key.0)),
            format!(
                "names       {}",
                names.iter().map(|name| format!("\"{name}\"")).collect::<Vec<_>>().join(", ")
            ),
            format!("first seen  {}", time(profile.first_seen)),
            format!(
                "last seen   {}",
                if self.is_online { "online now".into() } else { time(profile.last_seen) }
            ),
            format!(
                "play time   {}, over {}",
                humantime::format_duration(play_time),
                count_joins(profile.joins)
            ),
        ];
        lines.extend(self.ban.iter().map(|ban| format!("now         {ban}")));

        let lasting =
            |kind| profile.lasting.iter().filter(move |record| record.kind == kind).map(show_record);
        let own = sightings.iter().filter(|sighting| sighting.person.key == self.key);
        let mut keys = BTreeSet::from([self.key.0]);
        let others = sightings.iter().filter(|sighting| keys.insert(sighting.person.key.0));
        let mut page = Page { lines, json };
        page.add("sessions", Some(profile.sessions.iter().map(show_session)), "history kind join");
        page.add("sanctions", self.shows_sanctions.then(|| lasting("sanction")), "history kind sanction");
        page.add("notes", self.shows_notes.then(|| lasting("note")), "history kind note");
        page.add("addresses", self.shows_addresses.then(|| own.map(show_address)), "addresses");
        page.add("other_keys", self.shows_addresses.then(|| others.map(show_other_key)), "addresses");
        Reply::new(page.lines.join("\n"), page.json)
    }
}

/// The reply of `whois`, in both its forms.
struct Page {
    lines: Vec<String>,
    json: Value,
}

impl Page {
    /// Adds the first few of a list, and names the `command` that has the rest. A list that the caller may not see is
    /// `None`, and becomes null, which is not the same as empty.
    fn add(&mut self, key: &str, rows: Option<impl Iterator<Item = (String, Value)>>, command: &str) {
        let Some(mut rows) = rows else {
            self.json[key] = Value::Null;
            return;
        };
        let (texts, objects): (Vec<_>, Vec<_>) = rows.by_ref().take(MAX_SHOWN).unzip();
        let more = rows.count();
        self.json[key] = objects.into();
        self.json["more"][key] = more.into();
        self.lines.extend((!texts.is_empty()).then(|| key.replace('_', " ")));
        self.lines.extend(texts.iter().map(|text| format!("  {text}")));
        self.lines.extend((more > 0).then(|| format!("  and {more} more, which `{command} PLAYER` lists")));
    }
}

fn show_record(record: &Record) -> (String, Value) {
    (
        format!("{}  {}", record.when(), record.text),
        json!({ "at": record.at.map(show_time), "text": record.text }),
    )
}

fn show_session(session: &Session) -> (String, Value) {
    let length = session.left.map(|left| left.duration_since(session.joined).unwrap_or_default().as_secs());
    let lasted =
        length.map(|seconds| format!("for {}", humantime::format_duration(Duration::from_secs(seconds))));
    let joined = show_time(session.joined);
    let json = json!({ "joined": joined, "left": session.left.map(show_time), "length_s": length });
    (format!("{joined}  {}", lasted.as_deref().unwrap_or("until now")), json)
}

fn show_address(Sighting { address, last_seen, joins, .. }: &Sighting) -> (String, Value) {
    let last_seen = show_time(*last_seen);
    (
        format!("{address}  {}, the last at {last_seen}", count_joins(*joins)),
        json!({ "address": address, "joins": joins, "last_seen": last_seen }),
    )
}

fn show_other_key(Sighting { person, address, .. }: &Sighting) -> (String, Value) {
    (
        format!("{}  at {address}", name_of(person)),
        json!({ "id": person.id, "name": person.name, "address": address }),
    )
}

fn count_joins(joins: u32) -> String {
    if joins == 1 { "1 join".into() } else { format!("{joins} joins") }
}

fn name_of(person: &Person) -> String {
    let id = person.id.map_or("not in this world".into(), |id| id.to_string());
    format!("{} ({id})", person.name)
}

/// The argument of `addresses`. An address is never taken for a name.
struct AddressOrPlayer;

#[derive(Clone, Copy)]
enum Source {
    Address(IpAddr),
    Key(Identity),
}

impl Params for AddressOrPlayer {
    type Value = Source;

    fn usage(&self) -> String {
        "ADDRESS|PLAYER".into()
    }

    fn take(&self, words: &mut Words, world: &World) -> Result<Source, String> {
        match words.peek().and_then(|word| word.parse::<IpAddr>().ok()) {
            Some(address) => words.take("ADDRESS").map(|_| Source::Address(address.to_canonical())),
            None => world.actors[KnownPlayer.take(words, world)?]
                .identity()
                .map(Source::Key)
                .ok_or("that is not a player".into()),
        }
    }
}

fn addresses(state: &Rc<ServerState>, _: &mut World, source: Source) -> Outcome {
    let history = state.historian().history.clone();
    let row = |Sighting { person, address, first_seen, last_seen, joins }: Sighting| {
        let [first_seen, last_seen] = [first_seen, last_seen].map(show_time);
        Reply::new(
            format!(
                "{address}  {}  {}, from {first_seen} to {last_seen}",
                name_of(&person),
                count_joins(joins)
            ),
            json!({
                "address": address,
                "id": person.id,
                "name": person.name,
                "identity": person.key,
                "joins": joins,
                "first_seen": first_seen,
                "last_seen": last_seen,
            }),
        )
    };
    Ok(Reply::deferred(move || {
        let found = match source {
            Source::Address(address) => history.sightings_at(address),
            Source::Key(key) => history.sightings_around(key),
        };
        found.map_or_else(Reply::failed, |sightings| Reply::list("addresses", sightings.into_iter().map(row)))
    }))
}
