//! Decides who may join: bans, the password, the allow list, reserved places and the limits on each address.

use std::cell::RefCell;
use std::collections::HashMap;
use std::net::IpAddr;
use std::time::Duration;

use lambeer_limits::{RateLimiter, network_of};
use lambeer_settings::Settings;
use lambeer_sim::events::{Join, Joined};
use lambeer_sim::{ActorId, Refusal, Setup, World};
use subtle::ConstantTimeEq;

use super::Access;

const MINUTE: Duration = Duration::from_secs(60);
const HOUR: Duration = Duration::from_secs(60 * 60);

pub(super) struct Admission {
    password: Option<String>,
    allow_list_only: bool,
    /// How many places are not reserved for the allow list, if any are.
    public_places: Option<usize>,
    max_per_address: Option<usize>,
    joins: RateLimiter<IpAddr>,
    new_characters: RateLimiter<IpAddr>,
    wrong_passwords: RateLimiter<IpAddr>,
    /// The amounts that those three were made with.
    rates: [u32; 3],
    /// Where each player last joined from in this run.
    addresses: RefCell<HashMap<ActorId, IpAddr>>,
}

impl Admission {
    pub(super) fn new(settings: &Settings) -> Self {
        let game = &settings.game;
        Self {
            password: game.password.clone(),
            allow_list_only: game.allow_list_only,
            public_places: (game.reserved_slots > 0)
                .then(|| game.max_players.saturating_sub(game.reserved_slots) as usize),
            max_per_address: Some(game.max_per_address as usize).filter(|most| *most > 0),
            joins: RateLimiter::new(game.joins_per_minute, MINUTE),
            new_characters: RateLimiter::new(game.new_characters_per_hour, HOUR),
            wrong_passwords: RateLimiter::new(game.wrong_passwords_per_minute, MINUTE),
            rates: [game.joins_per_minute, game.new_characters_per_hour, game.wrong_passwords_per_minute],
            addresses: RefCell::default(),
        }
    }

    /// Takes reloaded settings. What each address has used up is remembered, unless a rate has changed.
    pub(super) fn apply(&mut self, settings: &Settings) {
        let old = std::mem::replace(self, Self::new(settings));
        self.addresses = old.addresses;
        if old.rates == self.rates {
            self.joins = old.joins;
            self.new_characters = old.new_characters;
            self.wrong_passwords = old.wrong_passwords;
        }
    }

    /// Makes every join pass the checks and lists that `find` returns, and counts those that succeed.
    pub(super) fn declare<M: 'static>(
        setup: &mut Setup<M>,
        find: fn(&M) -> (&RefCell<Self>, &RefCell<Access>),
    ) {
        setup.review(move |module, world, join: &mut Join| {
            let (admission, access) = find(module);
            admission.borrow().review(&access.borrow(), world, join)
        });
        setup.on(move |module, world, joined: &Joined| {
            let (admission, access) = find(module);
            let admission = admission.borrow();
            admission.count(world, joined);
            admission
                .addresses
                .borrow_mut()
                .extend(world.address_of(joined.actor).map(|from| (joined.actor, from)));
            let actor = &world.actors[joined.actor];
            let mut access = access.borrow_mut();
            if actor.identity().is_some_and(|identity| access.allowed.bind(actor.name(), identity)) {
                access.save();
            }
        });
    }

    /// Returns where a player last joined from, even if they have left since.
    pub(super) fn last_address(&self, player: ActorId) -> Option<IpAddr> {
        self.addresses.borrow().get(&player).copied()
    }

    pub(super) fn forget_address(&self, player: ActorId) {
        self.addresses.borrow_mut().remove(&player);
    }

    /// Only joins that succeed count, so waiting at a full server uses nothing up.
    fn count(&self, world: &World, joined: &Joined) {
        let address = world.address_of(joined.actor);
        let Some(address) = address.filter(|address| !address.to_canonical().is_loopback()) else { return };
        self.joins.spend(network_of(address), 1, uptime(world));
        if joined.is_new {
            self.new_characters.spend(network_of(address), 1, uptime(world));
        }
    }

    fn check_password(&self, join: &Join, network: IpAddr, now: Duration) -> Result<(), &'static str> {
        let Some(password) = &self.password else { return Ok(()) };
        let given = &join.password;
        if given.is_empty() {
            Err("this server needs a password")
        } else if !join.is_waiting && self.wrong_passwords.is_spent(&network, now) {
            Err("too many wrong passwords from your address; wait a minute (game.wrong_passwords_per_minute)")
        } else if password.as_bytes().ct_eq(given.as_bytes()).into() {
            Ok(())
        } else {
            self.wrong_passwords.spend(network, 1, now);
            Err("the password is wrong")
        }
    }

    fn review(&self, access: &Access, world: &World, join: &mut Join) -> Result<(), Refusal> {
        if let Some(ban) = access.ban_on(Some(join.identity), Some(join.address)) {
            return Err(ban.notice().into());
        }
        let network = network_of(join.address);
        let now = uptime(world);
        self.check_password(join, network, now)?;
        let own = world.actors.by_identity(join.identity);
        let owns_name = own.is_some() && world.actors.by_name(&join.name) == own;
        if !owns_name && access.allowed.keeps_from(join.identity, &join.name) {
            return Err("that name, or one like it, is kept for another player on the allow list".into());
        }
        if access.allowed.allows(join.identity, &join.name) {
            join.is_reserved = true;
            return Ok(());
        }
        join.places = self.public_places.unwrap_or(join.places);
        // A player who is taking over their own place does not count against themselves.
        let others = || world.actors.active().filter(move |id| Some(*id) != own);
        let is_here = |id: &ActorId| world.address_of(*id).map(network_of) == Some(network);
        let is_crowded = |most| {
            !own.as_ref().is_some_and(is_here)
                && others().filter(is_here).count() + join.waiting_at_address >= most
        };
        if self.allow_list_only {
            Err("this server is only for the players on its allow list".into())
        } else if join.is_waiting {
            // It passed the limits on its address as it came, and must not lose its place to what a neighbour does.
            Ok(())
        } else if self.max_per_address.is_some_and(is_crowded) {
            Err("too many players are online from your address".into())
        } else if self.joins.is_spent(&network, now) {
            Err("too many joins from your address; try again soon (game.joins_per_minute)".into())
        } else if own.is_none() && self.new_characters.is_spent(&network, now) {
            Err("too many new characters from your address; try again later (game.new_characters_per_hour)"
                .into())
        } else {
            Ok(())
        }
    }
}

/// Returns the time since the start, counted in frames, because world time can be paused or advanced.
fn uptime(world: &World) -> Duration {
    Duration::from_secs(world.clock().frame().into()) / world.clock().tick_rate()
}

#[cfg(test)]
mod tests;
