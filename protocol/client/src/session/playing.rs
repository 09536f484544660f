//! What a game reads from its session, and does through it.

use std::sync::Arc;
use std::time::Instant;

use lambeer_motion::{Geometry, Input, Motion, Vec3, VehicleMotion};
use lambeer_wire::FeedMirror;
use lambeer_wire::descriptions::{Offer, Topic, Watch, WorldState};
use lambeer_wire::entities::{EntityId, Placement};
use lambeer_wire::messages::{Jump, ThingKind};
use lambeer_wire::{ActionError, Entity, Message, Mirror, News, Update};

use super::Session;
use crate::pacer::Pacer;

impl Session {
    /// Returns whether the map is here and the clock is set, so that input takes effect.
    pub fn is_ready(&self) -> bool {
        self.known.map.geometry.is_some() && self.pacer.as_ref().is_some_and(Pacer::is_synchronised)
    }

    /// Returns what the player holds.
    pub fn input(&self) -> Input {
        self.input
    }

    /// Sets what the player holds from the next command on. To jump, call [`Session::jump`].
    pub fn set_input(&mut self, input: Input) {
        self.input = Input { jump: self.input.jump, ..input };
    }

    /// Jumps, or vaults what is ahead.
    pub fn jump(&mut self) -> Result<(), ActionError> {
        self.act(&Jump {})?;
        self.input.jump = true;
        Ok(())
    }

    /// Sends an action. It applies once, in order, with the next command.
    pub fn act(&mut self, action: &impl Message) -> Result<(), ActionError> {
        self.uplink.act(self.known.mirror.kinds(), action)
    }

    /// Works as [`Session::act`] does, for an action known only at run time. The server closes the connection if
    /// `archive` is not one of that kind.
    pub fn act_named(&mut self, name: &str, archive: &[u8]) -> Result<(), ActionError> {
        self.uplink.act_named(self.known.mirror.kinds(), name, archive)
    }

    /// Does a verb that the server has offered.
    pub fn invoke(&mut self, offer: &Offer) -> Result<(), ActionError> {
        self.act_named(&offer.action, &offer.archive)
    }

    pub(crate) fn take_panel(&mut self) -> Option<crate::descriptions::Panel> {
        self.known.mirror.take_panel()
    }

    /// Returns the sequence number of the action that was sent last. A refusal of that action carries the same.
    pub fn last_sequence(&self) -> u32 {
        self.uplink.last_sequence()
    }

    /// Asks to be kept told of some targets' [verbs](Mirror::verbs). A [`View`](crate::view::View) does this by itself.
    pub fn watch(&mut self, watch: Watch) {
        if watch != self.watch && self.mirror().welcome().is_some() {
            watch.write(&mut self.stream_out);
            self.watch = watch;
        }
    }

    /// Returns whether the verbs allow for every action that has been sent. Until then, one may be out of date.
    pub fn has_current_verbs(&self) -> bool {
        self.mirror().verbs_after() == Some(self.last_sequence())
    }

    /// Returns whether the server has received every action.
    pub fn is_idle(&self) -> bool {
        self.uplink.is_idle()
    }

    /// Takes the oldest unread update.
    pub fn next_update(&mut self) -> Option<Update> {
        self.known.mirror.next_update()
    }

    pub(crate) fn next_news(&mut self) -> Option<News> {
        self.known.mirror.next_news()
    }

    /// Returns everything that the server has said.
    pub fn mirror(&self) -> &Mirror {
        &self.known.mirror
    }

    /// Returns the world time as of the newest snapshot. It is never before an effect's start.
    pub fn time_ms(&self) -> Option<u64> {
        let mirror = self.mirror();
        let welcome = mirror.welcome()?;
        // A server that describes nothing tells the time only once, so its pauses and skips are missed.
        let mut at_joining = WorldState::default();
        at_joining.frame = welcome.frame;
        at_joining.time_ms = welcome.time_ms;
        let counted =
            mirror.world_state().unwrap_or(&at_joining).time_ms_at(mirror.frame(), welcome.tick_rate.into());
        Some(mirror.effects().iter().map(|effect| effect.since_ms).fold(counted, u64::max))
    }

