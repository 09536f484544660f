//! Joining, and the rest of what the kernel says on the reliable stream.

super::wire! {
    /// The first thing a client says.
    struct Hello = 0 {
        /// The name to play under.
        pub name: String,
        /// The server's join password; empty for none.
        pub password: String,
    }

    /// The answer to an accepted [`Hello`]. A refused one is closed with a code and a reason.
    struct Welcome = 1 {
        /// The player's id, theirs for good.
        pub actor: u32,
        /// Frames a second.
        pub tick_rate: u16,
        /// The server's newest frame.
        pub frame: u32,
        /// The SHA-256 of the map's encoded geometry.
        pub map_hash: [u8; 32],
        /// The names of this server's named messages, in the order of their numbers.
        pub kinds: Vec<String>,
        /// The world time at `frame`, against which an [`EffectChange`]'s start is read.
        pub time_ms: u64,
    }

    /// Asks for the map's geometry, which comes once, on a stream of its own.
    struct MapRequest = 2 {}

    /// What a client understands beyond the first release. It is sent in one write with [`Hello`], just after it.
    struct Features = 9 {
        /// Such as [`Features::MAP_FIRST`]. A server ignores those that it does not know.
        pub names: Vec<String>,
    }

    /// The datagram that a server repeats to a client that it will let in once that has the map.
    struct MapOffer = 24 {
        /// The SHA-256 of the map's encoded geometry.
        pub hash: [u8; 32],
        /// The size of that.
        pub bytes: u32,
    }

    /// The client has the map of the [`MapOffer`], so its player can enter the world.
    struct MapReady = 10 {}

    /// One of the [descriptions](crate::descriptions). It holds JSON because that, unlike an archive, can gain fields.
    struct Described = 11 {
        /// What the JSON is about, such as `rules`. A reader skips a topic that it does not know.
        pub topic: String,
        /// An object, whose unknown keys a reader skips too.
        pub json: String,
    }

    /// An action was refused and changed nothing.
    struct Refused = 3 {
        /// Why, as an id such as `out_of_reach`.
        pub reason: String,
    }

    /// A line for the player to read.
    struct Chat = 4 {
        /// The speaker's name; empty for the server.
        pub from: String,
        /// The line, exactly as it should be shown.
        pub text: String,
    }

    /// What the player is told of one status effect.
    struct EffectText {
        /// The effect's id, such as `bleeding`.
        pub id: String,
        /// A category shows one effect at a time.
        pub category: String,
        /// A higher severity is worse. Of a category's effects, only the worst shows and acts.
        pub severity: u8,
        /// The name that players see on its badge.
        pub label: String,
        /// A few letters for its badge.
        pub icon: String,
        /// A sentence that tells the player what has happened to them.
        pub description: String,
        /// A sentence that tells the player what it does to them.
        pub consequence: String,
        /// A sentence that tells the player how to end it.
        pub remedy: String,
        /// The screen dim while it lasts, 0–1.
        pub screen_dim: f32,
    }

    /// Every effect that this server has. Sent on joining.
    struct EffectTexts = 5 {
        /// Every effect that the rules have.
        pub effects: Vec<EffectText>,
    }

    /// One of the player's effects started or ended. A change of severity is an end and a start.
    struct EffectChange = 6 {
        /// Whose effect: always the receiver's.
        pub actor: u32,
        /// The effect's id, such as `bleeding`.
        pub id: String,
        /// True for a start.
        pub active: bool,
        /// The world time at which it started.
        pub since_ms: u64,
    }

}

impl Features {
    /// The client wants its player kept out of the world until it says [`MapReady`].
    pub const MAP_FIRST: &str = "map_first";

    /// The client reads [`Described`] messages. It is then sent those in place of [`Refused`].
    pub const DESCRIPTIONS: &str = "descriptions";

    /// The client would rather wait for a place on a full server than be refused. It is then told its
    /// [place](crate::descriptions::QueuePlace) in the queue.
    pub const QUEUE: &str = "queue";

    /// The client reads [`StructureChanges`](super::StructureChanges), and predicts against them. One that does not is
    /// driven while it is near anything built.
    pub const STRUCTURES: &str = "structures";

    /// The client draws a body between its records as [`reckon`](crate::entities::reckon) says. Its attacks are then
    /// judged against just that, and not against where the body really was.
    pub const RECKONING: &str = "reckoning";
}
