//! Items: what a client is told of them, and what it may ask.

/// A place on a body that holds one item.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    serde::Serialize,
    serde::Deserialize,
    rkyv::Archive,
    rkyv::Serialize,
    rkyv::Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum Slot {
    /// A hat or helmet.
    Head,
    /// A shirt or jacket.
    Torso,
    /// Trousers.
    Legs,
    /// Shoes.
    Feet,
    /// Gloves.
    Gloves,
    /// A vest.
    Vest,
    /// A backpack.
    Backpack,
    /// The left hand.
    LeftHand,
    /// The right hand.
    #[default]
    RightHand,
    /// The first slung weapon.
    Back1,
    /// The second.
    Back2,
    /// The first quick-use slot.
    Quick1,
    /// The second.
    Quick2,
    /// The third.
    Quick3,
    /// The fourth.
    Quick4,
}

impl Slot {
    /// Every slot, in the order of `slot as usize`.
    pub const ALL: [Slot; 15] = {
        use Slot::*;
        [
            Head, Torso, Legs, Feet, Gloves, Vest, Backpack, LeftHand, RightHand, Back1, Back2, Quick1,
            Quick2, Quick3, Quick4,
        ]
    };

    /// The name in JSON and rule files.
    pub fn name(self) -> &'static str {
        const NAMES: [&str; 15] = [
            "head",
            "torso",
            "legs",
            "feet",
            "gloves",
            "vest",
            "backpack",
            "left_hand",
            "right_hand",
            "back1",
            "back2",
            "quick1",
            "quick2",
            "quick3",
            "quick4",
        ];
        NAMES[self as usize]
    }

    /// Whether it is for clothing or a bag.
    pub fn is_worn(self) -> bool {
        self as u8 <= Self::Backpack as u8
    }

    /// Whether other players see what is in it.
    pub fn is_visible(self) -> bool {
        self as u8 <= Self::Back2 as u8
    }

    /// For a hand, the other one.
    pub fn other_hand(self) -> Option<Slot> {
        match self {
            Self::LeftHand => Some(Self::RightHand),
            Self::RightHand => Some(Self::LeftHand),
            _ => None,
        }
    }
}

/// Where an item that a client knows of is.
#[derive(Clone, Debug, Default, PartialEq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub enum Location {
    /// In the player's pockets.
    #[default]
    Pockets,
    /// In one of the player's slots.
    Slot(Slot),
    /// In the named compartment of the item with this id.
    Inside(u64, String),
    /// In the thing with this id, which the player is looting.
    Thing(u64),
}

/// Where a client wants an item.
#[derive(Clone, Copy, Debug, Default, PartialEq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub enum Destination {
    /// Wherever the player has room: picking up, or putting away.
    #[default]
    Stowed,
    /// The pockets, as a stack of its own.
    Pockets,
    /// A slot. What is there is stowed.
    Slot(Slot),
    /// The bag with this id, as a stack of its own.
    Bag(u64),
    /// The stack with this id.
    Stack(u64),
    /// The container with this id, such as a crate.
    Thing(u64),
    /// The ground at the player's feet.
    Ground,
}

super::wire! {
    /// One kind of item.
    struct ItemKind {
        /// Such as `Item.Bandage`.
        pub id: String,
        /// Its name.
        pub label: String,
        /// The weight of one, empty.
        pub grams: u32,
        /// The room that a stack takes.
        pub size: u32,
        /// The most in a stack.
        pub stack: u32,
        /// Whether holding it takes both hands.
        pub two_handed: bool,
        /// The slot in which it is worn.
        pub worn: Option<Slot>,
        /// What compartments know it by; empty for nothing.
        pub tag: String,
        /// Each compartment's name, its room, and the tag that it takes, which is empty for a bag.
        pub holds: Vec<(String, u32, String)>,
    }

    /// The catalogue. Sent on joining; other messages name a kind by its index here.
    struct ItemKinds = 7 {
        /// The room in the pockets.
        pub pocket_room: u32,
        /// The kinds.
        pub kinds: Vec<ItemKind>,
    }

    /// One item that the player carries or is looting.
    struct ItemView {
        /// Its id.
        pub id: u64,
        /// Its kind; an index past the catalogue for an inert item.
        pub kind: u16,
        /// How many.
        pub count: u32,
        /// Where it is.
        pub location: Location,
        /// Its rank in that place; in a magazine, the highest fires first.
        pub rank: u16,
        /// Its blood and wetness.
        pub looks: super::Looks,
        /// Modules' state of it, as framed named messages.
        pub states: Vec<u8>,
    }

    /// Owner state: what changed among the items that the player knows of.
    struct ItemChanges = 8 {
        /// Whose: always the receiver's.
        pub actor: u32,
        /// The thing that the player is looting; 0 for none.
        pub looting: u64,
        /// The weight that the player carries.
        pub grams: u32,
        /// New and changed items.
        pub changed: Vec<ItemView>,
        /// The ids of those that are gone, or out of the player's sight.
        pub gone: Vec<u64>,
    }

    /// Public state of a body: what it wears and holds.
    struct Outfit as "core.outfit/1" {
        /// Each visible item's slot, kind and looks.
        pub items: Vec<(Slot, u16, super::Looks)>,
    }

    /// Public state of a thing that is an item lying in the open.
    #[derive(Copy)]
    struct Lying as "core.lying/1" {
        /// The item's id.
        pub item: u64,
        /// Its kind.
        pub kind: u16,
        /// How many.
        pub count: u32,
    }

    /// Picks up, drops, equips, moves, splits or merges.
    #[derive(Copy)]
    struct MoveItem as "inventory.move/1" {
        /// An item that the player carries or can reach.
        pub item: u64,
        /// How many of it.
        pub count: u32,
        /// Where to.
        pub to: Destination,
    }

    /// Eats, drinks or applies a carried item.
    #[derive(Copy)]
    struct UseItem as "inventory.use/1" {
        /// The item.
        pub item: u64,
    }

    /// State of a food item.
    #[derive(Copy)]
    struct Freshness as "inventory.freshness/1" {
        /// From 100 down to 0, which is spoiled.
        pub percent: u8,
    }

    /// Public state of a player, and the action that chooses it: in the first visit, or at a barber.
    #[derive(Copy, serde::Serialize, serde::Deserialize)]
    struct Appearance as "inventory.appearance/1" {
        /// The female base, and not the male.
        pub female: bool,
        /// The hair's number.
        pub hair: u8,
        /// The skin's.
        pub skin: u8,
        /// The eyes'.
        pub eyes: u8,
    }

    /// One recipe.
    struct RecipeText {
        /// Its id.
        pub id: String,
        /// What it uses: kinds and counts.
        pub inputs: Vec<(u16, u32)>,
        /// What it makes.
        pub outputs: Vec<(u16, u32)>,
        /// How long it takes.
        pub seconds: f32,
        /// Whether it needs a lit fire or a stove.
        pub needs_heat: bool,
    }

    /// Every recipe. Sent on joining.
    struct Recipes as "crafting.recipes/1" {
        /// The recipes.
        pub recipes: Vec<RecipeText>,
    }

    /// Begins a recipe. Moving or being hit abandons it, at no cost.
    struct Craft as "crafting.craft/1" {
        /// Its id.
        pub recipe: String,
    }

    /// Sets a carried bed or campfire down ahead.
    #[derive(Copy)]
    struct PlaceItem as "crafting.place/1" {
        /// The item.
        pub item: u64,
    }

    /// Public state of a fire that is burning.
    #[derive(Copy)]
    struct Lit as "crafting.lit/1" {}
}
