//! The generated island.
//!
//! Everything on it can be walked to by construction: only crags are too steep to climb, nothing
//! is put on them, and any two things have a gap between them.

mod builder;
mod dice;
mod growth;
mod house;
mod layout;
mod scatter;
mod settings;
mod settlement;
mod terrain;

use lambeer_motion::Geometry;

use self::builder::Builder;
use self::dice::Dice;
pub(crate) use self::growth::Growth;
use self::layout::Layout;
use self::settings::Settings;
use crate::frame::heading;
use crate::land::Source;
use crate::{Land, Map};

pub(crate) const NAME: &str = "island";

pub(crate) fn generate(seed: u64) -> Map {
    const VALID: &str = "the embedded island.toml is valid";
    let settings: Settings = toml::from_str(lambeer_configs::maps::ISLAND).expect(VALID);
    let mut dice = Dice::new(seed);
    let layout = Layout::new(&settings, &mut dice);
    let land = Geometry::new(terrain::shape(&settings, &layout, &mut dice), Vec::new()).expect(VALID);

    let mut builder = Builder::new(&settings, &layout, &land, dice);
    for &center in &layout.settlements {
        builder.settlement(center);
    }
    builder.countryside();
    let spawns = builder.spawns(&layout);

    builder.birds();
    builder.lairs(&layout);
    builder.resources();
    builder.vehicles(&layout);
    let Builder { solids, materials, sites, .. } = builder;
    let layers = settings
        .layers
        .iter()
        .map(|(name, growth)| (name.clone(), Land(Source::Grown(growth.clone()))))
        .collect();
    let geometry = Geometry::new(land.terrain().clone(), solids).expect(VALID);
    Map {
        name: NAME.into(),
        geometry,
        materials,
        sea_level_m: Some(0.0),
        spawns,
        sites,
        zones: vec![layout.snow, layout.desert],
        layers,
        rules: None,
    }
}

/// Eases from 0 to 1 as `t` does, and is level outside that range.
fn smoothstep(t: f32) -> f32 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
