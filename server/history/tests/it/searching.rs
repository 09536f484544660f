//! Searches, against the game's own plain history as the reference.

use std::time::Duration;

use lambeer_sim::history::archive::{Archive, Filter, Memory, Moment, Record};
use lambeer_sim::{ItemId, Name, Vec2, Vec3};
use lambeer_testkit::seeded;
use proptest::prelude::*;
use proptest::{option, sample};

use super::{DAY, KINDS, ROOMY, Site, entry, everything, key, person, settle, texts};

fn record() -> impl Strategy<Value = Record> {
    let place = option::of((-9..9, -9..9).prop_map(|(x, z)| Vec3::new(x as f32, 1.5, z as f32)));
    let item = || option::of((1..4_u64).prop_map(ItemId));
    let people = (1..4_u8, option::of(1..4_u8));
    let item_kind = option::of(sample::select(&["Rifle", "Stone"][..]).prop_map(Name::from));
    (sample::select(&KINDS[..]), people, "[aB%_'\\\\é]{0,4}", place, item_kind, item(), item(), any::<i32>())
        .prop_map(|(kind, (player, other), text, position, item_kind, item, other_item, number)| Record {
            other: other.map(person),
            position,
            item_kind,
            item,
            other_item,
            world_time: Duration::from_micros(number.unsigned_abs().into()),
            details: [("number".to_owned(), number.into())].into_iter().collect(),
            ..entry(kind, player, &text)
        })
}

fn filter() -> impl Strategy<Value = Filter> {
    fn seldom<T: std::fmt::Debug>(value: impl Strategy<Value = T>) -> impl Strategy<Value = Option<T>> {
        option::weighted(0.25, value)
    }
    let near = (-9..9, -9..9, 0..12)
        .prop_map(|(x, z, radius)| (Vec2::new(x as f32, z as f32), radius as f32 + 0.01));
    let ids = (seldom(1..60_u64), seldom(1..60_u64));
    let items = (seldom(Just(Name::from("Rifle"))), seldom(1..5_u64));
    (
        sample::subsequence(&KINDS[..], 0..=6),
        seldom(1..5_u8),
        items,
        seldom(near),
        seldom("[Ab%_'\\\\é]{1,2}"),
        ids,
        1..30_usize,
    )
        .prop_map(|(kinds, player, (item_kind, item), near, text, (before, after), limit)| Filter {
            kinds,
            player: player.map(key),
            item_kind,
            item: item.map(ItemId),
            near,
            text,
            before,
            after,
            limit,
            ..Filter::default()
        })
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn a_search_finds_what_a_plain_one_does(
        records in proptest::collection::vec((record(), any::<bool>()), 0..60),
        filters in proptest::collection::vec(filter(), 30),
    ) {
        let site = Site::new();
        let history = site.open(ROOMY);
        let plain = Memory::default();
        plain.append(Record { kind: "server".into(), ..Record::default() });
        for (record, is_committed) in records {
            plain.append(Record { at: Some(site.now()), ..record.clone() });
            history.append(record);
            if is_committed {
                settle(&history);
            }
        }
        for filter in filters {
            let (found, expected) = (history.search(&filter).unwrap(), plain.search(&filter).unwrap());
            prop_assert_eq!((found.records, found.before), (expected.records, expected.before), "{:?}", filter);
        }
    }
}

#[test]
fn times_are_found_even_where_the_clock_was_set_back() {
    let site = Site::new();
    let history = site.open(ROOMY);
    let start = site.now();
    for (day, text) in [(0, "first"), (5, "wrong clock"), (1, "second"), (2, "third")] {
        history.append(Record { at: Some(start + DAY * day), ..entry("chat", 1, text) });
    }
    site.wait(DAY * 2);
    assert_eq!(
        texts(&history, Filter { until: Some(Moment::Ago(DAY)), ..everything() }),
        ["second", "first"]
    );
    settle(&history);
    let between = |since, until| texts(&history, Filter { since, until, ..everything() });
    assert_eq!(between(Some(Moment::Ago(DAY)), None), ["third", "second", "wrong clock"]);
    assert_eq!(between(None, Some(Moment::At(start + DAY))), ["second", "first"]);
    assert!(between(Some(Moment::At(start + DAY * 3)), Some(Moment::At(start + DAY * 4))).is_empty());
}
