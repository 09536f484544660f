//! Finding entries, newest first, within a bounded time.

use std::collections::BTreeSet;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use lambeer_sim::history::archive::{Filter, Found, Moment, Person, Record};
use lambeer_sim::{ActorId, Identity, ItemId, Name, Vec3};
use rusqlite::types::Value;
use rusqlite::{Result, Row, params_from_iter};

use crate::database::Database;
use crate::{from_millis, to_millis};

/// A search that has taken this long returns what it has, and says where to go on.
const PATIENCE: Duration = Duration::from_millis(700);

/// How many ids it goes through between two looks at the clock.
const WINDOW: i64 = 100_000;

/// With more kinds than this, reading every row is quicker than going through the index of kinds.
const MAX_INDEXED_KINDS: usize = 4;

/// A query for [`record`], to which a `WHERE` can be added.
pub(crate) const SELECT_RECORDS: &str = "
    SELECT e.id, at, kind, rank, x, y, z, item_kind, item, other_item, world_us, frame, ledger, text, details,
        p.key, p.actor, p.name, o.key, o.actor, o.name
    FROM entries e LEFT JOIN people p ON p.id = player LEFT JOIN people o ON o.id = other";

/// A filter in SQL. Nothing that an admin typed is in the text, only among the values.
#[derive(Default)]
struct Conditions {
    sql: String,
    values: Vec<Value>,
}

impl Conditions {
    fn and(&mut self, sql: &str, values: impl IntoIterator<Item = impl Into<Value>>) {
        self.sql += &format!(" AND {sql}");
        self.values.extend(values.into_iter().map(Into::into));
    }
}

impl Database {
    pub(crate) fn search(&self, filter: &Filter, now: SystemTime) -> Result<Found> {
        let times = [filter.since, filter.until].map(|moment| moment.map(|moment| resolve(moment, now)));
        let span = times[0].unwrap_or(0)..=times[1].unwrap_or(i64::MAX);
        let is_wanted =
            |record: &&Record| filter.matches(record) && span.contains(&record.at.map_or(0, to_millis));
        let mut unsaved = self.unsaved().filter(is_wanted);
        let newest = unsaved.by_ref().take(filter.limit);
        let mut records: Vec<_> = newest.map(|record| Record { address: None, ..record.clone() }).collect();
        let before = match unsaved.next() {
            Some(_) => records.last().map(|last| last.id),
            None => self.search_file(filter, times, &mut records)?,
        };
        Ok(Found { records, before })
    }

    /// Adds older records, up to the filter's limit. Returns where to go on, if there may be more.
    fn search_file(
        &self,
        filter: &Filter,
        times: [Option<i64>; 2],
        records: &mut Vec<Record>,
    ) -> Result<Option<u64>> {
        if filter.kinds.is_empty() {
            return Ok(None);
        }
        let room = filter.limit - records.len();
        let started = Instant::now();
        let person = match filter.player.map(|key| self.find_person(key)).transpose()? {
            Some(None) => return Ok(None),
            person => person.flatten(),
        };
        let mut conditions = conditions(filter, person, times);
        // A wipe starts the ids of items again.
        if filter.is_of_this_world || filter.item.is_some() {
            conditions.and("world = ?", [self.world]);
        }
        let indexes = indexes(filter, person);
        let (lowest, mut end) = self.id_range(filter, times)?;
        // One more than the limit shows whether there are more.
        let mut ids = BTreeSet::new();
        while end > lowest && ids.len() <= room && started.elapsed() < PATIENCE {
            let start = lowest.max(end - WINDOW);
            for index in &indexes {
                ids.extend(self.newest_ids(index.as_ref(), &conditions, [start, end], room + 1)?);
            }
            end = start;
        }
        let mut read = self.connection.prepare_cached(&format!("{SELECT_RECORDS} WHERE e.id = ?"))?;
        for id in ids.iter().rev().take(room) {
            records.push(read.query_row([id], record)?);
        }
        Ok(match records.last() {
            Some(last) if ids.len() > room => Some(last.id),
            _ => (end > lowest).then_some(end as u64),
        })
    }

    /// Returns the lowest id that can match, and one more than the highest.
    fn id_range(&self, filter: &Filter, [since, until]: [Option<i64>; 2]) -> Result<(i64, i64)> {
        let mut lowest = self.number("SELECT min(id) FROM entries", [])?.unwrap_or(i64::MAX);
        let mut end = self.number("SELECT max(id) + 1 FROM entries", [])?.unwrap_or(0);
        lowest = lowest.max(filter.after.map_or(0, |after| (after as i64).saturating_add(1)));
        end = end.min(filter.before.map_or(end, |before| before as i64));
        // Ids follow times, except where the clock was set back. Looking at the whole stretch of the index allows for that.
        if since.or(until).is_some() {
            let sql = "SELECT min(id), max(id) + 1 FROM entries INDEXED BY by_at WHERE at BETWEEN ? AND ?";
            let times = [since.unwrap_or(0), until.unwrap_or(i64::MAX)];
            let (first, last): (Option<i64>, Option<i64>) =
                self.connection.prepare_cached(sql)?.query_row(times, |row| row.try_into())?;
            lowest = lowest.max(first.unwrap_or(i64::MAX));
            end = end.min(last.unwrap_or(0));
        }
        Ok((lowest, end))
    }

