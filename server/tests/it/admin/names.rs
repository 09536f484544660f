//! `name release`.

use super::{game, standard};

#[test]
fn a_released_name_goes_to_another_key_and_the_character_stays_with_the_old() {
    let mut game = game();
    let bob = game.join("Bob");
    let id = game.actor(bob);
    for line in ["name release Bob", "name release Nobody"] {
        assert!(game.try_command(line).starts_with("error:"), "{line}");
    }
    game.leave(bob);
    game.save();
    game.command("name release BOB");
    game.save();
    game.reopen(standard());

    let [stranger, too_late, robert] = [("another key", "Bob"), ("Bob", "Bob"), ("Bob", "Robert")]
        .map(|(key, name)| game.connect(key, name));
    assert_ne!(game.actor(stranger), id);
    assert!(game.seat(too_late).closed.is_some());
    assert_eq!(game.actor(robert), id);
}
