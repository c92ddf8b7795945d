"""Finds stored values that have changed on the disk, which SQLite's own check does not see."""

import hashlib
import sqlite3
import zlib

# zlib keeps a checksum of its own.
_COMPRESSED = {
    "schedule_versions": "schedule",
    "baselines": "schedule",
    "briefs": "brief",
    "compared_briefs": "brief",
    "rescorings": "briefs",
    "published_grids": "grid",
}
_JSON = {"mentions": "facts", "decisions": "keys", "verdicts": "verdict", "scopes": "scope", "marks": "marks"}
_NAMES = {"projects": "name", "people": "name", "tasks": "text"}


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def is_whole(compressed: bytes) -> bool:
    try:
        zlib.decompress(compressed)
    except zlib.error:
        return False
    return True


def _lacks_zeros(text: bytes) -> bool:
    return bytes(8) not in text


def damaged(db: sqlite3.Connection, with_files: bool) -> list[str]:
    """The name of each such file, or change that was not undone. An earlier release has fewer columns."""
    db.create_function("checksum", 1, checksum)
    db.create_function("is_whole", 1, is_whole)
    db.create_function("lacks_zeros", 1, _lacks_zeros)
    columns = set(db.execute("SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c"))
    checks = [(table, column, f"is_whole(t.{column})") for table, column in _COMPRESSED.items()]
    checks += [(table, column, f"json_valid(t.{column})") for table, column in _JSON.items()]
    checks += [(table, "text", "lacks_zeros(CAST(t.text AS BLOB))") for table in ("mentions", "notes")]
    # A report's percent is stored twice, so each copy checks the other.
    same = "coalesce(iif(json_valid(t.facts), json_extract(t.facts, '$.percent') = t.percent, 0), 1)"
    checks.append(("mentions", "facts", same))
    queries = [
        f"SELECT subject FROM {table} t JOIN standing_changes c ON c.id = t.change WHERE NOT {check}"
        for table, column, check in checks
        if (table, column) in columns
    ]
    queries += [
        f"SELECT '{table} ' || id FROM {table} WHERE NOT lacks_zeros(CAST({column} AS BLOB))"
        for table, column in _NAMES.items()
    ]
    if with_files and ("checksums", "sha256") in columns:
        queries.append(
            "SELECT name FROM uploads JOIN checksums ON upload = id WHERE sha256 != checksum(content)"
        )
    return list(dict.fromkeys(name for query in queries for (name,) in db.execute(query)))
