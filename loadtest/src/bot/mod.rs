//! One bot. It knows only what its own client has decoded, and acts only as a player can.

mod build;
mod cheat;
mod chop;
mod context;
mod drive;
mod evade;
mod farm;
mod fight;
mod gather;
mod human;
mod inventory;
mod loadout;
mod path_follower;
mod raid;
mod roam;
mod route;
mod shared;
mod squad;
mod talk;
mod tinker;

use std::time::{Duration, Instant};

use build::Builder;
use cheat::Cheater;
use chop::Woodcutter;
use context::Context;
use drive::Motorist;
use evade::Evader;
use farm::Farmer;
use fight::Fighter;
use gather::Gatherer;
use human::HumanAim;
use inventory::ItemManager;
use lambeer_client::messages::{Hand, Respawn};
use lambeer_client::{Input, Session, Stance, Update, Vec3};
use raid::Raider;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use roam::Roamer;
pub(crate) use shared::Shared;
use squad::SquadMember;
use talk::Talker;
use tinker::Tinkerer;

use crate::behaviour::{Behaviour, Cheat};
use crate::checks::Checks;
use crate::measure::BotCounts;
use crate::probe::ServerRecord;
use crate::scenario::Group;

/// How long a bot lies dead, as a player looks at the screen before pressing the button.
const RESPAWN_WAIT: Duration = Duration::from_secs(3);

/// How long a bot waits for its teleport, which a server without cheats refuses.
const TELEPORT_WAIT: Duration = Duration::from_secs(10);

/// How often a bot that has run out of something asks for more.
const RESUPPLY_EVERY: Duration = Duration::from_secs(10);

pub(crate) struct Bot {
    pub(crate) number: usize,
    pub(crate) group: Group,
    /// Its player's id, from its first join on.
    pub(crate) id: Option<u32>,
    pub(crate) has_played: bool,
    has_lived: bool,
    /// Datagrams that no honest client would send.
    pub(crate) forged: Vec<Vec<u8>>,
    rng: Pcg64Mcg,
    checks: Checks,
    last_frame: Option<u32>,
    /// When it next leaves or joins, if it does that of its own accord.
    turn_at: Option<Instant>,
    respawn_at: Option<Instant>,
    life: Option<Life>,
    cheater: Option<Cheater>,
    human: Option<HumanAim>,
}

/// What a bot forgets when it dies.
struct Life {
    home: Vec3,
    /// Where it is to be teleported to, and when it gives up waiting for that.
    arrival: Option<(Vec3, Instant)>,
    resupply_at: Instant,
    items: ItemManager,
    roamer: Roamer,
    evader: Evader,
    gatherer: Gatherer,
    talker: Talker,
    tinkerer: Tinkerer,
    woodcutter: Woodcutter,
    farmer: Farmer,
    motorist: Motorist,
    squad_member: SquadMember,
    builder: Builder,
    raider: Raider,
    fighter: Option<Fighter>,
}

impl Bot {
    pub(crate) fn new(number: usize, group: Group, seed: u64) -> Self {
        let mut rng = Pcg64Mcg::seed_from_u64(seed.rotate_left(32) ^ number as u64);
        Self {
            human: group.human.then(|| HumanAim::new(&mut rng)),
            number,
            id: None,
            has_played: false,
            has_lived: false,
            forged: Vec::new(),
            rng,
            checks: Checks::default(),
            last_frame: None,
            turn_at: None,
            respawn_at: None,
            life: None,
            cheater: group.cheat.map(Cheater::new),
            group,
        }
    }

    pub(crate) fn wants_to_join(&self, now: Instant) -> bool {
        self.turn_at.is_none_or(|at| now >= at)
    }

    pub(crate) fn wants_to_leave(&self, now: Instant) -> bool {
        self.last_frame.is_some() && self.turn_at.is_some_and(|at| now >= at)
    }

    pub(crate) fn on_leaving(&mut self, now: Instant) {
        self.checks = Checks::default();
        self.last_frame = None;
        self.turn_at = self.turn_at.map(|_| now + Duration::from_millis(self.rng.random_range(500..3000)));
    }

    /// Takes in a snapshot and what came with it. Returns the frame of the one before.
    pub(crate) fn on_snapshot(
        &mut self,
        session: &mut Session,
        now: Instant,
        shared: &mut Shared,
    ) -> Option<u32> {
        shared.sightings.iter_mut().for_each(|sightings| sightings.follow(session));
        let counts = &mut shared.counts;
        self.checks.snapshot(session.mirror(), &mut counts.findings);
        while let Some(update) = session.next_update() {
            Checks::update(&update, &mut counts.findings);
            counts.note(&update, session);
            if let Some(cheater) = &mut self.cheater {
                cheater.on_update(&update, session, counts);
            }
            match update {
                Update::Joined { id } => {
                    counts.joined += u32::from(self.id.replace(id).is_none());
                    if self.group.human || self.group.cheat.is_some() {
                        counts.judged.insert(id, self.group.cheat);
                    }
                    let stay = Duration::from_millis(self.rng.random_range(5_000..20_000));
                    self.turn_at = (self.group.behaviour == Behaviour::Reconnect).then(|| now + stay);
                }
                Update::Died => (self.life, self.respawn_at) = (None, None),
                Update::Items(changes) => {
                    self.life.iter_mut().for_each(|life| life.items.note(&changes, counts))
                }
                _ => {}
            }
        }
        if let Some(cheater) = &mut self.cheater {
            cheater.on_snapshot(session, counts);
        }
        self.last_frame.replace(session.mirror().frame())
    }

