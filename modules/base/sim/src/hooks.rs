//! Everything that the modules declared, with their types erased.

pub(crate) mod by_name;
mod names;

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use lambeer_actors::{Catalogue, Schema, Table};
use lambeer_wire::descriptions::{Descriptions, FieldValues, Progress};
use lambeer_wire::{Kinds, Malformed};

pub(crate) use self::names::{NameKind, Names};
use crate::commands::Declared;
use crate::history::EntryKind;
use crate::rules::{RuleError, RuleValue, suggest};
use crate::setup::{Footing, Metric};
use crate::{
    Actor, ActorId, DryRun, Effect, EffectId, Item, ItemId, Kind, Marker, Modifiers, Name, Offers, Phase,
    Refusal, Species, Thing, ThingId, World, Zone,
};

pub(crate) type Step = Box<dyn Fn(&mut World)>;
pub(crate) type Foresee = Box<dyn Fn(&World, &mut Actor, f64)>;
pub(crate) type Modify = Box<dyn Fn(&World, &Actor, &mut Modifiers)>;
pub(crate) type ReadActor<T> = Box<dyn Fn(&World, &Actor) -> T>;
pub(crate) type ReadWorld<T> = Box<dyn Fn(&World) -> T>;
pub(crate) type Begin = Box<dyn Fn(&mut World, ActorId) -> Result<(), Refusal>>;
pub(crate) type RunChat = Box<dyn Fn(&mut World, ActorId, &str) -> Result<(), Refusal>>;
pub(crate) type Listen = Box<dyn Fn(&mut World, &dyn Any)>;
pub(crate) type Review = Box<dyn Fn(&World, &mut dyn Any) -> Result<(), Refusal>>;
pub(crate) type Act = Box<dyn Fn(&mut World, ActorId, &[u8]) -> Result<Result<(), Refusal>, Malformed>>;
pub(crate) type Check = Box<dyn Fn(&World) -> Result<(), String>>;
pub(crate) type Trial = Box<dyn Fn(&mut World, ActorId) -> Result<(), String>>;
pub(crate) type ItemLine = Box<dyn Fn(&World, &Item) -> Option<serde_json::Value>>;
/// Appends a framed message about its subject, or nothing.
pub(crate) type Describe<Subject> = Box<dyn Fn(&World, &Subject, &mut Vec<u8>)>;

