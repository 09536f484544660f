//! One player's side of the protocol, without I/O.

mod playing;

use std::sync::Arc;
use std::time::Instant;

use lambeer_motion::{Aim, Input, Stance, Tuning};
use lambeer_wire::FeedMirror;
use lambeer_wire::descriptions::Watch;
use lambeer_wire::messages::{Command, Features, Hello, MapOffer, MapReady, MapRequest, MotionRules, Ride};
use lambeer_wire::{Codec, Core, Malformed, Mirror, Uplink, framing};

use crate::MapCache;
use crate::map::MapLoader;
use crate::pacer::Pacer;
use crate::prediction::{Moment, Physics, Prediction};
use crate::smoothing::Smoothing;
use crate::vehicles::Driving;

/// After a longer gap, the frames that were missed get no commands.
const MAX_CATCH_UP_FRAMES: u32 = 128;

/// A player who has turned further than this since they attacked faces the attack for one more command.
const FLICK_DEGREES: f32 = 20.0;

/// A client's state. Feed it what arrives, call [`Session::tick`] when it asks, and send what it gives.
#[derive(Debug)]
pub struct Session {
    known: Known,
    uplink: Uplink,
    /// From the first snapshot on.
    pacer: Option<Pacer>,
    prediction: Prediction,
    smoothing: Smoothing,
    /// What the server was last asked for the verbs of.
    watch: Watch,
    input: Input,
    /// The held buttons that are not movement.
    pub(crate) buttons: u16,
    /// The view of an attack that the next command goes with.
    pub(crate) attack_look: Option<Input>,
    sent_input: Input,
    sent_frame: u32,
    /// The fractional frame at which others were drawn when that was sent.
    drawn_frame: f64,
    /// The frame of the first snapshot that was read.
    first_frame: Option<u32>,
    /// Until it is sent.
    hello: Option<Hello>,
    can_wait: bool,
    /// The size of the map, if the server has offered it.
    offered_bytes: Option<usize>,
    has_said_ready: bool,
    stream_out: Vec<u8>,
    datagram_out: Vec<u8>,
}

/// What has come from the server.
#[derive(Debug)]
struct Known {
    mirror: Mirror,
    map: MapLoader,
    tuning: Option<Tuning>,
    driving: Option<Driving>,
    /// The revision of the structures whose solids the geometry has.
    built_revision: u64,
}

impl Known {
    /// Gives the geometry the solids of the structures that the server has told of.
    fn follow_structures(&mut self) {
        let revision = self.mirror.structures().revision();
        if let Some(geometry) = self.map.geometry.as_mut().filter(|_| self.built_revision != revision) {
            self.built_revision = revision;
            Arc::make_mut(geometry).built = self.mirror.built().clone();
        }
    }

    fn physics(&self) -> Option<Physics<'_>> {
        Some(Physics {
            geometry: self
                .map
                .geometry
                .as_ref()
                .filter(|_| !self.mirror.is_driven() || self.driving.is_some())?,
            driving: self.driving.as_ref(),
            tuning: self.tuning.as_ref()?,
            limits: self.mirror.limits(),
            dt_s: 1.0 / f64::from(self.mirror.welcome()?.tick_rate),
        })
    }
}

/// Bytes in and out.
impl Session {
    /// Makes a session that will join as `name`.
    pub fn new(name: &str, maps: MapCache) -> Self {
        Self {
            known: Known {
                mirror: Mirror::default(),
                map: MapLoader::new(maps),
                tuning: None,
                driving: None,
                built_revision: 0,
            },
            uplink: Uplink::default(),
            pacer: None,
            prediction: Prediction::default(),
            smoothing: Smoothing::default(),
            watch: Watch::default(),
            input: Input::default(),
            buttons: 0,
            attack_look: None,
            sent_input: Input::default(),
            sent_frame: 0,
            drawn_frame: 0.0,
            first_frame: None,
            hello: Some(Hello { name: name.to_owned(), ..Hello::default() }),
            can_wait: false,
            offered_bytes: None,
            has_said_ready: false,
            stream_out: Vec::new(),
            datagram_out: Vec::new(),
        }
    }

    /// Gives the server's join password. Call it before anything is sent.
    pub fn set_password(&mut self, password: &str) {
        if let Some(hello) = &mut self.hello {
            password.clone_into(&mut hello.password);
        }
    }

    /// Has it wait in the queue of a full server, if that has one, instead of being refused. [`Update::Queued`] tells
    /// its place. Call it before anything is sent.
    pub fn wait_in_queue(&mut self) {
        self.can_wait = true;
    }

    /// Replaces the cache that it was made with. Call it before anything is read.
    pub fn set_map_cache(&mut self, maps: MapCache) {
        self.known.map.cache = maps;
    }

    /// Reads the next piece of the reliable stream.
    pub fn read_stream(&mut self, bytes: &[u8]) -> Result<(), Malformed> {
        self.known.mirror.read_stream(bytes)?;
        self.known.follow_structures();
        self.known.tuning = self.known.mirror.state::<MotionRules>().map(Tuning::from);
        let validity = self.known.tuning.as_ref().map_or(Ok(()), Tuning::validate);
        validity.map_err(|_| Malformed("the movement rules are out of range"))
    }

