//! The survival cheats.

use lambeer_sim::commands::{Command, Number, Outcome, Reply, rounded};
use lambeer_sim::{ActorId, EffectId, Setup, Stat, World};
use serde_json::json;

use crate::Survival;

pub(crate) fn declare(setup: &mut Setup<Survival>) {
    let cheat = |name, help| Command::cheat(name, help).even_offline();
    setup.player_command(cheat("Survival Bleed", "Starts Bleeding."), (), |survival, world, id, ()| {
        injure(world, id, "bleeding", survival.bleeding)
    });
    setup.player_command(cheat("Survival Fracture", "Breaks a bone."), (), |survival, world, id, ()| {
        injure(world, id, "fracture", survival.fracture)
    });
    setup.player_command(cheat("Survival Infect", "Starts an Infection."), (), |survival, world, id, ()| {
        injure(world, id, "infection", survival.infection)
    });
    setup.player_command(cheat("Survival Clear", "Ends Bleeding, Fracture and Infection."), (), clear);
    let temperature = Number("N", 0.0..=Stat::MAX);
    setup.player_command(cheat("Survival Temp", "Sets Temperature."), temperature, |_, world, id, value| {
        world.cheat_stat(id, Stat::Temperature, value)
    });
    setup.player_command(
        cheat("Survival Check", "Runs the infection check now, leaving its timer alone."),
        (),
        check,
    );
    setup.player_command(cheat("God", "Turns invulnerability on or off."), (), god);
    setup.stat_line("next_infection_check_s", |survival, _, actor| {
        rounded(survival.until_infection_check(actor).as_secs_f64()).into()
    });
}

fn injure(world: &mut World, id: ActorId, name: &str, injury: EffectId) -> Outcome {
    let before = world.living(id)?.effects.has(injury);
    world.apply_effect(id, injury);
    Ok(Reply::changed(name, before, true))
}

fn clear(survival: &Survival, world: &mut World, id: ActorId, (): ()) -> Outcome {
    let injuries =
        [("bleeding", survival.bleeding), ("fracture", survival.fracture), ("infection", survival.infection)];
    let present = |world: &World| -> Vec<_> {
        injuries
            .iter()
            .filter(|(_, injury)| world.actors[id].effects.has(*injury))
            .map(|(name, _)| *name)
            .collect()
    };
    let before = present(world);
    injuries.iter().for_each(|(_, injury)| world.remove_effect(id, *injury));
    let after = present(world);
    let text = format!("injuries [{}] -> [{}]", before.join(", "), after.join(", "));
    Ok(Reply::new(text, json!({ "before": before, "after": after })))
}

fn check(survival: &Survival, world: &mut World, id: ActorId, (): ()) -> Outcome {
    let before = world.living(id)?.effects.has(survival.infection);
    let chance = rounded(survival.check_infection(world, id));
    let infected = world.actors[id].effects.has(survival.infection);
    let text = format!("chance {chance}, infected {before} -> {infected}");
    Ok(Reply::new(text, json!({ "chance": chance, "infected": infected })))
}

fn god(survival: &Survival, world: &mut World, id: ActorId, (): ()) -> Outcome {
    let before = world.actors[id].effects.has(survival.god);
    if before {
        world.remove_effect(id, survival.god);
    } else {
        world.apply_effect(id, survival.god);
    }
    Ok(Reply::changed("god", before, world.actors[id].effects.has(survival.god)))
}
