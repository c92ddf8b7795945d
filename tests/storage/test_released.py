"""What users stored with a release must open, whole, in every later one. The fixture never changes."""

import gzip
from pathlib import Path

from bot.chat import Chat
from bot.home import open_store
from bot.workshop import Workshop


def test_a_database_of_0_1_0_opens_whole(tmp_path, matcher, monkeypatch):
    monkeypatch.setenv("LANG", "C.UTF-8")
    stored = Path(__file__).with_name("release-0.1.0.db.gz").read_bytes()
    (tmp_path / "tieback.db").write_bytes(gzip.decompress(stored))
    store, shown = open_store(tmp_path), []
    chat = Chat(store, Workshop(store, matcher.store, matcher=matcher), shown.append, tmp_path)
    for message, expected in (
        ("links", "Drywall L3 · 60%"),
        ("review", "Roof › Weld membrane seams"),
        ("export links", "approved changes: 1"),
        ("grid v1", "O.1 Spatial flexibility"),
    ):
        shown.clear()
        chat.send(message)
        assert expected in "\n".join(shown)
    assert store.uploads.get(store.schedules.current(1).upload).content.startswith(b"id,wbs,name")
