//! Modified clients, each of which also watches the server's own word for any sign that it has gained.
//!
//! Back-dating is done where shots are, and judged from the combat log.

use std::collections::VecDeque;

use lambeer_client::messages::{
    Armoury, Command, Commands, Deed, Destination, Hand, MotionRules, MoveItem, Outcome, Strike,
};
use lambeer_client::{Gait, Input, Session, Update, Vec3};
use lambeer_wire::events::LIFETIME_FRAMES;
use lambeer_wire::{Codec, Core, framing};

use super::context::Context;
use crate::behaviour::Cheat;
use crate::measure::BotCounts;

/// How many commands a speed cheat sends for each honest one.
const SPEED_UP: usize = 20;

/// A move of more than this between snapshots is an admin's teleport or a respawn.
const TELEPORT_M: f32 = 5.0;

/// How many shots in a row are timed together, since one alone may be reported late.
const TIMED_SHOTS: usize = 5;

/// How many snapshots behind a faker of delay keeps its acknowledgements, and how far back it dates its shots.
pub(super) const FAKED_FRAMES: u32 = 7;

/// Returns a client's datagram as a slower client would have sent it.
pub(super) fn with_old_acknowledgements(datagram: &[u8]) -> Vec<u8> {
    let mut forged = Vec::new();
    for (kind, archive) in framing::frames(datagram).flatten() {
        match Commands::decode(archive).ok().filter(|_| kind == Commands::KIND) {
            Some(commands) => {
                let ack_frame = commands.ack_frame.saturating_sub(FAKED_FRAMES);
                Commands { ack_frame, ack_bits: commands.ack_bits >> FAKED_FRAMES, ..commands }
                    .write(&mut forged)
            }
            None => framing::write_archive(kind, archive, &mut forged),
        }
    }
    forged
}

pub(super) struct Cheater {
    cheat: Cheat,
    /// The frame and place of the last snapshot, and how many in a row were too far from the one before.
    last: Option<(u32, Vec3)>,
    leaps: u32,
    shot_frames: VecDeque<u32>,
}

impl Cheater {
    pub(super) fn new(cheat: Cheat) -> Self {
        Self { cheat, last: None, leaps: 0, shot_frames: VecDeque::new() }
    }

    pub(super) fn cheat(&mut self, cx: &mut Context, forged: &mut Vec<Vec<u8>>) {
        let frame = cx.session.mirror().frame();
        let session = &mut *cx.session;
        let inventory = session.mirror().inventory();
        let is_held = |kind: &str| {
            inventory
                .slot(Hand::Right.slot())
                .is_some_and(|item| Some(item.kind) == inventory.kind_number(kind))
        };
        let spare = inventory.all_of("Pistol").next().map(|pistol| pistol.id);
        let tried = match (self.cheat, spare) {
            (Cheat::Speed, _) => {
                let commands =
                    vec![
                        Command::new(&Input { forward: 127, gait: Gait::Sprint, ..session.input() });
                        SPEED_UP
                    ];
                let mut datagram = Vec::new();
                Commands { ack_frame: frame, ack_bits: 1, frame: frame + SPEED_UP as u32, commands }
                    .write(&mut datagram);
                forged.push(datagram);
                true
            }
            (Cheat::FireRate, Some(pistol))
                if is_held("Pistol") && inventory.inside(pistol, "chamber").next().is_some() =>
            {
                session.attack(cx.now, Hand::Right, Strike::Primary).ok();
                // It counts once there are enough shots to time.
                false
            }
            (Cheat::IllegalPair, Some(item)) if is_held("Rifle") && frame.is_multiple_of(10) => {
                session.act(&MoveItem { item, count: 1, to: Destination::Slot(Hand::Left.slot()) }).is_ok()
            }
            _ => false,
        };
        cx.shared.counts.findings.cheat_attempts[self.cheat as usize] += u64::from(tried);
    }

    pub(super) fn on_update(&mut self, update: &Update, session: &Session, counts: &mut BotCounts) {
        let mirror = session.mirror();
        let (Update::Event(event), Some(welcome), Cheat::FireRate) = (update, mirror.welcome(), self.cheat)
        else {
            return;
        };
        let Some(shot) =
            event.read().filter(|deed: &Deed| deed.actor == welcome.actor && deed.outcome == Outcome::Shot)
        else {
            return;
        };
        self.shot_frames.push_back(mirror.frame());
        let weapons = mirror.state::<Armoury>().unwrap_or_default().weapons;
        if let Some(gun) = weapons.iter().find(|gun| gun.kind == shot.kind)
            && self.shot_frames.len() > TIMED_SHOTS
            && let Some(first) = self.shot_frames.pop_front()
        {
            counts.findings.cheat_attempts[Cheat::FireRate as usize] += 1;
            let honest_frames = gun.interval_s * TIMED_SHOTS as f32 * f32::from(welcome.tick_rate);
            counts.findings.cheat_gains +=
                u64::from(((mirror.frame() - first + LIFETIME_FRAMES) as f32) < honest_frames);
        }
    }

    pub(super) fn on_snapshot(&mut self, session: &Session, counts: &mut BotCounts) {
        let gained = match self.cheat {
            Cheat::Speed => self.is_too_fast(session) == Some(true),
            Cheat::IllegalPair => {
                let inventory = session.mirror().inventory();
                let kinds = Hand::BOTH.map(|hand| inventory.kind(inventory.slot(hand.slot())?.kind));
                matches!(kinds, [Some(left), Some(right)] if left.two_handed || right.two_handed)
            }
            _ => false,
        };
        counts.findings.cheat_gains += u64::from(gained);
    }

    /// One leap may be a short teleport; a gain in speed makes them one after another.
    fn is_too_fast(&mut self, session: &Session) -> Option<bool> {
        let mirror = session.mirror();
        let motion = session.mirror().motion()?;
        let (then, from) = self.last.replace((mirror.frame(), motion.position))?;
        let fastest = mirror.state::<MotionRules>()?.speeds_m_per_s.into_iter().fold(0.0, f32::max);
        let allowed_m =
            fastest * (mirror.frame() - then) as f32 / f32::from(mirror.welcome()?.tick_rate) * 1.01;
        let moved_m = (motion.position - from).with_y(0.0).length();
        self.leaps =
            if motion.grounded && moved_m > allowed_m && moved_m < TELEPORT_M { self.leaps + 1 } else { 0 };
        Some(self.leaps > 2)
    }
}
