"""Scores bids by the aggregative-compensatory method, in live formulas.

Commissioners' coefficients are averaged and multiplied by the points. Rescaling, the threshold and the
rounding are cells, as each tender sets its own.
"""

from collections.abc import Sequence

from engine.documents.workbooks import HIDDEN, RULE_ABOVE, TO_FILL, Book
from engine.grid.model import Row
from prompts.catalog import Language, say

BIDS, COMMISSIONERS = 12, 5
_FIRST_BID = 10  # the row on the ranking sheet, counting from 1
_FIRST_MARK = 3  # the row on the sheet of coefficients, counting from 1


def add_bid_sheets(book: Book, scored: Sequence[tuple[Row, str]], language: Language) -> None:
    """`scored` has each criterion with the address of its points."""
    sheets = _Sheets(book, scored, language)
    sheets.write_settings()
    for bid in range(BIDS):
        sheets.write_coefficients(bid)
        sheets.write_totals(bid)


class _Sheets:
    def __init__(self, book: Book, scored: Sequence[tuple[Row, str]], language: Language) -> None:
        self._book, self._scored, self._language = book, scored, language
        self._marks, self._ranking = (book.sheet(self._say(n)) for n in ("marks_sheet", "ranking_sheet"))
        self._m, self._r = f"'{self._marks.name}'!", f"'{self._ranking.name}'!"
        self._entry, self._centred = book.cell_format(TO_FILL), book.cell_format()
        self._figure = book.cell_format({"num_format": "0.00##"})
        self._marks.write_string("A1", self._say("marks_help"))
        members = [(self._say("commissioner", number=n), 14) for n in range(1, COMMISSIONERS + 1)]
        results = self._columns(mean=12, raw=12, in_running=12, rescaled=14)
        book.headings(
            self._marks, 1, self._columns(bid=18, code=11, criterion=44, points=11) + members + results
        )
        self._marks.freeze_panes(2, 3)
        last = _FIRST_MARK + BIDS * len(scored) - 1
        between = {"validate": "decimal", "criteria": "between", "minimum": 0, "maximum": 1}
        self._marks.data_validation(
            f"E{_FIRST_MARK}:I{last}", between | {"error_message": self._say("zero_to_one")}
        )
        totals = self._columns(bid=58, raw=15, rescaled=15, rescaled_twice=15, score=15, outcome=15, rank=15)
        helpers = self._columns(complete=HIDDEN, admitted_score=HIDDEN)
        book.headings(self._ranking, _FIRST_BID - 2, totals + helpers)

    def _columns(self, **widths: int) -> list[tuple[str, int]]:
        return [(self._say(key), width) for key, width in widths.items()]

    def _say(self, key: str, **values: object) -> str:
        return say(f"tender.{key}", self._language, **values)

    def write_settings(self) -> None:
        self._ranking.write_string("A1", self._say("ranking_help"))
        settings = {
            "set_rescaling": (None, {"validate": "list", "source": [0, 1, 2]}),
            "set_threshold": (0, {"validate": "decimal", "criteria": ">=", "value": 0}),
            "set_when": (
                self._say("before"),
                {"validate": "list", "source": [self._say("before"), self._say("after")]},
            ),
            "set_decimals": (2, {"validate": "list", "source": [0, 1, 2, 3, 4]}),
        }
        for row, (key, (default, rule)) in enumerate(settings.items(), 3):
            self._ranking.write_string(f"A{row}", self._say(key))
            self._ranking.write(f"B{row}", default, self._entry)
            self._ranking.data_validation(f"B{row}", rule)
        # The commission is as large as the number of columns in use.
        last = _FIRST_MARK + BIDS * len(self._scored) - 1
        used = "+".join(f"(COUNTA({self._m}{c}{_FIRST_MARK}:{c}{last})>0)" for c in "EFGHI")
        self._ranking.write_string("A7", self._say("commissioners"))
        self._ranking.write_formula("B7", f"=0+{used}", self._centred, 0)

    def write_coefficients(self, bid: int) -> None:
        size, total = len(self._scored), _FIRST_BID + bid
        for position, (row, points) in enumerate(self._scored):
            n = _FIRST_MARK + bid * size + position
            edge = RULE_ABOVE if position == 0 else {}
            name = self._say("bid_number", number=bid + 1)
            self._marks.write_formula(f"A{n}", f"={self._r}A{total}", self._book.cell_format(edge), name)
            self._book.write(self._marks, n - 1, 1, row.criterion.code, edge)
            self._book.write(self._marks, n - 1, 2, row.criterion.name[self._language], edge)
            self._marks.write_formula(f"D{n}", f"={points}", self._centred, row.points)
            self._marks.write_row(f"E{n}", [None] * COMMISSIONERS, self._entry)
            best = (
                "MAX(" + ",".join(f"L{_FIRST_MARK + other * size + position}" for other in range(BIDS)) + ")"
            )
            # A bid that fell at a threshold before the rescaling sets no best coefficient.
            out = f'AND({self._r}$B$5="{self._say("before")}",{self._r}B{total}<{self._r}$B$4)'
            formulas = {
                "J": f'IF(COUNT(E{n}:I{n})=0,"",AVERAGE(E{n}:I{n}))',
                "K": f'IF(J{n}="","",D{n}*J{n})',
                "L": f'IF({self._r}H{total}=1,IF({out},"",J{n}),"")',
                "M": f'IF(L{n}="","",IF({best}=0,0,D{n}*L{n}/{best}))',
            }
            for column, formula in formulas.items():
                self._marks.write_formula(f"{column}{n}", f"={formula}", self._figure, "")

    def write_totals(self, bid: int) -> None:
        n, size = _FIRST_BID + bid, len(self._scored)
        first = _FIRST_MARK + bid * size
        points, marks, raw, rescaled = (
            f"{self._m}{a}{first}:{b}{first + size - 1}" for a, b in ("DD", "EI", "KK", "MM")
        )
        once, admitted, whole = (f"${c}${_FIRST_BID}:${c}${_FIRST_BID + BIDS - 1}" for c in "CIH")
        valid = f'COUNTIFS({marks},">=0",{marks},"<=1")'
        below = f'IF($B$5="{self._say("before")}",B{n},E{n})<$B$4'
        excluded, incomplete, passed = (
            f'"{self._say(key)}"' for key in ("excluded", "incomplete", "admitted")
        )
        formulas = {
            "B": f'IF(H{n}=1,ROUND(SUM({raw}),$B$6),"")',
            "C": f'IF(COUNT({rescaled})=0,"",ROUND(SUM({rescaled}),$B$6))',
            "D": f'IF(C{n}="","",IF(MAX({once})=0,0,ROUND(C{n}*SUM({points})/MAX({once}),$B$6)))',
            "E": f"CHOOSE($B$3+1,B{n},C{n},D{n})",
            "F": f'IF(H{n}="","",IF(H{n}=0,{incomplete},IF({below},{excluded},{passed})))',
            # Nobody is ranked while a bid is half scored, as the rescaling may still move.
            "G": f'IF(OR(I{n}="",COUNT({whole})>SUM({whole})),"",RANK(I{n},{admitted}))',
            "H": f'IF(COUNTA({marks})=0,"",IF(AND({valid}={size}*$B$7,COUNT($B$3)=1),1,0))',
            "I": f'IF(F{n}={passed},E{n},"")',
        }
        self._ranking.write_string(f"A{n}", self._say("bid_number", number=bid + 1), self._entry)
        for column, formula in formulas.items():
            look = self._centred if column in "FG" else self._figure
            self._ranking.write_formula(f"{column}{n}", f"={formula}", look, "")
