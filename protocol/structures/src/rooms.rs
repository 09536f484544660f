//! The closed rooms of a structure, which nothing sees into or out of.

use std::collections::BTreeMap;

use lambeer_motion::{Patch, Vec2, Vec3, Vec3Swizzles};

use crate::{CELL_M, Frame, Id, Kinds, STOREY_M, Side, Slot, Socket, Structure};

/// A point this near a wall's middle is in the wall, as a door is, and so in neither room.
const IN_WALL_M: f32 = 0.06;

/// The cells of one structure that are shut in by its floors, walls and doors.
#[derive(Clone, Debug, Default)]
pub struct Rooms {
    frame: Frame,
    /// The number of the room that each such cell is in, by the slot of the cell's floor.
    cells: BTreeMap<Slot, u16>,
}

impl Rooms {
    /// Finds the rooms. Cells that are open to each other make one, and with any opening to the outside they make none.
    pub fn of(structure: &Structure, kinds: &Kinds) -> Self {
        let mut faces = Faces { structure, kinds, known: BTreeMap::new() };
        let floors = || structure.pieces().keys().copied().filter(|slot| slot.socket == Socket::Floor);
        // Slots sort from the bottom up, so the highest floor of each column is the one that stays.
        let roofs: BTreeMap<_, _> = floors().map(|floor| ([floor.x, floor.z], floor.storey)).collect();
        let is_roofed = |cell: &Slot| roofs.get(&[cell.x, cell.z]).is_some_and(|roof| cell.storey < *roof);

        let mut cells = BTreeMap::new();
        let mut is_closed = Vec::new();
        for first in floors().filter(is_roofed) {
            if cells.contains_key(&first) {
                continue;
            }
            let room = is_closed.len() as u16;
            let mut leaks = false;
            let mut unvisited = vec![first];
            cells.insert(first, room);
            while let Some(cell) = unvisited.pop() {
                let above = Slot { storey: cell.storey + 1, ..cell };
                let below = cell.storey.checked_sub(1).map(|storey| Slot { storey, ..cell });
                let sides = Side::ALL.map(|side| (cell.edge(side), Some(cell.beside(side))));
                let ways = sides.into_iter().chain([(above, Some(above)), (cell, below)]);
                for (_, beyond) in ways.filter(|(face, _)| !faces.is_shut(*face)) {
                    match beyond.filter(is_roofed) {
                        Some(next) => unvisited.extend(cells.insert(next, room).is_none().then_some(next)),
                        None => leaks = true,
                    }
                }
            }
            is_closed.push(!leaks);
        }
        cells.retain(|_, room| is_closed[usize::from(*room)]);
        Self { frame: structure.frame(), cells }
    }

    /// Returns the number of the room that a point is in.
    pub fn at(&self, point: Vec3) -> Option<u16> {
        let local = self.frame.to_local(point);
        let storey = u8::try_from((local.y / STOREY_M).floor() as i32).ok()?;
        let room_at = |offset_m: f32| {
            let cell = ((local.xz() + offset_m) / CELL_M).round();
            self.cells.get(&Slot::floor(cell.x as i8, storey, cell.y as i8)).copied()
        };
        room_at(-IN_WALL_M).filter(|room| room_at(IN_WALL_M) == Some(*room))
    }
}

/// The walls and floors between a structure's cells.
struct Faces<'a> {
    structure: &'a Structure,
    kinds: &'a Kinds,
    /// Whether a kind of piece fills its face, with a kind of door in it or with none.
    known: BTreeMap<[Option<Id>; 2], bool>,
}

impl Faces<'_> {
    /// Kinds of piece are data, so only their boxes can say whether they leave a gap.
    fn is_shut(&mut self, face: Slot) -> bool {
        const HALF_M: f32 = CELL_M / 2.0;
        /// A floor's top is the level of its storey.
        const IN_FLOOR_M: f32 = -0.01;
        let kind_in = |slot| self.structure.pieces().get(&slot).filter(|it| !it.is_open).map(|it| it.kind);
        let is_floor = face.socket == Socket::Floor;
        let filling = [kind_in(face), if is_floor { None } else { kind_in(face.partner()) }];
        *self.known.entry(filling).or_insert_with(|| {
            let boxes =
                filling.iter().flatten().filter_map(|id| self.kinds.pieces.get(id)).flat_map(|it| &it.boxes);
            // Each box is turned so that its third axis is the one through the face.
            let turned = |corner: Vec3| if is_floor { (corner - Vec3::Y * IN_FLOOR_M).xzy() } else { corner };
            let slices: Vec<_> = boxes
                .map(|[a, b]| [turned(a.min(*b)), turned(a.max(*b))])
                .filter(|[low, high]| low.z < 0.0 && high.z > 0.0)
                .map(|[low, high]| Patch { low: low.xy(), high: high.xy() })
                .collect();
            let [low_m, high_m] = if is_floor { [-HALF_M, HALF_M] } else { [0.0, STOREY_M] };
            Patch { low: Vec2::new(-HALF_M, low_m), high: Vec2::new(HALF_M, high_m) }.is_covered_by(&slices)
        })
    }
}
