//! `reload --dry-run`, which reads the files and plays the new rules on other threads while the game goes on.

use std::thread::{self, JoinHandle};

use lambeer_sim::commands::Outcome;
use lambeer_sim::host::Draft;
use lambeer_sim::host::prelude::*;

use super::Engine;
use super::queries::Query;
use super::reloads::joined;
use crate::configure::{Differences, Headlines, Patch, PreparedReload};

enum Stage {
    Reading(JoinHandle<Result<PreparedReload, String>>),
    Measuring(Box<(Differences, Patch)>),
}

/// The dry run that is under way. There is one at a time, so that no admin can start threads without end.
#[derive(Default)]
pub(super) struct DryRun {
    /// The work may take longer than the admin can wait, so this can outlast `asker`.
    stage: Option<Stage>,
    asker: Option<(Query, Draft)>,
    headlines: Headlines,
}

impl DryRun {
    pub(super) fn is_idle(&self) -> bool {
        self.stage.is_none()
    }
}

impl Engine {
    pub(super) fn begin_dry_run(&mut self, query: Query, draft: Draft) {
        if self.dry_run.asker.is_some() {
            let refusal = Err("another dry run is under way; ask again in a moment".into());
            return self.queries.carry_on(query, draft.concluded(refusal));
        }
        self.dry_run.asker = Some((query, draft));
        // Files that take longer to read than a reply can wait would never be finished if each asking began again.
        if !matches!(self.dry_run.stage, Some(Stage::Reading(_))) {
            let configuration = self.state.configuration.borrow().clone();
            let data = self.state.data.clone();
            let in_force = self.host.game.rules_in_force();
            let read = move || configuration.prepare_reload(in_force, &data, None);
            self.dry_run.stage = Some(Stage::Reading(thread::spawn(read)));
        }
    }

    /// Does the next step that is due, without waiting for any.
    pub(super) fn step_dry_run(&mut self) {
        let Some(stage) = self.dry_run.stage.take() else { return };
        let is_overdue = self.dry_run.asker.as_ref().is_some_and(|(query, _)| query.is_overdue());
        match stage {
            Stage::Reading(thread) if thread.is_finished() => {
                match joined(thread).and_then(|prepared| prepared.rehearse(&self.host.game, &self.state)) {
                    Ok(rehearsed) => self.dry_run.stage = Some(Stage::Measuring(Box::new(rehearsed))),
                    Err(cause) => self.answer_dry_run(|| Err(cause)),
                }
            }
            Stage::Reading(_) => {
                self.dry_run.stage = Some(stage);
                if is_overdue {
                    self.answer_dry_run(|| {
                        Err("still reading the files; ask again at once to go on waiting".into())
                    });
                }
            }
            Stage::Measuring(rehearsed) => {
                let (differences, patch) = &*rehearsed;
                let effects = self.dry_run.headlines.poll(patch);
                if effects.is_some() || is_overdue {
                    self.answer_dry_run(|| Ok(differences.as_foreseen(effects.as_ref())));
                }
                if effects.is_none() {
                    self.dry_run.stage = Some(Stage::Measuring(rehearsed));
                }
            }
        }
    }

    fn answer_dry_run(&mut self, outcome: impl FnOnce() -> Outcome) {
        if let Some((query, draft)) = self.dry_run.asker.take() {
            self.queries.carry_on(query, draft.concluded(outcome()));
        }
    }
}
