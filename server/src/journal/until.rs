//! The moment at which a replay stops.

use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan, civil};
use lambeer_sim::host::journal::Replay;

/// The value of `--until`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Until {
    Tick(u32),
    /// After as many ticks as take this long.
    After(Duration),
    At(Timestamp),
    /// The first time that a clock in UTC shows this.
    NextAt(civil::Time),
}

impl FromStr for Until {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let in_utc = |time: civil::DateTime| TimeZone::UTC.to_timestamp(time).ok();
        // Without a colon, a number that is too large for a tick could pass for a date.
        let time_of_day = || {
            let text = Some(text).filter(|text| text.contains(':'))?;
            let dated = text.parse().ok().or_else(|| in_utc(text.parse().ok()?));
            // An offset would be ignored, so only the bare time is taken.
            let bare = Some(text.trim_end_matches('Z')).filter(|text| !text.contains(['+', '-']));
            dated.map(Self::At).or_else(|| bare?.parse().ok().map(Self::NextAt))
        };
        (text.parse().ok().map(Self::Tick))
            .or_else(|| humantime::parse_duration(text).ok().map(Self::After))
            .or_else(time_of_day)
            .ok_or("give a tick such as 6000, a time into the run such as 3m20s, or a time of day in UTC such as \
                    21:30:05 or 2026-12-29T21:30:05Z")
    }
}

impl Until {
    /// Gives a bare time of day its date, and refuses a time before the run `began`.
    pub(super) fn dated(self, began: &str) -> Result<Self> {
        let began = || began.parse::<Timestamp>().context("the journal does not say when it began");
        let at = match self {
            Self::Tick(_) | Self::After(_) => return Ok(self),
            Self::At(at) => at,
            Self::NextAt(time) => {
                let day = TimeZone::UTC.to_datetime(began()?).date();
                let that_day = TimeZone::UTC.to_timestamp(day.to_datetime(time))?;
                if that_day < began()? { that_day.checked_add(24.hours())? } else { that_day }
            }
        };
        ensure!(at >= began()?, "the run began at {}, which is after {at}", began()?);
        Ok(Self::At(at))
    }

    /// Returns whether the next tick would come after this moment, which must have been [dated](Self::dated).
    pub(super) fn has_come(self, replay: &Replay) -> bool {
        let next = replay.tick().saturating_add(1);
        match self {
            Self::Tick(tick) => replay.tick() >= tick,
            Self::After(time) => Duration::from_secs(next.into()) / replay.blueprint().tick_rate > time,
            Self::At(at) => replay.time_of(next).and_then(|time| Timestamp::try_from(time).ok()) > Some(at),
            Self::NextAt(_) => false,
        }
    }
}

/// Writes how far into a run a tick is, as `--until` takes that, to the second.
pub(super) fn time_into_run(tick: u32, tick_rate: u32) -> String {
    humantime::format_duration(Duration::from_secs((tick / tick_rate).into())).to_string().replace(' ', "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_of_giving_a_moment_means_what_the_manual_says() {
        let read = |text: &str| text.parse::<Until>().ok()?.dated("2026-12-29T23:00:00.250Z").ok();
        let at = |text: &str| Some(Until::At(text.parse().unwrap()));
        assert_eq!(read("0"), Some(Until::Tick(0)));
        assert_eq!(read("213005"), Some(Until::Tick(213_005)));
        assert_eq!(read("3m20s"), Some(Until::After(Duration::from_secs(200))));
        for same in
            ["23:30", "23:30:00Z", "2026-12-29T23:30", "2026-12-29 23:30:00Z", "2026-12-30T00:30:00+01:00"]
        {
            assert_eq!(read(same), at("2026-12-29T23:30:00Z"), "{same}");
        }
        assert_eq!(read("00:10:05"), at("2026-12-30T00:10:05Z"));
        for wrong in ["", "-1", "4294967296", "3:20", "25:00", "23:30+01:00", "2026-12-29T22:59", "soon"] {
            assert_eq!(read(wrong), None, "{wrong}");
        }
    }
}
