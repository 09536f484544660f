//! Claims, and who may appear inside a base.

use lambeer_sim::harness::Target;
use lambeer_sim::messages::{BuildPermit, Manage, Management, PlaceItem, RespawnAtBed};
use lambeer_sim::{Site, Stance};

use super::*;

/// Where the hut's claim post stands.
const POST_X: f32 = X - 0.95;
const POST_Z: f32 = 0.95;

/// Returns a game in which Alice's hut has a claim post, and Bob, who is in build mode.
fn claimed() -> (Play, Client) {
    let mut play = in_hut(rules());
    play.build("claim_post", POST);
    let bob = play.join_at("Bob", X + 50.0, 0.0, 0.0);
    play.equip(bob, "Hammer", Hand::Right);
    play.command("Give Wood 100 Bob");
    play.act(bob, &BuildMode { is_on: true });
    (play, bob)
}

fn found(play: &mut Play, bob: Client, metres_east: f32) -> String {
    play.command(&format!("Teleport {} 0 4 Bob", POST_X + metres_east));
    play.outcome_for(bob, &foundation_at(POST_X + metres_east, POST_Z, 0.0))
}

#[test]
fn a_claim_reserves_building_within_20_m_for_its_list() {
    let (mut play, bob) = claimed();
    assert_eq!([found(&mut play, bob, 19.9), found(&mut play, bob, -20.1)], ["claimed", DONE]);
    play.command(&format!("Teleport {} 0 0 Bob", X + 3.0));
    play.run(0.5);
    assert_eq!(play.client(bob).state::<BuildPermit>().unwrap().reserves[0].refusal, Some(2));
    let upgrade = AlterPiece { structure: 1, slot: wall(Side::East).into(), how: Alteration::Upgrade(1) };
    assert_eq!(play.outcome_for(bob, &upgrade), "claimed");
    play.command("Give Bed 1 Bob");
    let bed = play.client(bob).inventory().all_of("Bed").next().unwrap().id;
    assert_eq!(play.outcome_for(bob, &PlaceItem { item: bed }), "claimed");

    let post = play.only("claim_post");
    play.command(&format!("Teleport {X} {FLOOR_Y} 0.5 Bob"));
    play.invoke(bob, Target::Thing(post), "join_list");
    assert_eq!(found(&mut play, bob, 19.9), DONE);
    assert_eq!(play.do_verb(Target::Thing(post), "clear_list"), DONE);
    assert_eq!(found(&mut play, bob, 10.0), "claimed");
    play.smash(POST, 250.0);
    assert_eq!(found(&mut play, bob, 10.0), DONE);
}

#[test]
fn a_locked_post_takes_nobody_without_the_code_on_its_list() {
    let (mut play, bob) = claimed();
    let post = play.only("claim_post");
    play.lock(post, "0427");
    play.command(&format!("Teleport {X} {FLOOR_Y} 0.5 Bob"));
    for how in [Management::JoinList, Management::ClearList] {
        assert_eq!(play.outcome_for(bob, &Manage { thing: post, how }), "locked");
        play.command("Team Alice Bob");
        assert_eq!(play.outcome_for(bob, &Manage { thing: post, how }), "locked");
        play.command("teams remove Bob");
    }
}

#[test]
fn a_later_claim_takes_no_land_from_an_earlier_one() {
    let (mut play, bob) = claimed();
    assert_eq!(found(&mut play, bob, 22.0), DONE);
    assert_eq!(play.outcome_for(bob, &Build { structure: 2, ..piece("claim_post", POST) }), DONE);
    for (metres_east, outcome) in [(15.0, DONE), (30.0, "claimed")] {
        play.go(POST_X + metres_east, 0.0, 4.0);
        assert_eq!(play.outcome(&foundation_at(POST_X + metres_east, POST_Z, 0.0)), outcome);
    }
}

#[test]
fn whoever_left_in_a_field_comes_back_outside_what_was_built_there() {
    // In the middle of the hut, in its wall, and in its doorway.
    for [x, z] in [[0.0, 0.0], [1.5, 0.0], [1.65, 1.0], [0.0, -1.5]] {
        let mut play = rules().play();
        let bob = play.join_at("Bob", X + x, 0.0, z);
        play.advance(0.1);
        play.leave(bob);
        play.command(&format!("Base hut {X} 0 Alice"));
        play.join("Bob");
        let feet = play.position_of("Bob");
        assert!((feet.x - X).abs().max(feet.z.abs()) > 1.9, "{feet}");
        assert!(play.game.game().world().map().geometry.fits(feet, Stance::Standing));
    }
}

