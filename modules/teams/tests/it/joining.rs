//! Invitations, and leaving.

use super::*;

#[test]
fn a_team_is_joined_only_by_invitation_and_is_saved() {
    let (mut play, [alice, bob, carol]) = three(rules());
    assert_eq!(play.say(bob, "/team accept"), "no_invitation");
    assert_eq!(play.say(alice, "/team invite bob"), DONE);
    assert_eq!(play.field(bob, "invitations"), json!([{ "id": 1, "name": "Alice", "online": true }]));
    assert!(teams(&mut play).is_empty());
    assert_eq!(
        [play.say(carol, "/team accept Alice"), play.say(bob, "/team accept")],
        ["no_invitation", DONE]
    );
    assert_eq!(play.recorded("team"), ["Alice (#1) founded team 1", "Bob (#2) joined team 1"]);

    [bob, carol].into_iter().for_each(|client| play.seat(client).mute = true);
    play.restart(rules());
    let alice = play.alice;
    play.run(2.0);
    play.act(alice, &lambeer_sim::messages::Say { text: "/team".into() });
    assert_eq!(play.lines(alice), ["Your team: Alice (leader), Bob (offline)."]);
}

#[test]
fn a_ninth_is_turned_away_even_with_an_invitation_from_before() {
    let (mut play, [alice, bob, _]) = three(rules());
    play.say(alice, "/team invite Bob");
    (1..8).for_each(|number| _ = play.teammate(&format!("Mate{number}"), 0.0, 0.0));
    assert_eq!([play.say(bob, "/team accept"), play.say(alice, "/team invite Carol")], ["team_full"; 2]);
    assert!(play.try_command("Team Alice Carol").contains("that team is full"));
    play.say(alice, "/team kick Mate3");
    assert_eq!(play.say(bob, "/team accept"), DONE);
}

#[test]
fn an_invitation_runs_out_and_one_that_was_declined_cannot_be_sent_again_until_then() {
    let (mut play, [alice, bob, carol]) = three(rules());
    ["Bob", "Carol"].into_iter().for_each(|name| _ = play.say(alice, &format!("/team invite {name}")));
    assert_eq!([play.say(bob, "/team decline"), play.say(bob, "/team accept")], [DONE, "no_invitation"]);
    play.advance(119.0);
    assert_eq!(play.say(alice, "/team invite Bob"), "invited_already");
    play.advance(1.0);
    assert_eq!(
        [play.say(carol, "/team accept"), play.say(alice, "/team invite Bob")],
        ["no_invitation", DONE]
    );
}

#[test]
fn nobody_is_led_into_a_team_that_they_did_not_mean() {
    let (mut play, [alice, bob, carol]) = three(rules());
    [alice, carol].into_iter().for_each(|host| _ = play.say(host, "/team invite Bob"));
    assert_eq!(play.say(bob, "/team accept"), "which_invitation");
    play.stranger("Dave", 0.0, 0.0);
    play.command("Team Dave Carol");
    assert_eq!(
        [play.say(bob, "/team accept Carol"), play.say(bob, "/team accept #1")],
        ["no_invitation", DONE]
    );
    assert_eq!(teams(&mut play), ["Dave Carol", "Alice Bob"]);
}

#[test]
fn the_longest_standing_member_leads_and_a_team_of_one_ends() {
    let (mut play, [alice, bob, carol]) = three(rules().rule("rules.teams.members_invite = false"));
    ["Bob", "Carol"].into_iter().for_each(|name| _ = play.command(&format!("Team Alice {name}")));
    play.join("Dave");
    assert_eq!([play.say(bob, "/team kick Carol"), play.say(bob, "/team invite Dave")], ["not_leader"; 2]);
    assert_eq!([play.say(alice, "/team leave"), play.say(alice, "/team leave")], [DONE, "no_team"]);
    assert_eq!(teams(&mut play), ["Bob Carol"]);
    assert_eq!(
        [play.say(bob, "/team kick Alice"), play.say(bob, "/team kick Carol")],
        ["not_teammate", DONE]
    );
    assert!(teams(&mut play).is_empty());
    assert_eq!([play.field(bob, "team"), play.field(carol, "team")], [Value::Null, Value::Null]);
}

#[test]
fn an_admin_can_take_out_or_forget_a_member_who_is_away() {
    for line in ["teams remove Bob", "forget Bob"] {
        let (mut play, [_, bob, carol]) = three(rules());
        ["Bob", "Carol"].into_iter().for_each(|name| _ = play.command(&format!("Team Alice {name}")));
        [bob, carol].into_iter().for_each(|client| play.leave(client));
        play.advance(120.0);
        play.command(line);
        play.restart(rules());
        assert_eq!(teams(&mut play), ["Alice Carol"], "{line}");
    }
}

#[test]
fn a_line_that_makes_no_sense_says_so_and_is_not_heard() {
    let (mut play, [alice, bob, _]) = three(rules());
    play.command("Team Alice Carol");
    for (line, reason) in [
        ("invite", "bad_team_command"),
        ("invite Alice", "no_such_player"),
        ("invite #4294967295", "no_such_player"),
        ("invite #-1", "no_such_player"),
        ("invite Carol", "has_team"),
        ("leave now", "bad_team_command"),
        ("mark 1", "bad_team_command"),
        ("mark NaN 1", "off_the_map"),
        ("mark 1e30 0", "off_the_map"),
    ] {
        assert_eq!(play.say(alice, &format!("/team {line}")), reason, "{line}");
    }
    assert!(play.lines(bob).is_empty());
}

#[test]
fn eight_invitations_wait_for_a_player_and_a_ninth_is_refused_until_they_run_out() {
    let mut play = rules().play();
    let hosts = Vec::from_iter((1..=9).map(|number| play.join(&format!("Host{number}"))));
    let outcomes = Vec::from_iter(hosts.iter().map(|host| play.say(*host, "/team invite Alice")));
    assert_eq!(outcomes, [vec![DONE; 8], vec!["too_many_invitations"]].concat());
    play.advance(120.0);
    assert_eq!(play.say(hosts[8], "/team invite Alice"), DONE);
}
