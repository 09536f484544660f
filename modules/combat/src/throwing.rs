//! Thrown props. In the air a prop is the same item, lying in a thing that moves.

use lambeer_sim::events::{Litter, Noise};
use lambeer_sim::messages::{Hand, Outcome};
use lambeer_sim::motion::Sighting;
use lambeer_sim::{ActorId, Data, Input, Place, ThingId, Vec3, World};
use serde::{Deserialize, Serialize};

use crate::attack::{Reason, TOO_MUCH_LITTER};
use crate::damage::{Blow, DamageSource};
use crate::hands::Held;
use crate::log::Attempt;
use crate::rewind::{self, View};
use crate::{Combat, bullets};

/// The kind of thing that a prop flies in. Nobody can reach one.
pub(crate) const THROWN: &str = "thrown";

/// A throw is aimed at what the crosshair is on, or at a point this far along it.
const AIM_M: f32 = 30.0;

/// Saved, so that a prop that is in the air at a restart still comes down.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Flight {
    thrower: Option<ActorId>,
    velocity: Vec3,
    lag_frames: f64,
    flown_m: f32,
}

impl Data for Flight {
    const NAME: &'static str = "combat.flight";
}

impl Combat {
    pub(crate) fn throw(
        &self,
        world: &mut World,
        actor: ActorId,
        hand: Hand,
        view: &View,
    ) -> Result<(), Reason> {
        let Held::Melee(item, row) = self.held(world, actor, hand) else { return Err("not_throwable") };
        let kind = world.items[item].kind();
        let now = world.clock().now();
        let throw = self.tuning.throwing.props.get(&kind).ok_or("not_throwable")?;
        if self.fighter(world, actor).ready_at.iter().any(|at| now < *at) {
            return Err("too_fast");
        }
        self.check_sound(world, item)?;
        // It is asked now, since nothing can stop a prop from landing.
        world.attempt(&mut Litter::new(actor, None)).map_err(|_| TOO_MUCH_LITTER)?;
        world.exert(actor, *row.stamina).then_some(()).ok_or("exhausted")?;

        let line = rewind::line_from_body(world, actor, view, rewind::crosshair(world, actor, view), AIM_M);
        let thing = world.spawn(THROWN, line.origin, view.look.yaw_degrees());
        let thrown = world.transact("throw", |items| items.put(item, 1, Place::Thing(thing)));
        thrown.expect("anything may leave a hand for a thing");
        let velocity = line.direction * throw.m_per_s.f32();
        let flight = Flight { thrower: Some(actor), velocity, lag_frames: view.lag_frames, flown_m: 0.0 };
        *world.things.edit(thing).expect("it was just made").data.get_mut(self.flight) = flight;
        // Both hands, or a prop thrown at arm's length could be caught up and thrown again with the other.
        self.fighter_mut(world, actor).ready_at =
            [now + row.windup_s.duration() + row.recovery_s.duration(); 2];
        self.show(world, actor, Outcome::Throw, Some(kind));
        self.log_attack(world, Attempt::Throw, actor, Some(kind), view);
        Ok(())
    }

    pub(crate) fn fly_props(&self, world: &mut World) {
        for thing in world.things.ids_of_kind(THROWN).collect::<Vec<_>>() {
            if let Some(end) = self.fly_prop(world, thing) {
                let thrower = world.things[thing].data.get(self.flight).thrower;
                for item in world.items.at(Place::Thing(thing)).to_vec() {
                    let landed = world.on_ground(end, "landing", |items, ground| {
                        items.put(item, items[item].count(), ground)
                    });
                    let pile = landed.expect("anything may lie on the ground");
                    if let Some(thrower) = thrower {
                        world.emit(Litter::new(thrower, Some(pile)));
                    }
                }
                world.remove_thing(thing, "landing");
            }
        }
    }

    /// Returns where the flight ends, once it does.
    fn fly_prop(&self, world: &mut World, thing: ThingId) -> Option<Vec3> {
        let rule = &self.tuning.throwing;
        let map = world.map().clone();
        let position = world.things[thing].position();
        let mut flight = world.things[thing].data.get(self.flight).into_owned();
        let (Some(attacker), Some(&item)) = (flight.thrower, world.items.at(Place::Thing(thing)).first())
        else {
            return Some(position);
        };
        let (line, step_m) = bullets::arc(
            position,
            &mut flight.velocity,
            rule.gravity_m_per_s2.f32(),
            world.clock().dt_s() as f32,
        );
        let sighting = rewind::trace(world, attacker, flight.lag_frames, line, step_m, rule.radius_m.f32());
        let Some(distance_m) = sighting.distance_m() else {
            flight.flown_m += step_m;
            world.things.move_to(thing, line.at(step_m));
            *world.things.edit(thing)?.data.get_mut(self.flight) = flight;
            return (!map.geometry.contains(line.at(step_m))).then_some(position);
        };
        let kind = world.items[item].kind();
        let mut dealt = 0.0;
        let mut struck = None;
        if let (Sighting::Body(victim, contact), Some(throw)) = (sighting, rule.props.get(&kind))
            && map.geometry.in_sight(position, contact.center)
        {
            let view = View {
                look: Input::default(),
                claimed: 0.0,
                lag_frames: flight.lag_frames,
                is_clamped: false,
                camera: None,
            };
            struck = Some(victim);
            let weapon = Some(kind);
            let damage = *throw.damage;
            let range_m = flight.flown_m + distance_m;
            dealt = self.land(
                world,
                &Blow {
                    attacker,
                    victim,
                    source: DamageSource::Prop,
                    weapon,
                    contact,
                    is_melee: false,
                    applies: std::slice::from_ref(&self.tuning.melee[&kind].applies),
                    damage,
                    range_m,
                    view,
                },
            );
            world.stain(item, dealt * *self.tuning.damage.blood, 0.0);
            self.wear(world, attacker, item, *self.tuning.melee[&kind].wear);
        }
        self.show_impact(world, attacker, line.at(distance_m), struck, dealt > 0.0);
        // Short of the surface, so that it falls on the near side of a wall.
        let end = line.at((distance_m - rule.radius_m.f32()).max(0.0));
        let noise_m =
            rule.props.get(&kind).and_then(|throw| throw.noise_m).unwrap_or(self.tuning.noise_m.impact);
        world.emit(Noise::new(end, noise_m.f32(), "throw").announced());
        Some(end)
    }
}
