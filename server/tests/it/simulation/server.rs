//! The server and its disk, through crashes.

use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};
use std::time::{Duration, Instant};

use lambeer_scripts::Source;
use lambeer_scripts::shipped::PLUGINS;
use lambeer_server::host::Host;
use lambeer_server::journal::{self, Label};
use lambeer_server::store::{self, CheckpointWriter, Saver};
use lambeer_sim::Vec3;
use lambeer_sim::host::prelude::*;
use lambeer_sim::rules::RuleLayer;
use lambeer_transport::{Driver, Identity, MemoryLink, Network, Options};
use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use serde_json::Value;
use tempfile::TempDir;

use super::Happened;
use super::invariants::{Census, Watch};
use super::stage::Stage;

pub(super) const ADDRESS: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::LOCALHOST, 1));

const SPRINT_M_PER_S: f32 = 6.0;

/// One process, from its start to its crash.
pub(super) struct Server {
    pub(super) host: Host<MemoryLink>,
    pub(super) watch: Watch,
    saver: Saver,
    writer: CheckpointWriter,
    folder: TempDir,
    network: Network,
    pub(super) stage: Stage,
    /// The checkpoint that is on its way to the disk, and when it gets there.
    writing: Option<(Census, Instant)>,
    /// The last that got there.
    written: Census,
    has_failed: bool,
    failing_until: Option<Instant>,
    stalled_until: Instant,
}

/// Makes a folder in memory where that can be had, since every write is synced.
fn new_folder() -> TempDir {
    TempDir::new_in("/dev/shm").or_else(|_| TempDir::new()).unwrap()
}

fn rules(center: Vec3, sprint_m_per_s: f32, more: &str) -> Vec<RuleLayer> {
    let market = [center.x - 4.0, center.z];
    let text = format!(
        "[rules]\nmovement.body.sprint_m_per_s = {sprint_m_per_s}\ncrafting.recipes.bandage.seconds = 1
        inventory.loot.tables.crate = [['Cloth', 1, 3]]
        inventory.loot.weights = {{ house.Backpack = 0, military = {{ Backpack = 0, Pistol = 0 }}, field.Scrap = 0 }}
        spawning = {{ kit.Water = 1, protection_s = 0.2, delay_s = 0.5 }}
        zones.places.market = {{ effect = 'safe_zone', center = {market:?}, radius_m = 3 }}
        chat = {{ motd = 'Hello, {{name}}', announcements = {{ every_s = 5, lines = ['News'] }} }}
        inventory.loot.multiplier = 1.5
        creatures.species.walker.loot.table = [['Cloth', 1, 2]]
        creatures.species.brute.loot.table = [['Medkit', 1, 1]]
        building.clear_m.spawn = 0
        building.grades.wood.cost = ['Wood', 1]
        building.charge = {{ fuse_s = 1, to_pieces = 150, to_bodies = 100 }}
        scripts.settings.homes = {{ warm_up_s = 0.5, cooldown_s = 0 }}
        farming = {{ crops.potato.grows_s = 1, dies_dry_s = 5, fallow_s = 5 }}
        vehicles = {{ abandoned_s = 6, kinds.quad.health = 30 }}
        downed = {{ lasts_s = 3, again_s = 4, revive.seconds = 0.3 }}
        activity.birds.reach_m = 60\n{more}"
    );
    // Each reload changes one script, and leaves the others running.
    let meddler = format!("{}lambeer.every({sprint_m_per_s}, print)", include_str!("meddler.luau"));
    let shipped = PLUGINS.iter().filter(|plugin| ["kits", "homes"].contains(&plugin.name));
    let scripts = shipped.map(|plugin| (plugin.name, plugin.source)).chain([("meddler", meddler.as_str())]);
    let scripts = scripts.map(|(name, source)| (name.to_owned(), Source::Text(source.to_owned())));
    vec![RuleLayer::new("the simulation", text), lambeer_scripts::layer(&scripts.collect())]
}

impl Server {
    pub(super) fn new(mut stage: Stage, network: &Network, now: Instant, rng: &mut StdRng) -> Self {
        stage.blueprint.journal = true;
        stage.blueprint.rules = rules(stage.center, SPRINT_M_PER_S, "");
        Self::start(stage, network.clone(), new_folder(), None, now, rng)
    }

