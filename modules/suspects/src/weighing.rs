//! Turning a player's counts into evidence that an admin can read.

use lambeer_sim::commands::rounded;
use lambeer_sim::evidence::Impossibility;
use lambeer_sim::{Actor, World};
use serde::Serialize;

use crate::Suspects;
use crate::evidence::Tally;

/// Each sort of impossible input, with its id and the words for it.
pub(crate) const IMPOSSIBILITIES: [(Impossibility, &str, &str); 4] = [
    (Impossibility::TooFast, "too_fast", "datagrams ran ahead of the server's clock"),
    (Impossibility::FalseDelay, "false_delay", "seconds claimed more delay than the connection has"),
    (Impossibility::NotFacing, "not_facing", "attacks went away from where the body faced"),
    (Impossibility::OldView, "old_view", "attacks came from too old a view"),
];

/// One measure of one player.
#[derive(Serialize)]
pub(crate) struct Finding {
    pub(crate) measure: &'static str,
    /// How many times it happened, and out of how many chances. For impossible input those are seconds online.
    pub(crate) count: u64,
    pub(crate) samples: u64,
    /// How many times everybody else's share would have given, unless too little is known of them.
    pub(crate) expected: Option<f64>,
    /// From 1 on, it is evidence.
    pub(crate) score: f64,
    pub(crate) text: String,
}

impl Finding {
    pub(crate) fn is_evidence(&self) -> bool {
        self.score >= 1.0
    }
}

impl Suspects {
    /// Returns every measure that there are samples of, the most telling first.
    pub(crate) fn findings(&self, world: &World, actor: &Actor) -> Vec<Finding> {
        let own = actor.data.get(self.habits);
        let others = world.data.get(self.habits).without(&own);
        let habits = [
            self.compare("accuracy", "shots at players were on target", &own.accuracy, &others.accuracy),
            self.compare(
                "head_shots",
                "shots on target were on the head",
                &own.head_shots,
                &others.head_shots,
            ),
            self.compare("snaps", "sudden turns ended on a player", &[own.snaps], &[others.snaps]),
            self.compare(
                "tracking",
                "looks were at a player behind cover",
                &[own.tracking],
                &[others.tracking],
            ),
        ];
        let marks = actor.data.get(self.marks);
        let impossible = IMPOSSIBILITIES.map(|(kind, measure, words)| {
            let count = Some(marks.counts[kind as usize]).filter(|count| *count > 0)?;
            let allowance = self.tuning.impossible.of(kind);
            let minutes = marks.played_s as f64 / 60.0;
            let score = count as f64 / allowance.count.max(*allowance.per_minute * minutes);
            let text = format!("{count} {words}, in {minutes:.1} minutes online");
            Some(Finding {
                measure,
                count,
                samples: marks.played_s,
                expected: None,
                score: floored(score),
                text,
            })
        });
        let mut findings: Vec<_> = habits.into_iter().chain(impossible).flatten().collect();
        findings.sort_by(|a, b| b.score.total_cmp(&a.score));
        findings
    }

    /// Compares a player's tallies with everybody else's, band by band.
    fn compare(
        &self,
        measure: &'static str,
        words: &str,
        own: &[Tally],
        others: &[Tally],
    ) -> Option<Finding> {
        let rule = &self.tuning.unusual;
        let sum =
            |tallies: &[Tally]| tallies.iter().fold(Tally(0, 0), |sum, it| Tally(sum.0 + it.0, sum.1 + it.1));
        let Tally(count, samples) = Some(sum(own)).filter(|sum| sum.1 > 0)?;
        let percent = |count: f64| 100.0 * count / samples as f64;
        let mut text = format!("{count} of {samples} {words} ({:.0}%)", percent(count as f64));
        let all = sum(others);
        if (all.1 as f64) < *rule.baseline {
            text += "; too little is known of others to compare";
            return Some(Finding { measure, count, samples, expected: None, score: 0.0, text });
        }

        // A band that the others have few samples in is taken to be like the rest. No share is quite 0 or 1.
        const PRIOR_SAMPLES: f64 = 10.0;
        let overall = (all.0 as f64 + 1.0) / (all.1 as f64 + 2.0);
        let share = |it: &Tally| (it.0 as f64 + overall * PRIOR_SAMPLES) / (it.1 as f64 + PRIOR_SAMPLES);
        let bands = || own.iter().zip(others).map(|(own, others)| (own.1 as f64, share(others)));
        let expected: f64 = bands().map(|(samples, share)| samples * share).sum();
        let variance: f64 = bands().map(|(samples, share)| samples * share * (1.0 - share)).sum();
        // Where hardly any are expected, a few by chance would otherwise be many deviations.
        let deviations = (count as f64 - expected) / (variance + 1.0).sqrt();
        let odds = |count: f64| (count + 0.5) / (samples as f64 - count + 0.5);
        let hurdles = [
            deviations / *rule.deviations,
            odds(count as f64) / odds(expected) / *rule.odds,
            if samples as f64 >= *rule.samples { f64::MAX } else { samples as f64 / *rule.samples },
        ];
        let score = floored(hurdles.into_iter().fold(f64::MAX, f64::min).max(0.0));
        text += &format!("; others: {:.0}% of {}", percent(expected), all.1);
        Some(Finding { measure, count, samples, expected: Some(rounded(expected)), score, text })
    }
}

/// Rounds down, so that a score never reads 1.00 without being evidence.
fn floored(score: f64) -> f64 {
    (score * 100.0).floor() / 100.0
}
