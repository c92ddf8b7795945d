"""A file that was sent: recognised by its content, and read as the sender's caption and answers direct."""

import re
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from bot.conversation.committee import comparisons
from bot.conversation.display import short
from bot.conversation.field import lookaheads, review_workbook, update_workbook
from bot.conversation.grid import briefs
from bot.conversation.outcome import Job, Outcome
from bot.conversation.payloads import Payload
from bot.conversation.planner import schedules
from bot.conversation.replies import Ask, Option, Reply, in_rows
from bot.conversation.roles import ANYONE, FIELD, Roles
from bot.conversation.routing import tender_sheets
from bot.conversation.turn import Turn
from engine.language.words import means
from engine.plans.model import Lookahead, ReadOptions, Schedule
from engine.plans.reading import SentFile
from engine.plans.refusals import Ambiguity, NotAPlan
from engine.plans.review_sheet import read_review
from engine.progress.status_sheet import read_statuses
from engine.progress.workbook import is_progress_workbook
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
_LAYOUT = ("date_order", "decimal_mark", "percent_scale", "sheet", "task_column")  # the same every week


class HowToRead(Payload):
    kind = "reading"
    upload: int
    options: ReadOptions
    field: str  # of the options
    choices: list[str]
    doubt: str  # under which the answer is remembered


@dataclass
class Sent:
    upload: Upload
    options: ReadOptions
    caption: str
    confirmed_as: str  # "replace", "new" or "baseline", once a planner has answered a doubt

    @cached_property
    def file(self) -> SentFile:
        return SentFile(self.upload.content, self.upload.name, self.options)


def _from_caption(caption: str) -> ReadOptions:
    """Lines such as "encoding cp1251", "project TOWER-B", "sheet Week 3", "column C" and "day first"."""
    named: dict[str, Any] = {}
    for line in caption.splitlines():
        named |= {field: value for word, (field, value) in _CAPTIONS.items() if means(line, word)}
        if match := re.fullmatch(r"(\w+)[:=\s]+(.+)", line.strip()):
            fields = ("encoding", "project", "sheet", "task_column")
            named |= {field: match[2] for field in fields if means(match[1], field)}
    return ReadOptions(**named)


def _brief(turn: Turn, sent: Sent) -> Outcome | None:
    if not briefs.claims(turn, sent.upload):
        return None
    take = comparisons.add_brief if comparisons.captioned(sent.caption) else briefs.take
    return take(turn, sent.upload)


def _review(turn: Turn, sent: Sent) -> Outcome | None:
    answers = read_review(sent.file.sheets(quietly=True))
    return None if answers is None else review_workbook.take(turn, answers)


def _update(turn: Turn, sent: Sent) -> Outcome | None:
    statuses = read_statuses(sent.file.sheets(quietly=True))
    return None if statuses is None else update_workbook.take(turn, statuses)


def _own_export(_: Turn, sent: Sent) -> None:
    """It has names and percents, and so would pass for a schedule or a look-ahead."""
    if is_progress_workbook(sent.file.sheets(quietly=True)):
        raise Refusal("approval.not_read_back")


def _plan(turn: Turn, sent: Sent) -> Outcome:
    if isinstance(read := _read_plan(turn, sent.upload, sent.file, sent.options), Reply):
        return read
    del sent.file  # a large sheet's cells would take memory from the indexing
    plan, options, remembered = read
    if isinstance(plan, Schedule):
        return schedules.take(turn, sent.upload, options, plan, sent.confirmed_as, remembered)
    return lookaheads.take(turn, sent.upload, plan, remembered)


# They are tried in order. Each gives None for a file that is not of its kind.
UPLOADS: tuple[tuple[Roles, Callable[[Turn, Sent], Outcome | None]], ...] = (
    (ANYONE, _brief),
    (ANYONE, lambda turn, sent: tender_sheets.take(turn, sent.file)),
    (FIELD, _review),
    (FIELD, _update),
    (FIELD, _own_export),
    (FIELD, _plan),
)


def read_file(turn: Turn, job: Mapping[str, Any]) -> Outcome:
    if not (upload := turn.store.uploads.get(job["upload"])):
        raise Refusal("schedules.send_again")
    options = ReadOptions(**job["options"]) if "options" in job else _from_caption(job["caption"])
    sent = Sent(upload, options, job.get("caption", ""), job.get("as", ""))
    for roles, take in UPLOADS:
        turn.require(roles)
        if (outcome := take(turn, sent)) is not None:
            return outcome
    raise AssertionError("the last of UPLOADS takes or refuses every file")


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
        buttons = [Option(n, short(ambiguity.label(c, turn.language), 60)) for n, c in enumerate(choices)]
        asked = HowToRead(
            upload=upload.id, options=options, field=ambiguity.field, choices=list(choices), doubt=doubt
        )
        return Reply(ambiguity.message(turn.language), Ask(asked, in_rows(buttons, 2)))


def answer(turn: Turn, question: Question[HowToRead], number: int) -> Outcome:
    asked, choice = question.data, question.data.choices[number]

    def remember() -> Job:
        if turn.chosen and asked.field in _LAYOUT:
            turn.store.lookaheads.remember_layout(turn.chosen.id, turn.person.id, asked.doubt, choice)
        return Job(
            "file",
            {"upload": asked.upload, "options": asdict(asked.options) | {asked.field: choice}},
            holds=True,
        )

    return remember
