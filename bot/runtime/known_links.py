"""Each project's links, kept in memory because every match reads them all."""

from dataclasses import dataclass

from engine.matching.model import Example
from storage.store import Store
from storage.tasks import Link


@dataclass(frozen=True)
class Links:
    """Newest first."""

    up_to: int  # the last change that they hold
    links: list[Link]
    examples: list[Example]


class KnownLinks:
    def __init__(self, store: Store) -> None:
        self._store, self._known = store, dict[int, Links]()

    def of(self, project: int) -> Links:
        """Only those that have changed are read again."""
        store, known, may_roll_back = self._store, self._known.get(project), self._store.in_transaction()
        with store.snapshot():
            newest = store.changes.newest_of(project)
            if known and known.up_to == newest:
                return known
            if known and known.up_to < newest:
                touched = store.tallies.touched(project, known.up_to).tasks
                links = [
                    *store.tasks.links(project, touched),
                    *(e for e in known.links if e.task not in touched),
                ]
            else:
                links = store.tasks.links(project)
        links.sort(key=lambda link: -link.decision)
        found = Links(newest, links, [example for link in links for example in link.examples])
        if not may_roll_back:
            self._known[project] = found
        return found

    def forget(self, project: int) -> None:
        self._known.pop(project, None)
