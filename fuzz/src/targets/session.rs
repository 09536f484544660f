//! What a server sends, into a client's session.

use std::cmp::Reverse;
use std::net::Ipv4Addr;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use lambeer_client::view::{self, Scope, View};
use lambeer_client::{Input, MapCache, Session, Vec2};
use lambeer_sim::host::prelude::*;
use lambeer_sim::host::{ClientSink, SessionId};
use lambeer_sim::messages::{Described, Features, Hello, MapRequest};
use lambeer_sim::{CloseCode, Game, Identity};
use lambeer_wire::{Codec, Core};

use super::{Target, framed, scene, script, steps, tamper};

pub(super) const TARGET: Target = Target { name: "session", run, seeds };

const DATAGRAM: u8 = 0;
const STREAM: u8 = 1;
const MAP: u8 = 2;
/// Gives the session all that a real server sends to a player who joins.
const JOIN: u8 = 3;
/// Sends a description again with some of its values changed. Its first byte says which.
const REDESCRIBE: u8 = 4;
/// Gives it all that followed the joining.
const REPLAY: u8 = 5;
const KINDS_OF_STEP: u8 = 6;

const BOB: SessionId = SessionId(1);

/// What was sent to Bob, as steps.
#[derive(Default)]
struct Recording(Vec<(u8, Vec<u8>)>);

impl ClientSink for Recording {
    fn datagram(&mut self, to: SessionId, bytes: &[u8]) {
        self.0.extend((to == BOB).then(|| (DATAGRAM, bytes.to_vec())));
    }

    fn reliable(&mut self, to: SessionId, bytes: &[u8]) {
        self.0.extend((to == BOB).then(|| (STREAM, bytes.to_vec())));
    }

    fn bulk(&mut self, _: SessionId, bytes: &Arc<[u8]>) {
        self.0.push((MAP, bytes.to_vec()));
    }

    fn close(&mut self, _: SessionId, _: CloseCode, _: &str) {}
}

