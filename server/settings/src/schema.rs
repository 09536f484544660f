//! Turns one declaration of the settings into their types, their list of keys and their reader.

use lambeer_configs::advice::nearest;

use crate::allowed::Shape;
use crate::error::quoted;

/// The section that holds overrides of the game's rules.
pub(crate) const RULES: &str = "rules";

/// A setting, as the sources need to know it.
pub(crate) struct Key {
    /// The whole key, as `section.field`.
    pub(crate) name: String,
    pub(crate) shape: Shape,
}

impl Key {
    /// `spell` writes a key the way that its source would, for advice.
    pub(crate) fn find(name: &str, spell: fn(&str) -> String) -> Result<Self, String> {
        crate::named::find(name).unwrap_or_else(|| {
            let known = crate::keys::all().into_iter().find(|(known, _)| *known == name);
            known
                .map(|(_, shape)| Self { name: name.to_owned(), shape })
                .ok_or_else(|| unknown_key(name, spell))
        })
    }
}

/// Says that `name` is no key, and what is. `spell` writes a key the way that its source would.
pub(crate) fn unknown_key(name: &str, spell: fn(&str) -> String) -> String {
    if field_of(name).starts_with("preset") {
        return format!("unknown key {}; a preset is chosen with the flag --preset", quoted(name));
    }
    let names: Vec<_> = crate::keys::all().iter().map(|(name, _)| *name).collect();
    let guess = likeliest(name, &names);
    let section = guess.unwrap_or(name).split('.').next().unwrap_or_default();
    let siblings: Vec<_> =
        names.iter().filter_map(|name| name.strip_prefix(section)?.strip_prefix('.')).collect();
    let choices = if siblings.is_empty() {
        format!("The sections are {}", crate::keys::SECTIONS.join(", "))
    } else {
        format!("The keys of `{section}` are {}", siblings.join(", "))
    };
    let advice = guess.map_or(".".into(), |guess| format!("; did you mean `{}`?", spell(guess)));
    format!("unknown key {}{advice} {choices}", quoted(name))
}

/// Returns the key that is spelt most like `typed`, or failing that one in another section whose field is.
fn likeliest(typed: &str, names: &[&'static str]) -> Option<&'static str> {
    nearest(typed, names.iter().copied()).or_else(|| {
        let alike = nearest(field_of(typed), names.iter().map(|name| field_of(name)))?;
        names.iter().copied().find(|name| field_of(name) == alike)
    })
}

/// Returns whether TOML takes every part of this dotted key without quotes.
pub(crate) fn is_bare_key(key: &str) -> bool {
    key.split('.')
        .all(|part| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c)))
}

pub(crate) fn field_of(key: &str) -> &str {
    key.rsplit('.').next().unwrap_or_default()
}

/// Declares the type of one section, whose `Debug` shows no secret.
macro_rules! section {
    ($(#[$section_doc:meta])* $Section:ident { $($(#[$doc:meta])* $field:ident: $Type:ty = $allowed:expr,)* }) => {
        $(#[$section_doc])*
        #[derive(Clone, PartialEq)]
        pub struct $Section {
            $($(#[$doc])* pub $field: $Type,)*
        }

        impl std::fmt::Debug for $Section {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($Section))
                    $(.field(stringify!($field), match $allowed.shape.is_secret() {
                        true => &"(hidden)",
                        false => &self.$field,
                    }))*
                    .finish()
            }
        }
    };
}

/// Each field is `name: Type = what is allowed`.
macro_rules! settings {
    ($(
        $(#[$section_doc:meta])*
        $section:ident: $Section:ident {
            $($(#[$doc:meta])* $field:ident: $Type:ty = $allowed:expr,)*
        }
    )*) => {
        /// Everything that a host can set, checked.
        #[derive(Clone, Debug, PartialEq)]
        pub struct Settings {
            $($(#[$section_doc])* pub $section: $Section,)*
            /// The scheduled jobs, by name.
            pub jobs: std::collections::BTreeMap<String, Job>,
            /// The webhooks, by name.
            pub webhooks: std::collections::BTreeMap<String, Webhook>,
            /// Overrides of the game's rules, unchecked and unmerged; a later one wins.
            pub rules: Vec<crate::RuleLayer>,
        }

        $(crate::schema::section! { $(#[$section_doc])* $Section { $($(#[$doc])* $field: $Type = $allowed,)* } })*

        pub(crate) const SECTIONS: &[&str] = &[$(stringify!($section),)* "jobs", "webhooks", crate::schema::RULES];

        /// Returns every key but those of the named sections.
        pub(crate) fn all() -> Vec<(&'static str, crate::allowed::Shape)> {
            vec![$($((concat!(stringify!($section), ".", stringify!($field)), $allowed.shape),)*)*]
        }

        /// A value that is not allowed is noted as a mistake, and its default stands in for it.
        pub(crate) fn read(merged: &mut crate::merged::Merged, defaults: &crate::merged::Merged) -> Settings {
            Settings {
                $($section: $Section {
                    $($field: {
                        let key = concat!(stringify!($section), ".", stringify!($field));
                        merged.read(key, $allowed).unwrap_or_else(|mistake| {
                            merged.mistakes.push(mistake);
                            defaults.read(key, $allowed).expect("every default is allowed")
                        })
                    },)*
                },)*
                jobs: jobs(merged),
                webhooks: webhooks(merged),
                rules: std::mem::take(&mut merged.rules),
            }
        }
    };
}

pub(crate) use {section, settings};
