//! The layouts that are promised: `vectors.json` and `docs/developers/protocol.md`, against the code.
//!
//! Each line of `vectors.json` is a type, its kind or name, its archive, and its value. In a value, an absent
//! `Option` is `null`, a tuple is a list, and an enum is `"Variant"` or `{"Variant": [fields]}`.

use std::fmt::Debug;

use lambeer_motion::{Geometry, Vec3};
use lambeer_wire::entities::{self, Baseline, EntityId, State};
use lambeer_wire::messages::*;
use lambeer_wire::{Codec, Core, events};

use crate::declared::{declarations, read};

/// Returns the value in an archive, as JSON, and the size of its root. Writing it must give the same bytes.
fn decode(name: &str, archive: &[u8]) -> (String, usize) {
    macro_rules! by_name {
        ($($type:ident),* $(,)?) => {
            match name {
                $(stringify!($type) => round_trip::<$type>(name, archive),)*
                _ => panic!("add {name} to this list"),
            }
        };
    }
    by_name! {
        Hello, Welcome, MapRequest, Refused, Chat, EffectText, EffectTexts, EffectChange, ItemKind,
        ItemKinds, ItemView, ItemChanges, Command, Commands, Action, Snapshot, Body, BodyLimits, StatDelta,
        Entities, Events, Jump, Interact, Respawn, Say, MoveItem, UseItem, Appearance, Craft, QueueCraft, PlaceItem,
        Attack, Handle, Pick, PlanTravel, Inspect, InspectGrid, MotionRules, RecipeText, Recipes,
        WeaponText, Armoury, ActivityText, Activities, Discovery, Rain, Handling, Checked, ActivityChange,
        TravelPlan, Searched, Scouting, Readout, Overlay, Revealed, KnownTile, Profile, Looks, Outfit,
        Asleep, ThingKind, Lying, Lit, WeaponState, Freshness, Deed, Impact, Destination, Hand, Location,
        Outcome, Slot, Strike, Turn, Work, Features, MapOffer, MapReady, Described, Invoke, Fields,
        CreatureKind, TravelTo, PlanTravelTo, PieceView, ReserveView, StructureChanges, BuildMode,
        BuildPermit, Build, AlterPiece, EnterCode, SetCode, Manage, Blast, RespawnAtBed, Alteration, Management,
        Camera, Sound, Ride, VehicleKind
    }
}

fn round_trip<T: Codec + Debug + rkyv::Archive>(name: &str, archive: &[u8]) -> (String, usize) {
    let value = T::decode(archive).unwrap_or_else(|error| panic!("{name}: {error}"));
    let mut written = Vec::new();
    value.encode(&mut written);
    assert_eq!(written, archive, "{name}");
    let size = size_of::<T::Archived>();
    (if size == 0 { "{}".to_owned() } else { json(&format!("{value:?}")) }, size)
}

/// Turns what `Debug` prints into JSON. Strings must hold no double quote.
fn json(mut debug: &str) -> String {
    let mut out = String::new();
    let mut closers = Vec::new();
    while let Some(first) = debug.chars().next() {
        let word_end = debug.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(debug.len());
        let (word, after) = debug.split_at(word_end);
        let mut open = |text: &str, closer, length| {
            closers.push(closer);
            (text.to_owned(), length)
        };
        let (text, length) = match first {
            '"' => {
                let length = debug[1..].find('"').unwrap() + 2;
                (debug[..length].to_owned(), length)
            }
            '(' => open("[", "]", 1),
            ')' => (closers.pop().unwrap().to_owned(), 1),
            ' ' if debug.starts_with(" }") => ("}".to_owned(), 2),
            _ if !first.is_alphabetic() => (first.to_string(), 1),
            _ if after.starts_with(" { ") => ("{".to_owned(), word_end + 3),
            _ if word == "Some" => open("", "", word_end + 1),
            _ if after.starts_with('(') => open(&format!("{{\"{word}\": ["), "]}", word_end + 1),
            _ if word == "None" => ("null".to_owned(), word_end),
            _ if word == "true" || word == "false" => (word.to_owned(), word_end),
            _ => (format!("\"{word}\""), word_end),
        };
        out += &text;
        debug = &debug[length..];
    }
    out
}

