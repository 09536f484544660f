//! Colours, written as `#rrggbb`.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A colour. It holds numbers and not text, so whatever a server sends is safe to put in a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Colour([u8; 3]);

impl Colour {
    /// Returns the colour of an effect that names none: blue if it is harmless, amber for a warning, and red for harm.
    #[doc(hidden)]
    pub fn of_severity(severity: u8) -> Self {
        Self(match severity {
            0 => [0x8f, 0xb4, 0xe8],
            1 => [0xff, 0xd1, 0x66],
            _ => [0xff, 0x6b, 0x6b],
        })
    }

    /// Returns its red, green and blue parts.
    pub fn rgb(self) -> [u8; 3] {
        self.0
    }
}

/// The default is a plain grey.
impl Default for Colour {
    fn default() -> Self {
        Self([0x9a; 3])
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "#{}", hex::encode(self.0))
    }
}

impl From<Colour> for String {
    fn from(colour: Colour) -> Self {
        colour.to_string()
    }
}

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let rgb = text.strip_prefix('#').and_then(|digits| hex::FromHex::from_hex(digits).ok());
        rgb.map(Self).ok_or_else(|| format!("must be a colour such as \"#3f8fb8\", not {text:?}"))
    }
}
