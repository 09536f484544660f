//! The places where a body can stand, and the straight walks between them.
//!
//! Nothing is worked out beforehand, so a large map costs nothing until somebody crosses it. A square's places are found
//! when a search first comes near, and a walk is tried when a search first takes it. Both are then remembered.

use std::ops::Range;

use foldhash::HashMap;
use lambeer_motion::{BODY_RADIUS_M, BuiltId, Geometry, Vec2, Vec3, Vec3Swizzles, Walker};

use crate::places;

/// A walk must end this near the height of its place, or it has ended on another floor.
const SAME_FLOOR_M: f32 = 0.3;

/// A graph that has more places and edges than this should be [cleared](Graph::clear). It takes about 25 MB.
const MAX_SIZE: usize = 1_500_000;

/// The most edges that lead to one place. The shortest are kept.
const MAX_EDGES: usize = 96;

/// A wall is felt for this far above the floor, which is below a window.
pub(crate) const WALL_HEIGHT_M: f32 = 0.8;

/// A place's number in its graph.
pub(crate) type Node = u32;

/// A straight walk that leads to a place.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub(crate) from: Node,
    pub(crate) cost_m: f32,
    /// Whether it can be walked, once that has been tried.
    pub(crate) passage: Option<Passage>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Passage {
    Open,
    /// Only what has been built is in the way, and that can be broken.
    Walled,
    Shut,
}

/// The places in one square.
#[derive(Default)]
struct Square {
    nodes: Vec<Node>,
    /// Whether they have been found since the geometry there last changed.
    is_current: bool,
}

/// Returns how many units of work one check of the ground is at a place. It is more among many built solids.
pub(crate) fn weight_at(map: &Geometry, at: Vec2) -> u64 {
    1 + map.built.count_near(at) as u64 / 16
}

/// What is known so far of the ways over one map.
pub struct Graph {
    walker: Walker,
    square_m: f32,
    rise_cost: f32,
    squares: HashMap<[i32; 2], Square>,
    places: Vec<Vec3>,
    /// Where each place's edges are among them all, once they have been listed.
    edges_of: Vec<Option<Range<u32>>>,
    edges: Vec<Edge>,
    pub(crate) work: u64,
}

impl Graph {
    /// Makes a graph that has a place every `square_m` on open ground. A metre up or down costs `rise_cost` metres more.
    pub fn new(walker: Walker, square_m: f32, rise_cost: f32) -> Self {
        Self {
            walker,
            square_m,
            rise_cost,
            squares: HashMap::default(),
            places: Vec::new(),
            edges_of: Vec::new(),
            edges: Vec::new(),
            work: 0,
        }
    }

    /// Returns all the work that has been done on it. A unit is about one check of the ground.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// Returns whether it has grown as large as it should.
    pub fn is_full(&self) -> bool {
        self.places.len() * 2 + self.edges.len() > MAX_SIZE
    }

    /// Forgets all that it knows. Searches that are under way must then begin again.
    pub fn clear(&mut self) {
        *self = Self { work: self.work, ..Self::new(self.walker, self.square_m, self.rise_cost) };
    }

    /// Forgets what it knows around a change in the geometry. Searches that are under way can go on, because a place that
    /// is still there keeps its number.
    pub fn forget(&mut self, center: Vec3, radius_m: f32) {
        let [low, high] =
            [-1.0, 1.0].map(|side| self.square_of(center.xz() + side * (radius_m + 2.0 * BODY_RADIUS_M)));
        // A walk between two places of the squares around those may cross them.
        for key in (low[0] - 1..=high[0] + 1).flat_map(|x| (low[1] - 1..=high[1] + 1).map(move |z| [x, z])) {
            let Some(square) = self.squares.get_mut(&key) else { continue };
            square.is_current &= !(0..2).all(|axis| (low[axis]..=high[axis]).contains(&key[axis]));
            square.nodes.iter().for_each(|node| self.edges_of[*node as usize] = None);
        }
    }

    pub(crate) fn square_m(&self) -> f32 {
        self.square_m
    }

    pub(crate) fn place(&self, node: Node) -> Vec3 {
        self.places[node as usize]
    }

    pub(crate) fn cost_m(&self, from: Vec3, to: Vec3) -> f32 {
        from.xz().distance(to.xz()) + (to.y - from.y).abs() * self.rise_cost
    }

    /// Returns whether two points are close enough for a search to join them directly.
    pub(crate) fn are_neighbours(&self, a: Vec3, b: Vec3) -> bool {
        a.distance(b) <= 2.0 * self.square_m
    }

