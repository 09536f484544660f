//! Fighting. A bot aims only at its own interpolated view of others, as a player's screen would show them.

use std::time::{Duration, Instant};

use lambeer_client::messages::{
    Armoury, Attack, Destination, Hand, Handle, Handling, ItemView, MoveItem, Strike, WeaponState,
    WeaponText, Work,
};
use lambeer_client::{Aim, BodyPart, EntityId, Gait, Hitboxes, Input, Sighting, Stance, Vec3};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::cheat::FAKED_FRAMES;
use super::context::Context;
use super::human::HumanAim;
use super::loadout::{BLADES, GUNS, PROPS};
use super::squad;
use crate::behaviour::{Behaviour, Cheat};
use crate::checks::Checks;
use crate::kit::KitItem;
use crate::scenario::Group;

/// How far away a bot picks a fight, and how far from home it lets one take it.
const NOTICE_M: f32 = 60.0;

/// A bot that is out to fight players turns on a creature that is this near.
const DEFEND_M: f32 = 10.0;

/// A squad spares whoever is this near a player who is down, or nobody would live to be revived.
const TRUCE_M: f32 = 3.0;

/// How far a bot's aim wanders from the middle of its target.
const WOBBLE_M: f32 = 0.3;

/// A bot waits this long after it has asked for a weapon, so that its press does not have to.
const DRAWING: Duration = Duration::from_millis(900);

/// How far back a cheater dates its shots.
const BACK_DATING: Duration = Duration::from_millis(290);

pub(super) struct Fighter {
    cheat: Option<Cheat>,
    /// The weapons in its own kit come before any other, in the kit's order.
    kit: Vec<KitItem>,
    target: Option<u32>,
    /// What each hand holds, if it is a weapon.
    weapons: [Option<WeaponText>; 2],
    /// Held until the next rethink: a direction to strafe in, a way of aiming, and an error of aim.
    style: (i8, Aim, Stance, Vec3),
    rethink_at: Instant,
    attack_at: Instant,
    release_at: Instant,
}

impl Fighter {
    pub(super) fn new(now: Instant, group: &Group) -> Self {
        let start = now + Duration::from_secs(1);
        Self {
            cheat: group.cheat,
            kit: group.kit.clone(),
            target: None,
            weapons: [None, None],
            style: Default::default(),
            rethink_at: start,
            attack_at: start,
            release_at: now,
        }
    }

    /// Moves, aims and attacks for one command. Returns whether there is anybody to fight.
    pub(super) fn fight(
        &mut self,
        cx: &mut Context,
        checks: &mut Checks,
        human: Option<&mut HumanAim>,
    ) -> bool {
        cx.session.hold_trigger(Hand::Right, cx.now < self.release_at);
        if cx.now >= self.rethink_at {
            self.replan(cx);
        }
        // No shot is rewound across a teleport, and these are the load tester's own.
        let is_in_place = |id: &u32| !cx.shared.in_transit.contains(id);
        let target = self.target.filter(|target| is_in_place(target) && is_in_place(&cx.id));
        let target = target.and_then(|target| cx.session.mirror().entity(EntityId::Actor(target)));
        let drawn = target.map(|entity| entity.placement_at(cx.session.view_frame(cx.now)));
        let Some((entity, drawn)) = target.zip(drawn.filter(|drawn| drawn.pose.is_alive())) else {
            return false;
        };
        let body = cx.session.mirror().shaped(entity, drawn.hitboxes());
        let weak_spot =
            self.target.filter(|_| entity.id().is_creature()).and_then(|id| cx.session.weak_spot(cx.now, id));
        let hand = if self.weapons[Hand::Left as usize].is_some() && cx.rng.random() {
            Hand::Left
        } else {
            Hand::Right
        };
        let weapon = self.weapons[hand as usize].clone().unwrap_or(WeaponText {
            range_m: 1.2,
            interval_s: 0.6,
            ..WeaponText::default()
        });
        let (strafe, aim, stance, wobble) = self.style;
        let distance_m = body.position.distance(cx.here);
        let close_m = if weapon.is_firearm { (weapon.range_m / 4.0).min(25.0) } else { 0.9 };
        cx.session.set_input(match distance_m > close_m {
            true => Input { forward: 127, gait: Gait::Jog, ..looking(cx) },
            false if weapon.is_firearm => Input { right: strafe, aim, stance, ..looking(cx) },
            false => Input { aim, ..looking(cx) },
        });
        let last_look = cx.session.input();
        match weak_spot {
            Some(spot) if weapon.is_firearm => cx.session.look_at(spot + wobble / 3.0),
            Some(spot) => cx.session.swing_toward(spot),
            None => cx.session.look_at(body.center(BodyPart::Torso) + wobble),
        }
        let is_ready = match (human, self.cheat) {
            (_, Some(Cheat::Aim)) if cx.now >= self.attack_at => {
                cx.session.look_at(body.center(BodyPart::Head));
                true
            }
            (Some(human), _) => {
                human.follow(cx, self.target, last_look) && is_in_sight(cx, body.center(BodyPart::Torso))
            }
            (None, _) => true,
        };
        if is_ready && cx.now >= self.attack_at {
            if weapon.is_firearm {
                self.shoot(cx, checks, hand, &weapon);
            } else {
                self.strike(cx, hand, &weapon, distance_m);
            }
        }
        true
    }

