//! A module that no client has heard of describes itself.

mod fields;
mod later_servers;
mod refusals;
mod verbs;

use std::collections::BTreeMap;

use lambeer_sim::rules::RuleError;
use lambeer_sim::{Blueprint, Data, Field, Kind, Module, Name, Plugin, Setup, Stat, ThingStyle, Verb};
use lambeer_testkit::standard;
use serde::{Deserialize, Serialize};

const RULES: &str = r##"
items.Candle = { label = "Candle", description = "It burns once.", kg = 0.1, stack = 5 }
things.shrine = { label = "Old shrine", shape = "round", size_m = [1, 2, 3], colour = "#102030" }
refusals.occupied = "The shrine has heard enough."
"##;

#[derive(Deserialize)]
struct Tuning {
    items: BTreeMap<Name, Kind>,
    things: BTreeMap<String, ThingStyle>,
    refusals: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Prayers(u8);

impl Data for Prayers {
    const NAME: &'static str = "shrines.prayers";
}

/// A shrine hears one prayer. A candle can be burnt for Energy, and a `stone` is declared and not described.
struct Shrines;

impl Module for Shrines {
    const NAME: &'static str = "shrines";

    fn build(setup: &mut Setup<Self>) -> Result<Self, RuleError> {
        let tuning: Tuning = setup.rules(RULES)?;
        let prayers = setup.data::<Prayers>();
        let heard = setup.counter("prayers", "Prayers heard.");
        setup.gauge("standing", "Shrines in the world.", |_, world| {
            world.things.count_of_kind("shrine") as f64
        });
        setup.items(&tuning.items)?;
        setup.thing_kind("shrine", 2.0);
        setup.thing_kind("standing_stone", 2.0);
        setup.thing_styles(&tuning.things)?;
        setup.refusals(&tuning.refusals);
        setup.thing_field(Field::new("prayers", "{} heard"), move |_, _, thing| {
            Some(thing.data.get(prayers).0).filter(|n| *n > 0)
        });
        setup.player_field(Field::new("piety", "Piety {}"), move |_, _, actor| {
            Some(actor.data.get(prayers).0)
        });
        setup.thing_verb(
            "shrine",
            Verb::new("pray", "Pray"),
            move |_, world, _, shrine| {
                if world.things[shrine].data.get(prayers).0 == 0 { Ok(()) } else { Err("occupied".into()) }
            },
            move |_, world, actor, shrine| {
                world.things.edit(shrine).unwrap().data.get_mut(prayers).0 += 1;
                world.actors[actor].data.get_mut(prayers).0 += 1;
                world.count(heard, 1);
                Ok(())
            },
        );
        setup.item_verb(
            "Candle",
            Verb::new("burn", "Burn"),
            |_, _, _, _| Ok(()),
            |_, world, actor, candle| {
                world.actors[actor].change_stat(Stat::Energy, -10.0);
                world.transact("burn", |items| items.destroy(candle, 1))
            },
        );
        Ok(Self)
    }
}

fn with_shrines() -> Blueprint {
    let mut rules = standard();
    rules.modules.push(Plugin::of::<Shrines>());
    rules
}
