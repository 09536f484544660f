//! `backup.command`.
#![cfg(unix)]

use std::fs;

use serde_json::Value;

use super::{await_metric, await_status, configured, order};
use crate::process::program;

#[test]
fn it_is_given_every_kind_of_backup_whole() {
    let (mut server, file) = configured("backup.command = ['cp', '{file}', 'far away']");
    let far_away = server.dir.path().join("far away");
    fs::create_dir(&far_away).unwrap();
    order(&server, "backup");
    await_metric(&server, "lambeer_backup_commands_total{outcome=\"ok\"}", 1.0);
    order(&server, "wipe now");
    server.await_ready();
    order(&server, "stop");
    assert_eq!(server.exit_code(), Some(0));
    assert!(
        program(server.dir.path(), &["--config", file.to_str().unwrap(), "backup"])
            .output()
            .unwrap()
            .status
            .success()
    );

    let backups: Vec<_> = fs::read_dir(server.dir.path().join("backups")).unwrap().flatten().collect();
    assert_eq!(backups.len(), 3);
    for backup in backups {
        assert!(fs::read(backup.path()).unwrap() == fs::read(far_away.join(backup.file_name())).unwrap());
    }
}

#[test]
fn its_failure_is_reported_until_it_works_and_its_arguments_never_are() {
    let (server, file) = configured("# nothing");
    for (script, cause) in [
        ("yes | head -c 1000000; echo no route >&2; exit 3", "no route"),
        ("tail -f /dev/null", "ended after 1 s"),
        ("true", ""),
    ] {
        fs::write(
            &file,
            format!(
                "[backup]\ncommand = ['sh', '-c', '{script}', 'SECRET', '{{file}}']\ncommand_timeout_s = 1"
            ),
        )
        .unwrap();
        order(&server, "reload");
        order(&server, "backup");
        let is_reported = |error: &Value| {
            error.as_str().map_or(cause.is_empty(), |error| !cause.is_empty() && error.contains(cause))
        };
        let error = await_status(&server, "backup_command_error", is_reported).to_string();
        assert!(error.len() < 1000 && !error.contains("SECRET"), "{error}");
    }
    await_metric(&server, "lambeer_backup_commands_total{outcome=\"failed\"}", 2.0);
    assert!(server.json("status")["backup_error"].is_null());
}
