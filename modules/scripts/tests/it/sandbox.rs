//! What Luau is in a script: without a way out, and the same in every run.

use proptest::prelude::*;

use crate::*;

#[test]
fn nothing_reaches_files_the_network_the_clock_or_the_collector() {
    let names =
        "io os debug require loadstring load dofile getfenv setfenv gcinfo collectgarbage coroutine buffer";
    for name in names.split(' ') {
        assert_eq!(run(&format!("return type({name})")), "nil", "{name}");
    }
    for change in [
        "string.rep = nil",
        "lambeer.say = nil",
        "getmetatable('').__index = {}",
        "getmetatable(alice).x = 1",
    ] {
        has(run(change), "readonly");
    }
}

#[test]
fn no_address_shows() {
    let shown = run("return tostring({}) .. ` {print} { {} } ` .. string.format('%*', {})");
    assert_eq!(shown, "table function table table");
    assert_eq!(
        run("return `{setmetatable({}, { __tostring = function() return 'mine' end })} {alice}`"),
        "mine Player #1"
    );
}

#[test]
fn no_loop_follows_the_order_of_addresses() {
    for each in ["for _ in t do end", "for _ in pairs(t) do end", "for _ in next, t do end", "next(t)"] {
        has(
            run(&format!("local t = {{ [{{}}] = 1, [print] = 2 }} {each}")),
            "mine.luau:1: a table that has tables",
        );
    }
    assert_eq!(run("local t = { [alice] = 1 } for player in t do return player.name end"), "Alice");
}

#[test]
fn no_single_call_runs_for_long() {
    for (body, why) in [
        ("string.find(('a'):rep(1e6), ('a'):rep(1e5) .. 'b', 1, true)", "too long to search"),
        ("local _ = (('a'):rep(1e6)):split(('a'):rep(1e5) .. 'b')", "too long to search"),
        ("table.move({}, 1, 2^31 - 2, 2)", "table.move"),
        ("table.sort(table.create(1e5, ('a'):rep(100)))", "fuel_per_call"),
    ] {
        has(run(body), why);
    }
}

#[test]
fn a_source_that_is_too_deep_or_too_long_only_fails() {
    for source in [
        "(".repeat(100_000),
        format!("x = {}", "{".repeat(900)),
        "a = 1 ".repeat(50_000),
        "x = 1".to_owned() + &"+1".repeat(100_000),
    ] {
        let (mut game, _) = with_all(&[("mine", &source)]);
        assert_eq!(row(&mut game, "mine")["state"], "failed");
    }
}

#[test]
fn the_standard_library_still_does_what_it_should() {
    let sorted = "local t = { 3, 1, 2 } table.sort(t) return table.concat(table.move(t, 1, 3, 2), ',')";
    assert_eq!(run(sorted), "1,1,2,3");
    assert_eq!(
        run(
            "return string.format('%.3f %d %s', math.sin(math.pi / 6), math.log(8, 2), ('a,b'):split(',')[2])"
        ),
        "0.500 3 b"
    );
    has(run("return select(2, pcall(math.sin, 'x')):upper()"), "NUMBER EXPECTED");
    let rolls = "local seen = {} for _ = 1, 200 do seen[math.random(2, 4)] = true end return seen";
    assert_eq!(run(rolls), "[[2,true],[3,true],[4,true]]");
}

/// Each is a statement that adds 1 to `n`, among words that look like a loop's and are not.
const STATEMENTS: &[&str] = &[
    "for _ in { 1 } do n += 1 end",
    "for _ in{1}do n += 1 end",
    "for _, v in ipairs({ 1 }) --[[ do ]] do n += v end",
    "for _ in nil or { 'do' } -- do\n do n += 1 end",
    "for _ in ('x'):gmatch('.') do n += 1 end",
    "for _ in (function() for _ in {} do end while false do end return { 1 } end)() do n += 1 end",
    "for _ in function(_, k) do end return if k then nil else 1 end do n += 1 end",
    "for _ in setmetatable({}, { __iter = function() return ipairs({ 1 }) end }) do n += 1 end",
    "n += #' in ' - #\" do\\\"\" + 1",
    "n += #[==[ in ]] do ]==] - 9",
    "n += #`in {#{ `do {'}'}` }} \\{ \\u{41} do` - 10",
    "do local inside, done = 1, 0 n += inside + done end",
];

proptest! {
    #![proptest_config(lambeer_testkit::seeded(24))]

    #[test]
    fn guarding_loops_changes_no_meaning_and_misses_none(chosen in prop::collection::vec(prop::sample::select(STATEMENTS), 1..12)) {
        let body = format!("local n = 0 {}", chosen.join(" "));
        let caught = "pcall(function() for _ in { [{}] = 1 } do end end)";
        prop_assert_eq!(run(&format!("{body} return `{{n}} {{{caught}}}`")), format!("{} false", chosen.len()));
    }
}
