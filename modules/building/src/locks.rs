//! Code locks. A code is saved with its lock, and no client, reply or entry of the history ever holds it.

use std::time::Duration;

use lambeer_sim::events::{Access, Intent, ThingHit};
use lambeer_sim::history::Entry;
use lambeer_sim::messages::{EnterCode, Manage, Management, SetCode};
use lambeer_sim::structures::PieceId;
use lambeer_sim::{ActorId, Data, Field, Offers, Refusal, Setup, ThingId, World};
use serde::{Deserialize, Serialize};

use crate::{Building, words};

/// The kind of item that a lock is until it is fitted.
pub(crate) const LOCK: &str = "CodeLock";

/// The most players that a lock remembers. Past it, it forgets the earliest but for whoever set the code.
const MAX_REMEMBERED: usize = 128;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lock {
    /// There is none while the thing has no lock.
    code: Option<u16>,
    remembered: Vec<ActorId>,
    /// When each of the latest wrong codes was tried. The limit is the lock's, so fresh keys gain a guesser nothing.
    wrong_at: Vec<Duration>,
    takes_none_until: Duration,
}

impl Data for Lock {
    const NAME: &'static str = "building.lock";
}

pub(crate) fn declare(setup: &mut Setup<Building>, also_fit: &[String]) {
    for kind in also_fit {
        setup.expect_thing_kind("locks.also_fit", kind);
        setup.thing_offers(kind, |this, world, actor, thing, offers| {
            this.offer_lock(world, actor, thing, offers)
        });
    }
    setup.expect_item("locks", LOCK.into());
    setup.action(Building::enter_code);
    setup.action(Building::set_code);
    setup.review(|this, world, access: &mut Access| match access.thing {
        Some(thing) if this.keeps_out(world, thing, access.actor, access.intent) => Err("locked".into()),
        _ => Ok(()),
    });
    // Wrecking a locked vehicle for its cargo is as much a raid as breaking a box.
    setup.review(|this, world, hit: &mut ThingHit| {
        let is_raid = this.keeps_out(world, hit.thing, hit.attacker, Intent::Interact);
        if is_raid && !this.tuning.raids { Err("no_raids".into()) } else { Ok(()) }
    });
    setup.thing_field(Field::new("has_lock", "locked"), |this, world, thing| {
        this.has_lock(world, thing.id()).then_some(true)
    });
}

fn read_code(text: &str) -> Result<u16, Refusal> {
    let is_sound = text.len() == 4 && text.bytes().all(|digit| digit.is_ascii_digit());
    text.parse().ok().filter(|_| is_sound).ok_or("bad_code".into())
}

impl Building {
    pub(crate) fn has_lock(&self, world: &World, thing: ThingId) -> bool {
        world.things.get(thing).is_some_and(|thing| thing.data.get(self.lock).code.is_some())
    }

    /// Whoever was in a vehicle when it was locked can still interact with it, which is how they get out.
    fn keeps_out(&self, world: &World, thing: ThingId, player: ActorId, intent: Intent) -> bool {
        let is_inside = || world.actors[player].activity().is_some_and(|doing| doing.thing() == Some(thing));
        self.has_lock(world, thing)
            && !self.opens_for(world, thing, player)
            && !(intent == Intent::Interact && is_inside())
    }

    pub(crate) fn remembers(&self, world: &World, thing: ThingId, player: ActorId) -> bool {
        world.things.get(thing).is_some_and(|thing| thing.data.get(self.lock).remembered.contains(&player))
    }

    /// Returns whether a lock remembers a player, or they are a teammate of whoever set its code. Only the first can
    /// change it, so a teammate who leaves keeps nothing.
    pub(crate) fn opens_for(&self, world: &World, thing: ThingId, player: ActorId) -> bool {
        let setter = || world.things.get(thing)?.data.get(self.lock).remembered.first().copied();
        self.remembers(world, thing, player)
            || (self.tuning.locks.shared
                && setter().is_some_and(|setter| world.are_teammates(setter, player)))
    }

    /// A thing with no lock needs none.
    pub(crate) fn check_knows_code(
        &self,
        world: &World,
        thing: ThingId,
        player: ActorId,
    ) -> Result<(), Refusal> {
        if !self.has_lock(world, thing) || self.remembers(world, thing, player) {
            Ok(())
        } else {
            Err("locked".into())
        }
    }

    /// The two verbs that take a code are offered without one. A front end asks the player for it.
    pub(crate) fn offer_lock(&self, world: &World, actor: ActorId, thing: ThingId, offers: &mut Offers) {
        let set = SetCode { thing: thing.0, code: String::new() };
        if !self.has_lock(world, thing) {
            offers.add("set_code", "Fit a code lock", &set, self.check_may_set(world, actor, thing));
        } else if self.remembers(world, thing, actor) {
            offers.add("set_code", "Change the code", &set, Ok(()));
            offers.add(
                "remove_lock",
                "Take the lock off",
                &Manage { thing: thing.0, how: Management::RemoveLock },
                Ok(()),
            );
        } else {
            let enter = EnterCode { thing: thing.0, code: String::new() };
            // It is the obvious thing to do only for somebody whom the lock stops.
            let is_stopped = self.keeps_out(world, thing, actor, Intent::Interact);
            let add = if is_stopped { Offers::add_default } else { Offers::add };
            add(offers, "enter_code", "Enter the code", &enter, self.check_takes_codes(world, thing));
        }
    }

