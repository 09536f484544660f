//! Changing one value in a document. Most mutations of the bytes of JSON or TOML only break its syntax.

use lambeer_sim::serde_json::{Value, from_str};

/// Values at the edges of what a field may hold.
const AWKWARD: &str = r#"[0, 1, -1, 2, 3, 100, 255, 1000, 65535, 1000000, 4294967295, 9223372036854775807,
    0.5, 0.01, 1e-9, -1e30, 1e30, 1e308, "", "x", "é", true, false, null, [], {}]"#;

/// Each change takes this many bytes of an input.
pub(super) const CHANGE_BYTES: usize = 4;

/// Returns the JSON pointer of everything inside a value.
fn pointers(value: &Value, at: &str, found: &mut Vec<String>) {
    let inside: Vec<_> = match value {
        Value::Object(keys) => {
            keys.iter().map(|(key, it)| (key.replace('~', "~0").replace('/', "~1"), it)).collect()
        }
        Value::Array(items) => items.iter().enumerate().map(|(index, it)| (index.to_string(), it)).collect(),
        _ => Vec::new(),
    };
    for (step, inner) in inside {
        found.push(format!("{at}/{step}"));
        pointers(inner, &format!("{at}/{step}"), found);
    }
}

/// Replaces the value that the first two bytes pick. It becomes an awkward one, or a copy of one that stands near it, since that is
/// how an id comes to name the wrong thing. Returns its pointer.
pub(super) fn change(document: &mut Value, [low, high, how, which]: [u8; CHANGE_BYTES]) -> Option<String> {
    thread_local!(static VALUES: Vec<Value> = from_str(AWKWARD).unwrap());
    let mut all = Vec::new();
    pointers(document, "", &mut all);
    let index = usize::from(u16::from_le_bytes([low, high])).checked_rem(all.len())?;
    let value = match how % 4 {
        0 => document.pointer(&all[(index + usize::from(which)) % all.len()])?.clone(),
        _ => VALUES.with(|values| values[usize::from(which) % values.len()].clone()),
    };
    *document.pointer_mut(&all[index])? = value;
    Some(all.swap_remove(index))
}
