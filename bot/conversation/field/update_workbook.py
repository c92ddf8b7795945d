"""What nobody answered goes to the planner as a workbook, and comes back as reports."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from bot.conversation.display import percent, short, title
from bot.conversation.field import update
from bot.conversation.outcome import Outcome
from bot.conversation.replies import Reply
from bot.conversation.shared.forecasts import fresh_outlook
from bot.conversation.shared.ledgers import ledger_of
from bot.conversation.turn import Turn
from bot.messages import File
from engine.language.model import Report
from engine.language.words import plain
from engine.plans.model import Activity
from engine.progress.ledger import Ledger
from engine.progress.status_sheet import StatusRow, status_workbook
from engine.refusal import Refusal

_SILENCE, _FAULTS_SHOWN = timedelta(6), 5


def send(turn: Turn, _: Mapping[str, Any]) -> Outcome:
    outlook = fresh_outlook(turn, turn.ledgers.whole())
    if not (silent := outlook.unanswered(turn.today - _SILENCE)):
        raise Refusal("walk.all_answered")
    content = status_workbook(turn.project.id, turn.project.name, outlook, silent, turn.language)
    file = File(f"update-{turn.today}.xlsx", content)
    return Reply(turn.say("walk.workbook", count=len(silent)), file=file, private=True)


def _read(turn: Turn, row: StatusRow) -> tuple[Activity, Report]:
    if not (activity := turn.opened.by_id.get(row.id.casefold())):
        raise Refusal("answers.unknown", subject=short(row.id, 40))
    if plain(row.name) != plain(activity.name):
        raise Refusal("lookaheads.other_activity", link=short(f"{row.id} {row.name}", 40))
    if not (report := update.read_status(turn, row.text, surely=True)):
        raise Refusal("walk.unread", text=short(row.text, 40))
    return activity, report


def _is_repeat(ledger: Ledger, row: StatusRow, activity: Activity) -> bool:
    return any(m.text == row.text and m.sent >= row.made for m in ledger.mentions(activity.key))


def _overtaken(
    turn: Turn, ledger: Ledger, row: StatusRow, activity: Activity, report: Report
) -> Refusal | None:
    """Once the activity has moved on from what the workbook showed, a row may only take it further."""
    now, stated = ledger.position(activity.key, turn.today).values.percent, report.facts.percent
    moved_on = row.percent is None or abs(now - row.percent) >= 1
    if moved_on and report.facts.is_progress and (now == 100 if stated is None else stated < now):
        return Refusal(
            "walk.overtaken", activity=title(activity), percent=percent(now), text=short(row.text, 40)
        )
    return None


def take(turn: Turn, rows: Sequence[StatusRow]) -> Outcome:
    if any(row.project != turn.project.id for row in rows):
        raise Refusal("lookaheads.other_project")
    keys = [
        turn.opened.by_id[row.id.casefold()].key for row in rows if row.id.casefold() in turn.opened.by_id
    ]

    understood, unread = [], {}
    for row in rows:
        try:
            understood.append((row, *_read(turn, row)))
        except Refusal as refusal:
            unread[row.row] = refusal

    def change() -> Reply:
        ledger, read, refused, repeats = ledger_of(turn, keys=keys), [], dict(unread), 0
        for row, activity, report in understood:
            if _is_repeat(ledger, row, activity):
                repeats += 1
            elif overtaken := _overtaken(turn, ledger, row, activity, report):
                refused[row.row] = overtaken
            else:
                read.append((row.text, activity, report))
        faults = [
            turn.say("walk.row", row=row, fault=refused[row].message(turn.language))
            for row in sorted(refused)
        ]
        done = turn.say("walk.taken", count=len(read))
        lines = [
            done,
            *([turn.say("walk.repeats", count=repeats)] if repeats else []),
            *faults[:_FAULTS_SHOWN],
        ]
        if len(faults) > _FAULTS_SHOWN:
            lines.append(turn.say("answers.more", count=len(faults) - _FAULTS_SHOWN))
        if not read:
            return Reply("\n".join(lines))
        recorded = turn.record("mention", done)
        for words, activity, report in read:
            task = update.own_task(turn, activity, recorded)
            turn.store.tasks.mention(recorded, task.id, words, turn.today, report.facts, report.day)
        return turn.undoable("\n".join(lines), recorded)

    return change
