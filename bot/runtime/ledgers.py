"""Reads a project's history into a ledger: all of it, some activities' part, or what is still open."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from heapq import nlargest

from engine.plans.model import Schedule
from engine.progress.ledger import Ledger, Rest
from engine.progress.leftovers import SHOWN
from engine.progress.model import FieldTask, Tally
from engine.progress.tallies import tallies_of
from storage.store import Store
from storage.tallies import Touched
from storage.tasks import Task


@dataclass(frozen=True)
class Ledgers:
    store: Store
    project: int
    schedule: Schedule
    version: int = 0  # none for a schedule that is not stored yet

    def field_tasks(self, tasks: Sequence[Task]) -> list[FieldTask]:
        """With all that was said and decided of each, oldest first."""
        project, store, numbers = self.project, self.store, [task.id for task in tasks]
        mentions = store.progress.mentions(project, numbers)
        shares, scopes = store.scopes.shares(project, numbers), store.scopes.judged(project, numbers)
        return [
            FieldTask(
                task.id,
                task.text,
                task.context,
                task.decision.keys if task.decision else None,
                tuple(mentions[task.id]),
                shares[task.id],
                task.decision.by if task.decision else "",
                scopes[task.id],
            )
            for task in sorted(tasks, key=lambda task: task.id)
        ]

    def whole(self) -> Ledger:
        with self.store.snapshot():
            tasks = [*self.store.tasks.decided(self.project), *self.store.tasks.undecided(self.project)]
            return Ledger(self.schedule, self.field_tasks(tasks), self.store.progress.verdicts(self.project))

    def part(
        self, keys: Collection[str], tasks: Collection[int] = (), others: Sequence[Tally] = ()
    ) -> Ledger:
        """Right for these activities and tasks alone. It costs nothing for the rest of the history."""
        store, project = self.store, self.project
        with store.snapshot():
            found = (*store.tasks.linked_to(project, keys), *store.tasks.numbered(project, tasks))
            read = self.field_tasks(list({task.id: task for task in found}.values()))
            return Ledger(
                self.schedule, read, store.progress.verdicts(project, keys), Rest(set(keys), others)
            )

    def current(self, since: date, also: Collection[str] = ()) -> Ledger:
        """Like the whole one for any day from `since`, with the history only of what is open or recent."""
        with self.store.snapshot():
            if not (touched := self._touched()):
                return self.whole()
            keys, tasks = touched.keys | set(also), touched.tasks
            telling = self.store.tallies.telling(self.project, since)
            others = [each for each in telling if each.key not in keys and each.task not in tasks]
            read = {each for each in others if each.is_open or each.last_day >= since}
            idle = (each for each in others if each.idle and each not in read)
            read |= set(nlargest(SHOWN, idle, key=lambda each: max(each.idle)))
            keys, tasks = keys | {each.key for each in read}, tasks | {each.task for each in read}
            return self.part(keys - {""}, tasks - {0}, [each for each in others if each not in read])

    def to_review(self) -> list[Task]:
        """The tasks that have no link yet, or whose activity has left the schedule, oldest first."""
        store, project, known = self.store, self.project, Ledger(self.schedule, [], []).activities
        with store.snapshot():
            if touched := self._touched():
                tasks = store.tasks.numbered(project, store.tallies.to_review(project) | touched.tasks)
            else:
                tasks = [*store.tasks.decided(project), *store.tasks.undecided(project)]
        waiting = (t for t in tasks if not t.decision or not set(t.decision.keys) <= known.keys())
        return sorted(waiting, key=lambda task: task.id)

    def _touched(self) -> Touched | None:
        """What has changed since it was tallied. None if this schedule has no tallies."""
        up_to = self.store.tallies.up_to(self.project, self.version)
        return None if up_to is None else self.store.tallies.touched(self.project, up_to)

    def catch_up(self) -> None:
        """At the end of a transaction, it tallies anew what that changed."""
        if (touched := self._touched()) and (touched.tasks or touched.keys):
            tallies = tallies_of(self.part(touched.keys, touched.tasks))
            newest = self.store.changes.newest_of(self.project)
            self.store.tallies.store(self.project, self.version, newest, tallies, touched)

    def rebuild(self) -> None:
        """It reads the whole history first, so that the transaction is short."""
        newest, tallies = self.store.changes.newest_of(self.project), list(tallies_of(self.whole()))
        with self.store.transaction():
            if self.store.schedules.get(self.version):  # unless the project was deleted meanwhile
                self.store.tallies.store(self.project, self.version, newest, tallies)
