//! Checking what one value of the rules cannot say of itself, and telling the kernel of each species.

use std::collections::BTreeSet;

use lambeer_sim::commands::is_printable;
use lambeer_sim::motion::{BodyPart, Shape};
use lambeer_sim::rules::{Bounded, RuleError, slip_for, suggest};
use lambeer_sim::{Doing, HitZone, HitboxDescription, Setup, Species, SpeciesDescription, SpeciesId, Stance};

use crate::Creatures;
use crate::tuning::{Capsule, Habitat, SpeciesRules, Temper, Tuning};

/// Each creature's rules are found by going through the species, and each habitat is looked after every second.
const MAX_ROWS: usize = 100;

/// A creature stays in a player's view out to this distance.
const SEEN_FROM_M: f32 = 143.0;

/// An id and a label go to every client that sees the creature, inside its snapshots.
const MAX_NAME_BYTES: usize = 32;

pub(crate) fn declare_species(
    setup: &mut Setup<Creatures>,
    tuning: &Tuning,
) -> Result<Vec<(SpeciesId, SpeciesRules)>, RuleError> {
    if tuning.species.len() > MAX_ROWS {
        return Err(setup.bad_rule("species", format!("there may be {MAX_ROWS} at most")));
    }
    tuning.stunned_by.iter().try_for_each(|effect| setup.check_effect("stunned_by", effect))?;
    for (name, capsules) in &tuning.shapes {
        if !(1..=Shape::MAX_HITBOXES).contains(&capsules.len()) {
            let problem = format!("must have from 1 to {} capsules", Shape::MAX_HITBOXES);
            return Err(setup.bad_rule(&format!("shapes.{name}"), problem));
        }
    }
    let mut declared = Vec::new();
    for (id, rules) in &tuning.species {
        let row = format!("species.{id}");
        let Some(capsules) = tuning.shapes.get(&rules.shape) else {
            let advice = suggest(&rules.shape, tuning.shapes.keys().map(String::as_str));
            return Err(setup
                .bad_rule(&format!("{row}.shape"), format!("there is no shape `{}`{advice}", rules.shape)));
        };
        check_species(setup, id, rules, capsules)?;
        doubt_weak_points(setup, &row, rules);
        let head = capsules.iter().find(|capsule| capsule.part == BodyPart::Head).unwrap_or(&capsules[0]);
        // Every body collides as a player does, so a higher eye could be above a ceiling.
        let eye_m = head.from[1].f32().midpoint(head.to[1].f32()).clamp(0.1, Stance::Standing.eye_m());
        declared.push((
            setup.species(&row, species(id, rules, capsules))?,
            SpeciesRules { eye_m, ..rules.clone() },
        ));
    }
    Ok(declared)
}

fn species(id: &str, rules: &SpeciesRules, capsules: &[Capsule]) -> Species {
    let mut described = SpeciesDescription::default();
    described.label.clone_from(&rules.label);
    described.description.clone_from(&rules.description);
    described.colour = rules.colour;
    described.is_hostile = rules.temper == Temper::Hostile;
    let mut zones = Vec::new();
    for capsule in capsules {
        let zone = rules.zones.get(&capsule.zone).cloned().unwrap_or_default();
        let ends = [capsule.from, capsule.to].map(|end| end.map(Bounded::f32));
        let mut hitbox = HitboxDescription::new(&capsule.zone, capsule.part, ends, capsule.radius_m.f32());
        hitbox.open_while = zone.open.as_ref().map(|open| open.during);
        described.hitboxes.push(hitbox);
        let factor = zone.factor.map_or(1.0, |factor| *factor) * (1.0 - *zone.armour);
        zones.push(HitZone::new(factor, zone.open.map_or(factor, |open| *open.factor)));
    }
    let mut species = Species::new(id, described, *rules.health);
    species.zones = zones;
    species.suffers.clone_from(&rules.suffers);
    species.is_saved = rules.boss.is_some();
    species
}

