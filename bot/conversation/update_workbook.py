"""What nobody answered goes to the planner as a workbook, and comes back as reports."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from bot.conversation import walking
from bot.conversation.display import short
from bot.conversation.proposals import ledger_of
from bot.conversation.turn import Answer, Reply, Turn
from bot.messages import File
from engine.plans.model import Activity
from engine.progress.outlook import Outlook
from engine.progress.reading import Report
from engine.progress.status_sheet import StatusRow, status_workbook
from engine.refusal import Refusal

_SILENCE, _FAULTS_SHOWN, _LONGEST = timedelta(6), 5, 200


def send(turn: Turn, _: Mapping[str, Any]) -> Answer:
    outlook = Outlook(ledger_of(turn), turn.today)
    if not (silent := outlook.unanswered(turn.today - _SILENCE)):
        raise Refusal("walk.all_answered")
    content = status_workbook(turn.project.id, turn.project.name, outlook, silent, turn.language)
    file = File(f"update-{turn.today}.xlsx", content)
    return Reply(turn.say("walk.workbook", count=len(silent)), file=file, private=True)


def _read(turn: Turn, row: StatusRow) -> tuple[Activity, Report]:
    if not (activity := turn.opened.by_id.get(row.id.casefold())):
        raise Refusal("answers.unknown", subject=short(row.id, 40))
    if len(row.text) > _LONGEST or not (report := walking.read_status(turn, row.text)):
        raise Refusal("walk.unread", text=short(row.text, 40))
    return activity, report


def take(turn: Turn, rows: Sequence[StatusRow]) -> Answer:
    if any(row.project != turn.project.id for row in rows):
        raise Refusal("lookaheads.other_project")
    read, faults = [], []
    for row in rows:
        try:
            read.append((row.text, *_read(turn, row)))
        except Refusal as refusal:
            faults.append(turn.say("walk.row", row=row.row, fault=refusal.message(turn.language)))
    more = [turn.say("answers.more", count=len(faults) - _FAULTS_SHOWN)] * (len(faults) > _FAULTS_SHOWN)
    done = turn.say("walk.taken", count=len(read))
    text = "\n".join([done, *faults[:_FAULTS_SHOWN], *more])

    def change() -> Reply:
        recorded = turn.record("mention", done)
        for words, activity, report in read:
            task = walking.own_task(turn, activity, recorded)
            turn.store.tasks.mention(recorded, task.id, words, turn.today, report.facts, report.day)
        return turn.undoable(text, recorded)

    return change if read else Reply(text)
