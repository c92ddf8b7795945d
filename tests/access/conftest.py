import importlib
from contextlib import contextmanager

import pytest

from tests.access.world import World

# The table asks for the same slow result many times over. Each is made once, for the arguments picked here.
SLOW = {
    "engine.training.own_objectives:retrain": slice(1, None),
    "engine.plans.reading:read_workbook": slice(None),
    "engine.matching.matcher:Matcher.index": slice(1, 2),
    "engine.matching.matcher:Matcher.match": slice(1, None),
    "engine.suggesting.generating:_continued": slice(1, None),
    "engine.speech.whisper:Listener.transcribe": slice(0),
    "engine.grid.writing.chart:chart": slice(None),
    "engine.grid.writing.pdf:grid_pdf": slice(None),
    "engine.grid.writing.word:criteria_document": slice(None),
    "engine.grid.writing.workbook:grid_workbook": slice(None),
    "engine.consensus.chart:side_by_side": slice(None),
}


def remembering(function, picked):
    results = {}

    def remembered(*arguments, **named):
        if (key := repr(arguments[picked])) not in results:
            results[key] = function(*arguments, **named), arguments  # kept, as a repr may be an address
        return results[key][0]

    return remembered


@pytest.fixture(scope="session")
def built(tmp_path_factory, matcher):
    return World(tmp_path_factory.mktemp("world"), matcher).build()


@pytest.fixture(scope="session")
def quickly():
    """A context in which the slow results are remembered."""
    found = []
    for target, picked in SLOW.items():
        module, _, path = target.partition(":")
        holder, _, name = path.rpartition(".")
        owner = (
            getattr(importlib.import_module(module), holder) if holder else importlib.import_module(module)
        )
        found.append((owner, name, remembering(getattr(owner, name), picked)))

    @contextmanager
    def patched():
        with pytest.MonkeyPatch.context() as patch:
            for owner, name, function in found:
                patch.setattr(owner, name, function)
            yield

    return patched


@pytest.fixture
def world(built, quickly):
    built.enter()
    with quickly():
        yield built
