//! Timed work on guns and magazines. Each step happens whole when its time is up, so breaking off loses nothing.

use lambeer_sim::messages::{Checked, Handle, Handling, Outcome, Work};
use lambeer_sim::{ActorId, Countdown, Holder, ItemId, Place, Progress, Refusal, Setup, Transaction, World};

use crate::Combat;
use crate::attack::{Reason, TOO_MUCH_LITTER};
use crate::gun::{self, CHAMBER, MAGAZINE, ROUNDS};
use crate::reloading::Plan;
use crate::tuning::Time;

/// One piece of work on one item. It is never [`Work::Reload`], which is planned as others.
pub(crate) type Step = (ItemId, Work);

/// What a body's hands are doing.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Task {
    /// What the player asked for.
    order: Step,
    step: Step,
    left: Countdown,
    plan: Plan,
}

impl Task {
    pub(crate) fn gives_way(&self) -> bool {
        matches!(self.step.1, Work::Load(_) | Work::Unload)
    }
}

pub(crate) fn declare(setup: &mut Setup<Combat>) {
    setup.action_alive_or_dead(Combat::handle);
    setup.sends::<Checked>();
    setup.owner_state(|combat, world, actor| Handling {
        item: combat.fighter(world, actor.id()).task.as_ref().map_or(0, |task| task.order.0.0),
    });
    setup.progress(|combat, world, actor| {
        let fighter = combat.fighter(world, actor.id());
        let task = fighter.task.as_ref()?;
        Some(Progress::new(doing(task.step.1), task.left.share_of(*combat.time_of(task.step.1))))
    });
}

/// Returns what a player is said to be doing during a step.
fn doing(work: Work) -> &'static str {
    match work {
        Work::Load(_) | Work::Reload => "Loading",
        Work::Unload => "Unloading",
        Work::Insert(_) => "Inserting the magazine",
        Work::Remove => "Removing the magazine",
        Work::Check => "Checking",
        Work::Charge | Work::ReleaseBolt => "Chambering",
        Work::Attach(_) => "Attaching",
        Work::Detach(_) => "Detaching",
        Work::Repair(_) => "Repairing",
        Work::SwitchMode => "Changing the fire mode",
    }
}

impl Combat {
    fn handle(
        &self,
        world: &mut World,
        actor: ActorId,
        Handle { item, work }: Handle,
    ) -> Result<(), Refusal> {
        self.begin(world, actor, (ItemId(item), work)).map_err(|reason| self.refused(world, actor, reason))
    }

    fn begin(&self, world: &mut World, actor: ActorId, order: Step) -> Result<(), Reason> {
        self.fighter_mut(world, actor).task = Some(self.plan_task(world, actor, order)?);
        self.show(world, actor, Outcome::Reload, Some(world.items[order.0].kind()));
        Ok(())
    }

    /// Returns the task that an order would start, or why it cannot.
    pub(crate) fn plan_task(&self, world: &World, actor: ActorId, order: Step) -> Result<Task, Reason> {
        self.check_able(world, actor)?;
        // Asking again must not throw away the time already spent.
        if self.fighter(world, actor).task.as_ref().is_some_and(|task| task.order == order) {
            return Err("busy");
        }
        let (item, work) = order;
        let (step, plan) = if work == Work::Reload {
            self.check_held(world, actor, item)?;
            let plan = self.plan_reload(world, actor, item);
            (self.next_reload_step(world, actor, item, plan).ok_or("nothing_to_reload")?, plan)
        } else {
            (order, Plan::default())
        };
        self.check_step(world, actor, step)?;
        Ok(Task { order, step, left: Countdown::new(*self.time_of(step.1)), plan })
    }

    pub(crate) fn work(&self, world: &mut World, actor: ActorId) {
        let Some(mut task) =
            self.fighter_mut(world, actor).task.take().filter(|_| self.check_able(world, actor).is_ok())
        else {
            return;
        };
        if task.left.run(world.work_s(actor)) {
            if let Err(reason) =
                self.check_step(world, actor, task.step).and_then(|()| self.finish(world, actor, task.step))
            {
                let refusal = self.refused(world, actor, reason);
                return world.refuse(actor, refusal.answering::<Handle>());
            }
            let next = match task.order {
                (gun, Work::Reload) => self
                    .check_held(world, actor, gun)
                    .ok()
                    .and_then(|()| self.next_reload_step(world, actor, gun, task.plan)),
                (_, Work::Load(_) | Work::Unload) => Some(task.order),
                _ => None,
            };
            let Some(step) = next.filter(|step| self.check_step(world, actor, *step).is_ok()) else { return };
            task.step = step;
            task.left.extend(*self.time_of(step.1));
        }
        self.fighter_mut(world, actor).task = Some(task);
    }

    fn time_of(&self, work: Work) -> Time {
        let time = &self.tuning.handling;
        match work {
            Work::Load(_) | Work::Reload => time.load_s,
            Work::Unload => time.unload_s,
            Work::Insert(_) => time.insert_s,
            Work::Remove => time.remove_s,
            Work::Check => time.check_s,
            Work::Charge => time.charge_s,
            Work::ReleaseBolt => time.release_s,
            Work::Attach(_) | Work::Detach(_) => time.attach_s,
            Work::Repair(_) => time.repair_s,
            Work::SwitchMode => time.mode_s,
        }
    }

    pub(crate) fn check_held(&self, world: &World, actor: ActorId, item: ItemId) -> Result<(), Reason> {
        let is_held = world.items.gear(actor).held().any(|held| held == item);
        match is_held {
            true if self.tuning.firearms.contains_key(&world.items[item].kind()) => Ok(()),
            true => Err("not_a_firearm"),
            false => Err("not_held"),
        }
    }

