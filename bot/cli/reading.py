"""`read`: what the chat would understand in each message of a file."""

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bot.cli import shared
from bot.cli.shared import Json
from engine.refusal import Refusal

if TYPE_CHECKING:
    from engine.language.model import Reading, Report

_MOST_MEGABYTES, _AT_ONCE = 10, 128


def _messages(file: Path) -> list[tuple[str, date]]:
    from pydantic import BaseModel, Field, ValidationError

    from bot.conversation.router import MAX_MESSAGE
    from engine.plans.text import decode

    class Line(BaseModel):
        text: str = Field(max_length=MAX_MESSAGE)
        today: date = date.today()

    if not file.is_file() or file.stat().st_size > _MOST_MEGABYTES * 2**20:
        raise Refusal("command.not_messages", path=file, megabytes=_MOST_MEGABYTES)
    messages = []
    for number, written in enumerate(decode(file.read_bytes(), None).split("\n"), 1):
        if written := written.strip():
            try:
                line = Line.model_validate_json(written) if written.startswith("{") else Line(text=written)
            except ValidationError:
                raise Refusal("command.bad_message", line=number, limit=MAX_MESSAGE) from None
            messages.append((line.text.strip(), line.today))
    return messages


def _item(report: "Report") -> dict[str, Any]:
    facts = report.facts
    events = {"rework": facts.rework, "blocked": facts.blocked, "cleared": report.cleared}
    return {
        "work": report.task,
        "percent": facts.percent,
        "started": facts.started and facts.started.isoformat(),
        "finished": facts.finished and facts.finished.isoformat(),
        "promised": facts.promised and facts.promised.isoformat(),
        "days_left": facts.remaining and facts.remaining * (5 if facts.remaining_unit == "weeks" else 1),
        "event": next((name for name, words in events.items() if words), None),
    }


def _summary(reading: "Reading") -> dict[str, Any]:
    return {
        "text": reading.text,
        "intent": "work" if reading.intent == "followup" else reading.intent,
        "topic": reading.asked.topic if reading.asked else None,
        "asks": bool(reading.fault or any(each.others for each in reading.reports)),
        "items": [_item(each) for each in reading.reports],
    }


def read(file: Path, as_json: Json = False) -> None:
    """Show what Tieback understands in field messages: one a line, as text or as {"text", "today"}."""
    messages = _messages(file)
    from engine.language.reader import Reader
    from engine.language.tagger import Tagger

    reader, found = Reader(Tagger.load(shared.model_store())), []
    for start in range(0, len(messages), _AT_ONCE):
        batch = messages[start : start + _AT_ONCE]
        reader.read_ahead([text for text, _ in batch])
        found += [_summary(reader.read(text, today)) for text, today in batch]
    if as_json:
        return shared.print_json({"messages": found})

    def line(item: dict[str, Any]) -> str:
        return ", ".join(f"{name} {value}" for name, value in item.items() if value not in (None, ""))

    rows = (
        (
            each["text"],
            each["topic"] or each["intent"],
            "asks" if each["asks"] else "",
            "\n".join(map(line, each["items"])),
        )
        for each in found
    )
    return shared.print_table(("Message", "Read as", "", "Items"), rows)
