"""A file that was sent: recognised by its content, and read as the sender's caption and answers direct."""

import re
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from bot.conversation import schedules
from bot.conversation.display import short
from bot.conversation.turn import FIELD, Answer, Ask, Option, Reply, Turn, in_rows
from bot.conversation.words import means
from engine.plans.model import ReadOptions, Schedule
from engine.plans.reading import read_plan
from engine.plans.refusals import Ambiguity
from engine.refusal import Refusal
from storage.questions import Question

_MOST_CHOICES = 20


def _from_caption(caption: str) -> ReadOptions:
    """Captions such as "encoding cp1251" and "project TOWER-B"."""
    named: dict[str, Any] = {}
    for line in caption.splitlines():
        if match := re.fullmatch(r"\s*(\w+)\s*[:=\s]\s*(.+?)\s*", line):
            named |= {option: match[2] for option in ("encoding", "project") if means(match[1], option)}
    return ReadOptions(**named)


def read_file(turn: Turn, job: Mapping[str, Any]) -> Answer:
    if not (upload := turn.store.uploads.get(job["upload"])):
        raise Refusal("schedules.send_again")
    turn.require(FIELD)
    options = ReadOptions(**job["options"]) if "options" in job else _from_caption(job["caption"])
    try:
        plan = read_plan(upload.content, upload.name, options)
    except Ambiguity as ambiguity:
        choices = ambiguity.choices[:_MOST_CHOICES]
        buttons = [
            Option(str(n), short(ambiguity.label(c, turn.language), 60)) for n, c in enumerate(choices)
        ]
        data = {"upload": upload.id, "options": asdict(options), "field": ambiguity.field, "choices": choices}
        return Reply(ambiguity.message(turn.language), Ask("reading", data, in_rows(buttons, 2)))
    if isinstance(plan, Schedule):
        return schedules.take(turn, upload, options, plan, job.get("as", ""))
    raise Refusal("schedules.not_a_schedule")


def answer_reading(turn: Turn, question: Question, value: str) -> Answer:
    data = question.data
    options = replace(ReadOptions(**data["options"]), **{data["field"]: data["choices"][int(value)]})
    turn.close(question, value)
    turn.start_job("file", {"upload": data["upload"], "options": asdict(options)}, holds=True)
    return []
