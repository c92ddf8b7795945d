"""The messages in `messages/*.toml`: one table per key, with `en` and `it`, and `en_one`/`it_one` for one."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Literal

Language = Literal["en", "it"]


@cache
def catalog() -> dict[str, dict[str, str]]:
    messages: dict[str, dict[str, str]] = {}
    for file in files("prompts").joinpath("messages").iterdir():
        subject = file.name.removesuffix(".toml")
        for name, wordings in tomllib.loads(file.read_text(encoding="utf-8")).items():
            messages[f"{subject}.{name}"] = wordings
    return messages


def say(key: str, language: Language = "en", /, **values: object) -> str:
    """The message `subject.name`, filled in. A `count` of 1 picks the singular where there is one."""
    wordings = catalog()[key]
    singular = wordings.get(f"{language}_one") if values.get("count") == 1 else None
    return (singular or wordings[language]).format(**values)
