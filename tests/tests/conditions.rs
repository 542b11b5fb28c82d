//! Conditions in combination, as they are typed. `crates/tour/tests/conditions` draws them at random.

use std::fs;

use knights_tests::{assert_refused, knights, shell};

/// What a script prints, in a folder with these files.
#[track_caller]
fn printed(files: &[(&str, &str)], script: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let run = shell(&format!("set -eo pipefail; {script}"), folder.path());
    assert_eq!(run.code, 0, "{script}: {run:?}");
    run.stdout
}

#[track_caller]
fn count(options: &str) -> u64 {
    let result = knights(&format!("count {options} --format json")).json();
    result["count"].as_str().unwrap().parse().unwrap()
}

fn listed(options: &str) -> Vec<Vec<String>> {
    let lines = knights(&format!("list {options} --format moves")).stdout;
    lines.lines().map(|line| line.split(' ').map(str::to_owned).collect()).collect()
}

#[test]
fn via_keeps_the_closed_tours_that_a_filter_keeps() {
    let is_in_order = |tour: &&Vec<String>| {
        let corners = tour.iter().filter(|square| ["a1", "f1", "f6", "a6"].contains(&&square[..]));
        let corners = Vec::from_iter(corners);
        let place = |name: &str| corners.iter().position(|square| *square == name).unwrap();
        place("a1").abs_diff(place("f6")) == 2
    };
    let expected = listed("6x6 --closed").iter().filter(is_in_order).count();
    assert_eq!(count("6x6 --closed --via a1,f1,f6,a6 --check"), expected as u64);
}

#[test]
fn ends_may_be_given_as_a_list_or_one_by_one() {
    let tours = listed("5x5");
    let expected = tours.iter().filter(|tour| ["a1", "c3"].contains(&&tour[0][..])).count() as u64;
    assert_eq!([count("5x5 --from a1,c3"), count("5x5 --from a1 --from c3")], [expected; 2]);
    let result = knights("count 5x5 --from c3,a1 --to e5 --format json").json();
    assert_eq!(
        (result["from"].to_string(), &result["to"]),
        (r#"["a1","c3"]"#.into(), &"e5".into())
    );
}

/// Jelliss's Knight's Tour Notes has five.
#[test]
fn a_catalogue_of_symmetric_tours_is_one_command() {
    assert_eq!(listed("6x6 --symmetry quarter-turn --distinct").len(), 5);
}

#[test]
fn holes_are_those_of_a_drawing() {
    let script = "knights list 3x3 --holes b2 --closed > named; \
                  knights list --board-file ring --closed | cmp - named; cat named";
    assert!(printed(&[("ring", "...\n.#.\n...\n")], script).starts_with("Tour 1"));
    assert_refused("count 3x3 --holes d4", 2, "--holes: ");
}

#[test]
fn clues_count_as_solve_does_and_estimates_cover_that() {
    let clues = "1 . . . . .\n. . . . . .\n. . . 12 . .\n. . . . . .\n. 24 . . . .\n. . . . . .\n";
    let json = |line: &str| {
        let text = printed(&[("clues", clues)], &format!("knights {line} --format json"));
        serde_json::from_str::<serde_json::Value>(&text).unwrap()
    };
    let exact = json("count --clue-file clues")["count"].as_str().unwrap().to_owned();
    assert_eq!(json("solve clues --limit 1000000")["solutions"], *exact);
    let exact: f64 = exact.parse().unwrap();
    let covers = |seed: &u64| {
        let found = json(&format!("estimate --clue-file clues --samples 2000 --seed {seed}"));
        (found["low"].as_f64().unwrap()..=found["high"].as_f64().unwrap()).contains(&exact)
    };
    assert!(exact > 100.0 && (0..20).filter(covers).count() >= 17);
}

#[test]
fn arcs_take_every_command() {
    let arcs = [("arcs", "a b\nb c\nc d\nd a\na c\nc b\nb d\n")];
    let run = |line: &str| printed(&arcs, &format!("knights {line} --graph arcs --arcs"));
    let conditions = "--from a --from b --via c,b";
    assert_eq!(run(&format!("list {conditions}")), "a c b d\n");
    assert_eq!(run(&format!("sample {conditions}")), "a c b d\n");
    assert_eq!(run(&format!("find {conditions} --format moves")), "a c b d\n");
    assert!(run(&format!("count {conditions}")).ends_with("\n1\n"));
    assert!(run(&format!("exists {conditions}")).contains("Found"));
    assert!(run(&format!("estimate {conditions} --samples 100")).contains("About 1"));
}

#[test]
fn via_takes_names_that_have_commas() {
    let grid = [("grid", "(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}\n")];
    let line = "knights list --graph grid --via '(1, 1),(0, 0)' | tee tour; \
                knights verify --graph grid tour --via '(0, 1)' --via '(0,0)'";
    assert!(printed(&grid, line).starts_with("(1, 1) (0, 1) (0, 0)\nValid"));
}

#[test]
fn verify_checks_a_tour_of_a_graph() {
    let files = [
        ("ring", "1 2\n2 3\n3 4\n4 1\n"),
        ("good.tour", "TYPE : TOUR\nTOUR_SECTION\n2\n3\n4\n1\n-1\nEOF\n"),
        ("bad", "1 3 2 4\n"),
        ("backwards", "4 3 2 1\n"),
    ];
    let code = |line: &str| printed(&files, &format!("({line}) >&2 && echo 0 || echo $?"));
    for (line, expected) in [
        ("knights verify --graph ring good.tour", "0\n"),
        ("knights find --graph ring --closed | knights verify --graph ring --closed", "0\n"),
        ("knights list --graph ring --format json | knights verify --graph ring", "0\n"),
        ("knights verify --graph ring backwards", "0\n"),
        ("knights verify --graph ring --arcs backwards", "1\n"),
        ("knights verify --graph ring --via 1,2 backwards", "1\n"),
        ("knights verify --graph ring bad", "1\n"),
        ("echo | knights verify --graph ring", "2\n"),
    ] {
        assert_eq!(code(line), expected, "{line}");
    }
}

#[test]
fn what_means_nothing_is_refused() {
    assert_refused("count 6x6 --closed --by-ends", 2, "a closed tour has no ends");
    assert_refused("count 5x5 --distinct --by-move", 2, "alike by symmetry");
    assert_refused("count 5x5 --via a1,c3,a1", 2, "a1 is given twice");
}

#[test]
fn a_search_past_its_reach_points_to_an_estimate() {
    assert_refused("count 8x8 --via a1,h8,a8", 3, "`knights estimate`");
    assert_refused("count 5x5 --via a1,c3 --engine frontier", 3, "leave out --engine");
}
