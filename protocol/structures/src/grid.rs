//! A structure's grid, and the slots on it that pieces fill.

use lambeer_motion::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Deserializer, Serialize};

/// The side of a cell.
pub const CELL_M: f32 = 3.0;
/// The height from one floor to the next.
pub const STOREY_M: f32 = 3.0;

/// Where a grid lies in the world. In its own coordinates north is −Z and east is +X.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// The middle of the top of the first foundation.
    pub origin: Vec3,
    /// How far the grid is turned to the left.
    pub yaw_degrees: f32,
}

impl Frame {
    /// Returns whether some map could have a structure here. One that is further off would overflow the grid of solids.
    pub fn is_on_a_map(self) -> bool {
        let edge = Vec3::splat(lambeer_motion::HeightField::MAX_SIZE_M);
        self.origin.abs().cmple(edge).all() && self.yaw_degrees.is_finite()
    }

    /// Returns the place in the world of a point in the frame's own coordinates.
    pub fn to_world(self, local: Vec3) -> Vec3 {
        let plan = self.axis().rotate(local.xz());
        self.origin + Vec3::new(plan.x, local.y, plan.y)
    }

    /// Returns a point of the world in the frame's own coordinates.
    pub fn to_local(self, point: Vec3) -> Vec3 {
        let offset = point - self.origin;
        let axis = self.axis();
        Vec3::new(offset.xz().dot(axis), offset.y, offset.xz().dot(axis.perp()))
    }

    /// Returns the frame of a piece: at the middle of its slot's floor, and turned left by `turn` quarters.
    pub fn of_piece(self, slot: Slot, turn: u8) -> Self {
        let quarters = match slot.socket {
            Socket::North | Socket::NorthDoor => 0,
            Socket::West | Socket::WestDoor => 1,
            _ => turn % 4,
        };
        Self {
            origin: self.to_world(slot.place()),
            yaw_degrees: self.yaw_degrees + 90.0 * f32::from(quarters),
        }
    }

    fn axis(self) -> Vec2 {
        let (sin, cos) = libm::sincosf(self.yaw_degrees.to_radians());
        Vec2::new(cos, -sin)
    }
}

/// A side of a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Side {
    #[default]
    North,
    West,
    South,
    East,
}

impl Side {
    /// Lists the sides, each a quarter turn to the left of the last.
    pub const ALL: [Self; 4] = [Self::North, Self::West, Self::South, Self::East];

    /// Returns the step to the next cell on this side.
    pub(crate) fn step(self) -> [i8; 2] {
        [[0, -1], [-1, 0], [0, 1], [1, 0]][self as usize]
    }
}

/// A part of a cell that holds one piece. A cell's south and east edges are its neighbours' north and west ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Socket {
    #[default]
    Floor,
    North,
    West,
    NorthDoor,
    WestDoor,
    Middle,
    NorthWest,
    SouthWest,
    SouthEast,
    NorthEast,
}

impl Socket {
    /// Lists the sockets in the order of their numbers, which saves and messages hold.
    pub const ALL: [Self; 10] = [
        Self::Floor,
        Self::North,
        Self::West,
        Self::NorthDoor,
        Self::WestDoor,
        Self::Middle,
        Self::NorthWest,
        Self::SouthWest,
        Self::SouthEast,
        Self::NorthEast,
    ];

    /// Lists the corners. Each is at the left end of the [side](Side::ALL) with the same number, as seen from inside.
    pub const CORNERS: [Self; 4] = [Self::NorthWest, Self::SouthWest, Self::SouthEast, Self::NorthEast];
}

/// The place of one piece on a grid. Slots sort from the bottom up, and within a storey what carries comes before what
/// is carried.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(into = "u32")]
pub struct Slot {
    /// The storey, which is 0 on the foundations.
    pub storey: u8,
    /// The part of the cell.
    pub socket: Socket,
    /// How many cells east of the first foundation.
    pub x: i8,
    /// How many cells south of it.
    pub z: i8,
}

impl Slot {
    /// No cell is further than this from the first foundation, along either axis.
    pub(crate) const MAX_CELLS: i8 = 20;
    /// The roof of the highest structure that any rules allow.
    const MAX_STOREY: u8 = 20;

