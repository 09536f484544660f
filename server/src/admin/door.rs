//! Who gets in.

use lambeer_settings::Settings;
use lambeer_sim::events::Join;
use lambeer_sim::{ActorId, Refusal, World};
use subtle::ConstantTimeEq;

use super::access::{Banned, Lists};

pub(super) struct Door {
    password: Option<String>,
    allow_list_only: bool,
    /// How many places are not reserved for the allow list, if any are.
    public_places: Option<usize>,
    max_per_address: Option<usize>,
}

impl Door {
    pub(super) fn new(settings: &Settings) -> Self {
        let game = &settings.game;
        Self {
            password: game.password.clone(),
            allow_list_only: game.allow_list_only,
            public_places: (game.reserved_slots > 0)
                .then(|| game.max_players.saturating_sub(game.reserved_slots) as usize),
            max_per_address: Some(game.max_per_address as usize).filter(|most| *most > 0),
        }
    }

    pub(super) fn review(&self, lists: &Lists, world: &World, join: &Join) -> Result<(), Refusal> {
        if let Some(ban) = lists.ban_on(join.identity, join.address) {
            return Err(ban.notice().into());
        }
        if self
            .password
            .as_ref()
            .is_some_and(|password| !bool::from(password.as_bytes().ct_eq(join.password.as_bytes())))
        {
            return Err(if join.password.is_empty() {
                "this server needs a password"
            } else {
                "the password is wrong"
            }
            .into());
        }
        if lists.allows(join.identity, &join.name) {
            return Ok(());
        }
        // A player who is taking over their own place does not count against themselves.
        let own = world.actors.by_identity(join.identity);
        let others = || world.actors.active().filter(move |id| Some(*id) != own);
        let is_online = own.is_some_and(|id| world.actors.is_active(id));
        let is_here =
            |id: &ActorId| world.address_of(*id).map(Banned::address) == Some(Banned::address(join.address));
        let is_crowded =
            |most| !own.as_ref().is_some_and(is_here) && others().filter(is_here).count() >= most;
        if self.allow_list_only {
            Err("this server is only for the players on its allow list".into())
        } else if !is_online && self.public_places.is_some_and(|places| others().count() >= places) {
            Err("the server is full; its last places are reserved".into())
        } else if self.max_per_address.is_some_and(is_crowded) {
            Err("too many players are online from your address".into())
        } else {
            Ok(())
        }
    }
}
