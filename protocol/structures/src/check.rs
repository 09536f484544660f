//! Whether a piece may be placed. A client's preview and the server's placing are both this check.

use lambeer_motion::{Geometry, Solid, Stance, Vec2, Vec3, Vec3Swizzles};

use crate::{Fit, Frame, Id, Kinds, PieceId, Slot, Socket, Structure, StructureId, Structures};

/// The ground may stand this far up the side of a wall, which is a little wider than its foundation.
const SUNK_M: f32 = 0.15;

/// The ground under a box is felt at this many points along each side.
const FEELERS: u8 = 5;

/// A builder must see a point this far inside a piece. One on its surface could show at the very corner of a wall that
/// hides the rest.
const INSET_M: f32 = 0.15;

/// Why a piece may not be placed, as an id that the rules have a sentence for.
pub type Reason = &'static str;

/// Where a piece would go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    /// The structure that it would be part of. There is none for a first foundation.
    pub structure: Option<StructureId>,
    /// That structure's grid.
    pub grid: Frame,
    /// Its place on the grid.
    pub slot: Slot,
    /// How many quarters it would be turned to the left.
    pub turn: u8,
}

impl Spot {
    /// Returns the spot of a first foundation, on the ground at a place.
    pub fn first(geometry: &Geometry, kinds: &Kinds, kind: Id, at: Vec2, yaw_degrees: f32) -> Self {
        let level = Frame { origin: Vec3::new(at.x, 0.0, at.y), yaw_degrees };
        let highest_y =
            kinds.boxes(kind, level).map(|solid| ground_under(geometry, &solid)[1]).reduce(f32::max);
        let origin = level.origin.with_y(highest_y.unwrap_or_default() + kinds.lift_m);
        Self { structure: None, grid: Frame { origin, yaw_degrees }, slot: Slot::default(), turn: 0 }
    }

    /// Returns where the piece would stand, and which way it would face.
    pub fn frame(&self) -> Frame {
        self.grid.of_piece(self.slot, self.turn)
    }
}

/// A round piece of land on which building is restricted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reserve {
    /// Its middle.
    pub center: Vec2,
    /// How far it reaches.
    pub radius_m: f32,
    /// Why this builder may not build there. There is none for a claim that lists them.
    pub refusal: Option<Reason>,
}

/// What the server knows of a builder's rights, and tells them while they are in build mode.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Permit {
    /// The reserves around them. Of those that the middle of a piece is in, the first decides.
    pub reserves: Vec<Reserve>,
    /// How many more pieces they may own.
    pub pieces_left: u32,
}

impl Permit {
    /// The refusals that a reserve may have. Messages name one by its place in this list.
    pub const REFUSALS: [Reason; 3] = ["near_spawn", "near_site", "claimed"];

    /// Says whether the builder may build at a place.
    pub fn allows(&self, at: Vec2) -> Result<(), Reason> {
        let deciding = self.reserves.iter().find(|reserve| reserve.center.distance(at) <= reserve.radius_m);
        deciding.and_then(|reserve| reserve.refusal).map_or(Ok(()), Err)
    }
}

/// Who is placing a piece, and what is around them.
pub struct Builder<'a> {
    /// Where they look from.
    pub eye: Vec3,
    /// Their rights.
    pub permit: &'a Permit,
    /// The feet and the stance of every body nearby, their own included.
    pub bodies: &'a [(Vec3, Stance)],
    /// The room that each vehicle nearby needs.
    pub vehicles: &'a [Solid],
    /// Whether they carry what a piece costs.
    pub can_pay: bool,
}

impl Structures {
    /// Says whether a builder may place a piece.
    pub fn check(&self, geometry: &Geometry, builder: &Builder, kind: Id, spot: &Spot) -> Result<(), Reason> {
        let boxes: Vec<_> = self.kinds().boxes(kind, spot.frame()).collect();
        require(!boxes.is_empty(), "no_such_piece")?;
        let can_stand_alone = self.kinds().pieces[&kind].fits == Fit::Ground;
        require(spot.structure.is_some() || can_stand_alone, "unsupported")?;
        // Distance comes next, so that a refusal tells nothing of a place that is far away.
        self.check_distance(builder.eye, &boxes)?;
        let founded = Structure::new(spot.grid);
        let standing = |id| self.get(id).filter(|structure| !structure.pieces().is_empty());
        let structure = spot.structure.map_or(Some(&founded), standing).ok_or("unsupported")?;
        structure.check_slot(self.kinds(), kind, spot.slot)?;
        builder.permit.allows(spot.frame().origin.xz())?;
        self.check_room(geometry, kind, spot)?;
        let is_in_the_way =
            |(feet, stance): &(Vec3, Stance)| boxes.iter().any(|solid| solid.overlaps_body(*feet, *stance));
        require(!builder.bodies.iter().any(is_in_the_way), "in_body")?;
        require(
            !builder.vehicles.iter().any(|room| boxes.iter().any(|solid| solid.overlaps(room))),
            "in_vehicle",
        )?;
        require(
            seen_points(builder.eye, &boxes).any(|point| geometry.in_sight(builder.eye, point)),
            "out_of_sight",
        )?;
        require(structure.would_hold(self.kinds(), spot.slot), "unsupported")?;
        require(builder.permit.pieces_left > 0, "too_many_owned")?;
        require(builder.can_pay, "needs_materials")
    }