#[test]
fn a_yard_between_separate_structures_counts_as_a_base_too() {
    let row = |along: &str| {
        Vec::from_iter((0..5).flat_map(|at| {
            let at = along.replace('N', &at.to_string());
            [
                format!("{{ piece = 'foundation', {at} }}"),
                format!("{{ piece = 'wall', {at} }}"),
                format!("{{ piece = 'wall', side = 'west', {at} }}"),
            ]
        }))
        .join(",")
    };
    let layouts = format!(
        "[rules.building.layouts]\nacross = [{}]\nalong = [{}]",
        row("at = [N, 0, 0]"),
        row("at = [0, 0, N]")
    );
    let mut play = rules().rule(&layouts).play();
    let bob = play.join_at("Bob", X + 6.0, 0.0, 9.0);
    play.leave(bob);
    for (layout, x, z) in
        [("across", 0.0, 0.0), ("across", 0.0, 18.4), ("along", 0.0, 3.2), ("along", 12.0, 3.2)]
    {
        play.command(&format!("Base {layout} {} {z} Alice", X + x));
    }
    play.join("Bob");
    let feet = play.position_of("Bob");
    assert!(!((X - 1.5..X + 13.5).contains(&feet.x) && (-1.5..19.9).contains(&feet.z)), "{feet}");
}

#[test]
fn an_owner_a_guest_with_the_code_and_a_body_that_never_left_stay_inside() {
    let mut play = in_hut(rules());
    let door = play.only("door");
    play.lock(door, "0427");
    let [guest, raider] = ["Guest", "Raider"].map(|name| play.join_at(name, X, FLOOR_Y, 0.0));
    play.act(guest, &lambeer_sim::messages::EnterCode { thing: door, code: "0427".into() });
    play.command("Damage 5 Raider");
    play.advance(0.1);
    [guest, raider].into_iter().for_each(|client| play.leave(client));
    play.relog(1.0);
    for name in ["Guest", "Raider"] {
        play.join(name);
    }
    assert_eq!(
        ["Alice", "Guest", "Raider"].map(|name| play.position_of(name)),
        [Vec3::new(X, FLOOR_Y, 0.0); 3]
    );
}

#[test]
fn nobody_respawns_at_a_bed_that_a_strangers_base_has_gone_up_around() {
    let mut play = rules().play();
    play.go(X, 0.0, 1.0);
    play.spawn("bed");
    play.go(X, 0.0, 10.0);
    play.join("Bob");
    play.command(&format!("Base hut {X} 0 Bob"));
    play.command("Kill Alice");
    assert_eq!(play.outcome(&RespawnAtBed { bed: 0 }), "trespassing");
}

#[test]
fn no_creature_appears_in_a_claim_or_in_a_shut_base_in_an_hour() {
    let habitat = "[rules.creatures]\npopulation = { scale = 1, returns_s = 5 }\nhabitats.yard = { site = 'yard', per_site = 20, radius_m = RADIUS, species = { walker = 1 } }";
    for (layout, radius_m, clear_m) in [("hut", 3, 1.9), ("house", 30, 18.6)] {
        let site = Site::new("yard", Vec3::new(X, FLOOR_Y, 0.0));
        let mut play = rules()
            .rule(&habitat.replace("RADIUS", &radius_m.to_string()))
            .map(|map| map.sites.push(site))
            .play();
        play.go(-400.0, 0.0, 0.0);
        play.command(&format!("Base {layout} {X} 0 Alice"));
        let mut appeared = 0;
        for _ in 0..60 {
            play.advance(60.0);
            for creature in play.json("creatures")["creatures"].as_array().unwrap() {
                let at: Vec3 = serde_json::from_value(creature["position"].clone()).unwrap();
                assert!((at - Vec3::X * X).with_y(0.0).length() > clear_m, "{layout}: {at}");
                appeared += 1;
            }
            play.command("ClearCreatures");
        }
        assert!(appeared > 1000);
    }
}

