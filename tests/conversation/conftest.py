import pytest

from tests.support.site import SMALL, Site


@pytest.fixture
def empty_site(tmp_path, matcher):
    return Site(tmp_path, matcher)


@pytest.fixture
def site(empty_site):
    empty_site.admin.attach("Maple.csv", SMALL)
    return empty_site


@pytest.fixture
def sam(site):
    return site.member("Sam", "field")


@pytest.fixture
def group(site):
    site.admin.press(site.admin.one("project bind", chat="crew"), "Yes")
    return "crew"
