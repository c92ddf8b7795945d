from datetime import date

import pytest

from engine.language.model import Facts
from engine.plans.model import Activity, Schedule
from engine.progress.judge import Judge, Link, Said
from engine.progress.scope_model import Reading
from engine.progress.twins import twins_of

KERBS = Activity("A1", "A1", "Kerbs and Gutters", duration_days=10)
TODAY = date(2026, 6, 19)


class Words:
    """Stands for the model, whose opinion of the words is one piece of the evidence."""

    def __init__(self, whole):
        self.whole = whole

    def read(self, pairs):
        return [Reading(self.whole, 0.3, 0) for _ in pairs]


@pytest.mark.parametrize(
    ("words", "facts", "is_whole"),
    [
        (-1, Facts(100), False),
        (-1, Facts(100, started=date(2026, 6, 8)), True),
        (-1, Facts(100, started=date(2026, 6, 8), finished=date(2026, 6, 9)), False),
        (-4, Facts(100, started=date(2026, 6, 8)), False),
        (4, Facts(100, remark="no paving yet"), True),
        (2, Facts(100, remark="no paving yet"), False),
        (4, Facts(100, remark="no gutters yet"), False),
    ],
)
def test_the_time_worked_speaks_for_the_whole_and_what_remains_against_it(words, facts, is_whole):
    judge = Judge(Words(words), twins_of(Schedule("Road", (KERBS,))))
    [scope] = judge.scopes([Link(KERBS, "kerb stones", percent=100, said=Said.of(facts, TODAY))])
    assert scope.whole == is_whole
