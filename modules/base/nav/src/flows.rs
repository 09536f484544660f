//! Steering many bodies toward a few goals.
//!
//! A body walks straight for as long as it can. Once something is in its way it follows a *flow field*: a search from the
//! goal outward, which all who are going there share, and which spreads only as far as they need.

use lambeer_motion::{BuiltId, Geometry, Vec3, Vec3Swizzles};

use crate::graph::{Graph, Node, WALL_HEIGHT_M};
use crate::search::{Aim, Health, Search};

/// The whole line to a goal is tried when it is this near. To one that is further, only half as much is.
const DIRECT_M: f32 = 12.0;

/// A goal counts as reached from this near, and two that are this close are one.
const SLACK_M: f32 = 0.5;

/// A field serves a body whose own goal is off the field's by this share of the distance to go, so that a horde does
/// not need a new one for each step that its prey takes.
const DRIFT: f32 = 0.25;

/// A body that a field has not reached after so many places has no way.
const MAX_PLACES: usize = 3000;

/// The most fields at once. The one that has gone unused for longest makes room.
const MAX_FIELDS: usize = 128;

/// The most that one body's question spreads a field, so that a far one does not keep the others waiting.
const WORK_PER_QUESTION: u64 = 1500;

/// How many of the nearest places a body tries to step onto the graph at.
const MAX_ENTRIES: usize = 10;

/// How many places ahead a body looks, in order to cut corners.
const LOOK_AHEAD: usize = 3;

/// A body this near a place stands on it, and takes the way on from there on trust.
const ON_PLACE_M: f32 = 0.2;

/// Where a body should go for now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    /// Straight at its goal.
    Straight,
    /// To this point, and then it should ask again.
    Via(Vec3),
    /// To this point, from which it can break this piece. There is no way round.
    Through(BuiltId, Vec3),
    /// No way leads there. A straight walk gets as far as this point.
    Blocked(Vec3),
    /// The search has not reached it yet, so it should ask again soon.
    Searching,
}

/// What is remembered of one body between its questions.
#[derive(Clone, Copy, Debug, Default)]
pub struct Route {
    /// Once something has been in its way it keeps to the field until it has a clear line. Otherwise it would walk back
    /// into the dead end that it has just left.
    is_detouring: bool,
    making_for: Option<Waypoint>,
}

#[derive(Clone, Copy, Debug)]
struct Waypoint {
    node: Node,
    /// How often the graph had been cleared when it was chosen.
    clearings: u32,
    /// How far away it was at the last question.
    distance_m: f32,
}

struct Field {
    search: Search,
    /// The number of the last question that it answered.
    used_at: u64,
    has_answered: bool,
    /// Whether the geometry has changed where it has been.
    is_stale: bool,
}

impl Field {
    fn is_spent(&self) -> bool {
        self.search.is_over() || self.search.reached() >= MAX_PLACES
    }
}

/// The flow fields of one map.
pub struct Flows {
    graph: Graph,
    fields: Vec<Field>,
    clearings: u32,
    questions: u64,
}

impl Flows {
    /// Makes fields over this graph.
    pub fn new(graph: Graph) -> Self {
        Self { graph, fields: Vec::new(), clearings: 0, questions: 0 }
    }

    /// Returns all the [work](Graph::work) that has been done.
    pub fn work(&self) -> u64 {
        self.graph.work()
    }

    /// Forgets what it knows around a change in the geometry.
    pub fn forget(&mut self, center: Vec3, radius_m: f32) {
        self.graph.forget(center, radius_m);
        for field in &mut self.fields {
            field.is_stale |= field.search.has_come_near(center, radius_m + 2.0 * self.graph.square_m());
        }
    }

    /// Returns how far a straight walk gets toward a point.
    pub fn walk_toward(&mut self, map: &Geometry, from: Vec3, to: Vec3) -> Vec3 {
        self.graph.walk(map, from, to.xz()).unwrap_or_else(|end| end)
    }

    /// Says where a body at `from` should go next, to get to `goal`. It should ask again a few times a second.
    pub fn way(&mut self, map: &Geometry, route: &mut Route, from: Vec3, goal: Vec3, health: Health) -> Way {
        if self.graph.is_full() {
            self.graph.clear();
            self.fields.clear();
            self.clearings += 1;
        }
        let aim = Aim { goal, slack_m: SLACK_M, start: from, greed: 1.0 };
        let is_near = from.xz().distance(goal.xz()) <= DIRECT_M;
        let ahead = from
            + (goal - from).with_y(0.0).clamp_length_max(if is_near { DIRECT_M } else { DIRECT_M / 2.0 });
        let is_clear = match is_near {
            true => aim.walk_to_goal(&mut self.graph, map, from).is_ok(),
            false => !route.is_detouring && self.graph.walk(map, from, ahead.xz()).is_ok(),
        };
        if is_clear {
            *route = Route::default();
            return Way::Straight;
        }
        route.is_detouring = true;
        self.detour(map, route, aim, health).unwrap_or_else(|| {
            let end = self.walk_toward(map, from, ahead);
            piece_ahead(map, end, goal).map_or(Way::Blocked(end), |piece| Way::Through(piece, end))
        })
    }

