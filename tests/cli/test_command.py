import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli import app
from engine.matching.matcher import Matcher
from tests.support.paths import ROOT
from tests.support.serving import TIEBACK, environment
from tests.support.site import SMALL


@pytest.fixture
def run(tmp_path, monkeypatch, matcher):
    """In this process, with the models that are already loaded."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TIEBACK_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(Matcher, "load", lambda _: matcher)
    (tmp_path / "plan.csv").write_text(SMALL)

    def invoke(*arguments):
        return json.loads(CliRunner().invoke(app, [*arguments, "--json"], catch_exceptions=False).stdout)

    return invoke


def refusal(tmp_path, *arguments, **settings):
    done = subprocess.run(
        [*TIEBACK, *arguments], env=environment(tmp_path, **settings), capture_output=True, text=True
    )
    assert done.returncode == 1 and not done.stdout and done.stderr.count("\n") == 1
    return done.stderr


def test_inspect(run):
    activity = run("inspect", "plan.csv")["activities"][2]
    expected = {
        "id": "A220",
        "name": "Drywall L2",
        "wbs": ["Interiors", "Level 2"],
        "start": None,
        "percent": None,
    }
    assert activity.items() >= expected.items()


def test_match_answers_every_task_in_order_and_stores_nothing(run, tmp_path):
    Path("tasks.csv").write_text("task\nzorp level 3\nhello\nblacktop about half\nzorp level 3\n")
    Path("links.csv").write_text("task,activity_id\nzorp level 2,A230\n")
    tasks = run("match", "plan.csv", "tasks.csv", "--links", "links.csv")["tasks"]
    assert [task["text"] for task in tasks] == [
        "zorp level 3",
        "hello",
        "blacktop about half",
        "zorp level 3",
    ]
    assert [task["percent"] for task in tasks] == [None, None, 50, None]
    assert {len(task["candidates"]) for task in tasks} == {5}
    assert (tasks[0]["verdict"], tasks[0]["candidates"][0]["id"]) == ("sure", "A330")
    assert not (tmp_path / "home" / "tieback.db").exists()


def test_suggest(run):
    [activity] = run("suggest", "plan.csv", "a320")["activities"]
    assert (
        activity["id"] == "A320"
        and all(task.endswith("L3") for task in activity["tasks"])
        and activity["tasks"]
    )


def test_refusals_are_one_line(tmp_path):
    assert "TIEBACK_TELEGRAM_TOKEN" in refusal(tmp_path, "serve")
    assert "needs both" in refusal(tmp_path, "serve", TIEBACK_SLACK_BOT_TOKEN="xoxb-1")
    assert "cannot be read" in refusal(tmp_path, "inspect", "no such file")
    assert "no pipeline" in refusal(tmp_path, "match", "a", "b", "--pipeline", "magic")


def test_commands_that_need_no_model_do_not_import_torch(tmp_path):
    script = "import sys; from bot.cli import app; app(sys.argv[1:], standalone_mode=False)"
    script += "; assert 'torch' not in sys.modules"
    for arguments in (["--help"], ["inspect", str(ROOT / "bot/demo/alder-court.xer")], ["chat"]):
        subprocess.run(
            [sys.executable, "-c", script, *arguments],
            env=environment(tmp_path),
            input=b"help\n",
            check=True,
            capture_output=True,
        )


def test_the_procfile_insists_on_a_home():
    command = (ROOT / "Procfile").read_text().partition(":")[2]
    done = subprocess.run(["/bin/sh", "-c", command], env={}, capture_output=True, text=True)
    assert done.returncode and "TIEBACK_HOME" in done.stderr


def test_the_demo_plays_its_tour_without_a_terminal(tmp_path):
    done = subprocess.run(
        [*TIEBACK, "chat", "--demo"],
        env=environment(tmp_path),
        cwd=tmp_path,
        input="",
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and not done.stderr
    for line in ("Linked to A3120 Drywall L3 East: 20% → 50%.", "sure links accepted", "Kept 2 tasks"):
        assert line in done.stdout
    assert "went wrong" not in done.stdout and not (tmp_path / "tieback.db").exists()
