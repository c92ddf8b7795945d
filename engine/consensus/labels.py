"""Where members' labels agree, and how far."""

from collections import Counter
from collections.abc import Collection, Sequence

from engine.consensus.model import Agenda, Mark, Marks


def agreed(agenda: Agenda, members: Collection[Marks], settled: Marks) -> Marks:
    """What was settled, and what all labelled alike."""
    given = ({marks[item].codes for marks in members} for item in range(agenda.size))
    return {item: Mark(codes.pop()) for item, codes in enumerate(given) if len(codes) == 1} | settled


def majority(members: Collection[Marks], item: int) -> Mark | None:
    """The very labels that more than half gave, if any."""
    codes, votes = Counter(marks[item].codes for marks in members).most_common(1)[0]
    return Mark(codes) if 2 * votes > len(members) else None


def kappa(agenda: Agenda, members: Collection[Marks]) -> float | None:
    """Fleiss' kappa, over the yes or no of each sentence and each objective that anyone used."""
    used = {code for marks in members for mark in marks.values() for code in mark.codes}
    votes = [
        sum(code in marks[item].codes for marks in members) for item in range(agenda.size) for code in used
    ]
    if len(members) < 2 or sum(votes) in (0, len(votes) * len(members)):
        return None
    return fleiss_kappa([[yes, len(members) - yes] for yes in votes])


def fleiss_kappa(counts: Sequence[Sequence[int]]) -> float:
    """`counts` has a row for each subject, with the number of raters who chose each category."""
    raters = sum(counts[0])
    ratings = raters * len(counts)
    observed = sum(n * (n - 1) for row in counts for n in row) / (ratings * (raters - 1))
    by_chance = sum((sum(category) / ratings) ** 2 for category in zip(*counts, strict=True))
    return (observed - by_chance) / (1 - by_chance)
