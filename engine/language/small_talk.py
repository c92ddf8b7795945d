"""Whether words name building work, and whether a message is only small talk."""

import re
from collections import Counter
from collections.abc import Set
from functools import cache

from engine.language.places import LOOSE, Gazetteer
from engine.language.text import fold, stem, stems
from engine.language.trade_words import substance, word_counts

_FEWEST_USES = 12
# Common in the lexicon's tasks, but no sign of one.
_EVERYDAY = frozenset(
    map(
        stem,
        """about after again ahead almost anything around back bad been before behind big break but call can
        check clear close cold come coming complete crew day do done down early end every far few fine finish
        first front full get go going good got guy half hard has have head help here high hold home hot how
        if into job just keep key last late leave left let like little long look lot make man meet more
        morning move much need new next nice night not now off ok old one only open other out over per put
        re ready rest right run same sandwich see short so some start still stop take team test than that them
        then there thing three through till time today too top traffic truck turn two under until up wait walk
        was watch way weather week well were what when where which while who will wrong yet you
        che come con cosa dopo non piu poco que sin todo tutto tutti""".split(),
    )
)
_SOCIAL = re.compile(
    r"\b(?:i(?:['’]\w+| (?:am|was|have|had|will|can|just|need|think|got|\w+ed))"
    r"|im|me|my|you|your|youre|u|anyone|anybody|every(?:one|body)|guys|folks|thanks?|thx|please|sorry"
    r"|h(?:i|ey|ello)|bye|welcome|congrat\w+|happy|good|great|nice|cool|awesome|lol|(?:ha){2,}|wow|ok(?:ay)?"
    r"|agreed?|worries|problem|never ?mind|home|lunch|breakfast|dinner|coffee|beers?|donuts|pizza|tacos"
    r"|weather|freezing|raining|traffic|game|weekend|vacation|sick|late|for (?:the day|today)|testing 1"
    r"|grazie|ciao|scusa\w*|buon\w*|vado|arrivo|vediamo|pranzo|cena|caffe|caldo|freddo|auguri|bravi"
    r"|gracias|hola|buen[oa]s|adios|hasta|jefe|almuerzo|vemos)\b"
)
_PRAISE = re.compile(
    r"\W*(?:(?:great|good|nice|awesome|ottimo|buen) (?:job|work|lavoro|trabajo)|well done)\b"
)


@cache
def _trade_words() -> frozenset[str]:
    uses = Counter[str]()
    for word, count in word_counts()[0].items():
        uses[stem(word)] += count * (len(word) > 2 and word.isalpha() and substance(word) >= 0.6)
    return frozenset(word for word, count in uses.items() if count >= _FEWEST_USES) - _EVERYDAY


def names_work(text: str, own: Set[str] = frozenset()) -> bool:
    """`own` holds the stems of a schedule's names."""
    said = {word for word in stems(Gazetteer().locate(text).work) if len(word) > 2} - _EVERYDAY
    return bool(said & _trade_words() or said & own)


def is_chatter(text: str, own: Set[str] = frozenset()) -> bool:
    """Sociable words with no work, place or id beside them, or praise and nothing more."""
    folded = fold(text).strip()
    if _PRAISE.match(folded) and not re.search(r"[,.;!] *\w+ \w+ \w|\d", folded):
        return True
    placed = Gazetteer().locate(text).place.keys() - {LOOSE} or re.search(r"[a-z#]-?\d", folded)
    sociable = _SOCIAL.search(folded) or not re.search(r"\w", folded)
    return bool(sociable) and not placed and not names_work(text, own)
