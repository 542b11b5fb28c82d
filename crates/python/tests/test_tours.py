"""Single tours, puzzles and pictures."""

from xml.etree import ElementTree

import pytest

import knights


@pytest.mark.parametrize(
    ("board", "keywords"),
    [
        ("8x8", {"closed": True, "start": "e4", "seed": 1}),
        ("3x3", {"holes": "b2"}),
        ("2x3x4", {}),
        ("4x4", {"wrap": "torus", "piece": "1,2+0,1"}),
    ],
)
def test_a_found_tour_is_valid_in_every_form(board, keywords):
    tour = knights.find(board, **keywords)
    setting = {name: keywords[name] for name in keywords.keys() & {"piece", "wrap", "holes"}}
    assert knights.verify(tour).tour == tour
    assert knights.verify(str(tour)).tour == tour
    assert knights.verify(str(tour).splitlines(keepends=True)).tour == tour
    assert knights.verify(tour.squares, board, **setting).tour == tour
    setting.pop("holes", None)
    assert knights.verify(tour.grid, **setting).tour == tour


def test_find_keeps_its_conditions():
    tour = knights.find("6x6", start="a1", via=["f6", "a6"], end="f1", require=[("c3", "d5")])
    assert (tour[0], tour[-1], tour.grid[5][0]) == ("a1", "f1", 1)
    assert tour.index("f6") < tour.index("a6")
    assert abs(tour.index("c3") - tour.index("d5")) == 1
    assert "half-turn" in " ".join(knights.verify(knights.find(6, symmetry="half-turn")).symmetries)


def test_no_tour_is_not_an_error():
    assert knights.find("5x5", closed=True) is None
    assert not knights.exists("5x5", closed=True)
    assert knights.sample("4x4", 3) == list(knights.tours("4x4")) == []
    assert knights.puzzle("4x4") is None


def test_lists_and_samples():
    every = set(knights.tours("5x5"))
    assert len(every) == 1728
    drawn = knights.sample("5x5", 200, seed=3)
    assert set(drawn) <= every and len(set(drawn)) > 150
    assert drawn == knights.sample("5x5", 200, seed=3) != knights.sample("5x5", 200, seed=4)
    assert len(list(knights.tours("8x8", limit=5))) == 5


def test_faults_and_unfinished_attempts():
    verdict = knights.verify(["a1", "b3", "c4"], "6x6")
    assert not verdict
    assert [(it.kind, it.square) for it in verdict.faults] == [("illegal-move", "c4")]
    assert knights.verify("a1 b3", "5x5").completable == "yes"
    assert knights.verify("b1 c3", "5x5").completable == "no"
    assert not knights.verify(knights.find("5x5"), closed=True).valid
    two = "\n".join(" ".join(tour) for tour in knights.tours("3x4", limit=2))
    assert [it.valid for it in knights.verify_all(two)] == [True, True]


@pytest.mark.parametrize("keywords", [{}, {"closed": True}, {"holes": ["a1"]}])
def test_a_puzzle_has_its_one_solution(keywords):
    puzzle = knights.puzzle("6x6", seed=2, **keywords)
    assert puzzle == knights.puzzle("6x6", seed=2, **keywords)
    for found in map(knights.solve, [puzzle, str(puzzle)]):
        assert found.unique and found.tour == puzzle.solution
    assert knights.solve(puzzle.clues, "6x6", **keywords).grid == puzzle.solution.grid
    hint = knights.solve(puzzle, hint=True).hint
    assert puzzle.solution[hint.number - 1] == hint.square


def test_puzzles_with_other_than_one_solution():
    loose = knights.puzzle(tour=knights.find("5x5", start="a1"), clues=[1])
    assert (loose.unique, loose.solutions) == (False, 304)
    some = knights.solve(loose, limit=1)
    assert some.capped and not some.unique
    assert not knights.solve([[1, 2, None, None], [None] * 4, [None] * 4])


def test_swaps():
    assert knights.swap().length == len(knights.swap().moves) == 16
    assert knights.swap(["B.B", "...", "W.W"], metric="plays").length == 7
    assert not knights.swap("B.B/.../W.W", "W.B/.../B.W")


def test_pictures(tmp_path):
    maps = [knights.count("5x5", by_start=True), knights.count("5x5", by_move=True)]
    for result in [knights.find("5x5"), knights.puzzle(seed=1), *maps]:
        assert ElementTree.fromstring(result._repr_svg_()).tag.endswith("svg")
        assert "<b> & c" in "".join(
            ElementTree.fromstring(result.picture(title="<b> & c")).itertext()
        )
        for name, magic in [("a.png", b"\x89PNG"), ("a.PDF", b"%PDF")]:
            result.save(tmp_path / name)
            assert (tmp_path / name).read_bytes().startswith(magic)
    assert ">304<" in maps[0]._repr_svg_()
    for result in [knights.count("5x5"), knights.find([(1, 2)]), knights.find("200x200")]:
        assert result._repr_svg_() is None
