//! A figure that has been measured in one run or many.

use lambeer_sim::commands::rounded;
use serde::Serialize;

/// What the runs came to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Spread {
    pub(crate) runs: usize,
    pub(crate) mean: f64,
    /// The standard deviation.
    pub(crate) deviation: f64,
    pub(crate) min: f64,
    pub(crate) median: f64,
    pub(crate) max: f64,
}

impl Spread {
    /// Sums up the values of some runs, if there are any.
    pub(crate) fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<_> = values.into_iter().collect();
        values.sort_by(f64::total_cmp);
        let (min, max) = values.first().copied().zip(values.last().copied())?;
        let runs = values.len();
        let mean = values.iter().sum::<f64>() / runs as f64;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        Some(Self {
            runs,
            mean: rounded(mean),
            deviation: rounded((squares / (runs - 1).max(1) as f64).sqrt()),
            min: rounded(min),
            median: rounded(values[(runs - 1) / 2].midpoint(values[runs / 2])),
            max: rounded(max),
        })
    }

    /// Writes the mean in units of `per`, and the standard deviation if that shows at so many decimals.
    pub(crate) fn show(&self, per: f64, decimals: usize) -> String {
        let [mean, deviation] =
            [self.mean, self.deviation].map(|value| format!("{:.decimals$}", value / per));
        if deviation.parse() == Ok(0.0) { mean } else { format!("{mean}±{deviation}") }
    }

    /// Returns the share of so many `runs` in which this figure came at all.
    pub(crate) fn share_of(&self, runs: usize) -> Self {
        Self::of((0..runs).map(|run| f64::from(run < self.runs))).unwrap_or(*self)
    }

    /// Returns whether chance alone could have made the two differ as they do.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        // This is close to the value of Student's t that chance passes one time in a thousand. A report has that many figures.
        let standard_errors = 3.3 + 16.0 / (self.runs + other.runs - 2).max(1) as f64;
        let variance_of_mean = |it: &Self| it.deviation.powi(2) / it.runs as f64;
        (self.mean - other.mean).abs()
            <= standard_errors * (variance_of_mean(self) + variance_of_mean(other)).sqrt()
    }
}
