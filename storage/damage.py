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


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _is_whole(compressed: bytes) -> bool:
    try:
        zlib.decompress(compressed)
    except zlib.error:
        return False
    return True


def damaged(db: sqlite3.Connection, with_files: bool) -> list[str]:
    """The name of each such file or change. An earlier release has fewer columns to check."""
    db.create_function("checksum", 1, checksum)
    db.create_function("is_whole", 1, _is_whole)
    columns = set(db.execute("SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c"))
    queries = [
        f"SELECT subject FROM {table} t JOIN changes c ON c.id = t.change WHERE NOT {check}(t.{column})"
        for check, listed in (("is_whole", _COMPRESSED), ("json_valid", _JSON))
        for table, column in listed.items()
        if (table, column) in columns
    ]
    if with_files and ("checksums", "sha256") in columns:
        queries.append(
            "SELECT name FROM uploads JOIN checksums ON upload = id WHERE sha256 != checksum(content)"
        )
    return list(dict.fromkeys(name for query in queries for (name,) in db.execute(query)))
