//! What a script reads of the world, and does to it.

use lambeer_sim::serde_json::json;

use crate::*;

#[test]
fn giving_and_taking_are_all_or_nothing() {
    let reply =
        run("local gave, why = alice:give({ { item = 'Cloth', count = 3 }, { item = 'Rifle', count = 9 } })
        local before = alice:count('Cloth')
        alice:give('item.cloth', 3)
        local took, why_not = alice:take({ { item = 'Cloth' }, { item = 'Knife' } })
        return { gave, why, before, took, why_not, alice:take('Cloth', 2), alice:items()[1].count }");
    assert_eq!(reply, r#"[false,"no_room",0,false,"missing_items",true,1]"#);
}

#[test]
fn a_scripts_hit_goes_the_way_of_any_other() {
    let source = going("return { lambeer.find_player('Bob'):hurt(500, alice) }");
    let zone = "rules.zones.places.inn = { effect = 'safe_zone', center = [100, 0], radius_m = 5 }";
    let mut game = Harness::new(blueprint(&[("mine", &source)], zone));
    let [_, bob] = ["Alice", "Bob"].map(|name| game.join(name));
    game.command("Teleport 100 0 0 Bob");
    assert_eq!(game.command("go"), r#"[false,"protected"]"#);
    game.command("Teleport 0 0 0 Bob");
    assert_eq!(game.command("go"), "[true]");
    assert_eq!(game.client(bob).player_state().death.as_ref().unwrap().text, "Killed by Alice (script).");
}

#[test]
fn stats_and_effects_can_be_set_and_read() {
    let body = "alice:set_stat('hunger', 12) alice:apply_effect('bleeding') alice:apply_effect('fracture')
        alice:remove_effect('fracture') return { alice.stats.hunger, alice.effects.bleeding, alice.effects.fracture == nil }";
    assert_eq!(run(body), "[12,true,true]");
    has(run("alice:apply_effect('cold')"), "follows from a stat or a place");
    has(run("alice:set_stat('helth', 1)"), "did you mean `health`?");
    has(run("alice.stats.health = 5"), "readonly");
    has(run("alice:give({ { item = 'Cloth', count = -1 } })"), "`count` in `item`: must be a whole number");
    has(run("alice.give('Cloth')"), "call it with a colon");
    has(run("return alice.helth"), r#"a Player has no "helth""#);
}

#[test]
fn a_teleport_lands_on_the_floor_and_never_off_the_map() {
    let reply = run(
        "return { alice:teleport(vector.create(10, 30, 20)), alice.position, alice:teleport(vector.one * 1e4) }",
    );
    assert_eq!(reply, r#"[true,[10.0,0.0,20.0],false,"off_the_map"]"#);
}

#[test]
fn creatures_can_be_made_found_hurt_and_removed() {
    let reply = run(
        "local deer = lambeer.spawn_creature('Deer', vector.create(50, 0, 0))
        local full = deer.health
        deer:hurt(5)
        local seen = { full - deer.health, deer.species, lambeer.creatures(vector.zero, 51)[1] == deer, #lambeer.creatures(vector.zero, 49) }
        deer:remove()
        return { seen, deer.exists, (select(2, pcall(function() return deer.health end))) }",
    );
    assert_eq!(
        reply,
        r#"[[5,"deer",true,0],false,"Creature.health: that creature is gone; ask `exists` first"]"#
    );
}

#[test]
fn a_script_removes_only_the_things_that_it_made() {
    let (mut game, _) = with(&going(
        "local fire = lambeer.spawn_thing('campfire', vector.create(5, 9, 5))
        local made = { fire.position, #lambeer.things('campfire') }
        fire:remove()
        local bed = lambeer.things('bed', alice.position, 2)[1]
        return { made, fire.exists, bed.owner.name, (pcall(bed.remove, bed)) }",
    ));
    game.command("Spawn bed");
    assert_eq!(game.command("go"), r#"[[[5.0,0.0,5.0],1],false,"Alice",false]"#);
    has(run("lambeer.spawn_thing('door', vector.zero)"), "cannot be made by itself");
}

#[test]
fn a_crate_vanishes_on_time_even_when_its_script_has_gone() {
    let (mut game, _) =
        with(&going("lambeer.spawn_crate(vector.zero, { items = { { item = 'Rifle' } }, seconds = 60 })"));
    game.command("go");
    game.reload(rules(&[], "")).unwrap();
    game.command("Advance 59s");
    assert_eq!(game.json("find Rifle")["stacks"], 1);
    game.command("Advance 2s");
    assert_eq!(
        (game.json("find Rifle")["stacks"].take(), game.json("audit items")["balanced"].take()),
        (json!(0), json!(true))
    );
    let too_full = "pcall(lambeer.spawn_crate, vector.zero, { items = { { item = 'Rifle', count = 65 } } })";
    assert_eq!(run(&format!("return {{ ({too_full}), #lambeer.things('supply_crate') }}")), "[false,0]");
}

#[test]
fn structures_zones_the_map_and_the_hour_can_be_read() {
    let source = going(
        "local base, inn = lambeer.structures(vector.create(100, 0, 100), 10)[1], lambeer.zones(vector.create(-50, 0, 3))[1]
        return { base.owner.name, base.pieces, #lambeer.structures(vector.zero, 10), inn.name, inn.kind,
            #lambeer.zones(vector.zero), lambeer.map().size_m, lambeer.world().hour, lambeer.ground(501, 0) == nil }",
    );
    let zone = "rules.zones.places.inn = { effect = 'safe_zone', center = [-50, 0], radius_m = 5 }";
    let mut game = Harness::new(blueprint(&[("mine", &source)], zone));
    game.join("Alice");
    game.command("Base hut 100 100");
    game.command("Time 21:30");
    // A hut is a foundation, three walls, a doorway, a door and a roof.
    assert_eq!(game.command("go"), r#"["Alice",7,0,"inn","safe_zone",0,1000,"21:30",true]"#);
}

#[test]
fn scripts_pass_each_other_copies_of_values_and_players() {
    let bank = "lambeer.export('pay', function(player, order) order.count += 1 return { player:give(order.item, order.count) } end)";
    let asker = going(
        "local order = { item = 'Cloth', count = 2 }
        return { lambeer.call('bank', 'pay', alice, order), order.count, alice:count('Cloth'), (select(2, lambeer.call('bank', 'rob'))) }",
    );
    let (mut game, _) = with_all(&[("asker", &asker), ("bank", bank)]);
    assert_eq!(game.command("go"), r#"[[true],2,3,"the script `bank` does not export `rob`"]"#);
}

#[test]
fn a_player_can_be_kicked() {
    let (mut game, alice) = with(&going("alice:kick('Idle\\ntoo long')"));
    game.command("go");
    assert_eq!(game.seat(alice).closed.as_ref().unwrap().1, "Idle too long");
}

#[test]
fn a_script_sees_a_team_and_a_fall_and_may_revive_but_not_carry_off() {
    let body = "local was, moved = alice.is_downed, alice:teleport(vector.create(9, 0, 9))
        return { alice.team, was, moved, alice:revive(35), alice.is_downed }";
    let (mut game, alice) = with(&going(body));
    game.join("Bob");
    for line in ["Pause", "Team Alice Bob", "Damage 500 Alice"] {
        game.command(line);
    }
    assert_eq!(game.command("go"), "[1,true,false,true,false]");
    assert_eq!(game.stat(alice, lambeer_sim::Stat::Health), 35.0);
    assert_eq!(game.command("go"), "[1,false,true,false,false]");
}

#[test]
fn a_script_may_refuse_a_death_which_leaves_one_health() {
    let (mut game, alice) = with("lambeer.review('dying', function() return false end)");
    game.command("Pause");
    game.command("Damage 500 Alice");
    assert_eq!((game.client(alice).is_alive(), game.stat(alice, lambeer_sim::Stat::Health)), (true, 1.0));
    game.command("Kill Alice");
    assert!(!game.client(alice).is_alive());
}

#[test]
fn a_verb_that_a_script_refuses_cannot_be_had_by_just_using_the_thing() {
    let (mut game, alice) = with("lambeer.review('acting', function(it) return it.action ~= 'water' end)");
    game.command("Give Water 1 Alice");
    let thing = game.json("Plant corn Alice")["plot"].as_u64().unwrap();
    game.act(alice, &lambeer_sim::messages::Interact { thing });
    assert_eq!(
        (game.refusals(alice).len(), game.json("plots")["plots"][0]["water_s"].take()),
        (1, json!(0.0))
    );
}
