//! The timetable, on a clock that the tests set. In Berlin, summer time begins at 02:00 on 28 March 2027, and ends at
//! 03:00 on 31 October.

use lambeer_settings::Sources;

use super::*;

fn settings(sets: &[&str]) -> Settings {
    let sets =
        sets.iter().map(|set| format!("jobs.{set}")).chain(["schedule.time_zone=Europe/Berlin".into()]);
    Settings::load(&Sources { sets: sets.collect(), ..Sources::default() }).unwrap()
}

fn time(text: &str) -> Timestamp {
    text.parse().unwrap()
}

fn starting(at: &str, now: &str) -> (Timetable, Settings) {
    let settings = settings(&[&format!("job.at={at}"), "job.run=save"]);
    let mut timetable = Timetable::new(BTreeMap::new());
    timetable.apply(&settings, time(now));
    (timetable, settings)
}

/// Returns the timetable of the next process, which starts at `now` with only the file to go by.
fn restarted(mut timetable: Timetable, settings: &Settings, now: &str) -> Timetable {
    let file = serde_json::to_string(&timetable.take_changed_progress().unwrap()).unwrap();
    let mut next = Timetable::new(serde_json::from_str(&file).unwrap());
    next.apply(settings, time(now));
    next
}

/// Lets so many minutes pass, second by second. Returns the local time of each warning and command, with its text.
fn run(timetable: &mut Timetable, from: &str, minutes: i64) -> Vec<String> {
    let mut seen = Vec::new();
    for now in (0..minutes * 60).map(|second| time(from) + SignedDuration::from_secs(second)) {
        let mut lines = timetable.advance(now);
        lines.extend(timetable.take_due(now).map(|(_, command)| command));
        seen.extend(lines.iter().map(|line| format!("{} {line}", &timetable.local(now)[11..])));
    }
    seen
}

#[test]
fn players_are_warned_once_at_each_mark_that_is_still_ahead() {
    let mut timetable = Timetable::new(BTreeMap::new());
    let start = "2027-01-10T04:52+01:00";
    timetable.apply(
        &settings(&["job.at=0 5 * * *", "job.run=restart", "job.warning=Restart in {time}."]),
        time(start),
    );
    let expected = [
        "04:55:00+01:00 Restart in 5m.",
        "04:59:00+01:00 Restart in 1m.",
        "04:59:50+01:00 Restart in 10s.",
        "05:00:00+01:00 restart",
    ];
    assert_eq!(run(&mut timetable, start, 60), expected);
    timetable.finish("job", Err("a file has a mistake"));
    assert_eq!(
        run(&mut timetable, "2027-01-10T06:00+01:00", 1),
        ["06:00:00+01:00 What was announced (job) is cancelled."]
    );
}

#[test]
fn a_job_in_the_hour_that_summer_time_skips_runs_once() {
    let start = "2027-03-28T01:00+01:00";
    for at in ["30 2 * * *", "15,45 2 * * *", "30 */2 * * *"] {
        assert_eq!(run(&mut starting(at, start).0, start, 120), ["03:00:00+02:00 save"], "{at}");
    }
}

#[test]
fn a_job_in_the_hour_that_comes_twice_runs_once_and_an_hourly_one_each_hour() {
    let start = "2027-10-31T01:45+02:00";
    for at in ["30 2 * * *", "30 2,14 * * *", "30 */2 * * *"] {
        assert_eq!(run(&mut starting(at, start).0, start, 150), ["02:30:00+02:00 save"], "{at}");
    }
    assert_eq!(
        run(&mut starting("30 * * * *", start).0, start, 150),
        ["02:30:00+02:00 save", "02:30:00+01:00 save"]
    );
}

#[test]
fn a_job_runs_once_when_the_clock_goes_back_an_hour_even_across_a_reload_and_a_new_process() {
    let before = "2027-01-10T04:10+01:00";
    let (mut timetable, settings) = starting("0 5 * * *", before);
    assert_eq!(run(&mut timetable, before, 60), ["05:00:00+01:00 save"]);
    assert_eq!(run(&mut timetable, before, 60), [""; 0]);
    timetable.apply(&settings, time(before));
    assert_eq!(run(&mut timetable, before, 60), [""; 0]);
    let mut timetable = restarted(timetable, &settings, before);
    assert_eq!(run(&mut timetable, before, 60), [""; 0]);
    assert_eq!(timetable.next().unwrap().1, time("2027-01-11T05:00+01:00"));
}

#[test]
fn a_job_that_the_clock_jumps_past_runs_once_unless_the_clock_was_wrong() {
    let (mut timetable, _) = starting("*/5 5 * * *", "2027-01-10T04:58+01:00");
    assert_eq!(run(&mut timetable, "2027-01-10T05:58+01:00", 10), ["05:58:00+01:00 save"]);

    let (mut timetable, _) = starting("0 5 1 * *", "1970-01-01T00:00Z");
    assert_eq!(run(&mut timetable, "2027-01-10T12:00+01:00", 10), [""; 0]);
    assert!(timetable.error().unwrap().contains("skipped"));
    assert_eq!(run(&mut timetable, "2026-12-01T04:59+01:00", 10), ["05:00:00+01:00 save"]);
}

#[test]
fn a_job_that_was_missed_is_caught_up_on_only_within_ten_minutes_and_only_if_it_is_not_new() {
    let runs_at = |start: &str, command: &str| {
        let (timetable, _) = starting("0 5 * * *", "2027-01-10T04:00+01:00");
        let settings = settings(&["job.at=0 5 * * *", &format!("job.run={command}")]);
        run(&mut restarted(timetable, &settings, start), start, 5)
    };
    assert_eq!(runs_at("2027-01-10T05:09+01:00", "save"), ["05:09:00+01:00 save"]);
    assert_eq!(runs_at("2027-01-10T05:11+01:00", "save"), [""; 0]);
    assert_eq!(runs_at("2027-01-10T05:01+01:00", "wipe now"), [""; 0]);
}

#[test]
fn a_failure_is_remembered_until_the_job_next_works() {
    let now = "2027-01-10T04:00+01:00";
    let (mut timetable, settings) = starting("0 5 * * *", now);
    timetable.finish("job", Err("the disk is full"));
    let mut timetable = restarted(timetable, &settings, now);
    assert_eq!(timetable.error().unwrap(), "job: the disk is full");
    timetable.finish("job", Ok("saved"));
    assert_eq!(timetable.error(), None);
}

#[test]
fn a_wipe_whose_countdown_a_stop_cut_short_begins_again_or_is_reported() {
    let after_a_stop = |is_cancelled: bool, start: &str| {
        let (mut timetable, settings) = starting("0 5 1 * *", "2027-01-01T04:59+01:00");
        run(&mut timetable, "2027-01-01T04:59+01:00", 2);
        timetable.begin_countdown("job", Some(time("2027-01-01T05:30+01:00")));
        assert!(timetable.follow_countdown(Some("job".to_owned()).filter(|_| !is_cancelled).as_ref()));
        let mut timetable = restarted(timetable, &settings, start);
        (run(&mut timetable, start, 60).len(), timetable.error().is_some())
    };
    assert_eq!(after_a_stop(false, "2027-01-01T05:20+01:00"), (1, false));
    assert_eq!(after_a_stop(false, "2027-01-01T09:00+01:00"), (0, true));
    assert_eq!(after_a_stop(true, "2027-01-01T05:20+01:00"), (0, false));
}