    /// Returns whether a step is possible. It is asked at the start and again at the end, since items move meanwhile.
    fn check_step(&self, world: &World, actor: ActorId, (item, work): Step) -> Result<(), Reason> {
        let items = &world.items;
        let require = |holds: bool, reason: Reason| holds.then_some(()).ok_or(reason);
        let loose = |id: ItemId| {
            require(items.holder(id) == Some(Holder::Actor(actor)), "not_carried")?;
            require(!items.is_loaded(id), "loaded").map(|()| id)
        };
        loose(item)?;
        if !matches!(work, Work::Load(_) | Work::Unload | Work::Check | Work::Repair(_)) {
            self.check_held(world, actor, item)?;
        }
        match work {
            Work::Load(rounds) => {
                require(gun::takes(items, item, ROUNDS, loose(ItemId(rounds))?), "does_not_fit")?;
                require(items.room_in(item, ROUNDS.into()) > 0, "no_room")
            }
            Work::Unload => require(gun::top(items, gun::inside(item, ROUNDS)).is_some(), "empty"),
            Work::Insert(magazine) => {
                require(gun::takes(items, item, MAGAZINE, loose(ItemId(magazine))?), "does_not_fit")?;
                require(gun::magazine(items, item).is_none(), "occupied")
            }
            Work::Remove => require(gun::magazine(items, item).is_some(), "no_magazine"),
            Work::Check => {
                require(gun::has(items, item, ROUNDS) || gun::has(items, item, CHAMBER), "not_a_firearm")
            }
            Work::ReleaseBolt => require(self.weapon(world, item).bolt_locked, "bolt_closed"),
            Work::Attach(part) => self.mount_for(world, item, loose(ItemId(part))?).map(drop),
            Work::Detach(part) => {
                let part = items.inside(item).find(|id| id.0 == part);
                require(
                    part.is_some_and(|id| self.tuning.attachments.contains_key(&items[id].kind())),
                    "not_attached",
                )
            }
            Work::Repair(with) => self.repair_for(world, item, loose(ItemId(with))?).map(drop),
            Work::Charge | Work::SwitchMode | Work::Reload => Ok(()),
        }
    }

    fn mount_for(&self, world: &World, gun: ItemId, part: ItemId) -> Result<Place, Reason> {
        let items = &world.items;
        let mut mounts = items.kind_of(gun).into_iter().flat_map(|kind| kind.holds.keys());
        let is_attachment = self.tuning.attachments.contains_key(&items[part].kind());
        let mount = mounts
            .find(|mount| is_attachment && gun::takes(items, gun, mount, part))
            .ok_or("does_not_fit")?;
        if items.room_in(gun, *mount) > 0 { Ok(Place::Inside(gun, *mount)) } else { Err("occupied") }
    }

    fn finish(&self, world: &mut World, actor: ActorId, (item, work): Step) -> Result<(), Reason> {
        let items = &world.items;
        let top = gun::top(&world.items, gun::feed(&world.items, item));
        match work {
            Work::Load(rounds) => change(world, actor, |items, _| gun::load_one(items, item, ItemId(rounds))),
            Work::Unload => take_out(world, actor, top),
            Work::Remove => take_out(world, actor, gun::magazine(items, item)),
            Work::Detach(part) => take_out(world, actor, Some(ItemId(part))),
            Work::Insert(magazine) => fit(world, actor, ItemId(magazine), gun::inside(item, MAGAZINE)),
            Work::Attach(part) => fit(world, actor, ItemId(part), self.mount_for(world, item, ItemId(part))?),
            Work::Check => {
                let rounds = items.count_at(gun::feed(items, item));
                let chambered = gun::chambered(items, item).is_some();
                world.send(actor, &Checked { item: item.0, rounds, chambered });
                Ok(())
            }
            Work::Charge | Work::ReleaseBolt => {
                let live = gun::chambered(items, item);
                change(world, actor, |items, ground| {
                    live.map(|round| items.put(round, 1, ground)).transpose()?;
                    gun::chamber_next(items, item).map(drop)
                })?;
                self.edit_weapon(world, item, |weapon| weapon.bolt_locked = false);
                Ok(())
            }
            Work::Repair(with) => {
                let restores = *self.repair_for(world, item, ItemId(with))?.restores;
                change(world, actor, |items, _| items.destroy(ItemId(with), 1))?;
                self.edit_weapon(world, item, |weapon| weapon.worn = (weapon.worn - restores).max(0.0));
                Ok(())
            }
            Work::SwitchMode | Work::Reload => {
                let modes = self.tuning.firearms[&items[item].kind()].modes.len();
                self.edit_weapon(world, item, |weapon| weapon.mode = (weapon.mode + 1) % modes);
                Ok(())
            }
        }
    }
}

/// Runs a transaction that may let something fall at the body's feet.
fn change(
    world: &mut World,
    actor: ActorId,
    change: impl FnOnce(&mut Transaction, Place) -> Result<(), Reason>,
) -> Result<(), Reason> {
    let plain =
        |refusal| if refusal == Refusal::from(TOO_MUCH_LITTER) { TOO_MUCH_LITTER } else { "does_not_fit" };
    world.let_fall(actor, "handling", change).map_err(plain)
}

fn fit(world: &mut World, actor: ActorId, item: ItemId, place: Place) -> Result<(), Reason> {
    change(world, actor, |items, _| items.put(item, 1, place).map(drop))
}

/// Stows one of an item that was loaded or fitted, or lets it fall if there is no room.
fn take_out(world: &mut World, actor: ActorId, item: Option<ItemId>) -> Result<(), Reason> {
    let item = item.ok_or("empty")?;
    change(world, actor, |items, ground| {
        items.attempt(|items| items.stow(item, 1, actor)).or_else(|_| items.put(item, 1, ground).map(drop))
    })
}
