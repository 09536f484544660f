//! Mistakes in the rule file, and rules that change under a standing base.

use lambeer_sim::Game;

use super::*;

#[test]
fn a_mistake_is_named_by_its_key() {
    for (rule, key, problem) in [
        ("tools = ['Hamer']", "tools", "did you mean `Hammer`"),
        ("grades.wood.cost = ['Wod', 5]", "grades.wood.cost", "did you mean `Wood`"),
        ("grades.wood.cost = ['Wood', 0]", "grades.wood.cost", "0"),
        ("pieces.wall.boxes = []", "pieces.wall.boxes", "1 to 16 boxes"),
        ("pieces.wall.boxes = [[[0, 0, 0], [1, nan, 1]]]", "pieces.wall.boxes", ""),
        ("pieces.wall.boxes = [[[0, 0, 0], [1, 90, 1]]]", "pieces.wall.boxes", "3.5 m"),
        ("pieces.floor.takes_door = true", "pieces.floor.takes_door", "fits an edge"),
        ("pieces.box.serves_as = 'door'", "pieces.box.serves_as", "fits a doorway"),
        ("layouts.x = []", "layouts.x", "no pieces"),
        (
            "layouts.x = [{ piece = 'wal' }]",
            "layouts.x",
            "entry 1: there is no piece `wal`; did you mean `wall`",
        ),
        (
            "layouts.x = [{ piece = 'foundation' }, { piece = 'floor', at = [0, 1, 0] }]",
            "layouts.x",
            "entry 2, a floor: Nothing would hold it up",
        ),
        (
            "layouts.x = [{ piece = 'foundation' }, { piece = 'foundation' }]",
            "layouts.x",
            "entry 2, a foundation: There is a piece there already",
        ),
        ("layouts.x = [{ piece = 'foundation', at = [127, 0, 0] }]", "layouts.x", "cannot reach any further"),
    ] {
        let error =
            Game::new(rules().rule(&format!("[rules.building]\n{rule}"))).err().expect(rule).to_string();
        assert!(error.contains(key) && error.contains(problem), "{rule}: {error}");
    }
}

#[test]
fn a_piece_of_a_kind_that_the_rules_lose_comes_back_with_them() {
    let with_pillars = || {
        rules().rule("rules.building.pieces.pillar = { label = 'Pillar', fits = 'corner', boxes = [[[-0.2, 0, -0.2], [0.2, 3, 0.2]]] }")
    };
    let mut play = in_hut(with_pillars());
    play.build("pillar", BOX);
    play.restart(rules());
    assert_eq!((play.pieces(), play.health_of(BOX)), (8, None));
    play.smash(ROOF, 250.0);
    play.restart(with_pillars());
    assert_eq!(play.health_of(BOX), Some(250.0));
}
