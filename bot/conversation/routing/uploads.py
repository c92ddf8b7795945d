"""A file that was sent: recognised by its content, and read as the sender's caption and answers direct."""

import re
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from bot.conversation.committee import comparisons
from bot.conversation.display import short
from bot.conversation.field import lookaheads, review_workbook, update_workbook
from bot.conversation.grid import briefs
from bot.conversation.planner import schedules
from bot.conversation.routing import tender_sheets
from bot.conversation.turn import FIELD, Answer, Ask, Option, Reply, Turn, in_rows
from engine.language.words import means
from engine.plans.model import Lookahead, ReadOptions, Schedule
from engine.plans.reading import SentFile
from engine.plans.refusals import Ambiguity, NotAPlan
from engine.plans.review_sheet import read_review
from engine.progress.status_sheet import read_statuses
from engine.refusal import Refusal
from storage.questions import Question
from storage.uploads import Upload

_MOST_CHOICES = 20
_CAPTIONS = {
    "day_first": ("date_order", "day_first"),
    "month_first": ("date_order", "month_first"),
    "decimal_comma": ("decimal_mark", "comma"),
    "decimal_point": ("decimal_mark", "point"),
}
_LAYOUT = ("date_order", "decimal_mark", "sheet", "task_column")  # what stays the same from week to week


def _from_caption(caption: str) -> ReadOptions:
    """Lines such as "encoding cp1251", "project TOWER-B", "sheet Week 3", "column C" and "day first"."""
    named: dict[str, Any] = {}
    for line in caption.splitlines():
        named |= {field: value for word, (field, value) in _CAPTIONS.items() if means(line, word)}
        if match := re.fullmatch(r"(\w+)[:=\s]+(.+)", line.strip()):
            fields = ("encoding", "project", "sheet", "task_column")
            named |= {field: match[2] for field in fields if means(match[1], field)}
    return ReadOptions(**named)


def read_file(turn: Turn, job: Mapping[str, Any]) -> Answer:
    if not (upload := turn.store.uploads.get(job["upload"])):
        raise Refusal("schedules.send_again")
    if briefs.claims(turn, upload):
        compared = comparisons.captioned(job.get("caption", ""))
        return comparisons.add_brief(turn, upload) if compared else briefs.take(turn, upload)
    options = ReadOptions(**job["options"]) if "options" in job else _from_caption(job["caption"])
    file = SentFile(upload.content, upload.name, options)
    if (taken := tender_sheets.take(turn, file)) is not None:
        return taken
    turn.require(FIELD)
    if (answers := read_review(file.sheets(quietly=True))) is not None:
        return review_workbook.take(turn, answers)
    if (statuses := read_statuses(file.sheets(quietly=True))) is not None:
        return update_workbook.take(turn, statuses)
    if isinstance(read := _read_plan(turn, upload, file, options), Reply):
        return read
    del file  # a large sheet's cells would take memory from the indexing
    plan, options, remembered = read
    if isinstance(plan, Schedule):
        return schedules.take(turn, upload, options, plan, job.get("as", ""), remembered)
    return lookaheads.take(turn, upload, plan, remembered)


def _read_plan(
    turn: Turn, upload: Upload, file: SentFile, options: ReadOptions, remembered: str = ""
) -> tuple[Schedule | Lookahead, ReadOptions, str] | Reply:
    """The plan, how it was read and a note of the earlier answers that were used; or else a question."""
    try:
        return file.plan(options), options, remembered
    except NotAPlan:
        tender_sheets.refuse_extra_columns(turn, file)
        raise
    except Ambiguity as ambiguity:
        doubt = "|".join((ambiguity.field, *ambiguity.choices))
        earlier = turn.chosen and turn.store.lookaheads.layout(turn.chosen.id, turn.person.id, doubt)
        if earlier and getattr(options, ambiguity.field) is None:
            note = turn.say("lookaheads.as_before", choice=short(ambiguity.label(earlier, turn.language), 60))
            return _read_plan(
                turn, upload, file, ambiguity.answer(options, earlier), f"{remembered} {note}".strip()
            )
        choices = ambiguity.choices[:_MOST_CHOICES]
        buttons = [
            Option(str(n), short(ambiguity.label(c, turn.language), 60)) for n, c in enumerate(choices)
        ]
        data = {
            "upload": upload.id,
            "options": asdict(options),
            "field": ambiguity.field,
            "choices": choices,
            "doubt": doubt,
        }
        return Reply(ambiguity.message(turn.language), Ask("reading", data, in_rows(buttons, 2)))


def answer_reading(turn: Turn, question: Question, value: str) -> Answer:
    data, choice = question.data, question.data["choices"][int(value)]
    turn.close(question, value)
    turn.start_job(
        "file", {"upload": data["upload"], "options": data["options"] | {data["field"]: choice}}, holds=True
    )

    def remember() -> list[Reply]:
        if turn.chosen and data["field"] in _LAYOUT:
            turn.store.lookaheads.remember_layout(turn.chosen.id, turn.person.id, data["doubt"], choice)
        return []

    return remember
