"""Reads the lexicon's files. docs/matching.md describes their format."""

import re
from configparser import ConfigParser
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

Wordings = tuple[str, ...]
FOLDER = files("engine.lexicon")
PAPERWORK_ACTIONS = ("submit", "approve", "procure", "deliver")


@dataclass(frozen=True, eq=False)
class Package:
    """One activity of a detailed schedule. In a sequence's step, `{}` stands for the object."""

    title: str
    subject: str  # the file, or the sequence's family
    action: str
    names: Wordings  # the planner's
    steps: Wordings  # in the order of the work
    wordings: Wordings  # the field's, in English
    foreign_wordings: Wordings
    foreign_names: Wordings = ()
    whole: Wordings = ()  # those of the wordings that name all of it
    trade: str = ""
    per: str = "site"
    umbrellas: Wordings = ()  # WBS headings above it
    lumps: Wordings = ()  # coarser activities that include it, nearest first


@dataclass(frozen=True, eq=False)
class Sequence:
    """The steps that a detailed schedule repeats for each object of a family."""

    family: str
    objects: tuple[Wordings, ...]  # synonyms: the planner's first, Spanish and Italian last
    steps: tuple[Package, ...]


def sections(file: Traversable) -> dict[str, dict[str, Wordings]]:
    parser = ConfigParser(interpolation=None, delimiters=("=",))
    parser.read_string(file.read_text(encoding="utf-8"))
    return {
        title: {
            key: tuple(filter(None, map(str.strip, line.split(";")))) for key, line in parser[title].items()
        }
        for title in parser.sections()
    }


def _package(title: str, subject: str, lists: dict[str, Wordings], names: Wordings) -> Package:
    def joined(*keys: str) -> Wordings:
        return tuple(wording for key in keys for wording in lists.get(key, ()))

    return Package(
        title=title,
        subject=subject,
        action=lists["action"][0],
        names=names,
        steps=lists["steps"],
        wordings=joined("whole", "field", "steps"),
        foreign_wordings=joined("es", "it"),
        foreign_names=joined("names_es", "names_it"),
        whole=joined("whole"),
        trade=lists.get("trade", ("",))[0],
        per=lists.get("per", ("site",))[0],
        umbrellas=joined("umbrellas"),
        lumps=joined("lumps"),
    )


@cache
def packages() -> tuple[Package, ...]:
    return tuple(
        _package(title, file.name.removesuffix(".ini"), lists, (title, *lists["names"]))
        for file in sorted(FOLDER.joinpath("packages").iterdir(), key=lambda file: file.name)
        for title, lists in sections(file).items()
    )


@cache
def sequences() -> tuple[Sequence, ...]:
    listed = sections(FOLDER / "sequences.ini")
    return tuple(
        Sequence(
            family,
            tuple(tuple(map(str.strip, synonyms.split(" / "))) for synonyms in lists["objects"]),
            tuple(
                _package(title, family, step, step["names"])
                for title, step in listed.items()
                if title.startswith(f"{family}:")
            ),
        )
        for family, lists in listed.items()
        if "objects" in lists
    )


@cache
def glossary() -> dict[str, dict[str, Wordings]]:
    """`abbreviations`, `terms`, `places` and `crews`, each from a word to its equivalents."""
    return sections(FOLDER / "glossary.ini")


@cache
def frames() -> dict[str, Wordings]:
    """Each kind of structure, and the work that gives it away."""
    return sections(FOLDER / "frames.ini")["frames"]


@cache
def site_chat() -> dict[str, dict[str, Wordings]]:
    """`frames`, `outside` and `chatter` by language, and `milestones`."""
    return sections(FOLDER / "chat.ini")


def fill(template: str, thing: str) -> str:
    """A sequence's wording with its object, or without the words that would lead up to one."""
    if not thing:
        template = re.sub(r"(?:\b(?:for|of|to|at|on|in|the|from|around|under) )*\{\}", "", template)
    return " ".join(template.replace("{}", thing).split()).strip(" -:,")