    /// Takes in what the server told an admin about this bot.
    pub(crate) fn on_server_record(&mut self, record: ServerRecord, counts: &mut BotCounts) {
        match record {
            ServerRecord::Stats(server_stats) => self.checks.server_stats(server_stats, &mut counts.findings),
            ServerRecord::Shots(_, shots) => self.checks.shots(&shots, &mut counts.findings),
        }
    }

    /// Sets the input for the next command.
    pub(crate) fn think(&mut self, session: &mut Session, now: Instant, shared: &mut Shared) {
        if let Some(sightings) = &mut shared.sightings {
            sightings.look(self.number, session, now, &squad::team(session));
        }
        self.play(session, now, shared);
        if self.group.cheat == Some(Cheat::FakeDelay) {
            self.forged.extend(session.tick(now).map(cheat::with_old_acknowledgements));
        }
    }

    fn play(&mut self, session: &mut Session, now: Instant, shared: &mut Shared) {
        let (Some(id), Some(motion), true) = (self.id, session.motion(), session.is_ready()) else { return };
        let here = motion.position;
        let behaviour = self.group.behaviour;
        shared.counts.played += u32::from(!std::mem::replace(&mut self.has_played, true));
        shared.check_kits(session);
        if shared.is_waiting {
            return;
        }
        if !session.mirror().is_alive() {
            session.set_input(Input::default());
            // It may have died while away, and it asks again if a request is lost with its connection.
            self.life = None;
            shared.in_transit.insert(id);
            if now >= *self.respawn_at.get_or_insert(now + RESPAWN_WAIT) {
                self.respawn_at = None;
                session.act(&Respawn {}).ok();
            }
            return;
        }
        let geometry = session.geometry().map(AsRef::as_ref);
        let home = self.life.as_ref().map(|life| life.home);
        let Some(home) = home.or_else(|| shared.home_for(self.number, behaviour, here, geometry, now)) else {
            return;
        };
        let life = self.life.get_or_insert_with(|| {
            let mut commands = loadout::for_new_life(&self.group, session, &mut self.rng);
            if !std::mem::replace(&mut self.has_lived, true) || behaviour == Behaviour::Sleep {
                commands.extend(loadout::own_stats(&self.group, &mut self.rng));
            }
            let spot =
                || session.geometry().and_then(|geometry| route::spot_near(geometry, home, &mut self.rng));
            let start = (home != here).then(spot).map(|spot| spot.unwrap_or(home));
            commands.extend(start.map(|start| format!("Teleport {} {} {}", start.x, start.y, start.z)));
            shared.in_transit.insert(id);
            shared.probe.prepare(id, commands, behaviour.fights());
            let fighter = behaviour.fights().then(|| Fighter::new(now, &self.group));
            Life {
                home,
                arrival: Some((start.unwrap_or(here), now + TELEPORT_WAIT)),
                // Its zombies are made once it has been teleported, and so knows where they should be.
                resupply_at: now
                    + if self.group.zombies > 0 { Duration::from_secs(2) } else { RESUPPLY_EVERY },
                items: ItemManager::new(behaviour),
                roamer: Roamer::default(),
                evader: Evader::default(),
                gatherer: Gatherer::default(),
                talker: Talker::default(),
                tinkerer: Tinkerer::default(),
                woodcutter: Woodcutter::default(),
                farmer: Farmer::default(),
                motorist: Motorist::default(),
                squad_member: SquadMember::default(),
                builder: Builder::default(),
                raider: Raider::default(),
                fighter,
            }
        });
        if life.arrival.take_if(|(start, until)| start.distance(here) < 3.0 || now >= *until).is_some() {
            shared.in_transit.remove(&id);
        }
        if now >= life.resupply_at {
            life.resupply_at = now + RESUPPLY_EVERY;
            shared.probe.prepare(
                id,
                loadout::resupply(&self.group, session, &mut self.rng),
                behaviour.fights(),
            );
            loadout::zombies(&self.group, session, here, &mut self.rng)
                .into_iter()
                .for_each(|line| shared.probe.run(line));
        }
        let cx = &mut Context {
            session,
            number: self.number,
            id,
            now,
            here,
            home: life.home,
            behaviour,
            rng: &mut self.rng,
            shared,
        };
        if cx.session.mirror().has_effect("downed") {
            cx.session.hold_trigger(Hand::Right, false);
            return cx.session.set_input(Input::default());
        }
        let is_reviving = behaviour == Behaviour::Squad && life.squad_member.run(cx);
        if !is_reviving && !Roamer::must_keep_still(cx) {
            life.talker.run(cx);
            life.items.use_items(cx);
            let is_fighting = life
                .fighter
                .as_mut()
                .is_some_and(|fighter| fighter.fight(cx, &mut self.checks, self.human.as_mut()));
            match behaviour {
                _ if is_fighting => {}
                Behaviour::Idle => {}
                Behaviour::Drive if life.arrival.is_none() && life.motorist.run(cx) => {}
                _ if !behaviour.fights() && !life.builder.is_at_home() && life.evader.flee(cx) => {}
                Behaviour::Sneak if life.evader.is_creeping => {
                    life.roamer.run(cx, &mut life.items);
                    cx.session.set_input(Input { stance: Stance::Crouched, ..cx.session.input() });
                }
                Behaviour::Tinker => {
                    life.tinkerer.run(cx);
                    life.roamer.run(cx, &mut life.items);
                }
                Behaviour::Chop if life.woodcutter.run(cx) => {}
                Behaviour::Farm if life.farmer.run(cx) => {}
                Behaviour::Build if life.builder.run(cx) => {}
                Behaviour::Raid if life.raider.run(cx, &mut life.items) => {}
                Behaviour::Gather => life.gatherer.run(cx),
                _ => life.roamer.run(cx, &mut life.items),
            }
        }
        if let Some(cheater) = &mut self.cheater {
            cheater.cheat(cx, &mut self.forged);
        }
    }
}
