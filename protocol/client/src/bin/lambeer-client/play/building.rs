//! What the page is told of structures, and building at its cursor.

use std::collections::BTreeMap;
use std::time::Instant;

use anyhow::{Context, Result};
use lambeer_client::messages::Alteration;
use lambeer_client::view::{self, Piece, Preview};
use lambeer_client::{Session, Vec2};
use serde::Deserialize;
use serde_json::{Value, json};

/// The page shows no more than this around the player, however far it is zoomed out.
const SHOWN_M: f32 = 110.0;
/// One poll carries no more structures than this, so that arriving in a town does not hold up the controls.
const MAX_PER_POLL: usize = 4;

/// What the page's build tools are set to.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Tools {
    /// The kind of piece to preview. It is empty while the page has a tool for pieces that stand.
    kind: String,
    yaw: f32,
    /// Whether that tool means the ceiling.
    is_above: bool,
    /// The place under the cursor, as x and z.
    cursor: Option<Vec2>,
}

/// What a click does in build mode.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Work {
    Place,
    Upgrade,
    Repair,
    TakeBack,
}

impl Tools {
    fn preview(&self, session: &Session, now: Instant) -> Option<Preview> {
        view::preview(session, &self.kind, self.cursor?, self.yaw, now)
    }

    fn pointed(&self, session: &Session) -> Option<Piece> {
        view::piece_at(session, self.cursor?, self.is_above)
    }

    /// Returns the `building` part of the view.
    pub(super) fn part(&self, session: &Session, now: Instant) -> Value {
        let is_on = session.is_building();
        let preview = is_on.then(|| self.preview(session, now)).flatten();
        json!({ "is_on": is_on, "preview": preview, "pointed": self.pointed(session) })
    }

    pub(super) fn work(&self, work: Work, session: &mut Session, now: Instant) -> Result<()> {
        let pointed = self.pointed(session).context("Point at a piece first.");
        match work {
            Work::Place => {
                session.act(&self.preview(session, now).context("Point at a place first.")?.action)
            }
            Work::Upgrade => {
                session.act(&pointed.map(|piece| piece.alter(Alteration::Upgrade(piece.grade + 1)))?)
            }
            Work::Repair => session.act(&pointed?.alter(Alteration::Repair)),
            Work::TakeBack => session.act(&pointed?.alter(Alteration::TakeBack)),
        }?;
        Ok(())
    }
}

/// The revision of each structure that the page has.
#[derive(Default)]
pub(super) struct Shown(BTreeMap<u32, u64>);

impl Shown {
    /// Returns the structures that the page must draw afresh and those that it must drop, if there are any.
    pub(super) fn news(&mut self, session: &Session) -> Option<Value> {
        let near = view::structures_near(session, SHOWN_M);
        let gone: Vec<_> = self
            .0
            .extract_if(.., |id, _| near.iter().all(|(other, _)| other != id))
            .map(|(id, _)| id)
            .collect();
        let is_stale = |(id, revision): &(u32, u64)| self.0.get(id) != Some(revision);
        let stale: Vec<_> = near.into_iter().filter(is_stale).take(MAX_PER_POLL).collect();
        let changed: Vec<_> = stale.iter().filter_map(|(id, _)| view::structure(session, *id)).collect();
        self.0.extend(stale);
        (!changed.is_empty() || !gone.is_empty()).then(|| json!({ "changed": changed, "gone": gone }))
    }
}
