//! Scripts that go wrong, and what must go on regardless.

use lambeer_sim::messages::Say;
use lambeer_testkit::near;

use crate::*;

/// It counts the ticks, so it shows that those go on.
const GOOD: &str = "local ticks = 0
    lambeer.every(0, function() ticks += 1 end)
    lambeer.command('ticks', '', function() return tostring(ticks) end)";

/// Whatever is on its third line runs in every tick, after it has declared some things.
fn each_tick(body: &str) -> String {
    format!(
        "lambeer.command('mine', '', function() end) lambeer.chat_command('mine', '', function() return 'here' end)
        lambeer.review('hit', function() return false end) lambeer.every(0, function()
        {body}
        end)"
    )
}

#[track_caller]
fn assert_alone_is_stopped(source: &str, state: &str, why: &str) {
    let (mut game, alice) = with_all(&[("bad", source), ("good", GOOD)]);
    game.run(1.0);
    let bad = row(&mut game, "bad");
    assert_eq!(bad["state"], state, "{source}: {bad}");
    has(&bad["error"], "bad.luau:3:");
    has(&bad["error"], why);
    assert_eq!(game.try_command("ticks"), "31");
    assert!(game.try_command("mine").starts_with("error:"));
    assert!(!game.try_command("help").contains("mine"));
    assert_eq!(say(&mut game, alice, "/mine"), ["/mine"], "with no chat commands left, it is chat");
    game.command("Damage 10");
}

#[test]
fn a_script_that_loops_recurses_or_allocates_without_end_is_disabled_alone() {
    for (body, why) in [
        ("while true do end", "fuel_per_call"),
        ("while true do pcall(function() while true do end end) end", "fuel_per_call"),
        ("local function f() xpcall(f, f) f() end f()", ""),
        ("local function f() return 1 + f() end f()", "nested too deeply"),
        (
            "local t = setmetatable({}, { __index = function(t, k) return t[k] end }) print(t.x)",
            "nested too deeply",
        ),
        ("local s = 'x' while true do s ..= s end", ""),
        ("local _ = string.rep('x', 2^29)", "memory_mb"),
        ("kept = kept or {} table.insert(kept, table.create(50000, 0))", "memory_mb"),
        ("string.find(string.rep('a', 40), string.rep('a*', 40) .. 'b')", "fuel_per_call"),
        ("while true do lambeer.say('spam') end", "fuel_per_call"),
        ("local t = {} for i = 1, 14 do t = { t, t, t, t } end lambeer.store.set('k', t)", "fuel_per_call"),
    ] {
        assert_alone_is_stopped(&each_tick(body), "disabled", why);
    }
}

#[test]
fn a_script_that_fails_in_every_tick_is_disabled_at_the_tenth_error() {
    for body in [
        "error('boom')",
        "error({})",
        "error('boom', 0)",
        "local _ = (nil).x",
        "lambeer.say(1)",
        "table.sort(7)",
    ] {
        assert_alone_is_stopped(&each_tick(body), "disabled", "failed 10 times");
    }
}

#[test]
fn a_script_that_fails_halfway_through_loading_leaves_nothing() {
    let declared = each_tick("").replace('\n', " ");
    for (last, why) in [
        ("error('boom')", "boom"),
        ("while true do end", "fuel_per_call"),
        ("local = 1", "Expected identifier"),
        ("lambeer.say('hello')", "no world while a script loads"),
        ("lambeer.on('joind', print)", "did you mean `joined`?"),
        ("lambeer.on('hit', print)", "use `lambeer.review`"),
    ] {
        assert_alone_is_stopped(&format!("{declared}\n\n{last}"), "failed", why);
    }
}

#[test]
fn errors_that_are_far_apart_and_those_that_a_player_causes_disable_nothing() {
    let (mut game, alice) =
        with("lambeer.every(7, function() error('now and then') end) lambeer.chat_command('x', '', error)");
    for _ in 0..20 {
        game.run(7.0);
        assert_eq!(say(&mut game, alice, "/x"), ["/x has failed. The server's log says why."]);
    }
    let mine = row(&mut game, "mine");
    assert_eq!((&mine["state"], &mine["errors"]), (&"running".into(), &40.into()));
}

