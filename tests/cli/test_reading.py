import json

import pytest

from bot.cli.reading import read
from engine.refusal import Refusal


def test_messages_are_read_as_text_or_with_their_day(tmp_path, capsys):
    file = tmp_path / "messages.txt"
    file.write_text('{"text": "roof finished yesterday", "today": "2026-06-02"}\r\n\r\nwhat is late?\r\n')
    read(file, as_json=True)
    report, question = json.loads(capsys.readouterr().out)["messages"]
    assert [(each["work"], each["percent"], each["finished"]) for each in report["items"]] == [
        ("roof", 100, "2026-06-01")
    ]
    assert (question["intent"], question["topic"], question["asks"]) == ("question", "late", False)


def test_a_bad_line_is_named(tmp_path):
    (file := tmp_path / "messages.txt").write_text('roof done\n{"today": "2026-06-02"}\n')
    with pytest.raises(Refusal, match="Line 2"):
        read(file)