    /// Returns the places in the square of a point and in the eight around it, without those that are plainly on
    /// another floor.
    pub(crate) fn around(&mut self, map: &Geometry, point: Vec3) -> Vec<Node> {
        let [x, z] = self.square_of(point.xz());
        let mut nodes = Vec::with_capacity(16);
        for index in 0..9 {
            nodes.extend_from_slice(self.square(map, [x + index % 3 - 1, z + index / 3 - 1]));
        }
        self.work += 2 + nodes.len() as u64 / 8;
        nodes.retain(|node| self.walker.could_join(self.place(*node), point));
        nodes
    }

    /// Returns the numbers of the edges that lead to a place.
    pub(crate) fn edges_to(&mut self, map: &Geometry, node: Node) -> Range<u32> {
        if let Some(known) = &self.edges_of[node as usize] {
            return known.clone();
        }
        let here = self.place(node);
        let others = self.around(map, here).into_iter().filter(|from| *from != node);
        let mut edges: Vec<_> = others
            .map(|from| Edge { from, cost_m: self.cost_m(self.place(from), here), passage: None })
            .collect();
        if edges.len() > MAX_EDGES {
            edges.sort_by(|a, b| a.cost_m.total_cmp(&b.cost_m));
        }
        self.work += edges.len() as u64 / 4;
        let first = self.edges.len() as u32;
        self.edges.extend(edges.into_iter().take(MAX_EDGES));
        self.edges_of[node as usize].insert(first..self.edges.len() as u32).clone()
    }

    pub(crate) fn edge(&self, number: u32) -> Edge {
        self.edges[number as usize]
    }

    /// Returns whether an edge, which leads to `to`, can be walked.
    pub(crate) fn passage(&mut self, map: &Geometry, number: u32, to: Node) -> Passage {
        let Edge { from, passage, .. } = self.edge(number);
        let passage = passage.unwrap_or_else(|| match self.can_walk(map, self.place(from), self.place(to)) {
            true => Passage::Open,
            false if self.walls(map, from, to).is_empty() => Passage::Shut,
            false => Passage::Walled,
        });
        *self.edges[number as usize].passage.insert(passage)
    }

    /// Returns the built pieces between two places on one floor, nearest first, if nothing else is between them.
    pub(crate) fn walls(&mut self, map: &Geometry, from: Node, to: Node) -> Vec<BuiltId> {
        let [from, to] = [from, to].map(|node| self.place(node) + Vec3::Y * WALL_HEIGHT_M);
        if (from.y - to.y).abs() > 2.0 * self.walker.kerb_m()
            || !map.built.is_near(from.midpoint(to).xz(), self.square_m)
        {
            return Vec::new();
        }
        self.work += 4 * weight_at(map, from.midpoint(to).xz());
        map.built_between(from, to).unwrap_or_default()
    }

    /// Returns whether a straight walk leads from one place to another, and not to the floor above or below it.
    pub(crate) fn can_walk(&mut self, map: &Geometry, from: Vec3, to: Vec3) -> bool {
        self.walk(map, from, to.xz()).is_ok_and(|feet| (feet.y - to.y).abs() <= SAME_FLOOR_M)
    }

    /// Works as [`Walker::walk_until_blocked`] does, and counts the work.
    pub(crate) fn walk(&mut self, map: &Geometry, from: Vec3, to: Vec2) -> Result<Vec3, Vec3> {
        let walked = self.walker.walk_until_blocked(map, from, to);
        let (Ok(end) | Err(end)) = walked;
        let weight = weight_at(map, from.xz()).max(weight_at(map, end.xz()));
        self.work += ((from.xz().distance(end.xz()) / Walker::STRIDE_M) as u64 + 2) * weight;
        walked
    }

    fn square_of(&self, at: Vec2) -> [i32; 2] {
        (at / self.square_m + 0.5).floor().as_ivec2().into()
    }

    fn square(&mut self, map: &Geometry, key: [i32; 2]) -> &[Node] {
        let square = self.squares.entry(key).or_default();
        if !square.is_current {
            let middle = Vec2::new(key[0] as f32, key[1] as f32) * self.square_m;
            let earlier = std::mem::take(&mut square.nodes);
            for place in places::in_square(&self.walker, map, middle, self.square_m, &mut self.work) {
                let same = earlier.iter().copied().find(|node| self.places[*node as usize] == place);
                square.nodes.push(same.unwrap_or_else(|| {
                    self.places.push(place);
                    self.edges_of.push(None);
                    self.places.len() as Node - 1
                }));
            }
            square.is_current = true;
        }
        &square.nodes
    }
}
