//! What a server uses to run a [`Game`](crate::Game). A module needs none of it.
//!
//! This changes whenever `lambeer-server` needs it to, so it is not part of the public API. Import [`prelude`] to
//! get every trait at once.

pub mod blame;
pub mod ground;
pub mod journal;
pub mod save;
mod watchdog;

pub use lambeer_actors::{fold_name, skeletons};
pub use lambeer_wire::News;

pub use self::watchdog::Watchdog;
pub use crate::commands::Answer;
pub use crate::commands::caller::Caller;
pub use crate::commands::pages::Pages;
pub use crate::commands::query::{Draft, Question};
pub use crate::game::{ClientSink, SessionId};
pub use crate::hooks::by_name::NamedAttempt;
pub use crate::profile::{Counters, ModuleMetric};
pub use crate::replication::{Batch, Outgoing};
pub use crate::rules::reload::{PreparedRules, RulesInForce};
pub use crate::rules::sent::MAX_SENT_BYTES;

/// The traits through which a host drives a game and looks inside it.
pub mod prelude {
    pub use lambeer_actors::internals::*;
    pub use lambeer_items::internals::*;
    pub use lambeer_maps::{ExportMap, SampleLand};

    pub use crate::commands::caller::Callers;
    pub use crate::commands::giving_way::GivingWay;
    pub use crate::commands::reply::SlowReply;
    pub use crate::game::{Administration, Connections, Frames, Monitoring, Reloading, Saving};
    pub use crate::world::queue::Queueing;
}
