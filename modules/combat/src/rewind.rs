//! What an attacker was looking at, as far as they are believed.

use lambeer_sim::evidence::{Impossibility, ImpossibleInput};
use lambeer_sim::messages::{Attack, Command};
use lambeer_sim::motion::{Geometry, Hitboxes, Motion, Sight, Sighting, Solid};
use lambeer_sim::{ActorId, CreatureId, Doing, EntityId, Input, ThingId, Vec3, World};

use crate::Combat;
use crate::attack::Reason;

/// A client draws this many frames behind its newest snapshot, and presses up to one before its next command.
const DRAWING_FRAMES: f64 = 3.0;

/// A view that is this much older than its player's delay explains is no accident.
const FALSE_VIEW_MS: f64 = 150.0;

/// A client is believed about its camera this far from where the server has that. It is three frames of a sprint, by which
/// a press may be late.
const CAMERA_M: f32 = 0.6;

/// A direction, and a moment in the past.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct View {
    pub(crate) look: Input,
    /// The fractional frame that the client says that it was drawing.
    pub(crate) claimed: f64,
    /// How far back targets are put.
    pub(crate) lag_frames: f64,
    pub(crate) is_clamped: bool,
    /// Where the client says that its camera was.
    pub(crate) camera: Option<Vec3>,
}

impl Combat {
    /// Returns the view of a press.
    pub(crate) fn view_of(&self, world: &World, actor: ActorId, attack: &Attack) -> View {
        let look = Input { yaw: attack.yaw, pitch: attack.pitch, ..Input::default() };
        self.clamp_view(world, actor, look, attack.view as f64 / 256.0)
    }

    /// Returns the view of this frame's command.
    pub(crate) fn present_view(&self, world: &World, actor: ActorId) -> View {
        let body = &world.actors[actor];
        let claimed = f64::from(world.clock().frame()) - f64::from(body.controls().command.view_lag) / 256.0;
        self.clamp_view(world, actor, body.facing(), claimed)
    }

    /// Refuses a press away from where the body faces, and reports what no honest client sends.
    pub(crate) fn check_view(&self, world: &mut World, player: ActorId, view: &View) -> Result<(), Reason> {
        let body = &world.actors[player];
        let is_facing = body.faces(&view.look);
        // A body that has just turned to a door faces away from its player's view through no fault of theirs.
        let is_forged = !is_facing && !is_turned_away(world, player);
        let excess = f64::from(world.clock().frame()) - view.claimed - explained_frames(world, player);
        let is_old = excess * world.clock().dt_s() * 1000.0 > FALSE_VIEW_MS;
        for (kind, _) in [(Impossibility::NotFacing, is_forged), (Impossibility::OldView, is_old)]
            .into_iter()
            .filter(|it| it.1)
        {
            world.emit(ImpossibleInput { player, kind, count: 1 });
        }
        if is_facing { Ok(()) } else { Err("not_facing") }
    }

    /// A view may be no older than the player's measured delay explains, nor than the cap. Any newer
    /// one is believed, so a modified client can pick its moment within that window.
    fn clamp_view(&self, world: &World, actor: ActorId, look: Input, claimed: f64) -> View {
        let clock = world.clock();
        let rewind = &self.tuning.rewind;
        let frames = |ms: f64| ms / 1000.0 / clock.dt_s();
        let explained = explained_frames(world, actor) + frames(*rewind.slack_ms);
        let lag = (f64::from(clock.frame()) - claimed).max(0.0);
        let most = explained.min(frames(*rewind.max_ms));
        View { look, claimed, lag_frames: lag.min(most), is_clamped: lag > most, camera: None }
    }
}

/// Returns how far behind the present a player's view should be.
fn explained_frames(world: &World, actor: ActorId) -> f64 {
    f64::from(world.actors[actor].controls().delay_frames) + DRAWING_FRAMES
}

/// A body that can be hit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Target {
    Player(ActorId),
    /// With what it was doing in the attacker's view, which decides whether a weak point is open.
    Creature(CreatureId, Doing),
}

impl Target {
    fn with_id(id: u32) -> Self {
        match EntityId::Actor(id).is_creature() {
            true => Self::Creature(CreatureId(id), Doing::default()),
            false => Self::Player(ActorId(id)),
        }
    }

    /// Returns the id by which clients know the body.
    pub(crate) fn id(self) -> u32 {
        match self {
            Self::Player(id) => id.0,
            Self::Creature(id, _) => id.0,
        }
    }

    pub(crate) fn name(self, world: &World) -> String {
        match self {
            Self::Player(id) => world.name_of(id),
            Self::Creature(id, _) => world.name_of_creature(id),
        }
    }

    /// Returns the body as it was so many frames ago.
    pub(crate) fn rewound(self, world: &World, lag_frames: f64) -> Option<(Target, Hitboxes)> {
        let frame = f64::from(world.clock().frame()) - lag_frames;
        match self {
            Self::Player(id) => Some((self, world.body_at(id, frame)?)),
            Self::Creature(id, _) => {
                world.creature_at(id, frame).map(|(body, doing)| (Self::Creature(id, doing), body))
            }
        }
    }
}

