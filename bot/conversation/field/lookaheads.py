"""A whole look-ahead: one summary, a tap for the sure links, and a walk or a workbook for the rest."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Literal

from bot.conversation.display import short, title, warning_lines
from bot.conversation.field import constraints, effects, reports, review
from bot.conversation.outcome import Job, Later, Outcome
from bot.conversation.payloads import Undoable
from bot.conversation.replies import Ask, Option, Reply
from bot.conversation.turn import Turn
from engine.language import vocabulary
from engine.language.constraints import cause_key
from engine.language.model import Report
from engine.language.rows import read_row
from engine.language.words import plain
from engine.matching.model import Match, Query, queries_of
from engine.plans.model import Lookahead, PlannedTask, ids_listed
from engine.refusal import Refusal
from storage.questions import Question
from storage.tasks import Task, identity
from storage.uploads import Upload

_EXAMPLES = 3
_LAPSE = timedelta(21)


Proposed = list[tuple[int, list[str], int | None]]  # a task, its keys, and the change that last linked it


class Summary(Undoable):
    kind = "sheet"
    accept: Proposed
    outside: Proposed


@dataclass(frozen=True)
class _Row:
    planned: PlannedTask
    query: Query
    report: Report
    occurrence: int

    @property
    def text(self) -> str:
        return self.report.task

    @property
    def identity(self) -> str:
        return identity(self.text, self.planned.context, self.occurrence, self.query.cited)


def _rows(turn: Turn, plan: Lookahead, queries: Sequence[Query]) -> list[_Row]:
    """A text that repeats within a section is another task; one that recurs in another week is the same."""
    seen, rows = Counter[tuple[object, str]](), []
    for planned, query in zip(plan.tasks, queries, strict=True):
        report = read_row(planned, turn.today)
        repeat = (planned.sheet, planned.week), identity(report.task, planned.context, cited=query.cited)
        seen[repeat] += 1
        rows.append(_Row(planned, query, report, seen[repeat]))
    return rows


def _known(turn: Turn, rows: Sequence[_Row]) -> dict[str, Task]:
    """By identity. A row that cites an id is also known as a task of its words linked to that activity."""
    settled = [task for task in turn.store.tasks.decided(turn.project.id) if review.is_settled(turn, task)]
    by_identity = {task.identity: task for task in settled}
    by_link, by_words = defaultdict(list), defaultdict(list)
    for task in sorted(settled, key=lambda task: task.occurrence):
        for key in task.decision.keys if task.decision and not task.cited else ():
            by_link[identity(task.text, task.context), key].append(task)
        if task.cited:
            by_words[identity(task.text, task.context, task.occurrence)].append(task)
    known = {}
    for row in rows:
        found = [by_identity[row.identity]] if row.identity in by_identity else []
        if cited := turn.opened.by_id.get(row.query.cited.casefold()):
            found += by_link[identity(row.text, row.planned.context), cited.key][row.occurrence - 1 :]
        elif len(by_words[row.identity]) == 1:  # the sheet has dropped its column of ids
            found += by_words[row.identity]
        if found:
            known[row.identity] = found[0]
    return known


def _with_constraints(turn: Turn, rows: Sequence[_Row], known: Mapping[str, Task]) -> list[_Row]:
    """A row's constraint opens one, unless the field has. One that a sheet opened ends with its cell."""
    held = constraints.held_up(turn)
    said = {cause_key(each.cause) for each in held if not each.mention.row}
    opened = {each.task.id: each.cause for each in held if each.mention.row}

    def changed(row: _Row) -> _Row:
        cell, before = (
            row.planned.constraint,
            opened.get(known[row.identity].id, "") if row.identity in known else "",
        )
        # A draft prints who owes it, and by when, in brackets.
        cause = (
            re.sub(r"\s*\([^()]*\)", "", cell)
            if re.search(r"[^\W\d]{3}", cell) and plain(cell) not in vocabulary.kind("no_constraint")
            else ""
        )
        is_known = any(key and key <= cause_key(cause) for key in said)
        facts = replace(
            row.report.facts, blocked="" if is_known else cause, lifts=before if before != cause else ""
        )
        return replace(row, report=replace(row.report, facts=facts))

    return list(map(changed, rows))


def _lapsed(turn: Turn, rows: Sequence[_Row], known: dict[str, Task]) -> dict[str, Task]:
    """Vague rows with progress that follow no recent sheet: "Pour slab" may be the next slab."""
    mentions, lapsed = turn.store.progress.mentions(turn.project.id, [task.id for task in known.values()]), {}
    for row in rows:
        task, facts = known.get(row.identity), row.report.facts
        if task and facts.is_progress and not row.query.cited and (earlier := mentions[task.id]):
            last = earlier[-1].day
            again = task.percent == 100 and facts.percent != 100 and row.report.day >= last
            if (again or row.report.day - last > _LAPSE) and reports.is_vague(turn, task):
                lapsed[row.identity] = task
    return lapsed


def _cites_unknown(row: _Row, by_id: Container[str]) -> bool:
    return any(each not in by_id and re.search(r"\d", each) for each in ids_listed(row.query.cited, by_id))


