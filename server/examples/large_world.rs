//! Writes a large saved world, for measuring how long the server takes to start on one.
//!
//!     cargo run --example large_world -- DIR
//!     lambeer-server --data-dir DIR

// The server's own writer, which is not public.
#[allow(dead_code)]
#[path = "../src/store/database.rs"]
mod database;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Parser;
use lambeer_sim::harness::Harness;
use lambeer_sim::{Blueprint, Map};

/// A player gets the first few of these. Each is a stack of its own, and all fit together.
const KIT: &str = "Knife Bandage Water CookedMeat Cloth Scrap Stone Cap Antibiotic RawPotato \
                   Gunpowder Gloves RawCorn RawTomato RawCabbage RawMeat RawWater CookedCorn CookedPotato CookedTomato";

/// Writes a world.db full of players who are away.
#[derive(Parser)]
struct Arguments {
    /// The data directory, which must hold no world
    dir: PathBuf,
    /// How many players are stored
    #[arg(long, default_value_t = 10_000)]
    players: usize,
    /// How many stacks they carry between them
    #[arg(long, default_value_t = 100_000)]
    items: usize,
    /// The server's world.map
    #[arg(long, default_value = "island")]
    map: String,
    /// The server's world.seed
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn main() -> Result<()> {
    let Arguments { dir, players, items, map, seed } = Arguments::parse();
    let (path, kit) = (dir.join("world.db"), KIT.split_whitespace().collect::<Vec<_>>());
    ensure!(!database::exists(&path), "there is already a world at {}", path.display());
    ensure!(items <= players.saturating_mul(kit.len()), "a player carries at most {} items", kit.len());

    let mut blueprint = Blueprint::new(Map::load(&map, seed)?, lambeer_server::built_in_modules());
    blueprint.max_characters = players;
    let mut game = Harness::new(blueprint);
    for index in 0..players {
        let name = format!("Stored{index}");
        let client = game.connect(&name, &name);
        // One tick gives the player the data that modules keep on everybody who has played.
        game.try_command("Advance 34ms");
        for kind in &kit[..items / players + usize::from(index < items % players)] {
            let reply = game.try_command(&format!("Give {kind} 1 {name}"));
            ensure!(!reply.starts_with("error:"), "{reply}");
        }
        game.leave(client);
    }
    database::Database::create(&path, &game.game().checkpoint())?;
    let stacks = game.game().world().items.all().len();
    println!("Wrote {}: {players} players, and {stacks} stacks with the map's loot", path.display());
    Ok(())
}
