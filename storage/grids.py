"""A project's draft grid, as the briefs and edits that were not undone, and its published versions."""

import zlib
from collections.abc import Sequence

from pydantic import TypeAdapter

from engine.grid.model import Brief, Criterion, Draft, Edit, Grid
from storage.damage import is_whole
from storage.database import Repository

_BRIEF, _EDIT, _GRID = TypeAdapter(Brief), TypeAdapter(Edit), TypeAdapter(Grid)
_BRIEFS, _CRITERIA = TypeAdapter(list[Brief]), TypeAdapter(tuple[Criterion, ...])
# These tables are short. Left to itself, SQLite would go through all of a project's changes instead.
_STANDING = "CROSS JOIN standing_changes c ON c.id = change WHERE c.project = ?"
_LATEST = "ORDER BY change DESC LIMIT 1"


class Grids(Repository):
    def add_brief(self, change: int, brief: Brief, upload: int | None) -> None:
        """A document starts a new draft. A paragraph, which has no upload, joins the current one."""
        self._db.insert("briefs", change=change, upload=upload, brief=zlib.compress(_BRIEF.dump_json(brief)))

    def add_edit(self, change: int, edit: Edit) -> None:
        self._db.insert("grid_edits", change=change, edit=_EDIT.dump_json(edit).decode())

    def draft(self, project: int) -> Draft | None:
        start = self._db.value(f"SELECT max(change) FROM briefs {_STANDING} AND upload IS NOT NULL", project)
        since = f"{_STANDING} AND change >= ? ORDER BY change"
        added = self._db.rows(f"SELECT change, brief FROM briefs {since}", project, start or 0)
        briefs = [_BRIEF.validate_json(zlib.decompress(brief)) for _, brief in added]
        if not briefs:
            return None
        rescored = self._db.row(
            f"SELECT change, briefs FROM rescorings {since} DESC LIMIT 1", project, start or 0
        )
        if rescored:
            newer = {each.source.sha256: each for each in _BRIEFS.validate_json(zlib.decompress(rescored[1]))}
            briefs = [
                newer.get(brief.source.sha256, brief) if change < rescored[0] else brief
                for brief, (change, _) in zip(briefs, added, strict=True)
            ]
        # A code may mean something else in another list of objectives.
        listed = self._db.value(f"SELECT max(change) FROM objective_lists {_STANDING}", project) or 0
        edits = [(added[0][0], edit) for edit in briefs[0].carried] + [
            (change, _EDIT.validate_json(edit))
            for change, edit in self._db.rows(
                f"SELECT change, edit FROM grid_edits {since}", project, start or 0
            )
        ]
        return Draft(
            tuple(briefs),
            tuple(edit for change, edit in edits if change > listed or not edit.names_objectives),
        )

    def damaged_briefs(self, project: int, upload: int) -> list[int]:
        """Those that were read from the same file."""
        same = "SELECT upload FROM checksums WHERE sha256 = (SELECT sha256 FROM checksums WHERE upload = ?)"
        rows = self._db.rows(
            f"SELECT change, brief FROM briefs {_STANDING} AND upload IN ({same})", project, upload
        )
        return [change for change, brief in rows if not is_whole(brief)]

    def mend_brief(self, change: int, brief: Brief) -> None:
        self._db.run(
            "UPDATE briefs SET brief = ? WHERE change = ?", zlib.compress(_BRIEF.dump_json(brief)), change
        )

    def rescore(self, change: int, briefs: list[Brief]) -> None:
        self._db.insert("rescorings", change=change, briefs=zlib.compress(_BRIEFS.dump_json(briefs)))

    def changed_since(self, project: int, change: int) -> bool:
        tables = ("briefs", "grid_edits", "rescorings", "objective_lists")
        return any(
            self._db.value(f"SELECT 1 FROM {table} {_STANDING} AND change > ?", project, change)
            for table in tables
        )

    def set_objectives(self, change: int, criteria: Sequence[Criterion]) -> None:
        self._db.insert(
            "objective_lists", change=change, criteria=_CRITERIA.dump_json(tuple(criteria)).decode()
        )

    def objectives(self, project: int) -> tuple[Criterion, ...]:
        stored = self._db.value(f"SELECT criteria FROM objective_lists {_STANDING} {_LATEST}", project)
        return _CRITERIA.validate_json(stored) if stored else ()

    def set_scorer(self, change: int, objectives: str, arrays: bytes) -> None:
        self._db.insert("scorers", change=change, objectives=objectives, arrays=arrays)

    def scorer(self, project: int, objectives: str) -> bytes | None:
        sql = f"SELECT arrays FROM scorers {_STANDING} AND objectives = ? {_LATEST}"
        arrays: bytes | None = self._db.value(sql, project, objectives)
        return arrays

    def has_draft(self, project: int) -> bool:
        return bool(self._db.value(f"SELECT 1 FROM briefs {_STANDING} LIMIT 1", project))

    def publish(self, project: int, change: int, grid: Grid) -> None:
        """The computed grid is stored, so that no later model or release can alter it."""
        assert grid.publication
        stored = zlib.compress(_GRID.dump_json(grid))
        self._db.insert(
            "published_grids", project=project, version=grid.publication.version, change=change, grid=stored
        )

    def versions(self, project: int) -> int:
        return int(self._db.value("SELECT count(*) FROM published_grids WHERE project = ?", project))

    def published(self, project: int, version: int) -> Grid | None:
        sql = "SELECT grid FROM published_grids WHERE project = ? AND version = ?"
        stored = self._db.value(sql, project, version)
        return _GRID.validate_json(zlib.decompress(stored)) if stored else None
