import os
import shutil

import pytest
from hypothesis import settings

from bot.demo.tour import SCHEDULE, demo_file
from engine.models.store import ModelStore
from engine.plans.reading import read_plan
from tests.support.site import shared_reader

os.environ.setdefault("OMP_NUM_THREADS", "1")  # the cores are shared out among test processes
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The slowest first, so that no test process is left to finish alone."""
    items.sort(key=lambda item: "proofs" not in item.nodeid and "transcript" not in item.path.name)


@pytest.fixture(scope="session")
def models(tmp_path_factory):
    return ModelStore(cache=tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def matcher(models):
    from engine.matching.matcher import Matcher

    return Matcher.load(models)


@pytest.fixture(scope="session")
def message_reader():
    return shared_reader()


@pytest.fixture
def home(tmp_path, matcher):
    """A data folder whose caches are built, which saves each process that uses it ten seconds."""
    (tmp_path / "home").mkdir(mode=0o700)
    shutil.copytree(
        matcher.store.cache, tmp_path / "home" / "cache", ignore=shutil.ignore_patterns("project-*")
    )
    return tmp_path / "home"


@pytest.fixture(scope="session")
def demo():
    return read_plan(demo_file(SCHEDULE).content)


@pytest.fixture(scope="session")
def demo_index(matcher, demo):
    return matcher.index(demo.activities)
