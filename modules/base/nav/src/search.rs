//! A* that spreads outward from a goal, and so leaves every place that it reaches pointing the way there.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;
use lambeer_motion::{Geometry, Vec3, Vec3Swizzles};

use crate::graph::{Graph, Node};

/// A walk that ends this far above or below its goal has still reached it, since a body may be in the middle of a jump.
const GOAL_HEIGHT_M: f32 = 0.9;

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
}

/// A way to reach a place, which has yet to be looked at. The bits of a cost sort as it does.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Offer {
    estimate_bits: u32,
    node: Node,
    cost_bits: u32,
    /// The edge, and the place that it leads to. There is none for a walk straight to the goal.
    by: Option<(u32, Node)>,
}

pub(crate) struct Search {
    pub(crate) aim: Aim,
    visits: HashMap<Node, Visit>,
    offers: BinaryHeap<Reverse<Offer>>,
    reached: usize,
}

impl Search {
    pub(crate) fn new(graph: &mut Graph, map: &Geometry, aim: Aim) -> Self {
        let mut search = Self { aim, visits: HashMap::default(), offers: BinaryHeap::new(), reached: 0 };
        for node in graph.around(map, aim.goal) {
            search.offer(graph, node, graph.cost_m(graph.place(node), aim.goal), None);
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

    /// Looks at the most promising offer, and returns its place if the way from there has now been found.
    pub(crate) fn advance(&mut self, graph: &mut Graph, map: &Geometry) -> Option<Node> {
        let Reverse(Offer { node, cost_bits, by, .. }) = self.offers.pop()?;
        graph.work += 2;
        let is_open = self.next(node).is_none()
            && match by {
                Some((edge, to)) => graph.is_open(map, edge, to),
                None => self.aim.walk_to_goal(graph, map, graph.place(node)).is_ok(),
            };
        if !is_open {
            return None;
        }
        let cost_m = f32::from_bits(cost_bits);
        self.visits.insert(node, Visit { cost_m, next: Some(by.map(|(_, to)| to)) });
        self.reached += 1;

        let edges = graph.edges_to(map, node);
        graph.work += edges.len() as u64 / 2;
        for number in edges {
            let edge = graph.edge(number);
            let cost_m = cost_m + edge.cost_m;
            let is_better = |visit: &Visit| visit.next.is_none() && cost_m < visit.cost_m;
            if edge.is_open != Some(false) && self.visits.get(&edge.from).is_none_or(is_better) {
                // An edge that has not been tried may be shut, so it must not rule out a longer one.
                if edge.is_open == Some(true) {
                    self.visits.insert(edge.from, Visit { cost_m, next: None });
                }
                self.offer(graph, edge.from, cost_m, Some((number, node)));
            }
        }
        Some(node)
    }

    fn offer(&mut self, graph: &Graph, node: Node, cost_m: f32, by: Option<(u32, Node)>) {
        let estimate_m = cost_m + graph.place(node).xz().distance(self.aim.start.xz()) * self.aim.greed;
        self.offers.push(Reverse(Offer {
            estimate_bits: estimate_m.to_bits(),
            node,
            cost_bits: cost_m.to_bits(),
            by,
        }));
    }
}