    fn start(
        mut stage: Stage,
        network: Network,
        folder: TempDir,
        saved: Option<&Census>,
        now: Instant,
        rng: &mut StdRng,
    ) -> Self {
        let mut options = Options::default();
        let blueprint = &mut stage.blueprint;
        blueprint.secret_seed = rng.random();
        options.seed = Some(rng.random());
        // Even these few players are handed to workers, which must change nothing.
        options.threads = 1 + (blueprint.secret_seed % 3) as usize;
        options.peers_for_threads = 0;
        let (game, saver, writer) = store::open_by_hand(blueprint.clone(), folder.path(), now).unwrap();
        let driver = Driver::server(network.link(ADDRESS), &Identity::from_seed(0), options).unwrap();
        let watch = Watch::new(game.world(), saved, SPRINT_M_PER_S);
        Self {
            written: watch.census(game.world()),
            host: Host::new(game, driver, now),
            watch,
            saver,
            writer,
            folder,
            network,
            stage,
            writing: None,
            has_failed: false,
            failing_until: None,
            stalled_until: now,
        }
    }

    /// Does what is due, in the order of the real engine.
    pub(super) fn step(&mut self, now: Instant, rng: &mut StdRng, happened: &mut Happened) {
        if now < self.stalled_until {
            return;
        }
        let Self { host, watch, .. } = self;
        while now >= host.next_frame_at() {
            watch.before_frame(host.game.world());
            host.frame(now);
            watch.after_frame(host.game.world(), happened);
        }
        while host.driver.handshake(now) {
            host.receive(now);
            host.driver.flush(now);
        }
        host.advance(now, 16);
        self.save(now, rng, happened);
    }

    fn save(&mut self, now: Instant, rng: &mut StdRng, happened: &mut Happened) {
        if self.failing_until.take_if(|until| now >= *until).is_some() {
            self.sql("DROP TRIGGER fault");
        }
        if let Some((census, _)) = self.writing.take_if(|(_, at)| now >= *at) {
            if self.writer.write_next().unwrap() {
                self.written = census;
                happened
                    .extend(std::mem::take(&mut self.has_failed).then(|| "write after a failed one".into()));
            } else {
                assert!(self.failing_until.is_some(), "a write failed on a sound disk");
                self.has_failed = true;
                happened.insert("failed write".into());
            }
        }
        if self.saver.poll(&mut self.host.game, now, |_, _| {}) {
            let takes = Duration::from_millis(if rng.random_bool(0.1) { 900 } else { 20 });
            self.writing = Some((self.watch.census(self.host.game.world()), now + takes));
        }
    }

    /// Returns whether it worked.
    pub(super) fn command(&mut self, now: Instant, line: &str) -> bool {
        let answer = self.host.command(now, line).text;
        assert!(!answer.contains("unknown command"), "{answer}");
        !answer.starts_with("error:")
    }

    pub(super) fn give(&mut self, now: Instant, name: &str, kind: &str, count: u32) {
        if self.command(now, &format!("Give {kind} {count} {name}")) {
            self.watch.note_gift(kind, count);
        }
    }

    /// Gives back what a player held at their last death. The books go by what `deaths` then marks as given.
    pub(super) fn compensate(&mut self, now: Instant, name: &str, happened: &mut Happened) {
        let deaths = |server: &mut Self| -> Vec<Value> {
            let page = |number| {
                let reply = server.host.command(now, &format!("deaths {name} --json --page {number}")).text;
                reply.parse::<Value>().ok()?["deaths"].as_array().cloned().filter(|rows| !rows.is_empty())
            };
            (1..=10).map_while(page).flatten().collect()
        };
        let Some(before) = deaths(self).into_iter().next() else { return };
        if !self.command(now, &format!("Compensate {} {name}", before["death"])) {
            return;
        }
        // A player who was down at a crash dies with this very command, and then the last death is another.
        let after =
            deaths(self).into_iter().find(|it| it["death"] == before["death"]).expect("it is still kept");
        let [before, after] = [&before, &after].map(|death| death["items"].as_array().unwrap());
        for (_, item) in before.iter().zip(after).filter(|(before, after)| before != after) {
            let kind = item["item"].as_str().unwrap().trim_start_matches("Item.");
            self.watch.note_gift(kind, item["count"].as_u64().unwrap() as u32);
        }
        happened.insert("Compensate".into());
    }