    /// Reads the slot of a piece that is said to exist. Unlike `try_from`, it refuses one that no structure can have.
    #[doc(hidden)]
    pub fn of_built_piece(number: u32) -> Option<Self> {
        Self::try_from(number).ok().filter(|slot| slot.is_on_the_grid() && slot.storey <= Self::MAX_STOREY)
    }

    /// Returns the slot of a cell's floor.
    pub fn floor(x: i8, storey: u8, z: i8) -> Self {
        Self { storey, socket: Socket::Floor, x, z }
    }

    /// Returns another slot of the same cell.
    pub fn with(self, socket: Socket) -> Self {
        Self { socket, ..self }
    }

    /// Returns the same slot of the next cell.
    pub fn beside(self, side: Side) -> Self {
        let [x, z] = side.step();
        Self { x: self.x.saturating_add(x), z: self.z.saturating_add(z), ..self }
    }

    /// Returns the slot of the wall on one side of its cell.
    pub fn edge(self, side: Side) -> Self {
        match side {
            Side::North => self.with(Socket::North),
            Side::West => self.with(Socket::West),
            Side::South => self.beside(side).with(Socket::North),
            Side::East => self.beside(side).with(Socket::West),
        }
    }

    /// Returns the slot of the door in a wall's slot, or that of the wall around a door's. Any other stays as it is.
    pub fn partner(self) -> Self {
        self.with(match self.socket {
            Socket::North => Socket::NorthDoor,
            Socket::West => Socket::WestDoor,
            Socket::NorthDoor => Socket::North,
            Socket::WestDoor => Socket::West,
            other => other,
        })
    }

    /// Returns the floors that it rests on or between: that of its own cell, and for an edge that of the cell beyond.
    pub fn floors(self) -> [Self; 2] {
        let floor = self.with(Socket::Floor);
        match self.socket {
            Socket::North | Socket::NorthDoor => [floor, floor.beside(Side::North)],
            Socket::West | Socket::WestDoor => [floor, floor.beside(Side::West)],
            _ => [floor; 2],
        }
    }

    /// Returns whether one of its cells is within the largest grid.
    pub(crate) fn is_on_the_grid(self) -> bool {
        self.floors()
            .iter()
            .any(|cell| cell.x.unsigned_abs().max(cell.z.unsigned_abs()) <= Self::MAX_CELLS as u8)
    }

    /// Returns the middle of its floor, in the grid's coordinates.
    pub fn place(self) -> Vec3 {
        const EDGE: f32 = CELL_M / 2.0;
        const CORNER: f32 = 0.95;
        let [x, z] = match self.socket {
            Socket::Floor | Socket::Middle => [0.0, 0.0],
            Socket::North | Socket::NorthDoor => [0.0, -EDGE],
            Socket::West | Socket::WestDoor => [-EDGE, 0.0],
            Socket::NorthWest => [-CORNER, -CORNER],
            Socket::SouthWest => [-CORNER, CORNER],
            Socket::SouthEast => [CORNER, CORNER],
            Socket::NorthEast => [CORNER, -CORNER],
        };
        Vec3::new(
            f32::from(self.x) * CELL_M + x,
            f32::from(self.storey) * STOREY_M,
            f32::from(self.z) * CELL_M + z,
        )
    }
}

/// As a number, a slot is its x, its z, its socket and its storey, from the lowest byte up.
impl From<Slot> for u32 {
    fn from(slot: Slot) -> Self {
        Self::from_le_bytes([slot.x as u8, slot.z as u8, slot.socket as u8, slot.storey])
    }
}

/// A save is held to what clients accept, because one wild piece would otherwise cut off everybody who came near it.
impl<'de> Deserialize<'de> for Slot {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let slot = Self::of_built_piece(u32::deserialize(from)?);
        slot.ok_or_else(|| serde::de::Error::custom("a piece is outside its structure's grid"))
    }
}

impl TryFrom<u32> for Slot {
    type Error = &'static str;

    fn try_from(number: u32) -> Result<Self, Self::Error> {
        let [x, z, socket, storey] = number.to_le_bytes();
        let socket = *Socket::ALL.get(usize::from(socket)).ok_or("there is no such socket")?;
        Ok(Self { storey, socket, x: x as i8, z: z as i8 })
    }
}
