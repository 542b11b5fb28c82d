//! The page's requests, answered without a browser.

use knights_board::Unwatched;
use serde_json::{Value, json};

fn ask(ask: &str, about: Value) -> Result<Value, String> {
    let request = json!({ "ask": ask, "about": about }).to_string();
    knights_page::answer(&request, &Unwatched).map(|it| it.json).map_err(|it| it.to_string())
}

fn board(size: &str, closed: bool) -> Value {
    json!({ "size": size, "holes": [], "closed": closed })
}

fn game(size: &str, closed: bool, path: &str) -> Value {
    let path = Vec::from_iter(path.split_whitespace());
    json!({ "board": board(size, closed), "route": [], "path": path })
}

#[test]
fn a_position_gives_its_moves_and_the_way_back() {
    let opening = ask("position", game("3x4", false, "a1")).unwrap();
    let moves = json!([{ "square": "b3", "exits": 2 }, { "square": "c2", "exits": 1 }]);
    assert_eq!(opening["moves"], moves);
    let outlook = ask("outlook", game("3x4", false, "a1 b3 c1")).unwrap();
    assert_eq!((&outlook["verdict"], &outlook["keep"]), (&json!("impossible"), &json!(1)));
    let whole = "a1 c2 a3 b1 d2 b3 c1 d3 b2 d1 c3 a2";
    assert_eq!(ask("position", game("3x4", false, whole)).unwrap()["stage"], "finished");
    assert_eq!(ask("position", game("3x4", true, whole)).unwrap()["stage"], "unclosed");
    assert_eq!(ask("outlook", game("3x4", true, whole)).unwrap()["verdict"], "noTour");
}

#[test]
fn a_board_without_a_tour_gives_its_own_reason_and_its_longest_path() {
    let cases = [
        (game("4x4", false, "a1 b3 d4 c2 b4 d3 c1 a2 c3 a4 b2 c4 d2 b1 a3"), "too small", 15),
        (game("3x3", false, "b2"), "the centre", 8),
        (game("5x5", true, "b3 d4 c2 a1"), "changes colour", 24),
    ];
    for (game, reason, squares) in cases {
        let outlook = ask("outlook", game).unwrap();
        assert!(outlook["reason"].as_str().unwrap().contains(reason), "{outlook}");
        assert_eq!(outlook["longest"], json!({ "squares": squares, "isProven": true }));
    }
}

fn grid(size: &str, clues: &str, entries: &str) -> Value {
    let written = |text: &str| -> Value {
        let pairs = text.split_whitespace().filter_map(|it| it.split_once('-'));
        pairs.map(|(number, square)| json!([number.parse::<u32>().unwrap(), square])).collect()
    };
    json!({ "board": board(size, false), "clues": written(clues), "entries": written(entries) })
}

const CLUES: &str = "8-b5 14-d5 22-c4 24-b3 13-c3 25-a1 10-b1 16-d1 1-e1";

#[test]
fn a_wrong_number_is_explained_by_what_is_written_even_after_it() {
    let reason =
        |entries| ask("advice", grid("5x5", CLUES, entries)).unwrap()["reason"].to_string();
    assert!(reason("2-d3").starts_with("\"20 needs d3"), "{}", reason("2-d3"));
    assert!(reason("2-a2").contains("1 on e1 and 2 on a2 must be 1 move apart"));
    assert!(reason("2-d3 3-b4 4-a2 19-c5 21-e5").contains("from 19 on c5"));
}

#[test]
fn entries_stay_in_order_and_clues_are_checked_for_answers() {
    let written = grid("5x5", CLUES, "2-c2 23-a5 19-c5");
    assert_eq!(ask("grid", written.clone()).unwrap()["entries"], written["entries"]);
    for (clues, verdict) in [(CLUES, "one"), ("1-a1", "many"), ("1-b1", "none")] {
        assert_eq!(ask("answers", grid("5x5", clues, "")).unwrap()["verdict"], verdict);
    }
}

#[test]
fn every_step_of_the_ladder_can_be_begun() {
    let ladder = ask("ladder", Value::Null).unwrap();
    assert_eq!(ladder.as_array().unwrap().len(), 7);
    for mut rung in ladder.as_array().unwrap().clone() {
        rung["path"] = json!([rung["route"][0]]);
        assert_eq!(ask("position", rung).unwrap()["stage"], "playing");
    }
}

#[test]
fn advice_blames_the_first_entry_that_leaves_no_solution() {
    // Two tours of 3x4 start on a1. They part at step 8, which is d3 in one and a2 in the other.
    let advise = |entries| {
        let grid =
            json!({ "board": board("3x4", false), "clues": [[1, "a1"]], "entries": entries });
        ask("advice", grid).unwrap()
    };
    for eighth in ["d3", "a2"] {
        assert_eq!(advise(json!([[8, eighth]]))["kind"], "next");
        let advice = advise(json!([[8, eighth], [2, "b3"], [3, "d1"]]));
        assert_eq!((&advice["kind"], &advice["number"]), (&json!("mistake"), &json!(2)));
    }
}

#[test]
fn only_the_four_knights_have_a_ring_and_none_lands_on_another() {
    let swap = |start, moves: &[&str]| ask("swap", json!({ "start": start, "moves": moves }));
    assert_eq!(swap("B.B/.../W.W", &[]).unwrap()["ring"].as_array().unwrap().len(), 8);
    assert_eq!(swap("BBB/.../.../WWW", &[]).unwrap()["ring"], Value::Null);
    let clash = swap("B.B/.../W.W", &["a1-b3", "c1-b3"]).unwrap_err();
    assert_eq!(clash, "no knight can make the move c1-b3");
}

#[test]
fn a_board_past_the_limit_is_refused() {
    assert_eq!(ask("layout", board("50x50", false)).unwrap()["squares"], 2500);
    assert!(ask("layout", board("3x51", false)).unwrap_err().contains("at most 50"));
}
