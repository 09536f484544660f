//! Turning off damage between players, and what counts as a fight for somebody who leaves.

use lambeer_sim::Stat;
use lambeer_sim::harness::Client;
use lambeer_sim::messages::Strike;
use lambeer_testkit::{Arrange, DONE, Play};

use super::{CHEST_M, Fighting, duel, exact};

/// Has a player leave, and returns whether their body stays.
fn lingers(play: &mut Play, client: Client) -> bool {
    let player = play.actor(client);
    play.leave(client);
    play.game.game().world().actors.is_present(player)
}

#[test]
fn without_pvp_no_attack_hurts_or_staggers_a_player_but_a_fall_does() {
    for (kind, strike) in
        [("Pistol", Strike::Primary), ("Knife", Strike::Heavy), ("", Strike::Kick), ("Bottle", Strike::Throw)]
    {
        for pvp in [true, false] {
            let (mut play, _, bob) = duel(exact().rule(&format!("rules.combat.pvp = {pvp}")), kind, 1.0);
            assert_eq!(play.harm(bob, strike) > 0.0, pvp, "{kind}");
            assert_eq!(play.command("combatlog Bob").contains("no_pvp"), !pvp);
            assert_eq!(lingers(&mut play, bob), pvp);
        }
    }
    let mut play = exact().rule("rules.combat.pvp = false").play();
    play.command("Teleport 0 8 0 Alice");
    play.advance(3.0);
    assert!(play.get(Stat::Health) < 100.0);
}

#[test]
fn a_shot_that_misses_is_a_fight_for_the_shooter_and_for_those_it_passes() {
    for gun in ["Pistol", "LongRifle"] {
        let (mut play, _, bob) = duel(exact(), gun, 30.0);
        let [far, behind] =
            [("Far", 6.0, -30.0), ("Behind", 0.0, 1.0)].map(|(name, x, z)| play.join_at(name, x, z));
        play.sight_on([1.5, CHEST_M, -30.0]);
        assert_eq!(play.pull(), DONE);
        play.advance(29.0);
        assert_eq!(play.stat(bob, Stat::Health), 100.0);
        assert_eq!(
            [play.alice, bob, far, behind].map(|client| lingers(&mut play, client)),
            [true, true, false, false],
            "{gun}"
        );
    }
}

#[test]
fn a_shot_is_no_fight_far_behind_a_wall_or_half_a_minute_later() {
    let (mut play, _, bob) = duel(exact().solid([-5.0, 0.0, -11.0], [5.0, 5.0, -10.0]), "Pistol", 30.0);
    assert_eq!(play.pull(), DONE);
    assert!(!lingers(&mut play, bob));
    play.advance(31.0);
    let alice = play.alice;
    assert!(!lingers(&mut play, alice));
}
