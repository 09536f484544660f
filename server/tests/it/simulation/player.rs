//! A player, who does anything at random, and joins again whenever the connection is lost.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use lambeer_client::descriptions::Target;
use lambeer_client::fleet::Fleet;
use lambeer_client::messages::{
    Craft, Destination, Hand, Handle, Impact, Interact, MoveItem, Pick, Respawn, Say, Slot, Strike, UseItem,
    Work,
};
use lambeer_client::view::{self, Scope, View};
use lambeer_client::{
    ActionError, Aim, Cause, CloseCode, Gait, Identity, Input, MapCache, Session, Stance, Update, Vec3,
};
use lambeer_transport::{Conditions, Driver, MemoryLink, Network, Options};
use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::cable::Cable;
use super::server::{self, Server};
use super::{Happened, building, homestead, motoring};

const KIT: &[(&str, u32)] = &[
    ("Backpack", 1),
    ("Pistol", 1),
    ("Knife", 1),
    ("Cloth", 4),
    ("Scrap", 3),
    ("Hammer", 1),
    ("Wood", 4),
    ("CodeLock", 1),
    ("TimedCharge", 1),
    ("Shovel", 1),
    ("FishingRod", 1),
    ("PotatoSeed", 2),
    ("Splint", 1),
];

/// The server gives up a handshake after this, without a word.
const HANDSHAKE_LIMIT: Duration = Duration::from_secs(5);

/// It closes a connection whose hello has not come in this time.
const HELLO_LIMIT: Duration = Duration::from_secs(10);

/// It forgets a client that it has not heard for this long. QUIC doubles its wait after each lost retry, so two short
/// partitions can silence a client for that long while it still hears the server.
const SILENCE_LIMIT: Duration = Duration::from_secs(10);

pub(super) struct Player {
    pub(super) name: &'static str,
    pub(super) is_playing: bool,
    number: u8,
    network: Network,
    maps: MapCache,
    conditions: Conditions,
    /// How many addresses they have had.
    addresses: u8,
    fleet: Option<Fleet<Cable, ()>>,
    /// When they start their client, in place of any that is running.
    joins_at: Option<Instant>,
    /// When the running client started, until it is in the game.
    joining_since: Option<Instant>,
    /// Whether the running client's server has crashed.
    is_orphan: bool,
    /// Whether it has been kicked. The word of that can be lost, and then it is only forgotten.
    pub(super) is_kicked: bool,
    acts_at: Instant,
}

impl Player {
    pub(super) fn new(
        number: u8,
        name: &'static str,
        network: &Network,
        maps: &MapCache,
        now: Instant,
    ) -> Self {
        Self {
            name,
            is_playing: true,
            number,
            network: network.clone(),
            maps: maps.clone(),
            conditions: Conditions::default(),
            addresses: 0,
            fleet: None,
            joins_at: Some(now),
            joining_since: None,
            is_orphan: false,
            is_kicked: false,
            acts_at: now,
        }
    }

    pub(super) fn set_conditions(&mut self, conditions: Conditions) {
        self.conditions = conditions;
        if let Some(fleet) = &mut self.fleet {
            fleet.driver.link_mut().impaired.set_conditions(conditions);
        }
    }

    /// Cuts what comes in, what goes out, or both.
    pub(super) fn cut(&mut self, until: Instant, ways: [bool; 2]) {
        if let Some(fleet) = &self.fleet {
            fleet.driver.link().plug.borrow_mut().cut_until = ways.map(|is_cut| is_cut.then_some(until));
        }
    }

    pub(super) fn change_address(&mut self) {
        // QUIC does not allow it during the handshake.
        if self.session().is_some() {
            let link = self.new_link();
            self.fleet.as_ref().unwrap().driver.link().plug.borrow_mut().move_to(link);
        }
    }

    /// Leaves, with a word or without.
    pub(super) fn go(&mut self, now: Instant, says_goodbye: bool, back_at: Instant, happened: &mut Happened) {
        let Some(mut fleet) = self.fleet.take() else { return };
        if let Some(peer) = fleet.members.keys().copied().next().filter(|_| says_goodbye) {
            fleet.leave(now, peer);
            fleet.driver.flush(now);
        }
        self.joins_at = Some(back_at);
        happened.insert(if says_goodbye { "goodbye" } else { "vanishing" }.into());
    }

    /// Their client goes on talking to a server that does not know it, until they give up.
    pub(super) fn orphan(&mut self, gives_up_at: Instant) {
        self.is_orphan = true;
        self.joins_at = Some(gives_up_at);
    }

    /// Returns their session, once it is in the game and has nothing more to send.
    pub(super) fn settled(&self) -> Option<&Session> {
        self.session().filter(|session| !self.is_orphan && session.is_idle() && !session.input().is_moving())
    }

    fn session(&self) -> Option<&Session> {
        Some(&self.fleet.as_ref()?.members.values().next()?.session).filter(|session| session.is_ready())
    }

