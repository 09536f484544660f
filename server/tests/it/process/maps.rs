//! `lambeer-server map`.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use tempfile::TempDir;

use super::replaying::{join, stop};
use super::{Server, program, refusal};

/// Runs a task. Returns its exit code, and all that it printed.
fn task(dir: &Path, arguments: &[&str]) -> (Option<i32>, String) {
    let output = program(dir, arguments).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[track_caller]
fn done(dir: &Path, arguments: &[&str]) -> String {
    let (code, said) = task(dir, arguments);
    assert_eq!(code, Some(0), "{said}");
    said
}

/// Writes the sample into a data directory, and returns the flag that plays it.
fn sample_in(dir: &Path) -> String {
    let folder = dir.join("valley");
    done(dir, &["map", "new", folder.to_str().unwrap()]);
    format!("--set=world.map={}", folder.display())
}

#[test]
fn the_sample_passes_the_check_without_a_warning_and_overwrites_nothing() {
    let dir = TempDir::new().unwrap();
    let map = sample_in(dir.path());
    assert_eq!(done(dir.path(), &["check", &map]), "The settings, rules and map are valid.\n");

    let folder = dir.path().join("valley");
    fs::write(folder.join("map.toml"), "mine").unwrap();
    for verb in ["new", "export"] {
        let (code, said) = task(dir.path(), &["map", verb, folder.to_str().unwrap()]);
        assert!(code == Some(1) && said.contains("is not empty"), "{said}");
    }
    assert_eq!(fs::read_to_string(folder.join("map.toml")).unwrap(), "mine");
}

#[test]
fn a_saved_island_opens_on_its_export_with_the_same_things_and_layers() {
    let look = |server: &Server| ["things near 0 0 250", "layer plants"].map(|line| server.command(line));
    let server = Server::start(&["--set=world.map=island"]);
    server.command("Pause");
    let before = look(&server);
    let dir = stop(server);
    let folder = dir.path().join("exported");
    let said = done(dir.path(), &["map", "export", folder.to_str().unwrap(), "--set=world.map=island"]);
    assert!(said.contains("are those of the world in"), "{said}");

    let server = Server::start_in(dir, &[&format!("--set=world.map={}", folder.display())]);
    let after = look(&server);
    let ids = |text: &str| {
        Vec::from_iter(text.lines().map(|line| line.split_whitespace().next().map(String::from)))
    };
    assert!(!after[1].starts_with("error") && after[0].lines().count() > 10, "{after:?}");
    assert_eq!((ids(&after[0]), &after[1]), (ids(&before[0]), &before[1]));
}

#[tokio::test]
async fn changed_ground_is_refused_until_it_is_accepted_and_the_backup_undoes_that() {
    let dir = Arc::new(TempDir::new().unwrap());
    let valley = sample_in(dir.path());
    let server = Server::start_in(dir.clone(), &[]);
    let _alice = join(&server, "Alice").await;
    for line in ["Pause", "Teleport 0 0 20 Alice", "Give Bandage 3 Alice", "Base hut 400 0 Alice", "save"] {
        assert!(!server.command(line).starts_with("error:"), "{line}");
    }
    let (code, said) = task(dir.path(), &["map", "accept", &valley]);
    assert!(code == Some(1) && said.contains("another server is using"), "{said}");
    let inventory = server.command("inventory Alice");
    stop(server);

    let (code, said) = refusal(dir.path(), &[&valley]);
    assert!(code == Some(1) && said.contains("`lambeer-server map accept` with the same flags"), "{said}");
    let world = || fs::read(dir.path().join("world.db")).unwrap();
    let untouched = world();
    let planned = done(dir.path(), &["map", "accept", "--dry-run", &valley]);
    assert!(planned.contains("Would move 1 structure, 1 player"), "{planned}");
    assert!(world() == untouched && !dir.path().join("backups").exists());

    // The hamlet is level at a height of 4 m.
    let said = done(dir.path(), &["map", "accept", &valley]);
    assert!(said.contains("Alice (#1): buried, from 0.0 0.0 20.0 to 0.0 4.0 20.0"), "{said}");
    assert_eq!(Vec::from_iter(said.lines().take(2)), Vec::from_iter(planned.lines().take(2)));
    assert!(done(dir.path(), &["map", "accept", &valley]).contains("nothing to do"));
    let server = Server::start_in(dir.clone(), &[&valley]);
    assert_eq!(server.command("inventory Alice"), inventory);
    assert_eq!(server.json("audit items")["balanced"], true);
    stop(server);

    let backup = fs::read_dir(dir.path().join("backups")).unwrap().next().unwrap().unwrap().path();
    let (code, said) = task(dir.path(), &["restore", backup.to_str().unwrap(), &valley]);
    assert!(code == Some(1) && said.contains("as they were then"), "{said}");
    done(dir.path(), &["restore", backup.to_str().unwrap()]);
    assert_eq!(
        Server::start_in(dir, &[]).json("stats Alice")["position"],
        serde_json::json!([0.0, 0.0, 20.0])
    );
}

#[test]
fn an_exported_island_takes_no_new_seed() {
    let dir = Arc::new(TempDir::new().unwrap());
    let folder = dir.path().join("export");
    done(dir.path(), &["map", "export", folder.to_str().unwrap(), "--set=world.map=island"]);
    let server = Server::start_in(dir, &[&format!("--set=world.map={}", folder.display())]);
    assert!(server.command("wipe now seed 2").starts_with("error: only the built-in island"));
}