    fn enter_code(
        &self,
        world: &mut World,
        actor: ActorId,
        EnterCode { thing, code }: EnterCode,
    ) -> Result<(), Refusal> {
        let thing = ThingId(thing);
        self.reach_lockable(world, actor, thing)?;
        world.turn_to(actor, world.things[thing].position());
        let right = world.things[thing].data.get(self.lock).code.ok_or("no_lock")?;
        let code = read_code(&code)?;
        if self.remembers(world, thing, actor) && code == right {
            return Ok(());
        }
        self.check_takes_codes(world, thing)?;
        let now = world.clock().now();
        let rules = &self.tuning.locks;
        let lock = self.lock_mut(world, thing);
        if code == right {
            if lock.remembered.len() == MAX_REMEMBERED {
                lock.remembered.remove(1);
            }
            lock.remembered.push(actor);
            self.record_code(world, actor, "gave the right code at", thing, "");
            world.tell(actor, "The lock accepts the code, and will remember you.");
            return Ok(());
        }
        lock.wrong_at.retain(|at| now < *at + rules.within_s.duration());
        lock.wrong_at.push(now);
        let is_the_last = lock.wrong_at.len() as f64 >= *rules.tries;
        if is_the_last {
            lock.wrong_at.clear();
            lock.takes_none_until = now + rules.wait_s.duration();
        }
        let ending = if is_the_last { ", which takes no more for a while" } else { "" };
        self.record_code(world, actor, "tried a wrong code at", thing, ending);
        Err("wrong_code".into())
    }

    fn set_code(
        &self,
        world: &mut World,
        actor: ActorId,
        SetCode { thing, code }: SetCode,
    ) -> Result<(), Refusal> {
        let thing = ThingId(thing);
        self.reach_lockable(world, actor, thing)?;
        world.turn_to(actor, world.access(actor, thing, Intent::Interact)?.position());
        let code = read_code(&code)?;
        let is_new = !self.has_lock(world, thing);
        if is_new {
            self.check_may_set(world, actor, thing)?;
            world.transact("lock", |items| items.consume(LOCK.into(), 1, actor))?;
        } else {
            self.check_knows_code(world, thing, actor)?;
            crate::fixtures::keep_pace(world, actor)?;
        }
        let lock = self.lock_mut(world, thing);
        lock.code = Some(code);
        lock.remembered = vec![actor];
        let did = if is_new { "fitted a lock to" } else { "changed the code of" };
        self.record_code(world, actor, did, thing, "");
        // A fixture stays its builder's. Anything else is known to admins as the property of whoever locked it.
        if self.piece_of(world, thing).is_none() {
            world.set_owner(thing, actor);
        }
        let kind = world.things[thing].kind().replace('_', " ");
        world
            .tell(actor, &format!("The code of the {kind} is set. Its lock remembers you, and nobody else."));
        Ok(())
    }

    pub(crate) fn remove_lock(
        &self,
        world: &mut World,
        actor: ActorId,
        thing: ThingId,
    ) -> Result<(), Refusal> {
        self.reach_lockable(world, actor, thing)?;
        world.access(actor, thing, Intent::Interact)?.data.get(self.lock).code.ok_or("no_lock")?;
        self.check_knows_code(world, thing, actor)?;
        crate::fixtures::keep_pace(world, actor)?;
        world.transact("lock", |items| items.give(LOCK.into(), 1, actor))?;
        *self.lock_mut(world, thing) = Lock::default();
        self.record_code(world, actor, "took the lock off", thing, "");
        Ok(())
    }

    /// Says whether a thing is in a player's reach and can have a lock, whether or not they may use it.
    fn reach_lockable(&self, world: &World, actor: ActorId, thing: ThingId) -> Result<(), Refusal> {
        let kind = world.reach_to_use(actor, thing)?.kind();
        let is_listed = self.tuning.locks.also_fit.iter().any(|other| other == kind);
        if is_listed || self.piece_of(world, thing).is_some() { Ok(()) } else { Err("no_such_verb".into()) }
    }

    fn record_code(&self, world: &mut World, actor: ActorId, did: &str, thing: ThingId, ending: &str) {
        let entry = match self.piece_of(world, thing) {
            Some(piece) => words::entry(world, "code", actor, did, piece, ending),
            None => {
                let locked = &world.things[thing];
                let text = format!("{} {did} {} {thing}{ending}", world.name_of(actor), locked.kind());
                let entry = Entry::new("code", text).player(actor).other(world.owner_of(thing));
                entry.at(locked.position()).with("what", did).with("thing", thing.0)
            }
        };
        world.record(entry);
    }

    /// Returns the piece of a fixture that is in a player's reach, whether or not they may use it.
    pub(crate) fn reach_fixture(
        &self,
        world: &World,
        actor: ActorId,
        thing: ThingId,
    ) -> Result<PieceId, Refusal> {
        world.reach_to_use(actor, thing)?;
        self.piece_of(world, thing).ok_or("no_such_verb".into())
    }

    fn check_may_set(&self, world: &World, actor: ActorId, thing: ThingId) -> Result<(), Refusal> {
        world.attempt(&mut Access::to_build(actor, world.things[thing].position()))?;
        world.items.to_consume(LOCK.into(), 1, actor).map(drop).map_err(|_| "needs_lock".into())
    }

    fn check_takes_codes(&self, world: &World, thing: ThingId) -> Result<(), Refusal> {
        let left =
            world.things[thing].data.get(self.lock).takes_none_until.saturating_sub(world.clock().now());
        if left.is_zero() {
            return Ok(());
        }
        let minutes = (left.as_secs_f64() / 60.0).ceil();
        Err(Refusal::from("locked_out")
            .saying(format!("The lock has had too many wrong codes. Try again in {minutes} min.")))
    }

    fn lock_mut<'a>(&self, world: &'a mut World, thing: ThingId) -> &'a mut Lock {
        world.things.edit(thing).expect("it is in reach").data.get_mut(self.lock)
    }
}
