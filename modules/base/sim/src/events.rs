//! The kernel's attempts, which modules [review](crate::Setup::review) before they happen, and its
//! events, which modules [hear of](crate::Setup::on) afterwards. Modules may define their own: any
//! type will do.
//!
//! Scripts get each one that can be serialized, by its name in snake case.

mod chat;
mod creatures;
mod dying;
mod things;

use std::borrow::Cow;
use std::net::IpAddr;
use std::time::Duration;

use serde::Serialize;

pub use self::chat::{ChatCommand, Chatting};
pub use self::creatures::{CreatureAttacked, CreatureDied, CreatureHit, CreatureWasHit, Noise};
pub use self::dying::{Downed, Dying, Revived};
pub use self::things::{Access, Appearing, Due, Intent, Owned, PieceHit, Reshaped, ThingHit};
use crate::motion::BodyPart;
use crate::{Activity, ActorId, Attachments, CreatureId, Identity, ItemId, Name, ThingId, Vec3};

/// Attempt: a client asks to join. A refusal is shown to it.
#[derive(Clone, Serialize)]
#[non_exhaustive]
pub struct Join {
    /// The fingerprint of the key that the client has proved it holds.
    #[serde(rename = "key")]
    pub identity: Identity,
    /// The name that it asks for, already found to be well formed and free.
    pub name: String,
    /// The join password that it gave; empty for none.
    #[serde(skip)]
    pub password: String,
    /// Where it connects from.
    #[serde(skip)]
    pub address: IpAddr,
    /// How many places it may take one of. A reviewer lowers this to keep the rest for others.
    pub places: usize,
    /// Whether it goes ahead of the others in the join queue. A reviewer sets this.
    pub is_reserved: bool,
    /// Whether it is in the join queue already, and is only being looked at again.
    pub is_waiting: bool,
    /// How many others from its network are in the join queue.
    pub waiting_at_address: usize,
}

/// Attempt: damage from a weapon, a fall or a cheat. Reviewers may scale it. A drain is not a hit.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Hit {
    /// The body that takes the damage.
    pub victim: ActorId,
    /// The player who dealt it. There is none for a fall, a cheat or a creature's blow.
    pub attacker: Option<ActorId>,
    /// The creature that dealt it.
    pub creature: Option<CreatureId>,
    /// Whether it is a blow struck at arm's length.
    pub is_melee: bool,
    /// Points of Health.
    pub damage: f64,
    /// The part that a weapon struck. Armour covers parts, so a hit with none ignores it.
    pub part: Option<BodyPart>,
    /// An id for what did the damage, such as `fall`.
    pub cause: Cow<'static, str>,
    /// The kind of item that it was dealt with.
    pub weapon: Option<Name>,
    /// What the history is to say of it, besides the above.
    pub details: serde_json::Map<String, serde_json::Value>,
}

impl Hit {
    /// Makes a hit that nobody dealt.
    pub fn new(victim: ActorId, damage: f64, cause: impl Into<Cow<'static, str>>) -> Self {
        Self {
            victim,
            attacker: None,
            creature: None,
            is_melee: false,
            damage,
            part: None,
            cause: cause.into(),
            weapon: None,
            details: Default::default(),
        }
    }
}

/// Attempt: a body is about to carry more than before.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Carry {
    /// The player who would be carrying it.
    #[serde(rename = "player")]
    pub actor: ActorId,
    /// The weight of all that it would carry.
    pub weight_kg: f64,
}

/// Attempt: a thing is about to hold more than before. Reviewers find the new items in it already.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Stow {
    pub thing: ThingId,
}

/// Attempt: a tool is about to help with some work. Once it has, this is an event too.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct ToolUse {
    /// The player who holds the tool.
    #[serde(rename = "player")]
    pub actor: ActorId,
    /// The item that is being used as a tool.
    pub item: ItemId,
}

impl ToolUse {
    /// Makes an attempt for a single use of a tool.
    pub fn new(actor: ActorId, item: ItemId) -> Self {
        Self { actor, item }
    }
}

/// Attempt: a player is about to leave an item on the ground. Once it lies there, this is an event too.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Litter {
    /// The player who would leave it on the ground.
    pub actor: ActorId,
    /// The thing that it lies in. None while it is not known where it will come down.
    pub pile: Option<ThingId>,
    /// The stack that they would drop at their feet, when the attempt only asks whether they could.
    pub dropping: Option<ItemId>,
}

impl Litter {
    /// Makes an attempt for a single item.
    pub fn new(actor: ActorId, pile: Option<ThingId>) -> Self {
        Self { actor, pile, dropping: None }
    }

    /// Makes an attempt that asks whether a player could drop a whole stack where they stand.
    #[doc(hidden)]
    pub fn dropping(actor: ActorId, stack: ItemId) -> Self {
        Self { actor, pile: None, dropping: Some(stack) }
    }
}

/// Attempt: an item is about to be made out of others. Reviewers pass on what it inherits from them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Product {
    /// The kind of item that is being made.
    pub kind: Name,
    /// The stacks that go into it, wholly or in part.
    pub ingredients: Vec<ItemId>,
    /// The data that it starts with.
    pub data: Attachments,
}

impl Product {
    /// Makes a product that inherits nothing yet.
    pub fn new(kind: Name, ingredients: Vec<ItemId>) -> Self {
        Self { kind, ingredients, data: Attachments::default() }
    }
}

/// Attempt: a player is going offline. That cannot be refused, but their body can be made to stay.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Leave {
    /// The player whose connection has ended.
    #[serde(rename = "player")]
    pub actor: ActorId,
    /// How long the body stays, with its rates stopped.
    #[serde(rename = "linger_s")]
    pub linger: Duration,
}

