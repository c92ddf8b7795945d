import tomllib
from importlib.resources import files

VOCABULARY: dict[str, dict[str, list[str]]] = tomllib.loads(
    files("engine.plans.sheets").joinpath("vocabulary.toml").read_text(encoding="utf-8")
)