fn check_species(
    setup: &Setup<Creatures>,
    id: &str,
    rules: &SpeciesRules,
    capsules: &[Capsule],
) -> Result<(), RuleError> {
    let key = |field: &str| format!("species.{id}{field}");
    let require = |field: &str, holds: bool, problem: &str| {
        if holds { Ok(()) } else { Err(setup.bad_rule(&key(field), problem)) }
    };
    let fits = |name: &str| (1..=MAX_NAME_BYTES).contains(&name.len());
    let is_word = id.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    require("", fits(id) && is_word, "its id must be up to 32 letters, digits and underscores")?;
    require(
        ".label",
        fits(&rules.label) && is_printable(&rules.label),
        "must be 1 to 32 bytes of plain text",
    )?;
    require(
        ".charge.from_m",
        rules.charge.as_ref().is_none_or(|it| it.from_m.f32() < it.to_m.f32()),
        "must be less than `to_m`",
    )?;
    require(
        ".meat",
        rules.meat.is_none() || rules.loot.is_none(),
        "a species leaves either `meat` or `loot`",
    )?;
    if let Some(zone) = rules.zones.keys().find(|zone| capsules.iter().all(|capsule| capsule.zone != **zone))
    {
        let advice = suggest(zone, capsules.iter().map(|capsule| capsule.zone.as_str()));
        let problem = format!("the shape `{}` has no such zone{advice}", rules.shape);
        return Err(setup.bad_rule(&key(&format!(".zones.{zone}")), problem));
    }
    rules.suffers.iter().try_for_each(|effect| setup.check_effect(&key(".suffers"), effect))?;
    if let Some(buff) = rules.boss.as_ref().and_then(|boss| boss.buff.as_ref()) {
        setup.check_effect(&key(".boss.buff"), buff)?;
        setup.effect(buff)?;
    }
    for (_, item, _) in rules.loot.iter().flat_map(|loot| loot.table.items()) {
        setup.item(&key(".loot.table"), item)?;
    }
    if let Some(meat) = &rules.meat {
        setup.item(&key(".meat.item"), meat.item)?;
        setup.item(&key(".meat.tool"), meat.tool)?;
    }
    Ok(())
}

fn doubt_weak_points(setup: &mut Setup<Creatures>, row: &str, rules: &SpeciesRules) {
    for (name, zone) in &rules.zones {
        let missing = match zone.open.as_ref().map(|open| open.during) {
            Some(Doing::Attacking) if rules.blow.is_none() => "blow",
            Some(Doing::Charging) if rules.charge.is_none() => "charge",
            Some(Doing::Screaming) if rules.scream.is_none() => "scream",
            _ => continue,
        };
        let problem = format!("it will never open, because the species has no `{missing}`");
        setup.doubt(setup.bad_rule(&format!("{row}.zones.{name}.open"), problem));
    }
}

/// A map need not have every tag, so only one that looks like a slip for one of the map's is doubted.
fn doubt_tags(setup: &mut Setup<Creatures>, name: &str, habitat: &Habitat) {
    let sites = setup.map().sites.iter().filter(|site| site.kind == habitat.site);
    let on_the_map: BTreeSet<_> = sites.map(|site| site.tag.as_str()).filter(|tag| !tag.is_empty()).collect();
    // When a tag of the shipped rules is like one of the map's, the slip is the map's, and the loot tables say so.
    let is_shipped = |tag: &&String| lambeer_configs::rules::CREATURES.contains(&format!("\"{tag}\""));
    let mut written = habitat.tags.iter().filter(|tag| !is_shipped(tag));
    let slip = written.find_map(|tag| Some((tag, slip_for(tag, on_the_map.iter().copied())?)));
    if let Some((tag, meant)) = slip {
        let problem = format!("no site on the map has the tag `{tag}`; did you mean `{meant}`?");
        setup.doubt(setup.bad_rule(&format!("habitats.{name}.tags"), problem));
    }
}

pub(crate) fn check_habitats(setup: &mut Setup<Creatures>, tuning: &Tuning) -> Result<(), RuleError> {
    if tuning.habitats.len() > MAX_ROWS {
        return Err(setup.bad_rule("habitats", format!("there may be {MAX_ROWS} at most")));
    }
    if tuning.awake_m.f32() < SEEN_FROM_M {
        let problem =
            format!("players see creatures from {SEEN_FROM_M} m, and would see them appear and vanish");
        setup.doubt(setup.bad_rule("awake_m", problem));
    }
    for (name, habitat) in &tuning.habitats {
        for id in habitat.species.keys() {
            let problem = match tuning.species.get(id) {
                None => format!(
                    "there is no species `{id}`{}",
                    suggest(id, tuning.species.keys().map(String::as_str))
                ),
                Some(species) if species.boss.is_some() => {
                    "a boss lives at a `lair` site, and not in a habitat".into()
                }
                Some(_) => continue,
            };
            return Err(setup.bad_rule(&format!("habitats.{name}.species.{id}"), problem));
        }
        doubt_tags(setup, name, habitat);
        if habitat.site != crate::bosses::LAIR
            && setup.map().sites.iter().all(|site| site.kind != habitat.site)
        {
            setup.expect_thing_kind(&format!("habitats.{name}.site"), &habitat.site);
        }
    }
    Ok(())
}
