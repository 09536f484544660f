//! One body.

use std::fmt;

use lambeer_motion::{Input, Limits, Motion, Stance, Stride, Vec3};
use lambeer_wire::Stat;
use lambeer_wire::messages::Command;
use serde::{Deserialize, Serialize};

use crate::facing::Facing;
use crate::internals::*;
use crate::stains::clamped;
use crate::{Activity, Attachments, Effects, Identity, Riding, Scratch, Stains, ThingId};

/// An actor's id. It is never reused, so it is a player's `#id` for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ActorId(pub u32);

impl fmt::Display for ActorId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}

/// What an actor's player is asking for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Controls {
    /// The movement and the view that the player asks for.
    pub input: Input,
    /// The command that it came from.
    pub command: Command,
    /// How many frames old the newest snapshot that the player had was, when their commands applied:
    /// measured by the server, and smoothed.
    pub delay_frames: f32,
}

/// A body with stats. A player's is kept, frozen, while they are away.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Actor {
    pub(crate) id: ActorId,
    pub(crate) identity: Option<Identity>,
    /// Every name that it has used, the present one last.
    pub(crate) names: Vec<String>,
    alive: bool,
    stats: [f64; 8],
    motion: Motion,
    /// Blood and wetness of the body itself.
    pub stains: Stains,
    /// The status effects that it is under.
    pub effects: Effects,
    /// Whatever modules keep on it, which is saved with it.
    pub data: Attachments,
    /// Modules' data that is not saved.
    #[serde(skip)]
    pub scratch: Scratch,
    /// It is not saved, so a body that was down when the server stopped is dying when it starts.
    #[serde(skip)]
    is_downed: bool,
    #[serde(skip)]
    controls: Controls,
    #[serde(skip)]
    facing: Facing,
    #[serde(skip)]
    stride: Stride,
    #[serde(skip)]
    limits: Limits,
    #[serde(skip)]
    revision: u32,
    #[serde(skip)]
    activity: Option<Activity>,
    #[serde(skip)]
    warps: u32,
    #[serde(skip)]
    opened: Option<ThingId>,
}

impl Actor {
    pub(crate) fn new(id: ActorId, identity: Option<Identity>, position: Vec3) -> Self {
        Self {
            id,
            identity,
            names: Vec::new(),
            alive: true,
            stats: Stat::ALL.map(Self::best),
            motion: Motion::at(position),
            stains: Stains::default(),
            effects: Effects::default(),
            data: Attachments::default(),
            scratch: Scratch::default(),
            is_downed: false,
            controls: Controls::default(),
            facing: Facing::default(),
            stride: Stride::default(),
            limits: Limits::default(),
            revision: 0,
            activity: None,
            warps: 0,
            opened: None,
        }
    }

    /// Returns the value of a stat in a new body: the top of its range, or the middle for Temperature.
    pub fn best(stat: Stat) -> f64 {
        if stat == Stat::Temperature { Stat::MAX / 2.0 } else { Stat::MAX }
    }

    /// Returns the id that it keeps for good.
    pub fn id(&self) -> ActorId {
        self.id
    }

    /// Returns the key of its player, if it has one.
    pub fn identity(&self) -> Option<Identity> {
        self.identity
    }

    /// Returns the name that its player last joined with.
    pub fn name(&self) -> &str {
        self.names.last().map_or("", String::as_str)
    }

    /// Returns whether it is alive.
    pub fn is_alive(&self) -> bool {
        self.alive
    }

    /// Returns whether its Health has run out in this tick, and it is about to die.
    pub fn is_dying(&self) -> bool {
        self.alive && !self.is_downed && self.stat(Stat::Health) == 0.0
    }

    /// Returns whether it is down: alive with no Health, until it is revived or dies.
    pub fn is_downed(&self) -> bool {
        self.is_downed
    }

    /// Returns a stat, from 0 to 100.
    pub fn stat(&self, stat: Stat) -> f64 {
        self.stats[stat as usize]
    }

    /// Returns all eight stats, in the order of [`Stat::ALL`].
    pub fn stats(&self) -> &[f64; 8] {
        &self.stats
    }

