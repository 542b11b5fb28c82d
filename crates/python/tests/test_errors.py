"""Refusals and bad input."""

import contextlib
import inspect
import math
import warnings

import networkx
import pytest

import knights


def test_a_refusal_carries_its_numbers_and_names_keywords():
    with pytest.raises(knights.TooLarge, match="memory= sets") as refused:
        knights.count("6x6", closed=True, engine="frontier", memory="1MiB", max_hours=math.inf)
    error = refused.value
    assert (error.cause, error.limit) == ("memory", 1 << 20)
    assert error.needed > error.limit
    assert "--" not in str(error)
    assert knights.predict("6x6", max_hours=1e-12).refusal.cause == "time"
    assert knights.predict("6x6").refusal is None


@pytest.mark.parametrize(
    "ask",
    [
        lambda: knights.find("8x8", magic=True, start="a1", end="c2", time_limit=1e-9),
        lambda: knights.exists("8x8", magic=True, start="a1", end="c2", time_limit=1e-9),
        lambda: knights.find("8x8", method="warnsdorff", start="a1", end="h1"),
        lambda: knights.solve([[None] * 8] * 8, limit=10**9, time_limit=1e-9),
        lambda: list(knights.tours("8x8", time_limit=1e-9)),
    ],
)
def test_unknown_is_never_no(ask):
    with pytest.raises(knights.Unknown):
        ask()


@pytest.mark.parametrize(
    ("ask", "kind", "words"),
    [
        (lambda: knights.count("5y5"), ValueError, "not a board size"),
        (lambda: knights.count(5.5), TypeError, "not 5.5"),
        (lambda: knights.count("5x5", start="z9"), ValueError, "start: "),
        (lambda: knights.count("5x5", clsoed=True), TypeError, "clsoed"),
        (lambda: knights.count("5x5", closed="no"), TypeError, "closed: .*, not 'no'"),
        (lambda: knights.count("5x5", closed=True, open=True), ValueError, "both"),
        (lambda: knights.count("5x5", engine="fast"), ValueError, '"frontier"'),
        (lambda: knights.count("5x5", mod=-1), ValueError, "mod: .*, not -1"),
        (lambda: knights.count("5x5", piece=(1, 2, 3)), ValueError, r"not \(1, 2, 3\)"),
        (lambda: knights.count("5x5", start=[]), ValueError, "at least one"),
        (lambda: knights.count("5x5", memory="lots"), ValueError, "not 'lots'"),
        (lambda: knights.count([]), ValueError, "no vertices"),
        (lambda: knights.count([(1, 2, 3)]), ValueError, "pair"),
        (lambda: knights.count([(1, 2)], start=3), ValueError, "start: 3 is no vertex"),
        (lambda: knights.count([(1, 2)], piece="king"), ValueError, "only for boards"),
        (lambda: knights.count(networkx.DiGraph([(1, 2)]), arcs=False), ValueError, "directed"),
        (lambda: knights.count("5x5", arcs=True), ValueError, "only for graphs"),
        (lambda: knights.table(rows=3), ValueError, "columns"),
        (lambda: knights.table(rows=3, columns=range(1, 10**18)), ValueError, "at most"),
        (lambda: knights.table(rows=10**9, cells=range(1, 99)), ValueError, "at most"),
        (lambda: knights.tours("0x3"), ValueError, "not a board size"),
        (lambda: knights.verify("hello"), ValueError, "no tour found"),
        (lambda: knights.verify([[1, 2], [3, 4], [5]]), ValueError, "line 3"),
        (lambda: knights.swap("W?B"), ValueError, "line 1"),
        (lambda: knights.find("5x5").picture("gif"), ValueError, "svg, png or pdf"),
    ],
)
def test_bad_input_names_its_cause(ask, kind, words):
    with pytest.raises(kind, match=words):
        ask()


ODD = [0, -1, 2**64, 0.5, math.nan, "", "\ud800", "a1", [], [[]], ["a1", "a1"], [0], True, object()]
CALLS = [
    (knights.count, {"board": "3x4"}),
    (knights.count, {"board": [(0, 1), (1, 2)]}),
    (knights.predict, {"board": "3x4"}),
    (knights.table, {"rows": 3, "columns": [3, 4]}),
    (knights.recurrence, {"rows": 1}),
    (knights.sample, {"board": "3x4"}),
    (knights.tours, {"board": "3x4"}),
    (knights.estimate, {"board": "3x4", "samples": 100}),
    (knights.find, {"board": "3x4"}),
    (knights.exists, {"board": [(0, 1)]}),
    (knights.verify, {"tour": "a1 c2", "board": "3x4"}),
    (knights.puzzle, {"board": "3x4"}),
    (knights.solve, {"clues": [[1, None, None, None], [None] * 4, [None] * 4]}),
    (knights.swap, {}),
    (knights.graph, {"board": "3x4"}),
    (knights.degrees, {"board": "3x4"}),
]


@pytest.mark.parametrize(("function", "sound"), CALLS)
def test_no_argument_causes_a_panic(function, sound, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    warnings.simplefilter("ignore", knights.InputWarning)
    assert function(**sound) is not None
    for name in inspect.signature(function).parameters:
        for value in ODD:
            with contextlib.suppress(ValueError, TypeError, OSError, knights.Unsettled):
                result = function(**{**sound, name: value})
                repr(list(result) if inspect.isgenerator(result) else result)
    assert capfd.readouterr().err == ""
