//! The report for a terminal.

use super::Reports;
use super::tables::Cell;
use crate::Section;

impl Reports {
    /// Writes the tables of one set of rules, or what differs between two, and then the warnings.
    pub fn text(&self) -> String {
        let mut parts = Vec::new();
        match self.differences() {
            Some(differences) => {
                parts.push(format!("A: {}\nB: {}", self.sets[0].0, self.sets[1].0));
                let rows = differences.iter().map(|it| vec![it.name.as_str(), &it.before, &it.after]);
                parts.extend(
                    (!differences.is_empty()).then(|| grid([vec!["", "A", "B"]].into_iter().chain(rows))),
                );
                let which = if differences.is_empty() { "Every" } else { "Every other" };
                let among = self.plan.narrowing().map(|parts| format!(" under {parts}")).unwrap_or_default();
                parts.push(format!(
                    "{which} figure{among} is the same, or differs by no more than chance explains."
                ));
            }
            None => {
                parts.extend(self.sets.iter().map(|(name, _)| format!("Rules: {name}")));
                let tables = self.tables();
                for tables in tables.chunk_by(|a, b| a.section == b.section) {
                    parts.push(self.method(tables[0].section));
                    for table in tables {
                        let heading =
                            [&table.title].into_iter().chain(&table.columns).map(String::as_str).collect();
                        let rows = table.rows.iter().map(|row| {
                            let cells =
                                table.columns.iter().map(|column| Cell::show(table.cells(row, column)[0]));
                            [row.as_str()].into_iter().chain(cells).collect()
                        });
                        parts.push(grid([heading].into_iter().chain(rows)));
                    }
                }
            }
        }
        let warnings: Vec<_> = self.warnings().iter().map(|warning| format!("warning: {warning}")).collect();
        match warnings.is_empty() {
            true => parts.extend(self.plan.has(Section::Warnings).then(|| "No warnings.".to_owned())),
            false => parts.push(warnings.join("\n")),
        }
        parts.join("\n\n") + "\n"
    }

    /// Says how a section's figures were got, and how to read them.
    pub(super) fn method(&self, section: Section) -> String {
        match section {
            Section::Survival => "A new character lives by each profile. A figure with ± is a mean and a standard deviation.".into(),
            Section::Duels => format!(
                "A perfect shot attacks a target that stands still, with up to {} seeds. Time counts from the first attack, and \"too long\" is over {} s.",
                self.plan.duels.runs, *self.plan.duels.longest_s
            ),
            Section::Raids => "One raider attacks one wall without a break. Charges are set one at a time.".into(),
            Section::Yields => "A crop is one plot, always watered and planted again. Loot is the whole map's, taken as it appears.".into(),
            Section::Warnings => String::new(),
        }
    }
}

/// Lines up rows of cells. The first column is flush left, and the others flush right.
fn grid<'a>(rows: impl Iterator<Item = Vec<&'a str>>) -> String {
    let rows: Vec<_> = rows.collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
    let line = |row: &Vec<&str>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| match column {
            0 => format!("{cell:<width$}"),
            _ => format!("{cell:>width$}"),
        });
        cells.collect::<Vec<_>>().join("  ")
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
