//! One player's commands and actions, held until the frame that they are for.

use std::collections::VecDeque;
use std::time::Duration;

use lambeer_wire::messages::{Action, Command, Commands, Snapshot};
use lambeer_wire::{
    Acks, Codec, Core, MAX_ACTION_BYTES, MAX_DATAGRAM_BYTES, MAX_PENDING_ACTIONS, Malformed, Uplink, framing,
};

use crate::evidence::Impossibility;
use crate::{Clock, Input};

const WINDOW: u32 = Uplink::MAX_LEAD_FRAMES;

/// Far more than any rewind. A client can acknowledge what it likes, and a journal must still hold the result.
const MAX_DELAY_FRAMES: u32 = 1024;

/// On top of its round trip, a client's delay is the frame or two by which its commands are early, and some jitter. The
/// round trip already includes the wait for a frame, since packets are read only then.
const OWN_DELAY: (f32, Duration) = (2.0, Duration::from_millis(10));

/// A client that claims this much more delay again is taken to be lying.
const FALSE_DELAY: Duration = Duration::from_millis(100);

/// About how many snapshots the figure for loss looks back over.
const LOSS_WINDOW: f32 = 256.0;

#[derive(Default)]
pub(super) struct Inbox {
    /// By frame, modulo the window. A frame has one place, so no rate of sending gains a step.
    commands: [Option<(u32, Command, Input)>; WINDOW as usize],
    newest_command: u32,
    /// Frames since a command was last applied.
    pub(super) missed: u32,
    /// At most [`MAX_PENDING_ACTIONS`]; more are left unacknowledged, so the client repeats them.
    actions: VecDeque<Action>,
    actions_received: u32,
    pub(super) acks: Acks,
    /// The delay that the client's acknowledgements claim.
    delay_frames: Option<f32>,
    /// The connection's round trip as the transport measures it, which those cannot change.
    pub(super) round_trip: Option<Duration>,
    /// How many datagrams of this second were too far ahead, or rewrote a command.
    too_fast: u32,
    /// The snapshot up to which losses have been counted.
    counted_to: Option<u32>,
    /// The share of the last few hundred snapshots that were lost.
    pub(super) loss: f32,
}

impl Inbox {
    /// Reads a datagram that arrived after `frame` was run.
    pub(super) fn read(&mut self, datagram: &[u8], frame: u32) -> Result<(), Malformed> {
        if datagram.len() > MAX_DATAGRAM_BYTES {
            return Err(Malformed("a datagram is longer than the limit"));
        }
        framing::frames(datagram).try_for_each(|message| match message? {
            (Commands::KIND, archive) => self.read_commands(&Commands::decode(archive)?, frame),
            (Action::KIND, archive) => self.read_action(Action::decode(archive)?, frame),
            _ => Ok(()),
        })
    }

    fn read_commands(&mut self, message: &Commands, frame: u32) -> Result<(), Malformed> {
        if message.ack_frame > frame {
            return Err(Malformed("it acknowledges a snapshot that was never sent"));
        }
        // A newer acknowledgement marks a later datagram, even from a client that has set its clock back.
        if message.ack_frame > self.acks.newest() || message.frame > self.newest_command {
            self.newest_command = message.frame;
        }
        self.acks.merge(Acks::new(message.ack_frame, message.ack_bits));
        let mut is_too_fast = message.frame.saturating_sub(frame) > WINDOW;
        for (command, at) in message.commands.iter().zip((0..=message.frame).rev()) {
            let input = command.input()?;
            if at > frame && at - frame <= WINDOW {
                let earlier = self.commands[(at % WINDOW) as usize].replace((at, *command, input));
                is_too_fast |=
                    earlier.is_some_and(|(earlier_at, earlier, _)| earlier_at == at && earlier != *command);
            }
        }
        self.too_fast = self.too_fast.saturating_add(is_too_fast.into());
        Ok(())
    }

    fn read_action(&mut self, action: Action, frame: u32) -> Result<(), Malformed> {
        if action.archive.len() > MAX_ACTION_BYTES {
            return Err(Malformed("an action is longer than the limit"));
        }
        if Some(action.sequence) == self.actions_received.checked_add(1)
            && self.actions.len() < MAX_PENDING_ACTIONS
        {
            self.actions_received = action.sequence;
            self.actions.push_back(Action { frame: action.frame.min(frame + WINDOW), ..action });
        }
        Ok(())
    }

