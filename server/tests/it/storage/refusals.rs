//! A world that cannot be opened whole is refused, and left as it is.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use super::fixture::{ISLAND, island};
use super::{flip_a_bit, marked_world, world_file};
use crate::process::refusal;

#[track_caller]
fn assert_refused(dir: &TempDir, arguments: &[&str], cause: &str) {
    let before = fs::read(world_file(dir)).unwrap();
    let (code, said) = refusal(dir.path(), arguments);
    assert!(code == Some(1) && said.contains("world.db") && said.contains(cause), "{code:?} {said}");
    assert!(fs::read(world_file(dir)).unwrap() == before, "the file was changed");
}

#[track_caller]
fn assert_refused_after(damage: impl FnOnce(&Path), cause: &str) {
    let dir = island();
    damage(&world_file(&dir));
    assert_refused(&dir, ISLAND, cause);
}

fn sql(statement: &str) -> impl FnOnce(&Path) {
    move |file| rusqlite::Connection::open(file).unwrap().execute_batch(statement).unwrap()
}

fn cut_to(length: fn(usize) -> usize) -> impl FnOnce(&Path) {
    move |file| {
        let bytes = fs::read(file).unwrap();
        fs::write(file, &bytes[..length(bytes.len())]).unwrap();
    }
}

#[test]
fn a_newer_file() {
    assert_refused_after(sql("PRAGMA user_version = 1000"), "a newer server saved it");
}

#[test]
fn a_truncated_or_empty_file() {
    assert_refused_after(cut_to(|all| all / 2), "damaged");
    assert_refused_after(cut_to(|all| all - 100), "damaged");
    assert_refused_after(cut_to(|_| 200), "damaged");
    assert_refused_after(cut_to(|_| 0), "empty");
}

#[test]
fn a_flipped_bit() {
    assert_refused_after(flip_a_bit, "checksum");
}

#[test]
fn a_record_under_the_wrong_key() {
    assert_refused_after(sql("UPDATE actors SET id = id + 64 WHERE id = 3"), "damaged");
}

#[test]
fn a_missing_row() {
    for table in ["actors", "things", "items"] {
        let statement = format!("DELETE FROM {table} WHERE id = (SELECT max(id) FROM {table})");
        assert_refused_after(sql(&statement), "damaged");
    }
}

#[test]
fn an_item_of_a_player_who_never_was() {
    let give_away = |file: &Path| {
        let file = rusqlite::Connection::open(file).unwrap();
        let edited = "SELECT id, json_set(json, '$.place', json_object('pockets', 4000000000)) FROM items";
        let (id, json): (i64, String) = file.query_row(edited, [], |row| row.try_into()).unwrap();
        let crc = crc32fast::hash(json.as_bytes());
        file.execute("UPDATE items SET json = ?, crc = ? WHERE id = ?", (json, crc, id)).unwrap();
    };
    assert_refused_after(give_away, "an item's carrier is missing");
}

#[test]
fn another_programs_file() {
    assert_refused_after(sql("PRAGMA application_id = 0"), "not a Lambeer world");
}

#[test]
fn another_map_or_seed() {
    assert_refused(&marked_world(), ISLAND, "made on the map `flat`");
    assert_refused(&island(), &[ISLAND, &["--set", "world.seed=2"]].concat(), "world.seed");
}

#[test]
fn what_remains_of_a_world_is_not_replaced_by_a_new_one() {
    for (remains, cause) in [("world.db-wal", "cannot open"), ("restoring.db", "interrupted")] {
        let dir = TempDir::new().unwrap();
        fs::write(dir.path().join(remains), "anything").unwrap();
        let (code, said) = refusal(dir.path(), &[]);
        assert!(code == Some(1) && said.contains(cause), "{code:?} {said}");
        assert!(!world_file(&dir).exists());
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_a_disk_that_is_not_mounted() {
    let dir = TempDir::new().unwrap();
    std::os::unix::fs::symlink(dir.path().join("unmounted/world.db"), world_file(&dir)).unwrap();
    assert_eq!(refusal(dir.path(), &[]).0, Some(1));
    assert!(world_file(&dir).is_symlink());
}