    fn replan(&mut self, cx: &mut Context) {
        self.rethink_at = cx.in_ms(600..1400);
        let [x, y, z] = [(); 3].map(|()| cx.rng.random_range(-WOBBLE_M..WOBBLE_M));
        let stance = if cx.rng.random_bool(0.15) { Stance::Crouched } else { Stance::Standing };
        let pick = |cx: &mut Context| cx.rng.random_range(0..3);
        self.style = ([-127, 0, 127][pick(cx)], Aim::ALL[pick(cx)], stance, Vec3::new(x, y, z));
        cx.session.set_left_shoulder(cx.rng.random_bool(0.2));

        let session = &*cx.session;
        let eye = cx.here + Vec3::Y * 1.5;
        let team = squad::team(session);
        let bodies = session.bodies(cx.now).filter(|_| !team.is_empty());
        let fallen: Vec<_> = bodies.filter_map(|(id, _)| squad::lies_at(session, id)).collect();
        let is_fair_game = |(id, body): &(u32, Hitboxes)| match EntityId::Actor(*id).is_creature() {
            true => {
                body.position.distance(cx.here)
                    < if cx.behaviour == Behaviour::Hunt { NOTICE_M } else { DEFEND_M }
            }
            false => {
                cx.behaviour != Behaviour::Hunt
                    && body.position.distance(cx.home) < NOTICE_M
                    && !team.contains(id)
                    && fallen.iter().all(|place| place.distance(body.position) > TRUCE_M)
            }
        };
        let mut near: Vec<_> = session.bodies(cx.now).filter(is_fair_game).collect();
        near.sort_by(|(_, a), (_, b)| {
            a.position.distance_squared(eye).total_cmp(&b.position.distance_squared(eye))
        });
        let is_seen = |body: &Hitboxes| {
            self.cheat == Some(Cheat::Wall) || is_in_sight(cx, body.center(BodyPart::Torso))
        };
        let target = near.iter().take(4).find(|(_, body)| is_seen(body)).map(|(id, _)| *id);
        if std::mem::replace(&mut self.target, target).is_some() && target.is_none() {
            cx.session.set_input(looking(cx));
        }
        self.arm(cx);
    }

    /// Draws the best weapons that it carries, and reloads an empty gun.
    fn arm(&mut self, cx: &mut Context) {
        let mirror = cx.session.mirror();
        let guns = GUNS.map(|(gun, _)| gun);
        let inventory = mirror.inventory();
        let armoury = mirror.state::<Armoury>().unwrap_or_default();
        let liking = if cx.behaviour == Behaviour::Melee {
            [&PROPS[..], &BLADES, &[]]
        } else {
            [&guns[..], &BLADES, &PROPS]
        };
        let is_sound =
            |item: &&_| mirror.item_state::<WeaponState>(item).is_some_and(|state| state.condition > 0);
        let is_weapon = |item: &&ItemView| armoury.weapons.iter().any(|weapon| weapon.kind == item.kind);
        let own = self.kit.iter().flat_map(|item| inventory.all_of(&item.kind)).filter(is_weapon);
        let usual = liking.into_iter().flatten().filter(|kind| !self.kit.iter().any(|item| item.is(kind)));
        let best: Vec<_> =
            own.chain(usual.flat_map(|kind| inventory.all_of(kind))).filter(is_sound).collect();
        let is_light = |item: &&ItemView| inventory.kind(item.kind).is_some_and(|kind| !kind.two_handed);
        let right = best.first().copied();
        let left = best
            .into_iter()
            .skip(1)
            .find(is_light)
            .filter(|_| cx.behaviour == Behaviour::DualWield && right.as_ref().is_some_and(is_light));
        let held = Hand::BOTH.map(|hand| inventory.slot(hand.slot()));
        self.weapons = held.map(|item| {
            armoury.weapons.iter().find(|weapon| Some(weapon.kind) == item.map(|item| item.kind)).cloned()
        });

        let is_idle = mirror.state::<Handling>().is_none_or(|handling| handling.item == 0);
        let is_empty = |gun: u64| inventory.inside(gun, "chamber").next().is_none();
        let unarmed = Hand::BOTH.into_iter().zip([left, right]).rev().find_map(|(hand, item)| {
            item.filter(|item| held[hand as usize].is_none_or(|held| held.id != item.id))
                .map(|item| (hand, item.id))
        });
        let spent = held.iter().zip(&self.weapons).find_map(|(item, weapon)| {
            item.map(|gun| gun.id).filter(|gun| {
                is_idle && weapon.as_ref().is_some_and(|weapon| weapon.is_firearm) && is_empty(*gun)
            })
        });
        match (unarmed, spent) {
            (Some((hand, item)), _) => {
                self.attack_at = self.attack_at.max(cx.now + DRAWING);
                cx.session.act(&MoveItem { item, count: 1, to: Destination::Slot(hand.slot()) }).ok()
            }
            (None, Some(item)) => cx.session.act(&Handle { item, work: Work::Reload }).ok(),
            (None, None) => None,
        };
    }

