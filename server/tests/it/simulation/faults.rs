//! What goes wrong, and what admins do.

use std::time::Duration;

use lambeer_sim::host::prelude::*;
use lambeer_sim::{Stat, Vec3};
use lambeer_transport::Conditions;
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::run::Run;

impl Run {
    /// Now and then, does one thing.
    pub(super) fn disturb(&mut self) {
        let Self { now, rng, server, players, happened } = self;
        let now = *now;
        let who = rng.random_range(0..players.len());
        let soon = now + Duration::from_millis(rng.random_range(100..3000));
        let player = &mut players[who];
        let share = rng.random_range(0.0..0.25);
        let name = player.name;
        let center = server.stage.center;
        // The island has creatures and vehicles of its own, nearly all of them far away.
        let near_m = if server.stage.is_island { 40.0 } else { f32::INFINITY };
        let is_near = |at: Vec3| at.distance(center) < near_m;
        let vehicles = server.host.game.world().things.of_kind("vehicle").filter(|it| is_near(it.position()));
        let vehicles = vehicles.count();
        match rng.random_range(0..1500) {
            0..12 => player.set_conditions(Conditions {
                round_trip: Duration::from_millis(rng.random_range(0..200)),
                jitter: Duration::from_millis(rng.random_range(0..40)),
                loss: share,
                duplication: rng.random_range(0.0..0.2),
                reordering: rng.random_range(0.0..0.2),
            }),
            12..15 => player.cut(soon, *[[true, true], [true, false], [false, true]].choose(rng).unwrap()),
            15..18 => player.change_address(),
            18..20 => player.go(now, rng.random(), soon, happened),
            20 if server.command(now, &format!("kick {name}")) => {
                player.is_kicked = true;
                happened.insert("kick".into());
            }
            21 => server.stall(now + (soon - now) / 2, happened),
            22..24 => server.reload(now, rng, happened),
            24..26 => server
                .fail_writes(soon, ["items", "actors", "ledger", "notes", "structures"].choose(rng).unwrap()),
            26 => {
                server.crash(now, rng, happened);
                players.iter_mut().for_each(|player| player.orphan(soon));
            }
            27..29 => server.host.game.set_overload(rng.random_range(0..4)),
            29..35 => {
                let stat = Stat::ALL.choose(rng).unwrap().name();
                let value = rng.random_range(0..=100);
                happened.extend(
                    server.command(now, &format!("SetStat {stat} {value} {name}")).then(|| "SetStat".into()),
                );
            }
            35..43 => {
                let lines = [
                    format!("Survival Bleed {name}"),
                    format!("Survival Fracture {name}"),
                    format!(
                        "Teleport {} {name}",
                        server.stage.place(*[50, 190, 300].choose(rng).unwrap(), 0)
                    ),
                    format!("Teleport {} {name}", server.stage.place(0, 0)),
                    format!("Teleport {} @all", server.stage.place(0, 0)),
                    format!("Cover {name}"),
                    format!("Rain {share}"),
                    "Advance 2s".to_owned(),
                    "Pause".to_owned(),
                ];
                let line = lines.choose(rng).unwrap();
                happened
                    .extend(line.split(' ').next().filter(|_| server.command(now, line)).map(str::to_owned));
            }
            100..108 => {
                let creatures = &server.host.game.world().creatures;
                let near = || creatures.all().filter(|it| is_near(it.position()));
                let victim = near().choose(rng).map_or(0, |creature| creature.id().0);
                let species = ["walker", "runner", "brute", "screamer", "deer", "boar"].choose(rng).unwrap();
                let line = match rng.random_range(0..4) {
                    0 if near().count() < 4 => {
                        format!(
                            "Creature {species} {}",
                            server.stage.place(*[0, 0, 200].choose(rng).unwrap(), 8)
                        )
                    }
                    0 | 1 => format!("Noise 100 {}", server.stage.place(rng.random_range(-20..20), 0)),
                    _ => format!("Strike {victim} {} {name}", [30, 2000].choose(rng).unwrap()),
                };
                happened
                    .extend(line.split(' ').next().filter(|_| server.command(now, &line)).map(str::to_owned));
            }
            108..114 => {
                let id = server.host.game.world().structures().all().choose(rng).map_or(0, |(id, _)| id.0);
                let (what, rest) = match rng.random_range(0..6) {
                    0 => ("structures remove", id.to_string()),
                    1 | 2 => ("structures restore", id.to_string()),
                    _ => {
                        let x = center.x + [2.0, 51.0, 191.0].choose(rng).unwrap();
                        ("Base", format!("house {x} {} {name}", center.z + 3.0))
                    }
                };
                happened.extend(server.command(now, &format!("{what} {rest}")).then(|| what.into()));
            }
            114..117 => {
                let lines =
                    ["script disable meddler", "script enable meddler", "script enable meddler", "spin"];
                let line = *lines.choose(rng).unwrap();
                let reply = server.host.command(now, line).text;
                happened.extend(reply.contains("fuel_per_call").then(|| "script stopped".into()));
                let listed = server.host.command(now, "scripts --json").text;
                assert!(!listed.contains(r#""last_error":""#), "{listed}");
            }
            117..127 => {
                // Players seldom climb to a box by themselves, so one is put on its lid.
                let boxes = server.host.game.world().things.of_kind("box");
                if let Some(at) = boxes.choose(rng).map(|thing| thing.position()) {
                    server.command(now, &format!("Teleport {} {} {} {name}", at.x, at.y + 0.6, at.z));
                }
            }
            143..149 => {
                // Nor do they often come to a door.
                let doors = server.host.game.world().things.of_kind("door");
                if let Some(at) = doors.choose(rng).map(|thing| thing.position()) {
                    server.command(now, &format!("Teleport {} {} {} {name}", at.x, at.y, at.z + 0.8));
                }
            }
            127..139 => {
                let other = ["Alice", "Bob"].choose(rng).unwrap();
                let lines = [
                    format!("Team {other} {name}"),
                    format!("TeleportTo {other} {name}"),
                    format!("Damage 200 {name}"),
                    format!("Plant potato {name}"),
                    format!("Skill endurance {} {name}", rng.random_range(0..=10)),
                ];
                let line = lines.choose(rng).unwrap();
                happened
                    .extend(line.split(' ').next().filter(|_| server.command(now, line)).map(str::to_owned));
            }
            139..143 => {
                // Teammates are seldom side by side when one falls, so that is arranged.
                for line in ["Team Alice", "TeleportTo Alice", "Damage 200"] {
                    server.command(now, &format!("{line} {name}"));
                }
            }
            149..152 if vehicles < 2 => {
                server.command(now, &format!("Vehicle {} {name}", ["pickup", "quad"].choose(rng).unwrap()));
                server.give(now, name, ["FuelCan", "VehicleParts"].choose(rng).unwrap(), 1);
            }
            75..83 | 86..100 => server.compensate(now, name, happened),
            83..86 => server.take(now, rng, happened),
            43..55 => server.give(now, name, ["Scrap", "Cloth", "Water"].choose(rng).unwrap(), 2),
            55..75 if !server.host.game.world().clock().is_running() => _ = server.command(now, "Resume"),
            _ => {}
        }
    }
}
