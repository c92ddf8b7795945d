"""Makes text harmless: no terminal control codes, no reversed writing, and no paths in file names."""

import re
from dataclasses import replace
from pathlib import PurePath

from bot.messages import Outgoing

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_REORDERING = re.compile(r"[\u202a-\u202e\u2066-\u2069]")  # right-to-left writing reads well without them
_LONGEST_STEM = 60  # A character takes up to four bytes, and file systems allow 255.


def inert(text: str) -> str:
    return _CONTROLS.sub(" ", _REORDERING.sub("", text))


def file_name(name: str) -> str:
    path = PurePath(re.sub(r"[^\w .-]", "_", name).strip(". -") or "file")
    return path.stem[:_LONGEST_STEM] + path.suffix


def disarmed(message: Outgoing) -> Outgoing:
    return replace(
        message,
        text=inert(message.text),
        buttons=tuple(
            tuple(replace(each, label=inert(each.label)) for each in row) for row in message.buttons
        ),
        file=message.file and replace(message.file, name=file_name(message.file.name)),
    )
