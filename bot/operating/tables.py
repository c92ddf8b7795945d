"""The workbooks of an exported project."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime
from zoneinfo import ZoneInfo

from engine.documents.workbooks import Book, Cell
from engine.grid.editing import settle
from engine.grid.writing.workbook import grid_workbook
from engine.plans.model import Activity
from prompts.catalog import Language, say
from storage.projects import Project
from storage.store import Store

Rows = Iterable[Sequence[Cell]]
_WIDTHS = {
    "activities": (14, 44, 40, 13, 13, 9),
    "links": (46, 26, 14, 44, 16, 18),
    "reports": (10, 13, 16, 40, 56, 9, 10),
    "approvals": (14, 44, 12, 10, 13, 13, 13, 16, 13),
    "changes": (10, 18, 16, 16, 60, 10),
    "files": (44, 34, 18, 50),
    "people": (28, 36),
}


def workbooks(
    store: Store, project: Project, paths: Mapping[int, str], language: Language
) -> Iterator[tuple[str, bytes]]:
    yield "project.xlsx", _workbook(_Sheets(store, project, language).all(paths), language)
    draft = store.grids.draft(project.id)
    grids = {"draft": draft and settle(draft)} | {
        f"v{version}": store.grids.published(project.id, version)
        for version in range(1, store.grids.versions(project.id) + 1)
    }
    for mark, grid in grids.items():
        if grid and grid.weighted:
            yield f"grids/grid-{mark}.xlsx", grid_workbook(grid, project.name, language)


class _Sheets:
    def __init__(self, store: Store, project: Project, language: Language) -> None:
        self._store, self._project, self._language = store, project, language
        version = store.schedules.current(project.id)
        activities = store.schedules.load(version.id).activities if version else ()
        self._activities: dict[str, Activity] = {activity.key: activity for activity in activities}

    def all(self, paths: Mapping[int, str]) -> dict[str, Rows]:
        records, project = self._store.records, self._project.id
        return {
            "activities": (
                (each.id, each.name, " › ".join(each.wbs), each.start, each.finish, each.percent)
                for each in self._activities.values()
            ),
            "links": self._links(),
            "reports": (
                (change, date.fromisoformat(day), *said, self._yes(stands))
                for change, day, *said, stands in records.reports(project)
            ),
            "approvals": self._approvals(),
            "changes": (
                (change, self._local(at), *what, self._yes(stands))
                for change, at, *what, stands in records.changes(project)
            ),
            "files": (
                (paths[number], name, self._local(at), words)
                for number, name, at, words in records.files(project)
            ),
            "people": self._people(),
        }

    def _yes(self, value: bool) -> str:
        return say("buttons.yes" if value else "buttons.no", self._language)

    def _local(self, moment: str) -> datetime:
        return (
            datetime.fromisoformat(moment).astimezone(ZoneInfo(self._project.timezone)).replace(tzinfo=None)
        )

    def _activity(self, key: str) -> tuple[str, str]:
        if activity := self._activities.get(key):
            return activity.id, activity.name
        return "", say("linking.gone", self._language, key=key) if key else say(
            "buttons.outside", self._language
        )

    def _links(self) -> Rows:
        for task in reversed(self._store.tasks.decided(self._project.id)):
            assert task.decision
            decided = task.decision.by, self._local(task.decision.at.isoformat())
            for key in task.decision.keys or [""]:
                yield task.text, " › ".join(task.context), *self._activity(key), *decided

    def _approvals(self) -> Rows:
        for verdict in self._store.progress.verdicts(self._project.id):
            new = verdict.values or verdict.proposal.new
            yield (
                *self._activity(verdict.proposal.key),
                self._yes(verdict.values is not None),
                *(new.percent, new.start, new.finish, verdict.through, verdict.by, verdict.on),
            )

    def _people(self) -> Rows:
        for person in self._store.projects.members(self._project.id):
            roles = sorted(self._store.projects.roles(self._project.id, person))
            named = ", ".join(say(f"access.role_{role}", self._language) for role in roles)
            yield self._store.people.get(person).name, named


def _workbook(sheets: Mapping[str, Rows], language: Language) -> bytes:
    book = Book()
    for name, rows in sheets.items():
        title, *headings = say(f"operating.sheet_{name}", language).split("|")
        book.table(title, zip(headings, _WIDTHS[name], strict=True), rows, filtered=True)
    return book.save()
