//! What goes when the history is old or full, and what happens when it cannot be written.

use lambeer_history::{Limits, MAX_WAITING, WorldMark};
use lambeer_sim::history::archive::{Archive, Filter, Record};

use super::{DAY, ROOMY, Site, entry, everything, key, person, settle, texts};

const SMALL: Limits = Limits { max_bytes: 2_000_000, ..ROOMY };

#[test]
fn old_entries_go_and_sanctions_stay() {
    let site = Site::new();
    let history = site.open(ROOMY);
    history.append(entry("sanction", 1, "banned"));
    (0..1200).for_each(|_| history.append(entry("chat", 2, "old")));
    site.wait(DAY * 2);
    history.append(entry("chat", 2, "newer"));
    site.wait(DAY * 89);
    settle(&history);
    assert_eq!(texts(&history, everything()), ["newer", "banned"]);
}

#[test]
fn a_full_history_drops_its_oldest_and_a_lower_limit_shrinks_the_file() {
    let site = Site::new();
    let history = site.open(ROOMY);
    history.append(entry("sanction", 1, "banned"));
    for number in 0..20_000 {
        history.append(Record { player: None, ..entry("chat", 2, &format!("{number} {}", "x".repeat(200))) });
    }
    settle(&history);
    assert!(history.health().bytes > 2 * SMALL.max_bytes);

    history.set_limits(SMALL);
    settle(&history);
    assert!((SMALL.max_bytes * 3 / 4..=SMALL.max_bytes).contains(&history.health().bytes));
    assert!(texts(&history, everything())[0].starts_with("19999 "));
    assert_eq!(texts(&history, Filter { before: Some(10_000), ..everything() }), ["banned"]);
    drop(history);
    assert!(site.file().metadata().unwrap().len() <= SMALL.max_bytes * 9 / 8);
}

#[test]
fn one_players_flood_pushes_out_nobody_elses_entries() {
    let site = Site::new();
    let history = site.open(SMALL);
    history.append(entry("item", 1, "stolen"));
    for _ in 0..10 {
        (0..4000).for_each(|_| history.append(entry("item", 2, &"x".repeat(100))));
        settle(&history);
    }
    assert!(history.health().bytes <= SMALL.max_bytes);
    assert_eq!(texts(&history, Filter { player: Some(key(1)), ..everything() }), ["stolen"]);
}

#[test]
fn a_flood_does_not_have_the_flooders_next_deeds_deleted() {
    let site = Site::new();
    let history = site.open(Limits { max_bytes: 3_000_000, ..ROOMY });
    let play = |entries| {
        (0..entries)
            .for_each(|_| history.append(Record { player: None, ..entry("hit", 1, &"x".repeat(200)) }));
        settle(&history);
    };
    play(12_000);
    (0..3600).for_each(|_| history.append(entry("item", 2, "dropped")));
    history.append(entry("item", 2, "deed at a crate"));
    history.append(Record { other: Some(person(1)), ..entry("item", 2, "deed at a corpse") });
    play(2000);
    let deeds = || texts(&history, Filter { text: Some("deed".into()), ..everything() });
    assert_eq!(deeds(), ["deed at a corpse", "deed at a crate"]);

    (0..40_000).for_each(|_| history.append(entry("item", 2, "dropped")));
    settle(&history);
    assert_eq!(deeds(), ["deed at a corpse"], "what was done to another player is no part of the flood");
}

#[test]
fn what_cannot_be_written_waits_within_a_bound_and_is_written_later() {
    let site = Site::new();
    let history = site.open(ROOMY);
    history.append(entry("chat", 1, "before"));
    settle(&history);
    let other = rusqlite::Connection::open(site.file()).unwrap();
    other
        .execute_batch("CREATE TRIGGER jam BEFORE INSERT ON entries BEGIN SELECT raise(FAIL, 'no room'); END")
        .unwrap();

    for _ in 0..2 {
        (0..MAX_WAITING * 3 / 5).for_each(|_| history.append(entry("hit", 2, "waiting")));
        assert!(!history.upkeep());
    }
    assert_eq!(
        (history.health().error.as_deref(), history.health().dropped),
        (Some("no room"), MAX_WAITING as u64 / 5)
    );
    assert_eq!(texts(&history, Filter { limit: 1, ..everything() }), ["waiting"]);
    assert_eq!(texts(&history, Filter { player: Some(key(1)), ..everything() }), ["before"]);

    other.execute_batch("DROP TRIGGER jam").unwrap();
    settle(&history);
    let hits: i64 =
        other.query_row("SELECT count(*) FROM entries WHERE kind = 'hit'", [], |row| row.get(0)).unwrap();
    assert_eq!(hits, MAX_WAITING as i64);
}

#[test]
fn a_file_that_is_no_history_of_this_version_is_refused_and_left_alone() {
    let site = Site::new();
    let refusal = || {
        let before = std::fs::read(site.file()).unwrap();
        let error = site.try_open(ROOMY, WorldMark::default()).err().unwrap().to_string();
        assert_eq!(std::fs::read(site.file()).unwrap(), before);
        error
    };
    drop(site.open(ROOMY));
    let edit = |sql| rusqlite::Connection::open(site.file()).unwrap().execute_batch(sql).unwrap();
    edit("PRAGMA user_version = 99");
    assert!(refusal().contains("a newer server"));
    edit("PRAGMA application_id = 7");
    assert!(refusal().contains("not a Lambeer history"));
    std::fs::write(site.file(), "a letter, which is long enough to have a header".repeat(9)).unwrap();
    assert!(refusal().contains("not a database"));
}

#[test]
fn fifty_thousand_entries_wait_for_a_writer_that_is_behind_and_the_next_is_counted() {
    let site = Site::new();
    let history = site.open(ROOMY);
    settle(&history);
    (0..50_000).for_each(|_| history.append(entry("chat", 1, "waits")));
    assert_eq!(history.health().dropped, 0);
    history.append(entry("chat", 1, "is dropped"));
    assert_eq!(history.health().dropped, 1);
}