    /// Measures, as the command for `frame` applies, how old the client's newest snapshot was when it sent that.
    pub(super) fn measure_delay(&mut self, clock: &Clock) -> f32 {
        /// Slow, so that holding back a few acknowledgements buys no extra rewind.
        const SMOOTHING: f32 = 0.03;
        let frame = clock.frame();
        if self.acks.newest() > 0 {
            // The acknowledgement came with the newest command, which is later than this one by the lead.
            let sample = self.newest_command.clamp(frame, frame + WINDOW) - self.acks.newest();
            let sample = sample.min(MAX_DELAY_FRAMES) as f32;
            let delay = self.delay_frames.get_or_insert(sample);
            *delay += (sample - *delay) * SMOOTHING;
        }
        let believed = self.delay_frames.unwrap_or(0.0).min(self.most_delay_frames(clock, Duration::ZERO));
        // Rounded, it holds still, and so takes little room in a journal.
        (believed * 64.0).round() / 64.0
    }

    /// Returns the most delay that the connection explains, with some `more` allowed.
    fn most_delay_frames(&self, clock: &Clock, more: Duration) -> f32 {
        let frames = |span: Duration| (span + OWN_DELAY.1 + more).as_secs_f32() * clock.tick_rate() as f32;
        self.round_trip.map_or(f32::INFINITY, |round_trip| frames(round_trip) + OWN_DELAY.0)
    }

    /// Returns what the client has sent that no honest one does. Call it once a second.
    pub(super) fn take_impossibilities(
        &mut self,
        clock: &Clock,
    ) -> impl Iterator<Item = (Impossibility, u32)> + use<> {
        let is_false = self.delay_frames.is_some_and(|it| it > self.most_delay_frames(clock, FALSE_DELAY));
        [
            (Impossibility::TooFast, std::mem::take(&mut self.too_fast)),
            (Impossibility::FalseDelay, is_false.into()),
        ]
        .into_iter()
        .filter(|(_, count)| *count > 0)
    }

    /// Returns how many more snapshots are now known to be lost. A client drops one that comes after a later one.
    pub(super) fn count_losses(&mut self) -> u64 {
        let newest = self.acks.newest();
        let Some(counted_to) = self.counted_to.replace(newest).filter(|frame| *frame > 0) else { return 0 };
        let span = newest - counted_to;
        let received = self.acks.bits_from(newest) & !u64::MAX.unbounded_shl(span);
        let lost = span - received.count_ones();
        let weight = (span as f32 / LOSS_WINDOW).min(1.0);
        self.loss += (lost as f32 / span.max(1) as f32 - self.loss) * weight;
        lost.into()
    }

    /// Returns the command for `frame`, if it came in time.
    pub(super) fn take_command(&mut self, frame: u32) -> Option<(Command, Input)> {
        let command = self.commands[(frame % WINDOW) as usize].take().filter(|(at, ..)| *at == frame);
        self.missed = if command.is_some() { 0 } else { self.missed.saturating_add(1) };
        command.map(|(_, command, input)| (command, input))
    }

    pub(super) fn has_action(&self, frame: u32) -> bool {
        self.actions.front().is_some_and(|action| action.frame <= frame)
    }

    pub(super) fn take_action(&mut self, frame: u32) -> Option<Action> {
        self.actions.pop_front_if(|action| action.frame <= frame)
    }

    /// Returns the sequence number of the last action that was taken.
    pub(super) fn last_applied(&self) -> u32 {
        self.actions_received - self.actions.len() as u32
    }

    /// Returns what the snapshot of `frame` says of this inbox.
    pub(super) fn receipt(&self, frame: u32) -> Snapshot {
        let lead = i64::from(self.newest_command) - i64::from(frame);
        let command_lead = lead.clamp(i8::MIN.into(), i8::MAX.into()) as i8;
        Snapshot { frame, command_lead, actions_received: self.actions_received }
    }
}