/// Returns every body but the attacker's that they drew, so many frames ago, near the first `range_m` of a line. One that
/// has only just arrived is given where it arrived, and may be further from the line.
pub(crate) fn targets(
    world: &World,
    attacker: ActorId,
    lag_frames: f64,
    line: Sight,
    range_m: f32,
    radius_m: f32,
) -> Vec<(Target, Hitboxes)> {
    let frame = f64::from(world.clock().frame()) - lag_frames;
    let radius_m = radius_m + World::MAX_DRAWING_ERROR_M;
    let players = world.bodies_along(line.origin, line.at(range_m), radius_m, frame).into_iter();
    let creatures = world.creatures_along(line.origin, line.at(range_m), radius_m, frame).into_iter();
    let players = players.filter(|(id, _)| *id != attacker).map(|(id, body)| (Target::Player(id), body));
    let real = players.chain(creatures.map(|(id, body, doing)| (Target::Creature(id, doing), body)));
    let as_drawn = |(mut target, mut body): (Target, Hitboxes)| {
        if let Some(drawn) = world.drawn_by(attacker, target.id(), frame) {
            body.position = drawn.position;
            body.yaw_degrees = drawn.yaw_degrees;
            body.stance = drawn.pose.stance();
            if let Target::Creature(_, doing) = &mut target {
                *doing = drawn.pose.doing();
            }
        }
        (target, body)
    };
    let mut targets: Vec<_> = real.map(as_drawn).collect();
    for (id, first) in world.drawn_early_by(attacker, frame) {
        let target = Target::with_id(id);
        // It has only just spawned or been teleported, and so was nowhere in the attacker's moment.
        if target.rewound(world, lag_frames).is_none() {
            targets.extend(target.rewound(world, f64::from(world.clock().frame()) - first));
        }
    }
    // Of two bodies in the very same place, a line meets the first.
    targets.sort_by_key(|(target, _)| target.id());
    targets
}

/// Returns the geometry as an attacker had it. A client shows a door move as soon as it hears of that, a little ahead of
/// the bodies that it draws, so doors are put back no further than its newest snapshot.
pub(crate) fn geometry(world: &World, attacker: ActorId, lag_frames: f64) -> &Geometry {
    let frames = lag_frames.min(world.actors[attacker].controls().delay_frames.into());
    world.geometry_at(world.clock().frame().saturating_sub(frames.round() as u32))
}

/// Returns the first thing that a ball of `radius_m` meets along a line, with bodies as they were so many frames ago.
pub(crate) fn trace(
    world: &World,
    attacker: ActorId,
    lag_frames: f64,
    line: Sight,
    range_m: f32,
    radius_m: f32,
) -> Sighting<Target> {
    let bodies = targets(world, attacker, lag_frames, line, range_m, radius_m);
    let sighting = line.trace(geometry(world, attacker, lag_frames), bodies, range_m, radius_m);
    line.among_hulls(sighting, hulls(world, attacker, lag_frames, line, range_m), range_m)
}

/// Returns the vehicles that an attacker drew near the first `range_m` of a line. They shoot past the one that they ride.
pub(crate) fn hulls(
    world: &World,
    attacker: ActorId,
    lag_frames: f64,
    line: Sight,
    range_m: f32,
) -> Vec<(ThingId, Solid)> {
    let own = world.actors.get(attacker).and_then(|body| body.riding()).map(|riding| riding.thing);
    let mut hulls =
        world.hulls_along(line.origin, line.at(range_m), f64::from(world.clock().frame()) - lag_frames);
    hulls.retain(|(id, _)| Some(*id) != own);
    hulls
}

/// Returns an attacker's own motion as they saw it. A passenger's client does not predict, and draws them as far in the
/// past as their targets.
pub(crate) fn own_motion(world: &World, attacker: ActorId, lag_frames: f64) -> Motion {
    let body = &world.actors[attacker];
    let mut motion = *body.motion();
    let drawn =
        body.riding().and_then(|_| world.body_at(attacker, f64::from(world.clock().frame()) - lag_frames));
    motion.position = drawn.map_or(motion.position, |drawn| drawn.position);
    motion
}

/// Returns the line under an attacker's crosshair.
pub(crate) fn crosshair(world: &World, attacker: ActorId, view: &View) -> Sight {
    let actor = &world.actors[attacker];
    let left_shoulder = actor.controls().command.buttons & Command::LEFT_SHOULDER != 0;
    let geometry = geometry(world, attacker, view.lag_frames);
    let motion = own_motion(world, attacker, view.lag_frames);
    let line = Sight::new(geometry, &motion, &view.look, left_shoulder);
    // Only its place across the line counts, or a camera pushed forward would narrow the spread and pass bodies.
    let camera =
        view.camera.map(|camera| line.origin + (camera - line.origin).reject_from_normalized(line.direction));
    // A client moves its camera once a frame, and a vehicle goes a long way in that time.
    let carried_m =
        actor.riding().map_or(0.0, |riding| riding.motion.m_per_s.abs() * world.clock().dt_s() as f32);
    let is_believed = |camera: &Vec3| {
        camera.distance(line.origin) <= CAMERA_M + carried_m && geometry.in_sight(motion.eye(), *camera)
    };
    Sight { origin: camera.filter(is_believed).unwrap_or(line.origin), ..line }
}

/// Returns whether a body has turned away from where its player aims, to do something there.
pub(crate) fn is_turned_away(world: &World, actor: ActorId) -> bool {
    world.actors[actor].facing() != world.actors[actor].intent()
}

/// Returns the line from an attacker's eye to whatever their crosshair is on, or toward its far end.
pub(crate) fn line_from_body(
    world: &World,
    attacker: ActorId,
    view: &View,
    crosshair: Sight,
    range_m: f32,
) -> Sight {
    let aimed_m = trace(world, attacker, view.lag_frames, crosshair, range_m, 0.0).distance_m();
    let origin = world.actors[attacker].motion().eye();
    Sight {
        origin,
        direction: (crosshair.at(aimed_m.unwrap_or(range_m)) - origin).normalize_or(crosshair.direction),
    }
}
