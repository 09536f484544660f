//! What the session knows, for the page. `web/state.js` has the same shapes as types.

use std::time::Instant;

use lambeer_client::messages::{
    Activities, Armoury, Asleep, Freshness, Handling, ItemView, Lit, Location, Looks, Lying, Outfit, Profile,
    Rain, Recipes, Slot, ThingKind, WeaponState,
};
use lambeer_client::{Entity, EntityId, Mirror, Placement, Session, Stat, Vec3};
use serde_json::{Value, json};

use crate::print::rounded;

/// The parts that may change at any moment, by name.
pub(super) fn parts(session: &Session, name: &str, now: Instant) -> Vec<(&'static str, Value)> {
    let mirror = session.mirror();
    let (mut bodies, mut things) = (Vec::new(), Vec::new());
    for (entity, placement) in session.others(now) {
        match entity.id() {
            EntityId::Actor(id) => bodies.push(body(mirror, id, entity, &placement)),
            EntityId::Thing(id) => things.push(thing(mirror, id, entity, &placement)),
        }
    }
    vec![
        ("me", me(session, name, now).into()),
        ("bodies", bodies.into()),
        ("things", things.into()),
        ("stats", Stat::ALL.into_iter().map(|stat| (stat.name(), mirror.stat(stat))).collect()),
        ("effects", effects(mirror)),
        ("inventory", inventory(mirror)),
        ("doing", json!(mirror.activities())),
        ("bird", json!(bird(session).map(place))),
        ("rain", mirror.state().map_or(0.0, |Rain { percent }| f64::from(percent) / 100.0).into()),
    ]
}

/// Where the player's bird is, while they scout.
pub(super) fn bird(session: &Session) -> Option<Vec3> {
    crate::activities::bird(session).map(|at| Vec3::from(at.map(|metres| metres as f32)))
}

fn place(point: Vec3) -> [f64; 3] {
    point.to_array().map(rounded)
}

fn me(session: &Session, name: &str, now: Instant) -> Option<Value> {
    let (mirror, motion, at) = (session.mirror(), session.motion()?, session.position(now)?);
    let is_led = mirror.is_driven() && motion.velocity.with_y(0.0).length() > 0.1;
    let facing = if is_led { motion.velocity } else { session.input().heading() };
    let outfit =
        Slot::ALL.into_iter().filter_map(|slot| Some((slot.name(), mirror.inventory().slot(slot)?.kind)));
    Some(json!({
        "id": mirror.welcome()?.actor,
        "name": name,
        "at": place(at),
        "yaw": rounded((-facing.x).atan2(-facing.z)),
        "stance": motion.stance,
        "aim": motion.aim,
        "alive": mirror.is_alive(),
        "asleep": mirror.has_effect("sleeping"),
        "blood": 0,
        "outfit": Value::from_iter(outfit),
    }))
}

fn body(mirror: &Mirror, id: u32, entity: &Entity, placement: &Placement) -> Value {
    let Outfit { items } = mirror.public(entity).unwrap_or_default();
    json!({
        "id": id,
        "name": mirror.public::<Profile>(entity).unwrap_or_default().name,
        "at": place(placement.position),
        "yaw": rounded(placement.yaw_degrees.to_radians()),
        "stance": placement.pose.stance(),
        "aim": placement.pose.aim(),
        "alive": placement.pose.is_alive(),
        "asleep": mirror.public::<Asleep>(entity).is_some(),
        "blood": mirror.public::<Looks>(entity).unwrap_or_default().blood,
        "outfit": Value::from_iter(items.iter().map(|(slot, kind, _)| (slot.name(), *kind))),
    })
}

fn thing(mirror: &Mirror, id: u64, entity: &Entity, placement: &Placement) -> Value {
    let lying = |Lying { item, kind, count }| json!({ "id": item, "kind": kind, "count": count });
    json!({
        "id": id,
        "kind": mirror.public::<ThingKind>(entity).unwrap_or_default().kind,
        "at": place(placement.position),
        "yaw": rounded(placement.yaw_degrees.to_radians()),
        "lit": mirror.public::<Lit>(entity).is_some(),
        "item": mirror.public(entity).map(lying),
    })
}

fn effects(mirror: &Mirror) -> Value {
    let texts = mirror.effects().iter().filter_map(|effect| mirror.effect_text(&effect.id));
    Value::from_iter(texts.map(|text| {
        json!({
            "id": text.id,
            "category": text.category,
            "severity": text.severity,
            "label": text.label,
            "icon": text.icon,
            "description": text.description,
            "consequence": text.consequence,
            "remedy": text.remedy,
            "dim": rounded(text.screen_dim),
        })
    }))
}

fn inventory(mirror: &Mirror) -> Value {
    let inventory = mirror.inventory();
    json!({
        "carried": Value::from_iter(inventory.carried().map(|view| item(mirror, view))),
        "loot": Value::from_iter(inventory.loot().map(|view| item(mirror, view))),
        "looting": inventory.looting(),
        "handling": mirror.state::<Handling>().unwrap_or_default().item,
        "kg": inventory.weight_kg(),
    })
}

fn item(mirror: &Mirror, item: &ItemView) -> Value {
    let (place, within) = match &item.location {
        Location::Pockets => ("pockets", None),
        Location::Slot(slot) => (slot.name(), None),
        Location::Inside(outer, compartment) => (compartment.as_str(), Some(outer)),
        Location::Thing(_) => ("container", None),
    };
    let weapon = |WeaponState { condition, automatic, bolt_locked }| json!({ "condition": condition, "automatic": automatic, "boltLocked": bolt_locked });
    json!({
        "id": item.id,
        "kind": item.kind,
        "count": item.count,
        "place": place,
        "within": within,
        "loaded": mirror.inventory().is_loaded(item),
        "blood": item.looks.blood,
        "wetness": item.looks.wetness,
        "weapon": mirror.item_state(item).map(weapon),
        "freshness": mirror.item_state(item).map(|Freshness { percent }| percent),
    })
}

/// The part that only a reload changes.
pub(super) fn rules(session: &Session) -> Value {
    let mirror = session.mirror();
    let Armoury { weapons, attachments } = mirror.state().unwrap_or_default();
    let Activities { activities, layers } = mirror.state().unwrap_or_default();
    let Recipes { recipes } = mirror.state().unwrap_or_default();
    let kinds = (0..u16::MAX).map_while(|number| {
        let kind = mirror.inventory().kind(number)?;
        let weapon = weapons.iter().find(|weapon| weapon.kind == number);
        Some(json!({
            "id": kind.id,
            "label": kind.label,
            "size": kind.size,
            "stack": kind.stack,
            "twoHanded": kind.two_handed,
            "worn": kind.worn,
            "tag": kind.tag,
            "holds": kind.holds,
            "weapon": weapon.map(|weapon| if weapon.is_firearm { "firearm" } else { "melee" }),
            "attaches": attachments.iter().any(|(kind, _)| *kind == number),
        }))
    });
    let recipes = recipes.iter().map(|recipe| {
        json!({
            "id": recipe.id,
            "inputs": recipe.inputs,
            "outputs": recipe.outputs,
            "seconds": rounded(recipe.seconds),
            "needsHeat": recipe.needs_heat,
        })
    });
    json!({
        "kinds": Value::from_iter(kinds),
        "recipes": Value::from_iter(recipes),
        "activities": activities,
        "layers": layers,
    })
}
