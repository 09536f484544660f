//! The results as tables of short texts, which the terminal, the page and a comparison all use.

use std::fmt::Display;

use indexmap::{IndexMap, IndexSet};

use super::Report;
use crate::Section;
use crate::crops::CropYield;
use crate::duels::Duel;
use crate::raids::Raid;
use crate::spread::Spread;
use crate::survival::Life;

/// One figure.
pub(super) struct Cell {
    text: String,
    /// What the text was written from, if chance may have had a part in it.
    spreads: Vec<Spread>,
}

impl Cell {
    fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), spreads: Vec::new() }
    }

    pub(super) fn show(cell: Option<&Self>) -> &str {
        cell.map_or("-", |cell| &cell.text)
    }

    /// Returns whether two sets of rules give a figure differently, and by more than chance explains.
    pub(super) fn differ(cells: &[Option<&Self>]) -> bool {
        match cells {
            [Some(a), Some(b)] => {
                let are_comparable = !a.spreads.is_empty() && a.spreads.len() == b.spreads.len();
                a.text != b.text
                    && !(are_comparable && a.spreads.iter().zip(&b.spreads).all(|(a, b)| a.is_like(b)))
            }
            [a, b] => a.is_some() != b.is_some(),
            _ => false,
        }
    }
}

/// Figures by row and column, for each set of rules.
pub(super) struct Table {
    pub(super) section: Section,
    pub(super) title: String,
    pub(super) rows: IndexSet<String>,
    pub(super) columns: IndexSet<String>,
    /// The cells of each set, by the numbers of their row and column.
    sets: Vec<IndexMap<(usize, usize), Cell>>,
}

impl Table {
    /// Returns one figure under each set of rules.
    pub(super) fn cells(&self, row: &str, column: &str) -> Vec<Option<&Cell>> {
        let place = self.rows.get_index_of(row).zip(self.columns.get_index_of(column));
        self.sets.iter().map(|cells| cells.get(&place?)).collect()
    }

    pub(super) fn places(&self) -> impl Iterator<Item = (&str, &str)> {
        self.rows
            .iter()
            .flat_map(|row| self.columns.iter().map(move |column| (row.as_str(), column.as_str())))
    }

    pub(super) fn name_of(&self, row: &str, column: &str) -> String {
        format!("{} / {row} / {column}", self.title)
    }
}

/// The tables so far, and the number of the set whose figures are being put in.
struct Writer {
    tables: IndexMap<String, Table>,
    sets: usize,
    set: usize,
}

/// Lays out the reports of one set of rules or two.
pub(super) fn of(reports: &[&Report]) -> Vec<Table> {
    let mut writer = Writer { tables: IndexMap::new(), sets: reports.len(), set: 0 };
    for (set, report) in reports.iter().enumerate() {
        writer.set = set;
        writer.survival(&report.survival);
        report.duels.iter().for_each(|duel| writer.duel(duel));
        report.raids.iter().for_each(|raid| writer.raid(raid));
        report.crops.iter().for_each(|crop| writer.crop(crop));
        for rate in &report.loot {
            let cell = Cell { text: rate.per_hour.show(1.0, 0), spreads: vec![rate.per_hour] };
            writer.put(Section::Yields, "Loot", &rate.item, "an hour", cell);
        }
    }
    let mut tables: Vec<_> = writer.tables.into_values().collect();
    tables.sort_by_key(|table| table.section as usize);
    tables
}

impl Writer {
    fn put(&mut self, section: Section, title: &str, row: &str, column: &str, cell: Cell) {
        let table = self.tables.entry(title.to_owned()).or_insert_with(|| Table {
            section,
            title: title.to_owned(),
            rows: IndexSet::new(),
            columns: IndexSet::new(),
            sets: (0..self.sets).map(|_| IndexMap::new()).collect(),
        });
        let (row, _) = table.rows.insert_full(row.to_owned());
        let (column, _) = table.columns.insert_full(column.to_owned());
        table.sets[self.set].insert((row, column), cell);
    }

