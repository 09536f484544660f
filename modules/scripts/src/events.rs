//! Handing events and attempts to the scripts that asked for them.

use lambeer_sim::host::NamedAttempt;
use lambeer_sim::{Refusal, Setup, World};
use mlua::Value;

use crate::program::{Handler, Manifest};
use crate::runtime::{Caller, LOADED};
use crate::sandbox::values::{type_of, untagged};
use crate::script::{Access, Script};
use crate::text::one_line;
use crate::{Json, Scripts};

const MAX_SENTENCE_BYTES: usize = 300;

/// How many events may wait for one script.
const MAX_WAITING: usize = 10_000;

pub(crate) fn declare(setup: &mut Setup<Scripts>, index: usize, manifest: &Manifest) {
    for (event, handler) in manifest.listeners.iter().filter(|(event, _)| event != LOADED).cloned() {
        setup.on_named(&event, move |this, world, fields| this.hear(world, index, handler, fields));
    }
    for (name, handler) in manifest.reviewers.iter().cloned() {
        setup.review_named(&name, move |this, world, attempt| {
            let ask = |script: &Script, access: Access| review(script, access, handler, attempt);
            // A script that fails must not stop the game, so the attempt then passes.
            Scripts::enter(Access::Reading(this, world), index, Caller::Game, ask).unwrap_or(Ok(()))
        });
    }
}

/// An event that waits for its script to have fuel again.
pub(crate) struct Waiting {
    handler: Handler,
    fields: Json,
    causes: Vec<usize>,
}

impl Scripts {
    /// How many events there are is not a script's doing, so a burst is spread over ticks and does not disable it.
    fn hear(&self, world: &mut World, index: usize, handler: Handler, fields: &Json) {
        let Some(script) = self.running(world, index) else { return };
        let waiting = script.backlog.borrow().len();
        if waiting == 0 && !script.is_busy(world) {
            self.notify(world, index, handler, std::slice::from_ref(fields));
        } else if waiting < MAX_WAITING {
            script.backlog.borrow_mut().push_back(Waiting {
                handler,
                fields: fields.clone(),
                causes: world.causes(),
            });
        } else if let Some(instance) = self.instance(world, index) {
            let fault =
                format!("it has fallen {MAX_WAITING} events behind, for want of `limits.fuel_per_tick`");
            instance.stop(script.blame(handler, &fault));
        }
    }

    pub(crate) fn catch_up(&self, world: &mut World) {
        for index in 0..self.installed.len() {
            let next = |world: &World| {
                self.running(world, index)
                    .filter(|script| !script.is_busy(world))?
                    .backlog
                    .borrow_mut()
                    .pop_front()
            };
            while let Some(Waiting { handler, fields, causes }) = next(world) {
                world.with_causes(causes, |world| self.notify(world, index, handler, &[fields]));
            }
        }
    }
}

fn review(
    script: &Script,
    access: Access,
    handler: Handler,
    attempt: &mut NamedAttempt,
) -> Result<Result<(), Refusal>, String> {
    let sandbox = &script.sandbox;
    let fields = sandbox.to_luau(&attempt.fields())?;
    let read_fields = || {
        let pairs = fields.as_table().into_iter().flat_map(|table| table.pairs::<Value, Value>());
        let metered = pairs.map(|pair| sandbox.burn(2).and_then(|()| sandbox.allocated(pair)));
        metered.collect::<Result<Vec<_>, _>>()
    };
    let before = read_fields()?;
    script.call_with(access, handler, std::slice::from_ref(&fields), |results| {
        let verdict = match results.first().unwrap_or(&Value::Nil) {
            Value::Nil | Value::Boolean(true) => Ok(()),
            Value::Boolean(false) => Err("This server does not allow that.".to_owned()),
            Value::String(sentence) => Err(one_line(&sentence.to_string_lossy(), MAX_SENTENCE_BYTES)),
            other => Err(format!("a review returns nothing, false or a sentence, not a {}", type_of(other)))?,
        };
        if let Err(sentence) = verdict {
            return Ok(Err(Refusal::from("vetoed").saying(sentence)));
        }
        let adjustable = attempt.adjustable();
        for pair @ (key, value) in &read_fields()? {
            let field = key.as_string().map_or_else(|| type_of(key).to_owned(), |key| key.to_string_lossy());
            // A list may have been changed in place.
            if !before.contains(pair) || (value.is_table() && adjustable.contains(&field.as_str())) {
                attempt.set(&field, untagged(&sandbox.to_json(value)?))?;
            }
        }
        Ok(Ok(()))
    })
}
