"""What a project's brief is compared with: other briefs, and a standard grid."""

import json
import zlib

from pydantic import TypeAdapter

from engine.grid.model import Brief
from storage.database import Repository

_BRIEF = TypeAdapter(Brief)
_STANDING = "CROSS JOIN standing_changes c ON c.id = change WHERE c.project = ?"


class Comparisons(Repository):
    def add_brief(self, change: int, brief: Brief) -> None:
        self._db.insert("compared_briefs", change=change, brief=zlib.compress(_BRIEF.dump_json(brief)))

    def briefs(self, project: int) -> dict[int, Brief]:
        """Each is keyed by the change that added it."""
        rows = self._db.rows(
            f"SELECT change, brief FROM compared_briefs {_STANDING} ORDER BY change", project
        )
        return {change: _BRIEF.validate_json(zlib.decompress(brief)) for change, brief in rows}

    def set_standard(self, change: int, objectives: str, weights: dict[str, float]) -> None:
        self._db.insert("standard_grids", change=change, objectives=objectives, weights=json.dumps(weights))

    def standard(self, project: int, objectives: str) -> dict[str, float]:
        sql = f"SELECT weights FROM standard_grids {_STANDING} AND objectives = ? ORDER BY change DESC"
        weights: dict[str, float] = json.loads(self._db.value(sql, project, objectives) or "{}")
        return weights
