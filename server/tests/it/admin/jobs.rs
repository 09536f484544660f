//! Scheduled jobs in the real program. What depends on the time of day is tested beside the timetable.

use std::fs;

use serde_json::Value;

use super::{await_metric, await_status, configured, order};
use crate::process::refusal;

const EVERY_SECOND: &str = "at = '* * * * * *'";

#[test]
fn a_job_that_fails_shows_everywhere_and_stops_no_other() {
    let (server, file) = configured(&format!(
        "[jobs.bad]\n{EVERY_SECOND}\nrun = 'kick Nobody'\n[jobs.gift]\n{EVERY_SECOND}\nrun = 'Give Bandage @all'"
    ));
    let error = await_status(&server, "job_error", Value::is_string);
    assert!(error.as_str().unwrap().starts_with("bad: no player is called `Nobody`"), "{error}");
    await_metric(&server, "lambeer_jobs_total{outcome=\"failed\"}", 1.0);
    await_metric(&server, "lambeer_jobs_total{outcome=\"ok\"}", 1.0);
    assert!(server.command("audit log --json").contains("jobs.gift"));
    assert!(server.command("schedule").contains("its last run failed"));

    fs::write(
        &file,
        "schedule.time_zone = 'Asia/Kolkata'\n[jobs.yearly]\nat = '30 4 1 1 *'\nrun = 'restart'",
    )
    .unwrap();
    order(&server, "reload");
    let status = server.json("status");
    assert!(status["job_error"].is_null() && status["next_job"] == "yearly", "{status}");
    assert!(status["next_job_at"].as_str().unwrap().ends_with("-01-01T04:30:00+05:30"));
}

#[test]
fn a_job_that_is_due_with_a_restart_is_not_lost_to_it() {
    let (mut server, file) = configured("# nothing");
    let at = (jiff::Timestamp::now() + jiff::SignedDuration::from_secs(3)).strftime("at = '%S %M %H * * *'");
    fs::write(&file, format!("[jobs.a]\n{at}\nrun = 'restart'\n[jobs.b]\n{at}\nrun = 'wipe now'")).unwrap();
    order(&server, "reload");
    (0..2).for_each(|_| while !server.next_line().starts_with("Server ready") {});
    server.read_run_file();
    await_metric(&server, "lambeer_jobs_total{outcome=\"ok\"}", 2.0);
    assert_eq!(fs::read_dir(server.dir.path().join("backups")).unwrap().count(), 1);
}

#[test]
fn check_and_reload_refuse_what_could_never_work() {
    let (server, file) = configured("# nothing");
    let job = |run: &str| format!("[jobs.x]\nat = '0 5 1 1 *'\nrun = '{run}'");
    for (text, cause) in [
        (job("restrat"), "did you mean `restart`"),
        (job("wipe"), "say when"),
        ("[jobs.x]\nat = '0 5 1 1 *'\nwarning = 'in {minutes}'\nrun = 'restart'".into(), "only {time}"),
        (job("restart 10 minutes"), "DURATION"),
        (format!("{}\n[rcon]\ncheats = false", job("Rain 1")), "cheats are off"),
        ("[webhooks.x]\nurl = 'http://127.0.0.1:1/'\nkinds = ['deaths']".into(), "did you mean `death`"),
        ("[backup]\n\ncommand = ['no-such-program', '{file}']".into(), "no program `no-such-program`"),
    ] {
        fs::write(&file, text).unwrap();
        let (code, checked) = refusal(server.dir.path(), &["--config", file.to_str().unwrap(), "check"]);
        assert_eq!(code, Some(2));
        for said in [checked, server.command("reload")] {
            assert!(
                said.contains("error:") && said.contains("server.toml:3: ") && said.contains(cause),
                "{said}"
            );
        }
    }
    for run in ["kick Bob", "Give Bandage 2 @all", "tell Bob hello", "say hello", "wipe 30m", "history Bob"] {
        fs::write(&file, job(run)).unwrap();
        order(&server, "reload");
    }
}

#[test]
fn a_jobs_countdown_is_not_put_off_by_the_job_and_goes_with_it() {
    let (server, file) = configured(&format!("[jobs.trial]\n{EVERY_SECOND}\nrun = 'wipe 30m'"));
    assert!(await_status(&server, "job_error", Value::is_string).to_string().contains("still running"));
    assert_eq!(server.json("status")["countdown"], "wipe");
    fs::write(file, "[jobs.trial]\nat = '0 5 1 1 *'\nrun = 'wipe 30m'").unwrap();
    order(&server, "reload");
    await_status(&server, "countdown", Value::is_null);
}

#[test]
fn a_mistake_that_the_server_started_with_does_not_block_a_reload() {
    let (server, _) = configured(
        "backup.command = ['no-such-program', '{file}']\n[jobs.x]\nat = '0 5 1 1 *'\nrun = 'restrat'",
    );
    order(&server, "reload");
}
