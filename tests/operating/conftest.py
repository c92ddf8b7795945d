import json
import os

import pytest
from typer.testing import CliRunner

from bot.cli import app
from bot.runtime.home import open_store
from tests.support.site import SMALL, Site


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("TIEBACK_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("TIEBACK_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture
def store(home):
    """A project, with no need of a model."""
    store = open_store(home)
    store.projects.add("Maple", "UTC")
    return store


@pytest.fixture
def site(home, matcher):
    home.mkdir()
    site = Site(home, matcher)
    site.admin.attach("Maple.csv", SMALL)
    return site


@pytest.fixture
def run(home):
    def invoke(*arguments):
        result = CliRunner().invoke(app, [*map(str, arguments), "--json"], catch_exceptions=False)
        return json.loads(result.stdout) | {"exit": result.exit_code}

    return invoke
