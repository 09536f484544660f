//! A Lambeer client.
//!
//! A [`Session`] is all of a client's logic and none of its I/O: it decodes what the server sends,
//! keeps its clock just ahead of the server's, predicts the player's movement and interpolates
//! everyone else's. A [`Connection`] runs one over async `quinn`, and the [`view`] module turns what it knows
//! into what a front end shows.
//!
//! ```no_run
//! use lambeer_client::{Connection, Identity, Input, Update};
//!
//! # async fn play() -> Result<(), Box<dyn std::error::Error>> {
//! let mut game = Connection::open("127.0.0.1:7777".parse()?, "Alice", &Identity::generate(), None).await?;
//! game.session_mut().set_input(Input { forward: 127, ..Input::default() });
//! loop {
//!     if let Update::Stats(changed) = game.next().await? {
//!         println!("{changed:?}");
//!     }
//! }
//! # }
//! ```

mod aim_button;
mod building;
mod connection;
mod fighting;
#[doc(hidden)]
pub mod fleet;
mod map;
mod pacer;
mod prediction;
mod session;
mod smoothing;
mod vehicles;
pub mod view;

/// What a server says about its own game. The [`view`] module is the usual way to read it.
pub mod descriptions {
    pub use lambeer_wire::descriptions::{
        Button, Colour, Death, Descriptions, Explanation, FieldDescription, FieldValues, HitboxDescription,
        MapDescription, Offer, Panel, PlayerState, Progress, QueuePlace, SpeciesDescription, Target,
        ThingDescription, Watch, WorldState, ZoneDescription,
    };
}

pub use aim_button::AimButton;
pub use connection::Connection;
pub use lambeer_motion::{
    Aim, BodyPart, Breath, Burst, Contact, Gait, Geometry, GeometryError, HeightField, Hitboxes, Input,
    Limits, Motion, Shape, Sight, Sighting, Solid, StaminaRates, Stance, Vault, Vec2, Vec3,
};
pub use lambeer_transport::{Cause, Fingerprint, Identity, IdentityError, ParseFingerprintError, Trust};
pub use lambeer_wire::entities::{Doing, EntityId, Placement, Pose};
pub use lambeer_wire::knowledge::Knowledge;
pub use lambeer_wire::{
    ActionError, CloseCode, Entity, Inventory, Malformed, Message, Mirror, Received, Stat, Update, messages,
};
pub use map::MapCache;
pub use session::Session;
