//! `forget` removes players who are away, for good.

use lambeer_sim::harness::Harness;
use lambeer_sim::{ActorId, Blueprint, Map};
use serde_json::json;

fn standard() -> Blueprint {
    Blueprint::new(Map::flat(), lambeer_server::built_in_modules())
}

/// `bot-a-1` is online. `bot-a-2` and `bot-a-3`, whose ids are the highest and are returned, were forgotten.
fn after_forgetting() -> (Harness, [ActorId; 2]) {
    let mut game = Harness::new(standard());
    game.command("Pause");
    let [other, _, second, third] = ["bot-b-1", "bot-a-1", "bot-a-2", "bot-a-3"].map(|name| game.join(name));
    game.command("Give Backpack @all");
    game.command("Give Stone 3 @all");
    let ids = [second, third].map(|client| game.actor(client));
    [other, second, third].into_iter().for_each(|client| game.leave(client));
    game.save();
    assert_eq!(game.json("forget BOT-A-*"), json!({ "forgotten": 2, "present": 1 }));
    (game, ids)
}

fn assert_forgotten(game: &mut Harness, ids: [ActorId; 2]) {
    let audit = game.json("audit items");
    assert_eq!([&audit["destroyed"], &audit["imbalance"]], [8, 0], "{audit}");
    for kept in ["bot-a-1", "bot-b-1"] {
        let client = game.join(kept);
        assert!(ids.iter().all(|old| game.actor(client) < *old));
        assert!(game.command(&format!("inventory {kept}")).contains("Stone"));
    }

    // A stranger takes one name, and the key that owned the other comes back as a new player.
    for client in [game.connect("another key", "bot-a-2"), game.join("bot-a-3")] {
        game.run(0.2);
        assert!(game.seat(client).closed.is_none());
        assert!(ids.iter().all(|old| game.actor(client) > *old));
        assert_eq!(game.client(client).inventory().carried().count(), 0);
    }
}

#[test]
fn their_items_go_their_names_and_keys_are_freed_and_their_ids_are_not() {
    let (mut game, ids) = after_forgetting();
    assert_forgotten(&mut game, ids);
}

#[test]
fn it_holds_across_a_restart() {
    let (mut game, ids) = after_forgetting();
    game.save();
    game.reopen(standard());
    game.command("Pause");
    assert_forgotten(&mut game, ids);
}

#[test]
fn a_pattern_that_is_too_wide_or_matches_nobody_away_changes_nothing() {
    let (mut game, _) = after_forgetting();
    let before = game.game().hash();
    for line in ["forget *", "forget bo*", "forget bot-a-1", "forget bot-a-*", "forget bot-b"] {
        assert!(game.try_command(line).starts_with("error:"), "{line}");
    }
    assert_eq!(game.game().hash(), before);
}