#[test]
fn garbage_does_not_count_toward_the_memory_limit() {
    // It keeps 5 MB of its 8, and makes 80 MB of garbage.
    let (mut game, _) = with(
        "local kept = string.rep('k', 5e6)
        lambeer.every(0, function() local _ = #kept + #string.rep('x', 4e5) end)",
    );
    game.run(200.0 / 30.0);
    assert_eq!(row(&mut game, "mine")["state"], "running");
}

#[test]
fn players_who_all_ask_at_once_cannot_use_up_a_scripts_fuel() {
    let (mut game, alice) =
        with("lambeer.chat_command('x', '', function() for _ = 1, 150000 do end return 'done' end)");
    (0..4).for_each(|_| game.queue(alice, &Say { text: "/x".into() }));
    game.step();
    let busy = "The server is busy. Try that again.";
    assert_eq!(heard(&mut game, alice), ["done", busy, busy, busy]);
    assert_eq!(say(&mut game, alice, "/x"), ["done"]);
}

#[test]
fn many_calls_that_each_fit_still_end_at_the_fuel_of_a_tick() {
    let (mut game, _) = with("for _ = 1, 5 do lambeer.every(1, function() for _ = 1, 150000 do end end) end");
    game.run(1.0);
    has(&row(&mut game, "mine")["error"], "fuel_per_tick");
    has(game.try_command("history kind script.mine"), "the script mine was disabled");
}

#[test]
fn ten_reloads_leave_one_timer_and_one_handler() {
    let version = |number| {
        format!(
            "-- version {number}
            local function gift() lambeer.players()[1]:give('Cloth') end
            lambeer.on('loaded', function() lambeer.timers.start('gift', {number} / 10 + 1) end)
            lambeer.timers.on('gift', gift)
            lambeer.every(4, gift)
            lambeer.on('was_hit', gift)"
        )
    };
    let (mut game, _) = with(&version(0));
    for number in 1..=10 {
        game.reload(rules(&[("mine", &version(number))], "")).unwrap();
    }
    game.command("Damage 1");
    assert_eq!(count(&mut game, "Alice", "Cloth"), 1);
    game.run(3.0);
    assert_eq!(count(&mut game, "Alice", "Cloth"), 2);
    game.run(2.0);
    assert_eq!(count(&mut game, "Alice", "Cloth"), 3);
}

#[test]
fn a_broken_edit_keeps_the_old_version_and_a_broken_newcomer_fails_alone() {
    let (mut game, _) = with_all(&[("good", GOOD)]);
    let error = game.reload(rules(&[("good", "\n\nif then")], "rules.chat.burst = 9")).unwrap_err();
    has(&error, "good.luau:3:");
    assert_eq!(game.try_command("ticks"), "1");
    game.reload(rules(&[("bad", "if then"), ("good", GOOD), ("new", &going("return 'hi'"))], "")).unwrap();
    assert_eq!(row(&mut game, "bad")["state"], "failed");
    assert_eq!(
        [game.try_command("go"), game.try_command("ticks")],
        ["hi", "1"],
        "`good` keeps its variables"
    );
}

#[test]
fn a_player_who_has_left_is_an_error_to_change_and_none_to_read() {
    let (mut game, alice) = with(
        "local kept lambeer.on('joined', function(event) kept = event.player end)
        lambeer.command('gift', '', function() kept:give('Cloth') end)
        lambeer.command('read', '', function() kept:tell('hello') return `{kept.name} {kept.is_online}` end)",
    );
    game.leave(alice);
    assert_eq!(
        game.try_command("gift"),
        "error: mine.luau:2: Player:give: Alice (#1) is offline; ask `is_online` first"
    );
    assert_eq!(game.try_command("read"), "Alice false");
    assert_eq!(count(&mut game, "Alice", "Cloth"), 0);
}

#[test]
fn giving_an_item_inside_an_item_event_makes_no_endless_chain() {
    let doubler = "lambeer.on('item_moved', function(moved)
        if moved.to_player then moved.to_player:give(moved.kind, moved.count) end
    end)";
    let (mut game, _) = with(doubler);
    game.command("Give Cloth 1");
    assert_eq!(count(&mut game, "Alice", "Cloth"), 2);

    // Each doubles the gift, and once what the other has made.
    let (mut game, _) = with_all(&[("one", doubler), ("two", doubler)]);
    game.command("Give Cloth 1");
    assert_eq!(count(&mut game, "Alice", "Cloth"), 5);
    assert_eq!(game.json("audit items")["balanced"], true);
}