    fn newest_ids(
        &self,
        index: Option<&(&str, Value)>,
        conditions: &Conditions,
        [start, end]: [i64; 2],
        most: usize,
    ) -> Result<Vec<i64>> {
        let source = match index {
            Some((column, _)) => format!("INDEXED BY by_{column} WHERE {column} = ? AND"),
            None => "NOT INDEXED WHERE".to_owned(),
        };
        let sql =
            format!("SELECT id FROM entries {source} id >= ? AND id < ?{} ORDER BY id DESC", conditions.sql);
        let values = index.map(|(_, value)| value.clone()).into_iter().chain([start.into(), end.into()]);
        let values = params_from_iter(values.chain(conditions.values.iter().cloned()));
        self.connection.prepare_cached(&sql)?.query_map(values, |row| row.get(0))?.take(most).collect()
    }
}

fn resolve(moment: Moment, now: SystemTime) -> i64 {
    to_millis(match moment {
        Moment::Ago(span) => now.checked_sub(span).unwrap_or(UNIX_EPOCH),
        Moment::At(time) => time,
    })
}

/// Returns the indexed columns to look in, each with the value to look for. `None` stands for the whole table.
fn indexes(filter: &Filter, person: Option<i64>) -> Vec<Option<(&'static str, Value)>> {
    let either = |columns: [&'static str; 2], id: i64| columns.map(|column| Some((column, id.into()))).into();
    match (filter.item, person) {
        (Some(item), _) => either(["item", "other_item"], item.0 as i64),
        (None, Some(person)) => either(["player", "other"], person),
        (None, None) if filter.kinds.len() <= MAX_INDEXED_KINDS => {
            filter.kinds.iter().map(|kind| Some(("kind", (*kind).to_owned().into()))).collect()
        }
        (None, None) => vec![None],
    }
}

fn conditions(filter: &Filter, person: Option<i64>, [since, until]: [Option<i64>; 2]) -> Conditions {
    let mut all = Conditions::default();
    // A plus keeps SQLite from using that column's index.
    if let Some(person) = person {
        all.and("? IN (+player, +other)", [person]);
    }
    if let Some(kind) = filter.item_kind {
        all.and("item_kind = ?", [kind.to_string()]);
    }
    if since.or(until).is_some() {
        all.and("+at BETWEEN ? AND ?", [since.unwrap_or(0), until.unwrap_or(i64::MAX)]);
    }
    if let Some((center, radius_m)) = filter.near {
        let values = [center.x, center.x, center.y, center.y, radius_m, radius_m].map(f64::from);
        all.and("(x - ?) * (x - ?) + (z - ?) * (z - ?) <= ? * ?", values);
    }
    if let Some(text) = &filter.text {
        let literal = text.replace('\\', "\\\\").replace('%', "\\%").replace('_', "\\_");
        all.and("text LIKE ? ESCAPE '\\'", [format!("%{literal}%")]);
    }
    // This comes last, because it is slow to test and seldom what rules a row out.
    let marks = vec!["?"; filter.kinds.len()].join(", ");
    all.and(&format!("+kind IN ({marks})"), filter.kinds.iter().map(|kind| (*kind).to_owned()));
    all
}

/// Reads a row of [`SELECT_RECORDS`].
pub(crate) fn record(row: &Row) -> Result<Record> {
    let item = |column| row.get::<_, Option<i64>>(column).map(|id| id.map(|id| ItemId(id as u64)));
    let position: [Option<f32>; 3] = [row.get(4)?, row.get(5)?, row.get(6)?];
    Ok(Record {
        id: row.get::<_, i64>(0)? as u64,
        at: Some(from_millis(row.get(1)?)),
        kind: row.get::<_, String>(2)?.into(),
        is_lasting: row.get::<_, u8>(3)? == crate::schema::Rank::Lasting as u8,
        position: position.into_iter().collect::<Option<Vec<_>>>().map(|axes| Vec3::from_slice(&axes)),
        item_kind: row.get_ref(7)?.as_str_or_null()?.map(Name::from),
        item: item(8)?,
        other_item: item(9)?,
        world_time: Duration::from_micros(row.get::<_, i64>(10)? as u64),
        frame: row.get(11)?,
        ledger: row.get::<_, i64>(12)? as u64,
        text: row.get(13)?,
        details: serde_json::from_str(row.get_ref(14)?.as_str()?).unwrap_or_default(),
        player: person(row, 15)?,
        other: person(row, 18)?,
        address: None,
        is_detail: false,
    })
}

/// Reads a key, an id and a name from three columns in a row, unless they are null.
pub(crate) fn person(row: &Row, first: usize) -> Result<Option<Person>> {
    let Some(key) = row.get(first)? else { return Ok(None) };
    let id = row.get::<_, Option<u32>>(first + 1)?.map(ActorId);
    Ok(Some(Person { key: Identity(key), id, name: row.get(first + 2)? }))
}
