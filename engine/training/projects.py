"""Whole synthetic projects, coarse and detailed, whose tasks have known right answers."""

import re
from collections import defaultdict
from random import Random

from engine.lexicon.entries import (
    PAPERWORK_ACTIONS,
    Package,
    Sequence,
    fill,
    glossary,
    packages,
    sequences,
    site_chat,
)
from engine.plans.model import Activity, Kind
from engine.training.outlines import Case
from engine.training.site_places import PlaceStyle, Spot
from engine.training.wording import Work, Writer, distinct


class Project:
    def __init__(self, rng: Random, held_aside: bool = False) -> None:
        self.rng, self.writer, self.style = rng, Writer(rng, held_aside), PlaceStyle(rng)
        self._planner = Writer(rng)
        self.activities: list[Activity] = []
        self.spots: list[Spot] = []
        self.rows: defaultdict[Work, list[int]] = defaultdict(list)
        self._covered: list[list[Work]] = []
        self._coarse = rng.choice((0.0, 0.0, 0.15, 0.4, 0.8))
        self._in_name, self._in_wbs = rng.choice(((True, True), (True, False), (False, True)))
        self._headed = rng.random() < 0.85
        self._names = rng.sample(sorted(glossary()["places"]), 6)
        self._layout = self._lay_out()
        self._add_packages()
        for sequence in sequences():
            if sequence.family != "paperwork" and self.writer.chance(0.6 - self._coarse / 2):
                self._add_sequence(sequence)
        if self.writer.chance(0.7):
            self._add_paperwork()
        for name in rng.sample(site_chat()["milestones"]["names"], rng.randint(2, 15)):
            self._add(name, ("Milestones",), {}, [], "milestone")
        self.works = list(self.rows)
        skew = rng.choice((0.0, 0.5, 1.0))
        self._popularity = [rng.expovariate(1) ** skew * (0.08 if _is_office(w) else 1) for w in self.works]

    def _lay_out(self) -> dict[str, list[Spot]]:
        """The places that work repeats over, by what the package repeats by."""
        rng = self.rng

        def some(kind: str, values: list[str], chance: float) -> list[Spot]:
            return (
                [{kind: (value,)} for value in values[: rng.randint(2, 4)]] if rng.random() < chance else [{}]
            )

        named = self.writer.chance(0.6)
        buildings = some("building", rng.choice((list("1234"), list("ABCD"))), 0.5)
        if buildings[0] and named:
            buildings = [
                {**(b if rng.random() < 0.6 else {}), "name": (n,)}
                for b, n in zip(buildings, self._names, strict=False)
            ]
        levels: list[Spot] = [
            {"level": (str(level),)} for level in range(1, rng.choice((1, 3, 4, 6, 12)) + 1)
        ]
        zones = some(*rng.choice((("zone", list("1234")), ("zone", list("ABCD")), ("side", _SIDES))), 0.4)
        floors = [
            b | (level if len(levels) > 1 else {}) | z for b in buildings for level in levels for z in zones
        ]
        return {
            "site": [{}],
            "building": buildings,
            "level": floors[:40],
            "route": some("road", list("1358"), 0.6),
        }

    def _spots(self, per: str) -> list[Spot]:
        spots, roll = self._layout[per], self.rng.random()
        if per == "level" and roll < 0.2:
            return self._layout["building"]
        if per == "level" and roll < 0.3 and "level" in spots[0]:
            pairs = {(n, n + 1) for spot in spots if (n := int(spot["level"][0])) % 2}
            return [
                b | {"level": tuple(map(str, pair))}
                for b in self._layout["building"]
                for pair in sorted(pairs)
            ]
        return spots if roll < 0.8 else self.rng.sample(spots, self.rng.randint(1, len(spots)))

    def _add(
        self, name: str, headings: tuple[str, ...], spot: Spot, works: list[Work], kind: Kind = "task"
    ) -> None:
        labels = [self.style.planner(*each) for each in spot.items()]
        if labels and self._in_name:
            name = f"{name}{self.style.joint}{' '.join(labels)}"
        wbs = (*(labels if self._in_wbs else ()), *(headings if self._headed else ()))
        number = f"A{1000 + 10 * len(self.activities)}"
        for work in works:
            self.rows[work].append(len(self.activities))
        self.activities.append(Activity(number, number, name, wbs, kind))
        self.spots.append(spot)
        self._covered.append(works)

    def _add_packages(self) -> None:
        rng, everything = self.rng, packages()
        starts = rng.sample(range(len(everything)), rng.randint(8, 40))
        chosen = distinct(p for start in starts for p in everything[start : start + 7] if rng.random() < 0.7)
        lumped: dict[Package, None] = {}
        for package in chosen:
            if package not in lumped and self.writer.chance(self._coarse / 2):
                lump = rng.choices(package.lumps, [1.6**-rank for rank in range(len(package.lumps))])[0]
                members = [p for p in everything if lump in p.lumps]
                lumped |= dict.fromkeys(members)
                for spot in self._spots(package.per):
                    self._add(lump, package.umbrellas[-1:], spot, [Work(member) for member in members])
        rest = [Work(package) for package in chosen if package not in lumped]
        while rest:
            joined = (
                len(rest) > 1 and rest[0].package.trade == rest[1].package.trade and self.writer.chance(0.1)
            )
            works, rest = rest[: 1 + joined], rest[1 + joined :]
            package = works[0].package
            name = " & ".join(
                (self.writer if self.writer.chance(0.6) else self._planner).name(w) for w in works
            )
            headings = tuple(rng.sample(package.umbrellas, rng.randint(1, min(2, len(package.umbrellas)))))
            for spot in self._spots(package.per):
                self._add(name, headings, spot, works)
            if self.writer.chance(0.03):
                frame = rng.choice(site_chat()["milestones"]["frames"])
                self._add(fill(frame, name), ("Milestones",), {}, [], "milestone")

    def _add_sequence(self, sequence: Sequence) -> None:
        rng = self.rng
        steps = [step for step in sequence.steps if rng.random() < 0.75]
        for thing in rng.sample(sequence.objects, rng.randint(2, 4)):
            spots = self._spots(rng.choice(("site", "building", "route")))
            spots = [spot | {"lift": (n,)} for spot in spots for n in "12"] if rng.random() < 0.1 else spots
            with_thing = not self._headed or rng.random() < 0.6
            for step in steps:
                name = self.writer.name(Work(step, thing), with_thing)
                for spot in spots:
                    self._add(name, (thing[0].title(),), spot, [Work(step, thing)])

    def _add_paperwork(self) -> None:
        """Submittals and orders for the very materials that the field installs."""
        rng, sequence = self.rng, next(s for s in sequences() if s.family == "paperwork")
        installed = [work for work in self.rows if not work.thing and work.package.action == "install"]
        things = [
            (_material(self.activities[self.rows[w][0]].name),) * 3 for w in installed if rng.random() < 0.4
        ]
        frames = {step: rng.choice(step.names) for step in sequence.steps if rng.random() < 0.6}
        heading = rng.choice(("Procurement", "Submittals", "Preconstruction"))
        if heading == "Procurement" and rng.random() < 0.5:  # only the heading says that it is no field work
            frames[sequence.steps[-1]] = "{}"
        for thing in [*things, *rng.sample(sequence.objects, 6)]:
            for step, frame in frames.items():
                self._add(fill(frame, thing[0].title()), (heading,), {}, [Work(step, thing)])

    def case(self) -> Case:
        rng, writer, roll = self.rng, self.writer, self.rng.random()
        if roll < 0.04:
            return Case(writer.chat("outside"), frozenset())
        work = rng.choices(self.works, self._popularity)[0]
        spot = self.spots[rng.choice(self.rows[work])]
        if roll < 0.14:
            work = Work(rng.choice(packages()))
        elif not spot and writer.chance(0.25):  # a task may name a place although its activity has none
            spot = rng.choice(self._layout["level"])
        return self._case(work, spot)

    def case_at(self, row: int) -> Case:
        works = self._covered[row]
        return self._case(self.rng.choice(works), self.spots[row]) if works else self.case()

    def _case(self, work: Work, spot: Spot) -> Case:
        rng, writer = self.rng, self.writer
        share = rng.choice((1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.6, 0.0))
        said = {kind: rng.choice(values) for kind, values in spot.items() if rng.random() < share}
        rows = self.rows.get(work, [])
        right = [r for r in rows if all(v in self.spots[r].get(kind, (v,)) for kind, v in said.items())]
        return Case(writer.messy(self._placed(writer.task(work), said), work), frozenset(right))

    def _placed(self, text: str, said: dict[str, str]) -> str:
        labels = {kind: self.style.field(kind, value) for kind, value in said.items() if kind != "name"}
        if "name" in said:
            labels["name"] = (
                said["name"]
                if self.writer.chance(0.6)
                else self.rng.choice(glossary()["places"][said["name"]])
            )
            labels.pop(
                self.rng.choice(("building", "building", "name" if "building" in labels else "")), None
            )
        return self.writer.glued(" ".join(labels.values()), text) if labels else text


_SIDES = ["east", "west", "north", "south"]


def _material(name: str) -> str:
    return re.sub(r"(?i)^(?:furnish & )?(?:install\w*|set|erect|hang)(?: of)? | (?:- .*|\d+)$", "", name)


def _is_office(work: Work) -> bool:
    return work.package.action in PAPERWORK_ACTIONS