    /// Takes away any item that has nothing inside it, even one that is in use.
    pub(super) fn take(&mut self, now: Instant, rng: &mut impl rand::Rng, happened: &mut Happened) {
        let items = &self.host.game.world().items;
        let empty: Vec<_> =
            items.all().filter(|item| items.inside(item.id()).next().is_none()).cloned().collect();
        if let Some(item) = empty.choose(rng) {
            assert!(self.command(now, &format!("take {}", item.id())));
            self.watch.note_loss(&item.kind(), item.count());
            happened.insert("take".into());
        }
    }

    /// Replays all that this process has done.
    fn check_journal(&mut self) {
        let game = &mut self.host.game;
        let label = Label { version: String::new(), began: String::new(), map: String::new(), seed: 0 };
        let pieces =
            [vec![serde_json::to_vec(&label).unwrap()], game.take_journal(), vec![Vec::new()]].concat();
        let blocks = pieces.iter().flat_map(|piece| journal::block(piece));
        let file: Vec<_> = journal::MAGIC.iter().copied().chain(blocks).collect();
        let mut bare = self.stage.blueprint.clone();
        bare.rules = Vec::new();
        bare.secret_seed = 0;
        let (replay, is_whole) = journal::replay(&file[..], u32::MAX, |_| Ok(bare)).unwrap();
        let frames = game.world().clock().frame();
        assert!(is_whole && replay.tick() == frames && replay.hashes() >= frames.into());
        assert_eq!(replay.game().unwrap().hash(), game.hash(), "the replay ends in another world");
    }
}

impl Server {
    pub(super) fn stall(&mut self, until: Instant, happened: &mut Happened) {
        self.stalled_until = until;
        happened.insert("stall".into());
    }

    /// Changes how fast bodies sprint, unless the same rules also hold a mistake.
    pub(super) fn reload(&mut self, now: Instant, rng: &mut StdRng, happened: &mut Happened) {
        let speed = rng.random_range(4.0..9.0);
        let is_good = rng.random();
        let before = self.host.game.hash();
        let more = if is_good { "catalogue.items.Scrap.kg = 0.7" } else { "sleep.reach_m = 'far'" };
        let outcome = self.host.reload(now, rules(self.stage.center, speed, more));
        assert_eq!(outcome.is_ok(), is_good, "{outcome:?}");
        if is_good {
            self.watch.sprint_m_per_s = speed;
        } else {
            assert_eq!(self.host.game.hash(), before, "a refused reload changed the world");
        }
        happened.insert(if is_good { "reload" } else { "refused reload" }.into());
    }

    /// Has SQLite fail each transaction part of the way through, when it comes to a table.
    pub(super) fn fail_writes(&mut self, until: Instant, table: &str) {
        if self.failing_until.replace(until).is_none() {
            self.sql(&format!(
                "CREATE TRIGGER fault AFTER INSERT ON {table} BEGIN SELECT RAISE(FAIL, 'full'); END"
            ));
        }
    }

    /// Starts again on the files as they are, with nothing closed. That must give the last world written.
    pub(super) fn crash(&mut self, now: Instant, rng: &mut StdRng, happened: &mut Happened) {
        self.check_journal();
        let folder = new_folder();
        let has_lost_items = !self.written.has_items_of(self.host.game.world());
        for file in ["world.db", "world.db-wal"] {
            std::fs::copy(self.folder.path().join(file), folder.path().join(file)).unwrap();
        }
        let next =
            Self::start(self.stage.clone(), self.network.clone(), folder, Some(&self.written), now, rng);
        *self = Self { failing_until: self.failing_until, ..next };
        happened.insert("crash".into());
        happened.extend(has_lost_items.then(|| "crash that lost items".into()));
    }

    pub(super) fn mend(&mut self, now: Instant) {
        self.host.game.set_overload(0);
        self.command(now, "Resume");
        self.stalled_until = now;
        self.failing_until = self.failing_until.map(|_| now);
    }

    fn sql(&self, statement: &str) {
        let connection = rusqlite::Connection::open(self.folder.path().join("world.db")).unwrap();
        connection.execute_batch(statement).unwrap();
    }
}
