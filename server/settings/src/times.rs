//! The kinds of value that say when something happens.

use std::time::Duration;

use croner::Cron;
use croner::parser::{CronParser, FixedTimeRule, Year};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use lambeer_configs::advice::nearest;

use crate::allowed::{Allowed, Shape, allowed, list, one_line};

const LONGEST_WARNING: Duration = Duration::from_secs(30 * 24 * 60 * 60);

pub(crate) fn time_zone() -> Allowed<TimeZone> {
    let description = r#"the name of a time zone, such as "Europe/Berlin" or "UTC""#;
    Allowed {
        explain: |typed| {
            // The nearest name to `UTC+1` is an hour out.
            if typed.contains(|character: char| character.is_ascii_digit()) {
                return Some("Name a city, so that summer time is followed".into());
            }
            let names: Vec<_> = jiff::tz::db().available().map(|name| name.to_string()).collect();
            let is_city =
                |name: &&str| name.rsplit('/').next().is_some_and(|city| city.eq_ignore_ascii_case(typed));
            let names = || names.iter().map(String::as_str);
            Some(format!("Did you mean `{}`?", names().find(is_city).or_else(|| nearest(typed, names()))?))
        },
        ..allowed(Shape::Text, description, |given| TimeZone::get(one_line(given)?.trim()).ok())
    }
}

pub(crate) fn cron() -> Allowed<Cron> {
    let description =
        r#"a cron time: minute, hour, day, month and weekday, such as "0 5 * * *" for 05:00 each day"#;
    Allowed {
        explain: |typed| parse_cron(typed).err(),
        ..allowed(Shape::Text, description, |given| parse_cron(one_line(given)?).ok())
    }
}

fn parse_cron(text: &str) -> Result<Cron, String> {
    // Fields are counted from the end, since the seconds may or may not come first.
    let field = |from_the_end| text.split_whitespace().nth_back(from_the_end);
    let is_narrowed = |from_the_end| field(from_the_end).is_some_and(|days| !["*", "?"].contains(&days));
    if !(text.trim().starts_with('@') || (5..=6).contains(&text.split_whitespace().count())) {
        return Err("That takes five fields, with spaces between them".into());
    }
    // People mean days that match both, and cron takes those that match either: ten wipes a month instead of one.
    if is_narrowed(2) && is_narrowed(0) && !text.contains('+') {
        return Err("It names both days and weekdays. For the first Thursday, write `* * THU#1`; for either, make two jobs".into());
    }
    // When summer time ends an hour comes twice. A job that names its hours runs in only the first, and one for every
    // hour keeps its rhythm through both.
    let is_hourly = field(3).is_none_or(|hours| hours == "*");
    let rule = if is_hourly { FixedTimeRule::SingleValue } else { FixedTimeRule::All };
    let parser = CronParser::builder().year(Year::Disallowed).fixed_time_rule(rule).build();
    let cron = parser.parse(text).map_err(|error| error.to_string())?;
    match cron.find_next_occurrence(&Timestamp::UNIX_EPOCH.to_zoned_datetime(TimeZone::UTC), false) {
        Ok(_) => Ok(cron),
        Err(_) => Err("That day never comes".into()),
    }
}

pub(crate) fn spans() -> Allowed<Vec<Duration>> {
    allowed(Shape::List, r#"a list of times from 1s to 30d, such as ["10m", "1m"]"#, |given| {
        list(given, |span| {
            // humantime panics on a sum of exactly 2^64 seconds, which takes more characters than this to write.
            let span = humantime::parse_duration(one_line(span).filter(|text| text.len() <= 20)?).ok()?;
            (Duration::from_secs(1)..=LONGEST_WARNING).contains(&span).then_some(span)
        })
    })
}
