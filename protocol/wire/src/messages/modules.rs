//! The replicated state of the built-in modules.

super::wire! {
    /// Owner state: the rain that falls on the world.
    #[derive(Copy)]
    struct Rain as "weather.rain/1" {
        /// Its intensity, in hundredths.
        pub percent: u8,
    }

    /// Public state: how a body looks, coarsely.
    #[derive(Copy)]
    struct Looks as "core.looks/1" {
        /// From 0, clean, to 3.
        pub blood: u8,
        /// From 0, dry, to 3.
        pub wetness: u8,
    }

    /// Says a line to every player.
    struct Say as "chat.say/1" {
        /// What to say.
        pub text: String,
    }

    /// Public state of a player who is asleep.
    #[derive(Copy)]
    struct Asleep as "sleep.asleep/1" {
        /// The bed's id.
        pub bed: u64,
    }
}