fn bytes(hex: &str) -> Vec<u8> {
    let hex = hex.replace(' ', "");
    (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect()
}

struct Vector {
    name: String,
    kind: String,
    archive: Vec<u8>,
    value: String,
}

fn vectors() -> Vec<Vector> {
    let parse = |line: &str| {
        let (name, rest) = line.strip_prefix(r#"{"type": ""#)?.split_once(r#"", "kind": "#)?;
        let (kind, rest) = rest.split_once(r#", "hex": ""#)?;
        let (hex, value) = rest.split_once(r#"", "value": "#)?;
        let value = value.trim_end_matches(',').strip_suffix('}')?.to_owned();
        Some(Vector { name: name.to_owned(), kind: kind.to_owned(), archive: bytes(hex), value })
    };
    let text = read("tests/vectors.json");
    let lines = text.lines().filter(|line| !matches!(*line, "[" | "]"));
    lines.map(|line| parse(line).unwrap_or_else(|| panic!("not a vector: {line}"))).collect()
}

#[test]
fn every_vector_reads_as_its_value_and_is_written_back_the_same() {
    for Vector { name, archive, value, .. } in vectors() {
        assert_eq!(decode(&name, &archive).0, value, "{name}");
    }
}

#[test]
fn every_message_and_variant_has_a_vector_and_a_true_row_in_the_manual() {
    let vectors = vectors();
    let declared = declarations();
    let manual = read("../../docs/developers/protocol.md");
    for vector in &vectors {
        assert!(declared.iter().any(|found| found.name == vector.name), "{} is not declared", vector.name);
    }
    for declared in declared {
        let name = &declared.name;
        let own: Vec<_> = vectors.iter().filter(|vector| vector.name == *name).collect();
        assert!(!own.is_empty(), "{name} has no vector");
        for vector in &own {
            assert_eq!(vector.kind, declared.kind.as_deref().unwrap_or("null"), "{name}");
        }
        let mut parts: Vec<_> = declared.parts.iter().map(|part| format!("`{part}`")).collect();
        if declared.is_enum {
            for (number, part) in (0..).zip(&mut parts) {
                assert!(own.iter().any(|vector| vector.archive[0] == number), "{name} {part} has no vector");
                *part = format!("{number} {part}");
            }
        }
        let kind = declared.kind.map_or(String::new(), |kind| kind.replace('"', "`") + " | ");
        let parts = if parts.is_empty() { "none".to_owned() } else { parts.join(", ") };
        let row = format!("| `{name}` | {kind}{} | {parts} |", decode(name, &own[0].archive).1);
        assert!(manual.contains(&row), "docs/developers/protocol.md lacks the row\n{row}");
    }
}

#[test]
fn the_manuals_framed_examples_are_what_is_written() {
    let manual = read("../../docs/developers/protocol.md");
    let shown = |after: &str| {
        let block = manual.split_once(after).unwrap().1.split("```").nth(1).unwrap();
        block.lines().skip(1).flat_map(|line| bytes(line.split("  ").next().unwrap())).collect::<Vec<_>>()
    };
    let mut hello = Vec::new();
    let mut delta = Vec::new();
    Hello { name: "Alice".into(), password: "open sesame".into() }.write(&mut hello);
    StatDelta { actor: 7, mask: 5, values: vec![120, 199] }.write(&mut delta);
    assert_eq!((shown("`Hello {"), shown("`StatDelta {")), (hello, delta));
}

#[test]
fn the_manuals_entity_records_mean_what_it_says() {
    let records = bytes("05 45 0e 00 80 02 ff 03 01  05 12 03 08  05 03");
    let mut rest = records.as_slice();
    let [whole, turn, gone] = [(); 3].map(|()| entities::read(&mut rest).unwrap());
    assert_eq!((whole.0, turn.0, gone, rest.len()), (5, 5, (5, None), 0));
    let whole = whole.1.unwrap();
    let turn = turn.1.unwrap();
    assert_eq!(whole.baseline, Baseline::Whole(EntityId::Actor(7)));
    assert_eq!(turn.baseline, Baseline::Earlier(Some(3)));
    let placed = turn.apply(&whole.apply(&State::default())).placement();
    assert_eq!((placed.position, placed.yaw_degrees), (Vec3::new(1.0, 0.0, -2.0), 4.0 * 360.0 / 1024.0));
    assert_eq!(placed.pose.gait(), Some(lambeer_motion::Gait::Walk));
}

#[test]
fn an_event_record_is_a_serial_and_a_framed_message() {
    let deed = Deed { actor: 7, outcome: Outcome::Shot, kind: 9 };
    assert_eq!(events::record(16_384 + 300, 34, &deed), bytes("ac02 22 07 07000000 00 0900"));
}

#[test]
fn a_map_written_from_the_manual_is_read() {
    let header = "4c4d4731 02000000 01000000 00000041 000080bf 0000003f";
    let stored_block = "01 2400 dbff";
    let residuals = "14 04 01 58  00 00 00 02";
    let solid = "0000803f 00000040 00004040 0000003f 0000803f 0000c03f 0000b442";
    let map = Geometry::decode(&bytes(&[header, stored_block, residuals, solid].concat())).unwrap();
    assert_eq!(map.terrain().samples, [10, 12, 9, 311]);
    assert_eq!((map.height_at(4.0, -4.0), map.height_at(-4.0, 4.0)), (5.0, 3.5));
    let solid = map.solids()[0];
    assert_eq!((solid.center.z, solid.half.z, solid.yaw_degrees), (3.0, 1.5, 90.0));
}
