"""Reviewing in Excel: the workbook goes out, and comes back with the links chosen."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from bot.conversation import reviewing
from bot.conversation.display import short
from bot.conversation.turn import Answer, Reply, Turn
from bot.conversation.words import means
from bot.messages import File
from engine.matching.model import Query
from engine.plans.review_sheet import SEPARATOR, ReviewAnswer, ReviewRow, review_workbook
from engine.refusal import Refusal

_FAULTS_SHOWN = 5


def send(turn: Turn, job: Mapping[str, Any]) -> Answer:
    opened, tasks = turn.opened, reviewing.waiting(turn)
    if not tasks:
        raise Refusal("linking.all_reviewed")
    sure = {
        task: opened.by_key[keys[0]].id for task, keys, _ in job.get("sure", ()) if keys[0] in opened.by_key
    }
    matches = turn.workshop.match(
        opened, [Query(t.text, t.context, turn.today, cited=sure.get(t.id, "")) for t in tasks]
    )
    rows = [
        ReviewRow(
            task.id,
            task.text,
            " › ".join(task.context),
            [(c.activity, c.probability) for c in match.candidates],
            match.verdict,
        )
        for task, match in zip(tasks, matches, strict=True)
    ]
    file = File(
        f"review-{turn.today}.xlsx", review_workbook(turn.project.id, turn.project.name, rows, turn.language)
    )
    return Reply(turn.say("lookaheads.workbook", count=len(rows)), file=file, private=True)


def _keys(turn: Turn, link: str) -> list[str] | None:
    """From a drop-down's label, or from ids typed with + or commas between. None if it names no activity."""
    if means(link, "outside") or means(link, "none"):
        return []
    by_id, written = turn.opened.by_id, link.partition(SEPARATOR)[0].strip().casefold()
    ids = [written] if written in by_id else re.split(r"[\s+,;]+", written)
    return [by_id[each].key for each in dict.fromkeys(ids)] if all(each in by_id for each in ids) else None


def take(turn: Turn, answers: Sequence[ReviewAnswer]) -> Answer:
    project, store = turn.project.id, turn.store
    if any(each.project != project or not store.tasks.belongs_to(project, each.task) for each in answers):
        raise Refusal("lookaheads.other_project")

    def change() -> Reply:
        chosen, faults = {}, []
        for each in answers:
            task, keys = store.tasks.get(project, each.task), _keys(turn, each.link)
            if keys is None:
                faults.append(
                    turn.say("lookaheads.no_such_activity", row=each.row, link=short(each.link, 40))
                )
            # What Tieback filled in does not overrule what a person has decided since.
            elif not (
                reviewing.is_settled(turn, task)
                and task.decision
                and (each.untouched or list(task.decision.keys) == keys)
            ):
                chosen[task.id] = keys
        done = turn.say("lookaheads.done_workbook", count=len(chosen))
        recorded = turn.record("link", done) if chosen else 0
        for number, keys in chosen.items():
            store.tasks.decide(recorded, number, keys, keys)
        unread = [turn.say("lookaheads.faults", count=len(faults)), *faults[:_FAULTS_SHOWN]] if faults else []
        text = "\n".join([f"{done} {reviewing.remaining(turn)}", *unread])
        return turn.undoable(text, recorded) if chosen else Reply(text)

    return change
