//! What a client has been told in [`Described`] messages, and the fields of what it sees.

use std::collections::BTreeMap;

use lambeer_motion::Hitboxes;

use super::{Entity, Mirror, News, Update};
use crate::Malformed;
use crate::descriptions::{
    Colour, Descriptions, Explanation, FieldValues, Offer, Offered, Panel, PlayerState, QueuePlace,
    SpeciesDescription, Target, Topic, VehicleDescription, WorldState,
};
use crate::entities::EntityId;
use crate::messages::{CreatureKind, Described, EffectText, Fields, ItemView, VehicleKind};
use crate::structures::Kinds;

/// Far more than the verbs of all that a client can watch. A server that sends more is not believed.
const MAX_VERB_BYTES: usize = 16 << 20;

#[derive(Debug, Default)]
pub(super) struct Known {
    rules: Descriptions,
    rules_revision: u32,
    world: Option<WorldState>,
    queue: Option<QueuePlace>,
    player: PlayerState,
    pub(super) panel: Option<Panel>,
    verbs: BTreeMap<Target, Vec<Offer>>,
    /// The memory that `verbs` takes.
    verb_bytes: usize,
    verbs_after: Option<u32>,
}

impl Mirror {
    pub(super) fn read_described(&mut self, Described { topic, json }: &Described) -> Result<(), Malformed> {
        match topic.as_str() {
            Descriptions::TOPIC => {
                let rules = Descriptions::read(json)?;
                if rules.vehicles.values().any(|vehicle| vehicle.chassis.validate().is_err()) {
                    return Err(Malformed("a kind of vehicle is out of range"));
                }
                self.described.rules = rules;
                self.described.rules_revision = self.described.rules_revision.wrapping_add(1);
            }
            WorldState::TOPIC => self.described.world = Some(WorldState::read(json)?),
            PlayerState::TOPIC => {
                let before = std::mem::replace(&mut self.described.player, PlayerState::read(json)?);
                if let Some(death) = self.described.player.death.clone().filter(|_| before.death.is_none()) {
                    self.queue(News::Death(death));
                }
            }
            QueuePlace::TOPIC => {
                let place = QueuePlace::read(json)?;
                self.described.queue = Some(place);
                self.tell(Update::Queued(place));
            }
            Panel::TOPIC => {
                self.described.panel = Some(Panel::read(json)?).filter(|panel| *panel != Panel::default());
                self.queue(News::Panel);
            }
            Kinds::TOPIC => self.change_piece_kinds(Kinds::read(json)?)?,
            Explanation::TOPIC => self.queue(News::Refused(Explanation::read(json)?)),
            Offered::TOPIC => self.change_verbs(Offered::read(json)?),
            _ => {}
        }
        Ok(())
    }

    /// Pieces name their kinds by number, so the server sends every structure again after new ones.
    fn change_piece_kinds(&mut self, kinds: Kinds) -> Result<(), Malformed> {
        if !kinds.are_sound() {
            return Err(Malformed("the kinds of piece are out of range"));
        }
        // Dropping every solid at once is much quicker than finding each.
        self.built = Default::default();
        for id in self.structures.all().map(|(id, _)| id).collect::<Vec<_>>() {
            self.structures.remove(id, &mut self.built);
        }
        self.structures.set_kinds(kinds, &mut self.built);
        Ok(())
    }

    fn change_verbs(&mut self, offered: Offered) {
        let known = &mut self.described;
        known.verbs_after = offered.after_action.or(known.verbs_after);
        for (target, verbs) in offered.changed {
            known.verb_bytes -= known.verbs.remove(&target).map_or(0, |old| bytes_of(&old));
            if !verbs.is_empty() && known.verb_bytes + bytes_of(&verbs) <= MAX_VERB_BYTES {
                known.verb_bytes += bytes_of(&verbs);
                known.verbs.insert(target, verbs);
            }
        }
    }

    /// Returns where the client stands in the join queue, while it is waiting there.
    pub fn queue_place(&self) -> Option<QueuePlace> {
        self.described.queue.filter(|_| self.welcome.is_none())
    }

    /// Returns the sequence number of the last action that the verbs allow for, once any have been worked out.
    #[doc(hidden)]
    pub fn verbs_after(&self) -> Option<u32> {
        self.described.verbs_after
    }

    /// Returns what the rules' ids look like and mean. It is empty for a server that describes nothing.
    pub fn descriptions(&self) -> &Descriptions {
        &self.described.rules
    }

    /// Returns a number that changes whenever the server has sent its rules, so that a front end can keep what
    /// it builds from them.
    pub fn rules_revision(&self) -> u32 {
        self.described.rules_revision
    }

    /// Returns the state that is the same for every player, once it has arrived.
    pub fn world_state(&self) -> Option<&WorldState> {
        self.described.world.as_ref()
    }

    /// Returns the player's own fields, their timed work, and how they died.
    pub fn player_state(&self) -> &PlayerState {
        &self.described.player
    }

    /// Returns the panel that the server has shown the player, until it is closed.
    pub fn panel(&self) -> Option<&Panel> {
        self.described.panel.as_ref()
    }

    /// Returns the verbs of a target that the client is watching, whether or not each would work.
    pub fn verbs(&self, target: Target) -> &[Offer] {
        self.described.verbs.get(&target).map_or(&[], Vec::as_slice)
    }

    /// Returns modules' public state of a body or a thing.
    pub fn entity_fields(&self, entity: &Entity) -> FieldValues {
        values(self.public(entity))
    }

    /// Returns the id and the description of an entity's species, if it is a creature.
    pub fn species(&self, entity: &Entity) -> Option<(&str, &SpeciesDescription)> {
        let CreatureKind { species } = entity.id().is_creature().then(|| self.public(entity))??;
        self.described.rules.species.get_key_value(&species).map(|(id, described)| (id.as_str(), described))
    }

    /// Returns the id and the description of an entity's kind of vehicle, if it is one.
    #[doc(hidden)]
    pub fn vehicle(&self, entity: &Entity) -> Option<(&str, &VehicleDescription)> {
        let VehicleKind { kind } =
            matches!(entity.id(), EntityId::Thing(_)).then(|| self.public(entity))??;
        self.described.rules.vehicles.get_key_value(&kind).map(|(id, described)| (id.as_str(), described))
    }

    /// Gives the [hitboxes](crate::entities::Placement::hitboxes) of a creature its species' shape. A player's stay as they are.
    pub fn shaped(&self, entity: &Entity, body: Hitboxes) -> Hitboxes {
        self.species(entity).map_or(body, |(_, species)| body.shaped(species.shape()))
    }

    /// Returns modules' state of an item.
    pub fn item_fields(&self, item: &ItemView) -> FieldValues {
        values(self.item_state(item))
    }

    /// Returns the colour of an effect's badge.
    pub fn effect_colour(&self, effect: &EffectText) -> Colour {
        let named = self.described.rules.effect_colours.get(&effect.id).copied();
        named.unwrap_or(Colour::of_severity(effect.severity))
    }
}

fn values(fields: Option<Fields>) -> FieldValues {
    fields.and_then(|fields| serde_json::from_str(&fields.json).ok()).unwrap_or_default()
}

fn bytes_of(verbs: &[Offer]) -> usize {
    let inside = |offer: &Offer| {
        let refusal = offer.refusal.as_ref().map_or(0, String::len);
        offer.id.len() + offer.label.len() + refusal + offer.action.len() + offer.archive.len()
    };
    size_of_val(verbs) + verbs.iter().map(inside).sum::<usize>()
}
