"""The bids and the tender's rules, as typed: "Alfa; Beta; rescaling 1; threshold 48 before"."""

import re
from typing import Any

from engine.consensus import typed
from engine.consensus.model import Rules
from engine.language.words import spellings
from engine.plans.text import plain
from engine.refusal import Refusal
from prompts.catalog import catalog

MAX_BIDS, _LONGEST, _MOST_DECIMALS = 40, 80, 6
_SETTINGS = ("rescaling", "threshold", "decimals", "coefficient_decimals", "truncate")


def _words(name: str) -> list[str]:
    return [word for words in catalog()[f"bidding.{name}_words"].values() for word in words.split(", ")]


def read_terms(text: str, total: int) -> tuple[tuple[str, ...], Rules]:
    """A firm's name may hold a comma, so commas separate bids only where nothing else does."""
    parts = re.split(r"[;\n]" if re.search(r"[;\n]", text) else r",(?!\d)", text)
    bids, said, ended = list[str](), dict[str, str](), False
    for part in filter(None, (" ".join(part.split()) for part in parts)):
        for name in _SETTINGS:
            if found := re.fullmatch(rf"(?i)(?:{'|'.join(_words(name))})\b[\s:=]*(.*)", part):
                if name in said:
                    raise Refusal(f"bidding.how_{name}")
                said[name], ended = found[1], bool(bids)
                break
        else:
            # Once a rule has ended the list of bids, all that follows is a rule.
            if ended or any(re.search(rf"\b{sign}", plain(part)) for sign in spellings("bidding.rule_signs")):
                raise Refusal("bidding.unknown_rule", text=part[:_LONGEST])
            bids.append(part)
    distinct = len({bid.casefold() for bid in bids}) == len(bids)
    if not (1 <= len(bids) <= MAX_BIDS and distinct and max(map(len, bids)) <= _LONGEST):
        raise Refusal("bidding.how", limit=MAX_BIDS)
    return tuple(bids), _rules(said, total)


def _rules(said: dict[str, str], total: int) -> Rules:
    rules: dict[str, Any] = {"truncate": "truncate" in said, "strict": True}
    if "rescaling" not in said:
        raise Refusal("bidding.state_rescaling")
    if said.get("truncate"):
        raise Refusal("bidding.how_truncate")
    for name, most in (
        ("rescaling", 2),
        ("decimals", _MOST_DECIMALS),
        ("coefficient_decimals", _MOST_DECIMALS),
    ):
        if name in said:
            if said[name] not in map(str, range(most + 1)):
                raise Refusal(f"bidding.how_{name}")
            rules[name] = int(said[name])
    if "threshold" in said:
        figure, _, when = said["threshold"].partition(" ")
        threshold, when = typed.number(figure), plain(when)
        # Rulings differ on whether a threshold comes before rescaling, so the user must say.
        known = when in _words("before") + _words("after") or not (when or rules.get("rescaling"))
        if threshold is None or "%" in figure or threshold > total or not known:
            raise Refusal("bidding.how_threshold")
        rules |= {"threshold": threshold, "threshold_first": when not in _words("after")}
    return Rules(**rules)
