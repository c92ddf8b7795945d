"""Reads the progress that a message states, and gives the task without those words."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from engine.matching.place_words import CARDINALS
from engine.matching.text import cut, fold


@dataclass(frozen=True)
class Stated:
    task: str
    percent: float | None


def _any(words: str) -> str:
    return rf"\b(?:{'|'.join(words.split()).replace('_', ' ')})\b"


_CLAUSE = re.compile(r"(?:(?!\s(?:but|pero|ma|so)\s|\s[-–—]\s)(?:[^,;.!?\n]|(?<=\d)[.,](?=\d)))+\??")
_HEDGES = _any(
    "about around roughly maybe approx approximately like probably nearly almost just over under only now"
    " already basically pretty_much is are was were we're were it's its that's at sitting_at up_to we've_got"
    " has have got been all va van vamos esta estan estamos llevamos como casi ya al en a la un circa siamo e quasi"
)
_LEAD = re.compile(rf"(?:(?:{_HEDGES}|[~@(])\s*){{1,6}}$")
_TAIL = re.compile(
    rf"(?:\s*(?:{_any('done complete completed finished there through along of_the_way so_far now today yet')}"
    rf"|{_any('ish de_avance listo hecho fatto completato')}|\)))*"
)
# A percent beside one of these measures a material, a slope or money.
_MEASURES = (
    "slopes? falls? pitch grade(?!_beams?) gradient crossfall cross compaction compacted proctor density mdd"
    " moisture humidity rh air(?!_(?:barrier|handl\\w+|cond\\w+)) fly_ash slag ggbs deposit retainage retention"
    " discount markup overage waste(?!_(?:and|lines?|pip\\w+)) chance strength capacity recycled solids glycol"
    " drop reading voltage load output speed open efficiency upfront up_front advance payment pendiente compactacion humedad anticipo pendenza umidita acconto sconto iva"
)
_MEASURE_AFTER = re.compile(
    rf"\s*(?:(?:of|de|di|design|relative|modified|standard|max|min)\s)*(?:{_any(_MEASURES)}"
    rf"|{_any('cds? dds? drawings design submittal set_of off more less extra higher lower over short outside sure certain tie right')})"
)
_MEASURE_BEFORE = re.compile(
    rf"{_any(_MEASURES + ' sloped pitched tested testing')}\s(?:(?:is|was|of|at|to|a|al|del|dell|in|came|back|hit)[\s'])*$"
    rf"|{_any('wants? pay paid billed? bill invoiced? prices? costs? charged? battery dim dimmed')}"
)
_NOT_YET_TRUE = re.compile(
    _any(
        r"will \w+'ll should would could gonna going_to needs? ha(?:ve|s)_to must hope hoping expect\w* plan"
        r" planning aim aiming target\w* goal want trying supposed if once until till when before after as_soon_as"
        r" to_be get_it cuando hasta_que debe\w* esperamos manana domani tomorrow vamos_a quando appena dovre\w+ sara"
    )
)
_DEADLINE = re.compile(
    rf"\W*(?:\w+\s)?{_any('by tomorrow tmrw next manana domani entro para_el in_(?:a|[0-9]+)_(?:days?|weeks?)')}"
)
_NEGATION = re.compile(
    rf"{_any('not no never non isnt arent aint hasnt havent wont didnt cant far_from nowhere')}|n't\b"
)
_SHORT_OF = re.compile(_any("almost nearly about mostly partly partially close_to practically casi quasi"))
_REMAINS = re.compile(rf"\s*(?:\w+\s)?{_any('left remaining remains to_go outstanding')}")
_LACKS = re.compile(rf"{_any('faltan? quedan? manca(?:no)?')}\s(?:\w+\s)?$")

_COUNT = rf"\d[\d,]*|{'|'.join(CARDINALS)}"
_TENS = {"ten": 10, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70}
_TENS |= {"eighty": 80, "ninety": 90, "hundred": 100}
for _words in (
    "diez veinte treinta cuarenta cincuenta sesenta setenta ochenta noventa cien",
    "dieci venti trenta quaranta cinquanta sessanta settanta ottanta novanta cento",
):
    _TENS |= zip(_words.split(), range(10, 101, 10), strict=True)
_PEOPLE = re.compile(
    rf"\s*(?:of )?(?:the |our |my |his )?{_any('guys men crew people workers hands trucks day days')}"
)
_PERCENT = re.compile(
    rf"(?<![\w.,])(?:(?:\d+\s?(?:-|to)\s?)?(\d{{1,3}}(?:[.,]\d+)?)|({'|'.join(_TENS)})([ -]five)?)"
    r"\s?(?:%|per\s?cent\b|pct\b|por\s?ciento\b|per\s?cento\b)"
)
_OUT_OF = re.compile(
    rf"(?<![\w#./])({_COUNT})\s?(?:(?!of|de|di)[a-z]+[23]?\s){{0,2}}?(?:out of|of|de|su|di)\s(?:the\s|l[oa]s\s)?({_COUNT})\b"
    r"(?!\s?[\"%'/x]|(?:st|nd|rd|th)\b)"
)
_NUMBERED = re.compile(
    _any("pour lift phase stage part day week sheet load level floor lvl zone area bldg") + r"\s$"
)
_SLASHED = re.compile(
    r"(?<![\w/-])(\d{1,3})/(\d{1,3})(?=\s(?:\w+\s)?(?:done|complete\w*|finished|of the way|way|installed|hung|poured)\b)"
)
_FRACTIONS = {
    r"three[ -](?:quarters?|fourths)|tres cuart[oa]s(?: partes)?|tre quarti": 75,
    r"two[ -]thirds|dos tercios|due terzi": 67,
    r"(?:a|one)[ -]third|un tercio|una tercera parte|un terzo": 33,
    r"(?:a|one)[ -](?:quarter|fourth)|una cuarta parte|un cuarto(?= del?\b|$)|un quarto": 25,
    r"(?:a|one)[ -]fifth": 20,
    r"(?:a|one)[ -]tenth": 10,
    r"half[ -]?way|midway|a medias|(?<!st )(?<!nd )(?<!th )(?<!the )(?<!other )(?<!and a )half|mitad|a meta": 50,
}
_NO_FRACTION = re.compile(
    r"[ -]?(?:an? )?"
    + _any(
        "inch in\\. walls? height rounds? turn days? hour mile ton laps? bath brick circle moon pipe size past party"
        " floor level coat crew shift lift pour load truck time guy crane"
    )
)
_NOT_STARTED = re.compile(
    r"(?:\b(?:not|never|haven'?t|hasn'?t|didn'?t|ain'?t)(?: (?:even|yet|been))* (?:start(?:ed)?|begun|touched|kicked off)"
    r"|\byet to (?:start|begin)|\bwaiting to (?:start|begin)|\bunstarted|\buntouched|\bno progress"
    r"|\b(?:nothing|zero|none) (?:is |has been )?(?:done|installed|complete|in yet)"
    r"|\b(?:(?:todavia|aun) )?no (?:se |hemos |han |ha )*(?:empez|empiez|comenz|comienz|inici|arranc)\w+"
    r"|\bsin (?:empezar|iniciar|comenzar)|\bnon (?:\w+ ){0,2}(?:iniziat|cominciat|partit)\w|\bda (?:iniziare|cominciare))\b"
)
_PARTICIPLE = (
    r"(?:\w{2,}(?<!delay)(?<!start)(?<!schedul)(?<!cancell)(?<!cancel)(?<!block)(?<!stopp)(?<!push)(?<!bump)"
    r"(?<!order)(?<!damag)(?<!need)(?<!plann)(?<!book)(?<!mov)(?<!flood)(?<!fail)(?<!reject)(?<!stag)(?<!postpon)"
    r"(?<!stall)(?<!crack)(?<!requir)(?<!expect)(?<!deliver)(?<!rain)(?<!clos)(?<!paus)(?<!suspend)ed"
    r"|installed|set|hung|dug|laid|built|cast|run)"
)
_DONE = re.compile(
    r"\b(?:(?<!well )(?<!nicely )done(?! for (?:the|today|tonight))|closed out|(?:finished|completed)(?! (?:floor|ceiling|grade|surface|face)s?\b)|wrapped(?: it)? up|wrapped$"
    r"|(?<=\w )(?<!and )(?<!to )complete(?=$|\W*$| (?:on|in|at|as|today|now|yesterday|and)\b)|^\s?complete$"
    r"|poured out|buttoned up|knocked out|signed off"
    r"|(?:termin|acab|complet|finaliz)(?:amos|aron|ad[oa]s?)|(?:ya|se) (?:termino|acabo|quedo)|(?:esta\w*|quedo) list[oa]s?"
    r"|(?:finit|completat|ultimat|terminat|conclus)[oaie]|fatt[oaie]$)\b|✅"
)
_IN_PLACE = re.compile(
    rf"\b(?:(?:is|are|got|was|were|been)(?: all| now| fully)? {_PARTICIPLE}\b(?! (?:for|to|back)\b)"
    rf"|(?:is|are)(?: all| now)? (?:in|up)(?: now| place)?\s*$|all {_PARTICIPLE}\s*$|fully {_PARTICIPLE}\b)"
)

Found = Iterator[tuple[re.Match[str], float]]


def _number(written: str) -> int:
    return int(CARDINALS.get(written) or written.replace(",", "")[:9])


def _percents(clause: str) -> Found:
    for match in _PERCENT.finditer(clause):
        value = float(match[1].replace(",", ".")) if match[1] else _TENS[match[2]] + 5 * bool(match[3])
        before = clause[: match.start()]
        if not (_MEASURE_AFTER.match(clause, match.end()) or _MEASURE_BEFORE.search(before)):
            yield match, value


def _counts(clause: str) -> Found:
    for match in [*_OUT_OF.finditer(clause), *_SLASHED.finditer(clause)]:
        done, total = _number(match[1]), _number(match[2])
        if total and not _NUMBERED.search(clause[: match.start()]) and not _PEOPLE.match(clause, match.end()):
            yield match, round(100 * done / total, 1)


def _fractions(clause: str) -> Found:
    for pattern, value in _FRACTIONS.items():
        for match in re.finditer(rf"\b(?:{pattern})\b", clause):
            if not (_NO_FRACTION.match(clause, match.end()) or _PEOPLE.match(clause, match.end())):
                yield match, value


def _not_started(clause: str) -> Found:
    return ((match, 0) for match in _NOT_STARTED.finditer(clause))


def _done(clause: str) -> Found:
    for match in [*_DONE.finditer(clause), *_IN_PLACE.finditer(clause)]:
        if not _SHORT_OF.search(clause[max(match.start() - 20, 0) : match.start()]):
            yield match, 100


# The most exact kind of statement wins: "60% done" is 60.
_READERS: tuple[Callable[[str], Found], ...] = (_percents, _counts, _fractions, _not_started, _done)
_UNFINISHED = re.compile(
    _any("except apart_from other_than still excepto menos tranne salvo")
    + r"|\b(?:not|n't|almost|nearly) (?:\w+ )?(?:done|finished|complete)"
)


def _is_claim(clause: str, match: re.Match[str], value: float) -> bool:
    """Whether the clause says that this is so now, rather than asking, hoping or denying it."""
    before = clause[: match.start()]
    denied = value and _NEGATION.search(" ".join(before.split()[-4:]))
    planned = _NOT_YET_TRUE.search(before) or (value and _DEADLINE.match(clause, match.end()))
    return not (denied or planned or clause.endswith("?"))


def read_stated(text: str) -> Stated:
    folded = fold(text).replace("’", "'")
    clauses = list(_CLAUSE.finditer(folded))
    for reader in _READERS:
        if reader is _done and _UNFINISHED.search(folded):
            break
        for clause in sorted(clauses, key=lambda clause: not re.search(r"\b(?:now|ahora|ora)\b", clause[0])):
            for match, value in reader(clause[0]):
                if value > 100 or not _is_claim(clause[0], match, value):
                    continue
                before = clause[0][: match.start()]
                if 0 < value < 100 and (_REMAINS.match(clause[0], match.end()) or _LACKS.search(before)):
                    value = 100 - value
                return Stated(_without(text, clause, match), float(value))
    return Stated(" ".join(text.split()), None)


def _without(text: str, clause: re.Match[str], match: re.Match[str]) -> str:
    if match.re is _IN_PLACE:  # "slab is poured": the verb is the work
        return " ".join(text.split())
    lead, tail = _LEAD.search(clause[0][: match.start()]), _TAIL.match(clause[0], match.end())
    start, end = lead.start() if lead else match.start(), tail.end() if tail else match.end()
    return cut(text, [(clause.start() + start, clause.start() + end)])
