//! What must hold on every frame, in every snapshot and across every crash.

use std::collections::{BTreeMap, BTreeSet};

use lambeer_client::Mirror;
use lambeer_sim::host::prelude::*;
use lambeer_sim::messages::{Appearance, Asleep, CreatureKind, Fields, Looks, Outfit, Profile};
use lambeer_sim::motion::Solid;
use lambeer_sim::{
    Actor, ActorId, CreatureId, EntityId, Gait, Holder, ItemId, Message, Stance, Stat, Vec3, World,
};
use lambeer_wire::framing;
use serde_json::{Value, to_string};

use super::Happened;

/// Play neither makes nor uses up these, so they can be counted without trusting the ledger.
const CONSERVED: [&str; 3] = ["Scrap", "Backpack", "Pistol"];

/// All that one player may be told of another, besides place and pose.
const PUBLIC: &[&str] = &[
    Profile::NAME,
    Looks::NAME,
    Outfit::NAME,
    Appearance::NAME,
    Asleep::NAME,
    Fields::NAME,
    CreatureKind::NAME,
];

/// The keys that those fields may have.
const PUBLIC_FIELDS: &[&str] = &["asleep", "building", "downed", "seat"];

/// How far a body may overlap a solid, and still count as having room.
const SLACK_M: f32 = 0.005;

/// A body that presses against a wall or a cliff may slip along it this fast, and `Step::travel` still gives it no gait.
const CREEP_M_PER_S: f32 = 0.05;

fn touches_piece(world: &World, feet: Vec3) -> bool {
    let body = Solid::new(feet + Vec3::Y * 0.9, Vec3::new(0.31, 0.85, 0.31), 0.0);
    world.map().geometry.built.overlapping(&body).next().is_some()
}

/// What the simulation knows of items by itself.
#[derive(Clone, Default)]
struct Books {
    given: [u32; CONSERVED.len()],
    gone: BTreeSet<ItemId>,
}

/// A world at a checkpoint.
pub(super) struct Census {
    books: Books,
    /// The JSON of each item, body, thing, note and structure.
    rows: BTreeMap<(&'static str, u64), String>,
}

impl Census {
    pub(super) fn has_items_of(&self, world: &World) -> bool {
        world.items.all().all(|item| self.rows.contains_key(&("item", item.id().0)))
    }
}

/// A body between two frames.
struct Stood {
    position: Vec3,
    warps: u32,
    revision: u32,
    speed: f32,
    is_steered_by_player: bool,
    is_riding: bool,
    /// A cheat can put a body in a wall, which then pushes it out faster than it walks.
    fitted: bool,
    /// A piece may go up, or a door shut, within the slack that a body is allowed. It then nudges the body clear.
    touched_piece: bool,
}

/// Watches one process.
pub(super) struct Watch {
    pub(super) sprint_m_per_s: f32,
    books: Books,
    holders: BTreeMap<ItemId, Holder>,
    stood: BTreeMap<ActorId, Stood>,
    /// Each creature's place and Health before this frame, and the highest id so far.
    creatures: BTreeMap<CreatureId, (Vec3, f64)>,
    last_creature: Option<CreatureId>,
    /// Each body's stats and place, by frame and id. A creature's stats are all 0.
    past: BTreeMap<(u32, u32), ([f64; 8], Vec3)>,
}

impl Watch {
    pub(super) fn new(world: &World, saved: Option<&Census>, sprint_m_per_s: f32) -> Self {
        let books = saved.map(|saved| saved.books.clone()).unwrap_or_default();
        let watch = Self {
            sprint_m_per_s,
            books,
            holders: BTreeMap::new(),
            stood: BTreeMap::new(),
            creatures: BTreeMap::new(),
            last_creature: world.creatures.all().map(|creature| creature.id()).max(),
            past: BTreeMap::new(),
        };
        if let Some(saved) = saved {
            let opened = watch.census(world);
            for key in saved.rows.keys().chain(opened.rows.keys()) {
                let read = |census: &Census| census.rows.get(key).map(|json| json.parse::<Value>().unwrap());
                assert_eq!(
                    read(&opened),
                    read(saved),
                    "after a crash, {key:?} is not as it was last written"
                );
            }
        }
        watch
    }

    pub(super) fn census(&self, world: &World) -> Census {
        let items = world.items.all().map(|item| (("item", item.id().0), to_string(item)));
        let bodies = world.actors.all().map(|actor| (("body", actor.id().0.into()), to_string(actor)));
        let things = world.things.all().map(|thing| (("thing", thing.id().0), to_string(thing)));
        let notes = world.notes.rows().into_iter().map(|(number, note)| (("note", number), to_string(note)));
        let structures = world.structures().all().map(|(id, structure)| {
            let pieces = Vec::from_iter(structure.pieces());
            (("structure", id.0.into()), to_string(&(structure.frame(), world.title(id), pieces)))
        });
        let rest = [
            (("time", 0), to_string(&world.clock().now())),
            (("data", 0), to_string(&world.data)),
            (("creatures", 0), to_string(&world.creatures.save())),
        ];
        let rows = items.chain(bodies).chain(things).chain(notes).chain(structures).chain(rest);
        Census { books: self.books.clone(), rows: rows.map(|(key, json)| (key, json.unwrap())).collect() }
    }

