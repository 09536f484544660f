//! Work on the spot, such as a ritual. Nothing is used up until it is done.

use lambeer_sim::messages::Pick;
use lambeer_sim::{Activity, Actor, ActorId, Countdown, Name, Progress, Refusal, Setup, Transaction, World};

use crate::Activities;
use crate::tuning::Work;

/// It means something only while the body's activity is work.
#[derive(Default)]
struct Remaining(Countdown);

pub(crate) fn declare(setup: &mut Setup<Activities>) {
    setup.progress(|this, _, body| {
        let work = this.tuning.works.get(body.activity()?.id())?;
        let Remaining(remaining) = body.scratch.get()?;
        Some(Progress::new(&this.entry_of(body)?.labels.doing, remaining.share_of(*work.seconds)))
    });
}

impl Work {
    fn check_needs(&self, body: &Actor) -> Result<(), Refusal> {
        match self.needs.iter().find(|(effect, _)| !body.effects.has_named(effect)) {
            Some((_, sentence)) => Err(Refusal::from("unmet").saying(sentence)),
            None => Ok(()),
        }
    }

    /// Takes the first set of items that the player carries, and gives what the work gives.
    fn trade(&self, items: &mut Transaction, actor: ActorId) -> Result<(), &'static str> {
        let mut sets = self.takes.iter();
        let is_paid = sets.any(|set| {
            let paid = items.attempt(|items| {
                set.iter().try_for_each(|(kind, count)| items.consume(*kind, count.get().into(), actor))
            });
            paid.is_ok()
        });
        if !is_paid && !self.takes.is_empty() {
            return Err("missing_items");
        }
        self.gives.iter().try_for_each(|(kind, count)| items.give(*kind, (*count).into(), actor))
    }

    /// Has a refusal for missing items say which would do.
    fn explain(&self, world: &World, refusal: Refusal) -> Refusal {
        if refusal.reason() != "missing_items" {
            return refusal;
        }
        let label = |kind: &Name| world.items.kinds().get(*kind).map_or("", |kind| &kind.label);
        let sets = self.takes.iter().map(|set| {
            Vec::from_iter(set.iter().map(|(kind, count)| format!("{} ×{count}", label(kind)))).join(" and ")
        });
        refusal.saying(format!("It takes {}.", Vec::from_iter(sets).join(", or ")))
    }
}

impl Activities {
    pub(crate) fn begin_work(
        &self,
        world: &mut World,
        actor: ActorId,
        activity: Activity,
    ) -> Result<(), Refusal> {
        let work = &self.tuning.works[activity.id()];
        work.check_needs(&world.actors[actor])?;
        world.rehearse(|items| work.trade(items, actor)).map_err(|refusal| work.explain(world, refusal))?;
        world.begin_activity(actor, activity);
        *world.actors[actor].scratch.get_mut() = Remaining(Countdown::new(*work.seconds));
        Ok(())
    }

    pub(crate) fn work(&self, world: &mut World, actor: ActorId, name: &str) {
        let work = &self.tuning.works[name];
        let work_s = world.work_s(actor);
        let is_done = world.actors[actor].scratch.get_mut::<Remaining>().0.run(work_s);
        let mut outcome = work.check_needs(&world.actors[actor]);
        if is_done {
            outcome = outcome.and_then(|()| world.transact(name, |items| work.trade(items, actor)));
        }
        match outcome {
            Ok(()) if is_done => {
                work.applies
                    .roll(world, self.dice)
                    .into_iter()
                    .for_each(|effect| world.apply_effect(actor, effect));
                world.end_activity(actor, "done");
            }
            Ok(()) => {}
            Err(refusal) => {
                world.end_activity(actor, "cancelled");
                world.refuse(actor, work.explain(world, refusal).answering::<Pick>());
            }
        }
    }
}
