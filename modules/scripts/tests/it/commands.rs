//! Scripts' commands for admins and players, their panels, and the commands that look after scripts.

use lambeer_sim::commands::Role;
use lambeer_sim::messages::{Hello, Say};
use lambeer_sim::serde_json::json;

use crate::*;

#[test]
fn an_admin_command_has_help_words_a_role_and_a_way_to_fail() {
    let (mut game, _) = with(
        "lambeer.command('greet', 'Greets somebody.', function(words)
            if not words[1] then return nil, 'name somebody' end
            return { name = words[1], words = #words }
        end, { usage = 'NAME', role = 'moderator' })",
    );
    assert_eq!(game.try_command("help greet"), "greet NAME\n  Greets somebody.");
    assert_eq!(game.json(r#"GREET "Bob Smith" x"#), json!({ "name": "Bob Smith", "words": 2 }));
    assert_eq!(game.command_as(Role::Moderator, "greet"), "error: name somebody");
    has(game.command_as(Role::Viewer, "greet Bob"), "needs the role moderator");
    assert_eq!(row(&mut game, "mine")["errors"], 0);
}

#[test]
fn a_name_that_is_taken_is_a_warning_and_a_newer_built_in_command_gives_way() {
    let source = "for _, name in { 'kick', 'scripts', 'hour' } do lambeer.command(name, '', function() return 'mine' end) end
        lambeer.chat_command('x', '', function() return 'first' end)";
    let (mut game, alice) =
        with_all(&[("a", source), ("b", "lambeer.chat_command('x', '', function() return 'second' end)")]);
    assert_eq!(game.try_command("hour"), "mine");
    has(game.try_command("kick"), "PLAYER is missing");
    has(&row(&mut game, "a")["warnings"][0], "`kick` is left out");
    has(&row(&mut game, "a")["warnings"][2], "`hour` hides the server's own");
    has(&row(&mut game, "b")["warnings"][0], "the script `a` has /x too");
    assert_eq!(say(&mut game, alice, "/x"), ["first"]);
    game.command("script disable a");
    assert_eq!(say(&mut game, alice, "/x"), ["second"]);
}

const ECHO: &str = "lambeer.chat_command('echo', 'Says it back.', function(player, words, text)
        return `{player.name} {#words} {words[2]}\\n{text}`
    end, { usage = 'TEXT' })
    lambeer.chat_command('secret', 'Hush.', function() return 'in' end, { permission = 'mine.secret' })";

#[test]
fn a_chat_command_is_for_its_player_alone_even_a_muted_one() {
    let (mut game, alice) = with(ECHO);
    let bob = game.join("Bob");
    game.command("mute Alice");
    assert_eq!(say(&mut game, alice, r#"/Echo a "b c"  d"#), ["Alice 3 b c", r#"a "b c" d"#]);
    assert_eq!(say(&mut game, alice, "/ecko"), ["There is no such command. Say /help to see them all."]);
    assert!(heard(&mut game, bob).is_empty());
}

#[test]
fn a_player_gets_ten_chat_commands_at_once_and_no_more() {
    let (mut game, alice) = with(ECHO);
    (0..12).for_each(|_| game.queue(alice, &Say { text: "/secret".into() }));
    game.run(0.2);
    assert_eq!(game.refusals(alice), ["too_fast"; 2]);
}

#[test]
fn permissions_come_from_groups_which_are_saved() {
    let blueprint = blueprint(&[("mine", ECHO)], "rules.scripts.groups.friends.permissions = ['mine.*']");
    let mut game = Harness::new(blueprint.clone());
    let alice = game.join("Alice");
    assert_eq!(say(&mut game, alice, "/secret"), ["You may not use /secret."]);
    say(&mut game, alice, "/help");
    let listed = game.client(alice).panel().unwrap().lines.iter().filter_map(|line| line.split(' ').next());
    assert_eq!(Vec::from_iter(listed), ["/echo", "/t", "/team"]);
    has(game.try_command("group add frends Alice"), "did you mean `friends`?");
    game.leave(alice);
    game.command("group add friends Alice");
    let alice = lambeer_testkit::restart(&mut game, blueprint);
    assert_eq!(say(&mut game, alice, "/secret"), ["in"]);
    has(game.try_command("groups"), "friends: mine.*\n  Alice (#1)");
    game.command("group remove friends Alice");
    assert_eq!(say(&mut game, alice, "/secret"), ["You may not use /secret."]);
}

#[test]
fn a_key_in_the_rules_is_a_member_in_any_world() {
    let key = run("return alice.key");
    let mut game =
        Harness::new(blueprint(&[("mine", ECHO)], &format!("rules.scripts.groups.admin.keys = ['{key}']")));
    let [bob, alice] = ["Bob", "Alice"].map(|name| game.join(name));
    assert_eq!(
        [say(&mut game, alice, "/secret"), say(&mut game, bob, "/secret")],
        [["in"], ["You may not use /secret."]]
    );
}

const SHOW: &str = "for _, player in lambeer.players() do
    player:show({ title = 'Shop', lines = { 'a\\nb' }, buttons = { { label = 'Buy', command = '/buy 1' } } })
end";

#[test]
fn a_panel_reaches_a_client_of_the_first_release_as_chat() {
    let (mut game, alice) = with(&going(SHOW));
    let old = game.connect_silently("Old");
    let mut hello = Vec::new();
    lambeer_wire::Core::write(&Hello { name: "Old".into(), ..Hello::default() }, &mut hello);
    game.send_stream(old, &hello);
    game.command("go");
    assert_eq!(heard(&mut game, old), ["Shop", "a b", "Buy: say /buy 1"]);
    assert!(heard(&mut game, alice).is_empty());
    assert_eq!(game.client(alice).panel().unwrap().buttons[0].command, "/buy 1");
}

#[test]
fn a_panel_can_be_closed_and_cannot_put_words_in_a_players_mouth() {
    let (mut game, alice) = with(&going(&format!("{SHOW} alice:show(nil)")));
    game.command("go");
    assert_eq!(game.client(alice).panel(), None);
    has(run("alice:show({ buttons = { { label = 'Hi', command = 'I cheat' } } })"), "begins with a slash");
    has(run("alice:show({ titel = 'x' })"), "did you mean `title`?");
}

#[test]
fn disabling_outlasts_a_restart_and_enabling_starts_afresh() {
    let source = "local n = 0 lambeer.command('n', '', function() n += 1 return tostring(n) end)";
    let (mut game, _) = with(source);
    game.command("n");
    assert_eq!(game.command("script disable Mine"), "mine running -> disabled");
    lambeer_testkit::restart(&mut game, blueprint(&[("mine", source)], ""));
    assert_eq!(game.try_command("n"), "error: that command's script, `mine`, is disabled");
    game.command("script enable mine");
    assert_eq!(game.try_command("n"), "1");
    has(game.try_command("script enable mien"), "did you mean `mine`?");
}

#[test]
fn each_script_has_its_own_cost_and_its_own_entries_in_the_history() {
    let busy = going("for _ = 1, 5000 do end lambeer.record('one\\ntwo', alice, { at = vector.one })");
    let (mut game, _) = with_all(&[("busy", &busy), ("idle", "-- nothing")]);
    game.command("go");
    let fuel = |game: &mut Harness, name| row(game, name)["fuel"].as_u64().unwrap();
    assert!((5000..10_000).contains(&fuel(&mut game, "busy")) && fuel(&mut game, "idle") == 0);
    let entry = game.json("history kind script.busy")["entries"][0].take();
    assert_eq!((&entry["text"], &entry["details"]), (&json!("one two"), &json!({ "at": [1.0, 1.0, 1.0] })));
}
