//! What teammates see of each other, say to each other and can do to each other.

use lambeer_sim::messages::{Attack, Hand, Strike};
use lambeer_sim::{EntityId, Stat};

use super::*;

/// Returns the label and place of each marker on a player's map.
fn markers(play: &mut Play, client: Client) -> Vec<String> {
    let markers = play.field(client, "markers");
    let text = |marker: &Value| format!("{} {}", marker["label"].as_str().unwrap(), marker["position"]);
    markers.as_array().into_iter().flatten().map(text).collect()
}

#[test]
fn teammates_see_where_each_other_are_at_any_distance_and_strangers_do_not() {
    let (mut play, [alice, bob, carol]) = three(rules());
    play.command("Team Alice Bob");
    play.command("Teleport 400 0 -300 Bob");
    assert_eq!(play.say(bob, "/team mark 20 30"), DONE);
    assert_eq!(markers(&mut play, alice), ["Bob's mark [20,0,30]", "Bob [400,0,-300]"]);
    assert_eq!(markers(&mut play, bob), ["Alice [0,0,0]", "Bob's mark [20,0,30]"]);
    assert!(markers(&mut play, carol).is_empty());
    play.say(bob, "/team unmark");
    play.command("Kill Bob");
    assert_eq!(markers(&mut play, alice), ["Bob (dead) [400,0,-300]"]);
    play.say(bob, "/team leave");
    assert!(markers(&mut play, alice).is_empty());
}

#[test]
fn what_a_teammate_is_sent_is_the_same_whatever_the_others_stats() {
    let told = |value: u32| {
        let mut play = rules().play();
        let bob = play.teammate("Bob", 1.0, 0.0);
        Stat::ALL.into_iter().for_each(|stat| play.set(stat, value.into()));
        play.command("Resume");
        play.run(3.0);
        let alice = play.actor(play.alice).0;
        let verbs = play.verbs(bob, lambeer_sim::harness::Target::Body(alice));
        let updates = play.updates(bob);
        let mirror = play.client(bob);
        let body = mirror.entity(EntityId::Actor(alice)).unwrap().extension();
        format!("{updates:?} {verbs:?} {body:?} {:?}", mirror.player_state())
    };
    assert_eq!(told(42), told(57));
}

#[test]
fn the_teams_chat_reaches_the_team_alone() {
    let (mut play, [alice, bob, carol]) = three(rules());
    play.command("Team Alice Bob");
    play.run(2.0);
    play.lines(bob);
    assert_eq!([play.say(alice, "/T  go left"), play.say(carol, "/t me too")], [DONE, "no_team"]);
    assert_eq!(play.say(alice, &format!("/t {}", "x".repeat(121))), "bad_text");
    play.command("mute Alice");
    assert_eq!(play.say(alice, "/t psst"), "muted");
    assert_eq!(play.lines(bob), ["@team Alice: go left"]);
    assert!(play.lines(carol).is_empty());
    assert_eq!([play.recorded("team_chat").len(), play.recorded("chat").len()], [1, 0]);
}

#[test]
fn teammates_hurt_each_other_unless_the_host_says_not() {
    for (friendly_fire, is_teammate, is_hurt) in
        [(true, true, true), (false, true, false), (false, false, true)]
    {
        let mut play = rules().rule(&format!("rules.teams.friendly_fire = {friendly_fire}")).play();
        let bob = if is_teammate { play.teammate("Bob", 0.0, -1.0) } else { play.stranger("Bob", 0.0, -1.0) };
        play.wield("Knife", Hand::Right);
        play.advance(1.0);
        let view = u64::from(play.client(play.alice).frame()) * 256;
        let attack = Attack { hand: Hand::Right, strike: Strike::Primary, yaw: 0, pitch: 0, view };
        assert_eq!(play.outcome(&attack), DONE);
        play.advance(1.0);
        assert_eq!(play.stat(bob, Stat::Health) < 100.0, is_hurt);
    }
}
