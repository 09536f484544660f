//! Events and attempts, of the kernel and of modules that the server has never heard of.

use lambeer_sim::commands::{Command, Reply};
use lambeer_sim::events::Litter;
use lambeer_sim::harness::Target;
use lambeer_sim::messages::Say;
use lambeer_sim::rules::Points;
use lambeer_sim::serde_json::json;
use lambeer_sim::{ActorId, CloseCode, Plugin, Setup, Stat, Vec3};
use lambeer_testkit::near;

use crate::*;

#[test]
fn a_player_who_joins_can_be_given_something() {
    let (mut game, _) = with(r#"lambeer.on("joined", function(event) event.player:give("Bandage", 2) end)"#);
    assert_eq!(count(&mut game, "Alice", "Bandage"), 2);
    let id = game.json("inventory")["items"][0]["id"].take();
    has(game.try_command(&format!("trace {id}")), "script.mine");
}

#[test]
fn a_review_can_veto_scale_or_let_pass() {
    for (handler, health) in
        [("return false", 100.0), ("hit.damage /= 4", 90.0), ("", 60.0), ("return true", 60.0)]
    {
        let (mut game, alice) = with(&format!("lambeer.review('hit', function(hit) {handler} end)"));
        game.command("Pause");
        game.try_command("Damage 40");
        near(game.stat(alice, Stat::Health), health);
        assert_eq!(row(&mut game, "mine")["errors"], 0);
    }
}

#[test]
fn a_review_cannot_make_an_attempt_unsound() {
    for (handler, why) in [
        ("hit.damage = 0/0", "not a finite number"),
        ("hit.damage = -5", "`damage`: must be from 0"),
        ("hit.victim = 99", "`victim` cannot be changed; only `damage` can"),
        ("return 3", "a review returns nothing, false or a sentence"),
    ] {
        let (mut game, alice) = with(&format!("\nlambeer.review('hit', function(hit) {handler} end)"));
        game.command("Pause");
        game.command("Damage 40");
        near(game.stat(alice, Stat::Health), 60.0);
        let error = row(&mut game, "mine")["last_error"].take();
        has(&error, "mine.luau:2: ");
        has(&error, why);
    }
}

#[test]
fn a_veto_reaches_the_player_in_the_scripts_words_and_verbs_are_offered_regardless() {
    let (mut game, alice) =
        with("lambeer.review('access', function(it) return `No {it.intent} of a {it.thing.kind}.` end)");
    let bed = Target::Thing(game.json("Spawn bed")["thing"].as_u64().unwrap());
    game.verbs(alice, bed);
    assert_eq!(row(&mut game, "mine")["calls"], 0);
    game.invoke(alice, bed, "sleep");
    let refusals = game.explanations(alice);
    assert_eq!((&*refusals[0].reason, &*refusals[0].text), ("vetoed", "No interact of a bed."));
}

#[test]
fn a_script_can_keep_somebody_out_and_sees_no_password_or_address() {
    let (mut game, _) = with(
        "lambeer.review('join', function(join)
            assert(not join.password and not join.address and #join.key == 64)
            return join.name ~= 'Bob' or 'Not today.'
        end)",
    );
    let bob = game.connect("Bob", "Bob");
    assert_eq!(game.seat(bob).closed, Some((CloseCode::Denied, "Not today.".into())));
    assert_eq!(row(&mut game, "mine")["errors"], 0);
}

#[test]
fn chat_can_be_reworded_refused_and_heard() {
    let (mut game, alice) = with(
        "lambeer.review('chatting', function(line)
            line.text = line.text:gsub('darn', 'd**n') .. '\\n!'
            return not line.text:find('http')
        end)
        lambeer.on('chatting', function(line) line.player:tell(`you said {#line.text}`) end)",
    );
    assert_eq!(say(&mut game, alice, "darn it"), ["d**n it !", "you said 9"]);
    game.act(alice, &Say { text: "http://x".into() });
    assert_eq!(game.refusals(alice), ["vetoed"]);
}

#[test]
fn a_list_can_be_changed_in_place() {
    let (mut game, _) = with(
        "lambeer.review('choosing_spawn', function(choice)
            for index = #choice.spawns, 1, -1 do
                if choice.spawns[index].x < 8 then table.remove(choice.spawns, index) end
            end
        end)",
    );
    for name in ["Bob", "Carol", "Dave"] {
        game.join(name);
        assert!(game.json(&format!("stats {name}"))["position"][0].as_f64().unwrap() >= 8.0);
    }
}

#[test]
fn ids_places_and_species_arrive_as_what_they_are() {
    let (mut game, alice) = with(
        "lambeer.on('creature_died', function(it)
            lambeer.say(`{it.killer.name} {it.species} {it.position.z} {it.creature.exists}`)
        end)",
    );
    game.command("Pause");
    let id = game.json("Creature deer 0 0 40")["id"].take();
    game.command(&format!("Strike {id} 1000"));
    assert_eq!(heard(&mut game, alice), ["Alice deer 40 false"]);
}

#[derive(serde::Serialize)]
struct Dosed {
    who: ActorId,
    dose: f64,
    at: Vec3,
}

/// Its module does not expose it, as one that was written before there were scripts would not.
struct GeigerClicked;

fn radiation(setup: &mut Setup<()>) {
    setup.expose_attempt::<Dosed>();
    setup.expose_event::<Dosed>();
    setup.adjustable("dose", |dosed: &mut Dosed, dose: Points| dosed.dose = *dose);
    setup.player_command(Command::cheat("Dose", ""), (), |(), world, who, ()| {
        let mut dosed = Dosed { who, dose: 10.0, at: Vec3::new(1.0, 2.0, 3.0) };
        world.attempt(&mut dosed).map_err(|refusal| refusal.to_string())?;
        world.emit(dosed);
        world.emit(GeigerClicked);
        // The kernel keeps this one from scripts, whichever module makes it.
        world.attempt(&mut Litter::new(who, None)).map_err(|refusal| refusal.to_string())?;
        Ok(Reply::new("dosed", json!({})))
    });
}

#[test]
fn an_outside_modules_events_and_attempts_reach_scripts() {
    let source = "lambeer.review('radiation.dosed', function(it) it.dose += 5 end)
        lambeer.on('radiation.dosed', function(it) it.who:tell(`{it.dose} at {it.at.y}`) end)
        lambeer.on('radiation.geiger_clicked', function() lambeer.say('click') end)
        lambeer.review('radiation.litter', function() lambeer.say('litter') end)
        lambeer.on('magic.cast', print)";
    let mut blueprint = blueprint(&[("mine", source)], "");
    blueprint.modules.push(Plugin::new("radiation", |setup| {
        radiation(setup);
        Ok(())
    }));
    let mut game = Harness::new(blueprint);
    let alice = game.join("Alice");
    game.command("Dose");
    assert_eq!(heard(&mut game, alice), ["15 at 2", "click"]);
    let warnings = row(&mut game, "mine")["warnings"].take();
    assert_eq!(warnings, json!(["`magic.cast` never happens, because this server has no module `magic`"]));
}
