"""A forecast in words, for the chat and the owner's report. A date that is in doubt becomes a movement."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from engine.documents.formats import day, figure
from engine.forecast.chain import causes, causes_since, chain_to
from engine.forecast.projection import Projection
from engine.plans.model import Activity, Schedule
from engine.progress.forecasting import Forecast
from prompts.catalog import Language, say

_SHOWN = 4


def finish_of(schedule: Schedule, key: str | None = None) -> date | None:
    """As the file states it: of that activity, or of all the work."""
    work = (a for a in schedule.activities if (a.key == key if key else a.kind != "level_of_effort"))
    return max(filter(None, (each.finish for each in work)), default=None)


def named(activity: Activity) -> str:
    return f"{activity.id} {activity.name[:100]}"


@dataclass(frozen=True)
class Words:
    forecast: Forecast
    language: Language
    baseline: Schedule | None = None
    previous: Schedule | None = None

    def word(self, key: str, /, **values: object) -> str:
        return say(f"forecast.{key}", self.language, **values)

    def against(self, days: int, what: str) -> str:
        key = "report.later" if days > 0 else "report.earlier" if days else "report.same"
        return say(key, self.language, count=abs(days), what=say(f"report.the_{what}", self.language))

    def date_of(self, projection: Projection, key: str | None = None) -> date | None:
        is_sure = projection.is_sure_of(key) if key else projection.basis.trust == "dates"
        return (projection.finish_of(key) if key else projection.finish) if is_sure else None

    def outcome(self, projection: Projection, key: str | None = None) -> str:
        """The date, if it can be trusted, and how it compares."""
        when = self.date_of(projection, key)
        parts = [day(when, self.language)] if when else []
        parts.append(self.against(self.forecast.moved(key, projection), "update"))
        if when and self.baseline and (planned := finish_of(self.baseline, key)):
            parts.append(self.against((when - planned).days, "baseline"))
        if when and (required := self.forecast.basis.required(key)):
            standing = "misses" if when > required else "meets"
            parts.append(self.word(standing, count=(when - required).days, date=day(required, self.language)))
        if when and when < self.forecast.today and (not key or projection.is_open(key)):
            parts.append(self.word("is_past"))
        return ", ".join(parts)

    def change(self, before: Projection, after: Projection, key: str | None = None) -> str:
        """Empty where nothing moves."""
        if not (days := self.forecast.moved(key, after) - self.forecast.moved(key, before)):
            return ""
        moves = self.word("later" if days > 0 else "earlier", count=abs(days))
        when = self.date_of(after, key)
        return self.word("to_date", movement=moves, date=day(when, self.language)) if when else moves

    def finish(self) -> str:
        return self.word("finish", outcome=self.outcome(self.forecast.approved))

    def milestones(self) -> list[str]:
        return [
            f"{m.name[:100]}: {self.outcome(self.forecast.approved, m.key)}"
            for m in self.forecast.key_milestones
        ]

    def driving(self, key: str | None = None) -> list[Activity]:
        approved = self.forecast.approved
        return [a for a in chain_to(approved, key) if approved.is_open(a.key) and a.kind == "task"]

    def dated(self, activity: Activity) -> str:
        if not self.forecast.approved.is_sure_of(activity.key):
            return named(activity)
        expected = self.forecast.approved.expected(activity)
        days = dict.fromkeys(day(each, self.language) for each in (expected.start, expected.finish))
        return f"{named(activity)} · {' – '.join(days)}"

    def _slipped(self, activity: Activity, days: float | None) -> str:
        if days is None:
            return self.word("is_new", activity=named(activity))
        key = "lost" if days > 0 else "gained"
        line = self.word(
            key, activity=named(activity), count=abs(days), days=figure(abs(days), self.language)
        )
        approval = self.forecast.ledger.approvals.get(activity.key)
        return f"{line} {self.word('is_assumed')}" if approval and approval.is_assumed else line

    def causes(self) -> tuple[str, list[str]]:
        """What moved the finish since the update or, failing that, what moved it in the update."""
        forecast, found = self.forecast, list[tuple[Activity, float | None]]()
        if forecast.moved():
            heading = self.word("why")
            found += causes(forecast.approved, forecast.scheduled)
        else:
            now = finish_of(forecast.ledger.schedule)
            earlier = {"previous": self.previous, "baseline": self.baseline}
            ends = {name: finish_of(each) for name, each in earlier.items() if each}
            name = next((name for name, then in ends.items() if now and then and now != then), "")
            if not (now and (then := ends.get(name)) and (schedule := earlier[name])):
                return "", []
            heading = self.word("why_update", movement=self.against((now - then).days, name))
            found += causes_since(forecast.scheduled, schedule)
        largest = sorted(found, key=lambda each: -abs(each[1] or 0))[:_SHOWN]
        return heading, [self._slipped(*each) for each in found if each in largest]

    def pending(self) -> list[str]:
        forecast = self.forecast
        if forecast.reported.scenario == forecast.approved.scenario:
            return []
        if change := self.change(forecast.approved, forecast.reported):
            return [self.word("pending", change=change)]
        moves = ((m, self.change(forecast.approved, forecast.reported, m.key)) for m in forecast.milestones)
        moved = [
            self.word("pending_milestone", name=m.name[:100], change=change) for m, change in moves if change
        ]
        return [" ".join([self.word("pending_nothing"), *moved[:2]])]

    def silence(self) -> list[str]:
        if not (silent := self.forecast.silent):
            return []
        change = self.change(self.forecast.reported, self.forecast.stalled)
        risk = self.word("if_stalled", change=change) if change else self.word("if_stalled_nothing")
        return [f"{self.word('silent', count=len(silent))} {risk}"]

    def doubts(self) -> Sequence[str]:
        basis = self.forecast.basis
        return (
            [*basis.doubts(self.language), self.word("only_movements")] if basis.trust == "movements" else []
        )