    fn survival(&mut self, lives: &[Life]) {
        type Times = fn(&Life) -> &IndexMap<String, Spread>;
        type Naming = fn(&str) -> String;
        let groups: [(Times, Naming); 3] = [
            (|life| &life.death_s, |cause| format!("death by {cause}")),
            (|life| &life.empty_s, |stat| format!("no {stat} left")),
            (|life| &life.effects_s, str::to_owned),
        ];
        // Every profile has its column, in the plan's order, even if nothing happens to it.
        for life in lives {
            let lived_s = life.curves["at_s"].last().copied().unwrap_or(0.0);
            let mut deaths = life.death_s.values();
            let cell = match (deaths.next(), deaths.next()) {
                (None, _) => Cell::plain(format!("over {:.0}", lived_s / 60.0)),
                (Some(death), None) => minutes(death, life.runs),
                _ => Cell::plain("by cause"),
            };
            self.put(Section::Survival, "Minutes until", "death", &life.profile, cell);
        }
        for life in lives {
            if let Some(distance) = life.distance_m.filter(|distance| distance.max >= 100.0) {
                let cell = Cell { text: distance.show(1000.0, 1), spreads: vec![distance] };
                self.put(Section::Survival, "Kilometres", "covered in that time", &life.profile, cell);
            }
        }
        for (times, name) in groups {
            for life in lives {
                for (what, time) in times(life) {
                    self.put(
                        Section::Survival,
                        "Minutes until",
                        &name(what),
                        &life.profile,
                        minutes(time, life.runs),
                    );
                }
            }
        }
    }

    fn duel(&mut self, duel: &Duel) {
        let row =
            duel.range_m.map_or(duel.weapon.clone(), |range_m| format!("{} at {range_m} m", duel.weapon));
        let cell = match duel.hits.zip(duel.seconds) {
            Some((hits, seconds)) => {
                let decimals = usize::from(hits.deviation > 0.0);
                let text = format!("{:.decimals$} in {} s", hits.mean, seconds.show(1.0, 2));
                Cell {
                    text: text + &share(hits.runs, duel.runs),
                    spreads: vec![hits, seconds, hits.share_of(duel.runs)],
                }
            }
            None if duel.runs == 0 => Cell::plain("out of reach"),
            None if duel.harms => Cell::plain("too long"),
            None => Cell::plain("no harm"),
        };
        self.put(Section::Duels, &format!("Hits to kill: {}", duel.target), &row, &column_of(duel), cell);
    }

    fn raid(&mut self, raid: &Raid) {
        let time = match raid.seconds {
            seconds if seconds < 120.0 => format!("{seconds:.0} s"),
            seconds => format!("{:.1} min", seconds / 60.0),
        };
        let text = match (raid.broke, raid.harms) {
            (true, _) => format!("{} in {time}", raid.attacks),
            (false, true) => format!("over {time}"),
            (false, false) => "no harm".to_owned(),
        };
        self.put(Section::Raids, "Attacks to break a wall", &raid.weapon, &raid.grade, Cell::plain(text));
        for (title, items) in [("Used up on a wall", &raid.used), ("Materials for that", &raid.materials)] {
            if raid.broke && !items.is_empty() {
                self.put(Section::Raids, title, &raid.weapon, &raid.grade, Cell::plain(counts(items)));
            }
        }
    }

    fn crop(&mut self, crop: &CropYield) {
        let tenths = |number: f64| (number * 10.0).round() / 10.0;
        let ripe = crop.ripe_s.map_or(if crop.died { "it dies" } else { "too long" }.to_owned(), |seconds| {
            format!("{:.1} min", seconds / 60.0)
        });
        let gives = counts(crop.per_hour.iter().map(|(item, count)| (item, tenths(*count))));
        for (column, text) in [
            ("ripe in", ripe),
            ("an hour", gives),
            ("water an hour", tenths(crop.water_per_hour).to_string()),
        ] {
            self.put(Section::Yields, "Crops", &crop.crop, column, Cell::plain(text));
        }
    }
}

/// Names a zone, with the armour on it or the state that opens it.
pub(super) fn column_of(duel: &Duel) -> String {
    let state = duel.state.map(|doing| doing.name().to_owned());
    match duel.armour.map(|armour| armour.to_string()).or(state) {
        Some(detail) => format!("{}, {detail}", duel.zone),
        None => duel.zone.clone(),
    }
}

fn minutes(time: &Spread, runs: usize) -> Cell {
    Cell { text: time.show(60.0, 1) + &share(time.runs, runs), spreads: vec![*time, time.share_of(runs)] }
}

/// Says in how many runs something came, unless that was all of them.
fn share(came: usize, runs: usize) -> String {
    if came == runs { String::new() } else { format!(" ({came} of {runs})") }
}

fn counts(items: impl IntoIterator<Item = (impl Display, impl Display)>) -> String {
    let counts: Vec<_> = items.into_iter().map(|(item, count)| format!("{count} {item}")).collect();
    if counts.is_empty() { "nothing".to_owned() } else { counts.join(", ") }
}
