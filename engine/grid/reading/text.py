"""Plain text and Markdown."""

import re
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from engine.grid.reading.limits import check
from engine.grid.reading.lines import Line, as_row, without_margins
from engine.grid.reading.sentences import clean


def read_text(text: str) -> list[Line]:
    """Form feeds, as a PDF saved as text has them, mark pages."""
    pages = text.split("\f")
    if len(pages) == 1:
        return _lines(text, None)
    return without_margins([_lines(page, number) for number, page in enumerate(pages, 1)])


def _lines(text: str, page: int | None) -> list[Line]:
    written = ["", *map(clean, text.splitlines())]
    return [Line(line, page, gap=not before) for before, line in pairwise(written) if line]


def read_markdown(text: str) -> list[Line]:
    # Every row of a table is filled out to the width of its heading.
    blocks = ([line.count("|") for line in block.splitlines()] for block in re.split(r"\n[ \t\r]*\n", text))
    check("cells", sum(max(bars) * len(bars) for bars in blocks if bars))
    lines: list[Line] = []
    row_start, cells = 0, list[str]()
    tokens = MarkdownIt("commonmark").enable("table").parse(text)
    for position, token in enumerate(tokens):
        if token.type == "tr_open":
            row_start, cells = len(lines), []
        elif token.type == "tr_close" and (row := as_row(cells)):
            lines[row_start:] = [row]
        elif token.type in ("code_block", "fence"):  # in a brief, quoted or indented prose
            lines += _lines(token.content, None)
        elif token.type == "inline" and not re.fullmatch(r"\[[^\]]*\]\(#[^)]*\)", token.content):
            opened = {each.type for each in tokens[max(position - 2, 0) : position]}
            listed, cell = "list_item_open" in opened, bool(opened & {"td_open", "th_open"})
            parts = list(filter(None, map(clean, "".join(map(_written, token.children or ())).split("\n"))))
            cells += [" ".join(parts)] if cell else []
            heading = "heading_open" in opened
            lines += [
                Line(part, None, heading, not n, listed and not n, cell and not n)
                for n, part in enumerate(parts)
            ]
    return lines


def _written(token: Token) -> str:
    if token.type in ("softbreak", "hardbreak"):
        return "\n"
    return token.content if token.type in ("text", "code_inline") else ""
