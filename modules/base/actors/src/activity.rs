//! The one primary activity that a body is engaged in.

use std::borrow::Cow;

use lambeer_motion::{Input, VehicleMotion};

use crate::ThingId;

/// Something that holds a body in place of its player's movement, until it is ended.
///
/// Death and leaving end any activity. So do fresh movement, a hit and a teleport, unless it is [firm](Activity::firm).
/// It is never saved.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Activity {
    id: Cow<'static, str>,
    thing: Option<ThingId>,
    #[serde(skip)]
    is_firm: bool,
    /// The direction on each axis that has been held since the start; 0 once released.
    #[serde(skip)]
    held: [i8; 2],
    /// The movement that it asks for.
    #[serde(skip)]
    pub(crate) steering: Option<Input>,
    #[serde(skip)]
    pub(crate) riding: Option<Riding>,
}

/// A body's place in a vehicle. It is part of an activity, so whatever ends that also frees the seat.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Riding {
    /// The vehicle.
    pub thing: ThingId,
    /// The number of the seat.
    pub seat: usize,
    /// The vehicle's motion after its last step.
    pub motion: VehicleMotion,
    /// Whether its engine runs.
    pub is_powered: bool,
}

impl Riding {
    /// Returns whether this is the driver's seat.
    pub fn is_driving(&self) -> bool {
        self.seat == 0
    }
}

impl Activity {
    /// The id of a body that has no other.
    pub const IDLE: &str = "idle";

    /// Makes an activity such as `sleep`.
    pub fn new(id: impl Into<Cow<'static, str>>) -> Self {
        Self { id: id.into(), thing: None, is_firm: false, held: [0; 2], steering: None, riding: None }
    }

    /// Has the activity occupy a thing, such as a bed.
    pub fn at(self, thing: ThingId) -> Self {
        Self { thing: Some(thing), ..self }
    }

    /// Has the activity outlast fresh movement, hits and teleports. Its module can then steer by the player's controls.
    pub fn firm(self) -> Self {
        Self { is_firm: true, ..self }
    }

    /// Returns whether it is [firm](Activity::firm).
    #[doc(hidden)]
    pub fn is_firm(&self) -> bool {
        self.is_firm
    }

    /// Returns the activity's id, such as `sleep`.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Returns the thing that it occupies.
    pub fn thing(&self) -> Option<ThingId> {
        self.thing
    }

    pub(crate) fn ignoring(self, input: &Input) -> Self {
        Self { held: directions(input), ..self }
    }

    /// Returns whether `input` presses a direction that was not held at the start, or was released since.
    pub(crate) fn is_fresh(&mut self, input: &Input) -> bool {
        let now = directions(input);
        let fresh = now.iter().zip(self.held).any(|(now, held)| *now != 0 && *now != held);
        self.held = now;
        fresh
    }
}

fn directions(input: &Input) -> [i8; 2] {
    [input.forward.signum(), input.right.signum()]
}
