import pytest

from tests.support.site import SMALL, Site


@pytest.fixture
def site(tmp_path, matcher):
    site = Site(tmp_path, matcher)
    site.admin.attach("Maple.csv", SMALL)
    return site


@pytest.fixture
def sam(site):
    return site.member("Sam", "field")
