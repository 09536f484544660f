//! Why a run ended before its time.

use serde::{Deserialize, Serialize};

/// The kind of cause, which a report has as `cut_short`.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Cause {
    ServerSilent,
    AllDisconnected,
    RconLost,
    ShareAbsent,
    Interrupted,
}

impl Cause {
    /// Returns whether the server crashed, hung, quit or threw everybody out, which counts against it.
    pub(crate) fn is_crash(self) -> bool {
        matches!(self, Self::ServerSilent | Self::AllDisconnected)
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct CutShort {
    pub(crate) cause: Cause,
    /// The cause as a person is told it.
    pub(crate) text: String,
}

impl CutShort {
    pub(crate) fn new(cause: Cause, text: impl Into<String>) -> Self {
        Self { cause, text: text.into() }
    }
}
