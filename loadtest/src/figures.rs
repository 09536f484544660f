//! Every figure of a run. What could not be measured is `null`, never 0.

use serde::Serialize;
use serde_json::{Value, json};

use crate::behaviour::Cheat;
use crate::measure::{BotMeasurements, ServerMeasurements};
use crate::scrape::Period;
use crate::units::rounded;

/// The figures of a run, as a JSON object of groups such as `tick` and `net`.
#[derive(Serialize)]
pub(crate) struct Figures(pub(crate) Value);

impl Figures {
    pub(crate) fn new(requested: u32, played: &BotMeasurements, observed: &ServerMeasurements) -> Self {
        let counts = &played.counts;
        let findings = played.counts.findings;
        let bots = played.measured.as_ref().map(|meter| meter.sample(meter.length)).unwrap_or_default();
        let server = |figure: &dyn Fn(&Period) -> Option<f64>| {
            observed.measured.as_ref().and_then(figure).and_then(rounded)
        };
        let count = |name: &str| server(&|period| period.rise(name)).map(|count| count as u64);
        let cpu_s = |period: &Period| period.rise("process_cpu_seconds_total");
        let kills = ["gun_kills", "melee_kills", "prop_kills"].map(|name| observed.combat(name));
        let join_s = played.joined_after.and_then(|time| rounded(time.as_secs_f64()));
        let ages = played.ages.means_ms();
        let attempts = |cheat: Cheat| findings.cheat_attempts[cheat as usize];
        let all_attempts = total(findings.cheat_attempts);
        let at_the_living = findings.shots_compared.saturating_sub(findings.shots_at_the_dead);
        let judged = |cheat| counts.judged.iter().filter(move |(_, its)| **its == cheat).map(|(id, _)| id);
        let suspects = [
            ("honest", None),
            ("aim", Some(Cheat::Aim)),
            ("wall", Some(Cheat::Wall)),
            ("fake_delay", Some(Cheat::FakeDelay)),
            ("speed", Some(Cheat::Speed)),
        ];
        let suspects = suspects.into_iter().flat_map(|(name, cheat)| {
            let bots = Some(judged(cheat).count()).filter(|bots| *bots > 0);
            let all_flagged = observed.flagged.as_ref().filter(|_| bots.is_some());
            let flagged = all_flagged.map(|all| judged(cheat).filter(|id| all.contains(id)).count());
            [(name.to_owned(), json!(bots)), (format!("{name}_flagged"), json!(flagged))]
        });
        let sightings = played.sightings;
        Self(json!({
            "players": { "requested": requested, "joined": counts.joined, "played": counts.played, "dropped": played.dropped, "joins": counts.joins, "join_s": join_s },
            "tick": {
                "p50_ms": server(&|period| period.tick_ms(0.5)),
                "p99_ms": server(&|period| period.tick_ms(0.99)),
                "max_ms": server(&|period| period.tick_ms(1.0)),
                "late": count("lambeer_late_ticks_total"),
            },
            "server": {
                "cpu_percent": server(&|period| Some(cpu_s(period)? / period.seconds * 100.0)),
                "rss_mb": observed.peak_rss_bytes.and_then(|bytes| rounded(bytes / 1e6)),
                "us_per_player_tick": server(&|period| Some(cpu_s(period)? * 1e6 / period.ticks()? / bots.players?)),
            },
            "net": {
                "down_bytes_per_player_s": bots.down_bytes_per_player_s,
                "up_bytes_per_player_s": bots.up_bytes_per_player_s,
                "snapshot_age_p99_ms": bots.snapshot_age_p99_ms,
                "delivered": bots.delivered,
                "corrections": played.corrections,
            },
            "age": { "near_ms": ages[0], "middle_ms": ages[1], "far_ms": ages[2], "bodies_in_view": played.ages.bodies_in_view() },
            "actions": {
                "shots": counts.shots,
                "hits": observed.combat("hits"),
                "melee": counts.melee,
                "throws": counts.throws,
                "kills": kills.into_iter().try_fold(0_u64, |sum, kills| sum.checked_add(kills?)),
                "gun_kills": kills[0],
                "melee_kills": kills[1],
                "prop_kills": kills[2],
                "creature_kills": observed.combat("creature_kills"),
                "deaths": counts.deaths,
                "pickups": counts.pickups,
                "uses": counts.uses,
                "crafts": counts.crafts,
                "verbs": counts.verbs,
                "trips": counts.trips,
                "searches": counts.searches,
                "gathered": count("lambeer_resources_gathered_total"),
                "harvests": count("lambeer_farming_harvests_total"),
                "falls": count("lambeer_downed_falls_total"),
                "revives": count("lambeer_downed_revives_total"),
                "pieces_placed": count("lambeer_building_placed_total"),
                "pieces_lost": count("lambeer_building_lost_total"),
                "driven_m": count("lambeer_vehicles_driven_metres_total"),
                "crashes": count("lambeer_vehicles_crashes_total"),
                "break_ins": counts.break_ins,
                "lines": counts.lines,
                "buttons": counts.buttons,
                "overloads": counts.overloads,
                "sleeps": counts.sleeps,
                "refused": total(counts.refusals.values().copied()),
            },
            "hits": {
                "agreement": rounded(findings.shots_agreed as f64 / findings.shots_compared as f64),
                "compared": findings.shots_compared,
                "overtaken": findings.shots_overtaken,
                "at_the_dead": findings.shots_at_the_dead,
                "at_the_unshown": findings.shots_at_the_unshown,
                "otherwise_missed": at_the_living.saturating_sub(total([findings.shots_agreed, findings.shots_at_the_unshown])),
                // Rounding must not lift it to a threshold.
                "living_agreement": findings.shots_agreed.saturating_mul(10_000).checked_div(at_the_living).map(|it| it as f64 / 1e4),
            },
            "sightings": {
                "in_sight": sightings.map(|it| it.in_sight),
                "unsent": sightings.map(|it| it.unsent),
                "covered": sightings.map(|it| it.covered),
                "hidden_share": sightings.and_then(|it| rounded(it.hidden as f64 / it.covered as f64)),
            },
            "suspects": Value::from_iter(suspects),
            "checks": {
                "foreign_stats": findings.foreign_stats,
                "stat_mismatches": (findings.comparisons > 0).then_some(findings.stat_mismatches),
                "stat_comparisons": findings.comparisons,
                "item_imbalance": observed.item_imbalance,
                "cheat_attempts": all_attempts,
                "cheat_gains": (all_attempts > 0 || findings.cheat_gains > 0).then_some(findings.cheat_gains),
            },
            "attempts": {
                "speed": attempts(Cheat::Speed),
                "fire_rate": attempts(Cheat::FireRate),
                "back_dated": attempts(Cheat::BackDated),
                "illegal_pair": attempts(Cheat::IllegalPair),
                "fake_delay": attempts(Cheat::FakeDelay),
            },
            "generator": { "cpu_percent": bots.cpu_percent, "late_percent": bots.late_percent },
        }))
    }

