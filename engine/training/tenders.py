"""Reads the model-written briefs and committee questions in `data`."""

import re
from dataclasses import dataclass, field
from zlib import crc32

from engine.grid.examples import Example
from engine.training.written import data_files

_SUBJECT = re.compile(r"\[([^|\]]*)\|([^\]]*)\]")


@dataclass(frozen=True)
class Tender:
    name: str
    objectives: dict[str, str] = field(default_factory=dict)  # described, by code; none for a school
    examples: list[Example] = field(default_factory=list)

    @property
    def is_held_aside(self) -> bool:
        """One in eight of those with their own objectives calibrates the match with a description."""
        return bool(self.objectives) and crc32(self.name.encode()) % 8 == 0


@dataclass(frozen=True)
class Question:
    topic: str
    text: str
    frame: str  # its words outside the subjects
    subjects: tuple[Example, ...]  # labelled with the school objectives


def _example(line: str, title: str) -> Example:
    marks, _, text = line.partition("|")
    stance, *rest = marks.split()
    emphasis = next((each for each in rest if each in ("first", "optional")), "plain")
    return Example(text.strip(), frozenset(rest) - {emphasis}, stance, emphasis, title)


def tenders() -> list[Tender]:
    found, title = list[Tender](), ""
    for file in data_files("briefs", ".txt"):
        for line in filter(str.strip, file.read_text(encoding="utf-8").splitlines()):
            if line.startswith("@"):
                found.append(Tender(line[1:].strip()))
                title = ""
            elif line.startswith("="):
                code, *words = map(str.strip, line[1:].split("|"))
                found[-1].objectives[code] = ". ".join(words)
            elif line.startswith("#"):
                title = line[1:].strip()
            else:
                found[-1].examples.append(_example(line, title))
    return found


def _question(line: str) -> Question:
    topic, _, marked = map(str.strip, line.partition("|"))
    subjects = (Example(words, frozenset(codes.split()) - {"-"}) for codes, words in _SUBJECT.findall(marked))
    return Question(topic, _SUBJECT.sub(r"\2", marked), _SUBJECT.sub(" ", marked), tuple(subjects))


def questions() -> list[Question]:
    files = data_files("committee", ".txt")
    return [
        _question(line) for file in files for line in file.read_text(encoding="utf-8").splitlines() if line
    ]