def take(turn: Turn, upload: Upload, plan: Lookahead, remembered: str = "") -> Outcome:
    opened, project, store = turn.opened, turn.project.id, turn.store
    rows = _rows(turn, plan, queries_of(plan, opened.schedule))
    known = _known(turn, rows)
    rows = _with_constraints(turn, rows, known)
    beside = "".join(
        f"{each.row}{each.crew}|{each.constraint}" for each in plan.tasks if each.crew or each.constraint
    )
    digest = hashlib.sha256(f"{plan.tasks!r}{beside}".encode()).hexdigest()
    lapsed = {} if store.lookaheads.has(project, digest) else _lapsed(turn, rows, known)
    known = {key: task for key, task in known.items() if key not in lapsed}
    new = {row.identity: row for row in rows if row.identity not in known}
    matches = turn.workshop.match(opened, [row.query for row in new.values()])
    unknown = {key: row.query.cited for key, row in new.items() if _cites_unknown(row, opened.by_id)}
    doubtful = {*lapsed, *unknown}
    matches = [
        replace(m, verdict="ask") if key in doubtful else m for key, m in zip(new, matches, strict=True)
    ]

    def change() -> Reply:
        for task in lapsed.values():
            store.tasks.retire(task.id)
        tasks = known | {
            key: store.tasks.ensure(project, r.text, r.planned.context, r.occurrence, r.query.cited)
            for key, r in new.items()
        }
        recorded = None
        if not store.lookaheads.has(project, digest):
            recorded = turn.record("sheet", short(upload.name))
            store.lookaheads.add(recorded, store.uploads.keep(upload, project), digest)
            for row in rows:
                store.tasks.mention(
                    recorded,
                    tasks[row.identity].id,
                    row.planned.text,
                    turn.today,
                    row.report.facts,
                    row.report.day,
                    row.planned,
                )
        lines = [
            turn.say(
                "lookaheads.read" if recorded else "lookaheads.same",
                name=short(upload.name, 60),
                count=len(tasks),
            )
        ]
        facts = {
            "rows": len(rows) if len(rows) != len(tasks) else 0,
            "hidden": sum(row.planned.hidden for row in rows),
        }
        lines += [turn.say(f"lookaheads.{fact}", count=count) for fact, count in facts.items() if count]
        if unknown:
            lines.append(
                turn.say("lookaheads.unknown_ids", ids=short(", ".join(dict.fromkeys(unknown.values()))))
            )
        lines += warning_lines(plan, turn.language)
        found = [(tasks[key], match) for key, match in zip(new, matches, strict=True)]
        return _summary(turn, [*lines, *filter(None, [remembered])], len(known), found, recorded)

    return change


def _summary(
    turn: Turn, lines: list[str], known: int, found: list[tuple[Task, Match]], change: int | None
) -> Reply:
    sure = [(task, match.candidates[0].activity) for task, match in found if match.verdict == "sure"]
    outside = [task for task, match in found if match.verdict == "none"]
    doubtful = len(found) - len(sure) - len(outside)
    parts: tuple[tuple[str, int, list[str]], ...] = (
        ("known", known, []),
        (
            "sure",
            len(sure),
            [f"{short(task.text, 45)} → {short(title(activity), 45)}" for task, activity in sure],
        ),
        ("doubtful", doubtful, []),
        ("outside", len(outside), [short(task.text, 60) for task in outside]),
    )
    for key, count, examples in parts:
        if count:
            lines += [
                turn.say(f"lookaheads.{key}", count=count),
                *(f"     {each}" for each in examples[:_EXAMPLES]),
            ]
    counted = {"accept": len(sure), "outside": len(outside)}
    rows = [
        [
            Option(value, turn.say(f"lookaheads.button_{value}", count=count))
            for value, count in counted.items()
            if count
        ],
        turn.options(*(["review", "workbook"] if found else []), *(["undo"] if change else [])),
    ]
    summary = Summary(
        accept=[(task.id, [activity.key], _linked_by(task)) for task, activity in sure],
        outside=[(task.id, [], _linked_by(task)) for task in outside],
        change=change,
    )
    return Reply("\n".join(lines), Ask(summary, rows))


def _linked_by(task: Task) -> int | None:
    return task.decision.change if task.decision else None


def answer(
    turn: Turn, question: Question[Summary], answer: Literal["accept", "outside", "review", "workbook"]
) -> Outcome:
    summary = question.data
    if summary.change and not turn.store.changes.standing(turn.project.id, summary.change):
        raise Refusal("chat.stale_button")
    if answer == "review":
        return review.review(turn, "")
    if answer == "workbook":
        return Job("review_workbook", {"sure": summary.accept})
    return Later(
        "loading", lambda: _accept(turn, summary.accept if answer == "accept" else summary.outside, answer)
    )


def _accept(turn: Turn, proposed: Proposed, kind: str) -> Outcome:
    """Leaves alone what someone has decided since the summary, and what has left the schedule."""
    project, tasks, by_key = turn.project.id, turn.store.tasks, turn.opened.by_key
    proposed = [each for each in proposed if all(key in by_key for key in each[1])]
    links = effects.judged(turn, [(tasks.get(project, task), keys) for task, keys, _ in proposed])

    def change() -> Reply:
        still = {}
        for (task, _, earlier), scopes in zip(proposed, links, strict=True):
            if _linked_by(tasks.get(project, task)) == earlier:
                still[task] = scopes
        if not still:
            raise Refusal("chat.answered")
        done = turn.say(f"lookaheads.done_{kind}", count=len(still))
        recorded = turn.record("link", done)
        moved = effects.link_all(turn, recorded, still, were_sure=True)
        return turn.undoable("\n".join([f"{done} {review.remaining(turn)}", *moved]), recorded)

    return change
