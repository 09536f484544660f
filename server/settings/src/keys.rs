//! Every setting. To add one, declare it here and give its default in `configs/server.toml`.

use std::net::SocketAddr;
use std::path::PathBuf;

use crate::allowed::{
    Address, File, Flag, Format, Level, LogFormat, Map, Names, Number, Optional, Password, Text, Whole,
};
use crate::schema::settings;

settings! {
    /// What players connect to.
    game: Game {
        /// Where QUIC listens.
        bind: SocketAddr = Address,
        /// The name in server browsers.
        name: String = Text,
        /// Players online at once.
        max_players: u32 = Whole(1..=4000),
        /// What a player must give to join.
        password: Option<String> = Optional(Password),
        /// Whether only the players on the allow list may join.
        allow_list_only: bool = Flag,
        /// How many of the places are kept for them.
        reserved_slots: u32 = Whole(0..=4000),
        /// Players online from one address; 0 for any number.
        max_per_address: u32 = Whole(0..=4000),
        /// Joins from one address; 0 for any number.
        joins_per_minute: u32 = Whole(0..=1_000_000),
        /// Characters made from one address; 0 for any number.
        new_characters_per_hour: u32 = Whole(0..=1_000_000),
        /// Wrong join passwords from one address; 0 for any number.
        wrong_passwords_per_minute: u32 = Whole(0..=1_000_000),
        /// Ticks a second.
        tick_rate: u32 = Whole(20..=128),
        /// Players stored, online or not.
        max_characters: u32 = Whole(1..=u32::MAX),
        /// How far a player sees others.
        view_distance_m: f32 = Number(20.0..=2000.0),
        /// The most that a player's snapshots may average.
        snapshot_bytes: usize = Whole(570..=1100_usize),
        /// The host's own certificate; set exactly when `key` is.
        certificate: Option<PathBuf> = Optional(File),
        /// That certificate's private key.
        key: Option<PathBuf> = Optional(File),
    }

    /// The remote console.
    rcon: Rcon {
        /// Where it listens.
        bind: SocketAddr = Address,
        /// The host's own password; never empty.
        password: Option<String> = Optional(Password),
        /// Whether cheat commands are allowed.
        cheats: bool = Flag,
        /// The size of a page of a long reply.
        page_bytes: usize = Whole(500..=4000_usize),
    }

    /// Metrics, health checks and the dashboard.
    http: Http {
        /// Where they are served.
        bind: SocketAddr = Address,
    }

    /// Server browsers' queries.
    query: Query {
        /// Where A2S listens.
        bind: SocketAddr = Address,
    }

    /// What the world is made from.
    world: World {
        /// A built-in map's name, or a folder's path.
        map: String = Map,
        /// The number that the world is generated from.
        seed: u64 = Whole(0..=u64::MAX),
        /// A folder of rule files, each named for its module.
        rules: Option<PathBuf> = Optional(File),
    }

    /// Scheduled copies of the world.
    backup: Backup {
        /// The time between them; 0 for none.
        every_s: u32 = Whole(0..=31_536_000),
        /// How many are kept.
        keep: u32 = Whole(1..=10_000),
    }

    /// The record from which a run can be replayed.
    journal: Journal {
        /// The size at which a run's journal ends; 0 for none.
        max_mb: u32 = Whole(0..=1_000_000),
        /// How many runs' journals are kept.
        keep: u32 = Whole(1..=10_000),
    }
    /// Which parts of the game run.
    modules: Modules {
        /// The names of those that do not.
        disabled: Vec<String> = Names,
    }

    /// The server's log.
    log: Log {
        /// The least severe level that is written.
        level: tracing::Level = Level,
        /// How its lines are written.
        format: LogFormat = Format,
    }
}
