"""Where members' labels agree, and how far."""

from collections import Counter
from collections.abc import Collection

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
    from statsmodels.stats.inter_rater import fleiss_kappa  # type: ignore[import-untyped]

    used = {code for marks in members for mark in marks.values() for code in mark.codes}
    votes = [
        sum(code in marks[item].codes for marks in members) for item in range(agenda.size) for code in used
    ]
    if sum(votes) in (0, len(votes) * len(members)):
        return None
    return float(fleiss_kappa([[yes, len(members) - yes] for yes in votes]))
