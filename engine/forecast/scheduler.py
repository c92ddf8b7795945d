"""Orders a network's logic once, and then schedules it as often as its progress changes."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import rustworkx

from engine.forecast.clock import DAY, Clock, minute_of
from engine.forecast.passes import Arc, Dates, Passes
from engine.plans.network import Network, Node
from engine.refusal import Refusal

_YEARS = (4, 20, 100)  # that the calendars are laid out for, beyond what the file states


class Loop(Exception):
    def __init__(self, keys: Sequence[str]) -> None:
        self.keys = keys


class _Laid(NamedTuple):
    """The calendars, laid out between two days."""

    first: int
    last: int
    clocks: dict[str, Clock]
    into: list[list[Arc]]
    out_of: list[list[Arc]]


class Scheduler:
    def __init__(self, network: Network) -> None:
        self.network, self._laid = network, dict[int, _Laid]()
        graph = rustworkx.PyDiGraph[int, None]()
        graph.add_nodes_from(range(len(network.nodes)))
        graph.add_edges_from_no_data(
            [
                (link.before, link.after)
                for link in network.links
                if "span" not in (network.nodes[link.before].kind, network.nodes[link.after].kind)
            ]
        )
        try:
            self._order = [at for at in rustworkx.topological_sort(graph) if network.nodes[at].kind != "span"]
        except rustworkx.DAGHasCycle:
            cycle = [network.nodes[at] for at, _ in rustworkx.digraph_find_cycle(graph)]
            keys = [node.key for node in cycle if node.kind != "gate"]
            raise Loop([*keys, *keys[:1]]) from None

    def run(self, nodes: Sequence[Node] | None = None, floors: Sequence[int] | None = None) -> Dates:
        """`nodes` are the network's own with other progress. No work that remains is before its `floor`."""
        for years in _YEARS:
            laid = self._laid.get(years) or self._laid.setdefault(years, self._lay(years))
            passes = Passes(self.network, nodes or self.network.nodes, laid.clocks, laid.into, laid.out_of)
            dates = passes.run(self._order, floors or [0] * len(self.network.nodes))
            if laid.first * DAY < dates.earliest and dates.latest < laid.last * DAY:
                return dates
        raise Refusal("forecast.too_long", years=_YEARS[-1])

    def clock(self, node: Node) -> Clock:
        """For counting its working days, once the network has been run."""
        return self._laid[max(self._laid)].clocks[node.calendar]

    def _lay(self, years: int) -> _Laid:
        network, now = self.network, minute_of(self.network.data_date or self.network.start) // DAY
        first = max(min(now, network.start.toordinal()) - 100 * years, 1)
        last = min(max(now, network.start.toordinal()) + 365 * years, date.max.toordinal())
        used = {node.calendar for node in network.nodes} | {link.calendar for link in network.links}
        used |= {node.crew_calendar for node in network.nodes if node.crew_calendar}
        clocks = {key: Clock(network.calendars[key], first, last) for key in used}
        laid = _Laid(first, last, clocks, [[] for _ in network.nodes], [[] for _ in network.nodes])
        for link in network.links:
            arc = Arc(
                link.before,
                link.after,
                link.kind[0] == "S",
                link.kind[1] == "S",
                link.lag,
                clocks[link.calendar],
            )
            if network.nodes[link.before].kind != "span":
                laid.into[link.after].append(arc)
            if network.nodes[link.after].kind != "span":
                laid.out_of[link.before].append(arc)
        return laid