/// The key of a field, and how to read it.
pub(crate) type ReadField<Subject> =
    (&'static str, Box<dyn Fn(&World, &Subject) -> Option<serde_json::Value>>);
pub(crate) type MakeOffers<Target> = Box<dyn Fn(&mut DryRun, ActorId, Target, &mut Offers)>;
pub(crate) type RunVerb = Box<dyn Fn(&mut World, ActorId, u64) -> Result<(), Refusal>>;

/// The fields that modules have declared, by what they are about.
#[derive(Default)]
pub(crate) struct FieldHooks {
    pub(crate) world: Vec<ReadField<()>>,
    pub(crate) player: Vec<ReadField<Actor>>,
    pub(crate) body: Vec<ReadField<Actor>>,
    pub(crate) thing: Vec<ReadField<Thing>>,
    pub(crate) item: Vec<ReadField<Item>>,
}

/// Reads each field that a subject has a value for.
pub(crate) fn read_fields<T>(fields: &[ReadField<T>], world: &World, subject: &T) -> FieldValues {
    fields
        .iter()
        .filter_map(|(key, read)| read(world, subject).map(|value| ((*key).to_owned(), value)))
        .collect()
}

/// Brings `values` up to date, and returns whether they have changed. They seldom have, and then it builds no new map.
pub(crate) fn refresh_fields<T>(
    values: &mut FieldValues,
    fields: &[ReadField<T>],
    world: &World,
    subject: &T,
) -> bool {
    let mut present = 0;
    let is_same = fields.iter().all(|(key, read)| {
        read(world, subject).is_none_or(|value| {
            present += 1;
            values.get(*key) == Some(&value)
        })
    });
    if is_same && present == values.len() {
        return false;
    }
    std::mem::replace(values, read_fields(fields, world, subject)) != *values
}

/// Who to ask what a player can do, by what it would be done to.
#[derive(Default)]
pub(crate) struct OfferHooks {
    pub(crate) player: Vec<MakeOffers<()>>,
    pub(crate) items: Vec<MakeOffers<ItemId>>,
    pub(crate) bodies: Vec<MakeOffers<ActorId>>,
    /// By the kind of thing.
    pub(crate) things: Table<String, Vec<MakeOffers<ThingId>>>,
}

/// What modules answer for each other.
#[derive(Default)]
pub(crate) struct AnswerHooks {
    pub(crate) rain: Option<ReadWorld<f64>>,
    pub(crate) team: Option<ReadActor<Option<u64>>>,
    pub(crate) markers: Vec<ReadActor<Vec<Marker>>>,
    pub(crate) viewpoints: Vec<ReadActor<Option<ThingId>>>,
    pub(crate) activities: Table<String, Begin>,
    pub(crate) chat_commands: Table<&'static str, ChatHook>,
}

/// A command that players give in chat.
pub(crate) struct ChatHook {
    pub(crate) help: &'static str,
    pub(crate) run: RunChat,
}

/// A verb that is done through the kernel's `Invoke`.
pub(crate) struct DeclaredVerb {
    pub(crate) of: VerbOf,
    pub(crate) is_default: bool,
    pub(crate) run: RunVerb,
}

/// What a verb is done to.
#[derive(Clone, Copy)]
pub(crate) enum VerbOf {
    Thing(&'static str),
    Item,
    /// Another player, from within so many metres.
    Body(f32),
    Player,
}

/// A kind of thing that some module gives meaning to.
#[derive(PartialEq)]
pub(crate) struct ThingKind {
    pub(crate) reach_m: f32,
    /// Whether it is only the item that lies in it, and unseen without one.
    pub(crate) is_heap: bool,
}

#[derive(Default)]
pub(crate) struct Hooks {
    /// The zones that modules add to the map's, each with its name.
    pub(crate) zones: Vec<(String, Zone)>,
    /// What is to be tried on a new player once every module is built: whose it is, the rule at stake, and the trial.
    pub(crate) trials: Vec<(&'static str, String, Trial)>,
    /// Each module's name, and whether it is enabled.
    pub(crate) modules: Vec<(&'static str, bool)>,
    pub(crate) steps: Vec<(Phase, &'static str, Step)>,
    pub(crate) forecasts: Vec<Foresee>,
    pub(crate) modifiers: Vec<Modify>,
    pub(crate) last_modifiers: Vec<Modify>,
    pub(crate) answers: AnswerHooks,
    pub(crate) conditions: Vec<(EffectId, ReadActor<bool>)>,
    pub(crate) listeners: Table<TypeId, Vec<Listen>>,
    pub(crate) reviewers: Table<TypeId, Vec<Review>>,
    /// Whether something that may have had commands could not be built, such as a script.
    pub(crate) lacks_commands: bool,
    pub(crate) by_name: by_name::ByName,
    /// Each looks at the running world, and may refuse to have these rules replace its own.
    pub(crate) reload_checks: Vec<Check>,
    /// With the names of the module and of the message.
    pub(crate) actions: Table<u16, (&'static str, &'static str, Act)>,
    pub(crate) questions: Vec<&'static str>,
    pub(crate) owner_state: Vec<Describe<Actor>>,
    pub(crate) actor_state: Vec<Describe<Actor>>,
    pub(crate) rule_state: Vec<Describe<()>>,
    pub(crate) thing_state: Vec<Describe<Thing>>,
    pub(crate) item_state: Vec<Describe<Item>>,
    pub(crate) fields: FieldHooks,
    pub(crate) progress: Vec<ReadActor<Option<Progress>>>,
    pub(crate) offers: OfferHooks,
    pub(crate) verbs: Table<&'static str, DeclaredVerb>,
    /// Each module's sentences for its refusals, by reason.
    pub(crate) sentences: Table<&'static str, BTreeMap<String, String>>,
    pub(crate) descriptions: Descriptions,
    /// The kinds of thing that a module has said the look of.
    pub(crate) styled_things: Vec<String>,
    pub(crate) metrics: Vec<Metric>,
    pub(crate) stat_lines: Vec<(&'static str, ReadActor<serde_json::Value>)>,
    pub(crate) item_lines: Vec<(&'static str, ItemLine)>,
    pub(crate) commands: Vec<Declared>,
    /// The built-in commands that have given way to a module's. They still say what a role is shown.
    pub(crate) displaced: Vec<Declared>,
    pub(crate) history_kinds: Table<&'static str, EntryKind>,
    pub(crate) thing_kinds: Table<String, ThingKind>,
    /// How many stacks players may fill each kind of container to.
    pub(crate) containers: Table<String, usize>,
    /// The kinds of thing that a swing can hit.
    pub(crate) swing_targets: Vec<String>,
    /// The kinds of thing that are not loose.
    pub(crate) footings: Table<String, Footing>,
    pub(crate) piece_kinds: crate::structures::Kinds,
    pub(crate) species: Vec<Species>,
    /// The name of each random stream.
    pub(crate) dice: Vec<String>,
    pub(crate) shared: Table<TypeId, Box<dyn Any>>,
    pub(crate) kinds: Kinds,
    pub(crate) schema: Schema,
    pub(crate) item_kinds: Rc<lambeer_items::Kinds>,
    pub(crate) effects: Catalogue,
    /// The module that declared each effect.
    pub(crate) effect_owners: Table<String, &'static str>,
    pub(crate) rule_values: Arc<[RuleValue]>,
    pub(crate) supplies: Vec<crate::Supply>,
    pub(crate) names: Names,
    /// Each kind of thing that a rule names, after its module and its key.
    pub(crate) expected_things: Vec<(&'static str, String, String)>,
    /// Each kind of item that a rule names and a later module may declare, after its module and its key.
    pub(crate) expected_items: Vec<(&'static str, String, Name)>,
    /// Each effect that a rule applies and any module may declare, after its module and its key.
    pub(crate) expected_effects: Vec<(&'static str, String, String)>,
    /// Each species that a rule names, after its module and its key.
    pub(crate) expected_species: Vec<(&'static str, String, String)>,
    /// Each message or verb that a rule names, after its module and its key.
    pub(crate) expected_actions: Vec<(&'static str, String, String)>,
    /// What looks like a slip, in rules that the game can run with.
    pub(crate) doubts: Vec<RuleError>,
}

impl Hooks {
    /// Returns what a module has [shared](crate::Setup::share).
    pub(crate) fn shared<T: Any>(&self) -> Option<&T> {
        self.shared.get(&TypeId::of::<T>())?.downcast_ref()
    }

    pub(crate) fn footing_of(&self, kind: &str) -> Footing {
        self.footings.get(kind).copied().unwrap_or(Footing::Loose)
    }

    /// Finds a kind of item, or says that there is none and which one may be meant.
    pub(crate) fn find_item(&self, id: Name) -> Result<&Kind, String> {
        self.item_kinds.get(id).ok_or_else(|| {
            format!("there is no item `{id}`{}", suggest(&id, self.item_kinds.iter().map(|(id, _)| &**id)))
        })
    }

    /// Checks that there is an effect of this id. While a module is disabled any passes, since it may be that module's.
    pub(crate) fn find_effect(&self, id: &str) -> Result<Option<&Effect>, String> {
        match self.effects.find(id) {
            Some(effect) => Ok(Some(self.effects.get(effect).1)),
            None if self.modules.iter().any(|(_, enabled)| !enabled) => Ok(None),
            None => Err(format!(
                "there is no effect `{id}`{}",
                suggest(id, self.effects.iter().map(|(_, id, _)| id))
            )),
        }
    }

    /// Returns what the kernel shared with itself while it was being built.
    pub(crate) fn kernel_value<T: Any + Copy>(&self) -> T {
        *self.shared[&TypeId::of::<T>()].downcast_ref().expect("it is filed by its type")
    }

    /// Returns the sentence for a refusal by `module`: its own, or else the one that it shares with others.
    pub(crate) fn sentence(&self, module: &str, refusal: &Refusal) -> String {
        let own = || self.sentences.get(module)?.get(refusal.reason()).map(String::as_str);
        refusal
            .sentence()
            .or_else(own)
            .map_or_else(|| self.descriptions.sentence(refusal.reason()), str::to_owned)
    }
}
