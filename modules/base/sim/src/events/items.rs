//! Carrying, using, making and moving items.

use serde::Serialize;

use crate::{ActorId, Attachments, ItemId, Name, ThingId};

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
