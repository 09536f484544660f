//! Turns one declaration of the settings into their types, their list of keys and their reader.

use crate::allowed::Shape;
use crate::error::{nearest, quoted};

/// A setting, as the sources need to know it.
pub(crate) struct Key {
    /// `section.field`
    pub(crate) name: &'static str,
    pub(crate) shape: Shape,
}

impl Key {
    pub(crate) fn find(name: &str) -> Option<Self> {
        crate::keys::all().into_iter().find(|key| key.name == name)
    }
}

/// Says that `name` is no key, and what is. `spell` writes a key the way that its source would.
pub(crate) fn unknown_key(name: &str, spell: fn(&str) -> String) -> String {
    let names: Vec<_> = crate::keys::all().iter().map(|key| key.name).collect();
    let field = |name: &str| name.rsplit('.').next().unwrap_or_default().to_lowercase();
    // The right field in the wrong section is a better guess than a similar spelling.
    let misplaced: Vec<_> = names.iter().copied().filter(|known| field(known) == field(name)).collect();
    let guess = nearest(name, if misplaced.is_empty() { &names } else { &misplaced });

    let section = guess.split('.').next().unwrap_or_default();
    let siblings: Vec<_> =
        names.iter().filter_map(|name| name.strip_prefix(section)?.strip_prefix('.')).collect();
    format!(
        "unknown key {}; did you mean `{}`? The keys of `{section}` are {}",
        quoted(name),
        spell(guess),
        siblings.join(", ")
    )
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
            /// Overrides of the game's rules, unchecked and unmerged; a later one wins.
            pub rules: Vec<crate::RuleLayer>,
        }

        $(
            $(#[$section_doc])*
            #[derive(Clone, PartialEq)]
            pub struct $Section {
                $($(#[$doc])* pub $field: $Type,)*
            }

            impl std::fmt::Debug for $Section {
                fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                    use crate::allowed::{Allowed, Shape};
                    f.debug_struct(stringify!($Section))
                        $(.field(stringify!($field), match $allowed.shape() {
                            Shape::Secret => &"(hidden)",
                            _ => &self.$field,
                        }))*
                        .finish()
                }
            }
        )*

        pub(crate) const SECTIONS: &[&str] = &[$(stringify!($section),)* crate::rules::SECTION];

        pub(crate) fn all() -> Vec<crate::schema::Key> {
            use crate::allowed::Allowed;
            vec![$($(crate::schema::Key {
                name: concat!(stringify!($section), ".", stringify!($field)),
                shape: $allowed.shape(),
            },)*)*]
        }

        pub(crate) fn read(
            merged: &crate::layer::Merged,
            rules: Vec<crate::RuleLayer>,
        ) -> Result<Settings, crate::SettingsError> {
            Ok(Settings {
                $($section: $Section {
                    $($field: merged.read(concat!(stringify!($section), ".", stringify!($field)), $allowed)?,)*
                },)*
                rules,
            })
        }
    };
}

pub(crate) use settings;
