//! The list of the game's own modules. A new one needs a line here, and no edit anywhere else.
//!
//! This crate is internal to Lambeer: use `lambeer_server::built_in_modules`.

use lambeer_sim::Plugin;

/// Makes each module, in the order in which their hooks run.
pub const MODULES: &[fn() -> Plugin] = &[
    Plugin::of::<lambeer_movement::Movement>,
    Plugin::of::<lambeer_weather::Weather>,
    Plugin::of::<lambeer_survival::Survival>,
    Plugin::of::<lambeer_sleep::Sleep>,
    Plugin::of::<lambeer_inventory::Inventory>,
    Plugin::of::<lambeer_crafting::Crafting>,
    Plugin::of::<lambeer_combat::Combat>,
    Plugin::of::<lambeer_activity::Activities>,
    Plugin::of::<lambeer_chat::Chat>,
    Plugin::of::<lambeer_zones::Zones>,
    Plugin::of::<lambeer_spawning::Spawning>,
    Plugin::of::<lambeer_creatures::Creatures>,
    Plugin::of::<lambeer_daylight::Daylight>,
    Plugin::of::<lambeer_resources::Resources>,
    Plugin::of::<lambeer_building::Building>,
    Plugin::of::<lambeer_farming::Farming>,
    Plugin::of::<lambeer_vehicles::Vehicles>,
    Plugin::of::<lambeer_teams::Teams>,
    Plugin::of::<lambeer_downed::Downing>,
    Plugin::of::<lambeer_skills::Skills>,
    Plugin::of::<lambeer_suspects::Suspects>,
    Plugin::of::<lambeer_scripts::Scripts>,
];

/// How many of [`MODULES`] the first release had. A program may have given the name of a later one to its own.
pub const FIRST_RELEASED: usize = 9;
