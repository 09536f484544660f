//! One body's whole way to a place.

use lambeer_motion::{Geometry, Vec3};

use crate::graph::{Graph, Node};
use crate::search::{Aim, Search};

const GREED: f32 = 1.3;

/// Corners are cut from a found path in straight lines up to this long.
const LONGEST_LEG_M: f32 = 40.0;

/// A search that has reached this many places may be looking for a start that is shut in.
const DOUBT_AFTER: usize = 1000;

/// How a piece of work stands.
pub enum Progress<T> {
    /// There is more to do.
    Going,
    /// It has come to this.
    Done(T),
    /// It has failed.
    NoWay,
}

/// The search for a path. It starts from the goal, so one that is shut in is soon found to be.
pub struct PathSearch {
    start: Vec3,
    goal: Vec3,
    stage: Stage,
    /// A search outward from the start, which runs beside a long one and ends it if it runs out of places.
    from_start: Option<Search>,
}

enum Stage {
    New,
    Searching(Search),
    Straightening(Straightening),
}

impl PathSearch {
    /// Begins a search between two places where a body can stand.
    pub fn new(start: Vec3, goal: Vec3) -> Self {
        Self { start, goal, stage: Stage::New, from_start: None }
    }

    /// Takes one small step. A finished path lists the end of each straight leg, so it leaves out its start.
    pub fn advance(&mut self, graph: &mut Graph, map: &Geometry) -> Progress<Vec<Vec3>> {
        let Self { start, goal, .. } = *self;
        self.stage = match &mut self.stage {
            Stage::New if start.distance(goal) <= LONGEST_LEG_M && graph.can_walk(map, start, goal) => {
                return Progress::Done(vec![goal]);
            }
            Stage::New => {
                Stage::Searching(Search::new(graph, map, Aim { goal, slack_m: 0.0, start, greed: GREED }))
            }
            Stage::Searching(search) if search.is_over() => return Progress::NoWay,
            Stage::Searching(search) => {
                if search.reached() > DOUBT_AFTER {
                    let aim = Aim { goal: start, slack_m: 0.0, start: goal, greed: GREED };
                    let from_start = self.from_start.get_or_insert_with(|| Search::new(graph, map, aim));
                    from_start.advance(graph, map, None);
                    // A body may be standing where no path would lead, and then that search reaches nothing.
                    if from_start.is_over() && from_start.reached() > 0 {
                        return Progress::NoWay;
                    }
                }
                let reached = search.advance(graph, map, None);
                let is_first = |node: &Node| {
                    graph.are_neighbours(start, graph.place(*node))
                        && graph.can_walk(map, start, graph.place(*node))
                };
                let Some(first) = reached.filter(is_first) else { return Progress::Going };
                let nodes = std::iter::successors(Some(first), |node| search.next(*node).flatten());
                let points = [start].into_iter().chain(nodes.map(|node| graph.place(node))).chain([goal]);
                Stage::Straightening(Straightening {
                    path: points.collect(),
                    from: 0,
                    stride: None,
                    kept: Vec::new(),
                })
            }
            Stage::Straightening(straightening) => return straightening.advance(graph, map),
        };
        Progress::Going
    }
}

/// Cuts the corners of a found path. It tries the longest leg first, since on open ground that nearly always works.
struct Straightening {
    path: Vec<Vec3>,
    /// The point that the present leg starts from, and how many points along the path its next try ends.
    from: usize,
    stride: Option<usize>,
    kept: Vec<Vec3>,
}

impl Straightening {
    fn advance(&mut self, graph: &mut Graph, map: &Geometry) -> Progress<Vec<Vec3>> {
        let [from, rest @ ..] = &self.path[self.from..] else { return Progress::NoWay };
        let longest = || rest.iter().take_while(|to| to.distance(*from) <= LONGEST_LEG_M).count().max(1);
        let stride = self.stride.take().unwrap_or_else(longest);
        if stride > 1 && !graph.can_walk(map, *from, rest[stride - 1]) {
            self.stride = Some(stride * 2 / 3);
            return Progress::Going;
        }
        self.kept.push(rest[stride - 1]);
        self.from += stride;
        if stride == rest.len() { Progress::Done(std::mem::take(&mut self.kept)) } else { Progress::Going }
    }
}
