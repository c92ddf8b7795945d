from types import SimpleNamespace

import pytest

from bot.messages import Attachment
from tests.support.hospital import BRIEF, OBJECTIVES
from tests.support.site import Site


@pytest.fixture
def site(tmp_path, models):
    """A tender has no schedule, so the matcher is not loaded."""
    return Site(tmp_path, SimpleNamespace(store=models))


@pytest.fixture
def send(site):
    def send(person, name, content, caption="", **where):
        content = content.encode() if isinstance(content, str) else content
        heard = site.deliver(person.message(caption, attachment=Attachment("file", name), **where), content)
        return [each for each in heard if not each.text.endswith("%…")]

    return send


@pytest.fixture
def cleo(site, send):
    send(site.admin, "aims.csv", OBJECTIVES)
    send(site.admin, "wing.md", BRIEF)
    return site.member("Cleo", "client")


@pytest.fixture
def members(site, cleo):
    return [site.member(name, "committee") for name in ("Mia", "Noor", "Otto")]