    /// Follows the field of a goal, unless there is no way.
    fn detour(&mut self, map: &Geometry, route: &mut Route, aim: Aim, health: Health) -> Option<Way> {
        let from = aim.start;
        let field = self.field_for(map, aim);
        let Self { graph, fields, clearings, .. } = self;
        let field = &mut fields[field];
        let earlier = route.making_for.take().filter(|waypoint| waypoint.clearings == *clearings);
        let waypoint = |graph: &Graph, node| Waypoint {
            node,
            clearings: *clearings,
            distance_m: graph.place(node).distance(from),
        };
        let mut node = entry(graph, map, from, earlier)?;

        let limit = graph.work + WORK_PER_QUESTION;
        while field.search.next(node).is_none() {
            if field.is_spent() {
                return None;
            }
            if graph.work >= limit {
                route.making_for = Some(waypoint(graph, node));
                return Some(Way::Searching);
            }
            field.search.advance(graph, map, Some(health));
        }
        field.has_answered = true;
        let search = &field.search;

        let mut point = graph.place(node);
        for _ in 0..LOOK_AHEAD {
            let is_on_it = point.distance(from) <= ON_PLACE_M;
            if let Some((piece, next)) = search.breaks(node).zip(search.next(node).flatten()) {
                let at_wall = graph.walk(map, point, graph.place(next).xz()).unwrap_or_else(|end| end);
                if is_on_it || graph.can_walk(map, from, at_wall) {
                    route.making_for = Some(waypoint(graph, node));
                    return Some(Way::Through(piece, at_wall));
                }
                break;
            }
            match search.next(node).flatten() {
                Some(next) if is_on_it || graph.can_walk(map, from, graph.place(next)) => {
                    node = next;
                    point = graph.place(next);
                }
                None if is_on_it || search.aim.walk_to_goal(graph, map, from).is_ok() => {
                    point = search.aim.goal;
                    break;
                }
                _ => break,
            }
        }
        route.making_for = Some(waypoint(graph, node));
        Some(Way::Via(point))
    }

    /// Returns the number of the field that is nearest to a goal, or of a new one if none is near enough.
    fn field_for(&mut self, map: &Geometry, aim: Aim) -> usize {
        // A stale field first finishes the search that it is on, or a door that keeps moving would hold a body for ever.
        self.fields.retain(|field| !(field.is_stale && (field.has_answered || field.is_spent())));
        let tolerance_m = (aim.start.distance(aim.goal) * DRIFT).max(SLACK_M);
        let offset_of = |field: &Field| field.search.aim.goal - aim.goal;
        let serves = |field: &Field| {
            let offset = offset_of(field);
            // A field that can spread no further would say that there is no way, which is true only of its own goal.
            let tolerance_m = if field.is_spent() { SLACK_M } else { tolerance_m };
            offset.length() <= tolerance_m && offset.y.abs() <= SLACK_M + offset.xz().length() * DRIFT
        };
        let serving = self.fields.iter().enumerate().filter(|(_, field)| serves(field));
        let nearest = serving.min_by(|a, b| offset_of(a.1).length().total_cmp(&offset_of(b.1).length()));
        self.graph.work += self.fields.len() as u64 / 16;
        let index = nearest.map(|(index, _)| index).unwrap_or_else(|| {
            if self.fields.len() == MAX_FIELDS {
                let stalest = (0..MAX_FIELDS).min_by_key(|index| self.fields[*index].used_at);
                self.fields.swap_remove(stalest.unwrap_or_default());
            }
            self.fields.push(Field {
                search: Search::new(&mut self.graph, map, aim),
                used_at: 0,
                has_answered: false,
                is_stale: false,
            });
            self.fields.len() - 1
        });
        self.questions += 1;
        self.fields[index].used_at = self.questions;
        index
    }
}

/// Returns the piece that stops a body on its straight way to a goal: a wall, or a foundation that is too high to mount.
fn piece_ahead(map: &Geometry, feet: Vec3, goal: Vec3) -> Option<BuiltId> {
    const NEAR_M: f32 = 1.0;
    let heading = (goal - feet).with_y(0.0).try_normalize()?;
    let heights_m = [WALL_HEIGHT_M, WALL_HEIGHT_M / 2.0];
    heights_m
        .into_iter()
        .find_map(|height_m| map.first_surface(feet + Vec3::Y * height_m, heading, NEAR_M)?.0)
}

/// Returns the place at which a body steps onto the graph. It keeps to the one that it was making for while it can, since
/// the nearest may lie behind it.
fn entry(graph: &mut Graph, map: &Geometry, from: Vec3, earlier: Option<Waypoint>) -> Option<Node> {
    let is_in_reach = |graph: &mut Graph, node: Node| {
        let place = graph.place(node);
        place.distance(from) <= ON_PLACE_M
            || (place.distance(from) <= 2.0 * DIRECT_M && graph.can_walk(map, from, place))
    };
    // A line that grazes a corner may pass one check and fail the next, so a body that is getting nearer is left to it.
    let is_nearer = |graph: &Graph, earlier: &Waypoint| {
        graph.place(earlier.node).distance(from) < earlier.distance_m - ON_PLACE_M
    };
    earlier.filter(|it| is_nearer(graph, it) || is_in_reach(graph, it.node)).map(|it| it.node).or_else(|| {
        let mut nodes = graph.around(map, from);
        graph.work += nodes.len() as u64 / 2;
        nodes.sort_by_cached_key(|node| graph.cost_m(from, graph.place(*node)).to_bits());
        nodes.into_iter().take(MAX_ENTRIES).find(|node| is_in_reach(graph, *node))
    })
}
