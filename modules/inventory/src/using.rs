//! Eating, drinking and medicine.

use lambeer_sim::messages::UseItem;
use lambeer_sim::{
    Actor, ActorId, DryRun, EffectId, Holder, ItemId, Name, Refusal, Setup, Stat, Verb, World,
};

use crate::Inventory;
use crate::tuning::Use;

/// A player with less room than this has drunk their fill. Thirst is sent to them in halves.
const SATED: f64 = 0.5;

pub(crate) fn declare(setup: &mut Setup<Inventory>) {
    setup.action(Inventory::use_item);
    setup.any_item_verb(Verb::new("drink", "Drink your fill"), Inventory::check_drink, Inventory::drink_fill);
}

/// Returns the name and the room of the compartment in which an item holds a liquid, if it has one.
pub(crate) fn liquid_compartment(world: &World, item: ItemId) -> Option<(Name, u32)> {
    let is_for_liquid = |tag| world.items.kinds().iter().any(|(_, kind)| kind.liquid && kind.tag == tag);
    let mut compartments = world.items.kind_of(item)?.holds.iter();
    compartments.find(|(_, space)| is_for_liquid(space.takes)).map(|(name, space)| (*name, space.room))
}

impl Use {
    fn cooldown(&self, world: &World) -> Option<EffectId> {
        world.find_effect(self.cooldown.as_deref()?)
    }

    pub(crate) fn raises(&self, stat: Stat) -> bool {
        *self.gives[stat] > 0.0
    }

    /// Returns whether a body must wait before it is used on them again.
    pub(crate) fn is_cooling(&self, world: &World, body: &Actor) -> bool {
        self.cooldown(world).is_some_and(|effect| body.effects.has(effect))
    }

    /// Returns whether it is a remedy, and the body has nothing that it mends. Food and drink are never refused, since
    /// the rules allow overeating.
    fn is_wasted_on(&self, actor: &Actor) -> bool {
        let is_food = self.raises(Stat::Hunger) || self.raises(Stat::Thirst);
        let restores =
            Stat::ALL.into_iter().filter(|stat| self.raises(*stat)).map(|stat| actor.stat(stat) < Stat::MAX);
        let cures = self.cures.iter().map(|effect| actor.effects.has_named(effect));
        let helps: Vec<bool> = restores.chain(cures).collect();
        !is_food && self.applies.is_empty() && !helps.is_empty() && !helps.contains(&true)
    }
}

impl Inventory {
    fn use_item(&self, world: &mut World, actor: ActorId, UseItem { item }: UseItem) -> Result<(), Refusal> {
        let (portion, rule) = self.check_use(world, actor, ItemId(item))?;
        self.use_up(world, portion, rule, actor)
    }

    /// Destroys one of a stack, and does what it does to a body.
    pub(crate) fn use_up(
        &self,
        world: &mut World,
        portion: ItemId,
        rule: &Use,
        on: ActorId,
    ) -> Result<(), Refusal> {
        let is_spoiled = self.freshness(&world.items[portion]) == Some(0.0);
        world.transact("use", |items| items.destroy(portion, 1))?;
        self.apply(world, on, rule, is_spoiled);
        if let Some(effect) = rule.cooldown(world) {
            world.apply_effect(on, effect);
        }
        Ok(())
    }

    fn check_drink(&self, world: &mut DryRun, actor: ActorId, container: ItemId) -> Result<(), Refusal> {
        liquid_compartment(world, container).ok_or("no_such_verb")?;
        let (_, rule) = self.check_use(world, actor, container)?;
        let has_room = Stat::MAX - world.actors[actor].stat(Stat::Thirst) >= SATED;
        if has_room && rule.raises(Stat::Thirst) { Ok(()) } else { Err("not_needed".into()) }
    }

    fn drink_fill(&self, world: &mut World, actor: ActorId, container: ItemId) -> Result<(), Refusal> {
        while self.check_drink(&mut DryRun::new(world), actor, container).is_ok() {
            self.use_item(world, actor, UseItem { item: container.0 })?;
        }
        Ok(())
    }

    /// Returns what using an item would use up, and what that would do.
    pub(crate) fn check_use(
        &self,
        world: &World,
        actor: ActorId,
        item: ItemId,
    ) -> Result<(ItemId, &Use), Refusal> {
        let body = &world.actors[actor];
        // Deaths come at the end of the tick, and a medkit must not undo a fatal hit before then.
        if body.is_dying() {
            return Err("dead".into());
        }
        if !world.carries(actor, item) {
            return Err("not_carried".into());
        }
        let portion = self.portion_of(world, item)?;
        let rule = self.tuning.uses.get(&world.items[portion].kind()).ok_or("not_usable")?;
        if rule.is_cooling(world, body) {
            return Err("too_soon".into());
        }
        if rule.is_wasted_on(body) { Err("not_needed".into()) } else { Ok((portion, rule)) }
    }

    /// Returns the word for using an item, if it has a use.
    pub(crate) fn use_label(&self, world: &World, item: ItemId) -> Option<&'static str> {
        if liquid_compartment(world, item).is_some() {
            return Some("Sip");
        }
        let rule = self.tuning.uses.get(&world.items[item].kind())?;
        Some(match (rule.raises(Stat::Hunger), rule.raises(Stat::Thirst)) {
            (true, _) => "Eat",
            (false, true) => "Drink",
            (false, false) => "Use",
        })
    }

    /// Using something that holds a liquid takes a portion of that, and leaves the container.
    fn portion_of(&self, world: &World, id: ItemId) -> Result<ItemId, Refusal> {
        world.items.kind_of(id).ok_or("inert")?;
        match liquid_compartment(world, id) {
            Some(_) => world.items.inside(id).last().ok_or("empty".into()),
            None => Ok(id),
        }
    }

    /// Returns how many portions from a well a player's containers have room for.
    pub(crate) fn room_for_water(&self, world: &World, actor: ActorId) -> u32 {
        let items = &world.items;
        let tag = items.kinds().get(self.tuning.well.fill).and_then(|kind| kind.tag);
        let room_in = |id: ItemId| -> u32 {
            let spaces = items.kind_of(id).into_iter().flat_map(|kind| &kind.holds);
            spaces.filter(|(_, space)| space.takes == tag).map(|(name, _)| items.room_in(id, *name)).sum()
        };
        items.held_by(Holder::Actor(actor)).into_iter().map(room_in).sum()
    }

    /// Fills whatever the player carries for water; with nothing to fill, it is a drink.
    pub(crate) fn draw_water(&self, world: &mut World, actor: ActorId) -> Result<(), Refusal> {
        let well = &self.tuning.well;
        match self.room_for_water(world, actor) {
            0 => self.apply(world, actor, &self.tuning.uses[&well.drink], false),
            room => world.transact("well", |items| items.give(well.fill, room, actor))?,
        }
        Ok(())
    }

    fn apply(&self, world: &mut World, id: ActorId, rule: &Use, is_spoiled: bool) {
        rule.gives.iter().for_each(|(stat, gain)| world.change_stat(id, stat, **gain, "food"));
        if self.tuning.side_effects {
            let spoilage = if is_spoiled { *self.tuning.spoiled.immunity_cost } else { 0.0 };
            world.actors[id].change_stat(Stat::Immunity, -*rule.immunity_cost - spoilage);
        }
        for name in &rule.cures {
            if let Some(effect) = world.find_effect(name) {
                world.remove_effect(id, effect);
            }
        }
        rule.applies.roll(world, self.dice).into_iter().for_each(|effect| world.apply_effect(id, effect));
    }
}
