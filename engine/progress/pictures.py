"""A site photo, upright and small enough for a report."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from io import BytesIO

from pi_heif import register_heif_opener
from PIL import Image, ImageOps

from engine.documents.apart import GIGABYTE, apart
from engine.refusal import Refusal

_LONGEST_SIDE, _MOST_PIXELS = 900, 80_000_000
register_heif_opener()


@dataclass(frozen=True, slots=True)
class Picture:
    jpeg: bytes
    caption: str


def thumbnails(photos: Sequence[bytes]) -> list[bytes]:
    """In one child process. Empty for each that cannot be read."""
    unreadable = Refusal("photos.unreadable")
    with suppress(Refusal):
        return (
            apart(partial(_all_small, photos), 3 * GIGABYTE // 2, 60, unreadable, unreadable)
            if photos
            else []
        )
    return [b""] * len(photos)


def _all_small(photos: Sequence[bytes]) -> list[bytes]:
    return list(map(_small, photos))


def _small(content: bytes) -> bytes:
    small = BytesIO()
    try:
        with Image.open(BytesIO(content), formats=("JPEG", "PNG", "WEBP", "GIF", "HEIF")) as image:
            image.draft("RGB", (_LONGEST_SIDE, _LONGEST_SIDE))
            if image.width * image.height > _MOST_PIXELS:
                return b""
            image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
            ImageOps.exif_transpose(image).convert("RGB").save(small, "JPEG", quality=80)
    except (OSError, ValueError, EOFError, RuntimeError, Image.DecompressionBombError):
        return b""
    return small.getvalue()
