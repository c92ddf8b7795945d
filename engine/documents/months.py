"""The names of the months, in lower case and without accents, each with its number."""

from babel.dates import get_month_names

MONTHS_IN_SHEETS = {
    name.lower().replace("ç", "c"): number
    for language in ("en", "it", "es", "pt")
    for number, name in get_month_names("wide", locale=language).items()
} | {"setiembre": 9}