    /// Each press waits for recoil to settle, so the bot knows just where its shot is pointed.
    fn shoot(&mut self, cx: &mut Context, checks: &mut Checks, hand: Hand, gun: &WeaponText) {
        let session = &*cx.session;
        let mirror = cx.session.mirror();
        let is_loaded = mirror
            .inventory()
            .slot(hand.slot())
            .is_some_and(|gun| mirror.inventory().inside(gun.id, "chamber").next().is_some());
        if !is_loaded
            || mirror.has_effect("exhausted")
            || mirror.state::<Handling>().is_some_and(|handling| handling.item != 0)
        {
            self.attack_at = cx.in_ms(100..200);
            return;
        }
        let tick_rate = mirror.welcome().map_or(0.0, |welcome| welcome.tick_rate.into());
        let view = |back_frames: f64| ((session.view_frame(cx.now) - back_frames) * 256.0).round() as u64;
        let back_dating = match self.cheat {
            Some(cheat @ Cheat::BackDated) => Some((cheat, view(BACK_DATING.as_secs_f64() * tick_rate))),
            Some(cheat @ Cheat::FakeDelay) => Some((cheat, view(FAKED_FRAMES.into()))),
            _ => None,
        };
        if let Some((cheat, view)) = back_dating {
            checks.back_dated(view, cheat == Cheat::FakeDelay);
            let Input { yaw, pitch, .. } = session.input();
            cx.session.act(&Attack { hand, strike: Strike::Primary, yaw, pitch, view }).ok();
        } else {
            if let (Some(Sighting::Body(target, _)), None) =
                (session.sighted(cx.now, gun.range_m), self.cheat)
            {
                checks.on_target(view(0.0), target, session.bodies(cx.now).map(|(id, _)| id).collect());
            }
            cx.session.attack(cx.now, hand, Strike::Primary).ok();
        }
        self.release_at = if cx.rng.random_bool(0.5) { cx.in_ms(100..350) } else { cx.now };
        self.attack_at = self.release_at.max(cx.in_ms(0..400))
            + Duration::from_secs_f32(gun.interval_s.max(gun.settle_s) + 0.2);
    }

    fn strike(&mut self, cx: &mut Context, hand: Hand, weapon: &WeaponText, distance_m: f32) {
        const STRIKES: [(Strike, u32); 4] =
            [(Strike::Primary, 10), (Strike::Heavy, 3), (Strike::Kick, 1), (Strike::Shove, 1)];
        // What it holds may have changed since it last looked.
        let held = cx.session.mirror().inventory().slot(hand.slot()).map(|item| item.kind);
        let is_armed_otherwise = held != self.weapons[hand as usize].as_ref().map(|weapon| weapon.kind);
        let strike = match STRIKES.choose_weighted(cx.rng, |(_, weight)| *weight) {
            _ if is_armed_otherwise
                || ["exhausted", "staggered"].iter().any(|id| cx.session.mirror().has_effect(id)) =>
            {
                return;
            }
            _ if weapon.is_throwable && (2.0..4.0).contains(&distance_m) && cx.rng.random_bool(0.05) => {
                Strike::Throw
            }
            Ok((strike, _)) if distance_m < weapon.range_m + 0.3 => *strike,
            _ => return,
        };
        cx.session.attack(cx.now, hand, strike).ok();
        let length_s = weapon.interval_s.max(1.1) * if strike == Strike::Heavy { 1.8 } else { 1.0 };
        self.attack_at = cx.in_ms(100..400) + Duration::from_secs_f32(length_s);
    }
}

/// Returns input that holds nothing, and keeps the view.
fn looking(cx: &Context) -> Input {
    let Input { yaw, pitch, .. } = cx.session.input();
    Input { yaw, pitch, ..Input::default() }
}

fn is_in_sight(cx: &Context, point: Vec3) -> bool {
    cx.session.geometry().is_some_and(|geometry| geometry.in_sight(cx.here + Vec3::Y * 1.5, point))
}
