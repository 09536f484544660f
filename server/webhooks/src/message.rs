//! The body of a request.

use lambeer_settings::WebhookFormat;
use lambeer_sim::history::archive::Record;
use serde_json::{Value, json};

/// Discord refuses a longer message. It counts in UTF-16.
const MAX_MESSAGE_UNITS: usize = 2000;

/// A character takes two units at most, escaped or not, so a line that is cut here fits in a message.
const MAX_LINE_CHARACTERS: usize = MAX_MESSAGE_UNITS / 2;

/// What can begin formatting, a list, a link or an emoji in Discord.
const MARKDOWN: &str = "\\*_~`|<>[]#-+:.";

/// The flag that keeps Discord from showing a preview of a link.
const SUPPRESS_EMBEDS: u32 = 1 << 2;

/// Writes as many of the records as fit in one request, which is at least one. Returns the body, and how many.
pub(crate) fn write(format: WebhookFormat, server_name: &str, records: &[Record]) -> (String, usize) {
    match format {
        WebhookFormat::Json => {
            let entries: Value = records.iter().map(Record::json).collect();
            (json!({ "server": server_name, "entries": entries }).to_string(), records.len())
        }
        WebhookFormat::Discord => {
            let mut units = 0;
            let fits = |line: &String| {
                units += line.encode_utf16().count() + 1;
                units <= MAX_MESSAGE_UNITS + 1
            };
            let lines: Vec<_> =
                records.iter().map(|record| disarmed(&line(record))).take_while(fits).collect();
            let message = json!({ "content": lines.join("\n"), "allowed_mentions": { "parse": [] }, "flags": SUPPRESS_EMBEDS });
            (message.to_string(), lines.len())
        }
    }
}

/// The kinds that suit a public channel are worded for players, and do not give away where anybody is.
fn line(record: &Record) -> String {
    let player = record.player.as_ref().map_or("The server", |player| &player.name);
    let detail = |key| record.details.get(key).unwrap_or(&Value::Null);
    let cause = detail("cause").as_str().unwrap_or_default().replace('_', " ");
    match (&*record.kind, &record.other) {
        ("death", Some(killer)) => {
            let weapon = record.item_kind.map_or(cause, |kind| kind.to_string());
            let range = detail("distance_m").as_f64().map(|metres| format!(", {metres:.0} m"));
            format!("{} killed {player} ({weapon}{})", killer.name, range.unwrap_or_default())
        }
        ("death", None) => format!("{player} died ({cause})"),
        ("chat", _) => format!("{player}: {}", detail("message").as_str().unwrap_or_default()),
        ("join", _) => format!("{player} joined"),
        ("leave", _) => format!("{player} left"),
        _ if record.text.trim().is_empty() => record.kind.to_string(),
        _ => record.text.clone(),
    }
}

/// Makes text show as it is. A mention gets a space of no width after its `@`, so that it stays text even where a bot
/// relays the message without `allowed_mentions`.
fn disarmed(text: &str) -> String {
    let mut safe = String::new();
    for character in text.chars().take(MAX_LINE_CHARACTERS) {
        match character {
            '@' => safe.push_str("@\u{200b}"),
            _ if character.is_control() => safe.push(' '),
            _ if MARKDOWN.contains(character) => safe.extend(['\\', character]),
            _ => safe.push(character),
        }
    }
    safe
}

#[cfg(test)]
mod tests {
    use lambeer_sim::Identity;
    use lambeer_sim::history::archive::Person;
    use proptest::prelude::*;

    use super::*;

    fn discord(records: &[Record]) -> (Value, usize) {
        let (body, count) = write(WebhookFormat::Discord, "", records);
        (body.parse().unwrap(), count)
    }

    #[test]
    fn a_kill_names_its_players_as_text_and_no_place() {
        let person = |name: &str| Some(Person { key: Identity([0; 32]), id: None, name: name.into() });
        let details = json!({ "cause": "gun", "from": [120, 3, 45], "distance_m": 31.4 });
        let kill = Record {
            kind: "death".into(),
            text: "killed from 120 3 45".into(),
            player: person("**x**"),
            other: person("@everyone"),
            item_kind: Some("Rifle".into()),
            details: details.as_object().unwrap().clone(),
            ..Record::default()
        };
        let (message, _) = discord(&[kill]);
        assert_eq!(message["content"], "@\u{200b}everyone killed \\*\\*x\\*\\* (Rifle, 31 m)");
        assert_eq!(message["allowed_mentions"], json!({ "parse": [] }));
    }

    proptest! {
        #![proptest_config(lambeer_testkit::seeded(64))]

        #[test]
        fn any_entries_fit_and_read_back_as_they_were(texts in prop::collection::vec("x[ -~😀]{0,999}", 1..6)) {
            let records: Vec<_> = texts.iter().map(|text| Record { text: text.clone(), ..Record::default() }).collect();
            let (message, count) = discord(&records);
            let content = message["content"].as_str().unwrap();
            prop_assert!(count > 0 && content.encode_utf16().count() <= 2000);

            // Discord shows what follows a backslash as it is, and takes these others for formatting.
            let mut shown = String::new();
            let mut characters = content.chars();
            while let Some(character) = characters.next() {
                prop_assert!(!"*_~`|<>[]#".contains(character));
                prop_assert!(character != '@' || characters.next() == Some('\u{200b}'), "a mention");
                shown.extend(if character == '\\' { characters.next() } else { Some(character) });
            }
            prop_assert_eq!(shown, texts[..count].join("\n"));
        }
    }
}
