"""Reads all that a message or a sheet's row states: dates, days left, quantities and commitments."""

import re
from dataclasses import replace
from datetime import date, timedelta
from itertools import islice

from engine.language.constraints import BLOCKED, CANNOT, WAITING
from engine.language.days import DAY, resolve
from engine.language.model import Facts, Report
from engine.language.place_words import CARDINALS
from engine.language.stated import read_stated
from engine.language.text import cut, fold
from engine.plans.model import PlannedTask
from engine.refusal import Refusal

_MOST_DAYS = 10  # each costs a reading of its clause, and a report has two or three
_BREAK = re.compile(r"[;!?\n]|(?<!\d)[,.]|[,.](?!\d)| (?:but|ma|pero|[-–—]) ")
_COUNTS = {word: float(number) for word, number in CARDINALS.items() if number.isdecimal()}
_COUNTS |= dict.fromkeys(("a", "an", "un", "una", "otro", "otra", "un altro", "un'altra"), 1.0)
_COUNTS |= {"a couple of": 2.0, "a couple": 2.0, "couple": 2.0, "half a": 0.5}
_REMAINING = re.compile(
    r"(?P<lead>\b(?:(?:we|it|they|still|only|will|ci) ){0,6}"
    r"(?:needs?|serv(?:e|ono)|manca(?:no)?|restano|faltan?|quedan?|necesita\w*) )?"
    r"(?:\b(?:about|maybe|roughly|circa|just) )?(?P<another>\b(?:another|ancora|altr[ie]) )?"
    rf"(?P<count>(?<![\w.,])(?:\d{{1,3}}(?:[.,]\d+)?"
    rf"|{'|'.join(sorted(_COUNTS, key=len, reverse=True))}) ?)?"
    r"(?P<more>more )?(?:work(?:ing)? ?)?(?<![a-z])"
    r"(?P<unit>days?|d|weeks?|wks?|giorn[oi]|settiman[ae]|dias?|semanas?)\b"
    r"(?P<tail> (?:left|to go|remaining|more|mas|rimanenti))?"
    r"(?: to (?:finish|complete)\b)?(?: (?:on|for|per|de)\b)?"
)
_DENIAL = re.compile(r"(?:\bnot|n't|\bno|\bnon) $")
_STARTED = re.compile(
    r"\b(?:(?:we|they|was|were|has|have|is|just|got|abbiamo|e|ya|se) ){0,6}(?:started|began|begun|kicked off"
    r"|in progress|under ?way|(?:iniziat|cominciat)[oaie]|in corso"
    r"|empez(?:amos|aron|o)|comenz(?:amos|aron|o))\b"
)
_NO_CLAIM = re.compile(
    r"\b(?:not|never|no|non|havent|hasnt|will|should|would|get|getting|be|if|once|when|until|before|after"
    r"|quando|cuando)\b|n't|'ll"
)
_FINISH = re.compile(r"\b(?:finish\w*|done|complet\w+|finit.|termin\w+|ultimat.)\b")
_FUTURE = re.compile(
    r"\b(?:will|should|gonna|going to|plan\w*|scheduled|booked|moved|pushed|expect\w*|by|entro)\b|'ll"
)
_PAST = re.compile(r"\b(?:\w{2,}ed|hung|dug|laid|built|was|were|did|abbiamo)\b")
_INTENDS = r"(?:we|will|we'll|should|gonna|going to|plan(?:ning)? to|to be|be|is|scheduled)"
_BEGINS = r"start(?:ing|s)?|begin(?:ning|s)?|iniziamo|partiamo|empezamos"
_ENDS = r"(?<!and )(?<!& )(?:finish(?:ing|es|ed)?|done|completed?|finiamo)"
_PROMISE_BEFORE_DAY = re.compile(rf"\b(?:{_INTENDS} ){{0,6}}(?:(?:{_BEGINS}|{_ENDS}) )?$")
_PROMISE_OPENING = re.compile(rf"\s*(?:{_INTENDS} )*(?:(?:{_BEGINS}|finishing) )?")
_REASON = re.compile(r"\b(?:because(?: of)?|due to|a causa d\w+|perche|porque) ([^,;.\n]+)")
_UNITS = {
    "lf": r"lf|lin(?:ear)? f(?:ee)?t|feet|ft",
    "sf": r"sf|sq ?ft|square feet",
    "sy": r"sy",
    "cy": r"cy|cubic yards|yards|yds",
    "m2": r"m2|mq|sqm",
    "m3": r"m3|mc",
    "m": r"m|ml|lm|met(?:er|re|ro)s|metri",
    "t": r"tons?|tonnes?|tonnellate",
    "kg": r"kg",
    "ea": r"ea|each|pcs|pieces|pezzi",
}
_UNIT, _AMOUNT = "|".join(_UNITS.values()), r"\d{1,3}(?:,\d{3}){1,2}|\d{1,9}(?:[.,]\d\d?)?"
_OUT_OF = re.compile(
    rf"(?<![\w.,/#])({_AMOUNT}) ?({_UNIT})? (?:out of|of|su|di|de) ({_AMOUNT})(?: ?({_UNIT}))?\b"
    r"(?: (?:done|complete|installed|so far)\b)*"
)
_OUTPUT = re.compile(
    rf"(?P<another>\b(?:another|altri) )?(?<![\w.,/#])(?P<amount>{_AMOUNT})"
    rf" ?(?P<more>more )?(?P<unit>{_UNIT})\b"
)
_SO_FAR = re.compile(r"\b(?:so far|to date|in total|finora|in tutto)\b")
_DONE_WORD = re.compile(r"\b(?:done|completed?|finished|fatt[ie])\b")
_UNFINISHED = re.compile(
    r"(?i)(?<![\s,])[\s,]*\b(?:is |was )?(?:not|isn['’]t|nearly|almost|non|quasi)"
    r" (?:done|finished|complete|finit.)(?: yet)?$"
)
_EMPTY = re.compile(
    r"(?:\W|\b(?:it|its|s|that|this|thats|is|was|are|we|re|now|all|and|at"
    r"|ok|yes|no|actually|make|one|e|ora|ya)\b)*"
)


