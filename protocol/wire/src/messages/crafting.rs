//! The `crafting` module's messages: recipes, placing, and fires.

super::wire! {
    /// What one recipe takes and makes.
    struct RecipeText {
        /// The recipe's id, such as `bandage`.
        pub id: String,
        /// What it uses: kinds and counts.
        pub inputs: Vec<(u16, u32)>,
        /// The kinds of item that it makes, and how many of each.
        pub outputs: Vec<(u16, u32)>,
        /// How long it takes.
        pub seconds: f32,
        /// Whether it needs a lit fire or a stove.
        pub needs_heat: bool,
    }

    /// Every recipe. Sent on joining.
    struct Recipes as "crafting.recipes/1" {
        /// Every recipe that the rules have.
        pub recipes: Vec<RecipeText>,
    }

    /// Begins a recipe. Moving or being hit abandons it, at no cost.
    struct Craft as "crafting.craft/1" {
        /// The recipe's id, such as `bandage`.
        pub recipe: String,
    }

    /// Makes a recipe so many times, after whatever is being made already. Moving or being hit abandons them all.
    struct QueueCraft as "crafting.queue/1" {
        /// The recipe's id, such as `bandage`.
        pub recipe: String,
        /// How many times to make it.
        pub count: u8,
    }

    /// Sets a carried bed or campfire down ahead.
    #[derive(Copy)]
    struct PlaceItem as "crafting.place/1" {
        /// The id of the carried item to set down.
        pub item: u64,
    }

    /// Public state of a fire that is burning.
    #[derive(Copy)]
    struct Lit as "crafting.lit/1" {}
}

impl RecipeText {
    /// Returns the id of the player's verb that begins a recipe.
    pub fn verb(recipe: &str) -> String {
        format!("craft.{recipe}")
    }
}
