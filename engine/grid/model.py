"""Briefs and grids as plain values. A draft is its briefs and edits; a grid is what they come to."""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal

Labels = dict[str, float]  # the objectives that a sentence states, by code, with their confidences
Wording = dict[str, str]  # by language
EditKind = Literal["exclude", "include", "label", "pin", "unpin", "merge", "drop", "restore", "add", "total"]


class _OrEnglish(Wording):
    """Gives English for a language that it lacks, without storing it."""

    def __missing__(self, language: str) -> str:
        if language == "en":
            raise KeyError(language)
        return self["en"]


@dataclass(frozen=True, slots=True)
class Criterion:
    code: str
    name: Wording
    description: Wording
    group: Wording

    def __post_init__(self) -> None:
        for part in ("name", "description", "group"):
            object.__setattr__(self, part, _OrEnglish(getattr(self, part)))


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    page: int | None = None
    section: int = 0  # a position in the brief's headings
    labels: Labels = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Source:
    name: str  # empty for a pasted paragraph
    sha256: str
    pages: int | None = None
    scanned_pages: tuple[int, ...] = ()  # pictures, which were not read
    model: str = ""
    trained: bool = True  # False where the objectives were known only by their descriptions


@dataclass(frozen=True, slots=True)
class Brief:
    source: Source
    headings: tuple[str, ...]  # the first is empty, for what comes before any heading
    sentences: tuple[Sentence, ...]  # repeats included, as one of their sections may be excluded
    criteria: tuple[Criterion, ...] = ()  # what it was scored against


@dataclass(frozen=True, slots=True)
class Edit:
    kind: EditKind
    codes: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()  # the keys of sections, or a sentence's text: both outlast renumbering
    amount: float = 0  # a percent, or the total of points
    name: str = ""
    reason: str = ""
    by: str = ""
    on: date | None = None

    @property
    def names_objectives(self) -> bool:
        return self.kind not in ("exclude", "include", "total")


@dataclass(frozen=True, slots=True)
class Draft:
    briefs: tuple[Brief, ...]  # a document, the paragraphs added to it, or both
    edits: tuple[Edit, ...] = ()


@dataclass(frozen=True, slots=True)
class Section:
    key: str
    handle: str  # what people type: the heading's own number, else S1, S2…
    title: str
    pasted: bool
    page: int | None
    sentences: int
    excluded: bool
    tenths: int  # its part of what the text gave, in tenths of a percent


@dataclass(frozen=True, slots=True)
class Evidence:
    number: int
    text: str
    page: int | None
    section: str  # a key
    labels: Labels
    predicted: Labels  # the model's, before any correction


@dataclass(frozen=True, slots=True)
class Row:
    criterion: Criterion
    parts: tuple[Criterion, ...]  # itself, or all that were merged into it
    stated: float  # the summed confidence
    tenths: int  # tenths of a percent, which sum to 1,000 over the rows
    points: int  # they sum to the grid's total
    pin: Edit | None

    @property
    def codes(self) -> list[str]:
        return [part.code for part in self.parts]


@dataclass(frozen=True, slots=True)
class Publication:
    version: int
    by: str
    on: date


@dataclass(frozen=True, slots=True)
class Grid:
    sources: tuple[Source, ...]
    criteria: tuple[Criterion, ...]  # dropped, merged and added ones too
    sections: tuple[Section, ...]
    evidence: tuple[Evidence, ...]  # the sentences that count, each once
    repeats: int
    rows: tuple[Row, ...]  # the heaviest first, down to those that weigh nothing
    total: int
    edits: tuple[Edit, ...]
    lapsed: int = 0  # edits that no longer apply, as something that they relied on was undone
    publication: Publication | None = None

    @property
    def weighted(self) -> list[Row]:
        return [row for row in self.rows if row.tenths or row.points]
