//! A player who does everything right: they hold their aim against recoil and drop, attack as soon as the rules allow,
//! and are handed more ammunition, or a new weapon, when theirs runs out. What is left is the weapon's own doing.

use std::time::Duration;

use lambeer_sim::messages::{Armoury, Attack, Hand, Handle, Handling, Strike, WeaponText, Work};
use lambeer_sim::motion::{Aim, Burst, Sight};
use lambeer_sim::{Holder, ItemId, Items, Kind, Name, Place, Vec3};

use crate::lab::{CAUSE, Lab, Player, destroy_all};

/// The compartments that the `combat` module requires of a firearm.
const CHAMBER: &str = "chamber";
const MAGAZINE: &str = "magazine";

/// An attack is given up on once this many in a row have done no harm.
const HOPELESS: u32 = 60;

/// No wait between runs is longer than this, whatever the rules say.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// Something to attack with, as clients are told of it.
#[derive(Clone)]
pub(crate) struct Weapon {
    pub(crate) name: String,
    /// There is none for fists.
    kind: Option<Name>,
    pub(crate) text: WeaponText,
}

impl Weapon {
    /// Lists the firearms, then the melee weapons, and then fists. There are none without the `combat` module.
    pub(crate) fn all(lab: &Lab, player: &Player) -> Vec<Self> {
        let Some(armoury) = lab.client(player.client).state::<Armoury>() else { return Vec::new() };
        let kinds = lab.world().items.kinds();
        let weapon = |text: WeaponText| {
            let (kind, _) = kinds.iter().find(|(kind, _)| kinds.number(**kind) == Some(text.kind))?;
            Some(Self { name: kind.to_string(), kind: Some(*kind), text })
        };
        let mut weapons: Vec<_> = armoury.weapons.into_iter().filter_map(weapon).collect();
        weapons.sort_by_key(|weapon| (!weapon.text.is_firearm, weapon.name.clone()));
        let fist = |key: &str| lab.rule(&format!("combat.unarmed.fist.{key}")) as f32;
        let interval_s = fist("windup_s") + fist("recovery_s");
        let text = WeaponText { range_m: fist("reach_m"), interval_s, ..WeaponText::default() };
        weapons.push(Self { name: "fists".into(), kind: None, text });
        weapons
    }
}

/// How an attack ended.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    Won,
    TooLong,
    Harmless,
}

/// One player with one kind of weapon.
pub(crate) struct Attacker<'a> {
    pub(crate) player: Player,
    weapon: &'a Weapon,
    /// The kinds of round and of magazine that it takes.
    pub(crate) round: Option<Name>,
    magazine: Option<Name>,
    /// How fast its bullet flies, which is without limit if it hits at once, and how fast that falls.
    m_per_s: f32,
    gravity_m_per_s2: f32,
    /// How long it takes to draw it and to settle the aim.
    readying: Duration,
    held: Option<ItemId>,
    burst: Burst,
    /// What is left of the least time between two attacks.
    wait_s: f64,
    /// How many of it have worn out in this attack.
    pub(crate) worn_out: u32,
}

impl<'a> Attacker<'a> {
    pub(crate) fn join(lab: &mut Lab, weapon: &'a Weapon) -> Result<Self, String> {
        let items = &lab.world().items;
        let kind = weapon.kind.and_then(|kind| items.kinds().get(kind));
        let [round, magazine] = [CHAMBER, MAGAZINE].map(|compartment| filling(items, kind?, compartment));
        let flight = |key: &str| lab.rule(&format!("combat.firearms.{}.flight.{key}", weapon.name)) as f32;
        let readying = lab.rule("combat.handling.draw_s").max(lab.rule("combat.handling.aim_s"));
        Ok(Self {
            weapon,
            round,
            magazine,
            m_per_s: if weapon.text.is_projectile { flight("m_per_s") } else { f32::INFINITY },
            gravity_m_per_s2: flight("gravity_m_per_s2"),
            readying: Duration::from_secs_f64(readying).min(LONGEST_WAIT),
            held: None,
            burst: Burst::default(),
            wait_s: 0.0,
            worn_out: 0,
            player: lab.join("Attacker")?,
        })
    }

    /// Puts them somewhere, rested and with a new weapon, looking at a point.
    pub(crate) fn stand(&mut self, lab: &mut Lab, at: Vec3, point: Vec3) -> Result<(), String> {
        lab.renew(&self.player, at);
        self.take_up_weapon(lab)?;
        self.burst = Burst::default();
        self.wait_s = 0.0;
        self.worn_out = 0;
        lab.seat(self.player.client).input.aim =
            if self.weapon.text.is_firearm { Aim::Ads } else { Aim::Hip };
        self.aim(lab, point);
        lab.step();
        lab.wait(self.readying);
        // An attack is judged by what its player was shown, so they need a few frames of the target.
        (0..3).for_each(|_| lab.step());
        Ok(())
    }

    /// Returns how long a shot may still be in the air, at this range. It must not land in the next run.
    pub(crate) fn flight_time(&self, range_m: f32) -> Duration {
        Duration::try_from_secs_f32(2.0 * range_m / self.m_per_s).unwrap_or_default().min(LONGEST_WAIT)
    }

    /// Attacks a point until `is_won`.
    pub(crate) fn attack(
        &mut self,
        lab: &mut Lab,
        point: Vec3,
        longest: Duration,
        is_won: impl Fn(&Lab) -> bool,
    ) -> Result<Ending, String> {
        let began = lab.now();
        while !is_won(lab) {
            lab.check()?;
            let probe = lab.probe();
            let is_late = lab.now() - probe.first_attack_at.unwrap_or(began) >= longest;
            if probe.attacks - probe.last_to_hit >= HOPELESS
                || is_late
                || !lab.world().actors[self.player.id].is_alive()
            {
                return Ok(if probe.hits == 0 { Ending::Harmless } else { Ending::TooLong });
            }
            if self.can_only_wait(lab) {
                self.wait_s -= self.progress_s(lab);
                lab.tick(1);
            } else {
                self.play_frame(lab, point)?;
            }
        }
        Ok(Ending::Won)
    }

