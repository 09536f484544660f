//! Asking what some module [answers](crate::Setup::rain) for the others. Each has a plain answer if none does.

use serde_json::{Value, json};

use crate::events::ChatCommand;
use crate::{Actor, ActorId, Refusal, Thing, Vec3, World};

impl World {
    /// Returns how hard it rains under open sky, from 0 to 1.
    pub fn rain(&self) -> f64 {
        self.hooks.answers.rain.as_ref().map_or(0.0, |intensity| intensity(self))
    }

    /// Returns whether rain reaches a place, which it does unless a roof of the map or of a structure is above.
    pub fn is_exposed(&self, position: Vec3) -> bool {
        !self.map.geometry.roofed(position)
    }

    /// Returns the number of a player's team, whether or not they are online.
    pub fn team_of(&self, player: ActorId) -> Option<u64> {
        self.hooks.answers.team.as_ref()?(self, self.actors.get(player)?)
    }

    /// Returns whether two different players are in one team.
    pub fn are_teammates(&self, one: ActorId, other: ActorId) -> bool {
        one != other && self.team_of(one).is_some_and(|team| self.team_of(other) == Some(team))
    }

    /// Returns a player's teammates who are online.
    pub fn teammates(&self, player: ActorId) -> impl Iterator<Item = ActorId> {
        self.team_of(player).into_iter().flat_map(move |team| {
            self.actors.active().filter(move |other| *other != player && self.team_of(*other) == Some(team))
        })
    }

    /// Returns the thing that a player is [looking through](crate::Setup::viewpoint).
    pub(crate) fn viewpoint_of(&self, actor: &Actor) -> Option<&Thing> {
        self.things.get(self.hooks.answers.viewpoints.iter().find_map(|find| find(self, actor))?)
    }

    /// Has the module that runs an [activity](crate::Setup::activity) begin it.
    #[doc(hidden)]
    pub fn pick_activity(&mut self, actor: ActorId, id: &str) -> Option<Result<(), Refusal>> {
        let hooks = self.hooks.clone();
        hooks.answers.activities.get(id).map(|begin| begin(self, actor))
    }

    /// Returns the name of each [declared](crate::Setup::chat_command) chat command, and its line in `/help`.
    #[doc(hidden)]
    pub fn chat_commands(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.hooks.answers.chat_commands.iter().map(|(name, command)| (*name, command.help))
    }

    /// Runs a chat command, if a module has declared it.
    #[doc(hidden)]
    pub fn run_chat_command(&mut self, command: &ChatCommand) -> Option<Result<(), Refusal>> {
        let hooks = self.hooks.clone();
        let declared = hooks.answers.chat_commands.get(command.name.as_str())?;
        Some((declared.run)(self, command.actor, &command.text))
    }

    pub(crate) fn markers_for(&self, actor: &Actor) -> Option<Value> {
        let markers: Vec<_> = self.hooks.answers.markers.iter().flat_map(|list| list(self, actor)).collect();
        (!markers.is_empty()).then(|| json!(markers))
    }
}
