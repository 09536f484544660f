//! The weather and the time.

use lambeer_client::messages::Rain;

use crate::client::{LambeerClient, View, fill};
use crate::error::{END, LambeerResult};

#[repr(C)]
pub struct LambeerWorld {
    pub size: u32,
    /// From 0 to 1.
    pub rain: f32,
    /// An estimate of world time, which an admin's pause or skip can put out. It is never before an effect's `since_ms`.
    pub time_ms: u64,
}

/// Reads the weather and the time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lambeer_world(
    client: Option<&mut LambeerClient>,
    out: *mut LambeerWorld,
) -> LambeerResult {
    let query = |View { session, .. }: View| {
        let Rain { percent } = session.mirror().state().unwrap_or_default();
        Ok(LambeerWorld { size: 0, rain: f32::from(percent) / 100.0, time_ms: session.time_ms().ok_or(END)? })
    };
    // SAFETY: the header requires `out` to be null or a struct of its stated size.
    unsafe { fill(client, out, query) }
}