def unit_of(written: str) -> str:
    folded = fold(written).strip(" .")
    return next((unit for unit, pattern in _UNITS.items() if re.fullmatch(pattern, folded)), folded)


def _amount(written: str) -> float:
    return float(re.sub(r",(?=\d{3})", "", written).replace(",", "."))


class _Reader:
    """Each step blanks out the words that it has read, so that the next does not read them again."""

    def __init__(self, text: str, today: date) -> None:
        self.text, self.today, self.day, self.facts = text, today, today, Facts()

    @property
    def folded(self) -> str:
        return fold(self.text).replace("’", "'")

    def blank(self, start: int, end: int) -> None:
        self.text = self.text[:start] + " " * (end - start) + self.text[end:]

    def clause(self, found: re.Match[str]) -> tuple[int, int]:
        breaks = list(_BREAK.finditer(self.folded))
        start = max((each.end() for each in breaks if each.end() <= found.start()), default=0)
        return start, min(
            (each.start() for each in breaks if each.start() >= found.end()), default=len(self.text)
        )

    def asks(self, found: re.Match[str]) -> bool:
        return self.text[self.clause(found)[1] :].startswith("?")

    def past_day(self, found: re.Match[str], beginning: bool = False) -> date:
        day = resolve(found, self.today, True, beginning)
        if day > self.today:
            raise Refusal("progress.future_day", day=self.text[slice(*found.span())].strip())
        self.blank(*found.span())
        return day

    def reason(self) -> None:
        if found := _REASON.search(self.folded):
            self.facts = replace(self.facts, reason=self.text[slice(*found.span(1))].strip())
            self.blank(*found.span())

    def constraint(self) -> None:
        for pattern in (BLOCKED, WAITING):
            if found := pattern.search(self.folded):
                self.facts = replace(self.facts, blocked=self.text[slice(*found.span("said"))].strip())
                self.blank(*found.span())
        if self.facts.blocked and self.facts.reason and " " not in self.facts.blocked:
            self.facts = replace(self.facts, blocked=f"{self.facts.blocked}: {self.facts.reason}")
        if self.facts.blocked and (found := CANNOT.search(self.folded)):
            self.blank(*found.span())

    def remaining(self) -> None:
        for found in _REMAINING.finditer(self.folded):
            further = found["another"] or found["more"] or found["tail"]
            count = (found["count"] or "").strip()
            denied = _DENIAL.search(found.string, max(found.start() - 4, 0), found.start())
            if (
                (further or found["lead"])
                and (count or found["another"])
                and not (denied or self.asks(found))
            ):
                self.facts = replace(
                    self.facts,
                    remaining=_COUNTS.get(count) or float(count.replace(",", ".") or 1),
                    remaining_unit="weeks" if found["unit"][0] in "ws" else "days",
                    under_way=bool(further),
                )
                return self.blank(*found.span())
        return None

    def start(self) -> None:
        if not (verb := _STARTED.search(self.folded)):
            return
        first, last = self.clause(verb)
        if _NO_CLAIM.search(self.folded, first, verb.start()) or self.asks(verb):
            return
        ends = _FINISH.search(self.folded, verb.end(), last)
        both = ends and re.fullmatch(r" (?:and|&|e) ", self.folded[verb.end() : ends.start()])
        days = [each for each in DAY.finditer(self.folded) if first <= each.start() < last]
        limit = ends.start() if ends and not both and DAY.search(self.folded, ends.end(), last) else last
        own = [each for each in days if verb.end() <= each.start() < limit]
        own += [each for each in days if each.end() <= verb.start()]
        if own and resolve(own[0], self.today, True) > self.today and own[0]["named"]:
            return  # "empezamos mañana"
        if own and not re.search("progress|way|corso", verb[0]):
            before = self.text
            self.facts = replace(self.facts, started=self.past_day(own[0], beginning=True))
            self.text = before if both else self.text
        self.facts = replace(self.facts, under_way=True)
        self.blank(verb.start(), ends.start() if ends and both else verb.end())

    def quantity(self) -> None:
        if found := _OUT_OF.search(self.folded):
            first, last = self.clause(found)
            done, total, unit = _amount(found[1]), _amount(found[3]), found[2] or found[4] or ""
            plain = self.text[first : found.start()] + "1 of 2" + self.text[found.end() : last + 1]
            claimed = read_stated(plain if unit else self.text[first : last + 1]).percent is not None
            if claimed and 0 <= done <= total > 0:
                if re.match(r" (?:\w+ )?(?:left|remaining|to go)", self.folded[found.end() :]):
                    done = total - done
                self.facts = replace(self.facts, quantity=total, quantity_done=done, unit=unit_of(unit))
                if unit:
                    percent = 100.0 if done == total else min(round(100 * done / total, 1), 99.9)
                    self.facts = replace(self.facts, percent=percent)
                    self.blank(*found.span())
        elif found := _OUTPUT.search(self.folded):
            first, last = self.clause(found)
            clause = self.folded[first:last]
            so_far, ended = _SO_FAR.search(clause), _DONE_WORD.match(self.folded, found.end() + 1)
            daily = (ended or _PAST.search(clause)) and DAY.search(clause)
            adds = bool(found["another"] or found["more"] or daily) and not so_far
            if (so_far or ended or adds) and not (
                _NO_CLAIM.search(clause) or "need" in clause or self.asks(found)
            ):
                amount, unit = _amount(found["amount"]), unit_of(found["unit"])
                self.facts = replace(self.facts, quantity_done=amount, unit=unit, adds=adds)
                self.blank(found.start(), ended.end() if ended else found.end())
                if so_far:
                    self.blank(first + so_far.start(), first + so_far.end())

    def days(self) -> None:
        for found in islice(DAY.finditer(self.folded), _MOST_DAYS):
            first, last = self.clause(found)
            clause = self.folded[first:last]
            if self.asks(found):
                continue
            stated = read_stated(" ".join(self.text[first:last].split())).percent
            if stated is None and not clause.replace(found[0], "").strip():  # "done, yesterday"
                behind = read_stated(self.text[:first]).percent == 100 and not _FUTURE.search(clause)
                stated = 100 if behind and resolve(found, self.today, True) <= self.today else None
            happened = stated is not None or self.facts.quantity_done is not None or _PAST.search(clause)
            past = bool(happened and not _FUTURE.search(clause))
            day = resolve(found, self.today, past, bool(re.search(rf"\b(?:{_BEGINS})\b", clause)))
            if stated == 100 and past:
                self.facts = replace(self.facts, finished=self.past_day(found))
            elif day > self.today or (day == self.today and not past and _FUTURE.search(clause)):
                self.promise(found, day, first, stated)
            else:
                self.day = day if stated is not None or self.facts.adds else self.day
                self.blank(*found.span())

    def promise(self, found: re.Match[str], day: date, first: int, stated: float | None) -> None:
        begins = re.search(rf"\b(?:{_BEGINS})\b", self.folded[first : found.start()])
        self.facts = replace(self.facts, promised=day, promise="start" if begins else "finish")
        lead = _PROMISE_BEFORE_DAY.search(self.folded[: found.start()])
        opening = _PROMISE_OPENING.match(self.folded, first)
        # Without its day, "50% by Friday" would read as progress.
        rest = self.text[first : lead.start() if lead else found.start()]
        if stated is None and (without := read_stated(rest)).percent is not None:
            self.text = self.text[:first] + without.task.ljust(len(rest)) + self.text[first + len(rest) :]
        self.blank(lead.start() if lead else found.start(), found.end())
        self.blank(first, opening.end() if opening else first)


