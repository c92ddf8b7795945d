import tomllib

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.paths import ROOT


def pins(file):
    return dict(line.split("==") for line in (ROOT / file).read_text().splitlines() if "==" in line)


def test_the_pins_lie_within_the_ranges():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = [each for extra in project["optional-dependencies"].values() for each in extra]
    everything = pins("requirements.txt") | pins("requirements-dev.txt")
    for ranges, pinned in ((project["dependencies"], pins("requirements.txt")), (extras, everything)):
        for wanted in map(Requirement, ranges):
            assert wanted.specifier.contains(pinned[canonicalize_name(wanted.name)]), wanted
