//! The bodies and things of a Lambeer world: stats, effects and modifiers
