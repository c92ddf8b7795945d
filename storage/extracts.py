"""One project as a database of its own. Its rows are copied to a new file, which never held any others."""

import sqlite3
from collections.abc import Callable
from pathlib import Path

from storage.database import Database
from storage.snapshots import WITHOUT_FILES, address, connected

_IN_PASSING = ("invitations", "jobs", "outbox", "questions")
# Optional foreign keys are not followed, as they would miss rows: a pasted brief has no file.
_CASCADES = """
    SELECT m.name, c.name, k."table"
    FROM sqlite_master m, pragma_foreign_key_list(m.name) k, pragma_table_info(m.name) c
    WHERE m.type = 'table' AND c.name = k."from" AND k.on_delete = 'CASCADE'
    AND (c."notnull" OR c.pk OR c.name = 'project')
"""


def _belonging(db: sqlite3.Connection) -> dict[str, str]:
    """Follows the foreign keys to find, for each table, the condition that selects a project's rows."""
    links = db.execute(_CASCADES).fetchall()
    picks, parents = {"projects": "id = :project"}, ["projects"]
    for parent in parents:
        for table, column, target in links:
            if target == parent and table not in picks:
                picks[table] = f"{column} IN (SELECT rowid FROM source.{parent} WHERE {picks[parent]})"
                parents.append(table)
    return picks


def extract(source: Path, project: int, target: Path, take: Callable[[int, str, bool, bytes], None]) -> None:
    """Files stay out of the copy. `take` gets each one's number, name, whether it is a photo, and content.

    Answers that are still sealed are left out.
    """
    Database(target).close()
    with connected(target) as db:
        picks, it = _belonging(db), {"project": project}
        picks["marks"] += " AND round IN (SELECT change FROM source.rounds WHERE revealed IS NOT NULL)"
        db.execute(f"PRAGMA application_id = {WITHOUT_FILES}")
        db.execute("ATTACH ? AS source", [address(source)])
        db.execute("BEGIN")  # everything is read as of one moment
        for table, pick in picks.items():
            if table not in _IN_PASSING:
                columns = "id, project, name, received_at, kept, x''" if table == "uploads" else "*"
                db.execute(f"INSERT INTO main.{table} SELECT {columns} FROM source.{table} WHERE {pick}", it)
        # Past authors keep their names. Only members keep an account, and nobody is admin.
        db.execute(
            "INSERT INTO main.people SELECT id, name, 0, language, :project FROM source.people WHERE id IN"
            " (SELECT person FROM main.members UNION SELECT person FROM main.changes"
            " UNION SELECT person FROM main.layouts)",
            it,
        )
        db.execute(
            "INSERT INTO main.accounts SELECT * FROM source.accounts"
            " WHERE person IN (SELECT person FROM main.members)"
        )
        db.execute(
            "DELETE FROM main.digests WHERE (platform, json_extract(message, '$.sender')) NOT IN"
            " (SELECT platform, user FROM main.accounts)"
        )
        for upload in db.execute(
            "SELECT id, name, id IN (SELECT upload FROM main.photos), content FROM source.uploads"
            " WHERE project = :project ORDER BY id",
            it,
        ):
            take(*upload)
        db.execute("COMMIT")


def lacks_answers(extracted: Path) -> bool:
    """Whether members had answered in a round that is still open."""
    with connected(extracted) as db:
        sql = (
            "SELECT 1 FROM rounds r JOIN standing_changes o ON o.id = r.change JOIN standing_changes c"
            " WHERE revealed IS NULL AND c.kind = 'marks' AND c.id > o.id"
            " AND c.id NOT IN (SELECT change FROM marks)"
        )
        return bool(db.execute(sql).fetchone())


def put_back(extracted: Path, content_of: Callable[[int], bytes]) -> None:
    with connected(extracted) as db:
        for (upload,) in db.execute("SELECT id FROM uploads").fetchall():
            db.execute("UPDATE uploads SET content = ? WHERE id = ?", (content_of(upload), upload))
        db.execute("PRAGMA application_id = 0")
