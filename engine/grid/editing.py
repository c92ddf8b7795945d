"""Applies the client's edits to a draft, in order, and works out the grid."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

from engine.grid.buildings import about_a_school
from engine.grid.criteria import READY, built_in, for_any_building, in_every_language, ready_set, worded
from engine.grid.model import Brief, Criterion, Draft, Edit, Evidence, Grid, Labels, Row, Section, Sentence
from engine.grid.points import share_out
from engine.grid.reading.sentences import identity
from engine.grid.weights import TENTHS, apportion, gains, percents, summed
from engine.refusal import Refusal

MAX_TOTAL, MAX_ADDED, MAX_EMPHASIS = 100, 20, 10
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
    emphases: dict[str, float] = field(default_factory=dict)
    adopted: Labels = field(default_factory=dict)  # the committee's weights, which replace the text's

    def evidence(self) -> list[Evidence]:
        first: dict[str, Evidence] = {}
        for number, placed in enumerate(self.sentences, 1):
            if placed.section not in self.excluded and placed.identity not in first:
                first[placed.identity] = self._evidence(number, placed)
        return list(first.values())

    def _evidence(self, number: int, placed: _Placed) -> Evidence:
        said, emphasis = placed.sentence, self.emphases.get(placed.identity, placed.sentence.emphasis)
        found = Evidence(
            number,
            said.text,
            said.page,
            placed.section,
            said.labels,
            said.labels,
            said.stance,
            emphasis,
            said.doubt,
            said.near,
        )
        if (labels := self.corrected.get(placed.identity)) is None:
            return found
        # A person's word ends the doubt. "None" says that it does not count, and not what it is.
        stance = "aim" if labels else None if said.stance == "aim" else said.stance
        return replace(found, labels=labels, stance=stance, doubt={})

    def stated(self) -> Labels:
        sums = gains(self.evidence())
        return {code: sum(sums.get(part, 0) for part in parts) for code, parts in self.rows.items()}

    def weights(self) -> dict[str, float]:
        """Pinned weights stand, and the others share the rest in proportion."""
        stated = self.stated()
        if self.adopted:
            stated = {
                code: sum(self.adopted.get(part, 0) for part in parts) for code, parts in self.rows.items()
            }
        free = percents({code: part for code, part in stated.items() if code not in self.pins})
        rest = 100 - sum(pin.amount for pin in self.pins.values())
        if rest < -_SLACK:
            raise Refusal("grid.pins_over")
        if rest > _SLACK and not any(free.values()):
            raise Refusal("grid.nothing_left")
        return {c: self.pins[c].amount if c in self.pins else free[c] * max(rest, 0) / 100 for c in stated}


def settle(draft: Draft, new: Edit | None = None) -> Grid:
    """The grid. A `new` edit that cannot apply is refused; an earlier one that no longer can has lapsed."""
    listed, cautions = _listed(draft)
    criteria = {criterion.code: criterion for criterion in listed}
    sentences = [
        _Placed(sentence, section_key(brief, sentence.section), identity(sentence.text))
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
    evidence, (rows, remainder) = state.evidence(), _rows(state)
    return Grid(
        sources=tuple(brief.source for brief in draft.briefs),
        criteria=tuple(state.criteria.values()),
        sections=_sections(draft, state, evidence),
        evidence=tuple(evidence),
        repeats=sum(each.section not in state.excluded for each in sentences) - len(evidence),
        rows=rows,
        total=state.total,
        edits=tuple(applied),
        lapsed=len(draft.edits) + bool(new) - len(applied),
        remainder=remainder,
        cautions=cautions,
    )


def _listed(draft: Draft) -> tuple[tuple[Criterion, ...], tuple[str, ...]]:
    """The objectives as they are to be printed, and what a reader must be told of them."""
    first = draft.briefs[0]
    if first.source.name and first.criteria == built_in() and not about_a_school(first.sentences):
        return for_any_building(first.criteria), ("not_a_school",)
    return first.criteria, ("model_written",) if first.criteria in map(ready_set, READY) else ()


def section_key(brief: Brief, position: int) -> str:
    return f"{brief.source.sha256[:16]}/{position}"


def title_of(heading: str) -> str:
    return own[2] if (own := _OWN_NUMBER.fullmatch(heading)) else heading


def _apply(state: _State, edit: Edit) -> _State:
    needed = state.criteria if edit.kind in ("label", "restore", "adopt") else state.rows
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
        case "agree":
            agreed = zip(map(identity, edit.targets), edit.labels, strict=True)
            return replace(
                state, corrected=state.corrected | {key: dict.fromkeys(codes, 1.0) for key, codes in agreed}
            )
        case "emphasis":
            if not 0 < edit.amount <= MAX_EMPHASIS:
                raise Refusal("grid.how_emphasis")
            return replace(state, emphases=state.emphases | {identity(edit.targets[0]): edit.amount})
        case "adopt":
            return _adopt(state, edit)
        case "rename" | "describe" | "group":
            return _reword(state, edit)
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


def _adopt(state: _State, edit: Edit) -> _State:
    """They overrule earlier pins. Added criteria, which the committee did not weigh, keep their weights."""
    weights, adopted = state.weights(), dict(zip(edit.codes, edit.amounts, strict=True))
    pins = {
        code: state.pins.get(code) or replace(edit, kind="pin", codes=(code,), amount=weights[code])
        for code, parts in state.rows.items()
        if not adopted.keys() & set(parts)
    }
    return replace(state, adopted=adopted, pins=pins)


def _reword(state: _State, edit: Edit) -> _State:
    part = {"rename": "name", "describe": "description", "group": "group"}[edit.kind]
    words: dict[str, Any] = {part: in_every_language(edit.name)}
    return replace(
        state, criteria=state.criteria | {code: replace(state.criteria[code], **words) for code in edit.codes}
    )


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
    # One that takes in sentences is weighed by them, unless the committee's weights have replaced the text's.
    if edit.targets and state.adopted:
        raise Refusal("grid.how_add")
    return replace(
        state,
        criteria=state.criteria | {code: added},
        rows=state.rows | {code: (code,)},
        corrected=state.corrected | {identity(text): {code: 1.0} for text in edit.targets},
        pins=state.pins if edit.targets else state.pins | {code: edit},
        added=state.added + 1,
    )


def free_code(draft: Draft) -> str:
    """For a criterion that the client adds."""
    taken = {code for edit in draft.edits for code in edit.codes}
    taken |= {criterion.code for brief in draft.briefs for criterion in brief.criteria}
    return next(code for n in range(1, len(taken) + 2) if (code := f"X.{n}") not in taken)


def _rows(state: _State) -> tuple[tuple[Row, ...], str]:
    """With the criterion that takes the remainder of the points."""
    stated = state.stated()
    weights = state.weights() if state.pins or state.adopted or any(stated.values()) else stated
    shares = share_out(weights, state.pins, state.total)
    rows = tuple(
        Row(
            state.criteria[code],
            tuple(state.criteria[part] for part in state.rows[code]),
            stated[code],
            shares.tenths[code],
            shares.points[code],
            state.pins.get(code),
        )
        for code in sorted(weights, key=lambda code: -weights[code])
    )
    return rows, shares.remainder


def _sections(draft: Draft, state: _State, evidence: list[Evidence]) -> tuple[Section, ...]:
    sizes = Counter(placed.section for placed in state.sentences)
    pages = {placed.section: placed.sentence.page for placed in reversed(state.sentences)}
    counted = {part for parts in state.rows.values() for part in parts}
    given = summed(
        {each.section: each.emphasis * sum(sure for code, sure in each.labels.items() if code in counted)}
        for each in evidence
    )
    tenths = apportion(given, TENTHS)
    headed = {
        key: (heading, _OWN_NUMBER.fullmatch(heading), not brief.source.name)
        for brief in draft.briefs
        for position, heading in enumerate(brief.headings)
        if (key := section_key(brief, position)) in sizes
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