    /// The one place where a stat changes. It stays within 0–100, and Health never returns from 0.
    pub fn set_stat(&mut self, stat: Stat, value: f64) {
        if stat == Stat::Health && self.stat(stat) == 0.0 {
            return;
        }
        // Sums of thousands of ticks miss zero by a rounding error, which must not cost a tick.
        let value = if value < 1e-9 { 0.0 } else { clamped(self.stat(stat), value, Stat::MAX) };
        self.stats[stat as usize] = value;
        if stat == Stat::Stamina {
            self.motion.breath.stamina = value;
            self.motion.breath.exhausted |= value == 0.0;
        }
    }

    /// Adds to a stat; a negative amount takes away.
    pub fn change_stat(&mut self, stat: Stat, amount: f64) {
        self.set_stat(stat, self.stat(stat) + amount);
    }

    /// Spends Stamina, down to 0 at most. An exhausted body spends nothing and returns false.
    pub fn spend_stamina(&mut self, amount: f64) -> bool {
        let mut motion = self.motion;
        if motion.breath.exhausted {
            return false;
        }
        motion.breath.spend(amount);
        self.set_motion(motion);
        true
    }

    /// Returns where its feet are.
    pub fn position(&self) -> Vec3 {
        self.motion.position
    }

    /// Returns its position, velocity, stance and aim.
    pub fn motion(&self) -> &Motion {
        &self.motion
    }

    /// Sets its motion, and with it Stamina, which the movement step spends.
    pub fn set_motion(&mut self, motion: Motion) {
        self.motion = motion;
        self.set_stat(Stat::Stamina, motion.breath.stamina);
    }

    /// Records a movement step.
    pub fn stepped(&mut self, motion: Motion, stride: Stride) {
        self.set_motion(motion);
        self.stride = stride;
        self.controls.input.jump = false;
    }

    /// Returns what its last movement step came to.
    pub fn stride(&self) -> &Stride {
        &self.stride
    }

    /// Returns what its next movement step may do: its modifiers at the end of the last tick, which is what its client
    /// predicts with.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// Has the body's public state read again in this frame. Without this, a change may wait up to eight frames.
    pub fn mark_changed(&mut self) {
        self.revision = self.revision.wrapping_add(1);
    }

    /// This is an older name for [`Actor::mark_changed`].
    pub fn stir(&mut self) {
        self.mark_changed();
    }

    /// Returns how many times it has teleported or respawned. Nothing is interpolated or rewound across one.
    pub fn warps(&self) -> u32 {
        self.warps
    }

    /// Returns what its player is asking for.
    pub fn controls(&self) -> &Controls {
        &self.controls
    }

    /// Returns what the movement step should run: the controls, or what its activity asks for in their place.
    pub fn intent(&self) -> Input {
        let Input { yaw, pitch, .. } = self.controls.input;
        match (self.alive, &self.activity) {
            (true, None) => self.controls.input,
            (true, Some(activity)) => activity.steering.unwrap_or(Input {
                yaw,
                pitch,
                stance: self.motion.stance,
                ..Input::default()
            }),
            (false, _) => Input { stance: Stance::Prone, ..Input::default() },
        }
    }

    /// Returns the view that others see it have. That is its [intent](Actor::intent), except just after it has done
    /// something to one side.
    pub fn facing(&self) -> Input {
        self.facing.of(self.intent())
    }

    /// Returns whether a view is within 30 degrees of where it faces, or has in its last few frames.
    #[doc(hidden)]
    pub fn faces(&self, view: &Input) -> bool {
        self.facing.covers(self.intent(), view)
    }

    /// Makes the next movement step a jump.
    pub fn press_jump(&mut self) {
        self.controls.input.jump = true;
    }

    /// Returns its primary activity, unless it is idle.
    pub fn activity(&self) -> Option<&Activity> {
        self.activity.as_ref()
    }

    /// Has its activity ask for movement until further notice, or for none. An idle body follows its player.
    pub fn steer(&mut self, input: Option<Input>) {
        if let Some(activity) = &mut self.activity {
            activity.steering = input;
        }
    }

