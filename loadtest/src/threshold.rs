//! A condition that a report must meet, such as `tick.p99_ms<5`.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use serde_json::Value;

use crate::figures::Figures;

const OPERATORS: [(&str, &[Ordering]); 6] = {
    use Ordering::*;
    [
        ("<=", &[Less, Equal]),
        (">=", &[Greater, Equal]),
        ("==", &[Equal]),
        ("<", &[Less]),
        (">", &[Greater]),
        ("=", &[Equal]),
    ]
};

#[derive(Clone, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Threshold {
    path: String,
    operator: (&'static str, &'static [Ordering]),
    limit: f64,
}

impl Threshold {
    pub(crate) fn path(&self) -> &str {
        &self.path
    }

    /// Says how `figures` fail it, if they do. A figure that was not measured fails.
    pub(crate) fn failure(&self, figures: &Value) -> Option<String> {
        match Figures::find(figures, &self.path) {
            Some(value) if self.operator.1.contains(&value.total_cmp(&self.limit)) => None,
            Some(value) => Some(format!("{self}, but it is {value}")),
            None => Some(format!("{self}, but it was not measured")),
        }
    }
}

impl FromStr for Threshold {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let split = OPERATORS.into_iter().find_map(|operator| Some((text.split_once(operator.0)?, operator)));
        let ((path, limit), operator) = split.ok_or("a figure, one of < <= == >= >, and a number")?;
        let limit = limit.trim().parse().ok().filter(|limit: &f64| limit.is_finite());
        let path = Figures::known(path)?;
        Ok(Self { path, operator, limit: limit.ok_or("the limit must be a plain number")? + 0.0 })
    }
}

impl TryFrom<String> for Threshold {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Threshold> for String {
    fn from(threshold: Threshold) -> Self {
        threshold.to_string()
    }
}

impl fmt::Display for Threshold {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}{}", self.path, self.operator.0, self.limit)
    }
}
