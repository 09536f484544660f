//! The rules as clients are told them, and how large that may be.

use std::rc::Rc;
use std::time::Duration;

use lambeer_wire::descriptions::{Descriptions, Topic, ZoneDescription, spelt_out};
use lambeer_wire::messages::{Described, EffectText, EffectTexts, ItemKinds};
use lambeer_wire::{Core, framing};
use tracing::subscriber::{NoSubscriber, with_default};

use crate::hooks::Hooks;
use crate::{Blueprint, Map, SetupError, World};

/// The rules go to a joining client all at once, and a connection with over 512 KiB waiting is closed. This
/// leaves room for the player's own state, which follows at once.
pub const MAX_SENT_BYTES: usize = 448 * 1024;

/// How far the descriptions may go past that. They have room of their own so that no rules which fitted before
/// there were any are refused.
const DESCRIPTIONS_EXTRA_BYTES: usize = 24 * 1024;

/// Adds what the modules did not describe themselves: what the catalogue, the effects and the map say.
pub(crate) fn complete_descriptions(hooks: &mut Hooks, map: &Map) {
    let described = &mut hooks.descriptions;
    let kinds =
        (0..=u16::MAX).zip(hooks.item_kinds.iter()).filter(|(_, (_, kind))| !kind.description.is_empty());
    described.items = kinds.map(|(number, (_, kind))| (number, kind.description.clone())).collect();
    let coloured = hooks.effects.iter().filter_map(|(_, id, effect)| Some((id.to_owned(), effect.colour?)));
    described.effect_colours = coloured.collect();
    described.map.sea_level_m = map.sea_level_m;
    // More than this could not be sent, and copying them would slow a reload.
    if map.zones.len() + map.materials.len() > MAX_SENT_BYTES / 8 {
        return warn_of_large_map();
    }
    described.map.materials.clone_from(&map.materials);
    let of_map = map.zones.iter().map(|zone| (None, zone));
    let of_rules = hooks.zones.iter().map(|(name, zone)| (Some(name), zone));
    described.map.zones = Vec::from_iter(of_map.chain(of_rules).map(|(name, zone)| {
        let effect = hooks.effects.find(&zone.kind).map(|effect| hooks.effects.get(effect).1);
        let mut described = ZoneDescription::default();
        described.kind.clone_from(&zone.kind);
        described.label = spelt_out(name.unwrap_or(&zone.kind));
        described.is_of_rules = name.is_some();
        described.colour = effect.and_then(|effect| effect.colour);
        described.center = zone.center.into();
        described.radius_m = zone.radius_m;
        described
    }));
}

fn warn_of_large_map() {
    tracing::warn!(
        "the map has too many zones and changes of material to tell clients of, so they will see none"
    );
}

/// Frames the descriptions. The map's lists only affect how it looks, so they are left out if the other rules
/// leave no room for them.
pub(crate) fn descriptions(world: &World) -> Vec<u8> {
    let framed = |described: &Descriptions| {
        let mut bytes = Vec::new();
        described.write(&mut bytes);
        bytes
    };
    let mut rules = Vec::new();
    write(world, &mut rules);
    let whole = framed(&world.hooks.descriptions);
    if rules.len() + whole.len() <= MAX_SENT_BYTES + DESCRIPTIONS_EXTRA_BYTES {
        return whole;
    }
    warn_of_large_map();
    let mut shorter = world.hooks.descriptions.clone();
    shorter.map.zones.clear();
    shorter.map.materials.clear();
    framed(&shorter)
}

/// Appends the rules as every client is told them.
pub(crate) fn write(world: &World, out: &mut Vec<u8>) {
    let hooks = &world.hooks;
    let texts = hooks.effects.iter().map(|(_, id, effect)| EffectText {
        id: id.to_owned(),
        category: effect.category.clone(),
        severity: effect.severity,
        label: effect.label.clone(),
        icon: effect.icon.clone(),
        description: effect.description.clone(),
        consequence: effect.consequence.clone(),
        remedy: effect.remedy.clone(),
        screen_dim: effect.screen_dim,
    });
    EffectTexts { effects: texts.collect() }.write(out);
    crate::replication::catalogue(&hooks.item_kinds).write(out);
    hooks.rule_state.iter().for_each(|describe| describe(world, &(), out));
}

/// Refuses rules that no client could join with. Modules describe theirs to a world, so this makes an empty one.
pub(crate) fn check_size(blueprint: &Blueprint, hooks: Hooks) -> Result<Hooks, SetupError> {
    let world = World::new(blueprint, hooks, Duration::ZERO);
    let mut bytes = Vec::new();
    write(&world, &mut bytes);
    if bytes.len() <= MAX_SENT_BYTES {
        let described = with_default(NoSubscriber::new(), || descriptions(&world));
        bytes.extend(described);
        if bytes.len() <= MAX_SENT_BYTES + DESCRIPTIONS_EXTRA_BYTES {
            return Ok(Rc::into_inner(world.hooks).expect("only this world has had them"));
        }
    }
    let largest = framing::frames(&bytes).flatten().max_by_key(|(_, archive)| archive.len());
    let (kind, archive) = largest.expect("so many bytes hold a message");
    let part = match kind {
        ItemKinds::KIND => format!("the {} kinds of item", world.hooks.item_kinds.iter().count()),
        Described::KIND => "the descriptions of things, items and refusals".to_owned(),
        EffectTexts::KIND => "the texts of effects".to_owned(),
        _ => format!("the message `{}`", world.hooks.kinds.name(kind).unwrap_or_default()),
    };
    Err(SetupError::Modules(format!(
        "no client could join: each is sent {} KiB of rules, and the limit is {} KiB. The largest part is {part}, \
         at {} KiB",
        bytes.len().div_ceil(1024),
        MAX_SENT_BYTES / 1024,
        archive.len().div_ceil(1024),
    )))
}
