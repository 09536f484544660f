//! An item of a kit, as a scenario writes it: `Rifle`, or `RifleRound 30`.

use std::fmt;
use std::num::NonZeroU16;

use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct KitItem {
    pub(crate) kind: String,
    count: NonZeroU16,
}

impl KitItem {
    pub(crate) fn is(&self, kind: &str) -> bool {
        self.kind.trim_start_matches("Item.").eq_ignore_ascii_case(kind)
    }
}

impl TryFrom<String> for KitItem {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (kind, count) = text.trim().split_once(' ').unwrap_or((text.trim(), "1"));
        // It becomes one word of a command.
        let is_plain = !kind.is_empty() && kind.chars().all(|c| c.is_alphanumeric() || "._-".contains(c));
        let count = count.trim().parse().ok().filter(|_| is_plain);
        count
            .map(|count| Self { kind: kind.to_owned(), count })
            .ok_or(format!("expected an item and perhaps a count, such as \"RifleRound 30\", not {text:?}"))
    }
}

impl From<KitItem> for String {
    fn from(item: KitItem) -> Self {
        item.to_string()
    }
}

impl fmt::Display for KitItem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.count)
    }
}