    /// Returns whether a press would surely be refused. A tick costs a tenth of a frame, and most of a fight is waiting.
    fn can_only_wait(&self, lab: &Lab) -> bool {
        let is_waiting = self.wait_s > 2.0 * self.progress_s(lab);
        match self.empty_gun(lab) {
            Some(_) => is_waiting && self.is_reloading(lab),
            None => is_waiting || lab.world().actors[self.player.id].motion().breath.exhausted,
        }
    }

    /// Returns how much of the wait for the next attack a tick takes off. A tired player swings more slowly.
    fn progress_s(&self, lab: &Lab) -> f64 {
        let world = lab.world();
        if self.weapon.text.is_firearm { world.clock().dt_s() } else { world.work_s(self.player.id) }
    }

    fn empty_gun(&self, lab: &Lab) -> Option<ItemId> {
        let is_empty = |gun: &ItemId| lab.world().items.at(Place::Inside(*gun, CHAMBER.into())).is_empty();
        self.held.filter(|_| self.weapon.text.is_firearm).filter(is_empty)
    }

    /// Returns what the client was last told, which is only as fresh as the last frame.
    fn is_reloading(&self, lab: &Lab) -> bool {
        lab.client(self.player.client).state::<Handling>().is_some_and(|handling| handling.item != 0)
    }

    fn play_frame(&mut self, lab: &mut Lab, point: Vec3) -> Result<(), String> {
        let client = self.player.client;
        let attacks = lab.probe().attacks;
        let now_s = lab.now().as_secs_f64();
        self.aim(lab, point);
        match self.empty_gun(lab) {
            Some(_) if self.is_reloading(lab) => {}
            Some(gun) => self.reload(lab, gun),
            None => {
                let input = lab.seat(client).input;
                let view = u64::from(lab.client(client).frame()) * 256;
                lab.queue(
                    client,
                    &Attack {
                        hand: Hand::Right,
                        strike: Strike::Primary,
                        yaw: input.yaw,
                        pitch: input.pitch,
                        view,
                    },
                );
            }
        }
        lab.step();
        if lab.probe().attacks > attacks {
            self.burst.fire(self.weapon.text.settle_s, now_s);
            self.wait_s = self.weapon.text.interval_s.into();
        }
        self.wait_s -= self.progress_s(lab);
        if lab.refusals(client).iter().any(|reason| reason == "broken") {
            self.worn_out += 1;
            self.take_up_weapon(lab)?;
        }
        Ok(())
    }

    fn aim(&self, lab: &mut Lab, point: Vec3) {
        let eye = lab.world().actors[self.player.id].motion().eye();
        let raised =
            point + Vec3::Y * self.gravity_m_per_s2 / 2.0 * (eye.distance(point) / self.m_per_s).powi(2);
        let WeaponText { recoil, settle_s, .. } = &self.weapon.text;
        let recoil = self.burst.recoil(recoil, *settle_s, lab.now().as_secs_f64());
        let line = Sight { origin: eye, direction: (raised - eye).normalize_or(Vec3::NEG_Z) };
        let line = line.deflected(recoil.map(|degrees| -degrees)).direction;
        let input = &mut lab.seat(self.player.client).input;
        input.set_look((-line.x).atan2(-line.z).to_degrees(), line.y.asin().to_degrees());
    }

    fn take_up_weapon(&mut self, lab: &mut Lab) -> Result<(), String> {
        let Some(kind) = self.weapon.kind else { return Ok(()) };
        let id = self.player.id;
        let made = lab.stage(|world| {
            destroy_all(world, Holder::Actor(id));
            world.transact(CAUSE, |items| items.create(kind, 1, Place::Slot(id, Hand::Right.slot())))
        });
        self.held = Some(made.map_err(|refusal| format!("a player cannot hold {kind}: {refusal}"))?);
        Ok(())
    }

    fn reload(&self, lab: &mut Lab, gun: ItemId) {
        let Player { client, id, .. } = self.player;
        let items = &lab.world().items;
        let is_round = |item: ItemId| Some(items[item].kind()) == self.round;
        if !items.inside(gun).any(|inner| is_round(inner) || items.inside(inner).any(is_round)) {
            lab.stage(|world| {
                for spent in world.items.outermost(Holder::Actor(id)).into_iter().filter(|item| *item != gun)
                {
                    world.transact(CAUSE, |items| items.destroy(spent, items[spent].count())).ok();
                }
                let stack = |round| (round, world.items.kinds().get(round).map_or(1, |kind| kind.stack));
                let spares: Vec<_> =
                    self.magazine.map(|kind| (kind, 1)).into_iter().chain(self.round.map(stack)).collect();
                for (kind, count) in spares {
                    world.transact(CAUSE, |items| items.give(kind, count, id)).ok();
                }
            });
        }
        lab.queue(client, &Handle { item: gun.0, work: Work::Reload });
    }
}

/// Returns what a new gun has in a compartment, or else the first kind of item that fits there.
fn filling(items: &Items, gun: &Kind, compartment: &str) -> Option<Name> {
    let tag = gun.holds.get(&compartment.into())?.takes?;
    let fitting = || items.kinds().iter().find(|(_, kind)| kind.tag == Some(tag)).map(|(id, _)| *id);
    gun.comes_with.get(&compartment.into()).map(|(kind, _)| *kind).or_else(fitting)
}