    fn new_link(&mut self) -> MemoryLink {
        self.addresses += 1;
        // Every other one is only a new port.
        self.network
            .link(SocketAddr::from(([127, 1, self.number, self.addresses / 2 + 1], self.addresses.into())))
    }

    fn join(&mut self, now: Instant, rng: &mut StdRng) {
        let mut options = Options::default();
        options.seed = Some(rng.random());
        let cable = Cable::new(self.new_link(), self.conditions, rng.random());
        let mut fleet = Fleet::new(Driver::client(cable, options), self.maps.clone());
        fleet.join(now, server::ADDRESS, self.name, &Identity::from_seed(self.number.into()), ()).unwrap();
        self.fleet = Some(fleet);
        self.is_orphan = false;
        self.is_kicked = false;
        self.joining_since = Some(now);
    }

    pub(super) fn step(
        &mut self,
        now: Instant,
        server: &mut Server,
        rng: &mut StdRng,
        happened: &mut Happened,
    ) {
        if self.joins_at.take_if(|at| now >= *at).is_some() {
            self.join(now, rng);
        }
        let (Some(fleet), name) = (&mut self.fleet, self.name) else { return };
        fleet.receive(now, |member, _| {
            if !self.is_orphan {
                server.watch.check_snapshot(member.session.mirror());
            }
        });
        if let Some((_, cause)) = fleet.ended.pop() {
            let joining_for = self.joining_since.map_or(Duration::ZERO, |since| now - since);
            let was_silent = fleet.driver.link().plug.borrow().longest_silence >= SILENCE_LIMIT;
            let is_explained = match cause {
                Cause::TimedOut => true,
                Cause::Closed { code, .. } if code == CloseCode::Silent as u32 => joining_for >= HELLO_LIMIT,
                Cause::Closed { code, .. } => self.is_kicked && code == CloseCode::Kicked as u32,
                Cause::Forgotten => self.is_kicked || joining_for >= HANDSHAKE_LIMIT || was_silent,
                _ => false,
            };
            assert!(is_explained || self.is_orphan, "{name} was cut off: {cause}");
            return self.joins_at = Some(now);
        }
        if let Some(session) = fleet.members.values_mut().next().map(|member| &mut member.session) {
            while let Some(update) = session.next_update() {
                match update {
                    Update::Foreign { actor } => panic!("{name} was sent the owner state of #{actor}"),
                    Update::Joined { .. } | Update::Respawned => {
                        self.joining_since = None;
                        equip(server, now, name);
                    }
                    Update::Died => drop(happened.insert("death".into())),
                    Update::Event(event) if event.read::<Impact>().is_some_and(|impact| impact.flesh) => {
                        happened.insert("wound".into());
                    }
                    _ => {}
                }
            }
            // Working out verbs is not in the journal, so a replay would differ if it changed the world.
            View::default().watch(session, Scope::Everything);
            if !self.is_playing {
                session.set_input(Input::default());
                // A bird sees things that its player is far from, and may fly for longer than the calm lasts.
                if session.mirror().activities().iter().any(|id| id == "scout") && session.is_idle() {
                    session.act(&Pick { id: "idle".into(), to: None }).ok();
                }
            } else if session.is_ready() && now >= self.acts_at {
                let pause_ms = match rng.random_range(0..13) {
                    _ if homestead::can_revive(session, now) => {
                        homestead::help_out(session, now, rng).unwrap_or(Ok(0))
                    }
                    3.. if let Some(vehicle) = motoring::vehicle_in_reach(session, now) => {
                        motoring::act(session, vehicle, rng)
                    }
                    10 => homestead::act(session, rng),
                    11.. => homestead::help_out(session, now, rng).unwrap_or(Ok(0)),
                    0 => do_a_verb(session, now, rng, happened),
                    1 | 2 => building::act(session, now, rng),
                    3..8 if building::is_at_a_fixture(session, now) => building::act(session, now, rng),
                    _ => act(session, server.stage.center, now, rng),
                };
                // In a partition, too many actions may be waiting.
                self.acts_at = now + Duration::from_millis(pause_ms.unwrap_or(500));
            }
        }
        fleet.send(now, |_| {});
        fleet.driver.link().report(happened);
    }
}

fn equip(server: &mut Server, now: Instant, name: &str) {
    // The island's spawns are all along its shore.
    if server.stage.is_island {
        server.command(now, &format!("Teleport {} {name}", server.stage.place(0, 0)));
    }
    KIT.iter().for_each(|(kind, count)| server.give(now, name, kind, *count));
    server.command(now, &format!("SetStat Sleep 40 {name}"));
    for thing in ["bed", "crate"] {
        server.command(now, &format!("Spawn {thing} {name}"));
    }
}

/// Does any verb that the server says would work, whichever module offers it.
fn do_a_verb(
    session: &mut Session,
    now: Instant,
    rng: &mut StdRng,
    happened: &mut Happened,
) -> Result<u64, ActionError> {
    let things = view::things(session, now).into_iter().map(|thing| Target::Thing(thing.id));
    let items = session.mirror().inventory().carried().map(|item| Target::Item(item.id));
    let offers = things.chain(items).flat_map(|target| session.mirror().verbs(target));
    if let Some(offer) = offers.filter(|offer| offer.refusal.is_none()).choose(rng).cloned() {
        session.invoke(&offer)?;
        happened.insert("offered verb".into());
    }
    Ok(100)
}

