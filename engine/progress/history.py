"""Where one piece of work stood on a day, from all that was said of it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from engine.plans.model import PlannedTask
from engine.progress.model import Mention


@dataclass
class State:
    percent: float | None = None
    stated: Mention | None = None  # the report that gave the percent
    started: date | None = None  # as stated
    first_seen: date | None = None  # when it was first reported as under way
    last_idle: date | None = None  # reported as not started
    finished: date | None = None
    finish_stated: bool = False
    remaining: Mention | None = None
    quantity: float | None = None
    quantity_done: float = 0.0
    unit: str = ""
    plan: PlannedTask | None = None  # its latest row with dates
    reports: tuple[Mention, ...] = ()

    def _count(self, mention: Mention) -> float | None:
        """A quantity without its total becomes a percent once the total is known, but never a finish."""
        facts = mention.facts
        if facts.quantity_done is None or (self.unit and facts.unit and facts.unit != self.unit):
            return None
        self.quantity_done = facts.quantity_done + (self.quantity_done if facts.adds else 0)
        return min(round(100 * self.quantity_done / self.quantity, 1), 99.0) if self.quantity else None

    def take(self, mention: Mention) -> None:
        facts, counted = mention.facts, self._count(mention)
        percent = counted if facts.percent is None else facts.percent
        if percent == 100:
            if facts.finished or not self.finished:
                unfinished = [] if facts.finished or not self.stated else [self.stated.day]
                self.finished = max([finish_in(mention), *unfinished])
                self.finish_stated = bool(facts.finished)
            self.remaining = None
        elif percent is not None or facts.remaining:
            if self.finished:  # it was not done after all
                self.percent = self.stated = None
            self.finished = None
        if percent is not None:
            self.percent, self.stated = percent, mention
        if facts.remaining is not None:
            self.remaining = mention
        self.started = facts.started or self.started
        if percent or facts.under_way or facts.started or facts.quantity_done:
            self.first_seen = min(filter(None, (self.first_seen, self.finished, mention.day)))
        elif percent == 0:
            self.started, self.first_seen, self.last_idle = None, None, mention.day
        self.reports += (mention,)


def finish_in(mention: Mention) -> date:
    """A row ticked off without an actual date is taken to have finished as planned."""
    planned = mention.row.finish if mention.row else None
    return mention.facts.finished or min(planned or mention.day, mention.day)


def day_of_work(mention: Mention) -> date:
    return finish_in(mention) if mention.facts.percent == 100 else mention.day


def state_on(through: date, mentions: Iterable[Mention]) -> State:
    """Ignores work done after that day, but counts later messages about an earlier start or finish."""
    state, seen = State(), set()
    ordered = sorted(mentions, key=lambda mention: (mention.day, mention.id))
    for mention in ordered:
        facts, row = mention.facts, mention.row
        if min(mention.day, mention.sent) <= through:
            state.plan = row if row and row.start and row.finish else state.plan
            if facts.quantity:
                state.quantity, state.unit = facts.quantity, facts.unit
    for mention in ordered:
        facts, said = mention.facts, (mention.day, mention.text.casefold())
        if not facts.is_progress or (facts.adds and said in seen):
            continue
        seen.add(said)
        if mention.day <= through or (facts.percent == 100 and finish_in(mention) <= through):
            state.take(mention)
        elif facts.started and facts.started <= through:
            state.started = facts.started
            state.first_seen = state.first_seen or facts.started
            state.reports += (mention,)
    return state
