//! A blow landing, and what everyone sees of it.

use lambeer_sim::events::{CreatureHit, Hit};
use lambeer_sim::messages::{Impact, Outcome};
use lambeer_sim::motion::Contact;
use lambeer_sim::rules::EffectChances;
use lambeer_sim::{ActorId, CreatureId, Doing, EffectId, EntityId, Name, Refusal, Vec3, World};

use crate::Combat;
use crate::rewind::{Target, View};

/// What dealt a blow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DamageSource {
    Gun,
    Melee,
    /// The damage came from a prop that was swung or thrown.
    Prop,
}

impl DamageSource {
    pub(crate) fn name(self) -> &'static str {
        ["gun", "melee", "prop"][self as usize]
    }
}

/// Damage on its way to a body, before armour.
pub(crate) struct Blow<'a> {
    pub(crate) attacker: ActorId,
    pub(crate) victim: Target,
    pub(crate) source: DamageSource,
    pub(crate) weapon: Option<Name>,
    pub(crate) contact: Contact,
    /// Whether it was swung, and not fired or thrown.
    pub(crate) is_melee: bool,
    pub(crate) damage: f64,
    /// The effects that it may start, by each weapon that dealt it.
    pub(crate) applies: &'a [EffectChances],
    pub(crate) range_m: f32,
    pub(crate) view: View,
}

impl Combat {
    /// Returns the damage that got through.
    pub(crate) fn land(&self, world: &mut World, blow: &Blow) -> f64 {
        match blow.victim {
            Target::Player(victim) => self.land_on_player(world, blow, victim),
            Target::Creature(victim, doing) => self.land_on_creature(world, blow, victim, doing),
        }
    }

    fn land_on_creature(&self, world: &mut World, blow: &Blow, victim: CreatureId, doing: Doing) -> f64 {
        let is_dying =
            |world: &World| world.creatures.get(victim).is_none_or(|creature| creature.health() == 0.0);
        let was_dying = is_dying(world);
        let mut hit = CreatureHit::new(victim, blow.damage, blow.source.name());
        hit.attacker = Some(blow.attacker);
        hit.is_melee = blow.is_melee;
        hit.struck = Some((blow.contact.hitbox, doing));
        hit.weapon = blow.weapon;
        hit.details = crate::log::blow_details(world, blow);
        let damage = world.hit_creature(hit).unwrap_or(0.0);
        self.count_hit(world, blow, is_dying(world) && !was_dying);
        self.roll_effects(world, blow, damage).into_iter().for_each(|effect| world.afflict(victim, effect));
        damage
    }

    fn land_on_player(&self, world: &mut World, blow: &Blow, victim: ActorId) -> f64 {
        let mut hit = Hit::new(victim, blow.damage, blow.source.name());
        hit.attacker = Some(blow.attacker);
        hit.part = Some(blow.contact.part);
        hit.is_melee = blow.is_melee;
        hit.weapon = blow.weapon;
        hit.details = crate::log::blow_details(world, blow);
        let damage = world.hit(hit.clone()).unwrap_or(0.0);
        self.count_hit(world, blow, false);
        self.roll_effects(world, blow, damage).into_iter().for_each(|effect| world.wound(&hit, effect));
        damage
    }

    /// A blow that did no harm starts no effect.
    fn roll_effects(&self, world: &mut World, blow: &Blow, damage: f64) -> Vec<EffectId> {
        blow.applies
            .iter()
            .filter(|_| damage > 0.0)
            .flat_map(|chances| chances.roll(world, self.dice))
            .collect()
    }

    /// Refuses a hit by one player on another, if the host has turned that off.
    pub(crate) fn keep_the_peace(&self, world: &World, hit: &mut Hit) -> Result<(), Refusal> {
        let is_player = |id| world.actors.get(id).is_some_and(|body| body.identity().is_some());
        let is_pvp =
            is_player(hit.victim) && hit.attacker.is_some_and(|id| id != hit.victim && is_player(id));
        if is_pvp && !self.tuning.pvp { Err("no_pvp".into()) } else { Ok(()) }
    }

    pub(crate) fn armour(&self, world: &World, hit: &mut Hit) -> Result<(), Refusal> {
        let worn = world
            .items
            .gear(hit.victim)
            .worn()
            .filter_map(|id| self.tuning.armour.get(&world.items[id].kind()));
        for armour in worn.filter(|armour| hit.part.is_some_and(|part| armour.covers.contains(&part))) {
            hit.damage *= 1.0 - *armour.stops;
        }
        Ok(())
    }

    /// Shows a quiet deed to those near.
    pub(crate) fn show(&self, world: &mut World, actor: ActorId, outcome: Outcome, with: Option<Name>) {
        world.announce_deed(actor, outcome, with, self.tuning.heard_m.other.f32());
    }

    /// Shows where an attack landed, on a body or on the world. Those from whom that would give away the victim, or an
    /// attacker who stands close by, only hear it.
    pub(crate) fn show_impact(
        &self,
        world: &mut World,
        attacker: ActorId,
        position: Vec3,
        victim: Option<Target>,
        flesh: bool,
    ) {
        const CLOSE_M: f32 = 8.0;
        let impact = Impact { position: position.into(), flesh };
        let range_m = self.tuning.heard_m.impact.f32();
        let is_close =
            world.actors.get(attacker).is_some_and(|body| body.position().distance(position) <= CLOSE_M);
        match victim.map(Target::id).or(is_close.then_some(attacker.0)) {
            Some(body) => {
                world.announce_about(EntityId::Actor(body), position, range_m, &impact, Some("impact"))
            }
            None => world.announce(position, range_m, &impact),
        }
    }
}
