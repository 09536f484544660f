//! Picking an activity, and telling its owner when one starts and ends.

use lambeer_sim::events::{Acted, ActivityBegan, ActivityEnded, Reloaded};
use lambeer_sim::messages::{self, ActivityChange, ActivityText, Pick, Turn};
use lambeer_sim::{Activity, ActorId, Refusal, Setup, World};

use crate::Activities;
use crate::navigation::Destination;
use crate::tuning::{Does, Entry};

pub(crate) fn declare(setup: &mut Setup<Activities>) {
    setup.rule_state(Activities::manifest);
    setup.sends::<ActivityChange>();
    setup.action(|this, world, actor, Pick { id, to }| {
        this.pick(world, actor, &id, to.map(Destination::from))
    });
    setup.on(|this, world, ActivityBegan { actor, activity, .. }: &ActivityBegan| {
        let does = this.tuning.activities.get(activity.id()).map(|entry| entry.does);
        world.actors[*actor].scratch.get_mut::<Began>().0 = does.filter(|does| *does != Does::Elsewhere);
        this.tell(world, *actor, activity.id(), "");
    });
    setup.on(|this, world, ended: &ActivityEnded| {
        this.tell(world, ended.actor, ended.activity.id(), ended.reason)
    });
    setup.on(Activities::break_off);
    setup.on(Activities::drop_the_unknown);
}

/// What a body's latest activity did when it began, if this module runs it. A reload may change that.
#[derive(Default)]
struct Began(Option<Does>);

impl Entry {
    /// Returns whether it can be had during the `present` activity.
    pub(crate) fn check_available(&self, present: &str) -> Result<(), Refusal> {
        if self.unavailable_during.iter().any(|other| other == present) {
            Err("unavailable".into())
        } else {
            Ok(())
        }
    }
}

impl Activities {
    /// A refusal leaves the body doing what it was.
    pub(crate) fn pick(
        &self,
        world: &mut World,
        actor: ActorId,
        id: &str,
        to: Option<Destination>,
    ) -> Result<(), Refusal> {
        let (id, entry) = self.tuning.activities.get_key_value(id).ok_or("no_such_activity")?;
        let present = world.actors[actor].activity_id();
        entry.check_available(present)?;
        let is_new_trip =
            entry.does == Does::Travel && to.is_some_and(|to| Some(to) != self.destination(world, actor));
        if entry.does == Does::Idle || (present == id && !is_new_trip) {
            world.end_activity(actor, "cancelled");
            return Ok(());
        }
        let activity = Activity::new(id.clone());
        match entry.does {
            Does::Travel => self.set_out(world, actor, activity, to.ok_or("no_destination")?)?,
            Does::Search => self.begin_search(world, actor, activity)?,
            Does::Track => self.begin_tracking(world, actor, activity)?,
            Does::Work => self.begin_work(world, actor, activity)?,
            Does::Stay => world.begin_activity(actor, activity),
            Does::Scout => self.possess(world, actor, activity, None)?,
            Does::Inspect => {
                self.toggle_inspecting(world, actor);
                return Ok(());
            }
            Does::Idle | Does::Elsewhere => world.pick_activity(actor, id).ok_or("not_pickable")??,
        }
        Ok(())
    }

    /// Tells of a start, when there is no `reason`, or else of an end.
    pub(crate) fn tell(&self, world: &mut World, actor: ActorId, id: &str, reason: &str) {
        let labels = self.tuning.activities.get(id).map(|entry| &entry.labels);
        let (turn, label) = match reason {
            "" => (Turn::Started, labels.map(|labels| &labels.doing)),
            "switched" => (Turn::Switched, labels.map(|labels| &labels.cancelled)),
            "done" => (Turn::Completed, labels.map(|labels| &labels.completed)),
            _ => (Turn::Cancelled, labels.map(|labels| &labels.cancelled)),
        };
        let label = label.map_or(id, String::as_str).to_owned();
        world.send(actor, &ActivityChange { id: id.to_owned(), turn, label, reason: reason.to_owned() });
    }

    fn break_off(&self, world: &mut World, acted: &Acted) {
        let is_ours =
            self.entry_of(&world.actors[acted.actor]).is_some_and(|entry| entry.does != Does::Elsewhere);
        if is_ours && self.tuning.ended_by.iter().any(|action| action == acted.action) {
            world.end_activity(acted.actor, "acted");
        }
    }

    fn drop_the_unknown(&self, world: &mut World, _: &Reloaded) {
        for id in world.actors.active() {
            let actor = &world.actors[id];
            let did = actor.scratch.get::<Began>().and_then(|began| began.0);
            if did.is_some() && did != self.entry_of(actor).map(|entry| entry.does) {
                world.end_activity(id, "rules_changed");
            }
        }
    }

    fn manifest(&self, _: &World) -> messages::Activities {
        let texts = self.tuning.activities.iter().map(|(id, entry)| ActivityText {
            id: id.clone(),
            label: entry.labels.name.clone(),
            doing: entry.labels.doing.clone(),
            in_panel: entry.in_panel,
            exclusive: entry.exclusive,
            travels: entry.does == Does::Travel,
            unavailable_during: entry.unavailable_during.clone(),
        });
        messages::Activities {
            activities: texts.collect(),
            layers: self.layers().map(String::from).collect(),
        }
    }
}
