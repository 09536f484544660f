//! Rounds are conserved, whatever is done with them.

use lambeer_sim::messages::Destination::{Ground, Slot, Stowed};
use lambeer_sim::messages::{Hand, Handle, Strike, Work};
use lambeer_testkit::{AT_ONCE, Arrange, DONE, Play};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::{Fighting, armed, exact};

const ROUNDS: [&str; 3] = ["PistolRound", "HollowPointRound", "Shell"];

/// Two pistols, a shotgun and three magazines.
const OTHER_ITEMS: u64 = 6;

/// Takes back all that lies on the ground or in a corpse.
fn gather(play: &mut Play) {
    for heap in play.things("item") {
        play.interact(heap);
    }
    for corpse in play.things("corpse") {
        play.interact(corpse);
        for (item, count) in play.inventory().loot().map(|it| (it.id, it.count)).collect::<Vec<_>>() {
            play.shift(item, count, Stowed);
        }
    }
}

fn die_and_loot(play: &mut Play) {
    play.command("Kill Alice");
    play.command("Respawn Alice");
    gather(play);
}

/// Does something at random, and returns whether it was a shot.
fn fiddle(play: &mut Play, rng: &mut StdRng) -> bool {
    let mut any = |kinds: &[&str]| {
        let ids: Vec<_> =
            kinds.iter().flat_map(|kind| play.inventory().all_of(kind)).map(|it| it.id).collect();
        ids.choose(rng).copied().unwrap_or(0)
    };
    let gun = any(&["Pistol", "Shotgun"]);
    let magazine = any(&["PistolMagazine"]);
    let rounds = any(&ROUNDS);
    let hand = *Hand::BOTH.choose(rng).unwrap();
    let either = *[gun, magazine].choose(rng).unwrap();
    let on_gun = [Work::Reload, Work::Charge, Work::Remove, Work::Insert(magazine), Work::ReleaseBolt];
    let is_armed = play.inventory().slot(hand.slot()).is_some();
    match rng.random_range(0..12) {
        0..3 => return is_armed && play.press(hand, Strike::Primary) == DONE,
        3..6 => play.outcome(&Handle { item: gun, work: *on_gun.choose(rng).unwrap() }),
        6 => play.outcome(&Handle { item: either, work: Work::Load(rounds) }),
        7 => play.outcome(&Handle { item: either, work: Work::Unload }),
        8 => play.shift(*[either, rounds].choose(rng).unwrap(), 1, Ground),
        _ => play.shift(gun, 1, Slot(hand.slot())),
    };
    false
}

#[test]
fn rounds_are_conserved() {
    for seed in 0..8 {
        let (mut play, _) = armed(exact(), "Pistol");
        let mut rng = StdRng::seed_from_u64(seed);
        for (kind, count) in [("Pistol", 1), ("Shotgun", 1), ("PistolMagazine", 1), ("HollowPointRound", 9)] {
            play.give(kind, count);
        }
        let mut left = 16 + 16 + 7 + 15 + 9;
        let mut saved = left;
        play.save();
        for _ in 0..200 {
            match rng.random_range(0..40) {
                0 => die_and_loot(&mut play),
                1 => {
                    play.crash(exact().rule(AT_ONCE));
                    left = saved;
                }
                2..6 => {
                    play.save();
                    saved = left;
                }
                6..9 => gather(&mut play),
                _ => left -= u32::from(fiddle(&mut play, &mut rng)),
            }
            play.advance(*[0.05, 0.4, 1.0].choose(&mut rng).unwrap());
            play.game.updates(play.alice);
            assert_eq!(play.present(), u64::from(left) + OTHER_ITEMS, "seed {seed}");
        }
        gather(&mut play);
        assert_eq!(ROUNDS.map(|kind| play.count(kind)).iter().sum::<u32>(), left, "seed {seed}");
        assert!(left < 63, "seed {seed} never fired");
    }
}
