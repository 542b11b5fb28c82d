"""The examples of the manual, and the docstrings."""

import doctest
import inspect
import pathlib
import re

import knights

MANUAL = (pathlib.Path(__file__).parents[3] / "docs" / "python.md").read_text(encoding="utf-8")


def test_the_examples_print_what_they_show(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = re.sub(r"(?m)^```.*$", "", MANUAL) + "\n\n" + knights.__doc__
    examples = doctest.DocTestParser().get_doctest(text, {}, "python.md", "docs/python.md", 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert failed == 0
    assert tried > 20


def test_every_name_and_keyword_is_described():
    for name in knights.__all__:
        thing = getattr(knights, name)
        assert thing.__doc__ and not thing.__doc__.startswith(name + "(")
        assert f"`{name}" in MANUAL
        for keyword in inspect.signature(thing).parameters if inspect.isfunction(thing) else []:
            assert re.search(rf"\b{keyword}\b", MANUAL), keyword
