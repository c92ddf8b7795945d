"""The words that record a constraint, or lift one."""

import re
from dataclasses import dataclass

from engine.language.text import cut, fold

_BEING = r"(?:\b(?:is|are|was|we're|we are|they're|it's|still|now|got|e|siamo|ancora|esta\w*|seguimos) ){0,6}"
_STOPPED = r"blocked|held up|on hold|stuck|stalled|bloccat[oaie]|ferm[oi]|bloquead[oa]s?|parad[oa]s?"
_NOT = r"(?<!not )(?<!n't )(?<!longer )(?<!non )(?<!no )"
WAITING = re.compile(
    rf"{_NOT}{_BEING}{_NOT}\b(?P<said>(?:waiting (?:on|for)|awaiting"
    rf"|(?:{_STOPPED}) (?:by|until|pending|da|por)"
    r"|(?:blocked|held up|on hold) (?:on|for)(?! (?:level|lvl|l?\d))"
    r"|in attesa d\w+|aspett(?:iamo|ando)|esperando)"
    r"[ '](?:the |an? |il |la |el |los |las )?(?P<cause>[^,;.?]++))(?!\?)"
)
BLOCKED = re.compile(
    rf"{_NOT}{_BEING}{_NOT}\b(?P<said>(?:{_STOPPED})(?: ?: ?[^,;.]+)?)(?=\s*(?:$|[,;.!–—-]))"
)
CANNOT = re.compile(r"\b(?:we )?(?:can'?t|cannot) (?:start|finish|do)\b")
_UNBLOCKED = (
    r"unblocked|(?:no longer|not) (?:blocked|on hold|waiting(?: on| for)?)(?: any ?more)?"
    r"|sbloccat[oaie]|desbloquead[oa]s?"
)
_LIFTED = re.compile(
    rf"\b(?:(?P<outright>{_UNBLOCKED})|passed|cleared|approved|answered|resolved|released|issued|arrived"
    r"|delivered|received|showed up|came(?: in| through| back)?$|signed off"
    r"|(?:is|are) (?:here|on site)|got the"
    r"|(?:superat|arrivat|consegnat|approvat|risolt)[oaie]|llego|llegaron|aprobad[oa]s?|paso)\b"
)
_NOT_YET = re.compile(
    r"\b(?:not|no|non|never|if|once|when|until|after|will|should|be|wrong|damaged|failed|but|half|some|only"
    r"|partly|waiting|quando|se)\b|n't|'ll|\?"
)
_FILLER = re.compile(r"\b(?:has|have|was|were|got|just|finally|now|today|yesterday|oggi|ieri|ya)\b")


@dataclass(frozen=True, slots=True)
class Lifting:
    about: str  # the cause or the task
    outright: bool  # "unblocked", which can be nothing else; "inspection passed" may be progress


def cause_in(text: str) -> str:
    """The "door frames" of "waiting on the door frames"."""
    found = WAITING.search(fold(text).replace("’", "'"))
    return text[slice(*found.span("cause"))].strip() if found else ""


def read_lifting(text: str) -> Lifting | None:
    folded = fold(text).replace("’", "'").rstrip(" .!")
    found = _LIFTED.search(folded)
    if not found or _NOT_YET.search(cut(folded, [found.span()])) or "?" in text:
        return None
    return Lifting(_FILLER.sub("", cut(folded, [found.span()])).strip(), bool(found["outright"]))


def cause_key(blocked: str) -> str:
    """Equal for one cause however it is introduced, and empty for a bare "blocked"."""
    return "" if re.fullmatch(_STOPPED, fold(blocked)) else fold(cause_in(blocked) or blocked)
