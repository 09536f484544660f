//! Working through a queue of jobs: the recipes that a player asks for, or what a camp is made of.

use std::collections::{BTreeSet, VecDeque};

use lambeer_sim::messages::{Craft, QueueCraft, RecipeText};
use lambeer_sim::rules::RuleError;
use lambeer_sim::{
    Activity, Actor, ActorId, Countdown, DryRun, Holder, Name, Offers, Phase, Progress, Refusal, Setup, World,
};

use crate::Crafting;
use crate::tuning::Tuning;

const CRAFT: &str = "craft";

/// Each verb that is offered tries the whole queue out, so it is kept short.
pub(crate) const MAX_JOBS: usize = 8;
const MAX_TIMES: u32 = 100;

/// How many recipes are checked for a player at once. Those whose ingredients they carry come first.
const MAX_OFFERED: usize = 128;

#[derive(Clone)]
enum Job {
    /// A recipe, and how many times to make it.
    Make(String, u32),
    /// Setting down an item of this kind.
    Place(Name),
}

/// What a player is to do. It means something only while their activity is the one that it names.
#[derive(Default)]
struct Queue {
    activity: String,
    jobs: VecDeque<Job>,
    /// The work that is left of the first job, for one time.
    work: Countdown,
}

fn queue_of(body: &Actor) -> Option<&Queue> {
    let activity = body.activity()?;
    body.scratch.get().filter(|queue: &&Queue| queue.activity == activity.id())
}

pub(crate) fn declare(setup: &mut Setup<Crafting>, tuning: &Tuning) -> Result<(), RuleError> {
    setup.effect_while("crafting", |_, _, body| queue_of(body).is_some())?;
    setup.action(Crafting::make_instead);
    setup.action(Crafting::make_next);
    for name in tuning.camps.keys() {
        let camp = name.clone();
        setup.activity(name, move |this, world, actor| this.make_camp(world, actor, &camp));
    }
    setup
        .each_tick(Phase::Act, |this, world| world.actors.active().for_each(|actor| this.work(world, actor)));
    setup.player_offers(Crafting::offer_recipes);
    setup.progress(Crafting::progress);
    Ok(())
}

/// Asking for work.
impl Crafting {
    fn make_instead(
        &self,
        world: &mut World,
        actor: ActorId,
        Craft { recipe }: Craft,
    ) -> Result<(), Refusal> {
        // Asking again must not throw away the time already spent.
        if matches!(crafts_of(&world.actors[actor]).front(), Some(Job::Make(making, _)) if *making == recipe)
        {
            return Err("busy".into());
        }
        self.begin(world, actor, CRAFT, [Job::Make(recipe, 1)].into())
    }

    fn make_next(&self, world: &mut World, actor: ActorId, asked: QueueCraft) -> Result<(), Refusal> {
        let jobs = with_more(&world.actors[actor], &asked)?;
        if crafts_of(&world.actors[actor]).is_empty() {
            return self.begin(world, actor, CRAFT, jobs);
        }
        self.try_out(&mut DryRun::new(world), actor, &jobs)?;
        world.actors[actor].scratch.get_mut::<Queue>().jobs = jobs;
        Ok(())
    }

    /// Each part of a camp is made by the first recipe that can make it, unless the player carries one already.
    fn make_camp(&self, world: &mut World, actor: ActorId, name: &str) -> Result<(), Refusal> {
        let parts = &self.tuning.camps[name].places;
        let mut jobs = VecDeque::new();
        for (index, kind) in parts.iter().enumerate() {
            let so_far = parts[..=index].iter().filter(|other| *other == kind).count();
            if world.items.to_consume(*kind, so_far as u32, actor).is_err() {
                let making =
                    self.tuning.recipes.iter().filter(|(_, recipe)| recipe.outputs.contains_key(kind));
                let mut ways = making.map(|(recipe, _)| Job::Make(recipe.clone(), 1));
                let can_make =
                    |job: &Job| self.try_out(&mut DryRun::new(world), actor, &[job.clone()].into()).is_ok();
                jobs.push_back(ways.clone().find(can_make).or(ways.next()).ok_or("missing_items")?);
            }
            jobs.push_back(Job::Place(*kind));
        }
        self.find_spot_around(world, actor)?;
        self.begin(world, actor, name, jobs)
    }

    fn begin(
        &self,
        world: &mut World,
        actor: ActorId,
        activity: &str,
        jobs: VecDeque<Job>,
    ) -> Result<(), Refusal> {
        self.try_out(&mut DryRun::new(world), actor, &jobs)?;
        world.begin_activity(actor, Activity::new(activity.to_owned()));
        let work = Countdown::new(self.seconds_for(jobs.front()));
        *world.actors[actor].scratch.get_mut() = Queue { activity: activity.to_owned(), jobs, work };
        Ok(())
    }

