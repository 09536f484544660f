//! Making the blueprint that a test needs.

use std::sync::Arc;

use lambeer_sim::harness::Harness;
use lambeer_sim::motion::{Geometry, Solid};
use lambeer_sim::rules::RuleLayer;
use lambeer_sim::{Blueprint, Game, Map, Plugin, Site, Vec3};

use crate::Play;

/// A [`Play`] starts with this rule, since time is paused and a weapon would never be drawn. A test's own rules win.
pub const AT_ONCE: &str = "rules.combat.handling = { draw_s = 0, aim_s = 0 }";

pub fn built_in_modules() -> Vec<Plugin> {
    lambeer_built_in::MODULES.iter().map(|make| make()).collect()
}

/// Returns the game as it ships, on the flat map.
pub fn standard() -> Blueprint {
    Blueprint::new(Map::flat(), built_in_modules())
}

/// Returns the game under the `approved` preset.
pub fn approved() -> Blueprint {
    let (name, text) = lambeer_configs::PRESETS.iter().find(|(name, _)| *name == "approved").unwrap();
    let mut blueprint = standard();
    blueprint.rules.push(RuleLayer::new(*name, *text));
    blueprint
}

/// Changes to a blueprint, and starting it.
pub trait Arrange: Sized {
    fn hz(self, tick_rate: u32) -> Self;
    fn rule(self, text: &str) -> Self;
    fn map(self, edit: impl FnOnce(&mut Map)) -> Self;
    fn play(self) -> Play;

    /// Adds a box between two corners.
    fn solid(self, min: [f32; 3], max: [f32; 3]) -> Self {
        let min = Vec3::from(min);
        let max = Vec3::from(max);
        let solid = Solid::new((min + max) / 2.0, (max - min) / 2.0, 0.0);
        self.map(|map| {
            let solids = [map.geometry.solids(), &[solid]].concat();
            map.geometry = Geometry::new(map.geometry.terrain().clone(), solids).unwrap();
        })
    }
}

impl Arrange for Blueprint {
    fn hz(mut self, tick_rate: u32) -> Self {
        self.tick_rate = tick_rate;
        self
    }

    fn rule(mut self, text: &str) -> Self {
        self.rules.push(RuleLayer::new("test.toml", text));
        self
    }

    fn map(mut self, edit: impl FnOnce(&mut Map)) -> Self {
        edit(Arc::make_mut(&mut self.map));
        self
    }

    fn play(mut self) -> Play {
        self.rules.insert(0, RuleLayer::new("at-once.toml", AT_ONCE));
        let mut game = Harness::new(self.map(|map| map.spawns = vec![Vec3::ZERO]));
        game.command("Pause");
        let alice = game.join("Alice");
        Play { game, alice }
    }
}

/// Adds a site 1 m ahead of Alice.
pub fn with_site(rules: Blueprint, kind: &str, tag: &str) -> Blueprint {
    let mut site = Site::new(kind, Vec3::NEG_Z);
    site.tag = tag.into();
    rules.map(|map| map.sites.push(site))
}

/// Has doubts count as mistakes, as they do for `lambeer-server check`.
pub fn strictly(mut rules: Blueprint) -> Blueprint {
    rules.is_strict = true;
    rules
}

/// Returns what `lambeer-server check` says is wrong with one override.
#[track_caller]
pub fn mistake_in(rule: &str) -> String {
    Game::new(strictly(standard()).rule(rule)).err().expect("it is refused").to_string()
}

/// Returns rules that add so many kinds of item.
pub fn item_kinds(count: usize) -> String {
    let kinds = (0..count).map(|number| format!("Kind{number} = {{ label = 'Kind {number}', kg = 1 }}\n"));
    format!("[rules.catalogue.items]\n{}", kinds.collect::<String>())
}

/// Adds a house that runs from −5 to 5 in X and from −20 to −10 in Z. Its doorway, 1 m wide, faces the origin. A stair
/// along its right wall leads to an upper floor at a height of 3 m.
pub fn two_storey_house(rules: Blueprint) -> Blueprint {
    let shell = rules
        .solid([-5.0, 0.0, -10.2], [-0.5, 6.0, -10.0])
        .solid([0.5, 0.0, -10.2], [5.0, 6.0, -10.0])
        .solid([-0.5, 2.2, -10.2], [0.5, 6.0, -10.0])
        .solid([-5.0, 0.0, -20.0], [5.0, 6.0, -19.8])
        .solid([-5.0, 0.0, -20.0], [-4.8, 6.0, -10.0])
        .solid([4.8, 0.0, -20.0], [5.0, 6.0, -10.0])
        .solid([-5.0, 2.8, -20.0], [3.6, 3.0, -10.0])
        .solid([3.6, 2.8, -20.0], [5.0, 3.0, -16.6]);
    (1..=12).fold(shell, |rules, step| {
        let z = -13.0 - 0.3 * step as f32;
        rules.solid([3.6, 0.0, z], [4.8, 0.25 * step as f32, z + 0.3])
    })
}
