//! Handing events and attempts to the scripts that asked for them.

use lambeer_sim::host::NamedAttempt;
use lambeer_sim::{Refusal, Setup};
use mlua::Value;

use crate::Scripts;
use crate::program::{Handler, Manifest};
use crate::runtime::{Caller, LOADED};
use crate::sandbox::values::{type_of, untagged};
use crate::script::{Access, Script};
use crate::text::one_line;

const MAX_SENTENCE_BYTES: usize = 300;

pub(crate) fn declare(setup: &mut Setup<Scripts>, index: usize, manifest: &Manifest) {
    for (event, handler) in manifest.listeners.iter().filter(|(event, _)| event != LOADED).cloned() {
        setup.on_named(&event, move |this, world, fields| {
            if this.running(world, index).is_some() {
                this.notify(world, index, handler, std::slice::from_ref(fields));
            }
        });
    }
    for (name, handler) in manifest.reviewers.iter().cloned() {
        setup.review_named(&name, move |this, world, attempt| {
            let ask = |script: &Script, access: Access| review(script, access, handler, attempt);
            // A script that fails must not stop the game, so the attempt then passes.
            Scripts::enter(Access::Reading(this, world), index, Caller::Game, ask).unwrap_or(Ok(()))
        });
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