    /// Reads a datagram that arrived at `now`. Returns its frame, if it was a fresh snapshot.
    pub fn read_datagram(&mut self, now: Instant, bytes: &[u8]) -> Result<Option<u32>, Malformed> {
        if let Some(Ok((MapOffer::KIND, archive))) = framing::frames(bytes).next() {
            return self.read_offer(&MapOffer::decode(archive)?).map(|()| None);
        }
        let was_alive = self.known.mirror.is_alive();
        let was_riding = self.known.mirror.ride().is_some();
        let Some(snapshot) = self.known.mirror.read_datagram(bytes)? else { return Ok(None) };
        self.first_frame.get_or_insert(snapshot.frame);
        // A stance and an aim are held until changed, and would otherwise carry over into the next life.
        if was_alive && !self.known.mirror.is_alive() {
            self.input = Input { stance: Stance::Standing, aim: Aim::Hip, ..self.input };
        }
        // So are a throttle and a wheel, which would set the player walking.
        if was_riding && self.known.mirror.ride().is_none() {
            self.input = Input { forward: 0, right: 0, ..self.input };
        }
        let welcome = self.known.mirror.welcome().expect("no snapshot is read before the welcome");
        // A server may let the player in without an offer.
        if self.known.map.must_request(&welcome.map_hash)? {
            MapRequest {}.write(&mut self.stream_out);
        }
        // Commands this early mean that the server has stalled, so the clock is set afresh.
        let too_early = Uplink::MAX_LEAD_FRAMES.min(u32::from(welcome.tick_rate) / 2);
        if i64::from(snapshot.command_lead) > too_early.into() {
            self.pacer = None;
            self.sent_frame = snapshot.frame - 1;
            self.prediction.forget_steps();
        }
        self.pacer
            .get_or_insert_with(|| Pacer::new(now, welcome.tick_rate, snapshot.frame))
            .observe(now, &snapshot);
        self.uplink.acknowledge(&snapshot);
        self.known.follow_structures();
        self.known.driving = Driving::of(&self.known.mirror);
        if let Some(&body) = self.known.mirror.motion() {
            let truth = Moment { body, vehicle: self.known.mirror.ride().map(Ride::motion) };
            let physics = self.known.physics();
            let moved = self.prediction.confirm(snapshot.frame, truth, physics.as_ref());
            if physics.is_some() {
                self.smoothing.note_correction(moved, now);
            }
        }
        Ok(Some(snapshot.frame))
    }

    /// Reads the next piece of the stream that carries the map.
    pub fn read_map(&mut self, bytes: &[u8], finished: bool) -> Result<(), Malformed> {
        self.known.map.read(bytes, finished)?;
        self.enter_if_ready();
        Ok(())
    }

    fn read_offer(&mut self, offer: &MapOffer) -> Result<(), Malformed> {
        self.offered_bytes = Some(offer.bytes as usize);
        if self.known.map.must_request(&offer.hash)? {
            MapRequest {}.write(&mut self.stream_out);
        }
        self.enter_if_ready();
        Ok(())
    }

    fn enter_if_ready(&mut self) {
        if self.offered_bytes.is_some() && self.known.map.geometry.is_some() && !self.has_said_ready {
            self.has_said_ready = true;
            MapReady {}.write(&mut self.stream_out);
        }
    }

    /// While the map is being downloaded before joining, returns how many bytes have come, and how many it has.
    pub fn map_progress(&self) -> Option<(usize, usize)> {
        self.known.map.received_bytes().zip(self.offered_bytes)
    }

    /// Takes what is waiting to be written to the reliable stream.
    pub fn take_stream_output(&mut self) -> Vec<u8> {
        if let Some(hello) = self.hello.take() {
            hello.write(&mut self.stream_out);
            let names =
                [Features::MAP_FIRST, Features::DESCRIPTIONS, Features::STRUCTURES, Features::RECKONING]
                    .into_iter();
            let names = names.chain(self.can_wait.then_some(Features::QUEUE));
            Features { names: names.map(str::to_owned).collect() }.write(&mut self.stream_out);
        }
        std::mem::take(&mut self.stream_out)
    }

    /// Returns when [`Session::tick`] next has work.
    pub fn next_tick_at(&self) -> Option<Instant> {
        Some(self.pacer.as_ref()?.due_at(self.sent_frame.saturating_add(1)))
    }

    /// Makes and predicts the commands that are due, and returns the datagram to send, if any were.
    pub fn tick(&mut self, now: Instant) -> Option<&[u8]> {
        let pacer = self.pacer.as_mut()?;
        let due = Some(pacer.due(now)).filter(|due| *due > self.sent_frame)?;
        let physics = self.known.physics();
        let view_frame = pacer.view_frame(now).min(self.known.mirror.frame().into());
        for frame in (self.sent_frame + 1).max(due.saturating_sub(MAX_CATCH_UP_FRAMES))..=due {
            // The server has filled any missed frames with the last input, so they are predicted so.
            if frame == due && pacer.is_synchronised() {
                self.sent_input = Input { jump: false, ..self.input };
                // The server refuses an attack in a direction that the body never faced.
                if let Some(look) =
                    self.attack_look.take().filter(|it| it.degrees_from(&self.input) > FLICK_DEGREES)
                {
                    self.sent_input = Input { yaw: look.yaw, pitch: look.pitch, ..self.sent_input };
                }
            }
            let view_lag = ((f64::from(frame) - view_frame) * 256.0) as u16;
            let command = Command::new(&self.sent_input);
            self.uplink
                .command(frame, Command { view_lag, buttons: command.buttons | self.buttons, ..command });
            let input = Input { jump: std::mem::take(&mut self.input.jump), ..self.sent_input };
            self.smoothing.note_step(self.prediction.step(frame, input, physics.as_ref()));
        }
        self.sent_frame = due;
        self.drawn_frame = view_frame;
        pacer.note_sent(now, due);
        self.uplink.datagram(self.known.mirror.acks(), &mut self.datagram_out);
        Some(&self.datagram_out)
    }
}
