//! Going down instead of dying while a teammate is near, and being revived by one.
//!
//! The kernel keeps a body that is down alive, and remembers whose kill it will be. This crate is internal to Lambeer:
//! its API may change in any release.

mod reviving;

use std::collections::BTreeMap;
use std::time::Duration;

use lambeer_sim::events::{Acting, ChatCommand, Died, Downed, Dying, Left, Revived};
use lambeer_sim::rules::{Bounded, RuleError, Seconds};
use lambeer_sim::{
    Activity, Actor, ActorId, Counter, Data, Effect, Field, Input, Key, Module, Phase, Refusal, Setup,
    Stance, Stat, Verb, World,
};
use serde::{Deserialize, Serialize};

/// The id of the activity that holds a body that is down, and of the effect that explains it.
const DOWNED: &str = "downed";

/// The type of `downed.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tuning {
    enabled: bool,
    teammate_m: Bounded<0, 100_000>,
    lasts_s: Bounded<1, 3600>,
    again_s: Seconds,
    allowed: Vec<String>,
    allowed_commands: Vec<String>,
    revive: reviving::Rules,
    effects: BTreeMap<String, Effect>,
    refusals: BTreeMap<String, String>,
}

/// The world time at which a player last went down in this life. It is saved, so that leaving earns no second chance.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Fell(Option<Duration>);

impl Data for Fell {
    const NAME: &'static str = "downed.fell";
}

/// The module that downs players, and lets their teammates revive them.
pub struct Downing {
    tuning: Tuning,
    fell: Key<Fell>,
    falls: Counter,
    revives: Counter,
}

impl Module for Downing {
    const NAME: &'static str = "downed";

    fn build(setup: &mut Setup<Self>) -> Result<Self, RuleError> {
        let tuning: Tuning = setup.rules(lambeer_configs::rules::DOWNED)?;
        setup.effects(&tuning.effects)?;
        setup.effect_while(DOWNED, |_, _, body| body.is_downed())?;
        setup.refusals(&tuning.refusals);

        setup.review(Self::catch);
        setup.on(Self::go_down);
        setup.on(Self::get_up);
        setup.each_tick(Phase::Steer, Self::crawl);
        setup.on(|this, world, died: &Died| world.actors[died.actor].data.remove(this.fell));
        setup.on(|_, world, left: &Left| _ = give_up(world, left.actor));
        setup.player_verb(
            Verb::new("give_up", "Give up"),
            |_, world, actor| world.actors[actor].is_downed().then_some(()).ok_or("no_such_verb".into()),
            |_, world, actor| give_up(world, actor),
        );

        tuning.allowed.iter().for_each(|action| setup.expect_action("allowed", action));
        setup.review(|this, world, acting: &mut Acting| {
            hold_back(&world.actors[acting.actor], &this.tuning.allowed, &acting.action)
        });
        // A script's command could otherwise carry a player, and their loot, out of a fight that they have lost.
        setup.review(|this, world, command: &mut ChatCommand| {
            hold_back(&world.actors[command.actor], &this.tuning.allowed_commands, &command.name)
        });

        setup.body_field(Field::new("downed", "down"), |_, _, body| body.is_downed().then_some(true));
        setup.player_field(Field::new("downed_s", "Down: {} s left"), |this, world, body| {
            body.is_downed().then(|| this.time_left(world, body).as_secs_f64().ceil() as u64)
        });
        reviving::declare(setup, &tuning.revive);
        Ok(Self {
            tuning,
            fell: setup.data(),
            falls: setup.counter("falls", "Times that a player has gone down."),
            revives: setup.counter("revives", "Times that a player who was down has been revived."),
        })
    }
}

impl Downing {
    /// The body that a player has left behind is never downed: nobody is there to be revived.
    fn catch(&self, world: &World, dying: &mut Dying) -> Result<(), Refusal> {
        let body = &world.actors[dying.actor];
        let Fell(fell_at) = *body.data.get(self.fell);
        let is_too_soon = fell_at.is_some_and(|at| world.clock().now() < at + self.tuning.again_s.duration());
        let could_help = |teammate: ActorId| {
            let teammate = &world.actors[teammate];
            teammate.stat(Stat::Health) > 0.0
                && teammate.position().distance(body.position()) <= self.tuning.teammate_m.f32()
        };
        dying.is_downed |= self.tuning.enabled
            && !is_too_soon
            && world.actors.is_active(dying.actor)
            && world.teammates(dying.actor).any(could_help);
        Ok(())
    }

    fn go_down(&self, world: &mut World, &Downed { actor, .. }: &Downed) {
        let now = world.clock().now();
        *world.actors[actor].data.get_mut(self.fell) = Fell(Some(now));
        world.actors[actor].open(None);
        world.begin_activity(actor, Activity::new(DOWNED).firm());
        world.count(self.falls, 1);
        let text = format!("{} is down.", world.actors[actor].name());
        for teammate in world.teammates(actor).collect::<Vec<_>>() {
            world.tell(teammate, &text);
        }
    }

    fn get_up(&self, world: &mut World, &Revived { actor, .. }: &Revived) {
        if world.actors[actor].activity_id() == DOWNED {
            world.end_activity(actor, "done");
        }
        world.count(self.revives, 1);
    }

    fn crawl(&self, world: &mut World) {
        for actor in world.actors.active() {
            if !world.actors[actor].is_downed() {
                continue;
            }
            if self.time_left(world, &world.actors[actor]).is_zero() {
                world.kill(actor, DOWNED);
                continue;
            }
            // An admin or a script may have begun some other activity.
            if world.actors[actor].activity_id() != DOWNED {
                world.begin_activity(actor, Activity::new(DOWNED).firm());
            }
            let Input { forward, right, yaw, pitch, .. } = world.actors[actor].controls().input;
            let crawling = Input { forward, right, yaw, pitch, stance: Stance::Prone, ..Input::default() };
            world.actors[actor].steer(Some(crawling));
        }
    }

    fn time_left(&self, world: &World, body: &Actor) -> Duration {
        let Fell(fell_at) = *body.data.get(self.fell);
        (fell_at.unwrap_or_default() + self.tuning.lasts_s.duration()).saturating_sub(world.clock().now())
    }
}

fn give_up(world: &mut World, actor: ActorId) -> Result<(), Refusal> {
    if world.actors[actor].is_downed() {
        world.kill(actor, DOWNED);
    }
    Ok(())
}

/// Refuses a player who is down whatever is not on a list.
fn hold_back(body: &Actor, allowed: &[String], name: &str) -> Result<(), Refusal> {
    // One who has given up is no longer down, but has the activity until they die at the end of the frame.
    let is_held = body.is_downed() || body.activity_id() == DOWNED;
    if is_held && allowed.iter().all(|other| other.trim_start_matches('/') != name) {
        Err("downed".into())
    } else {
        Ok(())
    }
}
