import ast
from string import Formatter

import pytest

from prompts.catalog import catalog, say
from tests.support.paths import ROOT


def fields(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


@pytest.mark.parametrize("subject", sorted({key.partition(".")[0] for key in catalog()}))
def test_every_message_is_in_both_languages_with_the_same_values(subject):
    for key, wordings in catalog().items():
        if key.startswith(f"{subject}."):
            assert fields(wordings["en"]) == fields(wordings["it"]), key
            assert ("en_one" in wordings) == ("it_one" in wordings), key


def test_every_message_that_the_code_names_exists():
    for file in (path for package in ("bot", "engine") for path in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.Constant):
                name = getattr(node.func, "attr", getattr(node.func, "id", ""))
                if name in ("say", "reply", "Refusal"):
                    assert node.args[0].value in catalog(), (file, node.args[0].value)


def test_numbers_take_the_language_s_marks_and_text_keeps_its_own():
    assert "2,5" in say("report.float_of", "it", days=2.5)
    assert "2.5" in say("report.float_of", "en", days=2.5)
    assert "2.5" in say("report.float_of", "it", days="2.5")
    assert "10.000" in say("files.limit_tasks", "it", limit=10_000)