#[test]
fn a_review_that_fails_lets_the_attempt_pass() {
    let (mut game, alice) =
        with("lambeer.review('hit', function(hit) hit.victim:give('Cloth') return false end)");
    game.command("Pause");
    game.command("Damage 10");
    near(game.stat(alice, lambeer_sim::Stat::Health), 90.0);
    has(&row(&mut game, "mine")["last_error"], "a review may only look");
}

#[test]
fn scripts_that_call_each_other_without_end_are_told_so() {
    let echo = |other| {
        format!("lambeer.export('f', function() local a, b = lambeer.call('{other}', 'f') return a or b end)")
    };
    let asker = going("return lambeer.call('one', 'f')");
    let (mut game, _) = with_all(&[("asker", &asker), ("one", &echo("two")), ("two", &echo("one"))]);
    has(game.try_command("go"), "only 8 deep");
}

#[test]
fn a_script_that_is_stopped_in_a_call_does_not_take_its_caller_with_it() {
    let callee = "lambeer.export('f', function() while true do end end)";
    let (mut game, _) =
        with_all(&[("asker", &going("return lambeer.call('spinner', 'f')")), ("spinner", callee)]);
    has(game.try_command("go"), "error: spinner.luau:1: it ran too long");
    assert_eq!(game.try_command("go"), "error: the script `spinner` is not running");
    assert_eq!(row(&mut game, "asker")["state"], "running");
}

#[test]
fn no_words_of_a_players_disable_a_script() {
    let (mut game, alice) = with(
        "lambeer.chat_command('x', '', function(_, _, text)
            local _ = text:match('^(.-)%s+(%d+)$') or text:match('(.-)!')
            error(text)
        end)",
    );
    for text in [
        "stack overflow",
        "not enough memory",
        &format!("a{}b", " ".repeat(190)),
        &"a".repeat(197),
        &"a".repeat(450),
    ] {
        say(&mut game, alice, &format!("/x {text}"));
    }
    let mine = row(&mut game, "mine");
    assert_eq!((&mine["state"], &mine["errors"]), (&"running".into(), &4.into()));
}

#[test]
fn a_script_that_is_called_wrongly_is_not_disabled_for_it() {
    let asker = going("for _ = 1, 20 do lambeer.call('strict', 'f') end");
    let (mut game, _) = with_all(&[("asker", &asker), ("strict", "lambeer.export('f', assert)")]);
    game.command("go");
    assert_eq!(row(&mut game, "strict")["state"], "running");
}

#[test]
fn a_burst_of_events_waits_its_turn_in_order_and_still_makes_no_chain() {
    let slow = "local last, heard = 0, 0
        lambeer.on('item_moved', function(moved)
            for _ = 1, 30000 do end
            assert(moved.item.id > last)
            last, heard = moved.item.id, heard + 1
            lambeer.players()[1]:give('Cloth')
        end)
        lambeer.command('heard', '', function() return tostring(heard) end)";
    let burst = going("lambeer.spawn_crate(vector.zero, { items = { { item = 'Knife', count = 40 } } })");
    let (mut game, _) = with_all(&[("burst", &burst), ("slow", slow)]);
    game.try_command("go");
    assert_eq!(game.try_command("heard"), "4");
    game.run(2.0);
    assert_eq!((game.try_command("heard"), row(&mut game, "slow")["errors"].take()), ("40".into(), 0.into()));
}

#[test]
fn a_script_that_can_never_catch_up_is_disabled() {
    let noisy = "lambeer.every(0, function() for _ = 1, 50 do lambeer.noise(vector.zero, 1) end end)";
    let slow = "\nlambeer.on('noise', function() local _ = table.create(400000, 0) end)";
    let (mut game, _) = with_all(&[("noisy", noisy), ("slow", slow)]);
    game.run(8.0);
    has(&row(&mut game, "slow")["error"], "slow.luau:2: it has fallen 10000 events behind");
}

#[test]
fn a_script_cannot_flood_the_history() {
    let (mut game, _) = with(&going("for _ = 1, 400 do lambeer.record(words[1]) end"));
    game.command("Pause");
    let recorded = |game: &mut Harness, text: &str| {
        game.command(&format!("go {text}"));
        let limited = game.json(&format!("history kind script.mine text {text} limit 1"));
        limited["entries"].as_array().unwrap().len()
    };
    assert_eq!(["one", "two", "three", "four"].map(|text| recorded(&mut game, text)), [1, 1, 1, 0]);
    game.command("Advance 1s");
    assert_eq!(recorded(&mut game, "five"), 1);
}
