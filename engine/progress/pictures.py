"""A site photo, upright and small enough for a report."""

from dataclasses import dataclass
from io import BytesIO

from pi_heif import register_heif_opener
from PIL import Image, ImageOps

from engine.refusal import Refusal

_LONGEST_SIDE, _MOST_PIXELS = 900, 80_000_000
register_heif_opener()


@dataclass(frozen=True, slots=True)
class Picture:
    jpeg: bytes
    caption: str


def thumbnail(content: bytes) -> bytes:
    small = BytesIO()
    try:
        with Image.open(BytesIO(content), formats=("JPEG", "PNG", "WEBP", "GIF", "HEIF")) as image:
            image.draft("RGB", (_LONGEST_SIDE, _LONGEST_SIDE))
            if image.width * image.height > _MOST_PIXELS:
                raise Refusal("photos.unreadable")
            image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
            ImageOps.exif_transpose(image).convert("RGB").save(small, "JPEG", quality=80)
    except (OSError, ValueError, EOFError, RuntimeError, Image.DecompressionBombError) as error:
        raise Refusal("photos.unreadable") from error
    return small.getvalue()
