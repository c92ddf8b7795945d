"""The scope judge's training pairs: written reports of invented activities, and pairs from the lexicon."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from random import Random

from engine.language.reader import Reader
from engine.language.text import STOP_WORDS, normalise, stems
from engine.lexicon.entries import Package, fill, glossary, packages, sections, sequences
from engine.matching.outline import describe
from engine.plans.model import Activity
from engine.progress.twins import Twins
from engine.training.wording import Work, Writer
from engine.training.written import data_files

_FROM_LEXICON = 10_000
_SPOTS = (
    "east side",
    "west half",
    "north end",
    "south",
    "room 214",
    "bay 2",
    "zone 3",
    "level 4",
    "lato nord",
)

_ANY_DAY = date(2026, 6, 10)


@dataclass(frozen=True, slots=True)
class Example:
    """A field is None where the answer is unknown, and training skips it."""

    first: str
    second: str
    whole: int | None = None
    share: float | None = None
    same: int | None = None


@dataclass(frozen=True, slots=True)
class Written:
    """An activity and its reports, as the judge reads them. Each report has several readings."""

    name: str
    wholes: list[tuple[str, ...]]
    parts: list[tuple[float, list[tuple[str, ...]]]]


def _written(title: str, lists: dict[str, tuple[str, ...]], reader: Reader) -> Written:
    *headings, name = map(str.strip, title.split(" > "))
    activity = Activity("A", "A1000", name, tuple(headings))
    # A schedule's outline passes over a heading that nearly all its activities share.
    schedule = [activity, Activity("B", "A1010", "Other")]
    twins = Twins(schedule, describe(schedule))
    reader.read_ahead([message for listed in lists.values() for message in listed])

    def readings(message: str) -> tuple[str, ...]:
        """As the chat leaves it, and with its progress words, which a reader may miss."""
        reports = reader.read(message, _ANY_DAY, "work").reports
        task = " ".join(each.task for each in reports) or message
        return tuple(twins.of_task(each, (), activity) for each in (task, message))

    parts = [
        (float(share) / 100, list(map(readings, messages)))
        for key, (share, *messages) in lists.items()
        if key != "whole"
    ]
    return Written(twins.of_activity(activity), list(map(readings, lists["whole"])), parts)


def written(reader: Reader) -> list[Written]:
    return [
        _written(title, lists, reader)
        for file in data_files("scopes", ".ini")
        for title, lists in sections(file).items()
    ]


def from_written(each: Written, rng: Random) -> Iterator[Example]:
    def said(readings: tuple[str, ...]) -> str:
        return readings[rng.random() < 0.15]

    yield from (Example(said(whole), each.name, whole=1) for whole in each.wholes)
    for number, (share, reports) in enumerate(each.parts):
        one, another = rng.sample(reports, 2)
        yield from (Example(said(report), each.name, whole=0, share=share) for report in reports)
        yield Example(one[0], another[0], same=1)
        if len(each.parts) > 1:
            yield Example(one[0], rng.choice(each.parts[number - 1][1])[0], same=0)
    yield Example(_retold(each.name, rng), each.name, whole=1)


def _retold(activity: str, rng: Random) -> str:
    """Most of its name's words in another order, perhaps with some of a heading's."""
    name, *headings = (part.split() for part in activity.split(" | "))
    kept = [word for word in name if word not in STOP_WORDS and rng.random() < 0.85] or name
    turn = rng.randrange(len(kept) or 1)
    around = rng.choice(headings)[: rng.randint(0, 2)] if headings else []
    return " ".join([*around, *kept[turn:], *kept[:turn]])


class FromLexicon:
    def __init__(self) -> None:
        members: defaultdict[str, list[Package]] = defaultdict(list)
        for package in packages():
            for lump in package.lumps:
                members[lump].append(package)
        # A lump of one trade, such as "Drywall", is often just a name for its main work.
        self._lumps = [(lump, held) for lump, held in members.items() if len({p.trade for p in held}) > 2]
        self._rooms = sorted(glossary()["places"])

    def draw(self, rng: Random) -> Example:
        writer, package, roll = Writer(rng), rng.choice(packages()), rng.random()
        if writer.chance(0.25):
            return _from_sequence(writer)
        name = normalise(writer.name(Work(package)))
        if package.umbrellas and writer.chance(0.6):
            name += f" | {normalise(rng.choice(package.umbrellas))}"
        ways = (
            rng.choice((package.names, package.whole, package.whole, package.foreign_names)) or package.names
        )
        all_of_it = writer.reworded(rng.choice(ways)) if writer.chance(0.3) else rng.choice(ways)
        if roll < 0.42:
            return Example(normalise(all_of_it), name, whole=1)
        if roll < 0.5:  # A place that is also in the headings does not narrow the work.
            room = rng.choice(self._rooms)
            task = writer.glued(rng.choice((room, *glossary()["places"][room])), all_of_it)
            return Example(normalise(task), f"{name} | {normalise(room)}", whole=1)
        if roll < 0.62:
            return Example(normalise(writer.glued(rng.choice(_SPOTS), all_of_it)), name, whole=0, share=0.3)
        if roll < 0.72:
            lump, held = rng.choice(self._lumps)
            member = rng.choice(held)
            task = rng.choice((*member.names, *member.whole, *member.steps))
            return Example(normalise(task), normalise(lump), whole=0)
        step = rng.choice(_lesser_steps(package))
        return Example(normalise(step), name, whole=0, share=1 / len(package.steps))


def _lesser_steps(package: Package) -> list[str]:
    """The steps that are most like the package's names often stand for all of it, and are left out."""
    named = Counter(word for each in (*package.names, *package.whole) for word in stems(each))
    ranked = sorted(
        package.steps, key=lambda step: sum(named[word] for word in stems(step)) / (len(stems(step)) + 1)
    )
    return ranked[: len(ranked) // 2 + 1]


def _from_sequence(writer: Writer) -> Example:
    """One operation on an object, or a lesser step of it, against that operation's activity."""
    rng = writer.rng
    sequence = rng.choices(sequences(), [len(each.steps) for each in sequences()])[0]
    thing, step = rng.choice(sequence.objects), rng.choice(sequence.steps)
    ways = [each for each in (*step.names, *step.wordings) if "{}" in each and each not in step.steps]
    task = normalise(fill(rng.choice(ways or step.names), rng.choice(thing[:-2] or thing)))
    name = normalise(writer.name(Work(step, thing)))
    if writer.chance(0.3):
        name = f"{normalise(writer.name(Work(step, thing), with_thing=False))} | {normalise(thing[0])}"
    if writer.chance(0.7):
        return Example(task, name, whole=1)
    lesser = fill(rng.choice(_lesser_steps(step)), thing[0])
    return Example(normalise(lesser), name, whole=0, share=1 / len(step.steps))


def examples(activities: Sequence[Written], seed: int = 0) -> list[Example]:
    rng, lexicon = Random(seed), FromLexicon()
    found = [example for each in activities for example in from_written(each, rng)]
    return found + [lexicon.draw(rng) for _ in range(_FROM_LEXICON)]
