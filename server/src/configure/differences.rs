//! What a reload has changed, or would change, as its reply tells it.

use lambeer_sim::commands::Reply;
use lambeer_sim::rules::RuleChange;
use serde::Serialize;
use serde_json::{Value, json};

use super::headlines::Effects;

/// What a dry run says in place of figures that its reply could not wait for.
pub(crate) const FIGURES_PENDING: &str = "the figures are still being worked out; ask again in a few seconds";

/// How the files differ from what is in force.
#[derive(Default, Serialize)]
pub(crate) struct Differences {
    #[serde(rename = "changed")]
    pub(super) rules: Vec<RuleChange>,
    /// The keys of the settings that have been edited, and need a restart.
    pub(super) needs_restart: Vec<String>,
    /// Those that have been edited, and that a reload applies.
    pub(super) settings: Vec<String>,
    pub(super) accounts: Vec<String>,
    /// The scripts whose files have come, changed or gone, each with which of those.
    pub(super) scripts: Vec<String>,
}

impl Differences {
    /// Returns the reply of a reload that has been done, and logs it.
    pub(super) fn as_done(&self, script_problems: &[String]) -> Reply {
        let mut lines = self.summary(format!("reloaded: {} changed", self.count()), "settings applied");
        tracing::info!("{}", lines.join("; "));
        lines.extend_from_slice(script_problems);
        let mut json = json!(self);
        json["script_problems"] = json!(script_problems);
        lines.extend(self.rule_lines());
        Reply::new(lines.join("\n"), json)
    }

    /// Returns the reply of a dry run. There are no `effects` while they are still being worked out.
    pub(crate) fn as_foreseen(&self, effects: Option<&Result<Effects, String>>) -> Reply {
        let mut lines = self.summary(format!("dry run: {} would change", self.count()), "settings to apply");
        lines.extend(self.rule_lines());
        let mut json = json!(self);
        json["dry_run"] = true.into();
        json["figures"] = Value::Null;
        match effects {
            None => {
                lines.push(FIGURES_PENDING.into());
                json["figures_pending"] = FIGURES_PENDING.into();
            }
            Some(Err(cause)) => {
                lines.push(format!("there are no figures: {cause}"));
                json["figures_error"] = json!(cause);
            }
            Some(Ok(effects)) => {
                lines.extend(effects.lines());
                json["figures"] = json!(effects.figures);
                json["warnings"] = json!(effects.warnings);
            }
        }
        Reply::new(lines.join("\n"), json)
    }

    fn count(&self) -> String {
        match self.rules.len() {
            0 => "no rule".to_owned(),
            1 => "1 rule".to_owned(),
            count => format!("{count} rules"),
        }
    }

    fn summary(&self, heading: String, of_settings: &str) -> Vec<String> {
        let lists = [
            ("these need a restart", &self.needs_restart),
            (of_settings, &self.settings),
            ("accounts", &self.accounts),
            ("scripts", &self.scripts),
        ];
        let lists = lists.into_iter().filter(|(_, list)| !list.is_empty());
        [heading]
            .into_iter()
            .chain(lists.map(|(what, list)| format!("{what}: {}", list.join(", "))))
            .collect()
    }

    fn rule_lines(&self) -> impl Iterator<Item = String> {
        self.rules.iter().map(|change| format!("{} {} -> {}", change.key, change.before, change.after))
    }
}
