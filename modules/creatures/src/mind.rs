//! What one creature has in mind. None of it is saved: after a restart, a boss begins at rest.

use std::time::Duration;

use lambeer_nav::{Route, Way};
use lambeer_sim::structures::PieceId;
use lambeer_sim::{ActorId, Creature, Doing, Vec2, Vec3};

/// What a creature wants.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Goal {
    #[default]
    Rest,
    /// It strolls in a straight line toward a point near its home.
    Wander(Vec3),
    /// It finds its way back to its home.
    Return(Vec3),
    Investigate(Vec3),
    /// It saw this player at its last look, at this place.
    Chase(ActorId, Vec3),
    Flee(Vec3),
}

/// Something that it has begun, and that takes a fixed time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Move {
    WindingUp(ActorId),
    /// It winds up a blow at this point of a piece that is in its way.
    Battering(PieceId, Vec3),
    /// It stands and faces its prey, just before a charge.
    Bracing,
    Charging(Vec2),
    Screaming,
    Stunned,
}

/// Why it has its goal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Reason {
    #[default]
    Nothing,
    Saw(ActorId),
    LostSightOf(ActorId),
    /// With the noise's cause.
    Heard(&'static str),
    HitBy(ActorId),
    GaveUp,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mind {
    pub(crate) goal: Goal,
    /// When it drops that goal, unless something renews it.
    pub(crate) goal_ends: Duration,
    pub(crate) reason: Reason,
    /// When it last had cause to set its goal.
    pub(crate) reason_at: Duration,
    /// The move, and when it ends.
    pub(crate) making: Option<(Move, Duration)>,
    /// The place that it wanders around. It is none until the creature's first tick.
    pub(crate) home: Option<Vec3>,
    pub(crate) looks_at: Duration,
    /// When it can next begin a blow, and a charge or a scream.
    pub(crate) blow_ready_at: Duration,
    pub(crate) special_ready_at: Duration,
    pub(crate) course: Course,
}

/// How it is getting to its goal.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Course {
    pub(crate) route: Route,
    /// The latest answer. There is none between a change of goal and the next one.
    pub(crate) way: Option<Way>,
    pub(crate) answered_at: Duration,
    pub(crate) asks_at: Duration,
    pub(crate) is_queued: bool,
}

impl Mind {
    pub(crate) fn of(creature: &Creature) -> Self {
        creature.scratch.get().copied().unwrap_or_default()
    }

    pub(crate) fn want(&mut self, goal: Goal, reason: Reason, now: Duration, lasts: Duration) {
        // While it goes on hunting or fleeing it keeps moving the way it was, and the next answer corrects that.
        let keeps_fleeing = matches!((self.goal, goal), (Goal::Flee(_), Goal::Flee(_)));
        if !(keeps_fleeing || (self.goal.is_pursuit() && goal.is_pursuit())) {
            self.course = Course { is_queued: self.course.is_queued, ..Course::default() };
        }
        self.goal = goal;
        self.goal_ends = now + lasts;
        self.reason = reason;
        self.reason_at = now;
    }

    pub(crate) fn doing(&self) -> Doing {
        match (self.making, self.goal) {
            (Some((Move::WindingUp(_) | Move::Battering(..), _)), _) => Doing::Attacking,
            (Some((Move::Bracing | Move::Charging(_), _)), _) => Doing::Charging,
            (Some((Move::Screaming, _)), _) => Doing::Screaming,
            (Some((Move::Stunned, _)), _) => Doing::Stunned,
            (None, Goal::Rest | Goal::Wander(_) | Goal::Return(_)) => Doing::Idle,
            (None, Goal::Investigate(_)) => Doing::Investigating,
            (None, Goal::Chase(..)) => Doing::Chasing,
            (None, Goal::Flee(_)) => Doing::Fleeing,
        }
    }
}

impl Goal {
    /// Returns the place that it is going to, or running from.
    pub(crate) fn place(self) -> Option<Vec3> {
        match self {
            Self::Rest => None,
            Self::Wander(at)
            | Self::Return(at)
            | Self::Investigate(at)
            | Self::Chase(_, at)
            | Self::Flee(at) => Some(at),
        }
    }

    pub(crate) fn prey(self) -> Option<ActorId> {
        if let Self::Chase(prey, _) = self { Some(prey) } else { None }
    }

    pub(crate) fn is_pursuit(self) -> bool {
        matches!(self, Self::Investigate(_) | Self::Chase(..))
    }
}