def read_report(text: str, today: date) -> Report:
    """`today` is the day on site when the message was sent."""
    text = " ".join(text.split())
    reader = _Reader(text, today)
    for step in (reader.reason, reader.constraint, reader.remaining, reader.start, reader.quantity):
        step()
    percent = read_stated(" ".join(reader.text.split())).percent
    reader.days()
    facts, rest = reader.facts, text if reader.text == text else cut(reader.text, [])
    if facts.percent is None and not (percent == 100 and facts.remaining):
        facts = replace(facts, percent=percent)
    if facts.percent != 100:
        facts = replace(facts, finished=None)
    if facts.started and facts.finished and facts.finished < facts.started:
        raise Refusal("progress.finish_before_start")
    task = rest if percent is None else read_stated(rest).task
    if task != text:
        task = _UNFINISHED.sub("", task)
        task = re.sub(r"(?i)^(?:and|but|on)\s+|(?<![\s,])[\s,]+(?:and|but|is|was)$", "", task)
    return Report("" if facts != Facts() and _EMPTY.fullmatch(fold(task)) else task, facts, reader.day)


def read_row(row: PlannedTask, today: date) -> Report:
    """Progress dates from the end of the row's week, or from today; a plan, from its start."""
    stated = read_stated(row.text)
    percent = stated.percent if row.percent is None else row.percent
    finished = row.actual_finish if row.actual_finish and row.actual_finish <= today else None
    facts = Facts(
        percent=None if row.actual_finish and not finished else percent,
        under_way=row.status == "in_progress",
        started=row.actual_start if row.actual_start and row.actual_start <= today else None,
        finished=finished if percent == 100 else None,
        quantity=row.quantity,
        quantity_done=row.quantity_done,
        unit=unit_of(row.unit),
        reason=row.reason,
    )
    week_end = row.week + timedelta(6) if row.week else today
    day = min(today, week_end) if facts.is_progress else row.start or row.week or today
    return Report(stated.task or row.text, facts, day)
