//! The places where a body can stand, and the straight walks between them.
//!
//! Nothing is worked out beforehand, so a large map costs nothing until somebody crosses it. A square's places are found
//! when a search first comes near, and a walk is tried when a search first takes it. Both are then remembered.

use std::ops::Range;

use foldhash::HashMap;
use lambeer_motion::{Geometry, Vec2, Vec3, Vec3Swizzles, Walker};

use crate::places;

/// A walk must end this near the height of its place, or it has ended on another floor.
const SAME_FLOOR_M: f32 = 0.3;

/// A graph that has more places and edges than this should be [cleared](Graph::clear). It takes about 25 MB.
const MAX_SIZE: usize = 1_500_000;

/// The most edges that lead to one place. The shortest are kept.
const MAX_EDGES: usize = 96;

/// A place's number in its graph.
pub(crate) type Node = u32;

/// A straight walk that leads to a place.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub(crate) from: Node,
    pub(crate) cost_m: f32,
    /// Whether it can be walked, once that has been tried.
    pub(crate) is_open: Option<bool>,
}

/// What is known so far of the ways over one map.
pub struct Graph {
    walker: Walker,
    square_m: f32,
    rise_cost: f32,
    squares: HashMap<[i32; 2], Range<Node>>,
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
        let [x, z] = (point.xz() / self.square_m + 0.5).floor().as_ivec2().into();
        let mut nodes = Vec::with_capacity(16);
        for index in 0..9 {
            nodes.extend(self.square(map, [x + index % 3 - 1, z + index / 3 - 1]));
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
            .map(|from| Edge { from, cost_m: self.cost_m(self.place(from), here), is_open: None })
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
    pub(crate) fn is_open(&mut self, map: &Geometry, number: u32, to: Node) -> bool {
        let Edge { from, is_open, .. } = self.edge(number);
        let is_open = is_open.unwrap_or_else(|| self.can_walk(map, self.place(from), self.place(to)));
        *self.edges[number as usize].is_open.insert(is_open)
    }

    /// Returns whether a straight walk leads from one place to another, and not to the floor above or below it.
    pub(crate) fn can_walk(&mut self, map: &Geometry, from: Vec3, to: Vec3) -> bool {
        self.walk(map, from, to.xz()).is_ok_and(|feet| (feet.y - to.y).abs() <= SAME_FLOOR_M)
    }

    /// Works as [`Walker::walk_until_blocked`] does, and counts the work.
    pub(crate) fn walk(&mut self, map: &Geometry, from: Vec3, to: Vec2) -> Result<Vec3, Vec3> {
        let walked = self.walker.walk_until_blocked(map, from, to);
        let (Ok(end) | Err(end)) = walked;
        self.work += (from.xz().distance(end.xz()) / Walker::STRIDE_M) as u64 + 2;
        walked
    }

    fn square(&mut self, map: &Geometry, square: [i32; 2]) -> Range<Node> {
        let find = || {
            let middle = Vec2::new(square[0] as f32, square[1] as f32) * self.square_m;
            let first = self.places.len() as Node;
            self.places.extend(places::in_square(&self.walker, map, middle, self.square_m, &mut self.work));
            self.edges_of.resize(self.places.len(), None);
            first..self.places.len() as Node
        };
        self.squares.entry(square).or_insert_with(find).clone()
    }
}