    /// Says whether a player could do all of these jobs in turn, so that a later one may use what an earlier one makes.
    fn try_out(&self, world: &mut DryRun, actor: ActorId, jobs: &VecDeque<Job>) -> Result<(), Refusal> {
        let recipes =
            jobs.iter().filter_map(|job| if let Job::Make(recipe, _) = job { Some(recipe) } else { None });
        let prepared: Vec<_> =
            recipes.map(|recipe| self.prepare(world, actor, recipe)).collect::<Result<_, _>>()?;
        let mut prepared = prepared.iter();
        world.rehearse(|items| {
            jobs.iter().try_for_each(|job| match job {
                Job::Make(_, times) => prepared.next().expect("each was prepared").make(items, actor, *times),
                Job::Place(kind) => items.consume(*kind, 1, actor),
            })
        })
    }

    fn offer_recipes(&self, world: &mut DryRun, actor: ActorId, offers: &mut Offers) {
        let carried: BTreeSet<_> =
            world.items.held_by(Holder::Actor(actor)).into_iter().map(|id| world.items[id].kind()).collect();
        let (likely, others): (Vec<_>, Vec<_>) = self
            .tuning
            .recipes
            .iter()
            .partition(|(_, recipe)| recipe.inputs.keys().all(|kind| carried.contains(kind)));
        for (name, _) in likely.into_iter().chain(others).take(MAX_OFFERED) {
            let action = QueueCraft { recipe: name.clone(), count: 1 };
            // Trying the recipe alone first is quick, and most fail there.
            let check = self.try_out(world, actor, &[Job::Make(name.clone(), 1)].into()).and_then(|()| {
                let jobs = with_more(&world.actors[actor], &action)?;
                if crafts_of(&world.actors[actor]).is_empty() {
                    Ok(())
                } else {
                    self.try_out(world, actor, &jobs)
                }
            });
            offers.add(&RecipeText::verb(name), "Craft", &action, check);
        }
    }
}

/// Doing it.
impl Crafting {
    fn work(&self, world: &mut World, actor: ActorId) {
        if queue_of(&world.actors[actor]).is_none() {
            return;
        }
        let work_s = world.work_s(actor);
        let queue: &mut Queue = world.actors[actor].scratch.get_mut();
        if !queue.work.run(work_s) {
            return;
        }
        let job = queue.jobs.pop_front();
        if let Some(Job::Make(recipe, times @ 2..)) = &job {
            queue.jobs.push_front(Job::Make(recipe.clone(), times - 1));
        }
        queue.work.extend(self.seconds_for(queue.jobs.front()));
        let is_last = queue.jobs.is_empty();
        let outcome = match job {
            Some(Job::Make(recipe, _)) => self.finish(world, actor, &recipe),
            Some(Job::Place(kind)) => self.place_nearby(world, actor, kind),
            None => Ok(()),
        };
        if is_last || outcome.is_err() {
            world.end_activity(actor, if is_last { "done" } else { "cancelled" });
        }
        outcome.unwrap_or_else(|refusal| world.refuse(actor, refusal.answering::<Craft>()));
    }

    fn seconds_for(&self, job: Option<&Job>) -> f64 {
        match job {
            Some(Job::Make(recipe, _)) => {
                self.tuning.recipes.get(recipe).map_or(0.0, |recipe| *recipe.seconds)
            }
            _ => 0.0,
        }
    }

    fn progress(&self, world: &World, body: &Actor) -> Option<Progress> {
        let Queue { jobs, work, .. } = queue_of(body)?;
        let Job::Make(recipe, _) = jobs.front()? else { return None };
        let made =
            self.tuning.recipes.get(recipe)?.outputs.keys().find_map(|kind| world.items.kinds().get(*kind));
        let mut label = made.map_or("Crafting".to_owned(), |kind| format!("Making: {}", kind.label));
        let times = jobs.iter().map(|job| if let Job::Make(_, times) = job { *times } else { 0 });
        if let more @ 1.. = times.sum::<u32>() - 1 {
            label += &format!(", then {more} more");
        }
        Some(Progress::new(label, work.share_of(self.seconds_for(jobs.front()))))
    }
}

/// Returns the recipes that a player has queued. A camp's jobs are not among them.
fn crafts_of(body: &Actor) -> VecDeque<Job> {
    queue_of(body).filter(|queue| queue.activity == CRAFT).map(|queue| queue.jobs.clone()).unwrap_or_default()
}

/// Returns a player's queue with a request at its end.
fn with_more(body: &Actor, QueueCraft { recipe, count }: &QueueCraft) -> Result<VecDeque<Job>, Refusal> {
    let mut jobs = crafts_of(body);
    let mut times = u32::from(*count);
    if times == 0 {
        return Err("bad_count".into());
    }
    if let Some(Job::Make(_, earlier)) =
        jobs.pop_back_if(|last| matches!(last, Job::Make(last, _) if last == recipe))
    {
        times += earlier;
    }
    jobs.push_back(Job::Make(recipe.clone(), times));
    if jobs.len() > MAX_JOBS || times > MAX_TIMES { Err("queue_full".into()) } else { Ok(jobs) }
}
