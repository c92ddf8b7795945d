"""A project's draft grid, as the briefs and edits that were not undone, and its published versions."""

import zlib

from pydantic import TypeAdapter

from engine.grid.model import Brief, Draft, Edit, Grid
from storage.database import Repository

_BRIEF, _EDIT, _GRID = TypeAdapter(Brief), TypeAdapter(Edit), TypeAdapter(Grid)
_STANDING = "JOIN standing_changes c ON c.id = change WHERE c.project = ?"


class Grids(Repository):
    def add_brief(self, change: int, brief: Brief, upload: int | None) -> None:
        """A document starts a new draft. A paragraph, which has no upload, joins the current one."""
        self._db.insert("briefs", change=change, upload=upload, brief=zlib.compress(_BRIEF.dump_json(brief)))

    def add_edit(self, change: int, edit: Edit) -> None:
        self._db.insert("grid_edits", change=change, edit=_EDIT.dump_json(edit).decode())

    def draft(self, project: int) -> Draft | None:
        start = self._db.value(f"SELECT max(change) FROM briefs {_STANDING} AND upload IS NOT NULL", project)
        since = f"{_STANDING} AND change >= ? ORDER BY change"
        briefs = self._db.rows(f"SELECT brief FROM briefs {since}", project, start or 0)
        edits = self._db.rows(f"SELECT edit FROM grid_edits {since}", project, start or 0)
        draft = Draft(
            tuple(_BRIEF.validate_json(zlib.decompress(brief)) for (brief,) in briefs),
            tuple(_EDIT.validate_json(edit) for (edit,) in edits),
        )
        return draft if briefs else None

    def has_draft(self, project: int) -> bool:
        return bool(self._db.value(f"SELECT 1 FROM briefs {_STANDING} LIMIT 1", project))

    def publish(self, project: int, change: int, grid: Grid) -> None:
        """It is stored worked out, so that no later model or release can alter it."""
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
