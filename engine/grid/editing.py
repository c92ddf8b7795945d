"""Applies the client's edits to a draft, in order, and works out the grid."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import reduce

from engine.grid.criteria import in_every_language, worded
from engine.grid.model import Criterion, Draft, Edit, Evidence, Grid, Labels, Row, Section, Sentence
from engine.grid.reading.sentences import identity
from engine.grid.weights import TENTHS, apportion, percents, summed
from engine.refusal import Refusal

MAX_TOTAL, MAX_ADDED = 100, 20
_OWN_NUMBER = re.compile(r"(\d{1,2}(?:\.\d{1,2})*)[.)]?\s+(.+)")
_SLACK = 1e-6


@dataclass(frozen=True)
class _Placed:
    sentence: Sentence
    section: str
    identity: str


@dataclass(frozen=True)
class _State:
    sentences: list[_Placed]
    criteria: dict[str, Criterion]
    rows: dict[str, tuple[str, ...]]  # each with the codes that it stands for
    added: int = 0
    excluded: frozenset[str] = frozenset()
    corrected: dict[str, Labels] = field(default_factory=dict)
    pins: dict[str, Edit] = field(default_factory=dict)
    total: int = MAX_TOTAL

    def evidence(self) -> list[Evidence]:
        first: dict[str, Evidence] = {}
        for number, placed in enumerate(self.sentences, 1):
            if placed.section not in self.excluded and placed.identity not in first:
                said = placed.sentence
                labels = self.corrected.get(placed.identity, said.labels)
                first[placed.identity] = Evidence(
                    number, said.text, said.page, placed.section, labels, said.labels
                )
        return list(first.values())

    def stated(self) -> Labels:
        sums = summed(each.labels for each in self.evidence())
        return {code: sum(sums.get(part, 0) for part in parts) for code, parts in self.rows.items()}

    def weights(self) -> dict[str, float]:
        """Pinned weights stand, and the others share the rest in proportion."""
        stated = self.stated()
        free = percents({code: part for code, part in stated.items() if code not in self.pins})
        rest = 100 - sum(pin.amount for pin in self.pins.values())
        if rest < -_SLACK:
            raise Refusal("grid.pins_over")
        if rest > _SLACK and not any(free.values()):
            raise Refusal("grid.nothing_left")
        return {c: self.pins[c].amount if c in self.pins else free[c] * max(rest, 0) / 100 for c in stated}


def settle(draft: Draft, new: Edit | None = None) -> Grid:
    """The grid. A `new` edit that cannot apply is refused; an earlier one that no longer can has lapsed."""
    criteria = {criterion.code: criterion for brief in draft.briefs for criterion in brief.criteria}
    sentences = [
        _Placed(sentence, f"{brief.source.sha256[:16]}/{sentence.section}", identity(sentence.text))
        for brief in draft.briefs
        for sentence in brief.sentences
    ]
    state, applied = _State(sentences, criteria, {code: (code,) for code in criteria}), []
    for edit in (*draft.edits, *filter(None, [new])):
        try:
            edited = _apply(state, edit)
            edited.weights()
        except Refusal:
            if edit is new:
                raise
        else:
            state = edited
            applied.append(edit)
    evidence = state.evidence()
    return Grid(
        sources=tuple(brief.source for brief in draft.briefs),
        criteria=tuple(state.criteria.values()),
        sections=_sections(draft, state, evidence),
        evidence=tuple(evidence),
        repeats=sum(each.section not in state.excluded for each in sentences) - len(evidence),
        rows=_rows(state),
        total=state.total,
        edits=tuple(applied),
        lapsed=len(draft.edits) + bool(new) - len(applied),
    )


def _apply(state: _State, edit: Edit) -> _State:
    needed = state.criteria if edit.kind in ("label", "restore") else state.rows
    if edit.kind != "add" and (missing := [code for code in edit.codes if code not in needed]):
        raise Refusal("grid.not_a_row", code=missing[0])
    other_pins = {code: pin for code, pin in state.pins.items() if code not in edit.codes}
    other_rows = {code: parts for code, parts in state.rows.items() if code not in edit.codes}
    match edit.kind:
        case "exclude":
            return replace(state, excluded=state.excluded | set(edit.targets))
        case "include":
            return replace(state, excluded=state.excluded - set(edit.targets))
        case "label":  # a person's label is certain
            certain = {identity(edit.targets[0]): dict.fromkeys(edit.codes, 1.0)}
            return replace(state, corrected=state.corrected | certain)
        case "pin":
            if not edit.reason:
                raise Refusal("grid.how_pin")
            return replace(state, pins=state.pins | {edit.codes[0]: edit})
        case "unpin":
            if not state.pins.keys() >= set(edit.codes):
                raise Refusal("grid.not_pinned")
            return replace(state, pins=other_pins)
        case "drop":
            return replace(state, rows=other_rows, pins=other_pins)
        case "merge":
            return _merge(state, edit)
        case "restore":
            return reduce(_restore, edit.codes, state)
        case "add":
            return _add(state, edit)
        case "total":
            if not 1 <= edit.amount <= MAX_TOTAL or edit.amount % 1:
                raise Refusal("grid.how_total")
            return replace(state, total=int(edit.amount))


def _merge(state: _State, edit: Edit) -> _State:
    if len(set(edit.codes)) < 2:
        raise Refusal("grid.how_merge")
    if pinned := [code for code in edit.codes if code in state.pins]:
        raise Refusal("grid.unpin_first", code=pinned[0])
    parts = tuple(part for code in dict.fromkeys(edit.codes) for part in state.rows[code])
    members = [state.criteria[part] for part in parts]
    languages = members[0].name
    merged = Criterion(
        "+".join(parts),
        {each: edit.name or " + ".join(member.name[each] for member in members) for each in languages},
        {each: " ".join(member.description[each] for member in members) for each in languages},
        {each: " + ".join(dict.fromkeys(member.group[each] for member in members)) for each in languages},
    )
    rows = {code: each for code, each in state.rows.items() if code not in edit.codes}
    return replace(state, criteria=state.criteria | {merged.code: merged}, rows=rows | {merged.code: parts})


def _restore(state: _State, code: str) -> _State:
    """Brings back what was dropped, or parts what was merged."""
    parts = state.rows.get(code, (code,))
    if any(code in merged and row != code for row, merged in state.rows.items()):
        raise Refusal("grid.already_there", code=code)
    if code in state.rows and len(parts) == 1:
        raise Refusal("grid.already_there", code=code)
    if code in state.pins:
        raise Refusal("grid.unpin_first", code=code)
    rows = {row: each for row, each in state.rows.items() if row != code}
    return replace(state, rows=rows | {part: (part,) for part in parts})


def _add(state: _State, edit: Edit) -> _State:
    if state.added >= MAX_ADDED:
        raise Refusal("grid.too_many_added", limit=MAX_ADDED)
    code = edit.codes[0]
    added = Criterion(
        code, in_every_language(edit.name), in_every_language(edit.reason), worded("grid.added")
    )
    return replace(
        state,
        criteria=state.criteria | {code: added},
        rows=state.rows | {code: (code,)},
        pins=state.pins | {code: edit},
        added=state.added + 1,
    )


def free_code(draft: Draft) -> str:
    """For a criterion that the client adds."""
    taken = {code for edit in draft.edits for code in edit.codes}
    taken |= {criterion.code for brief in draft.briefs for criterion in brief.criteria}
    return next(code for n in range(1, len(taken) + 2) if (code := f"X.{n}") not in taken)


def _rows(state: _State) -> tuple[Row, ...]:
    stated = state.stated()
    weights = state.weights() if state.pins or any(stated.values()) else stated
    tenths, points = apportion(weights, TENTHS), apportion(weights, state.total)
    return tuple(
        Row(
            state.criteria[code],
            tuple(state.criteria[part] for part in state.rows[code]),
            stated[code],
            tenths[code],
            points[code],
            state.pins.get(code),
        )
        for code in sorted(weights, key=lambda code: -weights[code])
    )


def _sections(draft: Draft, state: _State, evidence: list[Evidence]) -> tuple[Section, ...]:
    sizes = Counter(placed.section for placed in state.sentences)
    pages = {placed.section: placed.sentence.page for placed in reversed(state.sentences)}
    counted = {part for parts in state.rows.values() for part in parts}
    given = summed(
        {each.section: sum(sure for code, sure in each.labels.items() if code in counted)}
        for each in evidence
    )
    tenths = apportion(given, TENTHS)
    headed = {
        key: (heading, _OWN_NUMBER.fullmatch(heading), not brief.source.name)
        for brief in draft.briefs
        for position, heading in enumerate(brief.headings)
        if (key := f"{brief.source.sha256[:16]}/{position}") in sizes
    }
    uses = Counter(own[1] for _, own, _ in headed.values() if own)
    sections = []
    for position, (key, (heading, own, pasted)) in enumerate(headed.items(), 1):
        handle, title = own.groups() if own and uses[own[1]] == 1 else (f"S{position}", heading)
        excluded = key in state.excluded
        sections.append(
            Section(key, handle, title, pasted, pages[key], sizes[key], excluded, tenths.get(key, 0))
        )
    return tuple(sections)
