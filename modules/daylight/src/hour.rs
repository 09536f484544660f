//! A time of day, as people write it.

use std::fmt;

use serde::Deserialize;

pub(crate) const MINUTES_A_DAY: f64 = 24.0 * 60.0;

/// Minutes since midnight.
#[derive(Clone, Copy, PartialEq, PartialOrd, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Hour(pub(crate) f64);

impl TryFrom<String> for Hour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let read = || {
            let (hours, minutes) = text.split_once(':').filter(|(_, minutes)| minutes.len() == 2)?;
            let [hours, minutes] = [hours.parse::<u8>().ok()?, minutes.parse().ok()?];
            (hours < 24 && minutes < 60).then(|| Self(f64::from(hours) * 60.0 + f64::from(minutes)))
        };
        read().ok_or_else(|| format!("must be a time from 00:00 to 23:59, not `{text}`"))
    }
}

impl fmt::Display for Hour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // Arithmetic may leave an exact minute a hair short.
        let minutes = (self.0 + 1e-6) as u32;
        write!(f, "{:02}:{:02}", minutes / 60 % 24, minutes % 60)
    }
}
