//! The store and timers, through saves, crashes and new versions.

use lambeer_testkit::{TICK_RATES, restart};
use proptest::prelude::*;

use crate::*;

const VISITS: &str = r#"lambeer.command("visits", "Counts its own calls", function()
    lambeer.store.set("n", (lambeer.store.get("n") or 0) + 1)
    return tostring(lambeer.store.get("n"))
end)"#;

#[test]
fn a_value_is_saved_and_is_kept_while_its_script_is_away() {
    let (mut game, _) = with(VISITS);
    assert_eq!([game.command("visits"), game.command("visits")], ["1", "2"]);
    restart(&mut game, lambeer_testkit::standard());
    assert_eq!(game.try_command("script data mine"), "n = 2");
    let mut without_module = lambeer_testkit::standard();
    without_module.disabled.push("scripts".into());
    restart(&mut game, without_module);
    restart(&mut game, blueprint(&[("mine", VISITS), ("other", &going("return lambeer.store.keys()"))], ""));
    assert_eq!([game.command("visits"), game.command("go")], ["3", "[]"]);
    game.command("script forget mine");
    assert_eq!(
        (game.command("visits"), row(&mut game, "mine")["stored_bytes"].take()),
        ("1".into(), 18.into())
    );
}

#[test]
fn a_crash_loses_a_gift_and_the_note_of_it_together() {
    let once = going(
        "if not lambeer.store.get('given', alice) then lambeer.store.set('given', true, alice) alice:give('Rifle') end",
    );
    for saves in [false, true] {
        let (mut game, _) = with(&once);
        game.save();
        game.command("go");
        saves.then(|| game.save());
        game.reopen(blueprint(&[("mine", &once)], ""));
        game.join("Alice");
        game.command("go");
        assert_eq!(count(&mut game, "Alice", "Rifle"), 1);
    }
}

#[test]
fn deleting_a_player_deletes_what_was_kept_for_them() {
    let (mut game, alice) = with(&going("lambeer.store.set('k', 1, alice)"));
    game.command("go");
    game.leave(alice);
    game.command("forget Alice");
    assert_eq!(row(&mut game, "mine")["stored_bytes"], 0);
}

