//! Activities, and what a player knows of the map. A place on the ground plan is `[x, z]`.

/// What happened to an activity.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    rkyv::Archive,
    rkyv::Serialize,
    rkyv::Deserialize,
    serde::Serialize,
)]
#[serde(rename_all = "snake_case")]
pub enum Turn {
    /// The activity has begun.
    #[default]
    Started,
    /// It gave way to another, whose start follows.
    Switched,
    /// It was broken off.
    Cancelled,
    /// It ran its course.
    Completed,
}

super::wire! {
    /// One activity, for a menu.
    #[derive(serde::Serialize)]
    struct ActivityText {
        /// The activity's id, such as `travel`.
        pub id: String,
        /// The name that players see.
        pub label: String,
        /// What the player is said to be doing.
        pub doing: String,
        /// Whether the menu offers it.
        pub in_panel: bool,
        /// Whether it is a primary activity, and not a toggle beside one.
        pub exclusive: bool,
        /// Whether it needs a destination.
        pub travels: bool,
        /// The primary activities during which it cannot be had.
        pub unavailable_during: Vec<String>,
    }

    /// Every activity. Sent on joining, and after a reload.
    struct Activities as "activity.manifest/1" {
        /// Every activity that the rules have.
        pub activities: Vec<ActivityText>,
        /// The layers that an [`InspectGrid`] can ask for.
        pub layers: Vec<String>,
    }

    /// Picks an activity in place of the present one, or cancels that by picking it again.
    #[derive(serde::Deserialize)]
    struct Pick as "activity.pick/1" {
        /// The activity's id, such as `travel`.
        pub id: String,
        /// Where to, for travel.
        pub to: Option<[f32; 2]>,
    }

    /// One of the player's activities started or ended.
    #[derive(serde::Serialize)]
    struct ActivityChange as "activity.change/1" {
        /// The activity's id, such as `travel`.
        pub id: String,
        /// Whether it started, or how it ended.
        pub turn: Turn,
        /// What to tell the player.
        pub label: String,
        /// Why it ended, as an id such as `hit`; empty for a start.
        pub reason: String,
    }

    /// Asks what a trip would take. It is free, and a newer request replaces one not yet answered.
    #[derive(Copy, serde::Deserialize)]
    struct PlanTravel as "activity.plan/1" {
        /// The x and z of the destination.
        pub to: [f32; 2],
    }

    /// Picks travel, as [`Pick`] does, to a place on a given floor.
    #[derive(Copy)]
    struct TravelTo as "activity.travel_to/1" {
        /// The destination. Of the floors there, it means the nearest in height.
        pub to: [f32; 3],
    }

    /// Asks what such a trip would take, as [`PlanTravel`] does.
    #[derive(Copy)]
    struct PlanTravelTo as "activity.plan_to/1" {
        /// The destination.
        pub to: [f32; 3],
    }

    /// The answer. Where there is no way, only `to` is filled in.
    #[derive(serde::Serialize)]
    struct TravelPlan as "activity.planned/1" {
        /// The x and z of the destination.
        pub to: [f32; 2],
        /// Whether there is a way.
        pub reachable: bool,
        /// The end of each straight step of it.
        pub steps: Vec<[f32; 2]>,
        /// Its length on the ground plan.
        pub distance_m: f32,
        /// How many ticks it takes.
        pub ticks: u32,
        /// How long the trip takes, in seconds.
        pub seconds: f32,
        /// The change in Hunger.
        pub hunger: f32,
        /// How much the trip changes Thirst.
        pub thirst: f32,
        /// How much the trip changes Energy.
        pub energy: f32,
        /// The ids of the effects that would be new or worse, in the order of their coming.
        pub effects: Vec<String>,
    }

    /// What one search turned up.
    #[derive(Copy)]
    struct Searched as "activity.searched/1" {
        /// The kind of item; 65,535 for nothing.
        pub kind: u16,
        /// How many were found.
        pub count: u32,
    }

    /// Where the player's bird is, several times a second while scouting. It flies where they look.
    #[derive(Copy)]
    struct Scouting as "activity.scouting/1" {
        /// The bird's id as a thing.
        pub bird: u64,
        /// Where the bird is.
        pub position: [f32; 3],
    }

    /// Asks about one place, while inspecting.
    #[derive(Copy, serde::Deserialize)]
    struct Inspect as "activity.inspect/1" {
        /// The x and z of the place that is inspected.
        pub at: [f32; 2],
    }

    /// The answer to an [`Inspect`].
    #[derive(serde::Serialize)]
    struct Readout as "activity.readout/1" {
        /// The x and z of the place that is inspected.
        pub at: [f32; 2],
        /// How well the player knows the place, 0 to 1.
        pub knowledge: f32,
        /// Each layer's name and value; none for an unknown place. A resource's is its availability,
        /// times knowledge, times the stock as the player last found it.
        pub values: Vec<(String, f32)>,
    }

    /// Asks for an overlay of a square of knowledge cells, while inspecting.
    #[derive(serde::Deserialize)]
    struct InspectGrid as "activity.grid/1" {
        /// The name of the layer, which is one of [`Activities::layers`].
        pub layer: String,
        /// The middle of the square.
        pub around: [f32; 2],
        /// Cells a side, from 1 to 64.
        pub side: u8,
    }

    /// The answer: true values, of known cells only.
    #[derive(serde::Serialize)]
    struct Overlay as "activity.overlay/1" {
        /// The name of the layer, which is one of [`Activities::layers`].
        pub layer: String,
        /// The corner with the least x and z.
        pub origin: [f32; 2],
        /// The width of a cell.
        pub cell_m: f32,
        /// Cells a side.
        pub side: u8,
        /// Rows from −Z to +Z, each from −X to +X: the value at the middle of the cell, if that is known.
        pub values: Vec<Option<f32>>,
    }

    /// The shape of the knowledge grid, which covers the map. Sent on joining, and after a reload.
    struct Discovery as "activity.discovery/1" {
        /// Cells a side.
        pub side: u16,
        /// How many cells a [`Revealed`] reaches from its middle.
        pub reach: u8,
        /// What it reveals, from 0 to 255: a square of `2 * reach + 1` cells a side, row by row.
        pub stamp: Vec<u8>,
    }

    /// Each cell around this one is now known at least as well as the stamp says.
    #[derive(Copy)]
    struct Revealed as "activity.revealed/1" {
        /// Its column and row.
        pub cell: [u16; 2],
    }

    /// A tile of the player's knowledge, whole: on joining, and when an admin changes it.
    struct KnownTile as "activity.tile/1" {
        /// Its column and row, in tiles of 16 cells.
        pub tile: [u16; 2],
        /// Its 256 cells, row by row; none if all are unknown.
        pub cells: Vec<u8>,
    }
}