/// Bob's joining, and then what followed each of some commands.
static RECORDINGS: LazyLock<Vec<Recording>> = LazyLock::new(|| {
    let mut game = Game::new(scene::blueprint()).unwrap();
    let mut joining = Recording::default();
    for (id, name) in [(0, "Alice"), (1, "Bob")] {
        game.connect(SessionId(id), Identity([id as u8; 32]), Ipv4Addr::LOCALHOST.into());
        let hello = Hello { name: name.into(), ..Hello::default() };
        let names = [Features::DESCRIPTIONS, Features::STRUCTURES, Features::RECKONING];
        let features = Features { names: names.map(String::from).into() };
        let watch =
            Described { topic: "watch".into(), json: r#"{"things": [1, 2], "inventory": true}"#.into() };
        game.read_stream(
            SessionId(id),
            &[framed(&hello), framed(&features), framed(&watch)].concat(),
            &mut joining,
        );
    }
    game.frame(&mut joining);
    game.read_stream(BOB, &framed(&MapRequest {}), &mut joining);
    let others =
        ["Survival Bleed Bob", "Rain 1", "Activity travel 9 9 Bob", "Activity scout Bob", "Kill Alice"];
    let after = scene::PROPS.into_iter().chain(scene::SETS.concat()).chain(others).map(|line| {
        let mut recording = Recording::default();
        game.command(line, &mut recording);
        (0..2).for_each(|_| game.frame(&mut recording));
        recording
    });
    [joining].into_iter().chain(after).collect()
});

/// The longest description of each topic in the recordings.
static DESCRIPTIONS: LazyLock<Vec<Described>> = LazyLock::new(|| {
    let stream = RECORDINGS.iter().flat_map(|it| &it.0).filter(|(step, _)| *step == STREAM);
    let messages = stream.flat_map(|(_, bytes)| lambeer_wire::framing::frames(bytes).flatten());
    let described = messages.filter(|(kind, _)| *kind == Described::KIND);
    let mut all = Vec::from_iter(described.map(|(_, archive)| Described::decode(archive).unwrap()));
    all.sort_by_key(|it| (it.topic.clone(), Reverse(it.json.len())));
    all.dedup_by(|a, b| a.topic == b.topic);
    all
});

fn run(input: &[u8]) -> bool {
    let mut session = Session::new("Bob", MapCache::default());
    let mut now = Instant::now();
    session.set_input(Input { forward: 127, ..Input::default() });
    steps(input).take(32).all(|(step, bytes)| {
        // The rest of the byte is the time since the last step.
        now += Duration::from_millis(u64::from(step / KINDS_OF_STEP).pow(2) + 33);
        let is_read = feed(&mut session, now, step % KINDS_OF_STEP, bytes);
        if is_read {
            draw(&mut session, now);
        }
        is_read
    })
}

fn feed(session: &mut Session, now: Instant, step: u8, bytes: &[u8]) -> bool {
    match step {
        DATAGRAM => session.read_datagram(now, bytes).is_ok(),
        STREAM => session.read_stream(bytes).is_ok(),
        MAP => session.read_map(bytes, true).is_ok(),
        REDESCRIBE => {
            let Some((which, changes)) = bytes.split_first() else { return false };
            let Described { topic, json } = &DESCRIPTIONS[usize::from(*which) % DESCRIPTIONS.len()];
            let mut json = json.parse().unwrap();
            changes.as_chunks().0.iter().take(8).for_each(|it| _ = tamper::change(&mut json, *it));
            session.read_stream(&framed(&Described { topic: topic.clone(), json: json.to_string() })).is_ok()
        }
        REPLAY => {
            RECORDINGS[1..].iter().flat_map(|it| &it.0).all(|(step, bytes)| feed(session, now, *step, bytes))
        }
        _ => RECORDINGS[0].0.iter().all(|(step, bytes)| feed(session, now, *step, bytes)),
    }
}

/// Asks what a game asks on each of its frames.
fn draw(session: &mut Session, now: Instant) {
    session.tick(now);
    let mut front_end = View::default();
    front_end.watch(session, Scope::Everything);
    while front_end.next_event(session).is_some() {}
    std::hint::black_box((
        view::player(session, now),
        view::bodies(session, now),
        view::things(session, now),
    ));
    std::hint::black_box((view::inventory(session), view::recipes(session), view::item_kinds(session)));
    std::hint::black_box((view::effects(session), view::world(session), session.time_ms()));
    for (id, _) in view::structures_near(session, 100.0) {
        std::hint::black_box(view::structure(session, id));
    }
    for kind in view::piece_kinds(session) {
        std::hint::black_box(view::preview(session, &kind.id, Vec2::new(20.0, 0.0), 0.0, now));
    }
    std::hint::black_box((view::grades(session), view::panel(session)));
    let inventory = session.mirror().inventory();
    std::hint::black_box((
        session.next_tick_at(),
        session.position(now),
        session.others(now).last(),
        session.nearest_thing(|_, _| true),
        inventory.carried().chain(inventory.loot()).filter(|item| inventory.is_loaded(item)).count(),
    ));
}

fn seeds() -> Vec<Vec<u8>> {
    let joined = |steps: &[(u8, Vec<u8>)]| script([(JOIN, vec![])].into_iter().chain(steps.iter().cloned()));
    let mut seeds: Vec<_> = RECORDINGS[1..].iter().map(|recording| joined(&recording.0)).collect();
    // Each description, and then all that happened, which is drawn by it.
    for which in 0..DESCRIPTIONS.len() as u8 {
        seeds.push(joined(&[(REDESCRIBE, vec![which]), (REPLAY, vec![])]));
    }
    // Each message of the joining by itself, with a snapshot to act on it. The first is the welcome.
    let stream = RECORDINGS[0].0.iter().filter(|(step, _)| *step == STREAM);
    let messages = stream.flat_map(|(_, bytes)| lambeer_wire::framing::frames(bytes).flatten());
    let snapshot = RECORDINGS[1].0.iter().find(|(step, _)| *step == DATAGRAM).expect("a frame ran");
    for (index, (kind, archive)) in messages.enumerate().filter(|(_, (_, archive))| archive.len() < 3000) {
        let mut message = Vec::new();
        lambeer_wire::framing::write_archive(kind, archive, &mut message);
        let steps = [(STREAM, message), snapshot.clone()];
        seeds.push(if index == 0 { script(steps) } else { joined(&steps) });
    }
    seeds
}
