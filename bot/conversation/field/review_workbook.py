"""Reviewing in Excel: the workbook goes out, and comes back with the links chosen."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from typing import Any

from bot.conversation.display import short
from bot.conversation.field import effects, review
from bot.conversation.outcome import Outcome
from bot.conversation.replies import Reply
from bot.conversation.turn import Turn
from bot.messages import File
from engine.language.words import means, plain
from engine.matching.model import Query
from engine.plans.review_sheet import SEPARATOR, ReviewAnswer, ReviewRow, label_of, review_workbook
from engine.refusal import Refusal
from storage.tasks import Task, identity

_FAULTS_SHOWN = 5


def send(turn: Turn, job: Mapping[str, Any]) -> Outcome:
    opened, tasks = turn.opened, review.waiting(turn)
    if not tasks:
        raise Refusal("linking.all_reviewed")
    sure = {
        task: opened.by_key[keys[0]].id for task, keys, _ in job.get("sure", ()) if keys[0] in opened.by_key
    }
    matches = turn.workshop.match(
        opened, [Query(t.text, t.context, turn.today, cited=sure.get(t.id, t.cited)) for t in tasks]
    )
    rows = [
        ReviewRow(
            task.id,
            task.text,
            " › ".join(task.context),
            [(c.activity, c.probability) for c in match.candidates],
            match.verdict,
            _check(task),
        )
        for task, match in zip(tasks, matches, strict=True)
    ]
    file = File(
        f"review-{turn.today}.xlsx", review_workbook(turn.project.id, turn.project.name, rows, turn.language)
    )
    return Reply(turn.say("lookaheads.workbook", count=len(rows)), file=file, private=True)


def _check(task: Task) -> str:
    return hashlib.sha256(
        identity(task.text, task.context, task.occurrence, task.cited).encode()
    ).hexdigest()[:6]


def _task(turn: Turn, answer: ReviewAnswer) -> Task:
    """A restore gives out task numbers again, and sorting one column alone moves texts between rows."""
    tasks, project = turn.store.tasks, turn.project.id
    if tasks.belongs_to(project, answer.task):
        task = tasks.get(project, answer.task)
        as_sent = identity(task.text, [" ".join(task.context)]) == identity(answer.text, [answer.context])
        if as_sent and answer.check in ("", _check(task)):
            return task
    raise Refusal("lookaheads.other_task", task=short(answer.text, 40))


def _keys(turn: Turn, link: str) -> list[str]:
    """From a drop-down's label, or from ids typed with + or commas between."""
    if means(link, "outside") or means(link, "none"):
        return []
    by_id, (written, *label) = turn.opened.by_id, link.split(SEPARATOR)
    written = written.strip().casefold()
    ids = [written] if written in by_id else re.split(r"[\s+,;]+", written)
    if not all(each in by_id for each in ids):
        raise Refusal("lookaheads.no_such_activity", link=short(link, 40))
    # MS Project numbers its tasks anew when rows move.
    if label and not plain(label_of(by_id[ids[0]])).startswith(plain(link)):
        raise Refusal("lookaheads.other_activity", link=short(link, 40))
    return [by_id[each].key for each in dict.fromkeys(ids)]


def _is_decided(turn: Turn, answer: ReviewAnswer, keys: list[str]) -> bool:
    """What Tieback filled in does not overrule what a person has decided since."""
    task = turn.store.tasks.get(turn.project.id, answer.task)
    if not task.decision or not review.is_settled(turn, task):
        return False
    return answer.untouched or list(task.decision.keys) == keys


def take(turn: Turn, answers: Sequence[ReviewAnswer]) -> Outcome:
    if any(each.project != turn.project.id for each in answers):
        raise Refusal("lookaheads.other_project")
    read, faults = [], []
    for each in answers:
        try:
            read.append((each, _task(turn, each), _keys(turn, each.link)))
        except Refusal as refusal:
            faults.append(f"• {turn.say('walk.row', row=each.row, fault=refusal.message(turn.language))}")
    links = effects.judged(turn, [(task, keys) for _, task, keys in read])

    def change() -> Reply:
        chosen = {
            task.id: scopes
            for (answer, task, keys), scopes in zip(read, links, strict=True)
            if not _is_decided(turn, answer, keys)
        }
        done = turn.say("lookaheads.done_workbook", count=len(chosen))
        recorded = turn.record("link", done) if chosen else 0
        moved = effects.link_all(turn, recorded, chosen)
        unread = [turn.say("lookaheads.faults", count=len(faults)), *faults[:_FAULTS_SHOWN]] if faults else []
        text = "\n".join([f"{done} {review.remaining(turn)}", *moved, *unread])
        return turn.undoable(text, recorded) if chosen else Reply(text)

    return change
