"""The names of the months, in lower case and without accents, each with its number."""

from typing import Literal

from babel.dates import get_month_names


def _names(width: Literal["wide", "abbreviated"], *languages: str) -> dict[str, int]:
    return {
        name.lower().replace("ç", "c"): number
        for language in languages
        for number, name in get_month_names(width, locale=language).items()
    }


# In a sentence, "set" and "ago" are English words rather than Italian months.
_SHORT = {name: n for name, n in _names("abbreviated", "en", "it").items() if name not in ("set", "ago")}
MONTHS_IN_CHAT = _names("wide", "en", "it", "es") | {"sept": 9} | _SHORT
MONTHS_IN_SHEETS = _names("wide", "en", "it", "es", "pt") | {"setiembre": 9}
