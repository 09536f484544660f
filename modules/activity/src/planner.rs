//! Working out paths and plans, a little on each tick, so that no request can stall the world.

use std::collections::VecDeque;

use lambeer_nav::{Graph, PathSearch, Progress};
use lambeer_sim::events::Reshaped;
use lambeer_sim::messages::TravelPlan;
use lambeer_sim::motion::{Geometry, Vec3Swizzles};
use lambeer_sim::{Actor, ActorId, Vec2, Vec3, World};

use crate::forecast::Forecast;
use crate::navigation::Navigation;
use crate::tuning::Paths;

/// How many requests are worked on by turns, so that a hopeless one does not hold up the rest. The
/// others wait, and take no memory.
const AT_ONCE: usize = 4;

/// The work of one turn.
const TURN: u64 = 2000;

/// The work that one tick may spend on telling at once that destinations are out of reach.
const QUICK_CHECKS: u64 = 4000;

/// What one step of a forecast, or one copy of a body, is worth.
const FORECAST_WORK: u64 = 85;

/// A unit of searching takes this much of a tick's allowance, since it mostly runs over ground that is not in any cache.
const SEARCH_WEIGHT: u64 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Plan,
    Trip,
}

/// What a request came to. There is no path to a place that is unreachable.
pub(crate) enum Outcome {
    Plan(TravelPlan),
    Trip(Option<Vec<Vec2>>),
}

enum Stage {
    Waiting,
    Searching(Box<PathSearch>),
    Forecasting(Box<Forecast>),
}

struct Request {
    actor: ActorId,
    purpose: Purpose,
    goal: Vec3,
    /// The body, as it was when work began.
    body: Option<Box<Actor>>,
    stage: Stage,
    work: u64,
}

/// The requests, in the order in which they get their turns: at most one for each player and purpose.
#[derive(Default)]
pub(crate) struct Planner {
    started: VecDeque<Request>,
    waiting: VecDeque<Request>,
    /// What earlier searches have learnt of the map.
    graph: Option<Graph>,
    /// The work done on quick checks since the last tick.
    checked: u64,
}

impl Planner {
    pub(crate) fn ask(&mut self, actor: ActorId, purpose: Purpose, goal: Vec3) {
        self.withdraw(actor, purpose);
        self.waiting.push_back(Request { actor, purpose, goal, body: None, stage: Stage::Waiting, work: 0 });
    }

    pub(crate) fn withdraw(&mut self, actor: ActorId, purpose: Purpose) {
        for queue in [&mut self.started, &mut self.waiting] {
            queue.retain(|request| (request.actor, request.purpose) != (actor, purpose));
        }
    }

    /// Begins every request afresh, on a new graph. A copy of a body holds effects of the rules that it was made under.
    /// The work done so far still counts, so a search that fills the graph again and again comes to an end.
    pub(crate) fn restart(&mut self) {
        self.graph = None;
        while let Some(request) = self.started.pop_back() {
            self.waiting.push_front(Request { body: None, stage: Stage::Waiting, ..request });
        }
    }

    /// Forgets what searches have learnt around a piece that has come or gone.
    pub(crate) fn forget(&mut self, change: &Reshaped) {
        self.graph.iter_mut().for_each(|graph| graph.forget(change.center, change.radius_m));
    }

    /// Returns whether a short search shows that there is no way, as it does for the top of a rock. Such a trip is then
    /// refused before it has cancelled anything.
    pub(crate) fn is_plainly_unreachable(
        &mut self,
        map: &Geometry,
        navigation: &Navigation,
        rules: &Paths,
        [start, goal]: [Vec3; 2],
    ) -> bool {
        let graph = self.graph.get_or_insert_with(|| new_graph(navigation, rules));
        let mut search = PathSearch::new(start, goal);
        let mut progress = Progress::Going;
        while matches!(progress, Progress::Going) && self.checked < QUICK_CHECKS {
            let before = graph.work();
            progress = search.advance(graph, map);
            self.checked += graph.work() - before + 1;
        }
        matches!(progress, Progress::NoWay)
    }

    /// Does one tick's share of the work.
    pub(crate) fn run(
        &mut self,
        world: &World,
        navigation: &Navigation,
        rules: &Paths,
    ) -> Vec<(ActorId, Outcome)> {
        if self.graph.as_ref().is_some_and(Graph::is_full) {
            self.restart();
        }
        let graph = self.graph.get_or_insert_with(|| new_graph(navigation, rules));
        let mut allowance = (*rules.work_per_s * world.clock().dt_s()) as u64;
        self.checked = 0;
        let mut finished = Vec::new();
        while allowance > 0 {
            let newcomer = self.waiting.pop_front_if(|_| self.started.len() < AT_ONCE);
            let Some(mut request) = newcomer.or_else(|| self.started.pop_front()) else { break };
            let mut spent = 0;
            let mut outcome = None;
            while outcome.is_none() && spent < TURN.min(allowance) {
                let own_before = request.work;
                let graph_before = graph.work();
                outcome = request.advance(world, navigation, graph, rules);
                let searched = graph.work() - graph_before + 1;
                spent += request.work - own_before + searched * SEARCH_WEIGHT;
                request.work += searched;
            }
            allowance = allowance.saturating_sub(spent);
            match outcome {
                Some(outcome) => finished.push((request.actor, outcome)),
                None => self.started.push_back(request),
            }
        }
        finished
    }
}

fn new_graph(navigation: &Navigation, rules: &Paths) -> Graph {
    Graph::new(navigation.walker, rules.lattice_m.f32(), rules.rise_cost.f32())
}

/// Returns where a body sets out from. For one who is in the air, that is where they will land.
pub(crate) fn start_of(map: &Geometry, body: &Actor) -> Vec3 {
    let feet = body.position();
    if body.motion().grounded { feet } else { feet.with_y(map.floor_at(feet)) }
}

impl Request {
    fn advance(
        &mut self,
        world: &World,
        navigation: &Navigation,
        graph: &mut Graph,
        rules: &Paths,
    ) -> Option<Outcome> {
        let map = &world.map().geometry;
        let body = self.body.get_or_insert_with(|| Box::new(world.actors[self.actor].clone()));
        self.stage = match &mut self.stage {
            _ if self.work as f64 > *rules.most_work => return Some(self.no_way()),
            Stage::Waiting => {
                self.work += FORECAST_WORK;
                Stage::Searching(Box::new(PathSearch::new(start_of(map, body), self.goal)))
            }
            Stage::Searching(search) => {
                let path = match search.advance(graph, map) {
                    Progress::Going => return None,
                    Progress::NoWay => return Some(self.no_way()),
                    Progress::Done(path) => path.into_iter().map(Vec3::xz).collect(),
                };
                match self.purpose {
                    Purpose::Trip => return Some(Outcome::Trip(Some(path))),
                    Purpose::Plan => Stage::Forecasting(Box::new(Forecast::new(body, path))),
                }
            }
            Stage::Forecasting(forecast) => {
                self.work += FORECAST_WORK;
                return match forecast.advance(world, navigation, body) {
                    Progress::Going => None,
                    Progress::NoWay => Some(self.no_way()),
                    Progress::Done(plan) => Some(Outcome::Plan(plan)),
                };
            }
        };
        None
    }

    fn no_way(&self) -> Outcome {
        match self.purpose {
            Purpose::Plan => Outcome::Plan(TravelPlan { to: self.goal.xz().into(), ..TravelPlan::default() }),
            Purpose::Trip => Outcome::Trip(None),
        }
    }
}
