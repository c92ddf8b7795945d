import ast
import re
from string import Formatter

import pytest

from bot.runtime.server import _menu
from engine.language.words import language_of, spellings
from prompts.catalog import LANGUAGES, catalog, say
from tests.support.paths import ROOT


def fields(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


@pytest.mark.parametrize("subject", sorted({key.partition(".")[0] for key in catalog()}))
def test_every_message_is_in_every_language_with_the_same_values(subject):
    for key, wordings in catalog().items():
        if key.startswith(f"{subject}."):
            for language in LANGUAGES:
                assert fields(wordings["en"]) == fields(wordings[language]), (key, language)
                assert wordings["en"].count("|") == wordings[language].count("|"), (key, language)
                assert ("en_one" in wordings) == (f"{language}_one" in wordings), (key, language)
                assert fields(wordings.get(f"{language}_one", "")) <= fields(wordings["en"]), (key, language)


@pytest.mark.parametrize("subject", ["commands", "grid", "rounds", "bidding"])
def test_no_word_has_two_meanings(subject):
    keys = [key for key in catalog() if re.fullmatch(rf"{subject}\.(?!filler)\w+_words", key)]
    words = [word for key in keys for word in spellings(key)]
    assert {word for word in words if words.count(word) > 1} == set()


def test_telegram_takes_every_menu():
    assert set(_menu()) == set(LANGUAGES)
    for word, about in (each for commands in _menu().values() for each in commands):
        assert re.fullmatch(r"[a-z]{1,32}", word) and len(about) <= 256, word


def test_an_app_s_language_is_known_by_its_code():
    codes = ("es", "es-419", "es_MX.UTF-8", "it-IT", "pt-BR", "")
    assert [language_of(code) for code in codes] == ["es", "es", "es", "it", "en", "en"]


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
    assert "2.5" in say("report.float_of", "es", days=2.5)
    assert "10,000" in say("files.limit_tasks", "es", limit=10_000)
