"""The kind, caption and size limit of a file that someone sent, which are the same on every platform."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Literal

from bot.messages import MAX_FILE_BYTES, Attachment
from engine.refusal import Refusal


def kind_of(media_type: str | None, name: str) -> Literal["file", "photo", "voice", "other"]:
    if PurePath(name).suffix.lower() in (".heic", ".heif"):  # Apps often know no type for these.
        return "photo"
    match (media_type or "").partition("/")[0]:
        case "image":
            return "photo"
        case "audio":
            return "voice"
        case "video":
            return "other"
    return "file"


def captions(caption: str, attachments: Sequence[Attachment]) -> list[str]:
    """Of files that were sent together. It tells how to read every document, but reports work only once."""
    pictured = next((at for at, each in enumerate(attachments) if each.kind != "file"), None)
    return [caption if each.kind == "file" or at == pictured else "" for at, each in enumerate(attachments)]


def check_size(name: str, size: int | None) -> None:
    if size is not None and size > MAX_FILE_BYTES:
        raise Refusal("channels.too_big", name=name, megabytes=MAX_FILE_BYTES // 2**20)