    pub(super) fn note_gift(&mut self, kind: &str, count: u32) {
        if let Some(index) = CONSERVED.iter().position(|conserved| *conserved == kind) {
            self.books.given[index] += count;
        }
    }

    pub(super) fn note_loss(&mut self, kind: &str, count: u32) {
        if let Some(index) = CONSERVED.iter().position(|conserved| *conserved == kind) {
            self.books.given[index] -= count;
        }
    }

    pub(super) fn before_frame(&mut self, world: &World) {
        let stood = |actor: &Actor| Stood {
            position: actor.position(),
            warps: actor.warps(),
            revision: actor.revision(),
            speed: actor.limits().speed,
            is_steered_by_player: actor.activity().is_none() && actor.motion().grounded,
            is_riding: actor.riding().is_some(),
            fitted: world.map().geometry.fits(actor.position(), actor.motion().stance),
            touched_piece: touches_piece(world, actor.position()),
        };
        self.stood = world.actors.all().map(|actor| (actor.id(), stood(actor))).collect();
        let new =
            world.creatures.all().map(|creature| creature.id()).filter(|id| !self.creatures.contains_key(id));
        for id in new.collect::<BTreeSet<_>>().into_iter().filter(|_| world.clock().frame() > 0) {
            assert!(
                self.last_creature.replace(id) < Some(id),
                "the id of creature {id} has been used before"
            );
        }
        self.creatures = world.creatures.all().map(|it| (it.id(), (it.position(), it.health()))).collect();
    }

    pub(super) fn after_frame(&mut self, world: &World, happened: &mut Happened) {
        self.check_items(world, happened);
        self.check_creatures(world, happened);
        super::building::check(world, happened);
        super::homestead::check(world, happened);
        super::motoring::check(world, happened);
        happened.extend((world.things.count_of_kind("supply_crate") > 0).then(|| "supply crate".into()));
        for actor in world.actors.all() {
            let name = actor.name();
            let stats = *actor.stats();
            assert!(stats.iter().all(|stat| (0.0..=100.0).contains(stat)), "{name} has the stats {stats:?}");
            self.check_pace(world, actor);
            self.past.insert((world.clock().frame(), actor.id().0), (stats, actor.position()));
            let shields =
                ["safe_zone", "spawn_protection"].into_iter().filter(|id| actor.effects.has_named(id));
            happened.extend(shields.map(str::to_owned));
            for what in actor.stride().gait.map(Gait::name).into_iter().chain([actor.activity_id()]) {
                happened.insert(what.to_owned());
            }
        }
    }

    fn check_creatures(&mut self, world: &World, happened: &mut Happened) {
        /// The Brute's charge is the fastest that any creature goes.
        const FASTEST_M_PER_S: f32 = 10.0;
        for creature in world.creatures.all() {
            let id = creature.id();
            let full = world.creatures.species(creature.species()).health;
            // The island makes its own, in the course of a frame.
            let (stood, health) = self.creatures.get(&id).copied().unwrap_or((creature.position(), full));
            assert!(
                creature.health() > 0.0 && creature.health() <= health.min(full),
                "{id} has {} Health",
                creature.health()
            );
            let m_per_s = (creature.position() - stood).with_y(0.0).length() / world.clock().dt_s() as f32;
            // An admin can put a piece where a creature stands, which then pushes it out.
            let fitted = world.map().geometry.fits(stood, Stance::Standing);
            assert!(
                !fitted
                    || has_slid(world, stood, creature.position())
                    || m_per_s <= if creature.is_awake() { FASTEST_M_PER_S + 0.02 } else { 0.0 },
                "{id} went {m_per_s} m/s from {stood} to {}",
                creature.position()
            );
            self.past.insert((world.clock().frame(), id.0), ([0.0; 8], creature.position()));
            happened.insert(format!(
                "creature {}",
                if creature.is_awake() { creature.doing.name() } else { "dormant" }
            ));
            happened.extend((creature.health() < full).then(|| "creature wounded".into()));
        }
        let remains = ["remains", "carcass"].map(|kind| world.things.count_of_kind(kind));
        happened.extend((remains != [0; 2]).then(|| "creature died".into()));
    }

