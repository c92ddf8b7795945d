"""The model-written messages in `data/messages`, whose README has the format."""

import re
from dataclasses import dataclass
from importlib.resources import files

_PIECE = re.compile(r"\[(\w+)\|([^]]+)]|([{}])|([^[{}]+)")


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    role: str = ""
    item: int = 0  # from 1, or 0 outside the braces


@dataclass(frozen=True, slots=True)
class Marked:
    label: str
    language: str
    pieces: tuple[Piece, ...]

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)


def parse(line: str, language: str) -> Marked:
    label, _, written = line.partition("\t")
    pieces, items, inside = [], 0, False
    for role, span, brace, plain in _PIECE.findall(written.replace("\\n", "\n")):
        if brace:
            inside = brace == "{"
            items += inside
        else:
            pieces.append(Piece(span or plain, role, items if inside else 0))
    return Marked(label, language, tuple(pieces))


def written_messages() -> list[Marked]:
    folder = files("engine.language").joinpath("data", "messages")
    return [
        parse(line, file.name[:2])
        for file in sorted(folder.iterdir(), key=lambda file: file.name)
        if file.name.endswith(".txt")
        for line in file.read_text("utf-8").splitlines()
    ]
