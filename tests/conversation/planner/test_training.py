import json

import numpy as np
import pytest
from safetensors.numpy import save

from bot.runtime.workshop import RANKER
from engine.progress.model import Scope


@pytest.mark.parametrize("links", [0, 60])
def test_a_ranker_of_an_earlier_release_is_trained_again_from_the_links(site, matcher, links):
    names = np.frombuffer(json.dumps([["meaning"], ["length"]]).encode(), np.uint8)
    sam, store = site.member("Sam", "field"), site.store
    with store.transaction():
        store.projects.set_learned(1, RANKER, save({"names": names}))
        change = store.changes.add(1, 1, "link", "")
        for number in range(links):
            store.tasks.decide(change, store.tasks.ensure(1, f"blacktop load {number}").id, {"A500": Scope()})
    assert "Drywall L3" in sam.one("hang rock level 3").text
    site.workshop.retrain_outdated()
    assert matcher.ranker.tuned(store.projects.learned(1, RANKER))
    assert len(store.tasks.links(1)) == links
