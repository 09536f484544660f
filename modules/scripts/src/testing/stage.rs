//! The game that one test plays, and its clients.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use lambeer_sim::commands::{Command, KnownPlayer, Number, Reply};
use lambeer_sim::events::{Access, Hit};
use lambeer_sim::harness::descriptions::Panel;
use lambeer_sim::harness::{Client, Harness, Update};
use lambeer_sim::history::archive::Memory;
use lambeer_sim::host::News;
use lambeer_sim::host::prelude::*;
use lambeer_sim::rules::RuleLayer;
use lambeer_sim::serde_json::json;
use lambeer_sim::{Blueprint, Game, Plugin, Setup, Vec3};

use crate::{Source, layer};

pub(super) struct Stage<'a> {
    pub(super) game: Harness,
    pub(super) seats: Vec<Seat>,
    blueprint: Blueprint,
    scripts: &'a BTreeMap<String, Source>,
    /// The scripts that are in the game.
    pub(super) chosen: Vec<String>,
    /// What the test has set of the rules.
    pub(super) rules: Vec<RuleLayer>,
    /// The rules that the blueprint came with.
    base_rules: Vec<RuleLayer>,
    /// It outlasts a restart, as a server's does.
    history: Arc<Memory>,
}

/// One player, through however many connections.
pub(super) struct Seat {
    pub(super) name: String,
    pub(super) client: Client,
    pub(super) heard: Vec<String>,
    pub(super) is_online: bool,
}

impl<'a> Stage<'a> {
    pub(super) fn new(
        blueprint: &Blueprint,
        scripts: &'a BTreeMap<String, Source>,
        name: &str,
    ) -> Result<Self, String> {
        let base_rules = blueprint.rules.clone();
        let mut blueprint = blueprint.clone();
        blueprint.cheats = true;
        blueprint.page_bytes = usize::MAX;
        blueprint.host = Some(Plugin::new("tests", |setup| {
            declare(setup);
            Ok(())
        }));
        let chosen = vec![name.to_owned()];
        blueprint.rules.push(layer_of(scripts, &chosen));
        let mut game = Harness::of(Game::new(blueprint.clone()).map_err(|error| error.to_string())?);
        game.game().time_with(Instant::now);
        let history = Arc::new(Memory::default());
        game.game().keep_history_in(history.clone());
        let mut stage = Self {
            game,
            seats: Vec::new(),
            blueprint,
            scripts,
            chosen,
            rules: Vec::new(),
            base_rules,
            history,
        };
        stage.step()?;
        Ok(stage)
    }

    pub(super) fn has_script(&self, name: &str) -> bool {
        self.scripts.contains_key(name)
    }

    /// Puts the chosen scripts and the test's rules in force.
    pub(super) fn reload(&mut self) -> Result<(), String> {
        self.blueprint.rules =
            [&self.base_rules[..], &self.rules, &[layer_of(self.scripts, &self.chosen)]].concat();
        self.game.reload(self.blueprint.rules.clone()).map_err(|error| error.to_string())?;
        self.step()
    }

    /// Saves, starts again from what was saved, and brings back those who were online.
    pub(super) fn restart(&mut self) -> Result<(), String> {
        self.game.save();
        self.game.reopen(self.blueprint.clone());
        self.game.game().time_with(Instant::now);
        self.game.game().keep_history_in(self.history.clone());
        let online: Vec<_> =
            self.seats.iter().filter(|seat| seat.is_online).map(|seat| seat.name.clone()).collect();
        self.seats.iter_mut().for_each(|seat| seat.is_online = false);
        online.iter().try_for_each(|name| self.join(name).map(drop))?;
        self.step()
    }

    /// Returns the number of the player's seat, or else why the server refused them.
    pub(super) fn join(&mut self, name: &str) -> Result<Result<usize, String>, String> {
        let client = self.game.connect(name, name);
        if let Some((_, reason)) = self.game.seat(client).closed.clone() {
            return self.step().map(|()| Err(reason));
        }
        let number = self.seats.iter().position(|seat| seat.name == name).unwrap_or(self.seats.len());
        let heard =
            self.seats.get_mut(number).map(|seat| std::mem::take(&mut seat.heard)).unwrap_or_default();
        self.seats.splice(
            number..(number + 1).min(self.seats.len()),
            [Seat { name: name.to_owned(), client, heard, is_online: true }],
        );
        self.step().map(|()| Ok(number))
    }

    /// Runs a frame, and fails if a script has.
    pub(super) fn step(&mut self) -> Result<(), String> {
        self.game.step();
        self.listen();
        self.check_scripts()
    }

    pub(super) fn listen(&mut self) {
        for seat in self.seats.iter_mut().filter(|seat| seat.is_online) {
            seat.heard.extend(self.game.news(seat.client).into_iter().filter_map(|news| match news {
                News::Refused(why) => Some(why.text),
                News::Update(Update::Chat(line)) if line.from.is_empty() => Some(line.text),
                News::Update(Update::Chat(line)) => Some(format!("{}: {}", line.from, line.text)),
                _ => None,
            }));
            if let Some((_, reason)) = &self.game.seat(seat.client).closed {
                seat.heard.push(reason.clone());
                seat.is_online = false;
            }
        }
    }

    pub(super) fn panel(&self, seat: usize) -> Option<&Panel> {
        self.game.client(self.seats[seat].client).panel()
    }

    /// An error in a script fails its test, even though a server would go on.
    pub(super) fn check_scripts(&mut self) -> Result<(), String> {
        let listed = self.game.try_command("scripts --json");
        let listed: crate::Json = listed.parse().map_err(|_| "the module `scripts` is disabled")?;
        let rows = listed["scripts"].as_array().into_iter().flatten();
        let mut errors =
            rows.flat_map(|row| [&row["error"], &row["last_error"]]).filter_map(|error| error.as_str());
        errors.next().map_or(Ok(()), |error| Err(format!("the script failed: {error}")))
    }
}

fn layer_of(scripts: &BTreeMap<String, Source>, names: &[String]) -> RuleLayer {
    let mut chosen = scripts.clone();
    chosen.retain(|name, _| names.contains(name));
    layer(&chosen)
}

/// Lets a player hurt another without having to aim, and ask to build without a hammer.
fn declare(setup: &mut Setup<()>) {
    let axis = |name| Number(name, -1e6..=1e6);
    let params = (KnownPlayer, axis("X"), axis("Y"), axis("Z"));
    setup.command(Command::cheat("Test.Build", "Asks to build."), params, |(), world, (player, x, y, z)| {
        let verdict = world.attempt(&mut Access::to_build(player, Vec3::new(x as f32, y as f32, z as f32)));
        Ok(Reply::new(verdict.is_ok().to_string(), json!({})))
    });
    let params = (KnownPlayer, KnownPlayer, Number("N", 0.0..=10_000.0));
    setup.command(
        Command::cheat("Test.Hit", "Hurts a player."),
        params,
        |(), world, (attacker, victim, damage)| {
            let mut hit = Hit::new(victim, damage, "melee");
            hit.attacker = Some(attacker);
            let landed = world.hit(hit).unwrap_or(0.0);
            Ok(Reply::new(landed.to_string(), json!({})))
        },
    );
}
