//! What one module answers for all the others, which ask the world and so need not know who answers.

use serde::Serialize;

use super::Setup;
use crate::hooks::{ChatHook, NameKind};
use crate::{Actor, ActorId, Colour, Refusal, ThingId, Vec3, World};

/// A labelled place on one player's map.
#[derive(Clone, Debug, Serialize)]
pub struct Marker {
    label: String,
    /// It is in whole metres, so that it is sent again only when it has really moved.
    position: [i32; 3],
    colour: Colour,
    #[serde(skip_serializing_if = "Option::is_none")]
    body: Option<ActorId>,
}

impl Marker {
    /// Marks a place.
    pub fn new(label: impl Into<String>, position: Vec3, colour: Colour) -> Self {
        Self { label: label.into(), position: position.round().as_ivec3().into(), colour, body: None }
    }

    /// Marks where a player is. A client that has their body in view can mark that instead.
    pub fn on_body(label: impl Into<String>, body: &Actor, colour: Colour) -> Self {
        Self { body: Some(body.id()), ..Self::new(label, body.position(), colour) }
    }
}

/// Answering for the other modules.
impl<M: 'static> Setup<'_, M> {
    /// Answers [`World::rain`]. Of several modules that do, the last one counts.
    pub fn rain(&mut self, intensity: impl Fn(&M, &World) -> f64 + 'static) {
        let module = self.later();
        self.hooks.answers.rain = Some(Box::new(move |world| intensity(&module.get(), world)));
    }

    /// Answers [`World::team_of`]. Of several modules that do, the last one counts.
    pub fn teams(&mut self, team_of: impl Fn(&M, &World, &Actor) -> Option<u64> + 'static) {
        let module = self.later();
        self.hooks.answers.team = Some(Box::new(move |world, actor| team_of(&module.get(), world, actor)));
    }

    /// Puts markers on a player's map, which nobody else is sent. They are read as a
    /// [field of the player](Setup::player_field) is.
    pub fn markers(&mut self, list: impl Fn(&M, &World, &Actor) -> Vec<Marker> + 'static) {
        let module = self.later();
        self.hooks.answers.markers.push(Box::new(move |world, actor| list(&module.get(), world, actor)));
    }

    /// Moves a player's camera to a thing, such as a bird. They are then also sent what is around it, except inside closed
    /// rooms. It is read in every frame, so keep it quick.
    pub fn viewpoint(&mut self, find: impl Fn(&M, &World, &Actor) -> Option<ThingId> + 'static) {
        let module = self.later();
        self.hooks.answers.viewpoints.push(Box::new(move |world, actor| find(&module.get(), world, actor)));
    }

    /// Lets players pick an activity that this module runs. `begin` checks that it can be done, and begins it.
    pub fn activity(
        &mut self,
        id: &str,
        begin: impl Fn(&M, &mut World, ActorId) -> Result<(), Refusal> + 'static,
    ) {
        let module = self.later();
        let begin = move |world: &mut World, actor| {
            world.running = module.1;
            begin(&module.get(), world, actor)
        };
        self.hooks.names.take(NameKind::Activity, id, self.name);
        self.hooks.answers.activities.insert(id.to_owned(), Box::new(begin));
    }

    /// Answers players who say `/name` in chat, alive or dead. `run` gets the rest of the line, and `help` is the
    /// command's line in `/help`, such as `/roll SIDES: Rolls a die.`
    pub fn chat_command(
        &mut self,
        name: &'static str,
        help: &'static str,
        run: impl Fn(&M, &mut World, ActorId, &str) -> Result<(), Refusal> + 'static,
    ) {
        let module = self.later();
        let run = Box::new(move |world: &mut World, actor, text: &str| {
            world.running = module.1;
            run(&module.get(), world, actor, text)
        });
        self.hooks.names.take(NameKind::ChatCommand, name, self.name);
        self.hooks.answers.chat_commands.insert(name, ChatHook { help, run });
    }
}
