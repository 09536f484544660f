//! The `sleep` module's messages.

super::wire! {
    /// Public state of a player who is asleep.
    #[derive(Copy)]
    struct Asleep as "sleep.asleep/1" {
        /// The id of the thing that the body sleeps in.
        pub bed: u64,
    }

    /// Begins a new life at one of the player's own beds.
    #[derive(Copy, serde::Deserialize)]
    struct RespawnAtBed as "sleep.respawn/1" {
        /// The bed's id, or 0 for the one that they placed last.
        pub bed: u64,
    }
}
