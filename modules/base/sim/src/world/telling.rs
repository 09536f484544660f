//! Sending messages and lines of chat to clients, and closing their connections.

use lambeer_wire::messages::Chat;
use lambeer_wire::{Core, framing};

use super::{Outgoing, World};
use crate::history::Entry;
use crate::{ActorId, Message};

impl World {
    /// Sends a [declared](crate::Setup::sends) message to one player, reliably.
    pub fn send<M: Message>(&mut self, to: ActorId, message: &M) {
        let mut bytes = Vec::new();
        framing::write(self.kind_of::<M>(), message, &mut bytes);
        self.outbox.push(Outgoing::Send(Some(to), bytes));
    }

    pub(super) fn kind_of<M: Message>(&self) -> u16 {
        self.hooks.kinds.number(M::NAME).unwrap_or_else(|| panic!("{} was not declared", M::NAME))
    }

    /// Shows a line from the server to one player.
    pub fn tell(&mut self, actor: ActorId, text: &str) {
        self.post(Some(actor), &Chat { from: String::new(), text: text.to_owned() });
    }

    /// Shows a line from the server to every player.
    pub fn say(&mut self, text: &str) {
        self.post(None, &Chat { from: String::new(), text: text.to_owned() });
    }

    /// Shows a player's line to every player.
    pub fn chat(&mut self, from: ActorId, text: &str) {
        let said = format!("{} said: {text}", self.name_of(from));
        self.record(Entry::new("chat", said).player(from).with("message", text));
        let from = self.actors[from].name().to_owned();
        tracing::info!(from, text, "chat");
        self.post(None, &Chat { from, text: text.to_owned() });
    }

    /// Shows a player's line to them and their teammates. It comes from `@team` and their name, which no name can be.
    #[doc(hidden)]
    pub fn chat_to_team(&mut self, from: ActorId, text: &str) {
        let said = format!("{} said to their team: {text}", self.name_of(from));
        self.record(Entry::new("team_chat", said).player(from).with("message", text));
        let line = Chat { from: format!("@team {}", self.actors[from].name()), text: text.to_owned() };
        for listener in self.teammates(from).chain([from]).collect::<Vec<_>>() {
            self.post(Some(listener), &line);
        }
    }

    /// Disconnects a player, who is told why.
    pub fn kick(&mut self, actor: ActorId, reason: &str) {
        self.outbox.push(Outgoing::Kick(actor, reason.to_owned()));
    }

    pub(super) fn post(&mut self, to: Option<ActorId>, message: &impl Core) {
        let mut bytes = Vec::new();
        message.write(&mut bytes);
        self.outbox.push(Outgoing::Send(to, bytes));
    }
}
