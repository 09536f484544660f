//! How much worse a figure may get between two builds, such as `tick.p99_ms=25%+0.2`.

use std::fmt;
use std::str::FromStr;

use crate::figures::Figures;

/// The figures that every comparison judges. The plain numbers keep a figure near 0 from failing on a trifle.
const DEFAULTS: [&str; 10] = [
    "tick.p50_ms=10%+0.05",
    "tick.p99_ms=25%+0.2",
    "tick.late=25%+3",
    "server.us_per_player_tick=10%",
    "server.rss_mb=10%",
    "net.down_bytes_per_player_s=10%",
    "net.snapshot_age_p99_ms=25%+2",
    "net.delivered=0.01",
    "age.near_ms=10%+5",
    "hits.agreement=0.05",
];

/// How many allowances make a change too large to put down to noise. On a busy machine, an unchanged build's median
/// `tick.p99_ms` can move by several.
pub(crate) const FAR_OVER: f64 = 10.0;

/// The figures, and the starts of their names, that are worse when they fall. `WORSE_HIGHER` is read after this.
const WORSE_LOWER: [&str; 6] = [
    "players.joined",
    "players.played",
    "net.delivered",
    "hits.agreement",
    "hits.living_agreement",
    "sightings.hidden_share",
];

const WORSE_HIGHER: [&str; 17] = [
    "tick.",
    "server.",
    "net.",
    "generator.",
    "players.dropped",
    "players.join_s",
    "age.near_ms",
    "age.middle_ms",
    "age.far_ms",
    "hits.at_the_unshown",
    "hits.otherwise_missed",
    "sightings.unsent",
    "suspects.honest_flagged",
    "checks.foreign_stats",
    "checks.stat_mismatches",
    "checks.item_imbalance",
    "checks.cheat_gains",
];

#[derive(Clone)]
pub(crate) struct Allowance {
    pub(crate) path: String,
    /// 1 if a rise is worse, and -1 if a fall is.
    pub(crate) sign: f64,
    /// A percentage of the earlier value, and a plain amount on top. `None` leaves the figure unjudged.
    amount: Option<[f64; 2]>,
}

impl Allowance {
    /// Returns the defaults, with those that were `given` in their places.
    pub(crate) fn in_force(given: &[Self]) -> Vec<Self> {
        let mut all: Vec<Self> = DEFAULTS.map(|text| text.parse().expect("these name real figures")).into();
        for allowance in given {
            all.retain(|other| other.path != allowance.path);
            all.extend(allowance.amount.map(|_| allowance.clone()));
        }
        all
    }

    pub(crate) fn is_exceeded(&self, earlier: f64, later: f64) -> bool {
        self.is_exceeded_times(1.0, earlier, later)
    }

    /// Returns whether a change is too large to put down to noise. A tight allowance does not make a figure any
    /// steadier, so the change must be far over the figure's default too.
    pub(crate) fn is_far_exceeded(&self, earlier: f64, later: f64) -> bool {
        let defaults = Self::in_force(&[]);
        let default = defaults.iter().filter(|default| default.path == self.path);
        default.chain([self]).all(|allowance| allowance.is_exceeded_times(FAR_OVER, earlier, later))
    }

    fn is_exceeded_times(&self, times: f64, earlier: f64, later: f64) -> bool {
        // Figures have at most four decimals, so this only keeps rounding from failing one that is at its limit.
        const ROUNDING: f64 = 1e-9;
        self.amount.is_some_and(|[percent, plain]| {
            (later - earlier) * self.sign > (earlier.abs() * percent / 100.0 + plain) * times + ROUNDING
        })
    }
}

impl FromStr for Allowance {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const FORM: &str =
            "expected a figure and how much worse it may get, as in tick.p99_ms=25% or tick.late=3";
        let (path, amount) = text.split_once('=').filter(|_| !text.contains(['<', '>'])).ok_or(FORM)?;
        let path = Figures::known(path)?;
        let amount = amount.trim();
        let is_among = |starts: &[&str]| starts.iter().any(|start| path.starts_with(start));
        if amount == "off" {
            return Ok(Self { path, sign: 1.0, amount: None });
        }
        let known = if is_among(&WORSE_LOWER) { Some(-1.0) } else { is_among(&WORSE_HIGHER).then_some(1.0) };
        let (given, amount) = match amount.split_at_checked(1) {
            Some(("+", amount)) => (Some(1.0), amount),
            Some(("-", amount)) => (Some(-1.0), amount),
            _ => (None, amount),
        };
        let Some(sign) = known.or(given) else {
            return Err(format!("say which way is worse: +{amount} limits a rise, and -{amount} a fall"));
        };
        if given.is_some_and(|given| given != sign) {
            let way = if sign > 0.0 { "rises" } else { "falls" };
            return Err(format!(
                "{path} is worse when it {way}, and that sign would let it; write {path}={amount}"
            ));
        }
        let parts = match amount.split_once('%') {
            None => ["0", amount],
            Some((percent, "")) => [percent, "0"],
            Some((percent, plain)) => [percent, plain.trim().strip_prefix('+').ok_or(FORM)?],
        };
        let number = |part: &str| part.trim().parse().ok().filter(|it: &f64| it.is_finite() && *it >= 0.0);
        Ok(Self { path, sign, amount: Some([number(parts[0]).ok_or(FORM)?, number(parts[1]).ok_or(FORM)?]) })
    }
}

impl fmt::Display for Allowance {
    /// Writes the amount, with its direction.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let sign = if self.sign > 0.0 { '+' } else { '-' };
        match self.amount {
            None => f.write_str("off"),
            Some([0.0, plain]) => write!(f, "{sign}{plain}"),
            Some([percent, 0.0]) => write!(f, "{sign}{percent}%"),
            Some([percent, plain]) => write!(f, "{sign}{percent}%+{plain}"),
        }
    }
}
