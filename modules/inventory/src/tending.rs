//! Tending wounds: using the right remedy for each injury in turn, on oneself or on a teammate.

use lambeer_sim::{
    Activity, Actor, ActorId, Countdown, Holder, ItemId, Phase, Progress, Refusal, Setup, Verb, World,
};

use crate::Inventory;
use crate::tuning::{Tending, Use};

const ACTIVITY: &str = "tend_wound";

/// It means something only while the body's activity is tending.
#[derive(Clone, Copy, Default)]
struct Care {
    patient: Option<ActorId>,
    next_remedy: Countdown,
}

pub(crate) fn declare(setup: &mut Setup<Inventory>, rules: &Tending) {
    setup.activity(ACTIVITY, |this, world, carer| {
        this.begin_care(world, carer, this.choose_patient(world, carer)?)
    });
    setup.body_verb(
        Verb::new("tend", "Tend their wounds"),
        rules.reach_m.f32(),
        |this, world, carer, patient| {
            this.remedy(world, carer, patient).map(drop).map_err(|_| "no_such_verb".into())
        },
        Inventory::begin_care,
    );
    setup
        .each_tick(Phase::Act, |this, world| world.actors.active().for_each(|carer| this.tend(world, carer)));
    setup.progress(|this, world, carer| {
        let (patient, work) = care_by(carer)?;
        let whose = if patient == carer.id() { "your wounds" } else { world.actors[patient].name() };
        Some(Progress::new(format!("Tending {whose}"), work.share_of(*this.tuning.tending.seconds)))
    });
}

fn care_by(carer: &Actor) -> Option<(ActorId, Countdown)> {
    carer.activity().filter(|activity| activity.id() == ACTIVITY)?;
    let Care { patient, next_remedy } = *carer.scratch.get()?;
    Some((patient?, next_remedy))
}

impl Inventory {
    /// Returns the carried item to use next. Of those that would cure something, it is the one that does least besides,
    /// so that a medkit is not spent where a bandage will do.
    fn remedy(
        &self,
        world: &World,
        carer: ActorId,
        patient: ActorId,
    ) -> Result<(ItemId, &Use), &'static str> {
        let reach_m = self.tuning.tending.reach_m.f32();
        if patient != carer
            && (!world.are_teammates(carer, patient) || world.reach_body(carer, patient, reach_m).is_err())
        {
            return Err("out_of_reach");
        }
        let body = &world.actors[patient];
        let carried = world.items.held_by(Holder::Actor(carer)).into_iter();
        let usable =
            carried.filter_map(|item| Some((item, self.tuning.uses.get(&world.items[item].kind())?)));
        let helps = |rule: &Use| rule.cures.iter().any(|effect| body.effects.has_named(effect));
        let extras = |rule: &Use| rule.gives.iter().map(|(_, gain)| gain.abs()).sum::<f64>();
        usable
            .filter(|(_, rule)| helps(rule) && !rule.is_cooling(world, body))
            .min_by(|(_, a), (_, b)| extras(a).total_cmp(&extras(b)))
            .ok_or("nothing_to_tend")
    }

    /// A player sees to their own wounds first, and then to the nearest teammate's.
    fn choose_patient(&self, world: &World, carer: ActorId) -> Result<ActorId, Refusal> {
        let distance_m =
            |other: &ActorId| world.actors[*other].position().distance(world.actors[carer].position());
        let everybody = [carer].into_iter().chain(world.teammates(carer));
        let treatable = everybody.filter(|patient| self.remedy(world, carer, *patient).is_ok());
        treatable.min_by(|a, b| distance_m(a).total_cmp(&distance_m(b))).ok_or("nothing_to_tend".into())
    }

    fn begin_care(&self, world: &mut World, carer: ActorId, patient: ActorId) -> Result<(), Refusal> {
        world.begin_activity(carer, Activity::new(ACTIVITY));
        let next_remedy = Countdown::new(*self.tuning.tending.seconds);
        *world.actors[carer].scratch.get_mut() = Care { patient: Some(patient), next_remedy };
        Ok(())
    }

    fn tend(&self, world: &mut World, carer: ActorId) {
        let Some((patient, mut work)) = care_by(&world.actors[carer]) else { return };
        let (item, rule) = match self.remedy(world, carer, patient) {
            Ok(remedy) => remedy,
            Err("nothing_to_tend") => return world.end_activity(carer, "done"),
            Err(reason) => return world.end_activity(carer, reason),
        };
        if work.run(world.work_s(carer)) {
            work.extend(*self.tuning.tending.seconds);
            self.use_up(world, item, rule, patient).unwrap_or_else(|refusal| world.refuse(carer, refusal));
        }
        world.actors[carer].scratch.get_mut::<Care>().next_remedy = work;
    }
}
