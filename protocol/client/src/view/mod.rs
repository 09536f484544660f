//! The view model: what a front end shows, with every id already turned into words, shapes and verbs.
//!
//! The terminal client, the page and the C API all read this, so a module that describes itself appears in all three
//! with no change to any of them. The functions here read a [`Session`] as it is at one moment, and every type can be
//! written as JSON. A [`View`] adds the little that has to be remembered between moments.
//!
//! ```no_run
//! # fn frame(session: &mut lambeer_client::Session, view: &mut lambeer_client::view::View) {
//! use lambeer_client::view::{self, Scope};
//!
//! view.watch(session, Scope::Nearby);
//! while let Some(event) = view.next_event(session) {
//!     println!("{event:?}");
//! }
//! for thing in view::things(session, std::time::Instant::now()) {
//!     println!("{} at {:?}", thing.label, thing.position);
//! }
//! # }
//! ```

mod entities;
mod events;
mod items;
mod panel;
mod player;
mod rules;
mod structures;

use std::collections::{BTreeSet, VecDeque};

pub use entities::{Body, Creature, Lying, Thing, Vehicle, bodies, body, thing, things};
pub use events::Event;
pub use items::{Inventory, Item, inventory, item};
use lambeer_wire::News;
pub use panel::{close_panel, panel, press_button};
pub use player::{Effect, Player, World, effects, player, world};
pub use rules::{Compartment, ItemKind, Recipe, Weapon, item_kind, item_kinds, recipes};
use serde::Serialize;
use serde_json::Value;
pub use structures::{
    Grade, Piece, PieceKind, Preview, Structure, grades, piece, piece_at, piece_kinds, preview, structure,
    structures_near,
};

use crate::descriptions::{FieldValues, Offer, Target, Watch};
use crate::messages::ThingKind;
use crate::{EntityId, Session};

/// One piece of a module's state.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Field {
    /// Its name for programs, such as `freshness`.
    pub key: String,
    /// Its value, which may be any JSON.
    pub value: Value,
    /// What a player reads, such as "80% fresh". A field that is only for programs has none.
    pub text: Option<String>,
}

fn fields(session: &Session, values: FieldValues) -> Vec<Field> {
    let described = session.mirror().descriptions();
    values
        .into_iter()
        .map(|(key, value)| Field { text: described.field_text(&key, &value), key, value })
        .collect()
}

/// Something that the player can do to a target. [`find_verb`] gives what [`Session::invoke`] needs to do it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Verb {
    /// A word such as `sleep`.
    pub id: String,
    /// The words to put on a button.
    pub label: String,
    /// Whether a single key press on the target should do it. Those come first.
    pub is_default: bool,
    /// Why it would not work now. A front end hides or dims such a verb.
    pub refusal: Option<String>,
}

/// Returns the verbs of a target that is being [watched](View::watch), whether or not each would work.
pub fn verbs(session: &Session, target: Target) -> Vec<Verb> {
    let verb = |offer: &Offer| Verb {
        id: offer.id.clone(),
        label: offer.label.clone(),
        is_default: offer.is_default,
        refusal: offer.refusal.clone(),
    };
    session.mirror().verbs(target).iter().map(verb).collect()
}

/// Finds a target's verb by its id, in any case.
pub fn find_verb(session: &Session, target: Target, id: &str) -> Option<Offer> {
    session.mirror().verbs(target).iter().find(|offer| offer.id.eq_ignore_ascii_case(id)).cloned()
}

/// Which targets a front end wants verbs for. A wider scope is more work for the server.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Scope {
    /// No verbs are wanted.
    Nothing,
    /// The things and players that are in reach or nearly so, which is enough for prompts.
    #[default]
    Nearby,
    /// Nearby things, and the items in the player's hands and other slots, for a hotbar.
    Slots,
    /// Nearby things, the player's own verbs and recipes, and every item that they carry or are looting.
    Everything,
}

/// What a front end has to remember between frames.
#[derive(Debug, Default)]
pub struct View {
    /// The entities that the front end has been told of, and the frame at which that was last checked.
    present: BTreeSet<EntityId>,
    checked_at: u32,
    /// Entities that have appeared or left, and that it has yet to be told of.
    pending: VecDeque<Event>,
    watched_at: Option<(u32, Scope)>,
}