    /// Says whether a piece that stands is in a builder's reach and sight.
    pub fn check_reach(&self, geometry: &Geometry, eye: Vec3, piece: PieceId) -> Result<(), Reason> {
        let boxes = self.boxes_of(piece);
        self.check_distance(eye, &boxes)?;
        let shows = |point: Vec3| {
            let (direction, distance_m) = (point - eye).normalize_and_length();
            geometry
                .first_surface(eye, direction, distance_m)
                .is_none_or(|(first, _)| first == Some(piece.into()))
        };
        require(seen_points(eye, &boxes).any(shows), "out_of_sight")
    }

    /// Says whether a piece would be on the map, on fair ground, and clear of solids that are not its structure's own.
    pub fn check_room(&self, geometry: &Geometry, kind: Id, spot: &Spot) -> Result<(), Reason> {
        self.kinds().boxes(kind, spot.frame()).try_for_each(|solid| {
            let is_on_the_map =
                |corner: &Vec2| geometry.contains(Vec3::new(corner.x, solid.center.y, corner.y));
            require(solid.corners(0.0).iter().all(is_on_the_map), "off_the_map")?;
            let [lowest_y, highest_y] = ground_under(geometry, &solid);
            let bottom_y = solid.center.y - solid.half.y;
            if Fit::of(spot.slot) == Fit::Ground {
                require(self.kinds().sea_level_m.is_none_or(|sea_y| lowest_y >= sea_y), "in_water")?;
                require(highest_y <= spot.grid.origin.y, "in_ground")?;
                require(lowest_y >= bottom_y, "too_steep")?;
            } else {
                require(highest_y <= bottom_y + SUNK_M, "in_ground")?;
            }
            require(!geometry.overlaps_map_solid(&solid), "in_solid")?;
            let mut others =
                geometry.built.overlapping(&solid).filter_map(|built| PieceId::try_from(built).ok());
            require(others.all(|other| Some(other.structure) == spot.structure), "in_structure")
        })
    }

    fn check_distance(&self, eye: Vec3, boxes: &[Solid]) -> Result<(), Reason> {
        let is_near = |solid: &Solid| solid.nearest_point(eye, 0.0).distance(eye) <= self.kinds().reach_m;
        require(boxes.iter().any(is_near), "out_of_reach")
    }
}

impl Structure {
    /// Says whether a kind of piece goes in a slot, the slot is free, and the structure may grow that way.
    pub fn check_slot(&self, kinds: &Kinds, kind: Id, slot: Slot) -> Result<(), Reason> {
        let described = kinds.pieces.get(&kind).ok_or("no_such_piece")?;
        require(described.fits == Fit::of(slot), "wrong_slot")?;
        require(slot.is_on_the_grid(), "too_wide")?;
        // The roof of the top storey is the floor of one that cannot be built.
        require(
            u16::from(slot.storey) < u16::from(kinds.storeys) + u16::from(slot.socket == Socket::Floor),
            "too_high",
        )?;
        let is_taken = |socket: &Socket| self.pieces().contains_key(&slot.with(*socket));
        let is_crowded = match described.fits {
            Fit::Cell => Socket::CORNERS.iter().any(is_taken),
            Fit::Corner => is_taken(&Socket::Middle),
            _ => false,
        };
        require(!is_taken(&slot.socket), "slot_taken")?;
        require(!is_crowded, "cell_shared")?;
        if described.fits == Fit::Doorway {
            let wall = self.pieces().get(&slot.partner()).and_then(|wall| kinds.pieces.get(&wall.kind));
            require(wall.is_some_and(|wall| wall.takes_door), "needs_doorway")?;
        }
        require(!described.is_single || self.pieces().values().all(|other| other.kind != kind), "only_one")?;
        require(self.pieces().len() < kinds.most_pieces as usize, "structure_full")
    }
}

fn require(holds: bool, otherwise: Reason) -> Result<(), Reason> {
    if holds { Ok(()) } else { Err(otherwise) }
}

/// Returns the points of a piece of which a builder must see one: for each box, the nearest and the middle of its top.
fn seen_points(eye: Vec3, boxes: &[Solid]) -> impl Iterator<Item = Vec3> {
    boxes.iter().flat_map(move |solid| {
        [eye, solid.center.with_y(eye.y)].map(|from| solid.nearest_point(from, INSET_M))
    })
}

/// Returns the lowest and the highest ground under a box.
fn ground_under(geometry: &Geometry, solid: &Solid) -> [f32; 2] {
    let [first, second, _, last] = solid.corners(0.0);
    let share = |step: u8| f32::from(step) / f32::from(FEELERS - 1);
    let places = (0..FEELERS * FEELERS)
        .map(|at| first + (second - first) * share(at % FEELERS) + (last - first) * share(at / FEELERS));
    let heights = places.map(|at| geometry.height_at(at.x, at.y));
    heights.fold([f32::INFINITY, f32::NEG_INFINITY], |[low, high], y| [low.min(y), high.max(y)])
}
