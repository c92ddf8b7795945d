"""Splits one sentence into its items, and "F/R/P" into its steps."""

import re
from collections.abc import Set
from dataclasses import replace
from datetime import date

from engine.language.constraints import cause_in, read_lifting
from engine.language.model import Facts, Report
from engine.language.reading import read_report
from engine.language.small_talk import names_work
from engine.language.text import fold, stems
from engine.refusal import Refusal

LONGEST_ITEM = 500  # characters. One is read anew for each piece that joins it.
_JOINS = r"(?:and then|and also|and|also|then|but|plus|e poi|poi|ma|e|y|pero)"
_STOP = r"(?<=\w\w\w)[.!](?= )|(?<=[\d%])\.(?= )"
_BREAK = re.compile(rf"(?i)((?:;|,(?!\d)|{_STOP})\s*(?:{_JOINS} )?| {_JOINS} )")
_APART = re.compile(r"(?i)\b(?:still|also|ancora|seguimos|todavia)\b")
_FRP = re.compile(
    r"(?i)\b(?:f ?[/,&-] ?r ?[/,&-] ?p|form[ /,]+(?:rebar|reinforce)[ /,]+(?:and |& )?(?:pour|place))\b"
)
# What any task may wait for, and so never a task of its own.
_COMMON_CAUSES = stems(
    "inspection inspector rfi permit approval submittal material delivery crane lift weather drawings"
    " engineer architect owner collaudo materiale permesso inspeccion"
)


def steps_of(text: str) -> list[str]:
    """Forming, reinforcing and pouring, each as a task. A bare "FRP" is a wall panel."""
    steps = ("form", "rebar", "place concrete") if _FRP.search(text) else ()
    return [_FRP.sub(step, text, count=1) for step in steps]


def about_its_cause(report: Report, own: Set[str]) -> Report:
    """With no task named, "waiting on the door frames" is news of the door frames."""
    cause = cause_in(report.facts.blocked)
    is_work = names_work(cause, own) and not stems(cause) & _COMMON_CAUSES
    return replace(report, task=cause) if is_work and not report.task else report


def _read(text: str, today: date) -> Report:
    try:
        return read_report(text, today)
    except Refusal:  # it is refused when its whole item is read
        return Report(text, Facts(under_way=True), today)


def _has_news(text: str, today: date) -> bool:
    return replace(_read(text, today).facts, reason="") != Facts() or bool(read_lifting(text))


def split(line: str, today: date, own: Set[str] = frozenset()) -> list[str]:
    """A piece starts an item if it names work and the item before it has had its news, or its full stop.

    So "form, rebar and pour footings" and "drywall, level 3, about half" stay whole.
    """

    def starts_item(item: str, joint: str, piece: str, ahead: str) -> bool:
        if read_lifting(piece) and _has_news(item, today):
            return True
        report = _read(piece, today)
        if _APART.search(piece) and not _read(item, today).facts.blocked:
            report = about_its_cause(report, own)
        if not names_work(report.task, own) or re.match(r"(?:except|because|no|not) ", fold(piece)):
            return False
        stopped = joint[0] in ".;!" and len(piece.split()) > 1
        # "Slab poured, no cracks" is a remark; "slab poured, roof, 50%" has more news to come.
        ended = stopped or ((_has_news(ahead, today) or _has_news(piece, today)) and _has_news(item, today))
        return ended and names_work(_read(item, today).task or item, own)

    first, *rest = _BREAK.split(line)
    items = [first]
    for number in range(0, len(rest), 2):
        joint, piece = rest[number : number + 2]
        ahead = "".join(rest[number + 1 : number + 4])
        if len(items[-1]) <= LONGEST_ITEM and starts_item(items[-1], joint, piece, ahead):
            items.append(piece)
        else:
            items[-1] += joint + piece
    return [item.strip(" .") for item in items] if len(items) > 1 else [line]
