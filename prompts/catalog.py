"""The messages in `messages/*.toml`: a table per key, with `en`, `it` and `es`, and `en_one` etc. for one."""

import tomllib
from functools import cache
from importlib.resources import files
from string import Formatter
from typing import Literal, get_args

from babel import Locale

Language = Literal["en", "it", "es"]
LANGUAGES: tuple[Language, ...] = get_args(Language)


@cache
def locale_of(language: Language) -> Locale:
    """Spanish is that of Latin America, which has a decimal point."""
    return Locale.parse("es_419" if language == "es" else language)


@cache
def catalog() -> dict[str, dict[str, str]]:
    messages: dict[str, dict[str, str]] = {}
    for file in files("prompts").joinpath("messages").iterdir():
        subject = file.name.removesuffix(".toml")
        for name, wordings in tomllib.loads(file.read_text(encoding="utf-8")).items():
            messages[f"{subject}.{name}"] = wordings
    return messages


class _Writer(Formatter):
    """Writes numbers with a language's own decimal and thousands marks."""

    def __init__(self, language: Language) -> None:
        self.locale = locale_of(language)

    def format_field(self, value: object, format_spec: str) -> str:
        text = format(value, format_spec)
        if not isinstance(value, int | float):
            return text
        marks = self.locale.number_symbols["latn"]
        return text.translate({ord("."): marks["decimal"], ord(","): marks["group"]})


_WRITERS = {language: _Writer(language) for language in LANGUAGES}


def say(key: str, language: Language = "en", /, **values: object) -> str:
    """The message `subject.name`, filled in. A `count` picks the plural form, where the message has it."""
    wordings, writer, count = catalog()[key], _WRITERS[language], values.get("count")
    form = writer.locale.plural_form(count) if isinstance(count, int | float) else "other"
    return writer.format(wordings.get(f"{language}_{form}", wordings[language]), **values)
