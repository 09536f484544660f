//! Structures, and the `building` module's messages: building, locks and charges.

/// What to do to a piece that stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub enum Alteration {
    /// Give it back its Health.
    #[default]
    Repair,
    /// Remove it, and get back what it cost.
    TakeBack,
    /// Raise it to the grade with this number.
    Upgrade(u8),
}

/// What to do to a door, a box or a claim post, other than open it.
#[derive(Clone, Copy, Debug, Default, PartialEq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub enum Management {
    /// Take its lock off.
    #[default]
    RemoveLock,
    /// Put the player on a claim's list.
    JoinList,
    /// Take everybody else off that list.
    ClearList,
}

super::wire! {
    /// One piece of a structure.
    #[derive(Copy)]
    struct PieceView {
        /// Its place on the grid: its x, its z, its socket and its storey, from the lowest byte up.
        pub slot: u32,
        /// The number of its kind, counted in the order of their names.
        pub kind: u8,
        /// The number of its grade.
        pub grade: u8,
        /// How many quarters it is turned to the left.
        pub turn: u8,
        /// Whether it is a door that stands open.
        pub is_open: bool,
        /// Its Health, rounded up.
        pub health: u16,
    }

    /// A structure in range, or what has changed of one. A whole one with no pieces is to be forgotten.
    struct StructureChanges = 12 {
        /// The structure's id, which is never 0 and never reused.
        pub id: u32,
        /// The middle of the top of its first foundation.
        pub origin: [f32; 3],
        /// How far its grid is turned to the left, in degrees.
        pub yaw: f32,
        /// Whether this replaces all that the client knows of it.
        pub is_whole: bool,
        /// The pieces that are new or have changed.
        pub pieces: Vec<PieceView>,
        /// The slots that are now empty.
        pub gone: Vec<u32>,
    }

    /// Enters build mode, or leaves it.
    #[derive(Copy)]
    struct BuildMode as "building.mode/1" {
        /// True to enter it.
        pub is_on: bool,
    }

    /// A round piece of land on which building is restricted.
    #[derive(Copy)]
    struct ReserveView {
        /// The x and z of its middle.
        pub center: [f32; 2],
        /// How far it reaches.
        pub radius_m: f32,
        /// Why the player may not build there: 0 for a spawn, 1 for a site and 2 for a claim. With none, they may.
        pub refusal: Option<u8>,
    }

    /// What a preview needs to know of the player's rights. It is sent when that changes, in build mode.
    struct BuildPermit as "building.permit/1" {
        /// Whether the player is in build mode.
        pub is_building: bool,
        /// How many more pieces they may own.
        pub pieces_left: u32,
        /// The reserves around them. Of those that the middle of a piece is in, the first decides.
        pub reserves: Vec<ReserveView>,
    }

    /// Places a piece.
    struct Build as "building.build/1" {
        /// The name of its kind, such as `wall`.
        pub kind: String,
        /// The structure to add it to, or 0 for the first foundation of a new one.
        pub structure: u32,
        /// Its place on that structure's grid.
        pub slot: u32,
        /// How many quarters to turn it to the left.
        pub turn: u8,
        /// The x and z of a first foundation.
        pub at: [f32; 2],
        /// How far to turn a first foundation to the left, in degrees.
        pub yaw: f32,
    }

    /// Repairs, upgrades or takes back a piece.
    #[derive(Copy)]
    struct AlterPiece as "building.alter/1" {
        /// The structure that it is part of.
        pub structure: u32,
        /// Its place on that structure's grid.
        pub slot: u32,
        /// What to do to it.
        pub how: Alteration,
    }

    /// Tries a code on a lock.
    #[derive(serde::Deserialize)]
    struct EnterCode as "building.enter_code/1" {
        /// The door, box or claim post.
        pub thing: u64,
        /// Four digits.
        pub code: String,
    }

    /// Fits a carried lock, or changes the code of one that remembers the player.
    #[derive(serde::Deserialize)]
    struct SetCode as "building.set_code/1" {
        /// The door, box or claim post.
        pub thing: u64,
        /// Four digits.
        pub code: String,
    }

    /// Takes off a lock, or changes a claim's list.
    #[derive(Copy)]
    struct Manage as "building.manage/1" {
        /// The door, box or claim post.
        pub thing: u64,
        /// What to do to it.
        pub how: Management,
    }

    /// A charge has gone off.
    #[derive(Copy, serde::Serialize)]
    struct Blast as "building.blast/1" {
        /// Where it was.
        pub position: [f32; 3],
        /// How far it does harm.
        pub radius_m: f32,
    }
}