    /// Returns the name of every figure, as thresholds give it.
    pub(crate) fn paths() -> Vec<String> {
        let empty = Self::new(0, &BotMeasurements::default(), &ServerMeasurements::default());
        empty
            .groups()
            .flat_map(|(group, figures)| figures.map(move |(name, _)| format!("{group}.{name}")))
            .collect()
    }

    /// Returns `path` if it names a figure, and otherwise advice.
    pub(crate) fn known(path: &str) -> Result<String, String> {
        let path = path.trim().to_owned();
        let paths = Self::paths();
        if paths.contains(&path) {
            return Ok(path);
        }
        let advice = lambeer_server::sim::rules::suggest(&path, paths.iter().map(String::as_str));
        Err(format!("the report has no figure `{path}`{advice}"))
    }

    /// Looks up one figure of a report by a name such as `tick.p99_ms`.
    pub(crate) fn find(report: &Value, path: &str) -> Option<f64> {
        report.pointer(&format!("/{}", path.replace('.', "/")))?.as_f64()
    }

    /// Returns each group, with its figures as text.
    pub(crate) fn groups(&self) -> impl Iterator<Item = (&String, impl Iterator<Item = (&String, String)>)> {
        let shown = |value: &Value| value.as_f64().map_or("-".to_owned(), |value| value.to_string());
        entries(&self.0).map(move |(group, figures)| {
            (group, entries(figures).map(move |(name, value)| (name, shown(value))))
        })
    }
}

/// Adds up counts, which may have come from a file.
fn total(counts: impl IntoIterator<Item = u64>) -> u64 {
    counts.into_iter().fold(0, u64::saturating_add)
}

pub(crate) fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}
