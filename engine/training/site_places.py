"""Writes a place as a planner or the field might."""

from random import Random

from engine.language.place_words import CARDINALS, ORDINALS

Spot = dict[str, tuple[str, ...]]  # a kind of place, and the values that an activity covers
_PLANNER = {
    "level": (
        "Level {v}",
        "L{v}",
        "{nth} Floor",
        "{ordinal} Floor",
        "Floor {v}",
        "F{v}",
        "Lvl {v}",
        "Level {v:0>2}",
    ),
    "building": ("Building {v}", "Bldg {v}", "Block {v}", "Tower {v}"),
    "zone": ("Zone {v}", "Area {v}", "Sector {v}", "Zone # {v}"),
    "road": ("Road {v}", "Line {v}", "Section {v}", "Road No. {v}"),
    "lift": ("Lift {v}", "Pour {v}", "Stage {v}", "Part {v}"),
}
_FIELD = {
    "level": (
        *("L{v}", "lvl {v}", "level {v}", "{nth} floor", "{nth} flr", "{ordinal} floor", "LEVEL {v:0>2}"),
        *("fl {v}", "on {v}", "piso {v}", "level {cardinal}"),
    ),
    "building": ("bldg {v}", "building {v}", "Bldg {v}"),
    "zone": ("zone {v}", "area {v}", "Area {v}"),
}


def _filled(pattern: str, value: str) -> str:
    if not value.isdigit():
        return pattern.format(v=value)
    suffix = "th" if value in ("11", "12", "13") else {"1": "st", "2": "nd", "3": "rd"}.get(value[-1], "th")
    ordinal, cardinal = (
        next(word for word, v in table.items() if v == value) for table in (ORDINALS, CARDINALS)
    )
    return pattern.format(v=value, nth=value + suffix, ordinal=ordinal.title(), cardinal=cardinal)


class PlaceStyle:
    """One project's habits."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._patterns = {kind: rng.choice(patterns) for kind, patterns in _PLANNER.items()}
        self.joint = " - "  # between a name and its place
        if rng.random() < 0.15:
            self._patterns["level"], self.joint = "{v}", " "

    def planner(self, kind: str, values: tuple[str, ...]) -> str:
        if kind in ("side", "name"):
            return values[0].title()
        if len(values) > 1:
            plural = "Levels" if kind == "level" else "Areas"
            return f"{plural} {values[0]}{' & ' if len(values) == 2 else '-'}{values[-1]}"
        return _filled(self._patterns[kind], values[0])

    def field(self, kind: str, value: str) -> str:
        if kind == "side":
            return self._rng.choice(("{}", "{} side", "{} elev")).format(value)
        own = self._rng.random() < 0.25 or kind not in _FIELD
        return _filled(self._patterns[kind] if own else self._rng.choice(_FIELD[kind]), value)
