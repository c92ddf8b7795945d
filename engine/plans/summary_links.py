"""Hands the links of summary rows down to the activities under them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

from engine.plans.limits import check
from engine.plans.model import Activity, Relation


def handed_down(
    activities: Sequence[Activity],
    under: Mapping[str, Sequence[str]],
    of_summaries: Mapping[str, Sequence[Relation]],
) -> list[Activity]:
    """`under` has each summary's activities, and `of_summaries` its predecessors. A link may name either.

    A summary finishes when all its activities have, and starts when the first does.
    """
    if not under:
        return list(activities)
    by_key = {each.key: each for each in activities}
    first = {s: min(keys, key=lambda key: by_key[key].start or date.max) for s, keys in under.items() if keys}
    last = {s: max(keys, key=lambda key: by_key[key].finish or date.min) for s, keys in under.items() if keys}

    def sources(link: Relation) -> Sequence[str]:
        if link.predecessor in first:
            return [first[link.predecessor]] if link.kind[0] == "S" else under[link.predecessor]
        return [link.predecessor] if link.predecessor in by_key else []

    links: dict[str, dict[Relation, None]] = {key: {} for key in by_key}
    count = 0
    for key, written in ({each.key: each.predecessors for each in activities} | dict(of_summaries)).items():
        for link in written:
            targets = under.get(key, [key]) if link.kind[1] == "S" or key not in last else [last[key]]
            check("links", count := count + len(targets) * len(sources(link)))
            for target in targets:
                links[target] |= {replace(link, predecessor=s): None for s in sources(link) if s != target}
    return [replace(each, predecessors=tuple(links[each.key])) for each in activities]