    /// Returns the map, once it is here, with what has been built in range.
    pub fn geometry(&self) -> Option<&Arc<Geometry>> {
        self.known.map.geometry.as_ref()
    }

    /// Returns the player's motion after the newest command: predicted, or the server's while it is driven.
    pub fn motion(&self) -> Option<&Motion> {
        self.prediction.present()
    }

    /// Returns where to draw the player: predicted, or interpolated like anyone else while it is driven.
    pub fn position(&self, now: Instant) -> Option<Vec3> {
        match self.known.physics() {
            Some(_) => Some(self.motion()?.position),
            None => self.prediction.trail_at(self.view_frame(now)),
        }
    }

    /// Returns where to draw the player on a screen that is faster than the ticks. Unlike [`Session::position`] it
    /// moves between ticks and eases over corrections, and so it trails by up to one tick.
    pub fn smoothed_position(&self, now: Instant) -> Option<Vec3> {
        let Some(share) = self.share_of_step(now) else { return self.position(now) };
        Some(self.smoothing.position(self.motion()?.position, share, now))
    }

    /// Returns the id of the vehicle that the player steers, and where to draw it: with them, ahead of everything else.
    pub(crate) fn steered_vehicle(&self, now: Instant) -> Option<(u64, VehicleMotion)> {
        let id = self.mirror().ride()?.thing;
        let mut vehicle = self.prediction.vehicle(self.share_of_step(now)?)?;
        vehicle.position += self.smoothed_position(now)? - self.motion()?.position;
        Some((id, vehicle))
    }

    /// Returns the motion that the player aims from. A passenger aims from where they were drawn at the last tick.
    pub(crate) fn aiming_motion(&self) -> Option<Motion> {
        let mut motion = *self.motion()?;
        if self.mirror().ride().is_some_and(|ride| !ride.is_steering) {
            motion.position = self.prediction.trail_at(self.drawn_frame)?;
        }
        Some(motion)
    }

    /// Returns how much of the newest predicted step's time is up, while the player is predicted.
    fn share_of_step(&self, now: Instant) -> Option<f32> {
        let since = now.saturating_duration_since(self.pacer.as_ref()?.due_at(self.sent_frame));
        Some((since.as_secs_f64() / self.known.physics()?.dt_s) as f32)
    }

    /// Returns the share of the last 64 snapshots that were lost or came too late, from 0 to 1.
    pub fn snapshot_loss(&self) -> f32 {
        let acks = self.mirror().acks();
        let received = acks.bits_from(acks.newest());
        // Snapshots from before the first that was read are not losses.
        let span =
            self.first_frame.map_or(1, |first| (acks.newest() - first).saturating_add(1).min(u64::BITS));
        span.saturating_sub(received.count_ones().max(1)) as f32 / span as f32
    }

    /// Returns how many times the server has put the player somewhere other than predicted.
    pub fn corrections(&self) -> u64 {
        self.prediction.corrections()
    }

    /// Returns the fractional frame at which others are drawn. It waits at the newest snapshot, as they do.
    pub fn view_frame(&self, now: Instant) -> f64 {
        self.pacer.as_ref().map_or(0.0, |pacer| pacer.view_frame(now).min(self.mirror().frame().into()))
    }

    /// Returns everything in range, and where to draw it.
    pub fn others(&self, now: Instant) -> impl Iterator<Item = (&Entity, Placement)> {
        let frame = self.view_frame(now);
        self.known.mirror.entities().map(move |entity| (entity, entity.placement_at(frame)))
    }

    /// Returns the id and place of the nearest thing that `wanted` accepts, given its kind.
    pub fn nearest_thing(&self, wanted: impl Fn(&str, &Entity) -> bool) -> Option<(u64, Vec3)> {
        let mirror = self.mirror();
        let here = self.motion()?.position;
        let things = mirror.entities().filter_map(|entity| {
            let EntityId::Thing(id) = entity.id() else { return None };
            wanted(&mirror.public::<ThingKind>(entity)?.kind, entity)
                .then(|| (id, entity.placement().position))
        });
        things.min_by(|(_, a), (_, b)| a.distance_squared(here).total_cmp(&b.distance_squared(here)))
    }
}
