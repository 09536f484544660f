//! The sections of which a host may have several, each under a name of their own, such as `[jobs.restart]`.

use std::collections::BTreeMap;

use lambeer_configs::advice::suggest_or_list;

use crate::SettingsError;
use crate::allowed::Shape;
use crate::error::quoted;
use crate::keys::{NAMED_SECTIONS, named_fields};
use crate::merged::Merged;
use crate::schema::{Key, is_bare_key};

const MAX_NAME_BYTES: usize = 32;

/// Returns the key that is meant by one such as `jobs.restart.at`, or `None` if it is not in a named section.
pub(crate) fn find(key: &str) -> Option<Result<Key, String>> {
    let (section, rest) = key.split_once('.').unwrap_or((key, ""));
    let fields = named_fields(section)?;
    let Some((name, field)) = rest.rsplit_once('.') else { return Some(Err(needs_a_name(section))) };
    Some(check_name(name).and_then(|()| match fields.iter().find(|(known, _)| *known == field) {
        Some((_, shape)) => Ok(Key { name: key.to_owned(), shape: *shape }),
        None => {
            let names: Vec<_> = fields.iter().map(|(name, _)| *name).collect();
            Err(format!("unknown key {}{}", quoted(key), suggest_or_list(field, &names)))
        }
    }))
}

pub(crate) fn needs_a_name(section: &str) -> String {
    format!("each of the {section} needs a name of your own: write [{section}.NAME] above its keys")
}

pub(crate) fn check_name(name: &str) -> Result<(), String> {
    let is_plain = is_bare_key(name) && !name.contains('.') && name.len() <= MAX_NAME_BYTES;
    is_plain.then_some(()).ok_or_else(|| {
        format!(
            "the name {} must be 1 to {MAX_NAME_BYTES} letters, digits, dashes and underscores",
            quoted(name)
        )
    })
}

/// Returns the keys of every named section that has been given.
pub(crate) fn keys(merged: &Merged) -> Vec<Key> {
    let mut keys = Vec::new();
    for section in NAMED_SECTIONS {
        for name in merged.names_in(section) {
            let key =
                |(field, shape): (&str, Shape)| Key { name: format!("{section}.{name}.{field}"), shape };
            keys.extend(named_fields(section).into_iter().flatten().map(key));
        }
    }
    keys
}

/// Reads all those of one section. One that has a mistake is left out.
pub(crate) fn read_all<T>(
    merged: &mut Merged,
    section: &str,
    most: usize,
    read: fn(&mut Merged, &str) -> Option<T>,
) -> BTreeMap<String, T> {
    let names = merged.names_in(section);
    if names.len() > most {
        let problem = format!("there may be {most} {section} at most");
        merged.mistakes.push(SettingsError::new(merged.origin(section), problem));
    }
    let read = |name: String| read(merged, &format!("{section}.{name}")).map(|value| (name, value));
    names.into_iter().take(most).filter_map(read).collect()
}

/// Each section is `name[the most that there may be]: Type`, and each field is as in `settings!`.
macro_rules! named_sections {
    ($(
        $(#[$section_doc:meta])*
        $section:ident[$most:literal]: $Section:ident {
            $($(#[$doc:meta])* $field:ident: $Type:ty = $allowed:expr,)*
        }
    )*) => {
        $(
            crate::schema::section! { $(#[$section_doc])* $Section { $($(#[$doc])* $field: $Type = $allowed,)* } }

            fn $section(merged: &mut crate::merged::Merged) -> std::collections::BTreeMap<String, $Section> {
                crate::named::read_all(merged, stringify!($section), $most, |merged, prefix| {
                    $(let $field = merged
                        .read(&format!("{prefix}.{}", stringify!($field)), $allowed)
                        .map_err(|mistake| merged.mistakes.push(mistake));)*
                    Some($Section { $($field: $field.ok()?,)* })
                })
            }
        )*

        pub(crate) const NAMED_SECTIONS: &[&str] = &[$(stringify!($section),)*];

        pub(crate) fn named_fields(section: &str) -> Option<Vec<(&'static str, crate::allowed::Shape)>> {
            match section {
                $(stringify!($section) => Some(vec![$((stringify!($field), $allowed.shape),)*]),)*
                _ => None,
            }
        }
    };
}

pub(crate) use named_sections;
