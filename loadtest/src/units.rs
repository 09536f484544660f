//! Times and percentages, as flags and scenario files write them.

use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize, Serializer};

/// A length of time, such as `200ms` or `5m`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Span(pub(crate) Duration);

impl FromStr for Span {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const LONGEST: Duration = Duration::from_secs(30 * 24 * 60 * 60);
        // humantime panics on a sum of exactly 2^64 seconds, which takes more characters than this to write.
        let span = (text.len() <= 20).then(|| humantime::parse_duration(text).ok()).flatten();
        span.filter(|span| *span <= LONGEST)
            .map(Self)
            .ok_or("expected a time with its unit, such as 200ms, 60s or 5m, up to 30 days".into())
    }
}

impl TryFrom<String> for Span {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl Serialize for Span {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(&humantime::format_duration(self.0))
    }
}

/// A part of a whole, written as `2%`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Percent(pub(crate) f64);

impl FromStr for Percent {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number =
            if text == "0" { Some(0.0) } else { text.strip_suffix('%').and_then(|n| n.trim().parse().ok()) };
        number
            .filter(|n| (0.0..=100.0).contains(n))
            .map(|n: f64| Self(n / 100.0))
            .ok_or("expected a percentage, such as 2%".into())
    }
}

impl TryFrom<String> for Percent {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl Serialize for Percent {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(&format_args!("{}%", rounded(self.0 * 100.0).unwrap_or_default()))
    }
}

/// Rounds to three decimal places. A figure with no samples comes out as NaN or infinity, and gives `None`.
pub(crate) fn rounded(number: f64) -> Option<f64> {
    number.is_finite().then(|| (number * 1000.0).round() / 1000.0)
}
