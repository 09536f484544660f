//! The admin commands that scripts declare.

use crate::program::{Handler, ScriptCommand};
use crate::runtime::Caller;
use crate::sandbox::values::untagged;
use crate::script::{Access, Script};
use crate::text::{MAX_REPLY_BYTES, lasting, one_line};
use crate::{Json, Scripts};
use lambeer_sim::commands::{Command, Outcome, Params, Reply, Words};
use lambeer_sim::serde_json::json;
use lambeer_sim::{Setup, World};

/// All the words of a line, which a script makes its own sense of.
struct AnyWords(String);

impl Params for AnyWords {
    type Value = Vec<String>;

    fn usage(&self) -> String {
        self.0.clone()
    }

    fn take(&self, words: &mut Words, _: &World) -> Result<Vec<String>, String> {
        Ok(std::iter::from_fn(|| words.take("a word").ok()).collect())
    }
}

/// A script's command counts as a change, since even one that only reads may count its calls. So a journal has it.
pub(crate) fn declare(setup: &mut Setup<Scripts>, index: usize, command: &ScriptCommand) {
    let ScriptCommand { name, help, usage, role, handler, .. } = command.clone();
    let declared = Command::change(lasting(&name), lasting(&help)).needs(role);
    setup.command(declared, AnyWords(usage), move |this, world, words| {
        this.start_all(world);
        let run = |script: &Script, access: Access| run_command(script, access, handler, words);
        Scripts::enter(Access::Changing(this, world), index, Caller::Admin, run)?
    });
    setup.guard_command(move |this, world| match this.state(world, index) {
        ("running", _) => Ok(()),
        (state, _) => Err(format!("that command's script, `{}`, is {state}", this.installed[index].name)),
    });
}

fn run_command(
    script: &Script,
    access: Access,
    handler: Handler,
    words: Vec<String>,
) -> Result<Outcome, String> {
    let fit = |text: &str| {
        let text = &text[..text.floor_char_boundary(MAX_REPLY_BYTES)];
        text.lines().map(|line| one_line(line, MAX_REPLY_BYTES)).collect::<Vec<_>>().join("\n")
    };
    script.call(access, handler, &[json!(words)], |results| {
        if let [first, mlua::Value::String(why), ..] = results
            && (first.is_nil() || first.as_boolean() == Some(false))
        {
            return Ok(Err(fit(&why.to_string_lossy())));
        }
        Ok(Ok(match untagged(&script.first(results)?) {
            Json::Null => Reply::new("done", json!({})),
            Json::String(text) => Reply::new(fit(&text), json!({ "text": fit(&text) })),
            value if value.to_string().len() > MAX_REPLY_BYTES => {
                Err(format!("a reply may take {MAX_REPLY_BYTES} bytes at most"))?
            }
            // As JSON, no text in it can pass for a line of its own.
            value => Reply::new(value.to_string(), value),
        }))
    })
}
