"""Briefs and grids as plain values. A draft is its briefs and edits; a grid is what they come to."""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal, get_args

Labels = dict[str, float]  # the objectives that a sentence states, by code, with their confidences
Wording = dict[str, str]  # by language
EditKind = Literal[
    "exclude",
    "include",
    "label",
    "emphasis",
    "agree",
    "adopt",
    "pin",
    "unpin",
    "merge",
    "drop",
    "restore",
    "add",
    "rename",
    "describe",
    "group",
    "total",
]
Stance = Literal["aim", "excluded", "existing", "paperwork"]
STANCES: tuple[Stance, ...] = get_args(Stance)
EMPHASES = {"plain": 1.0, "first": 3.0, "optional": 0.5}  # what each multiplies a sentence's confidences by
Topic = Literal[
    "weight",
    "why",
    "meaning",
    "top",
    "least",
    "groups",
    "method",
    "grid",
    "changes",
    "outside",
    "sources",
    "other",
    "site",
]
TOPICS: tuple[Topic, ...] = get_args(Topic)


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
    stance: Stance | None = None  # none until it is judged
    emphasis: float = 1.0
    doubt: Labels = field(default_factory=dict)  # the labels at stake, where the scorer is unsure
    near: str = ""  # for an aim outside the objectives: the ready objective that would take it in

    @property
    def is_outside(self) -> bool:
        return self.stance == "aim" and not self.labels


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
    carried: tuple["Edit", ...] = ()  # from the brief that it revises


@dataclass(frozen=True, slots=True)
class Edit:
    kind: EditKind
    codes: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()  # the keys of sections, or a sentence's text: both outlast renumbering
    amount: float = 0  # a percent, an emphasis, or the total of points
    name: str = ""
    reason: str = ""
    by: str = ""
    on: date | None = None
    labels: tuple[tuple[str, ...], ...] = ()  # what the committee agreed of each of the targets
    amounts: tuple[float, ...] = ()  # the committee's weight for each of the codes

    @property
    def names_objectives(self) -> bool:
        return self.kind not in ("exclude", "include", "emphasis", "total")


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
    stance: Stance | None = None
    emphasis: float = 1.0
    doubt: Labels = field(default_factory=dict)
    near: str = ""


@dataclass(frozen=True, slots=True)
class Row:
    criterion: Criterion
    parts: tuple[Criterion, ...]  # itself, or all that were merged into it
    stated: float  # the summed confidence
    tenths: int  # tenths of a percent, which sum to 1,000 over the rows
    points: float  # they sum to the grid's total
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
    remainder: str = ""  # the criterion that takes what rounding the points leaves over
    cautions: tuple[str, ...] = ()  # keys of messages in `grid`

    @property
    def weighted(self) -> list[Row]:
        return [row for row in self.rows if row.tenths or row.points]

    def is_as(self, other: "Grid") -> bool:
        """Whether it comes from the same briefs, scorer and edits."""
        return (self.sources, self.edits) == (other.sources, other.edits)