impl View {
    /// Keeps the server told which targets to offer verbs for. Call it on every frame: it sends only changes.
    pub fn watch(&mut self, session: &mut Session, scope: Scope) {
        let moment = Some((session.mirror().frame(), scope));
        if std::mem::replace(&mut self.watched_at, moment) == moment {
            return;
        }
        let mut watch = Watch::default();
        watch.slots = scope == Scope::Slots;
        watch.inventory = scope == Scope::Everything;
        if scope != Scope::Nothing {
            watch.things = nearly_in_reach(session);
            watch.bodies = players_near(session);
        }
        session.watch(watch);
    }

    /// Takes the oldest thing that has happened. It reads the same queue as [`Session::next_update`].
    pub fn next_event(&mut self, session: &mut Session) -> Option<Event> {
        match session.next_news() {
            Some(News::Refused(explanation)) => Some(Event::Refused(explanation)),
            Some(News::Death(death)) => Some(Event::Death(death)),
            Some(News::Panel) => Some(Event::Panel),
            Some(News::Update(update)) => Some(Event::Update(update)),
            _ => {
                self.find_arrivals(session);
                self.pending.pop_front()
            }
        }
    }

    /// Compares what is in range with what was, so no appearance is lost however seldom the events are read.
    fn find_arrivals(&mut self, session: &Session) {
        let mirror = session.mirror();
        if !self.pending.is_empty()
            || std::mem::replace(&mut self.checked_at, mirror.frame()) == mirror.frame()
        {
            return;
        }
        let present: BTreeSet<_> = mirror.entities().map(|entity| entity.id()).collect();
        self.pending.extend(self.present.difference(&present).copied().map(Event::Disappeared));
        self.pending.extend(present.difference(&self.present).copied().map(Event::Appeared));
        self.present = present;
    }
}

/// Returns the ids of the nearest things that the player could soon reach.
fn nearly_in_reach(session: &Session) -> Vec<u64> {
    let mirror = session.mirror();
    let kinds = &mirror.descriptions().things;
    let Some(here) = session.motion().map(|motion| motion.position) else { return Vec::new() };
    // The server sees the player a little behind their prediction, so only half of its margin is used.
    let margin_m = Watch::MARGIN_M / 2.0;
    let longest_reach_m = kinds.values().map(|kind| kind.reach_m).fold(0.0, f32::max);
    let near: Vec<_> = mirror
        .entities()
        .filter_map(|entity| {
            let EntityId::Thing(id) = entity.id() else { return None };
            // A driver is predicted to be well ahead of where their vehicle was last seen.
            let is_ridden = mirror.ride().is_some_and(|ride| ride.thing == id);
            let distance_m = Some(if is_ridden { 0.0 } else { entity.placement().position.distance(here) })
                .filter(|m| *m <= longest_reach_m + margin_m)?;
            let reach_m = kinds.get(&mirror.public::<ThingKind>(entity)?.kind)?.reach_m;
            (distance_m <= reach_m + margin_m).then_some((id, distance_m))
        })
        .collect();
    nearest(near, Watch::MAX_THINGS)
}

fn players_near(session: &Session) -> Vec<u32> {
    let mirror = session.mirror();
    let Some(here) = session.motion().map(|motion| motion.position) else { return Vec::new() };
    let near = mirror.entities().filter_map(|entity| {
        let EntityId::Actor(id) = entity.id() else { return None };
        let distance_m = entity.placement().position.distance(here);
        (distance_m <= Watch::BODY_M && mirror.species(entity).is_none()).then_some((id, distance_m))
    });
    nearest(near.collect(), Watch::MAX_BODIES)
}

/// Returns the ids of so many of the nearest, in order of id so that the list changes only when its members do.
fn nearest<Id: Ord>(mut near: Vec<(Id, f32)>, most: usize) -> Vec<Id> {
    near.sort_by(|a, b| a.1.total_cmp(&b.1));
    let ids: BTreeSet<_> = near.into_iter().take(most).map(|(id, _)| id).collect();
    ids.into_iter().collect()
}
