"""Rows pasted from a spreadsheet. With their headings, they are read as the file would be."""

from functools import partial

from bot.conversation.outcome import Job, Outcome
from bot.conversation.turn import Turn
from engine.plans.sheets.cells import Sheet
from engine.plans.sheets.header import find_header, heads_a_plan


def is_plan(text: str) -> bool:
    if sum("\t" in line for line in text.splitlines()) < 2:
        return False
    sheet = Sheet("", [list(line.split("\t")) for line in text.splitlines()])
    header = find_header(sheet)
    return bool(header and len(header.roles) > 1 and heads_a_plan(sheet, header, told=False))


def take(turn: Turn) -> Outcome:
    return partial(_as_file, turn)


def _as_file(turn: Turn) -> Job:
    # A cell's quotation marks are its own, as in 6" pipe.
    rows = (line.replace('"', '""').split("\t") for line in turn.message.text.splitlines())
    content = "".join('"' + '"\t"'.join(row) + '"\n' for row in rows).encode()
    upload = turn.store.uploads.add(f"{turn.say('lookaheads.pasted')}.tsv", content)
    return Job(
        "file", {"upload": upload, "options": {"encoding": "utf-8", "expect": "lookahead"}}, holds=True
    )
