"""Puts the rows of a PDF's tables together. A PDF gives their text cell by cell, each where it is printed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

_TALLEST = 14  # lines in a cell; a column of the page has more


@dataclass(frozen=True, slots=True)
class Piece:
    """A line, or its part between wide gaps."""

    text: str
    line: int
    left: float
    right: float
    bottom: float
    size: float


Cell = list[Piece]


def _is_below(piece: Piece, above: Piece) -> bool:
    is_next = 0.5 * piece.size < above.bottom - piece.bottom < 1.9 * piece.size
    return is_next and piece.left < above.right and above.left < piece.right


def _is_beside(cell: Cell, before: Cell) -> bool:
    overlap = min(cell[0].bottom, before[0].bottom) - max(cell[-1].bottom, before[-1].bottom)
    is_right = min(each.left for each in cell) > max(each.right for each in before)
    return is_right and overlap > -2 * cell[0].size and max(len(cell), len(before)) <= _TALLEST


def rows_in(pieces: Sequence[Piece]) -> Iterator[list[Cell]]:
    """Those with two cells or more."""
    cells: list[Cell] = []
    for piece in pieces:
        if cells and _is_beside([piece], cells[-1][-1:]) and not _is_beside([piece], cells[-1]):
            # The lines that reach over this piece are the text above the table.
            wide = max((at for at, each in enumerate(cells[-1], 1) if each.right >= piece.left), default=0)
            cells[-1:] = filter(None, (cells[-1][:wide], cells[-1][wide:]))
        if cells and _is_below(piece, cells[-1][-1]) and not _leaves_column(piece, cells):
            cells[-1].append(piece)
        else:
            cells.append([piece])
    row: list[Cell] = []
    for cell in cells:
        if not (row and _is_beside(cell, row[-1])):
            yield from [row] if len(row) > 1 else []
            row = []
        row.append(cell)
    yield from [row] if len(row) > 1 else []


def _leaves_column(piece: Piece, cells: Sequence[Cell]) -> bool:
    """Whether it starts back under the cell to the left, as the text after a table does."""
    return len(cells) > 1 and _is_beside(cells[-1], cells[-2]) and piece.left < cells[-2][0].right
