"""The terminal: each line is a message, replies are printed, and files are named by their paths."""

import os
import uuid
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from bot.channels.files import check_size
from bot.channels.inert import file_name, inert
from bot.messages import MAX_FILE_BYTES, Attachment, File, Incoming, Outgoing
from engine.refusal import Refusal

PLATFORM, USER = "terminal", "local"


def incoming(text: str, attachment: Attachment | None = None) -> Incoming:
    event, language = uuid.uuid4().hex, os.environ.get("LANG", "")
    return Incoming(
        PLATFORM,
        event,
        USER,
        USER,
        datetime.now(UTC),
        language=language,
        text=text,
        message=event,
        attachment=attachment,
    )


def read_attachment(argument: str) -> tuple[File, str]:
    """The file that `/attach PATH` names, and the caption after a bar, as in `plan.xer | encoding cp1251`."""
    written, _, caption = argument.partition(" | ")
    path = Path(os.path.expanduser(written.strip().strip("\"'")))  # noqa: PTH111
    return read_file(path), caption.strip()


def read_file(path: Path) -> File:
    try:
        check_size(path.name, path.stat().st_size)
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)  # a pipe or a device has no size to check
    except (OSError, ValueError) as error:
        raise Refusal("command.unreadable", path=path, error=getattr(error, "strerror", error)) from error
    check_size(path.name, len(content))
    return File(path.name, content)


def render(message: Outgoing) -> str:
    buttons = " ".join(f"[{button.label}]" for row in message.buttons for button in row)
    # Only the end of a message is an empty line, so that a script can tell where it is.
    return "\n".join(f"  {line}" for line in inert(f"{message.text}\n{buttons}".strip()).split("\n"))


def save(file: File, folder: Path) -> Path:
    """Adds a number to a name that is taken, so that nothing is overwritten."""
    name = Path(file_name(file.name))
    paths = (folder / (name.name if n == 1 else f"{name.stem} ({n}){name.suffix}") for n in count(1))
    path = next(path for path in paths if not os.path.lexists(path))
    path.write_bytes(file.content)
    return path
