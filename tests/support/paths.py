"""Where the project and the tests' own files are."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
DATA, RELEASES = ROOT / "tests/support/data", ROOT / "tests/storage"