    /// Returns its place in a vehicle, while it rides one.
    #[doc(hidden)]
    pub fn riding(&self) -> Option<&Riding> {
        self.activity.as_ref()?.riding.as_ref()
    }

    /// Has its activity carry it, in place of a movement step. It has no stride, and so spends nothing on moving.
    #[doc(hidden)]
    pub fn ride(&mut self, riding: Riding, motion: Motion) {
        if let Some(activity) = &mut self.activity {
            activity.riding = Some(riding);
            self.stepped(motion, Stride::default());
        }
    }

    /// Returns the id of its primary activity.
    pub fn activity_id(&self) -> &str {
        self.activity.as_ref().map_or(Activity::IDLE, Activity::id)
    }

    /// For a copy in a forecast: sets its activity, and tells nobody.
    pub fn engage(&mut self, activity: Activity) {
        self.replace_activity(Some(activity));
    }

    /// Opens a container, to be shown its contents, or closes it.
    pub fn open(&mut self, thing: Option<ThingId>) {
        self.opened = thing;
    }
}

/// What only the kernel may do to a body.
#[easy_ext::ext(ActorInternals)]
pub impl Actor {
    /// Records them.
    fn set_limits(&mut self, limits: Limits) {
        self.limits = limits;
    }

    /// Returns a number that changes whenever the body is marked as changed, or its effects change.
    fn revision(&self) -> u32 {
        self.revision.wrapping_add(self.effects.revision())
    }

    /// Puts it somewhere else at once.
    fn warp(&mut self, position: Vec3) {
        self.motion.breath = std::mem::replace(&mut self.motion, Motion::at(position)).breath;
        self.stride = Stride::default();
        self.warps += 1;
    }

    /// Takes a player's command. Returns whether it is fresh movement, which ends an activity.
    fn command(&mut self, command: Command, input: Input, delay_frames: f32) -> bool {
        self.controls =
            Controls { input: Input { jump: self.controls.input.jump, ..input }, command, delay_frames };
        self.activity.as_mut().is_some_and(|activity| activity.is_fresh(&input))
    }

    /// Moves on to the next frame, whether or not its player sends a command for that.
    fn age_facing(&mut self) {
        self.facing.pass(self.controls.input);
    }

    /// Has it face a place for so many frames, without changing which way it moves.
    fn turn_to(&mut self, place: Vec3, frames: u16) {
        self.facing.turn(self.intent(), place - self.position(), frames);
    }

    /// Lets go of everything held, for a player who has gone quiet.
    fn release_controls(&mut self) {
        let input = Input { forward: 0, right: 0, ..self.controls.input };
        self.controls = Controls { input, command: Command::new(&input), ..self.controls };
    }

    /// Swaps the activity.
    fn replace_activity(&mut self, activity: Option<Activity>) -> Option<Activity> {
        self.mark_changed();
        // Nothing holds a rider up any more, so they drop where their seat is.
        if self.riding().is_some() {
            self.motion.grounded = false;
            self.motion.velocity = Vec3::ZERO;
        }
        std::mem::replace(&mut self.activity, activity.map(|new| new.ignoring(&self.controls.input)))
    }

    /// Returns the container that it last opened, which may be out of reach by now.
    fn opened(&self) -> Option<ThingId> {
        self.opened
    }

    /// Keeps a dying body alive with no Health, or lets one that is down go on to die.
    fn set_down(&mut self, is_downed: bool) {
        self.is_downed = is_downed;
        self.mark_changed();
    }

    /// Gives Health back to a body that is dying or down.
    fn spare(&mut self, health: f64) {
        self.set_down(false);
        self.stats[Stat::Health as usize] = if health >= 1.0 { health.min(Stat::MAX) } else { 1.0 };
    }

    /// Ends its life.
    fn die(&mut self) {
        self.alive = false;
        self.mark_changed();
        self.effects.end_timed();
    }

    /// Begins a new life at full Health.
    fn begin_life(&mut self, position: Vec3) {
        self.alive = true;
        self.stats[Stat::Health as usize] = Stat::MAX;
        self.warp(position);
    }
}