#[test]
fn an_old_value_is_upgraded_as_it_is_read_and_a_newer_one_stops_an_old_script() {
    let first = going("lambeer.store.set('coins', 7, alice)");
    let second = format!(
        "lambeer.store.version(2, function(key, value, from) return {{ [key] = value * 100, from = from }} end) {}",
        going(
            "local purse = lambeer.store.get('coins', alice) lambeer.store.set('coins', purse, alice) return purse"
        )
    );
    let (mut game, _) = with(&first);
    game.command("go");
    game.reload(rules(&[("mine", &second)], "")).unwrap();
    assert_eq!([game.command("go"), game.command("go")], [r#"{"coins":700,"from":1}"#; 2]);
    restart(&mut game, blueprint(&[("mine", &first)], ""));
    has(&row(&mut game, "mine")["error"], "up to version 1, and that has version 2");
    assert_eq!(game.try_command("script data mine Alice"), r#"coins = {"coins":700,"from":1}"#);
}

#[test]
fn what_cannot_be_stored_is_an_error_and_the_old_value_stays() {
    for (value, why) in [
        ("print", "a function cannot be stored"),
        ("0/0", "not a finite number"),
        ("(function() local t = {} t.t = t return t end)()", "may not hold itself"),
        ("('x'):rep(70000)", "64 KB at most"),
    ] {
        let body = format!("lambeer.store.set('k', 1) local _, why = pcall(lambeer.store.set, 'k', {value})");
        let reply = run(&format!("{body} return `{{lambeer.store.get('k')}} {{why}}`"));
        assert!(reply.starts_with("1 ") && reply.contains(why), "{reply}");
    }
}

#[test]
fn the_store_has_a_limit_and_deleting_makes_room() {
    let source = going("lambeer.store.set(words[1], words[2] and ('x'):rep(50000))");
    let mut game = Harness::new(blueprint(&[("mine", &source)], "rules.scripts.limits.store_mb = 0.1"));
    game.command("go a x");
    game.command("go b x");
    has(game.try_command("go c x"), "store is full");
    game.command("go a");
    game.command("go c x");
}

#[test]
fn timers_keep_world_time_at_any_tick_rate_and_through_a_restart() {
    let source = format!(
        "lambeer.timers.on('ring', function(it) it.who:tell(`ring {{math.round(lambeer.now())}}`) end)
        lambeer.every(25, function() lambeer.say(`every {{math.round(lambeer.now())}}`) end) {}",
        going(
            "for n = 1, 3 do lambeer.timers.start('ring', n * 20, { who = alice, n = n }) end
            lambeer.timers.stop('ring', { n = 2, who = alice })
            return tostring(math.round(lambeer.timers.left('ring', { who = alice, n = 3 })))"
        )
    );
    for tick_rate in TICK_RATES {
        let mut blueprint = blueprint(&[("mine", &source)], "");
        blueprint.tick_rate = tick_rate;
        let mut game = Harness::new(blueprint.clone());
        game.join("Alice");
        assert_eq!(game.command("go"), "60");
        game.command("Advance 10s");
        let alice = restart(&mut game, blueprint);
        game.run(1.0);
        game.command("Advance 55s");
        assert_eq!(heard(&mut game, alice), ["ring 20", "every 25", "every 50", "ring 60"]);
    }
}

#[test]
fn a_heap_of_timers_is_spread_over_ticks_and_none_is_lost() {
    let (mut game, _) = with(&format!(
        "local rung = 0 lambeer.timers.on('t', function() for _ = 1, 20000 do end rung += 1 end) {}",
        going(
            "if words[1] then for n = 1, 100 do lambeer.timers.start('t', 0, n) end end return tostring(rung)"
        )
    ));
    game.command("go start");
    assert_eq!(game.try_command("go"), "5");
    game.run(1.0);
    assert_eq!(game.try_command("go"), "100");
}

/// Makes the Luau for any value that can be stored.
fn value() -> impl Strategy<Value = String> {
    let key = prop::sample::select(
        &["1", "2", "3", "-1", "0.5", "'a'", "'1'", "'$player'", "true", "alice", "vector.one"][..],
    );
    let number = any::<f64>().prop_filter("finite", |it| it.is_finite()).prop_map(|it| format!("{it:?}"));
    let leaf = prop_oneof![
        key.clone().prop_map(str::to_owned),
        number,
        "[a-zé\"$ ]{0,5}".prop_map(|it| format!("'{it}'"))
    ];
    leaf.prop_recursive(3, 16, 4, move |inner| {
        prop::collection::btree_map(key.clone(), inner, 0..4).prop_map(|pairs| {
            format!(
                "{{ {} }}",
                String::from_iter(pairs.iter().map(|(key, value)| format!("[{key}] = {value}, ")))
            )
        })
    })
}

proptest! {
    #![proptest_config(lambeer_testkit::seeded(24))]

    #[test]
    fn any_value_reads_back_as_it_was_after_a_restart(values in prop::collection::vec(value(), 5)) {
        let source = going(&format!(
            "local function same(a, b)
                if type(a) ~= 'table' or type(b) ~= 'table' then return a == b end
                for key in b do if a[key] == nil then return false end end
                for key, value in a do if not same(value, b[key]) then return false end end
                return true
            end
            local values = {{ {} }}
            if words[1] then lambeer.store.set('k', values) end
            return tostring(same(values, lambeer.store.get('k')))",
            values.join(", ")
        ));
        let (mut game, _) = with(&source);
        game.command("go set");
        restart(&mut game, blueprint(&[("mine", &source)], ""));
        prop_assert_eq!(game.command("go"), "true");
    }
}
