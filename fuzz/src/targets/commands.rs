//! An owner's command lines, into a game with two players.

use lambeer_sim::CloseCode;
use lambeer_sim::harness::Harness;
use lambeer_sim::host::ClientSink;
use lambeer_sim::host::SessionId;
use lambeer_sim::host::prelude::*;

use super::{Target, scene};

pub(super) const TARGET: Target = Target { name: "commands", run, seeds };

/// Stands in for the harness's sink, whose commands wait out an advance of up to a day.
struct NoClients;

impl ClientSink for NoClients {
    fn datagram(&mut self, _: SessionId, _: &[u8]) {}
    fn reliable(&mut self, _: SessionId, _: &[u8]) {}
    fn bulk(&mut self, _: SessionId, _: &std::sync::Arc<[u8]>) {}
    fn close(&mut self, _: SessionId, _: CloseCode, _: &str) {}
}

fn run(input: &[u8]) -> bool {
    let (mut game, ..) = scene::stage(scene::blueprint());
    let mut is_accepted = true;
    for line in String::from_utf8_lossy(input).split('\n').take(32) {
        is_accepted &= give(&mut game, line);
    }
    scene::assert_sound(&mut game);
    is_accepted
}

/// Runs a command and a few ticks, and returns whether it was accepted.
pub(super) fn give(game: &mut Harness, line: &str) -> bool {
    let reply = game.game().command(line, &mut NoClients).text;
    assert!(!reply.is_empty() && reply.len() <= 4000, "{line}: {reply}");
    game.game().advance(3, &mut NoClients);
    game.step();
    !reply.starts_with("error:")
}

fn seeds() -> Vec<Vec<u8>> {
    SEEDS.iter().map(|seed| Vec::from(*seed)).collect()
}

pub(super) const SEEDS: &[&str] = &[
    "help --page 1\nhelp Give\nplayers\nmodules\nitems --json\nactivities\nlayers\ncombatstats",
    "stats Bob\nwhy #1\ninventory \"Bob\"\ntrace 1\ncombatlog Alice\naudit items\nlayer height Bob",
    "Lambeer.Damage 40 Alice\nSetStat Hunger 5.5 @all\nResetStats Alice\nGod Bob\nKill Alice\nRespawn Alice",
    "Survival Bleed Bob\nSurvival Temp 10 Bob\nSurvival Check Bob\nBlood 0.5 Bob\nWet 1 Bob\nRain 0.3",
    "Give Item.Rifle 2 Alice\nSpawn campfire Alice\nTeleport 1 2 -3 Alice",
    "Activity travel 5 5 Bob\nCover Bob\nActivity rest Alice",
    "Pause\nAdvance 10m\nPause\nResume",
    "history kind item,hit near 0 0 50 text knife limit 5 Bob\nhistory item 1 before 9\nhistory kinds",
    "near 5 Bob\nfind Stone\ncontents 1\ntake 1 1\nremove 1\ncharacters offline o\ntell Bob hi\nTeleportTo Bob Alice",
    "Give Rifle Bob\nKill Bob\nkick Bob\ndeaths Bob\n--selected #2 Compensate 1\nRespawn Bob",
    "Base house 20 0 Bob\nstructures\nstructures show 1\nstructures map\nstructures remove 1\nstructures lost\nstructures restore 1",
    "Creature walker 0 0 9 3\ncreatures\ncreatures why 2147483648\nNoise 50 0 0 0\nStrike 2147483648 30 Bob\nspecies\nClearCreatures",
    "Vehicle quad Bob\nvehicles\nPlant potato Alice\nplots\nthings near 0 0 20\nTime 21:30",
    "Team Alice Bob\nteams\nteams remove Bob\nSkill strength 3 Bob\nskills Bob\nsuspects\nsuspects clear Bob\nscripts\ngroups",
    "say hello all\nmute Bob 1h\nunmute Bob\nkick Bob be nice",
    "Base house 20 0 Bob\nstructures remove 1\nstructures restore 1\nVehicle pickup Alice",
    "things\nzones\neffects\nhour\ncreatures lairs\ncreatures map\nSurvival Fracture Bob\nSurvival Infect Bob\nSurvival Clear Bob",
    "group add vip Bob\ngroups\ngroup remove vip Bob",
];