#[test]
fn a_piece_that_is_built_on_an_absent_player_does_not_push_them_through_the_wall_beside_it() {
    let ledge = "rules.building.layouts.ledge = [{ piece = 'foundation' }, { piece = 'box', side = 'west' }]";
    for z in [0.5, 0.7, 0.95, 1.3] {
        let mut play = in_hut(rules().rule(ledge));
        let bob = play.join_at("Bob", X + 1.91, 0.0, z);
        play.advance(0.1);
        play.leave(bob);
        play.command(&format!("Base ledge {} 0 Bob", X + 3.11));
        play.join("Bob");
        play.advance(1.0);
        let feet = play.position_of("Bob");
        assert!((feet.x - X).abs().max(feet.z.abs()) > 1.6, "{feet}");
        assert!(play.game.game().world().map().geometry.fits(feet, Stance::Standing));
    }
}

#[test]
fn nobody_who_is_put_outside_lands_in_a_long_yard() {
    // Two rows of 23 cells, with a cell at each end between them, and walls that face the strip in the middle.
    let cell = |x: i32, z: i32, side: &str| {
        format!(
            "{{ piece = 'foundation', at = [{x}, 0, {z}] }}, {{ piece = 'wall', at = [{x}, 0, {z}], side = '{side}' }}"
        )
    };
    let rows = (-11..=11).flat_map(|x| [cell(x, -1, "south"), cell(x, 1, "north")]);
    let cells: Vec<_> = rows.chain([cell(-11, 0, "east"), cell(11, 0, "west")]).collect();
    let mut play = rules().rule(&format!("rules.building.layouts.yard = [{}]", cells.join(","))).play();
    play.command(&format!("Base yard {X} 0 Alice"));
    let bob = play.join_at("Bob", X - 32.5, FLOOR_Y, 0.0);
    play.leave(bob);
    play.join("Bob");
    let feet = play.position_of("Bob");
    assert!((feet.x - X).abs() > 34.5 || feet.z.abs() > 4.5, "{feet}");
}

#[test]
fn a_strangers_foundations_around_or_beside_a_hut_do_not_put_its_owner_out() {
    let corners = "[rules.building.layouts]
        corners = [{ piece = 'foundation', at = [-20, 0, -20] }, { piece = 'foundation', at = [20, 0, 20] }]
        slab = [{ piece = 'foundation' }]";
    for (x, y) in [(X + 1.1, FLOOR_Y), (X + 20.0, 0.0)] {
        let mut play = in_hut(rules().rule(corners));
        play.join("Bob");
        play.command(&format!("Base corners {X} 0 Bob"));
        play.command(&format!("Base slab {} 0 Bob", X + 3.11));
        play.go(x, y, 0.0);
        play.relog(1.0);
        assert_eq!(play.position(), Vec3::new(x, y, 0.0));
    }
}

#[test]
fn once_a_base_has_a_post_it_is_not_enough_to_have_built_some_of_it() {
    let mut play = in_hut(rules());
    let bob = play.join_at("Bob", X, FLOOR_Y, 0.0);
    play.equip(bob, "Hammer", Hand::Right);
    play.command("Give Wood 5 Bob");
    play.act(bob, &BuildMode { is_on: true });
    assert_eq!(play.outcome_for(bob, &piece("box", BOX)), DONE);
    play.leave(bob);
    let bob = play.join("Bob");
    assert_eq!(play.position_of("Bob"), Vec3::new(X, FLOOR_Y, 0.0));
    play.build("claim_post", POST);
    play.leave(bob);
    play.join("Bob");
    assert!(play.position_of("Bob").distance(Vec3::new(POST_X, 0.0, POST_Z)) > 20.0);
}

#[test]
fn a_claim_is_shared_with_the_teams_of_those_on_its_list_while_they_are_in_them() {
    let (mut play, bob) = claimed();
    play.command("Team Alice Bob");
    play.game.leave(play.alice);
    assert_eq!(found(&mut play, bob, 19.0), DONE);
    play.command("teams remove Bob");
    assert_eq!(found(&mut play, bob, -19.0), "claimed");

    play.command("Team Alice Bob");
    play.reload(rules().rule("rules.building.claims.shared = false").rules).unwrap();
    assert_eq!(found(&mut play, bob, -19.0), "claimed");
}
