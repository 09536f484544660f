//! A client must skip the keys that a later server adds to what it describes.

use lambeer_sim::harness::descriptions::{Descriptions, Topic};
use lambeer_sim::serde_json::{Value, to_value};
use lambeer_testkit::{Arrange, standard};

/// Returns the JSON pointer of each object in a value.
fn objects(value: &Value, at: &str) -> Vec<String> {
    let inner: Vec<_> = match value {
        Value::Object(keys) => keys.iter().map(|(key, inner)| (key.clone(), inner)).collect(),
        Value::Array(items) => (0..).map(|index: u32| index.to_string()).zip(items).collect(),
        _ => Vec::new(),
    };
    let deeper = inner.into_iter().flat_map(|(key, inner)| objects(inner, &format!("{at}/{key}")));
    value.is_object().then(|| at.to_owned()).into_iter().chain(deeper).collect()
}

#[test]
fn a_new_key_anywhere_in_the_rules_changes_nothing() {
    let play = standard().play();
    let rules = play.client(play.alice).descriptions();
    let sent = to_value(rules).unwrap();
    // The keys of the outermost objects but one are ids, and a new id is not a new key.
    let records = objects(&sent, "").into_iter().filter(|at| at.matches('/').count() != 1 || at == "/map");
    let records: Vec<_> = records.collect();
    assert!(records.contains(&"/vehicles/pickup/chassis".to_owned()));
    for at in records {
        let mut later = sent.clone();
        later.pointer_mut(&at).unwrap()["new"] = 1.into();
        assert_eq!(Descriptions::read(&later.to_string()).as_ref(), Ok(rules), "{at}");
    }
}
