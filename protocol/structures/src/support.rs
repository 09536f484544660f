//! What holds a piece up.
//!
//! A chain of support starts at a foundation. It goes up through walls at no cost, and sideways from floor to floor at
//! a cost of one cell of *overhang* each time. It never goes down, so the storeys are worked out from the bottom up.

use foldhash::HashMap;

use crate::{Fit, Kinds, Side, Slot, Socket, Structure};

/// The overhang of what nothing holds up.
const UNSUPPORTED: u8 = u8::MAX;

impl Structure {
    /// Returns the pieces that have no chain of support, from the bottom up.
    pub fn unsupported(&self, kinds: &Kinds) -> Vec<Slot> {
        let slots: Vec<_> = self.pieces().keys().copied().collect();
        let support = Support::of(self, kinds, &slots);
        slots.into_iter().filter(|slot| !support.holds(*slot)).collect()
    }

    /// Returns whether a new piece would stand in a slot. A foundation must touch another, unless it is the first.
    pub fn would_hold(&self, kinds: &Kinds, slot: Slot) -> bool {
        if Fit::of(slot) == Fit::Ground {
            return self.pieces().is_empty()
                || Side::ALL.iter().any(|side| self.pieces().contains_key(&slot.beside(*side)));
        }
        // No chain comes from further away than this, so a large structure costs no more to ask than a small one.
        let reach = u16::from(kinds.overhang) + 2;
        let is_near =
            |other: &Slot| u16::from(other.x.abs_diff(slot.x)) + u16::from(other.z.abs_diff(slot.z)) <= reach;
        let mut slots: Vec<_> = self.pieces().keys().copied().filter(is_near).collect();
        slots.insert(slots.partition_point(|other| *other < slot), slot);
        Support::of(self, kinds, &slots).holds(slot)
    }
}

/// The overhang of each piece that stands. A wall has one for each of its two [sides](Slot::floors), so that a floor on
/// its outer side counts as sticking out.
struct Support {
    overhangs: HashMap<Slot, [u8; 2]>,
    most: u8,
}

impl Support {
    /// Works out the support of some slots, which are in order.
    fn of(structure: &Structure, kinds: &Kinds, slots: &[Slot]) -> Self {
        let mut support = Self { overhangs: HashMap::default(), most: kinds.overhang };
        for alike in slots.chunk_by(|a, b| (a.storey, a.socket) == (b.storey, b.socket)) {
            // Each further pass carries the support of floors one cell further.
            let passes = if Fit::of(alike[0]) == Fit::Ceiling { kinds.overhang } else { 0 };
            for slot in (0..=passes).flat_map(|_| alike) {
                let overhangs = support.given_to(structure, kinds, *slot);
                if overhangs[0].min(overhangs[1]) <= support.most {
                    support.overhangs.insert(*slot, overhangs);
                }
            }
        }
        support
    }

    fn holds(&self, slot: Slot) -> bool {
        self.overhangs.contains_key(&slot)
    }

    fn sides(&self, slot: Slot) -> [u8; 2] {
        self.overhangs.get(&slot).copied().unwrap_or([UNSUPPORTED; 2])
    }

    /// Returns the least overhang that its neighbours give a slot.
    fn given_to(&self, structure: &Structure, kinds: &Kinds, slot: Slot) -> [u8; 2] {
        let below = |slot: Slot| match slot.storey.checked_sub(1) {
            Some(storey) => self.sides(Slot { storey, ..slot }),
            None => [UNSUPPORTED; 2],
        };
        match Fit::of(slot) {
            Fit::Ground => [0; 2],
            Fit::Ceiling => {
                let from_each_side = Side::ALL.map(|side| {
                    let facing = usize::from(matches!(side, Side::South | Side::East));
                    below(slot.edge(side))[facing].min(self.sides(slot.beside(side))[0].saturating_add(1))
                });
                [from_each_side.into_iter().fold(UNSUPPORTED, u8::min); 2]
            }
            Fit::Edge => {
                let floors = slot.floors().map(|floor| self.sides(floor)[0]);
                [0, 1].map(|side| floors[side].min(floors[1 - side].saturating_add(1)).min(below(slot)[side]))
            }
            Fit::Doorway => {
                // A wall of a kind that the rules have lost keeps its door, so that putting the kind back loses nothing.
                let wall =
                    structure.pieces().get(&slot.partner()).and_then(|wall| kinds.pieces.get(&wall.kind));
                if wall.is_none_or(|wall| wall.takes_door) {
                    self.sides(slot.partner())
                } else {
                    [UNSUPPORTED; 2]
                }
            }
            Fit::Cell | Fit::Corner => self.sides(slot.with(Socket::Floor)),
        }
    }
}