/// Does one thing, which may well be refused. Returns how many milliseconds to leave for it.
fn act(session: &mut Session, center: Vec3, now: Instant, rng: &mut StdRng) -> Result<u64, ActionError> {
    if !session.mirror().is_alive() {
        return session.act(&Respawn {}).map(|()| 300);
    }
    let inventory = session.mirror().inventory();
    let here = session.motion().map_or(Vec3::ZERO, |it| it.position);
    let any = |kinds: &[&str], rng: &mut StdRng| {
        kinds.iter().flat_map(|kind| inventory.all_of(kind)).choose(rng).map_or(0, |item| item.id)
    };
    let weapon = any(&["Pistol", "Knife"], rng);
    let stack = any(&["Scrap", "Cloth", "Water"], rng);
    let kind = inventory.carried().find(|it| it.id == stack).map(|it| it.kind);
    let twin = inventory.carried().find(|it| Some(it.kind) == kind && it.id != stack).map(|it| it.id);
    let is_armed = inventory.slot(Slot::RightHand).is_some();
    let (item, count) = inventory.carried().choose(rng).map_or((0, 1), |item| (item.id, item.count));
    let loot = inventory.loot().choose(rng).map(|item| (item.id, item.count));
    let nearest = |kinds: &[&str]| session.nearest_thing(|kind, _| kinds.contains(&kind)).unwrap_or_default();
    let bed = nearest(&["bed"]);
    let heap = nearest(&["item", "corpse"]);
    let chest = nearest(&["crate"]);
    let still = Input { forward: 0, right: 0, ..session.input() };
    match rng.random_range(0..100) {
        0..3 => {
            let text = *["/crate", "/kit", "/sethome", "/home"].choose(rng).unwrap();
            if !view::press_button(session, 0)? {
                session.act(&Say { text: text.into() })?;
            }
        }
        3..22 => {
            session.set_input(Input {
                forward: *[127, 127, 127, 60, -128].choose(rng).unwrap(),
                right: *[0, 0, 127, -127].choose(rng).unwrap(),
                gait: *Gait::ALL.choose(rng).unwrap(),
                stance: *Stance::ALL.get(rng.random_range(0..12)).unwrap_or(&Stance::Standing),
                aim: *Aim::ALL.get(rng.random_range(0..12)).unwrap_or(&Aim::Hip),
                ..still
            });
            session.look_at([bed.1, heap.1, center].choose(rng).unwrap().with_y(center.y + 1.5));
        }
        22..25 => session.jump()?,
        25..45 if !is_armed => {
            session.act(&MoveItem { item: weapon, count: 1, to: Destination::Slot(Slot::RightHand) })?
        }
        25..45 => {
            let living = session.others(now).filter(|(_, drawn)| drawn.pose.is_alive());
            if let Some(target) = living.map(|(_, drawn)| drawn.position).choose(rng) {
                session.look_at(target + Vec3::Y * 1.2);
            }
            let strikes = [Strike::Heavy, Strike::Kick, Strike::Shove, Strike::Throw];
            session.attack(
                now,
                Hand::Right,
                *strikes.get(rng.random_range(0..16)).unwrap_or(&Strike::Primary),
            )?;
        }
        45..48 => session.act(&Handle { item: weapon, work: Work::Reload })?,
        48..64 => {
            use Destination::{Ground, Pockets, Stack, Thing};
            let to = *[Ground, Ground, Pockets, Stack(stack), Thing(chest.0)].choose(rng).unwrap();
            let (item, count) = match (rng.random(), to) {
                (true, _) => (item, count),
                (false, Stack(_)) => (twin.unwrap_or(stack), 1),
                (false, _) => (stack, 1),
            };
            session.act(&MoveItem { item, count, to })?;
        }
        64..84 => match loot {
            Some((item, count)) => session.act(&MoveItem { item, count, to: Destination::Stowed })?,
            None => session.act(&Interact { thing: if rng.random_bool(0.8) { heap.0 } else { chest.0 } })?,
        },
        84..88 => session.act(&UseItem { item: stack })?,
        choice => {
            session.set_input(still);
            let halfway = here.midpoint(center);
            let to = [halfway.x, halfway.z].map(|at| at + rng.random_range(-5.0..5.0));
            match choice {
                88..91 => session.act(&Interact { thing: bed.0 })?,
                91..94 => session.act(&Craft { recipe: "bandage".into() })?,
                94..96 => session.act(&Pick { id: "travel".into(), to: Some(to) })?,
                _ => {
                    let id = *["gathering", "rest", "scout", "inspect"].choose(rng).unwrap();
                    session.act(&Pick { id: id.into(), to: None })?
                }
            }
            return Ok(1300);
        }
    }
    Ok(rng.random_range(20..300))
}
