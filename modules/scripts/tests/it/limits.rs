//! The limits in the manual, each at its number and just past it.

use lambeer_sim::Game;

use crate::*;

#[test]
fn a_call_just_past_a_limit_is_an_error() {
    let button = "{ label = 'x', command = '/x' }";
    for (body, fits, too_much, why) in [
        ("lambeer.store.set(('k'):rep(N), 1)", 200, 201, "200 bytes at most"),
        // A value is counted with its key, and a subject with its timer's name.
        ("lambeer.store.set('k', ('x'):rep(N))", 65_500, 65_537, "64 KB at most"),
        ("lambeer.timers.start('t', 9, ('x'):rep(N))", 990, 1001, "`subject` is too large"),
        ("local t = 1 for _ = 1, N do t = { t } end lambeer.store.set('k', t)", 16, 17, "more than 16 deep"),
        (
            "for key = 1, 8 do lambeer.store.set(`{key}`, ('x'):rep(N), alice) end",
            32_700,
            32_769,
            "this part of the script's store is full",
        ),
        ("alice:show({ lines = table.create(N, 'x') })", 30, 31, "30 lines"),
        (&format!("alice:show({{ buttons = table.create(N, {button}) }})"), 20, 21, "20 buttons"),
        (
            "alice:show({ buttons = { { label = 'x', command = ('/'):rep(N) } } })",
            200,
            201,
            "200 bytes at most",
        ),
        // As JSON, `{"a":""}` takes 8 bytes and `[""]` takes 4.
        ("lambeer.record('x', nil, { a = ('x'):rep(N - 8) })", 1000, 1001, "1000 bytes at most"),
        ("return { ('x'):rep(N - 4) }", 3500, 3501, "3500 bytes at most"),
        ("string.find(('a'):rep(N), ('b'):rep(1000), 1, true)", 4000, 4001, "too long to search"),
        ("table.move({}, N, N, 1)", 100_000, 100_001, "100000 at most"),
    ] {
        let reply = |number: u32| {
            let source = going(&body.replace('N', &number.to_string())) + " lambeer.timers.on('t', print)";
            with(&source).0.try_command("go")
        };
        let fitting = reply(fits);
        assert!(!fitting.starts_with("error:"), "{body}: {fitting}");
        has(reply(too_much), why);
    }
}

#[test]
fn a_script_just_past_its_fuel_or_its_memory_is_disabled() {
    // What is within the limit leaves a little for the call itself, and for Luau and the API.
    for (body, fits, too_much, why) in [
        ("for _ = 1, N do end", 199_000, 200_001, "fuel_per_call"),
        ("kept = ('x'):rep(N * 1024)", 7 * 1024, 8 * 1024, "memory_mb"),
    ] {
        let after = |number: u32| {
            let (mut game, _) = with(&going(&body.replace('N', &number.to_string())));
            game.try_command("go");
            game.step();
            row(&mut game, "mine")
        };
        assert_eq!(after(fits)["state"], "running", "{body}");
        let stopped = after(too_much);
        assert_eq!(stopped["state"], "disabled", "{body}");
        has(&stopped["error"], why);
    }
}

#[test]
fn a_script_stores_4_mb() {
    let (mut game, _) = with(&going("lambeer.store.set(words[1], ('x'):rep(32700))"));
    for key in 0..128 {
        game.command(&format!("go {key}"));
        game.step();
    }
    has(game.try_command("go 128"), "limits.store_mb");
}

#[test]
fn a_script_may_have_256_handlers_and_256_kb() {
    let handlers = |count| format!("for _ = 1, {count} do lambeer.on('joined', print) end");
    for (fits, too_much, why) in [
        (handlers(256), handlers(257), "256 handlers at most"),
        ("-".repeat(256 * 1024), "-".repeat(256 * 1024 + 1), "256 KB at most"),
    ] {
        let (mut game, _) = with_all(&[("fits", &fits), ("over", &too_much)]);
        assert_eq!(["fits", "over"].map(|name| row(&mut game, name)["state"].take()), ["running", "failed"]);
        has(&row(&mut game, "over")["error"], why);
    }
}

#[test]
fn a_server_may_have_64_scripts() {
    let names = Vec::from_iter((0..65).map(|number| format!("s{number}")));
    let scripts = Vec::from_iter(names.iter().map(|name| (name.as_str(), "")));
    assert!(Game::new(blueprint(&scripts[..64], "")).is_ok());
    has(Game::new(blueprint(&scripts, "")).err().unwrap(), "64 scripts at most");
}

#[test]
fn what_is_said_or_told_is_cut_to_20_lines_of_500_bytes() {
    for speak in ["lambeer.say", "alice:tell"] {
        let (mut game, alice) = with(&going(&format!("{speak}((('x'):rep(501) .. '\\n'):rep(21))")));
        heard(&mut game, alice);
        game.command("go");
        game.step();
        assert_eq!(heard(&mut game, alice), vec!["x".repeat(500); 20], "{speak}");
    }
}

#[test]
fn a_reply_is_cut_to_3500_bytes_and_a_reworded_line_of_chat_to_1000() {
    assert_eq!(run("return ('x'):rep(3501)"), "x".repeat(3500));
    let (mut game, alice) =
        with("lambeer.review('chatting', function(line) line.text = ('x'):rep(1001) end)");
    assert_eq!(say(&mut game, alice, "hello"), ["x".repeat(1000)]);
}

#[test]
fn scripts_make_no_more_than_10000_things_of_a_kind_and_1000_crates() {
    for (spawn, most) in [
        ("spawn_thing('campfire', far)", 10_000),
        ("spawn_crate(far, { items = { { item = 'Cloth' } } })", 1000),
    ] {
        let (mut game, _) = with(&going(&format!(
            "local far = vector.create(400, 0, 400)
            for _ = 1, tonumber(words[1]) do assert(lambeer.{spawn}) end"
        )));
        // One call has too little fuel to make them all.
        for _ in 0..most / 250 {
            game.command("go 250");
            game.step();
        }
        has(game.try_command("go 1"), "too_many");
    }
}

#[test]
fn chat_commands_come_back_at_two_a_second() {
    let (mut game, alice) = with("lambeer.chat_command('x', '', function() return 'done' end)");
    for (asked, answered) in [(11, 10), (3, 2)] {
        (0..asked).for_each(|_| game.queue(alice, &Say { text: "/x".into() }));
        game.run(1.1);
        assert_eq!(heard(&mut game, alice), vec!["done"; answered]);
    }
}
