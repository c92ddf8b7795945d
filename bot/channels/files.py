"""The kind and the size limit of a file that someone sent, which are the same on every platform."""

from typing import Literal

from bot.messages import MAX_FILE_BYTES
from engine.refusal import Refusal


def kind_of(media_type: str | None) -> Literal["file", "photo", "voice", "other"]:
    match (media_type or "").partition("/")[0]:
        case "image":
            return "photo"
        case "audio":
            return "voice"
        case "video":
            return "other"
    return "file"


def check_size(name: str, size: int | None) -> None:
    if size is not None and size > MAX_FILE_BYTES:
        raise Refusal("channels.too_big", name=name, megabytes=MAX_FILE_BYTES // 2**20)
