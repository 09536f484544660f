//! The files of this folder, embedded so that an installed server needs none of them, and the [`advice`] that
//! a host gets about a mistake in their own copies.
//!
//! This crate is internal to Lambeer: its API may change in any release.

pub mod advice;

/// Every server setting, at its default.
pub const SERVER: &str = include_str!("../server.toml");

/// Each preset's name and the overrides it makes.
pub const PRESETS: &[(&str, &str)] = &[
    ("approved", include_str!("../presets/approved.toml")),
    ("casual", include_str!("../presets/casual.toml")),
    ("pve", include_str!("../presets/pve.toml")),
];

/// What the balance simulator plays.
pub const SIMULATE: &str = include_str!("../simulate.toml");

/// What the built-in maps are made from.
pub mod maps {
    /// The level, empty map.
    pub const FLAT: &str = include_str!("../maps/flat.toml");
    /// The island's generator settings.
    pub const ISLAND: &str = include_str!("../maps/island.toml");
    /// The name and the contents of each file of the sample folder.
    pub const SAMPLE: &[(&str, &[u8])] = &[
        ("map.toml", include_bytes!("../maps/valley/map.toml")),
        ("height.png", include_bytes!("../maps/valley/height.png")),
        ("wetness.png", include_bytes!("../maps/valley/wetness.png")),
        ("plants.png", include_bytes!("../maps/valley/plants.png")),
        ("fish.png", include_bytes!("../maps/valley/fish.png")),
    ];
}

/// The rule file of each built-in module.
pub mod rules {
    /// Speeds, jumps and falls.
    pub const MOVEMENT: &str = include_str!("../rules/movement.toml");
    /// Stats, effects, injuries and respawning.
    pub const SURVIVAL: &str = include_str!("../rules/survival.toml");
    /// Rain, wetness and temperature zones.
    pub const WEATHER: &str = include_str!("../rules/weather.toml");
    /// The rule file that lists every kind of item.
    pub const CATALOGUE: &str = include_str!("../rules/catalogue.toml");
    /// Weight, food, medicine, loot and corpses.
    pub const INVENTORY: &str = include_str!("../rules/inventory.toml");
    /// Recipes, fires and placing.
    pub const CRAFTING: &str = include_str!("../rules/crafting.toml");
    /// Weapons, armour and rewind.
    pub const COMBAT: &str = include_str!("../rules/combat.toml");
    /// Activities, their costs, searching and discovery.
    pub const ACTIVITY: &str = include_str!("../rules/activity.toml");
    /// The limits on chat, the message of the day and announcements.
    pub const CHAT: &str = include_str!("../rules/chat.toml");
    /// Sleeping in a bed.
    pub const SLEEP: &str = include_str!("../rules/sleep.toml");
    /// The starter kit, spawn protection and the respawn delay.
    pub const SPAWNING: &str = include_str!("../rules/spawning.toml");
    /// Zombies, bosses and animals.
    pub const CREATURES: &str = include_str!("../rules/creatures.toml");
    /// Pieces, locks, claims and charges.
    pub const BUILDING: &str = include_str!("../rules/building.toml");
    /// Trees and rocks.
    pub const RESOURCES: &str = include_str!("../rules/resources.toml");
    /// Plots, crops and watering.
    pub const FARMING: &str = include_str!("../rules/farming.toml");
    /// The kinds of vehicle, their fuel and their crashes.
    pub const VEHICLES: &str = include_str!("../rules/vehicles.toml");
    /// The size of a team, invitations and friendly fire.
    pub const TEAMS: &str = include_str!("../rules/teams.toml");
    /// Going down instead of dying, and being revived.
    pub const DOWNED: &str = include_str!("../rules/downed.toml");
    /// What is learnt by doing, and what each level gives.
    pub const SKILLS: &str = include_str!("../rules/skills.toml");
    /// What counts as evidence of cheating.
    pub const SUSPECTS: &str = include_str!("../rules/suspects.toml");
    /// The length of a day, and when it is light.
    pub const DAYLIGHT: &str = include_str!("../rules/daylight.toml");
    /// The limits on scripts, their settings, and groups of players.
    pub const SCRIPTS: &str = include_str!("../rules/scripts.toml");
    /// Safe zones and the like.
    pub const ZONES: &str = include_str!("../rules/zones.toml");
}
