//! The commands for skills.

use lambeer_sim::commands::{Command, Number, Outcome, Reply, Word, rounded};
use lambeer_sim::host::prelude::GivingWay;
use lambeer_sim::rules::suggest;
use lambeer_sim::serde_json::json;
use lambeer_sim::{ActorId, Setup, World};

use crate::Skills;

pub(crate) fn declare(setup: &mut Setup<Skills>) {
    let list = Command::query("skills", "Shows a player's level in each skill.");
    setup.player_command(list.giving_way().even_offline(), (), Skills::list);
    let set = Command::cheat("Skill", "Sets a player's level in one skill.");
    let level = Number("LEVEL", 0.0..=u8::MAX.into());
    setup.player_command(set.giving_way().even_offline(), (Word("NAME"), level), Skills::set);
}

impl Skills {
    fn list(&self, world: &mut World, player: ActorId, (): ()) -> Outcome {
        let row = |id: &String| {
            let progress = self.progress(&world.actors[player], id);
            let level = progress as u8;
            let mut text = format!("{id:<12} level {level}");
            if level < self.tuning.top_level {
                text += &format!(", {}% of the way to the next", (progress.fract() * 100.0).floor());
            }
            Reply::new(text, json!({ "name": id, "level": level, "progress": rounded(progress.fract()) }))
        };
        Ok(Reply::list("skills", self.tuning.skills.keys().map(row)))
    }

    fn set(&self, world: &mut World, player: ActorId, (typed, level): (String, f64)) -> Outcome {
        let skills = self.tuning.skills.keys();
        let Some(skill) = skills.clone().find(|skill| skill.eq_ignore_ascii_case(&typed)) else {
            return Err(format!(
                "there is no skill `{typed}`{}",
                suggest(&typed, skills.map(String::as_str))
            ));
        };
        if level.fract() != 0.0 || level > self.tuning.top_level.into() {
            return Err(format!(
                "LEVEL must be a whole number from 0 to {}, not {level}",
                self.tuning.top_level
            ));
        }
        let before = self.level(&world.actors[player], skill);
        self.set_progress(world, player, skill, level);
        Ok(Reply::changed(skill, before, level as u8))
    }
}