/// Attempt: a dead player asks for a new life. An admin's cheat does not ask.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Respawning {
    /// The player who is dead.
    #[serde(rename = "player")]
    pub actor: ActorId,
}

/// Attempt: a player is about to be put at one of the map's spawns, picked by chance from those that are left here.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ChoosingSpawn {
    /// Reviewers take out the unsuitable ones. If none is left, any will do.
    pub spawns: Vec<Vec3>,
}

/// Attempt: a player is about to fire, swing or throw.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Attacking {
    /// The player who would attack.
    pub attacker: ActorId,
}

impl Attacking {
    /// Makes the attempt for one attack.
    pub fn new(attacker: ActorId) -> Self {
        Self { attacker }
    }
}

/// A player fired, swung or threw, whether or not that goes on to hit.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Attacked {
    /// The player who attacked.
    pub attacker: ActorId,
    /// Whether it was with a firearm.
    pub is_shot: bool,
}

impl Attacked {
    /// Makes the event for one attack.
    pub fn new(attacker: ActorId, is_shot: bool) -> Self {
        Self { attacker, is_shot }
    }
}

/// A shot that could have hurt a body passed close by it.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct ShotAt {
    /// The player who fired.
    pub shooter: ActorId,
    /// The body that the shot passed.
    pub target: ActorId,
}

impl ShotAt {
    /// Makes the event for one shot and one body.
    pub fn new(shooter: ActorId, target: ActorId) -> Self {
        Self { shooter, target }
    }
}

/// A hit landed, with the damage that was left after review.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WasHit(pub Hit);

/// A player came online.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Joined {
    /// The player who has come online.
    #[serde(rename = "player")]
    pub actor: ActorId,
    /// Whether this is their first time in this world.
    pub is_new: bool,
    /// Whether their body had stayed in the world, as it does after a fight.
    pub was_lingering: bool,
}

/// A player is going offline. They still count as online while this is heard.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Left {
    /// The player who has gone offline.
    #[serde(rename = "player")]
    pub actor: ActorId,
}

/// An admin is about to delete a player's character. What is attached to it can still be read.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Forgetting {
    /// The player who is about to be deleted.
    pub actor: ActorId,
}

/// An admin deleted a player's character. What is attached to it has gone; notes about it should follow.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Forgotten {
    /// The player who was deleted.
    #[serde(rename = "player")]
    pub actor: ActorId,
}

/// A body's Health ran out.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Died {
    /// The body that died.
    #[serde(rename = "player")]
    pub actor: ActorId,
    /// The cause of the fatal [`Hit`], such as `fall`. If there was none, it is whatever drained Health fastest, such
    /// as `bleeding`, and failing that `unknown`.
    pub cause: Name,
    /// The body that dealt the fatal hit, or the [wound](crate::World::wound) behind the fatal drain.
    pub killer: Option<ActorId>,
}

/// A player began a new life.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Respawned {
    /// The player who has a new life.
    #[serde(rename = "player")]
    pub actor: ActorId,
}

/// A player used a thing that is in reach and in sight.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Interacted {
    /// The player who used the thing.
    #[serde(rename = "player")]
    pub actor: ActorId,
    /// The thing that they used.
    pub thing: ThingId,
}

/// Attempt: a player's action is about to be handled. Modules are also asked when verbs are worked out, and scripts are
/// not.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Acting {
    /// The player who acts.
    #[serde(rename = "player")]
    pub actor: ActorId,
    /// The name of the message, such as `core.jump/1`, or the id of a declared verb, such as `harvest`.
    pub action: Cow<'static, str>,
}

/// A player has come to know more of the map.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Discovered {
    /// The player.
    #[serde(rename = "player")]
    pub actor: ActorId,
    /// How many cells they knew nothing of until now.
    pub cells: u32,
}

impl Discovered {
    /// Makes the event for one look around.
    pub fn new(actor: ActorId, cells: u32) -> Self {
        Self { actor, cells }
    }
}

/// A player sent an action, whether or not it was refused.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Acted {
    /// The player who did something.
    #[serde(rename = "player")]
    pub actor: ActorId,
    /// The name of the message, such as `core.jump/1`.
    pub action: &'static str,
    /// What they were engaged in until then.
    pub during: Option<Activity>,
}

/// A primary activity began.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ActivityBegan {
    /// The player whose activity it is.
    #[serde(rename = "player")]
    pub actor: ActorId,
    /// The activity that has begun.
    pub activity: Activity,
}

/// A primary activity ended.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ActivityEnded {
    /// The player whose activity it is.
    #[serde(rename = "player")]
    pub actor: ActorId,
    /// The activity that has ended.
    pub activity: Activity,
    /// Why: `moved`, `hit`, `died`, `left`, `teleported`, `switched`, `done`, or a module's own word.
    pub reason: &'static str,
}

/// An item was made or destroyed, or went from one player or thing to another.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct ItemMoved {
    /// The stack. It may have been merged or destroyed since.
    pub item: ItemId,
    /// The kind of item.
    pub kind: Name,
    /// How many of it.
    pub count: u32,
    /// The player who had it.
    pub from_player: Option<ActorId>,
    /// The thing that it was in. An item that came from neither a player nor a thing is new.
    pub from_thing: Option<ThingId>,
    /// The player who has it now.
    pub to_player: Option<ActorId>,
    /// The thing that it is in now. An item that went to neither a player nor a thing was destroyed.
    pub to_thing: Option<ThingId>,
    /// The ledger's word for why, such as `death`.
    pub cause: Name,
}

/// A run of the server began, with a new world or a saved one.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Started;

/// The rules were reloaded. Listeners are those of the new rules, and drop what the old ones began if
/// it no longer makes sense.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Reloaded;