    fn check_items(&mut self, world: &World, happened: &mut Happened) {
        let items = &world.items;
        let mut holders = BTreeMap::new();
        let mut found = [0; CONSERVED.len()];
        let everybody = || {
            let bodies = world.actors.all().map(|actor| Holder::Actor(actor.id()));
            bodies.chain(world.things.all().map(|thing| Holder::Thing(thing.id())))
        };
        for (holder, id) in
            everybody().flat_map(|holder| items.held_by(holder).into_iter().map(move |id| (holder, id)))
        {
            assert_eq!(holders.insert(id, holder), None, "item {id} is in two places");
            assert!(!self.books.gone.contains(&id), "item {id} has come back");
            let kind = items[id].kind();
            if let Some(index) = CONSERVED.iter().position(|conserved| *conserved == &*kind) {
                found[index] += items[id].count();
            }
            happened.extend(match (self.holders.get(&id), holder) {
                (Some(Holder::Actor(_)), Holder::Thing(_)) => Some("item dropped".into()),
                (Some(Holder::Thing(_)), Holder::Actor(_)) => Some("item taken".into()),
                (None, _) if &*kind == "Bandage" => Some("item crafted".into()),
                _ => None,
            });
        }
        assert_eq!(holders.len(), items.all().len(), "an item is nowhere");
        assert_eq!(found, self.books.given, "there are not as many of {CONSERVED:?} as were given");
        assert_eq!(items.audit(everybody()).imbalance(), 0, "the items disagree with the ledger");
        for id in self.holders.keys().filter(|id| !holders.contains_key(id)) {
            self.books.gone.insert(*id);
            happened.insert("item gone".into());
        }
        self.holders = holders;
    }

    fn check_pace(&self, world: &World, actor: &Actor) {
        let Some(before) =
            self.stood.get(&actor.id()).filter(|before| before.fitted && before.warps == actor.warps())
        else {
            return;
        };
        let name = actor.name();
        // Two requests that arrive together take a player in and out within one frame.
        if before.is_riding || actor.riding().is_some() || super::motoring::has_just_got_out(world, actor) {
            /// Getting in or out takes a body as far as it can reach, and then to a seat.
            const DOOR_M: f32 = 6.0;
            let moved_m = actor.position().distance(before.position);
            return assert!(
                moved_m <= DOOR_M + 16.0 * world.clock().dt_s() as f32,
                "{name} rode {moved_m} m"
            );
        }
        // A body in the air drifts first, and slides from where that brings it down.
        let drifted = before.position + actor.motion().velocity.with_y(0.0) * world.clock().dt_s() as f32;
        if has_slid(world, before.position, actor.position())
            || !actor.motion().grounded && has_slid(world, drifted, actor.position())
        {
            return;
        }
        let gait = actor.stride().gait;
        let allowed_m_per_s = match (actor.motion().stance, gait) {
            (_, None) => 0.0,
            (Stance::Prone, _) => 0.5,
            (Stance::Crouched, _) => 1.2,
            (_, Some(gait)) => [1.65, 3.75, self.sprint_m_per_s][gait as usize],
        } * before.speed.max(actor.limits().speed);
        let may_be_blocked = actor.controls().input.is_moving() || !before.is_steered_by_player;
        let allowed_m_per_s = allowed_m_per_s.max(if may_be_blocked { CREEP_M_PER_S } else { 0.0 });
        let m_per_s = (actor.position() - before.position).with_y(0.0).length() / world.clock().dt_s() as f32;
        let is_nudged = before.touched_piece || touches_piece(world, before.position);
        if is_nudged && !actor.is_alive() {
            // A piece may be built where somebody lies dead, and then pushes them aside.
            return;
        }
        let slack_m_per_s = 0.02 + if is_nudged { SLACK_M / world.clock().dt_s() as f32 } else { 0.0 };
        assert!(
            m_per_s <= allowed_m_per_s + slack_m_per_s,
            "{name} went {m_per_s} m/s at {gait:?} from {} to {}",
            before.position,
            actor.position()
        );
        // An activity, which has a gait of its own, changes a body's revision as it begins.
        if before.is_steered_by_player && before.revision == actor.revision() && m_per_s > 0.0 {
            assert!(gait <= Some(actor.controls().input.gait), "{name} went at {gait:?} unasked");
        }
    }

    /// A snapshot must leave a client with its own stats, and with only what is public and true of others.
    pub(super) fn check_snapshot(&self, mirror: &Mirror) {
        let frame = mirror.frame();
        let own = mirror.welcome().unwrap().actor;
        let (stats, position) = self.past[&(frame, own)];
        assert_eq!(mirror.motion().map(|motion| motion.position), Some(position), "#{own} is misplaced");
        for (stat, truth) in Stat::ALL.into_iter().zip(stats) {
            let told = mirror.stat(stat).unwrap();
            assert!((told - truth).abs() <= 0.251, "#{own} was told {stat:?} {told}, and has {truth}");
        }
        for entity in mirror.entities().filter(|entity| entity.updated_at() == frame) {
            let EntityId::Actor(other) = entity.id() else { continue };
            let off_m = entity.placement().position.distance(self.past[&(frame, other)].1);
            assert!(off_m < 0.02, "#{own} sees #{other} {off_m} m out");
            for message in framing::frames(entity.extension()) {
                let name = mirror.kinds().name(message.unwrap().0).unwrap_or("a core message");
                assert!(PUBLIC.contains(&name), "#{own} was told {name} of #{other}");
            }
            for key in mirror.entity_fields(entity).keys() {
                assert!(PUBLIC_FIELDS.contains(&key.as_str()), "#{own} was told the {key} of #{other}");
            }
        }
    }
}

/// A body slides down ground that is steeper than 50 degrees, whatever its own speed.
fn has_slid(world: &World, from: Vec3, to: Vec3) -> bool {
    world.map().geometry.slope_degrees_at(from.x, from.z) > 50.0 && to.y < from.y
}
