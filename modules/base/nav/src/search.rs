//! A* that spreads outward from a goal, and so leaves every place that it reaches pointing the way there.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;
use lambeer_motion::{BuiltId, Geometry, Vec2, Vec3, Vec3Swizzles};

use crate::graph::{Graph, Node, Passage};

/// A walk that ends this far above or below its goal has still reached it, since a body may be in the middle of a jump.
const GOAL_HEIGHT_M: f32 = 0.9;

/// Breaking a piece costs as much as walking this far, and a metre more for each point of its Health. So any fair way
/// round is taken first, however weak the piece is.
const BREAKING_M: f32 = 100.0;

/// Returns the Health of a built piece, for a body that can break one.
pub type Health<'a> = &'a dyn Fn(BuiltId) -> f32;

/// Where a search is going from and to.
#[derive(Clone, Copy)]
pub(crate) struct Aim {
    pub(crate) goal: Vec3,
    /// A walk that is stopped this near the goal has reached it. A noise may come from where no body fits.
    pub(crate) slack_m: f32,
    /// The search spreads toward this point first.
    pub(crate) start: Vec3,
    /// Above 1 it overestimates what is left, which gives a slightly longer path from a far shorter search.
    pub(crate) greed: f32,
}

impl Aim {
    /// Returns whether a straight walk leads to the goal. If not, the error is how far it gets.
    pub(crate) fn walk_to_goal(&self, graph: &mut Graph, map: &Geometry, from: Vec3) -> Result<(), Vec3> {
        let walked = graph.walk(map, from, self.goal.xz());
        let (Ok(end) | Err(end)) = walked;
        let is_beside = walked.is_ok() || end.xz().distance(self.goal.xz()) <= self.slack_m;
        if is_beside && (end.y - self.goal.y).abs() <= GOAL_HEIGHT_M { Ok(()) } else { Err(end) }
    }
}

#[derive(Clone, Copy)]
struct Visit {
    /// The cost of the best way from here that is known to be open.
    cost_m: f32,
    /// Where that way goes next, once it is certain. The inner `None` is the goal itself.
    next: Option<Option<Node>>,
    /// The piece that must be broken to get there.
    breaks: Option<BuiltId>,
}

/// A way to reach a place, which has yet to be looked at. The bits of a cost sort as it does.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Offer {
    estimate_bits: u32,
    node: Node,
    cost_bits: u32,
    /// The edge, and the place that it leads to. There is none for a walk straight to the goal.
    by: Option<(u32, Node)>,
    /// The first piece in the way, if the cost includes breaking through.
    breaks: Option<BuiltId>,
}

pub(crate) struct Search {
    pub(crate) aim: Aim,
    visits: HashMap<Node, Visit>,
    offers: BinaryHeap<Reverse<Offer>>,
    reached: usize,
    /// Two corners of the rectangle around the goal and the places that it has reached.
    bounds: [Vec2; 2],
}

impl Search {
    pub(crate) fn new(graph: &mut Graph, map: &Geometry, aim: Aim) -> Self {
        let mut search = Self {
            aim,
            visits: HashMap::default(),
            offers: BinaryHeap::new(),
            reached: 0,
            bounds: [aim.goal.xz(); 2],
        };
        for node in graph.around(map, aim.goal) {
            search.offer(graph, node, graph.cost_m(graph.place(node), aim.goal), None, None);
        }
        search
    }

    /// Returns how many places it has found the way from.
    pub(crate) fn reached(&self) -> usize {
        self.reached
    }

    /// Returns whether it has reached all that it can.
    pub(crate) fn is_over(&self) -> bool {
        self.offers.is_empty()
    }

    /// Returns where the way from a place goes next, if that has been found. The inner `None` is the goal itself.
    pub(crate) fn next(&self, node: Node) -> Option<Option<Node>> {
        self.visits.get(&node)?.next
    }

    /// Returns the piece that stands between a place and the [next](Search::next).
    pub(crate) fn breaks(&self, node: Node) -> Option<BuiltId> {
        self.visits.get(&node)?.breaks
    }

    /// Returns whether it has come within `radius_m` of a point.
    pub(crate) fn has_come_near(&self, point: Vec3, radius_m: f32) -> bool {
        point.xz().distance(point.xz().max(self.bounds[0]).min(self.bounds[1])) <= radius_m
    }

    /// Looks at the most promising offer, and returns its place if the way from there has now been found. With `health`,
    /// a way may lead through built pieces.
    pub(crate) fn advance(
        &mut self,
        graph: &mut Graph,
        map: &Geometry,
        health: Option<Health>,
    ) -> Option<Node> {
        let Reverse(Offer { node, cost_bits, by, breaks, .. }) = self.offers.pop()?;
        let cost_m = f32::from_bits(cost_bits);
        graph.work += 2;
        let is_open = self.next(node).is_none()
            && match by {
                Some(_) if breaks.is_some() => true,
                Some((edge, to)) => match (graph.passage(map, edge, to), health) {
                    (Passage::Walled, Some(health)) => {
                        let walls = graph.walls(map, node, to);
                        let breaking_m: f32 = walls.iter().map(|wall| BREAKING_M + health(*wall)).sum();
                        if let Some(first) = walls.first() {
                            self.offer(graph, node, cost_m + breaking_m, by, Some(*first));
                        }
                        false
                    }
                    (passage, _) => passage == Passage::Open,
                },
                None => self.aim.walk_to_goal(graph, map, graph.place(node)).is_ok(),
            };
        if !is_open {
            return None;
        }
        self.visits.insert(node, Visit { cost_m, next: Some(by.map(|(_, to)| to)), breaks });
        self.bounds =
            [self.bounds[0].min(graph.place(node).xz()), self.bounds[1].max(graph.place(node).xz())];
        self.reached += 1;

        let edges = graph.edges_to(map, node);
        graph.work += edges.len() as u64 / 2;
        for number in edges {
            let edge = graph.edge(number);
            let cost_m = cost_m + edge.cost_m;
            let is_better = |visit: &Visit| visit.next.is_none() && cost_m < visit.cost_m;
            if edge.passage != Some(Passage::Shut) && self.visits.get(&edge.from).is_none_or(is_better) {
                // An edge that has not been tried may be shut, so it must not rule out a longer one.
                if edge.passage == Some(Passage::Open) {
                    self.visits.insert(edge.from, Visit { cost_m, next: None, breaks: None });
                }
                self.offer(graph, edge.from, cost_m, Some((number, node)), None);
            }
        }
        Some(node)
    }

    fn offer(
        &mut self,
        graph: &Graph,
        node: Node,
        cost_m: f32,
        by: Option<(u32, Node)>,
        breaks: Option<BuiltId>,
    ) {
        let estimate_m = cost_m + graph.place(node).xz().distance(self.aim.start.xz()) * self.aim.greed;
        self.offers.push(Reverse(Offer {
            estimate_bits: estimate_m.to_bits(),
            node,
            cost_bits: cost_m.to_bits(),
            by,
            breaks,
        }));
    }
}
