//! Every setting. To add one, declare it here and give its default in `configs/server.toml`.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use croner::Cron;
use jiff::tz::TimeZone;

use crate::allowed::{
    LogFormat, WebhookFormat, address, command, entry_kinds, flag, log_format, log_level, map, names, number,
    optional, or, password, path, program, text, url, webhook_format, whole,
};
use crate::named::named_sections;
use crate::schema::settings;
use crate::times::{cron, spans, time_zone};

settings! {
    /// What players connect to.
    game: Game {
        /// Where QUIC listens.
        bind: SocketAddr = address(),
        /// The name in server browsers.
        name: String = text(),
        /// The most players online at once.
        max_players: u32 = whole(1..=4000),
        /// How many clients may wait for a place while the server is full.
        queue: u32 = whole(0..=1000),
        /// What a player must give to join.
        password: Option<String> = optional(password()),
        /// Whether only the players on the allow list may join.
        allow_list_only: bool = flag(),
        /// How many of the places are kept for the players on the allow list.
        reserved_slots: u32 = whole(0..=4000),
        /// The most players online from one address; 0 for any number.
        max_per_address: u32 = whole(0..=4000),
        /// The most joins a minute from one address; 0 for any number.
        joins_per_minute: u32 = whole(0..=1_000_000),
        /// The most characters made in an hour from one address; 0 for any number.
        new_characters_per_hour: u32 = whole(0..=1_000_000),
        /// The most wrong join passwords a minute from one address; 0 for any number.
        wrong_passwords_per_minute: u32 = whole(0..=1_000_000),
        /// How many ticks run each second.
        tick_rate: u32 = whole(20..=128),
        /// How many threads write and send snapshots; 0 for one on each core.
        threads: u32 = whole(0..=64),
        /// The most players that the world stores, online or not.
        max_characters: u32 = whole(1..=u32::MAX),
        /// How far a player sees others.
        view_distance_m: f32 = number(20.0..=2000.0),
        /// Whether a client is kept from knowing of the bodies that it could not see.
        hide_unseen: bool = flag(),
        /// The most that a player's snapshots may average.
        snapshot_bytes: usize = whole(570..=1100_usize),
        /// The host's own certificate; set exactly when `key` is.
        certificate: Option<PathBuf> = optional(path()),
        /// That certificate's private key.
        key: Option<PathBuf> = optional(path()),
    }

    /// The remote console.
    rcon: Rcon {
        /// The address at which RCON listens.
        bind: SocketAddr = address(),
        /// The host's own password; never empty.
        password: Option<String> = optional(password()),
        /// Whether cheat commands are allowed.
        cheats: bool = flag(),
        /// The size of a page of a long reply.
        page_bytes: usize = whole(500..=4000_usize),
    }

    /// Metrics, health checks and the dashboard.
    http: Http {
        /// The address at which HTTP listens.
        bind: SocketAddr = address(),
    }

    /// Server browsers' queries.
    query: Query {
        /// Where A2S listens.
        bind: SocketAddr = address(),
    }

    /// What the world is made from.
    world: World {
        /// A built-in map's name, or a folder's path.
        map: String = map(),
        /// The number that the world is generated from.
        seed: u64 = whole(0..=u64::MAX),
        /// A folder of rule files, each named for its module.
        rules: Option<PathBuf> = optional(path()),
    }

    /// Scheduled copies of the world.
    backup: Backup {
        /// The seconds between backups; 0 for no backups.
        every_s: u32 = whole(0..=31_536_000),
        /// How many scheduled backups are kept.
        keep: u32 = whole(1..=10_000),
        /// A program to run on each finished backup, and its arguments; empty for none.
        command: Vec<String> = program(),
        /// How long that may take.
        command_timeout_s: u32 = whole(1..=86_400),
    }

    /// What all the jobs share.
    schedule: Schedule {
        /// The time zone of their times.
        time_zone: TimeZone = time_zone(),
    }

    /// The record of what has happened, for admins.
    history: History {
        /// The size beyond which the oldest entries go; 0 keeps a little in memory, and nothing on the disk.
        max_mb: u32 = whole(0..=1_000_000),
        /// The age at which an entry goes.
        keep_days: u32 = whole(1..=36_500),
        /// How long a player's address is kept; 0 for not at all.
        address_days: u32 = whole(0..=36_500),
    }

    /// The record from which a run can be replayed.
    journal: Journal {
        /// The size at which a run's journal ends; 0 for none.
        max_mb: u32 = whole(0..=1_000_000),
        /// How many runs' journals are kept.
        keep: u32 = whole(1..=10_000),
    }

    /// Which parts of the game run.
    modules: Modules {
        /// The names of the modules that do not run.
        disabled: Vec<String> = names(),
    }

    /// The server's log.
    log: Log {
        /// The least severe level that is written.
        level: tracing::Level = log_level(),
        /// How its lines are written.
        format: LogFormat = log_format(),
    }
}

named_sections! {
    /// A command that is run at set times.
    jobs[100]: Job {
        /// When it runs.
        at: Cron = cron(),
        /// The command.
        run: String = command(),
        /// What players are told beforehand, in which `{time}` stands for the time that is left.
        warning: Option<String> = optional(text()),
        /// How long beforehand they are told.
        warn_before: Vec<Duration> = or(spans(), [600, 300, 60, 10].map(Duration::from_secs).to_vec()),
    }

    /// A URL to which entries of the history are posted.
    webhooks[16]: Webhook {
        /// Where they go.
        url: String = url(),
        /// The kinds of entry that go there.
        kinds: Vec<String> = entry_kinds(),
        /// How they are written.
        format: WebhookFormat = or(webhook_format(), WebhookFormat::Discord),
    }
}
