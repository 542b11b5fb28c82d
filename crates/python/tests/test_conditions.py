"""Conditions as keywords, against a filter over the list of all tours."""

import dataclasses
import inspect
import itertools

import networkx
import pytest

import knights


def in_order(tour, squares):
    return [square for square in tour if square in squares] == squares


def test_every_function_takes_conditions_together():
    given = {"start": ["a1", "c3"], "end": {"e5", "a5", "b2"}, "via": ["e1", "b4"]}
    expected = [
        tour.squares
        for tour in knights.tours("5x5")
        if tour[0] in given["start"] and tour[-1] in given["end"] and in_order(tour, given["via"])
    ]
    assert knights.count("5x5", **given) == len(expected) > 0
    assert sorted(tour.squares for tour in knights.tours("5x5", **given)) == sorted(expected)
    assert [row.count for row in knights.table(squares=[5], **given)] == [len(expected)]
    assert all(tour.squares in expected for tour in knights.sample("5x5", 5, **given))
    assert knights.exists("5x5", **given) and knights.find("5x5", **given).squares in expected
    estimate = knights.estimate("5x5", samples=20_000, **given).estimate
    assert estimate == pytest.approx(len(expected), rel=0.2)


def test_clues_give_the_board(tmp_path):
    rows = [
        [1, None, None, None, None],
        [None] * 5,
        [None, None, None, None, 13],
        *[[None] * 5] * 2,
    ]
    expected = sum(tour[0] == "a5" and tour[12] == "e3" for tour in knights.tours("5x5"))
    file = tmp_path / "clues.txt"
    file.write_text("\n".join(" ".join(str(it or ".") for it in row) for row in rows))
    assert knights.count(clues=rows) == knights.count(clue_file=file) == expected > 0
    assert knights.count(clues=knights.puzzle("5x5", seed=1)) == 1
    assert knights.count("3x3", holes=["b2"], clues=[[1, None, None], *[[None] * 3] * 2]) == 2


def test_a_directed_graph_takes_its_own_vertices_as_conditions():
    graph = networkx.DiGraph(networkx.grid_2d_graph(3, 3))
    graph.remove_edge((0, 1), (0, 2))
    starts, via = [(0, 0), (1, 1)], [(2, 0), (0, 2)]
    expected = sum(tour[0] in starts and in_order(tour, via) for tour in knights.tours(graph))
    assert knights.count(graph, start=starts, via=via) == expected > 0


def test_a_piece_may_be_given_by_its_leaps():
    assert knights.count("3x4", piece=(1, 2)) == knights.count("3x4")
    assert knights.count("2x3", piece=[(0, 1), (1, 1)]) == knights.count("2x3", piece="king")


def test_the_graph_of_a_board_has_its_tours_and_its_degrees():
    moves, degrees = (
        knights.graph("3x4", forbid=["a1-b3"]),
        knights.degrees("3x4", forbid=["a1-b3"]),
    )
    assert knights.count(moves) == knights.count("3x4", forbid=["a1-b3"])
    graph = networkx.Graph(moves.edges)
    assert [graph.degree[name] for name in moves.nodes] == [*itertools.chain(*degrees.grid)]
    assert degrees.moves == len(moves.edges)


@pytest.mark.parametrize("mod", [None, 1_000_000_007])
def test_a_recurrence_gives_any_term(mod):
    rule = knights.recurrence(4, piece="wazir", closed=True, mod=mod)
    assert [rule.term(n) for n in range(1, 80)] == list(itertools.islice(rule.sequence(), 79))
    assert rule.term(300) == knights.count("4x300", piece="wazir", closed=True, mod=mod)


def test_help_explains_every_field():
    records = [it for it in vars(knights).values() if dataclasses.is_dataclass(it)]
    assert knights.Count in records
    for record in records:
        for field in dataclasses.fields(record):
            if field.name != "text" and not field.name.startswith("_"):
                assert f"\n    {field.name}: " in inspect.getdoc(record), (record, field.name)


def test_a_puzzle_takes_one_square_for_an_end():
    assert knights.puzzle("5x5", start="c3", seed=1).solution[0] == "c3"
    with pytest.raises(ValueError, match="one square"):
        knights.puzzle("5x5", start=["a1", "c3"])
