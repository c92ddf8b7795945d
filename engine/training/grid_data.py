"""Reads labelled sentences: the authors' file, or a user's own."""

import csv
import io
import re
from pathlib import Path

from engine.grid.examples import Example
from engine.grid.objectives import codes
from engine.plans.text import decode
from engine.refusal import Refusal

_TEXT_COLUMNS = ("SENTENCE", "TEXT", "FRASE", "TESTO")
_LABEL_COLUMNS = ("LABELS", "ETICHETTE")


def read_examples(path: Path) -> list[Example]:
    """A CSV of sentences, with a 0/1 column per objective as the authors publish it, or a `labels` column."""
    try:
        text = decode(path.read_bytes(), None)
        tables = [list(csv.reader(io.StringIO(text, newline=""), delimiter=mark)) for mark in ";,\t"]
    except (OSError, csv.Error, Refusal) as error:
        raise Refusal("scorer.unreadable", name=path.name) from error
    for rows in tables:
        for position, row in enumerate(rows):
            header = [cell.strip(" )").upper() for cell in row]
            labelled = set(header) >= set(codes()) or set(header) & set(_LABEL_COLUMNS)
            if labelled and set(header) & set(_TEXT_COLUMNS):
                below = enumerate(rows[position + 1 :], start=position + 2)
                examples = [
                    _example(header, cells, number) for number, cells in below if "".join(cells).strip()
                ]
                if not examples:
                    raise Refusal("scorer.no_sentences", name=path.name)
                return examples
    raise Refusal("scorer.no_columns", name=path.name)


def _example(header: list[str], row: list[str], number: int) -> Example:
    if any(cell.strip() for cell in row[len(header) :]):
        raise Refusal("scorer.extra_cells", row=number)
    cells = dict.fromkeys(header, "") | {name: cell.strip() for name, cell in zip(header, row, strict=False)}
    text = next(cells[name] for name in _TEXT_COLUMNS if name in cells)
    if not text:
        raise Refusal("scorer.no_text", row=number)
    if cells.keys() >= set(codes()):
        if wrong := [code for code in codes() if cells[code] not in ("", "0", "1")]:
            raise Refusal("scorer.bad_mark", row=number, code=wrong[0])
        return Example(text, frozenset(code for code in codes() if cells[code] == "1"))
    listed = next(cells[name] for name in _LABEL_COLUMNS if name in cells)
    labels = frozenset(re.findall(r"[^\s,;)]+", listed.upper()))
    if unknown := sorted(labels - set(codes())):
        raise Refusal("scorer.unknown_label", row=number, code=unknown[0][:20])
    return Example(text, labels)
