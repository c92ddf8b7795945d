"""Which constraints are still open."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from engine.language.constraints import cause_key
from engine.progress.model import FieldTask, Mention


@dataclass(frozen=True, slots=True)
class Constraint:
    task: FieldTask
    mention: Mention

    @property
    def cause(self) -> str:
        return self.mention.facts.blocked

    def is_overdue(self, today: date) -> bool:
        return (self.mention.facts.owed_by or today) < today


def open_constraints(tasks: Sequence[FieldTask], through: date = date.max) -> list[Constraint]:
    """Oldest first. One that is repeated counts once, and finishing the task ends it."""
    found = []
    for task in tasks:
        held: dict[frozenset[str], Mention] = {}
        for mention in sorted((m for m in task.mentions if m.sent <= through), key=lambda each: each.id):
            facts = mention.facts
            held = {} if facts.percent == 100 else held
            if facts.lifts:
                held.pop(cause_key(facts.lifts), None)
            if facts.blocked:
                if key := cause_key(facts.blocked):
                    held.pop(frozenset(), None)  # a bare "blocked" now has its cause
                if key or not held:
                    held.setdefault(key, mention)
        found += [Constraint(task, mention) for mention in held.values()]
    return sorted(found, key=lambda each: each.mention.id)
